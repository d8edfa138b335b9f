// What a visitor can see or scroll to. Snapshots and Markdown walk the page by these rules.

/**
 * @typedef {object} Sight
 * @property {CSSStyleDeclaration | null} style
 * @property {"inline" | "spaced" | "block"} flow How the element is set apart from the text around it.
 * @property {boolean} shown Its own text and box show. If not, something inside it still may.
 * @property {boolean} row Its children stand side by side.
 * @property {boolean} keepsSpace
 * @property {boolean} muted It is under aria-hidden.
 * @property {Element | null} collapsed The box around it that has no room and clips what is inside.
 */

/** @type {Sight} */
const outermostSight = { style: null, flow: "block", shown: true, row: false, keepsSpace: false, muted: false, collapsed: null };

const neverSeenTags = wordSet("script style noscript template head title desc metadata defs symbol clipPath mask marker pattern");
const tagsWithUnseenChildren = wordSet("textarea select video audio progress meter");

/**
 * How el shows, or null if nothing in it can.
 * @param {Element} el
 * @param {Sight} outer Its parent's.
 * @returns {Sight | null}
 */
function sightOf(el, outer) {
  const tag = el.localName;
  if (neverSeenTags.has(tag)) return null;
  const style = getComputedStyle(el);
  const display = style.display;
  if (display === "none" || display === "") return null;

  // Transparency alone hides nothing: the real input of a styled control has it, and a button that shows on hover.
  const muted = outer.muted || el.ariaHidden === "true";
  if (muted && style.opacity === "0") return null;
  const mayBeUnseenField = tag === "select" || tag === "input" || tag === "textarea";
  if (mayBeUnseenField && isBackingField(el)) return null;

  let collapsed = outer.collapsed;
  if (collapsed && escapesClipping(el, style, collapsed)) collapsed = null;
  const visible = style.visibility === "visible";
  if (display === "inline" || display === "contents") {
    const row = display === "contents" && outer.row;
    const flow = tag === "br" || tag === "text" ? "block" : "inline";
    return { style, flow, shown: visible && !collapsed, row, keepsSpace: outer.keepsSpace, muted, collapsed };
  }
  if (style.contentVisibility === "hidden") return null;
  const shown = visible && !collapsed;
  if (!collapsed && (isCollapsedBox(el, style) || (muted && isPinhole(el)))) collapsed = el;
  return {
    style,
    flow: display.startsWith("inline") || display === "table-cell" || display.endsWith("math") || outer.row ? "spaced" : "block",
    // A styled checkbox's real input often has no size, and is still the thing to check.
    shown: collapsed ? (shown && tag === "input") || (visible && fitsCss(el, editorKeyholes)) : shown,
    row: display.endsWith("flex") && style.flexDirection.startsWith("row"),
    keepsSpace: style.whiteSpaceCollapse !== "collapse",
    muted,
    collapsed,
  };
}

/**
 * @param {Element} el
 * @param {CSSStyleDeclaration} style
 */
function isCollapsedBox(el, style) {
  // The overflow of the root and the body belongs to the viewport.
  if (style.overflow === "visible" || el === document.body || el === document.documentElement || el instanceof SVGElement) return false;
  if (style.opacity === "0" && isSpeck(el)) return true; // a closed list that is scaled to nothing
  return (el.clientHeight === 0 && style.overflowY !== "visible") || (el.clientWidth === 0 && style.overflowX !== "visible");
}

/**
 * @param {Element} el
 * @param {CSSStyleDeclaration} style
 * @param {Element} clipper
 */
function escapesClipping(el, style, clipper) {
  const position = style.position;
  return position === "fixed" || (position === "absolute" && el instanceof HTMLElement && !rendersInside(clipper, el.offsetParent));
}

/**
 * @param {Element} el
 * @param {(child: Element) => void} visitElement
 * @param {(text: string) => void} visitText
 */
function eachSeenChild(el, visitElement, visitText) {
  const tag = el.localName;
  if (tagsWithUnseenChildren.has(tag) || isFrameElement(el)) return;
  // A grid or a chart may spell out there what it draws. Plain text is only an excuse for old browsers.
  if (tag === "canvas" && !el.querySelector("table,ul,ol,[role]")) return;
  const first = el.firstElementChild;
  if (tag === "details" && el instanceof HTMLDetailsElement && !el.open) {
    const summary = el.querySelector(":scope > summary");
    if (summary) visitElement(summary);
  } else if (!first && !el.shadowRoot && tag !== "slot") {
    // Each node that a script touches costs an object, and most elements hold text alone.
    const text = el.textContent;
    if (text) visitText(text);
  } else if (first?.hasAttribute("style") && holdsPlacedRows(el, first)) {
    const rows = childElementsOf(el).map((row) => ({ row, top: row.getBoundingClientRect().top }));
    for (const { row } of rows.sort((a, b) => a.top - b.top)) visitElement(row);
  } else {
    eachRenderedChild(el, (child) => {
      if (child instanceof Element) visitElement(child);
      else if (child instanceof Text) visitText(child.data);
    });
  }
}

/**
 * Whether a script puts each child of el in its place, as grids and code editors do. Their order in the DOM then means nothing.
 * @param {Element} el
 * @param {Element} first
 */
function holdsPlacedRows(el, first) {
  const isPlaced = (/** @type {Node} */ row) =>
    row instanceof HTMLElement
      ? Boolean(row.style.top || row.style.transform) && row.role === first.role && getComputedStyle(row).position === "absolute"
      : !(row instanceof Element || (row instanceof Text && row.data.trim()));
  return !el.shadowRoot && isPlaced(first) && [...el.childNodes].every(isPlaced);
}

/**
 * The sight of the parent of el, for a walk that starts at el; null if el is in something unseen.
 * @param {Element} el
 * @returns {Sight | null}
 */
function sightAround(el) {
  const parent = renderedParent(el);
  if (!parent) return outermostSight;
  if (parent instanceof HTMLDetailsElement && !parent.open && el.localName !== "summary") return null;
  const outer = sightAround(parent);
  return outer && sightOf(parent, outer);
}
