// Where things are. The sheet is the whole scrollable page, measured from its top left corner.

function captureRoot() {
  return document.scrollingElement ?? document.documentElement;
}

/** The style that decides whether the viewport scrolls: the root's, or else the body's. */
function captureViewportOverflow() {
  const root = getComputedStyle(document.documentElement);
  return root.overflow === 'visible' && document.body ? getComputedStyle(document.body) : root;
}

/** @param {string} overflow */
function captureIsLocked(overflow) {
  return overflow === 'hidden' || overflow === 'clip';
}

/**
 * `origin` is where scrollX 0 lies on the sheet, which is not its left edge where lines start at the right.
 * `screen` is the layout viewport, which Chrome paints. `view` is the part of it that a visitor sees: less on a phone, where the page overflows.
 */
function captureGeometry() {
  const root = captureRoot();
  const view = /** @type {VisualViewport} */ (visualViewport);
  const { direction, writingMode } = getComputedStyle(document.body ?? document.documentElement);
  const startsRight = writingMode === 'horizontal-tb' ? direction === 'rtl' : writingMode.endsWith('rl');
  const width = Math.max(root.scrollWidth, Math.round(view.width));
  const origin = startsRight ? width - root.clientWidth : 0;
  let height = Math.max(root.scrollHeight, Math.round(view.height));
  if (height <= innerHeight + 1 && innerHeight > view.height + 2) height = Math.min(height, Math.ceil(Math.max(view.height, captureLowestEdge())));
  return {
    width, height, origin, startsRight,
    layoutWidth: root.clientWidth,
    scrollsSideways: !captureIsLocked(captureViewportOverflow().overflowX),
    screen: { x: scrollX + origin, y: scrollY, width: innerWidth, height: innerHeight },
    view: { x: view.pageLeft + origin, y: view.pageTop, width: view.width, height: view.height },
  };
}

/** A phone pads an over-wide page to the height that it has when zoomed out. This is where its content ends. */
function captureLowestEdge() {
  let lowest = 0;
  /** @param {Node} node */
  const visit = node => {
    if (!(node instanceof Element)) return;
    const { position, overflowY } = getComputedStyle(node);
    if (position === 'fixed') return;
    lowest = Math.max(lowest, node.getBoundingClientRect().bottom + scrollY);
    if (overflowY === 'visible' || node === document.body || node === document.documentElement) eachRenderedChild(node, visit);
  };
  visit(document.documentElement);
  return lowest;
}

/**
 * The elements around el that cut off what overflows them, innermost first.
 * @param {Element} el
 */
function captureClippers(el) {
  const clippers = [];
  const lender = getComputedStyle(document.documentElement).overflow === 'visible' ? document.body : null;
  let { position } = getComputedStyle(el);
  for (let outer = renderedParent(el); outer && outer !== document.documentElement && position !== 'fixed'; outer = renderedParent(outer)) {
    const style = getComputedStyle(outer);
    if (position === 'absolute' && style.position === 'static' && style.transform === 'none') continue;
    if (style.overflow !== 'visible' && outer !== lender && outer.clientHeight > 0) clippers.push(outer);
    ({ position } = style);
  }
  return clippers;
}

/** @param {DOMRect} outer @param {DOMRect} inner */
function captureEncloses(outer, inner) {
  return inner.left > outer.left - 1 && inner.top > outer.top - 1 && inner.right < outer.right + 1 && inner.bottom < outer.bottom + 1;
}

/**
 * Whether a pane or an iframe's edge cuts off a part of the element.
 * @param {Element} el
 */
function captureIsCut(el) {
  const box = el.getBoundingClientRect();
  if (window !== top && !captureEncloses(new DOMRect(0, 0, innerWidth, innerHeight), box)) return true;
  return captureClippers(el).some(clipper => !captureEncloses(clipper.getBoundingClientRect(), box));
}

/** @type {Element | undefined} the pane that is too short for the element being captured */
let captureTargetPane;

/**
 * Scrolls an element into view, unless all of it is there.
 * @param {Element} el
 * @returns {boolean} whether it was
 */
function captureReveal(el) {
  const box = el.getBoundingClientRect();
  captureTargetPane = undefined;
  if (window === top && captureEncloses(new DOMRect(0, 0, innerWidth, innerHeight), box) && !captureIsCut(el)) return true;
  captureKeepScroll(el);
  captureTargetPane = captureClippers(el).find(pane => captureScrollsDown(pane) && pane.clientHeight < box.height - 1);
  el.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
  return false;
}

/** @param {Element} el */
function captureScrollsDown(el) {
  return /auto|scroll/.test(getComputedStyle(el).overflowY) && el.scrollHeight > el.clientHeight + 1;
}
