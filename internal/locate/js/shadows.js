// Finds a tree's open shadow roots.

/** Most documents have no shadow root. One that is known to have none is not searched again: only what it gains is. */
const shadowless = {
  known: false,
  /** @type {Element[]} */
  added: [],
  changes: new MutationObserver((records) => noteAddedElements(records)),
};

function watchShadowless() {
  // The announcer tells of attachShadow, which is no mutation. The parser's own roots come with no such word.
  if (document.readyState === "loading" || document.URL === "about:blank") return;
  shadowless.known = true;
  shadowless.changes.observe(document, { subtree: true, childList: true });
  document.addEventListener("vera-browser:shadow", forgetShadowless);
}

function forgetShadowless() {
  Object.assign(shadowless, { known: false, added: [] });
  shadowless.changes.disconnect();
}

/** @param {MutationRecord[]} records */
function noteAddedElements(records) {
  const mostAdded = 500;
  for (const { target, addedNodes } of records) {
    // A new root element means document.open, which removes listeners.
    if (target === document || shadowless.added.length + addedNodes.length > mostAdded) return forgetShadowless();
    for (const node of addedNodes) if (node instanceof Element) shadowless.added.push(node);
  }
}

function isShadowless() {
  noteAddedElements(shadowless.changes.takeRecords());
  if (shadowless.added.splice(0).some((el) => searchShadowRoots(el).length)) forgetShadowless();
  return shadowless.known;
}

/**
 * The open shadow roots whose hosts are root or lie in its own tree.
 * @param {ParentNode} root
 */
function shadowRootsIn(root) {
  if (isShadowless() && document.contains(root)) return [];
  const roots = searchShadowRoots(root);
  if (root === document && !roots.length) watchShadowless();
  return roots;
}

/** @param {ParentNode} root */
function searchShadowRoots(root) {
  const roots = root instanceof Element && root.shadowRoot ? [root.shadowRoot] : [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
  for (let el; (el = /** @type {Element | null} */ (walker.nextNode())); ) {
    if (el.shadowRoot) roots.push(el.shadowRoot);
  }
  return roots;
}
