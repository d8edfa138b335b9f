// Scrolls the page or a pane in it.

/**
 * @param {Element} el
 * @param {"x" | "y"} axis
 */
function scrollRoomOf(el, axis) {
  return axis === "x" ? el.scrollWidth - el.clientWidth : el.scrollHeight - el.clientHeight;
}

/**
 * Whether a user can scroll el.
 * @param {Element} el
 * @param {"x" | "y"} axis
 */
function scrollsAlong(el, axis) {
  if (el === document.scrollingElement || scrollRoomOf(el, axis) < 1) return false;
  // The body's overflow is the viewport's, unless the root has one of its own.
  if (el === document.body && getComputedStyle(document.documentElement).overflow === "visible") return false;
  return /auto|scroll/.test(getComputedStyle(el)[axis === "x" ? "overflowX" : "overflowY"]);
}

/**
 * @param {Element | null} el
 * @param {"x" | "y"} axis
 */
function scrollerAround(el, axis) {
  return closestRendered(el, (outer) => scrollsAlong(outer, axis));
}

/**
 * What scrolls when nothing is named: the page or, in an app shell or under a modal, the largest pane on screen.
 * @param {"x" | "y"} axis
 */
function mainScroller(axis) {
  const root = document.scrollingElement ?? document.documentElement;
  const locked = [root, document.body ?? root].some((el) => /hidden|clip/.test(getComputedStyle(el)[axis === "x" ? "overflowX" : "overflowY"]));
  if (scrollRoomOf(root, axis) >= 1 && !locked) return root;
  const shares = [0.5, 0.2, 0.8];
  const panes = shares.flatMap((y) => shares.flatMap((x) => scrollerAround(elementAtPoint(x * innerWidth, y * innerHeight), axis) ?? []));
  return panes.sort((a, b) => b.clientWidth * b.clientHeight - a.clientWidth * a.clientHeight)[0] ?? root;
}

/** @type {Element | null} */
let lastScrolled = null;

/** @typedef {{by?: Spot, to?: "top" | "bottom" | "left" | "right"}} ScrollRequest */

/**
 * @param {Element | null} el The pane, something in or around it, or null for the page.
 * @param {ScrollRequest} request
 */
function scrollPane(el, { by, to }) {
  if (el && !isVisible(el)) return { obstacle: { why: "is not visible" } };
  if (el && isFrameElement(el)) return {};
  const axis = to === "left" || to === "right" || (by?.x && !by.y) ? "x" : "y";
  const named = el && !fitsCss(el, "html,body") ? el : null;
  const inside = () => queryThroughShadows(named ?? document, "*").find((inner) => scrollsAlong(inner, axis));
  const pane = named ? (scrollsAlong(named, axis) ? named : (inside() ?? scrollerAround(named, axis))) : mainScroller(axis);
  if (!pane) return { obstacle: { why: "has nothing to scroll that way", final: true, hint: "leave the target out to scroll the page" } };
  lastScrolled = pane;
  const before = scrollPlace();
  const far = (to === "top" || to === "left" ? -1 : 1) * (pane.scrollHeight + pane.scrollWidth);
  const { x, y } = by ?? { x: 0, y: 0, [axis]: far };
  pane.scrollBy({ left: x, top: y, behavior: "instant" });
  return { before, after: scrollPlace(), pane: pane === document.scrollingElement ? undefined : elementInfo(pane) };
}

/** @param {Element} el */
function scrollToElement(el) {
  if (!el.getClientRects().length && !isVisible(el)) return { obstacle: { why: "is not visible", hint: "open what holds it" } };
  lastScrolled = scrollerAround(renderedParent(el), "y") ?? document.scrollingElement;
  const before = scrollPlace();
  el.scrollIntoView({ block: el.getBoundingClientRect().height > innerHeight ? "start" : "center", inline: "nearest", behavior: "instant" });
  if (!boxesMeet(boxInViewport(el), screenBox())) return { obstacle: whyOutOfReach(el, undefined) };
  return { before, after: scrollPlace() };
}

/** @param {Element} el */
function liesInScrolledPane(el) {
  const pane = !lastScrolled || lastScrolled === document.scrollingElement ? screenBox() : boxInViewport(lastScrolled);
  return boxesMeet(boxInViewport(el), pane);
}

/**
 * @param {DOMRect} a
 * @param {DOMRect} b
 */
function boxesMeet(a, b) {
  return a.right >= b.left && a.left <= b.right && a.bottom >= b.top && a.top <= b.bottom;
}

function scrollPlace() {
  const pane = lastScrolled ?? document.documentElement;
  return { x: Math.round(pane.scrollLeft), y: Math.round(pane.scrollTop), maxX: scrollRoomOf(pane, "x"), maxY: scrollRoomOf(pane, "y") };
}

/**
 * Resolves after three rendered frames in which nothing has scrolled.
 * @param {boolean} alone No other scroll has come just before, so the browser's word that one is over is enough.
 */
async function scrollingEnds(alone) {
  let quiet = 0;
  const hear = (/** @type {Event} */ { type }) => (quiet = type === "scrollend" && alone ? Infinity : 0);
  for (const type of ["scroll", "scrollend"]) addEventListener(type, hear, true);
  for (let frames = 0; quiet < 3 && frames < 60; quiet++, frames++) await new Promise(requestAnimationFrame);
  for (const type of ["scroll", "scrollend"]) removeEventListener(type, hear, true);
}
