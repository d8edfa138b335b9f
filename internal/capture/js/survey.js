// One walk over the page finds all that a picture of the whole of it must deal with.

/**
 * @typedef {object} CaptureScene
 * @property {Element[]} fixed
 * @property {Element[]} sticky
 * @property {Element[]} scrollers
 * @property {Element[]} eased those with transitions
 * @property {Element[]} pictures
 * @property {HTMLIFrameElement[]} frames
 * @property {(HTMLImageElement | HTMLIFrameElement)[]} lazy
 * @property {Set<Element>} [flowing] the blocks in the flow, where they are wanted
 * @property {boolean} fragile Chrome's capture beyond the viewport would show it wrongly, or disturb it
 */

/** @returns {CaptureScene} */
function captureEmptyScene() {
  return { fixed: [], sticky: [], scrollers: [], eased: [], pictures: [], frames: [], lazy: [], fragile: false };
}

let captureScene = captureEmptyScene();
/** @type {Element | undefined} what scrolls in the page's stead */
let capturePane;
/** @type {Promise<unknown>[]} */
let captureFrameLoads = [];

/**
 * Adds an element and those inside it to a scene, and makes them render wherever they are.
 * It reads no size, so that it forces no layout.
 * @param {Element} el
 * @param {CaptureScene} scene
 */
function captureCollect(el, scene) {
  const style = getComputedStyle(el);
  const { display } = style;
  if (display === 'none') return;
  if (el instanceof HTMLImageElement) {
    scene.pictures.push(el);
    if (el.loading === 'lazy' && !el.complete) scene.lazy.push(el);
    captureDecodeInTime(el);
    scene.fragile ||= el.sizes !== '' || el.parentElement instanceof HTMLPictureElement;
  } else if (el instanceof HTMLIFrameElement) {
    scene.frames.push(el);
    if (el.loading === 'lazy') scene.lazy.push(el);
  } else if (el instanceof HTMLCanvasElement || el instanceof HTMLVideoElement) {
    scene.pictures.push(el);
  }
  if (display !== 'inline') {
    const { position } = style;
    if (position === 'fixed') scene.fixed.push(el);
    else if (position === 'sticky') scene.sticky.push(el);
    else if (position !== 'absolute') scene.flowing?.add(el);
    if (/auto|scroll/.test(style.overflowY)) scene.scrollers.push(el);
    if (style.contentVisibility === 'auto') captureStyle(el, { 'content-visibility': 'visible', contain: 'content' });
    if (style.animationName !== 'none') {
      scene.fragile = true;
      // An entrance that is tied to the scroll position would be caught part way.
      if (style.getPropertyValue('animation-timeline').includes('view(')) captureStyle(el, { 'animation-name': 'none' });
    }
    if (style.transitionDuration !== '0s') scene.eased.push(el);
    const { backgroundImage } = style;
    if (backgroundImage.includes('url(')) scene.pictures.push(el);
    if (backgroundImage !== 'none' && style.backgroundAttachment.includes('fixed')) {
      // The page's own is behind every screen. A section's would have a seam between two.
      if (el === document.body || el === document.documentElement) scene.fragile = true;
      else captureStyle(el, { 'background-attachment': 'scroll' });
    }
  }
  if (el.shadowRoot || el instanceof HTMLSlotElement) {
    eachRenderedChild(el, child => child instanceof Element && captureCollect(child, scene));
  } else if (!(el instanceof SVGElement)) {
    for (let child = el.firstElementChild; child; child = child.nextElementSibling) captureCollect(child, scene);
  }
}

/**
 * The share of the viewport that an element takes.
 * @param {Element} el
 */
function captureShare(el) {
  const { left, top, right, bottom } = el.getBoundingClientRect();
  const [width, height] = [Math.min(right, innerWidth) - Math.max(left, 0), Math.min(bottom, innerHeight) - Math.max(top, 0)];
  const { width: viewWidth, height: viewHeight } = /** @type {VisualViewport} */ (visualViewport);
  return Math.max(0, width) * Math.max(0, height) / (viewWidth * viewHeight);
}

/**
 * A fixed layer behind the content is seen on every screen, and the text may need it to be read.
 * @param {Element} el
 */
function captureIsBackground(el) {
  return Number(getComputedStyle(el).zIndex) < 0 && captureShare(el) > 0.9;
}

/** The large panes of a page that hardly scrolls itself, largest first. */
function captureMainPanes() {
  const locked = captureIsLocked(captureViewportOverflow().overflowY);
  if (captureRoot().scrollHeight > innerHeight * 1.25 && !locked) return [];
  const shortest = (visualViewport?.height ?? innerHeight) * (locked ? 0.3 : 0.55);
  const lender = getComputedStyle(document.documentElement).overflow === 'visible' ? document.body : null;
  const panes = captureScene.scrollers.filter(el =>
    el !== document.documentElement && el !== lender && !el.matches('textarea, select') && captureScrollsDown(el));
  return [...panes, ...captureScene.frames]
    .filter(el => el.clientHeight >= shortest && captureShare(el) >= 0.25 && el.checkVisibility({ checkOpacity: true, checkVisibilityCSS: true }))
    .sort((a, b) => captureShare(b) - captureShare(a));
}

/**
 * Looks the page over, and starts to load the images and frames that wait to be scrolled to.
 * @param {boolean} forTarget
 */
function captureSurvey(forTarget) {
  captureKeepScroll(document.body ?? document.documentElement);
  const scene = (captureScene = captureEmptyScene());
  captureCollect(document.documentElement, scene);
  captureFrameLoads = scene.frames.filter(frame => frame.loading === 'lazy' && /^http/.test(frame.src) && frame.contentDocument?.URL === 'about:blank')
    .map(frame => new Promise(resolve => frame.addEventListener('load', resolve, { once: true })));
  for (const el of scene.lazy) captureAttribute(el, 'loading', 'eager');
  capturePane = forTarget ? captureTargetPane : captureMainPanes()[0];
  if (capturePane) captureKeepScroll(capturePane);
  const inUse = document.activeElement !== document.body || scene.scrollers.some(el => el !== captureRoot() && el.scrollTop > 0);
  return {
    geometry: captureGeometry(),
    loading: scene.lazy.length > 0,
    pane: capturePane ? capturePane.localName === 'iframe' ? 'frame' : 'element' : '',
    paneHeight: capturePane?.scrollHeight ?? 0,
    pictureArea: scene.pictures.reduce((area, el) => area + el.clientWidth * el.clientHeight, 0),
    panesCut: captureCutPanes(),
    scripted: document.scripts.length > 0,
    framed: scene.frames.some(frame => frame.clientHeight > 1),
    fragile: scene.fragile || inUse || scene.fixed.some(captureIsBackground),
  };
}

/** Counts the sizeable panes of an app shell that stay closed. On a page that scrolls, they are a part of its looks. */
function captureCutPanes() {
  if (!capturePane && captureRoot().scrollHeight > innerHeight) return 0;
  const others = captureScene.scrollers.filter(el => el !== capturePane && el !== document.body && el !== document.documentElement);
  return others.filter(el => captureScrollsDown(el) && captureShare(el) >= 0.1).length;
}

async function captureFramesLoaded() {
  await Promise.all(captureFrameLoads.splice(0));
}

function captureScrollHome() {
  if (scrollX || scrollY) scrollTo({ left: 0, top: 0, behavior: 'instant' });
}

function captureMainPane() {
  return capturePane ?? null;
}

/** How much of this document is below its viewport. */
function captureHiddenHeight() {
  return captureIsLocked(captureViewportOverflow().overflowY) ? 0 : captureRoot().scrollHeight - innerHeight;
}
