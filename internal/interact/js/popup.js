// Lists and pickers that say nothing of themselves, and are known by their class names and by where they hang.

/** How far from a control's edge its popup has surely begun. */
const popupReach = 24;

/**
 * The floating layer that lies on a control's lower or upper edge.
 * @param {Element} el
 */
function layerHangingOn(el) {
  const face = faceOf(el);
  const box = boxInViewport(face);
  const inset = Math.min(popupReach, box.width / 2);
  const floats = (/** @type {Element} */ part) => /fixed|absolute/.test(getComputedStyle(part).position) && isVisible(part) && !fillsScreen(part);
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

/**
 * Whether a field is that of a picker for a date, a time or a colour.
 * @param {Element} field
 */
function isPickersField(field) {
  const holder = closestRendered(field, `${pickerSelector},div[class*=picker i]`);
  return holder !== null && holder.getBoundingClientRect().height < 200;
}

/**
 * The real key would go on to another field, and open its picker. Without Shift, a picker may lead into its calendar.
 * @param {Element} field
 */
function feignTab(field) {
  field.dispatchEvent(new KeyboardEvent("keydown", { key: "Tab", code: "Tab", keyCode: 9, which: 9, shiftKey: true, bubbles: true, cancelable: true, composed: true }));
}

/**
 * What a field has left unfinished: a popup, or a text that is not yet a tag. In a dialog, Escape may shut more than a popup.
 * @param {Element} target
 */
function unfinishedIn(target) {
  const field = controlFor(target);
  if (kindOfControl(field) !== "line") return {};
  const picker = closestRendered(field, pickerSelector);
  const expanded = (picker ?? field).ariaExpanded === "true";
  const hangs = Boolean(layerHangingOn(field) && groundAround(field));
  const isTagBox = (/** @type {Element} */ box) => box.localName === "div" && hasClassLike(box, /(tag|chip)s?-?input$|input-?(tag|chip)s?$/i);
  const untagged = valueOfControl(field) !== "" && closestRendered(field, isTagBox) !== null;
  return { escapes: expanded && !isInDialog(field), hangs, picker: hangs && expanded && picker !== null, untagged };
}

/**
 * Gives the page a press beside a field, but no click, which could set off whatever lies there.
 * @param {Element} target
 */
function pressBeside(target) {
  const ground = groundAround(controlFor(target));
  for (const way of ["down", "up"]) {
    const init = { bubbles: true, cancelable: true, composed: true, buttons: Number(way === "down"), pointerType: "mouse", isPrimary: true };
    ground?.dispatchEvent(new PointerEvent(`pointer${way}`, init));
    ground?.dispatchEvent(new MouseEvent(`mouse${way}`, init));
  }
}

/**
 * The nearest box that is more than a field's own widget. A dialog's or a popover's outermost box will not do: it may be the backdrop.
 * @param {Element} field
 */
function groundAround(field) {
  const least = 2 * faceOf(field).getBoundingClientRect().height;
  const isLayer = (/** @type {Element} */ outer) => outer.localName === "dialog" || (getComputedStyle(outer).position === "fixed" && fillsScreen(outer));
  const ground = closestRendered(renderedParent(field), (outer) => outer === document.body || outer.getBoundingClientRect().height > least);
  return ground && !isLayer(ground) ? ground : null;
}
