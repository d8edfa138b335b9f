// Scrolling as a visitor would, and following what the page does in answer.

/** @type {Set<Element> | undefined} the elements that the page has added or changed since the last look, once it has changed at all */
let captureChanges;
/** @type {Set<Animation>} those that ran before the scrolling began */
let captureOldAnimations = new Set();
/** Whether an element has been changed at two different steps: as it came into view, and as it left. */
let captureChangedTwice = false;

function captureFollowChanges() {
  const everChanged = new WeakSet();
  captureChangedTwice = false;
  captureOldAnimations = new Set(document.getAnimations());
  const observer = new MutationObserver(records => {
    for (const { target, type, attributeName, addedNodes } of records) {
      if (attributeName === 'style' && captureStyled.has(/** @type {Element} */ (target))) continue;
      captureChanges ??= new Set();
      if (type === 'attributes') {
        captureChangedTwice ||= everChanged.has(target) && !captureChanges.has(/** @type {Element} */ (target));
        everChanged.add(target);
      }
      for (const node of type === 'attributes' ? [target] : addedNodes) if (node instanceof Element) captureChanges.add(node);
    }
  });
  for (const root of [document, ...shadowRootsIn(document)]) observer.observe(root, { subtree: true, childList: true, attributes: true });
  captureUndos.push(() => {
    observer.disconnect();
    captureChanges = undefined;
  });
}

/** @returns {Promise<void>} after the next frame and its observers' callbacks */
function capturePainted() {
  return new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)));
}

/** The second frame begins once the first is on its way to the screen. */
async function captureTwicePainted() {
  await capturePainted();
  await capturePainted();
}

/** Takes the entrances that scrolling has set off to their end. */
function captureFinishEntrances() {
  for (const animation of document.getAnimations()) {
    const isNew = !captureOldAnimations.has(animation) && animation.timeline === document.timeline;
    if (isNew && animation.playState === 'running' && captureHasEnd(animation)) animation.finish();
  }
}

/** How far the page, or its main pane, has been scrolled. */
function captureProgress() {
  const pane = capturePane instanceof HTMLIFrameElement ? undefined : capturePane;
  const { scrollTop, scrollHeight, clientHeight } = pane ?? captureRoot();
  const screen = pane ? clientHeight : innerHeight;
  // A reversed column, as in a chat, counts upwards from its end.
  return { top: Math.abs(scrollTop), screen, height: scrollHeight };
}

/**
 * Scrolls the page, or its main pane, and lets its scripts see that.
 * @param {number} top
 */
async function captureStep(top) {
  const pane = capturePane instanceof HTMLIFrameElement ? undefined : capturePane;
  const scroller = pane ?? captureRoot();
  captureStyle(pane ?? document.documentElement, { 'scroll-snap-type': 'none' });
  captureChanges?.clear();
  scroller.scrollTo({ top: pane && getComputedStyle(pane).flexDirection === 'column-reverse' ? -top : top, behavior: 'instant' });
  await capturePainted();
  captureFinishEntrances();
}

function captureChanged() {
  return { ever: captureChanges !== undefined, twice: captureChangedTwice };
}

/**
 * Scrolls the window to a place on the sheet.
 * @param {number} x
 * @param {number} y
 * @param {number} origin
 */
function captureScrollTo(x, y, origin) {
  if (scrollX !== x - origin || scrollY !== y) scrollTo({ left: x - origin, top: y, behavior: 'instant' });
  captureHoldPins();
  return { x: scrollX + origin, y: scrollY, width: innerWidth, height: innerHeight };
}

/** @returns {Promise<number[]>} the iframes in view, by their place in the scene */
async function captureAfterScroll() {
  await capturePainted();
  captureFinishEntrances();
  return [...captureScene.frames.keys()].filter(i => {
    const frame = captureScene.frames[i];
    return frame.clientHeight > 1 && captureShare(frame) > 0 && frame.checkVisibility({ checkVisibilityCSS: true });
  });
}

/** @param {number} index */
function captureFrameAt(index) {
  return captureScene.frames[index];
}

/** Deals with what the page has pinned since the first screen: a header that follows, or a way back to the top. */
function captureHoldNewcomers() {
  const scene = captureEmptyScene();
  const changed = new Set(captureChanges);
  captureChanges?.clear();
  for (const el of changed) {
    let outer = renderedParent(el);
    while (outer && !changed.has(outer)) outer = renderedParent(outer);
    if (!outer && el.isConnected) captureCollect(el, scene);
  }
  for (const el of scene.sticky) captureUnstick(el);
  for (const el of scene.fixed) {
    if (capturePins.has(el) || captureIsBackground(el) || captureIsInTransform(el)) continue;
    // One that has left the flow goes back, or all below it would move up between two screens.
    if (captureScene.flowing?.has(el)) captureUnstick(el);
    else captureStyle(el, { opacity: '0' });
  }
  captureFinishEntrances();
}
