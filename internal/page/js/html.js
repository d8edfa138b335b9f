/**
 * @param {boolean} withShadowRoots
 * @param {Element | null} element
 * @returns {string}
 */
function serializeHTML(withShadowRoots, element = document.documentElement) {
  if (!element || !withShadowRoots) return element?.outerHTML ?? '';
  // Chrome 124 has no getHTML. A copy in a document without a window runs no script and loads nothing.
  const inert = document.implementation.createHTMLDocument();
  const copy = inert.importNode(element, true);
  /** @param {ParentNode} original @param {ParentNode} twin */
  function addShadowRoots(original, twin) {
    const twins = [twin, ...twin.querySelectorAll('*')];
    [original, ...original.querySelectorAll('*')].forEach((host, i) => {
      if (!(host instanceof Element) || !host.shadowRoot) return;
      const template = inert.createElement('template');
      template.setAttribute('shadowrootmode', 'open');
      for (const child of host.shadowRoot.childNodes) template.content.append(inert.importNode(child, true));
      addShadowRoots(host.shadowRoot, template.content);
      twins[i]?.prepend(template);
    });
  }
  addShadowRoots(element, copy);
  return copy.outerHTML;
}
