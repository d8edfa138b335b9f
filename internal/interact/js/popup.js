// Selects and popups that say nothing of themselves, and are known by their class names and by where they hang.

/** How far from a control's edge its popup has surely begun. */
const popupReach = 24;

/** @param {Element} el */
function isFloating(el) {
  return /fixed|absolute/.test(getComputedStyle(el).position);
}

/**
 * The floating layer that lies on a control's lower or upper edge.
 * @param {Element} el
 */
function layerHangingOn(el) {
  const face = faceOf(el);
  const box = boxInViewport(face);
  const inset = Math.min(popupReach, box.width / 2);
  const floats = (/** @type {Element} */ part) => isFloating(part) && isVisible(part) && !fillsScreen(part);
  for (const y of [box.bottom + popupReach, box.top - popupReach]) {
    for (const x of [box.left + inset, box.left + box.width / 2, box.right - inset]) {
      let layer;
      for (let part = elementAtPoint(x, y); part && !rendersInside(part, face); part = renderedParent(part)) if (floats(part)) layer = part;
      if (layer) return layer;
    }
  }
  return undefined;
}

const selectBoxes = "div[class*=select]:not([role]),div.chosen-container";

/**
 * Whether el is the box of a select that has no role.
 * @param {Element} el
 */
function isNamedLikeSelect(el) {
  if (!fitsCss(el, selectBoxes) || !hasClassLike(el, /^(?!user-|no-)([\w-]*[-_])?(select|selection|chosen-container)$/)) return false;
  const fields = el.querySelectorAll("input:not([type=hidden])");
  return fields.length < 2 && !el.querySelector("select,textarea,[list],[role=combobox],[aria-haspopup],[type=checkbox],[type=radio]") && el.getBoundingClientRect().height < 200;
}

/**
 * The innermost such box that holds el.
 * @param {Element} el
 */
function unmarkedSelectAround(el) {
  return closestRendered(el, isNamedLikeSelect);
}
