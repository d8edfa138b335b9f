/* eslint-disable-next-line no-unused-vars -- called by name from the tests */
function pathInTree(el) {
  const parent = el.parentNode;
  const own = `${el.localName}[${[...parent.children].indexOf(el)}]`;
  if (parent === document) return own;
  return parent instanceof ShadowRoot ? `${pathInTree(parent.host)}#${own}` : `${pathInTree(parent)}/${own}`;
}
