// Finds an open modal, which is all that a visitor can use while it lasts.

/**
 * The open modal and what floats over it (its menus, toasts), or an empty list.
 * @returns {Element[]}
 */
function modalLayers() {
  const candidates = queryThroughShadows(document, "dialog[open],[aria-modal=true],[role=dialog],[role=alertdialog],[role=menu],[role=listbox],.modal");
  const modals = candidates.filter(isOpenModal);
  const modal = modals.findLast((el) => isUncovered(panelOf(el))) ?? modals.at(-1);
  if (!modal) return [];
  const layers = [modal];
  const search = (/** @type {Node} */ node) => {
    if (!(node instanceof Element) || node === modal) return;
    const style = getComputedStyle(node);
    if (style.display === "none") return;
    const floats = style.position === "fixed" || style.position === "absolute";
    if (floats && !rendersInside(node, modal) && floatsOverModal(node, modal)) layers.push(node);
    else eachRenderedChild(node, search);
  };
  search(document.documentElement);
  return layers;
}

/** @param {Element} el */
function isOpenModal(el) {
  if (fitsCss(el, "dialog:modal")) return isRendered(el);
  // A closed drawer often stays in the page, moved aside or faded out.
  const panel = panelOf(el);
  const box = panel.getBoundingClientRect();
  const onScreen = box.right > 0 && box.bottom > 0 && box.left < innerWidth && box.top < innerHeight;
  if (!onScreen || !isVisible(panel) || isUnderAriaHidden(el) || el.closest("[inert]")) return false;
  if (el.ariaModal === "true" || hidesRestOfPage(el)) return panel.checkVisibility({ opacityProperty: true }) || isUncovered(panel);
  return !fitsCss(el, "[aria-modal=false],[role=menu],[role=listbox]") && isUncovered(panel) && hasBackdrop(el);
}

/**
 * Whether a dialog comes with a layer that fills the screen, and keeps clicks from the page's first control.
 * @param {Element} dialog
 */
function hasBackdrop(dialog) {
  const isScreen = (/** @type {Element} */ el) => getComputedStyle(el).position === "fixed" && fillsScreen(el);
  for (const control of document.querySelectorAll("a[href],button,input")) {
    const box = control.getBoundingClientRect();
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    if (x <= 0 || y <= 0 || x >= innerWidth || y >= innerHeight || isSpeck(control) || rendersInside(dialog, control)) continue;
    const layer = closestRendered(document.elementsFromPoint(x, y).find((hit) => isScreen(hit) || !rendersInside(dialog, hit)) ?? null, isScreen);
    // A backdrop may have a button that closes the dialog.
    if (layer && rendersInside(layer, dialog) && rendersInside(layer, control)) continue;
    return layer !== null && (rendersInside(layer, dialog) || !layer.textContent?.trim());
  }
  return false;
}

/**
 * A dialog whose parts are all fixed has no size of its own.
 * @param {Element} dialog
 */
function panelOf(dialog) {
  if (isVisible(dialog)) return dialog;
  return childElementsOf(dialog).findLast((part) => getComputedStyle(part).position === "fixed" && isVisible(part) && part.textContent) ?? dialog;
}

/**
 * Some libraries mark everything else as hidden, instead of marking the modal.
 * @param {Element} el
 */
function hidesRestOfPage(el) {
  const { usable, hidden } = remembered(partsOfBody, document);
  return hidden > 0 && usable.length > 0 && usable.every((part) => part.contains(el)) && !fitsCss(usable[0], ":has(main,h1)");
}

/** @param {Document} root */
function partsOfBody(root) {
  const parts = [...(root.body?.children ?? [])].filter((part) => part.querySelector("a[href],button,input,[role]:not([role=status],[role=alert])") && isRendered(part));
  const usable = parts.filter((part) => !fitsCss(part, "[aria-hidden=true],[inert]"));
  const coversPage = usable.some((part) => [part, ...childElementsOf(part)].some((el) => getComputedStyle(el).position === "fixed"));
  return { usable, hidden: coversPage ? parts.length - usable.length : 0 };
}

/**
 * Whether a click in the middle of the part of el that is on screen would reach it.
 * @param {Element} el
 */
function isUncovered(el) {
  const box = el.getBoundingClientRect();
  const x = (Math.max(box.left, 0) + Math.min(box.right, innerWidth)) / 2;
  const y = (Math.max(box.top, 0) + Math.min(box.bottom, innerHeight)) / 2;
  return rendersInside(el, /** @type {Document | ShadowRoot} */ (el.getRootNode()).elementFromPoint(x, y));
}

/**
 * @param {Element} layer
 * @param {Element} modal
 */
function floatsOverModal(layer, modal) {
  const live = "[role=alert],[role=status],[aria-live=polite],[aria-live=assertive]";
  const follows = modal.compareDocumentPosition(layer) & Node.DOCUMENT_POSITION_FOLLOWING;
  // The container of toasts has no size of its own, or lets clicks through.
  const notices = fitsCss(layer, live) ? [layer] : [...layer.querySelectorAll(live)];
  const passesClicks = (/** @type {Element} */ el) => getComputedStyle(el).pointerEvents === "none";
  return Boolean(follows && isUncovered(layer)) || (notices.length > 0 && (passesClicks(layer) || isUncovered(layer)));
}
