// Runs in the page's own world, which alone can see the page's handlers. The two worlds share
// nothing but the DOM, so each element with a click handler is announced by an event.
(() => {
  const plain = ":is(div,span,li,td,tr,img,svg,i,b,p,a:not([href]),h1,h2,h3,h4,section,article)";
  // A framework's root listens for every kind of event.
  const maxKindsOfEvent = 8;
  const announceIn = (/** @type {ParentNode} */ root) => {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
    for (let el; (el = /** @type {Element | null} */ (walker.nextNode())); ) {
      if (el.shadowRoot) announceIn(el.shadowRoot);
    }
    for (const el of root.querySelectorAll(`${plain}:not(:is(pre,code,button,a[href]) *)`)) {
      const listeners = getEventListeners(el);
      if (listeners.click && Object.keys(listeners).length <= maxKindsOfEvent) {
        el.dispatchEvent(new Event("vera-browser:takes-clicks", { composed: true }));
      }
    }
  };
  announceIn(document);
})();
