// The changes that a screenshot makes to a document, each with its way back.

/** @type {(() => void)[]} */
const captureUndos = [];
/** @type {Map<Element, {attribute: string | null, text: string, properties: Map<string, [string, string]>}>} */
const captureStyled = new Map();
/** @type {Map<Element, [number, number]>} */
const captureScrolls = new Map();

/** @param {Element} el */
function captureInline(el) {
  return /** @type {HTMLElement} */ (el).style;
}

/**
 * Overrides an element's styles, with no transition, until captureRestore.
 * @param {Element} el
 * @param {Record<string, string>} styles by longhand property
 */
function captureStyle(el, styles) {
  const inline = captureInline(el);
  if (!inline) return;
  const saved = captureStyled.get(el) ?? { attribute: el.getAttribute('style'), text: inline.cssText, properties: new Map() };
  captureStyled.set(el, saved);
  for (const [name, value] of Object.entries({ 'transition-property': 'none', ...styles })) {
    if (!saved.properties.has(name)) saved.properties.set(name, [inline.getPropertyValue(name), inline.getPropertyPriority(name)]);
    inline.setProperty(name, value, 'important');
  }
}

/**
 * Changes an attribute that the element has, until captureRestore.
 * @param {Element} el
 * @param {string} name
 * @param {string} value
 */
function captureAttribute(el, name, value) {
  const written = el.getAttribute(name) ?? '';
  el.setAttribute(name, value);
  captureUndos.push(() => el.setAttribute(name, written));
}

/**
 * Remembers how far an element is scrolled, and each one around it.
 * @param {Element | null} el
 */
function captureKeepScroll(el) {
  for (; el; el = renderedParent(el)) {
    if (!captureScrolls.has(el)) captureScrolls.set(el, [el.scrollLeft, el.scrollTop]);
  }
}

/** Puts the document back as it was. What the page itself has changed meanwhile stays. */
function captureRestore() {
  for (const undo of captureUndos.splice(0).reverse()) undo();
  // Transitions come back last, once the old values have been computed, or they would animate the way back.
  for (const transitions of [false, true]) {
    for (const [el, { properties }] of captureStyled) {
      for (const [name, [value, priority]] of properties) {
        if ((name === 'transition-property') === transitions) captureInline(el).setProperty(name, value, priority);
      }
    }
    if (!transitions && captureStyled.size) document.documentElement.getBoundingClientRect();
  }
  for (const [el, { attribute, text }] of captureStyled) {
    if (captureInline(el).cssText !== text || el.getAttribute('style') === attribute) continue;
    if (attribute === null) el.removeAttribute('style');
    else el.setAttribute('style', attribute);
    // A Content Security Policy ignores the attribute's text.
    if (captureInline(el).cssText !== text) captureInline(el).cssText = text;
  }
  for (const [el, [left, top]] of captureScrolls) {
    if (el.scrollLeft !== left || el.scrollTop !== top) el.scrollTo({ left, top, behavior: 'instant' });
  }
  captureStyled.clear();
  captureScrolls.clear();
}

/**
 * @param {{hideCaret: boolean, still: boolean}} options
 * @returns {{focusInFrame: boolean, fontsDueIn: number}}
 */
function captureBegin({ hideCaret, still }) {
  let focused = document.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  if (hideCaret && focused?.matches(':read-write')) captureStyle(focused, { 'caret-color': 'transparent' });
  if (still) captureStopAnimations();
  for (const image of document.images) captureDecodeInTime(image);
  // Text is invisible for a font's first three seconds. After that Chrome draws it in another.
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType('navigation'));
  const blockedUntil = (navigation?.domInteractive || performance.now()) + 3200;
  return {
    focusInFrame: focused?.matches('iframe, frame') ?? false,
    fontsDueIn: document.fonts.status === 'loading' ? Math.round(blockedUntil - performance.now()) : 0,
  };
}

/**
 * Chrome leaves a large image with decoding="async" out of the first frame that shows it.
 * @param {HTMLImageElement} image
 */
function captureDecodeInTime(image) {
  if (image.decoding !== 'async') return;
  captureAttribute(image, 'decoding', 'sync');
  // The attribute alone does not have it painted again; another transparent colour does.
  if (getComputedStyle(image).backgroundColor === 'rgba(0, 0, 0, 0)') captureStyle(image, { 'background-color': 'rgb(1 1 1 / 0)' });
  else captureStyle(image, { 'outline-offset': '1px' });
}

async function captureFonts() {
  await document.fonts.ready;
}

/** @param {Document | ShadowRoot} root @returns {Animation[]} */
function captureAnimations(root = document) {
  return [...root.getAnimations(), ...shadowRootsIn(root).flatMap(captureAnimations)];
}

/** @param {Animation} animation */
function captureHasEnd(animation) {
  return animation.playbackRate !== 0 && Number.isFinite(animation.effect?.getComputedTiming().endTime);
}

/** Takes finite animations to their end, and endless ones off their elements. */
function captureStopAnimations() {
  for (const animation of captureAnimations()) {
    const { effect } = animation;
    if (animation.playState !== 'running' || animation.timeline !== document.timeline) continue;
    if (captureHasEnd(animation)) {
      animation.finish();
    } else if (effect instanceof KeyframeEffect) {
      const { target } = effect;
      effect.target = null;
      captureUndos.push(() => { effect.target = target; });
    }
  }
}

/**
 * Paints an element magenta. A filter, unlike a box on top, moves and is clipped with it.
 * @param {Element} el
 */
function captureMask(el) {
  if (getComputedStyle(el).display === 'contents') {
    captureStyle(el, { '-webkit-text-fill-color': 'transparent' });
    for (const child of el.children) captureMask(child);
    return;
  }
  captureStyle(el, {
    filter: 'brightness(0) invert(0.5) sepia(1) saturate(50) hue-rotate(270deg) contrast(100)',
    'background-color': 'black', 'background-clip': 'border-box', 'box-shadow': 'none', 'text-shadow': 'none', opacity: '1',
  });
}

/** @param {Element} el */
function captureHide(el) {
  captureStyle(el, { opacity: '0' });
  // Visibility also reaches a dialog's backdrop and boxless elements, but would take the focus away.
  if (!el.matches(':focus-within')) captureStyle(el, { visibility: 'hidden' });
}
