/**
 * A rendered element, with what it takes from its ancestors.
 * @typedef {object} AuditBox
 * @property {Element} el
 * @property {CSSStyleDeclaration} style
 * @property {AuditRect} rect in the viewport's coordinates
 * @property {AuditBox | null} parent
 * @property {AuditBox[]} children
 * @property {string} position
 * @property {boolean} moved whether it has a transform
 * @property {string} overflowX
 * @property {string} overflowY
 * @property {AuditBox | null} clipper the nearest box whose overflow applies to this one
 * @property {AuditBox | null} pin the fixed box that it is, or is in
 * @property {AuditBox | null} layer the pinned or scrolling box that it moves with; null for the page
 * @property {number} opacity with that of its ancestors
 * @property {boolean} ghost there for screen readers, but not for the eye
 * @property {boolean} muted hidden from screen readers
 * @property {boolean} painted
 */

/**
 * @typedef {object} AuditText
 * @property {AuditBox} box
 * @property {string} words
 * @property {AuditRect[]} lines as laid out
 * @property {AuditRect[]} shown what clipping leaves of the lines
 */

/**
 * What every rule reads: the page, walked once.
 * @typedef {object} AuditScene
 * @property {AuditBox[]} boxes in document order
 * @property {Map<Element, AuditBox>} boxOf
 * @property {AuditText[]} texts those of which something shows
 * @property {AuditBox[]} controls
 * @property {(Document | ShadowRoot)[]} roots
 * @property {AuditRect} view the device's viewport
 * @property {AuditRect} screen what fixed boxes are laid out in; larger than view where a phone zooms out
 * @property {AuditRect} page all that scrolling the page can show
 * @property {AuditBox | undefined} modal
 * @property {{touch: boolean, ios: boolean}} device
 * @property {AuditEmbedding | undefined} embedding set in a frame
 */

/**
 * @param {AuditScene['device']} device
 * @param {AuditScene['embedding']} embedding
 * @returns {AuditScene}
 */
function auditScene(device, embedding) {
  const scroller = document.scrollingElement ?? document.documentElement;
  const width = embedding?.locked || auditViewportHidesOverflow() ? scroller.clientWidth : scroller.scrollWidth;
  const start = auditIsRightToLeft() ? scroller.clientWidth - width : 0;
  /** @type {AuditScene} */
  const scene = {
    boxes: [], boxOf: new Map(), texts: [], controls: [], roots: [document], modal: undefined, device, embedding,
    // A phone widens innerWidth to fit whatever overflows; clientWidth stays the device's.
    view: { left: 0, top: 0, right: scroller.clientWidth, bottom: scroller.clientHeight },
    screen: { left: 0, top: 0, right: innerWidth, bottom: innerHeight },
    page: {
      left: start - scrollX, right: start - scrollX + width,
      top: -scrollY, bottom: scroller.scrollHeight - scrollY,
    },
  };
  const range = document.createRange();
  /**
   * @param {Element} el
   * @param {AuditBox | null} parent
   */
  const visit = (el, parent) => {
    const box = auditBox(el, parent);
    if (!box) return;
    box.muted ||= Boolean(embedding?.muted);
    parent?.children.push(box);
    scene.boxes.push(box);
    scene.boxOf.set(el, box);
    if (el.shadowRoot) scene.roots.push(el.shadowRoot);
    if (auditIsControl(el)) scene.controls.push(box);
    if (['svg', 'select', 'textarea', 'math'].includes(el.localName)) return;
    const folded = el instanceof HTMLDetailsElement && !el.open;
    eachRenderedChild(el, (child) => {
      if (child instanceof Element) visit(child, box);
      else if (child instanceof Text && box.painted && !folded) auditAddText(scene, box, child, range);
    });
  };
  visit(document.documentElement, null);
  scene.modal = scene.boxes.findLast((box) => box.pin && auditIsModal(box.el) && auditShows(scene, box));
  return scene;
}

/**
 * @param {Element} el
 * @param {AuditBox | null} parent
 * @returns {AuditBox | null} null where neither it nor its content is rendered
 */
function auditBox(el, parent) {
  const style = getComputedStyle(el);
  if (!el.checkVisibility() && style.display !== 'contents') return null;
  const { left, top, right, bottom } = el.getBoundingClientRect();
  const position = style.position;
  const inline = style.display === 'inline';
  const [overflowX, overflowY = overflowX] = inline || auditLendsOverflow(el) ? ['visible'] : style.overflow.split(' ');
  const holder = auditContainingBox(el, position, parent);
  const clipper = holder && (holder.overflowX !== 'visible' || holder.overflowY !== 'visible' ? holder : holder.clipper);
  const opacity = (parent?.opacity ?? 1) * Number(style.opacity);
  const ghost = Boolean(parent?.ghost) || (!inline && auditIsCutAway(style, position));
  /** @type {AuditBox} */
  const box = {
    el, style, parent, position, overflowX, overflowY, clipper, opacity, ghost,
    rect: { left, top, right, bottom },
    children: [],
    moved: !inline && (style.transform !== 'none' || style.translate !== 'none'),
    pin: holder?.pin ?? null,
    layer: holder && (holder === clipper && auditScrolls(holder) ? holder : holder.layer),
    muted: Boolean(parent?.muted) || el.getAttribute('aria-hidden') === 'true' || el.hasAttribute('inert'),
    painted: !ghost && opacity > 0.05 && style.visibility === 'visible',
  };
  if (position === 'fixed' && !holder) box.pin = box;
  if (box.pin === box || position === 'sticky') box.layer = box;
  return box;
}

/**
 * The box that an element is laid out in, which is the first that can clip it.
 * @param {Element} el
 * @param {string} position
 * @param {AuditBox | null} parent
 */
function auditContainingBox(el, position, parent) {
  if (position !== 'absolute' && position !== 'fixed') return parent;
  if (el.matches(':modal, :popover-open')) return null;
  return auditClosest(parent, (box) => box.moved || (position === 'absolute' && box.position !== 'static'));
}

/**
 * Whether an element's overflow is the viewport's and not its own.
 * @param {Element} el
 */
function auditLendsOverflow(el) {
  const root = document.documentElement;
  return el === root || (el === document.body && getComputedStyle(root).overflow === 'visible');
}

/**
 * @param {CSSStyleDeclaration} style
 * @param {string} position
 */
function auditIsCutAway(style, position) {
  if (/^(inset\((50|100)%|circle\(0)/.test(style.clipPath)) return true;
  return (position === 'absolute' || position === 'fixed') && /^rect\(([01]px,? ?){4}\)/.test(style.getPropertyValue('clip'));
}

/**
 * @param {AuditScene} scene
 * @param {AuditBox} box
 * @param {Text} node
 * @param {Range} range
 */
function auditAddText(scene, box, node, range) {
  const words = node.data.trim();
  if (!words) return;
  range.selectNodeContents(node);
  /** @type {AuditRect[]} */
  const lines = [];
  for (const { left, top, right, bottom } of range.getClientRects()) lines.push({ left, top, right, bottom });
  const shown = lines.map((line) => auditReachable(scene, box, line, true)).filter(auditHasArea);
  if (shown.length) scene.texts.push({ box, words, lines, shown });
}

/**
 * The part of a rectangle that a visitor can bring into view.
 * @param {AuditScene} scene
 * @param {AuditBox} box
 * @param {AuditRect} rect
 * @param {boolean} inside whether the rectangle is the box's content, which the box itself may clip
 * @returns {AuditRect}
 */
function auditReachable(scene, box, rect, inside) {
  let { left, top, right, bottom } = rect;
  let scrollsX = false;
  let scrollsY = false;
  for (let at = inside ? box : box.clipper; at; at = at.clipper) {
    if (at.overflowX === 'visible' && at.overflowY === 'visible') continue;
    if (!auditHasArea(at.rect)) return at.rect;
    scrollsX ||= auditCanScroll(at.overflowX);
    scrollsY ||= auditCanScroll(at.overflowY);
    if (!scrollsX && at.overflowX !== 'visible') [left, right] = [Math.max(left, at.rect.left), Math.min(right, at.rect.right)];
    if (!scrollsY && at.overflowY !== 'visible') [top, bottom] = [Math.max(top, at.rect.top), Math.min(bottom, at.rect.bottom)];
    if ((scrollsX || scrollsY) && !auditHasArea(auditReachable(scene, at, at.rect, false))) return auditCentre(rect);
  }
  const limit = box.pin ? scene.screen : scene.page;
  if (!scrollsX) [left, right] = [Math.max(left, limit.left), Math.min(right, limit.right)];
  if (!scrollsY) [top, bottom] = [Math.max(top, limit.top), Math.min(bottom, limit.bottom)];
  return { left, top, right, bottom };
}

/**
 * Whether a visitor can get to see a box.
 * @param {AuditScene} scene
 * @param {AuditBox} box
 */
function auditShows(scene, box) {
  return box.painted && auditHasArea(auditReachable(scene, box, box.rect, false));
}

/** @param {string} overflow */
function auditCanScroll(overflow) {
  return overflow === 'auto' || overflow === 'scroll';
}

/**
 * Whether a box has more content than room, and lets the visitor scroll to it.
 * @param {AuditBox} box
 */
function auditScrolls({ el, overflowX, overflowY }) {
  return (auditCanScroll(overflowX) && el.scrollWidth > el.clientWidth) ||
    (auditCanScroll(overflowY) && el.scrollHeight > el.clientHeight);
}

/**
 * @param {AuditBox | null} box
 * @param {(box: AuditBox) => unknown} test
 * @returns {AuditBox | null} the box itself or its nearest ancestor that passes the test
 */
function auditClosest(box, test) {
  while (box && !test(box)) box = box.parent;
  return box;
}

/**
 * The box that lays out the lines in which a box stands.
 * @param {AuditBox} box
 */
function auditBlockOf(box) {
  return auditClosest(box, ({ style }) => style.display !== 'inline') ?? box;
}

/**
 * @param {AuditBox} outer
 * @param {AuditBox} inner
 */
function auditContains(outer, inner) {
  return auditClosest(inner, (box) => box === outer) !== null;
}

/** @param {Element} el */
function auditIsControl(el) {
  if (el.localName === 'a' && el.hasAttribute('href')) return true;
  return ['button', 'input', 'select', 'textarea', 'summary'].includes(el.localName) ||
    /^(button|link|checkbox|radio|switch|tab|menuitem\w*|combobox|textbox|searchbox|slider|spinbutton)$/.test(el.getAttribute('role') ?? '');
}

/** @param {Element} el */
function auditIsModal(el) {
  return el.matches(':modal, [aria-modal=true]');
}

/**
 * Whether a box is in something that opens over the page on purpose.
 * @param {AuditBox} box
 */
function auditIsInPopup(box) {
  const popups = 'dialog, :popover-open, [role=dialog], [role=alertdialog], [role=menu], [role=listbox], [role=tooltip]';
  const popup = auditClosest(box, ({ el, position }) =>
    el.matches(popups) || (position !== 'static' && /dropdown|popover|popup|tooltip/i.test(el.getAttribute('class') ?? '')));
  return Boolean(auditClosest(popup, ({ position }) => position === 'absolute' || position === 'fixed'));
}

/**
 * Whether a visitor can operate a control as the page now stands.
 * @param {AuditScene} scene
 * @param {AuditBox} box
 */
function auditIsUsable(scene, box) {
  return !box.muted && auditShows(scene, box) && (!scene.modal || auditContains(scene.modal, box)) &&
    box.style.pointerEvents !== 'none' && !box.el.matches(':disabled, [aria-disabled=true]');
}

function auditViewportHidesOverflow() {
  return [document.documentElement, document.body].some((el) =>
    el && auditLendsOverflow(el) && ['hidden', 'clip'].includes(getComputedStyle(el).overflowX));
}

function auditIsRightToLeft() {
  return getComputedStyle(document.body ?? document.documentElement).direction === 'rtl';
}
