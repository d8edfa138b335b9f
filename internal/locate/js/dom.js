// The tree as it is rendered, and what is visible in it.

/** @type {Map<Function, Map<any, any>> | null} */
let domMemos = null;

/**
 * Runs work, which must not change the page, with the results of remembered functions kept.
 * @template T
 * @param {() => T} work
 * @returns {T}
 */
function withStillDom(work) {
  if (domMemos) return work();
  domMemos = new Map();
  try {
    return work();
  } finally {
    domMemos = null;
  }
}

/**
 * Returns compute(key), worked out once inside withStillDom.
 * @template K, V
 * @param {(key: K) => V} compute
 * @param {K} key
 * @returns {V}
 */
function remembered(compute, key) {
  if (!domMemos) return compute(key);
  let memo = domMemos.get(compute);
  if (!memo) domMemos.set(compute, (memo = new Map()));
  let value = memo.get(key);
  if (value === undefined) memo.set(key, (value = compute(key)));
  return value;
}

/** @param {string} words */
function wordSet(words) {
  return new Set(words.trim().split(/\s+/));
}

/**
 * Collapses white space and drops the characters that take no room.
 * @param {string} text
 */
function squeezeSpace(text) {
  return text.replace(/[\u200b\u00ad]/g, "").replace(/\s{2,}|[^\S ]/g, " ").trim();
}

/**
 * el.matches, which in a form may be a field of that name.
 * @param {Element} el
 * @param {string} css
 */
function fitsCss(el, css) {
  return Element.prototype.matches.call(el, css);
}

/**
 * el.children, which in a booking form is often a field.
 * @param {Element} el
 */
function childElementsOf(el) {
  return [...el.childNodes].filter((child) => child instanceof Element);
}

/**
 * The parent element, or the host at the top of a shadow root.
 * @param {Node} node
 * @returns {Element | null}
 */
function parentOrHost(node) {
  return node.parentElement ?? (node.parentNode instanceof ShadowRoot ? node.parentNode.host : null);
}

/**
 * The element that node is rendered in: its slot, parent or host.
 * @param {Element | Text} node
 */
function renderedParent(node) {
  return node.assignedSlot ?? parentOrHost(node);
}

/**
 * el or its nearest rendered ancestor that passes a test or fits a selector.
 * @param {Element | null} el
 * @param {string | ((el: Element) => boolean)} test
 */
function closestRendered(el, test) {
  while (el && !(typeof test === "string" ? fitsCss(el, test) : test(el))) el = renderedParent(el);
  return el;
}

/**
 * Whether inner is outer or is rendered inside it.
 * @param {Element} outer
 * @param {Element | null} inner
 */
function rendersInside(outer, inner) {
  while (inner && inner !== outer) inner = renderedParent(inner);
  return inner !== null;
}

/**
 * Calls visit with each node that is rendered as a child of el: its shadow tree's, or a slot's.
 * @param {Element} el
 * @param {(child: Node) => void} visit
 */
function eachRenderedChild(el, visit) {
  const assigned = el instanceof HTMLSlotElement ? el.assignedNodes() : null;
  if (assigned?.length) {
    for (const child of assigned) visit(child);
    return;
  }
  for (let child = (el.shadowRoot ?? el).firstChild; child; child = child.nextSibling) visit(child);
}

/**
 * querySelectorAll through open shadow roots: a tree's own matches, then those of its shadow trees.
 * @param {ParentNode} root
 * @param {string} css
 * @param {Element[]} found
 */
function queryThroughShadows(root, css, found = []) {
  const matches = root.querySelectorAll(css);
  for (let i = 0, count = matches.length; i < count; i++) found.push(matches[i]);
  for (const shadow of remembered(shadowRootsIn, root)) queryThroughShadows(shadow, css, found);
  return found;
}

/**
 * The elements that are rendered inside root and fit a selector, slotted ones too.
 * @param {Element} root
 * @param {string} css
 * @param {Element[]} found
 */
function renderedMatches(root, css, found = []) {
  eachRenderedChild(root, (child) => {
    if (!(child instanceof Element)) return;
    if (fitsCss(child, css)) found.push(child);
    renderedMatches(child, css, found);
  });
  return found;
}

/**
 * The elements that an attribute such as aria-labelledby names.
 * @param {Element} el
 * @param {string} attribute
 * @returns {Element[]}
 */
function elementsNamedBy(el, attribute) {
  const ids = el.getAttribute(attribute);
  if (!ids || !el.isConnected) return [];
  const root = /** @type {Document | ShadowRoot} */ (el.getRootNode());
  return [...wordSet(ids)].flatMap((id) => root.getElementById(id) ?? []);
}

/** @param {Text} text */
function textTakesRoom(text) {
  const range = document.createRange();
  range.selectNode(text);
  const box = range.getBoundingClientRect();
  return box.width > 0 && box.height > 0;
}

/**
 * Whether el is rendered and is not `visibility: hidden`. It may still have no size.
 * @param {Element} el
 * @returns {boolean}
 */
function isRendered(el) {
  if (el.checkVisibility({ visibilityProperty: true })) return true;
  return getComputedStyle(el).display === "contents" && someChildShows(el, isRendered);
}

/**
 * Playwright's rule: rendered, with a box that is not empty. Opacity and position do not count.
 * @param {Element} el
 * @returns {boolean}
 */
function isVisible(el) {
  if (!el.checkVisibility({ visibilityProperty: true })) {
    return getComputedStyle(el).display === "contents" && someChildShows(el, isVisible);
  }
  const box = el.getBoundingClientRect();
  return box.width > 0 && box.height > 0;
}

/** @param {Element} el */
function fillsScreen(el) {
  const { width, height } = el.getBoundingClientRect();
  return width * height > 0.9 * innerWidth * innerHeight;
}

/**
 * @param {Element} el
 * @param {(child: Element) => boolean} shows
 */
function someChildShows(el, shows) {
  let found = false;
  eachRenderedChild(el, (child) => {
    found ||= child instanceof Element ? shows(child) : child instanceof Text && textTakesRoom(child);
  });
  return found;
}

/**
 * @param {Element} el
 * @returns {boolean}
 */
function isUnderAriaHidden(el) {
  if (el.getAttribute("aria-hidden")?.toLowerCase() === "true") return true;
  const parent = parentOrHost(el);
  return parent !== null && remembered(isUnderAriaHidden, parent);
}

/**
 * Whether assistive technology is not told of el.
 * @param {Element} el
 */
function isHiddenFromAria(el) {
  // The options of a closed select have no box.
  const select = el.localName === "option" ? el.closest("select") : null;
  if (select && getComputedStyle(el).display === "none") return true;
  return !isRendered(select ?? el) || isUnderAriaHidden(el);
}

/** @param {Element} el */
function isFrameElement(el) {
  const tag = el.localName;
  return tag === "iframe" || tag === "frame" || (tag === "object" && Boolean(Reflect.get(el, "contentWindow")));
}
