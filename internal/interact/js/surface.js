// What a user points at to reach an element: itself, its label, or the box that is drawn around it.

/**
 * The box that a user takes for a combobox, whose own input may be a sliver under the text of its value.
 * @param {Element} el
 */
function shellOf(el) {
  let shell = el;
  let withCursor = el;
  for (let level = 0; level < 4; level++) {
    const outer = renderedParent(shell);
    if (!outer || fitsCss(outer, "body,form") || outer.getBoundingClientRect().height > 200) break;
    const others = outer.querySelectorAll("label,select,textarea,input:not([type=hidden],[aria-hidden=true]),[role=combobox]");
    if ([...others].some((other) => other !== el && !isBackingField(other))) break;
    shell = outer;
    const { borderBottomWidth, boxShadow, cursor } = getComputedStyle(shell);
    if (parseFloat(borderBottomWidth) > 0 || boxShadow.includes("inset")) return shell;
    if (cursor === "text" || cursor === "pointer") withCursor = shell;
  }
  return closestRendered(renderedParent(el), "[role=combobox]") ?? withCursor;
}

/**
 * The control that a page draws in place of a backing field, around or beside it.
 * @param {Element} field
 */
function widgetBackedBy(field) {
  const widgets = "[role=combobox],[aria-haspopup],[role=textbox],[contenteditable]";
  const { nextElementSibling: next, previousElementSibling: previous } = concealerOf(field) ?? field;
  const beside = [next, previous].flatMap((side) => (side ? [side, ...renderedMatches(side, widgets)] : []));
  return closestRendered(renderedParent(field), "[role=combobox]") ?? beside.find((el) => fitsCss(el, widgets) && isRendered(el));
}

/**
 * What a user would point at to reach el, the likeliest first.
 * @param {Element} el
 */
function surfacesOf(el) {
  if (el instanceof HTMLAreaElement) return [...document.images].filter((image) => image.useMap === `#${el.closest("map")?.name}`);
  if (fitsCss(el, "input:is([role=combobox],[role=listbox],[aria-haspopup=listbox])")) return [el, shellOf(el)];
  const editor = editorServedBy(el);
  if (editor) return [editor];
  if (fitsCss(el, "input[type=checkbox],input[type=radio],button:is([role=switch],[role=checkbox],[role=radio])")) return [el, ...labelsOf(el), ...facesDrawnFor(el)];
  const select = el.localName === "input" && unmarkedSelectAround(el);
  if (select) return [el, select];
  const passesClicks = getComputedStyle(el).pointerEvents === "none" && !fitsCss(el, "button,a[href],[role=button]");
  const control = passesClicks && closestRendered(renderedParent(el), "button,a[href],label,summary,[role=button],[role=link],[role=option]");
  return control ? [el, control] : [el];
}

/**
 * What a page draws beside a toggle that it keeps out of sight, and has not tied to a label.
 * @param {Element} toggle
 */
function facesDrawnFor(toggle) {
  const { nextElementSibling: face } = toggle;
  const unseen = isRendered(toggle) && (isSpeck(toggle) || getComputedStyle(toggle).opacity === "0");
  return unseen && face && !labelsOf(toggle).length && !fitsCss(face, `[for],:is(${pointerControls}),:has(${pointerControls})`) ? [face] : [];
}

/** @param {HTMLAreaElement} area */
function middleOfArea({ coords, shape }) {
  const numbers = coords.split(/[\s,]+/).map(Number).slice(0, shape.startsWith("circ") ? 2 : undefined);
  const mean = (/** @type {number} */ axis) => numbers.reduce((sum, n, i) => sum + (i % 2 === axis ? (2 * n) / numbers.length : 0), 0);
  return { x: mean(0), y: mean(1) };
}

const pointerControls = `a[href],button,input,select,textarea,summary,[role=button],[role=link],[role=checkbox],[role=switch],[role=radio],[role=tab],
  [role=option],[role=treeitem],[role^=menuitem]`;
/** What is meant itself, whatever controls it holds. */
const itemSelector = `${pointerControls},tr,[role=row],[onclick]`;

/**
 * The other control that takes input on hit: one inside el, or the one that el is a mere part of.
 * @param {Element} el
 * @param {Element | null} hit
 */
function receiverOf(el, hit) {
  const control = closestRendered(hit, pointerControls);
  if (!control || control === el || fitsCss(el, "label,[role=combobox]")) return undefined;
  if (!rendersInside(el, control)) return rendersInside(control, el) && !fitsCss(el, pointerControls) ? control : undefined;
  // An item may leave its work to a link or a button that has all its text.
  return fitsCss(el, itemSelector) && leadingText(control) === leadingText(el) ? undefined : control;
}

/**
 * Whether input on hit counts as input on a surface of el. A link in a label does not pass its click on.
 * @param {Element} el
 * @param {Element} surface
 * @param {Element | null} hit
 */
function reachesThrough(el, surface, hit) {
  if (el.localName === "area") return hit === el;
  if (surface.localName !== "label") return rendersInside(surface, hit) || (hit?.localName === "label" && Reflect.get(hit, "control") === el);
  const taker = closestRendered(hit, "label,a[href],button,input,select,textarea");
  return taker === surface || (taker !== null && taker === Reflect.get(surface, "control"));
}
