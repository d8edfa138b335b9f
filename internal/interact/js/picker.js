// Makes a picker take or drop the text in its field, so that no draft is read back as its value.

/** A date picker has the role on its field, or on the box around that. */
const pickerSelector = "[role=combobox]:is([aria-haspopup=dialog],[aria-haspopup=grid])";
/** What is lower is a floating label or a hint. */
const leastPopupHeight = 60;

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
  const hangs = (layerHangingOn(field)?.getBoundingClientRect().height ?? 0) > leastPopupHeight && groundAround(field) !== null;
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
 * The nearest box that is more than a field's own widget. A press must not leave the field's dialog or popover, nor fall on its backdrop.
 * @param {Element} field
 */
function groundAround(field) {
  const least = 2 * faceOf(field).getBoundingClientRect().height;
  const ground = closestRendered(renderedParent(field), (outer) => outer === document.body || isFloating(outer) || outer.getBoundingClientRect().height > least);
  return ground && !isFloating(ground) ? ground : null;
}
