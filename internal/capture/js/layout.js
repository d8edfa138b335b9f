// Laying the page out as one sheet: the main pane opened, and pinned elements held in one place.

/** @type {Map<Element, {x: number, y: number}>} where each fixed element belongs on the page */
const capturePins = new Map();

/**
 * @param {Element} el
 * @param {{width: number, height: number}} size of its border box
 */
function captureResize(el, { width, height }) {
  captureStyle(el, { 'box-sizing': 'border-box', width: `${width}px`, height: `${height}px`, 'min-height': `${height}px`, 'max-height': `${height}px` });
}

/**
 * Sorts the parts of an app shell by what they do when its pane grows.
 * @param {Element} pane
 */
function captureShellAround(pane) {
  const paneBox = pane.getBoundingClientRect();
  /** @type {Map<Element, DOMRect>} the pane, what holds it and its sidebars, outermost first */
  const growing = new Map();
  /** @type {Map<Element, DOMRect>} */
  const below = new Map();
  /** @param {Node} el */
  const visit = el => {
    if (!(el instanceof Element) || el instanceof SVGElement || el instanceof HTMLImageElement) return;
    const box = el.getBoundingClientRect();
    const holdsPane = rendersInside(el, pane);
    const beside = box.right <= paneBox.left + 1 || box.left >= paneBox.right - 1;
    const isSidebar = beside && box.top < paneBox.top + paneBox.height / 2 && box.bottom >= paneBox.bottom - 1 && box.bottom <= innerHeight + 1;
    if (box.height > 0 && (holdsPane || isSidebar)) growing.set(el, box);
    else if (box.height > 0 && box.top >= paneBox.bottom - 1 && box.top < innerHeight) below.set(el, box);
    // Where a script has placed the panes, nothing inside a sidebar follows it by itself.
    const isPlaced = el.firstElementChild && getComputedStyle(el.firstElementChild).position === 'absolute';
    if (el !== pane && (holdsPane || isSidebar && isPlaced)) eachRenderedChild(el, visit);
  };
  eachRenderedChild(document.documentElement, visit);
  return { growing, below };
}

/**
 * Makes a pane taller, and all around it by as much. The viewport stays as it is, and so do its units.
 * @param {Element} pane
 * @param {number} extra
 */
function captureGrow(pane, extra) {
  const total = Math.max(captureRoot().scrollHeight, innerHeight) + extra;
  const { growing, below } = captureShellAround(pane);
  /** @type {Map<Element, DOMRect>} */
  const content = new Map();
  eachRenderedChild(pane, child => child instanceof Element && content.set(child, child.getBoundingClientRect()));
  for (const [el, box] of growing) {
    const { position, top, marginTop, transform } = getComputedStyle(el);
    if (position === 'fixed' || position === 'absolute') captureStyle(el, { top, bottom: 'auto', 'margin-top': marginTop });
    if (position === 'fixed') captureShift(el, () => captureStyle(el, { position: 'absolute' }));
    const before = el.getBoundingClientRect().top;
    captureResize(el, { width: box.width, height: box.height + extra });
    // What is centred with a transform has moved up.
    if (transform !== 'none') captureStyle(el, { 'margin-top': `${parseFloat(marginTop) + before - el.getBoundingClientRect().top}px` });
  }
  captureStyle(document.documentElement, { 'min-height': `${total}px` });
  for (const [el, box] of below) {
    if (/absolute|fixed/.test(getComputedStyle(el).position)) captureMove(el, { x: box.x + scrollX, y: box.y + scrollY + extra });
  }
  // Content that is sized by the pane keeps its height.
  const stretched = [...content].filter(([el, box]) => Math.abs(el.getBoundingClientRect().height - box.height) > 1);
  for (const [el, box] of stretched) captureResize(el, box);
}

/**
 * A modal's backdrop dims every screen, so it is drawn on to the page's end. What it holds stays in place.
 * @param {Element} el
 * @param {number} pageHeight
 */
function captureExtendBackdrop(el, pageHeight) {
  const box = el.getBoundingClientRect();
  const { backgroundColor, paddingBottom } = getComputedStyle(el);
  const seeThrough = /(^rgba.*,|\/) 0\.\d+\)$/.test(backgroundColor);
  if (!seeThrough || captureShare(el) < 0.99 || box.height >= pageHeight) return;
  captureShift(el, () => {
    captureStyle(el, { 'padding-bottom': `${parseFloat(paddingBottom) + pageHeight - box.height}px` });
    captureResize(el, { width: box.width, height: pageHeight });
  });
}

/**
 * Moves a positioned element to a place on the page.
 * @param {Element} el
 * @param {{x: number, y: number}} place
 */
function captureMove(el, place) {
  const box = el.getBoundingClientRect();
  const [right, down] = [place.x - box.x - scrollX, place.y - box.y - scrollY];
  const style = getComputedStyle(el);
  /** @param {string} inset @param {number} by */
  const moved = (inset, by) => `${(parseFloat(inset) || 0) + by}px`;
  if (Math.abs(down) > 0.01) captureStyle(el, { top: moved(style.top, down), bottom: moved(style.bottom, -down) });
  if (Math.abs(right) > 0.01) captureStyle(el, { left: moved(style.left, right), right: moved(style.right, -right) });
}

/** @param {Element} el */
function capturePlaceOf(el) {
  const { x, y } = el.getBoundingClientRect();
  return { x: x + scrollX, y: y + scrollY };
}

/**
 * Changes how an element is positioned, and leaves it where it is.
 * @param {Element} el
 * @param {() => void} change
 */
function captureShift(el, change) {
  const place = capturePlaceOf(el);
  change();
  captureMove(el, place);
}

/** @param {Element} el */
function captureUnstick(el) {
  captureStyle(el, { position: 'relative', top: 'auto', bottom: 'auto', left: 'auto', right: 'auto' });
}

/** @param {Element} el */
function captureHangsFromBottom(el) {
  const style = el.computedStyleMap();
  return String(style.get('top')) === 'auto' && String(style.get('bottom')) !== 'auto';
}

/**
 * Lays the page out for its picture.
 * @param {number} frameExtra the hidden height of the main pane, where that is an iframe
 * @param {number} cutAt the height at which an endless page is cut, or 0
 */
function captureOpen(frameExtra, cutAt) {
  if (capturePane) {
    const height = Math.min(cutAt || Infinity, capturePane.scrollHeight + frameExtra);
    if (height > capturePane.clientHeight) captureGrow(capturePane, height - capturePane.clientHeight);
    capturePane.scrollTo({ top: 0, behavior: 'instant' });
  }
  const geometry = captureGeometry();
  if (cutAt && !capturePane) geometry.height = Math.min(geometry.height, cutAt);
  if (captureChanges) {
    captureScene = { ...captureEmptyScene(), flowing: new Set() };
    captureCollect(document.documentElement, captureScene);
  }
  const scene = captureScene;

  // Bars at the bottom go where a visitor finds them at the page's end, and so hide nothing on the way.
  for (const el of scene.sticky.filter(captureHangsFromBottom)) captureUnstick(el);
  for (const el of new Set([...scene.fixed, ...document.body?.children ?? []])) {
    if (/absolute|fixed/.test(getComputedStyle(el).position)) captureExtendBackdrop(el, geometry.height);
  }
  capturePins.clear();
  for (const el of scene.fixed) {
    if (getComputedStyle(el).position !== 'fixed' || captureIsBackground(el)) continue;
    const box = el.getBoundingClientRect();
    const place = capturePlaceOf(el);
    const gap = innerHeight - box.bottom;
    const parked = box.top >= innerHeight && box.height > 0 && !captureIsInTransform(el);
    if (parked) captureStyle(el, { opacity: '0' });
    else if (gap > -1 && gap <= 100 && box.height <= innerHeight * 0.4 && captureHangsFromBottom(el)) place.y += geometry.height - innerHeight;
    capturePins.set(el, place);
  }
  captureHoldPins();
  return { geometry, panesCut: captureCutPanes() };
}

/**
 * Inside a transform, a fixed element scrolls with the page.
 * @param {Element} el
 */
function captureIsInTransform(el) {
  for (let outer = renderedParent(el); outer; outer = renderedParent(outer)) {
    if (getComputedStyle(outer).transform !== 'none') return true;
  }
  return false;
}

function captureHoldPins() {
  for (const [el, place] of capturePins) {
    if (getComputedStyle(el).position === 'fixed') captureMove(el, place);
  }
}

/** Readies the page for one capture beyond the viewport, during which Chrome shrinks that to a pixel. */
function captureIgnoreResizes() {
  /** @param {Event} event */
  const swallow = event => event.stopImmediatePropagation();
  addEventListener('resize', swallow, true);
  captureUndos.push(() => removeEventListener('resize', swallow, true));
  for (const el of captureScene.eased) captureStyle(el, {});
}

/** Readies the page to be taken screen by screen. */
function captureHoldSticky() {
  captureStyle(document.documentElement, { 'scroll-snap-type': 'none', 'overflow-anchor': 'none' });
  const places = captureScene.sticky.map(capturePlaceOf);
  // A header that shrinks on scrolling would move all below it between two screens.
  const sizes = captureScene.sticky.map(el => el.getBoundingClientRect());
  for (const [i, el] of captureScene.sticky.entries()) {
    captureUnstick(el);
    if (captureChanges) captureResize(el, sizes[i]);
  }
  const strayed = captureScene.sticky.map((el, i) => ({ el, place: places[i], now: capturePlaceOf(el) }));
  for (const { el, place, now } of strayed) if (now.x !== place.x || now.y !== place.y) captureMove(el, place);
}

/** Lets the main pane run on over as many sheets of paper as it needs. */
function captureUnrollPane() {
  for (let el = capturePane ?? null; el; el = renderedParent(el)) {
    const { position } = getComputedStyle(el);
    if (position === 'fixed' || position === 'absolute') captureUnstick(el);
    captureStyle(el, { height: 'auto', 'max-height': 'none', 'overflow-x': 'visible', 'overflow-y': 'visible' });
    const outer = renderedParent(el);
    if (outer && getComputedStyle(outer).flexDirection.startsWith('column')) captureStyle(el, { 'flex-basis': 'auto' });
  }
}

/**
 * Outweighs the page's own @page size, which would also decide which way the paper is turned.
 * @param {number} width in inches
 * @param {number} height
 */
function captureForcePaper(width, height) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`@page { size: ${width}in ${height}in !important }`);
  document.adoptedStyleSheets.push(sheet);
  captureUndos.push(() => { document.adoptedStyleSheets = document.adoptedStyleSheets.filter(other => other !== sheet); });
}
