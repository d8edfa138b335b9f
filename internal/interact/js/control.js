// Tells what kind of control an element is, and reads it back.

const editableSelector = "input:not([type=hidden]),textarea,[contenteditable]:not([contenteditable=false])";
const controlSelector = `${editableSelector},select,[role=combobox],[role=listbox],[role=checkbox],[role=switch],[role=radio],[role=slider],${editorKeyholes}`;
const typesSetWhole = wordSet("color date datetime-local month range time week");

/**
 * The control that el stands for: itself, the one that it labels or backs, or the only one in it.
 * @param {Element} el
 * @returns {Element}
 */
function controlFor(el) {
  if (el.localName !== "select" && isBackingField(el)) return widgetBackedBy(el) ?? closestRendered(el, "[role=group]:has([role=spinbutton])") ?? el;
  const drawn = el.localName === "select" && el.nextElementSibling;
  if (drawn && fitsCss(drawn, ".chosen-container,.selectize-control") && !isRendered(el)) return controlFor(drawn);
  const typedInto = fitsCss(el, pickerSelector) && el.querySelectorAll("input");
  if (typedInto && typedInto.length === 1 && isVisible(typedInto[0])) return typedInto[0];
  if (fitsCss(el, `${controlSelector},[role=radiogroup]`) || (el instanceof HTMLElement && el.isContentEditable)) return el;
  const label = closestRendered(el, "label,a[href],button");
  if (label instanceof HTMLLabelElement && label.control && !rendersInside(label.control, el)) return controlFor(label.control);
  const inside = queryThroughShadows(el, controlSelector).filter((inner) => !fitsCss(inner, "[aria-hidden=true],[inert]") && !isBackingField(inner));
  const isPopup = (/** @type {Element} */ inner) => inner.role === "listbox" && inside.some((other) => other.role === "combobox");
  const shown = inside.length > 1 ? inside.filter((inner) => (isVisible(inner) || editorServedBy(inner)) && !isPopup(inner)) : inside;
  const sole = shown.length === 1 ? shown[0] : undefined;
  const inner = sole && sole.role !== "listbox" ? sole : (soleOpenerIn(el, shown) ?? sole);
  if (inner && !fitsCss(el, "html,body")) return fitsCss(inner, pickerSelector) ? controlFor(inner) : inner;
  const keyhole = el.closest(drawnEditors)?.querySelector(editorKeyholes);
  return keyhole ?? closestRendered(el, "[role=combobox],[role=checkbox],[role=switch],[role=radio],[aria-pressed]") ?? unmarkedSelectAround(el) ?? el;
}

/**
 * What opens the one list in a wrapper, where the wrapper's other controls are mere parts of that list.
 * @param {Element} wrapper
 * @param {Element[]} controls
 */
function soleOpenerIn(wrapper, controls) {
  const showing = (/** @type {string} */ css) => queryThroughShadows(wrapper, css).filter(isVisible);
  let [opener, ...others] = showing("[role=combobox],[aria-haspopup=listbox]");
  if (!opener) {
    // A mere guess must be all that can be used there.
    [opener, ...others] = showing(`[aria-haspopup=dialog],${selectBoxes}`).filter((part) => part.ariaHasPopup || isNamedLikeSelect(part));
    if (opener) others.push(...showing(pointerControls));
  }
  const isPart = (/** @type {Element} */ part) => rendersInside(opener, part) || fitsCss(part, "[role=listbox],[role=listbox] *,[tabindex^='-']");
  return opener && [...others, ...controls].every(isPart) ? opener : undefined;
}

/**
 * There, Escape may shut more than a popup.
 * @param {Element} el
 */
function isInDialog(el) {
  return closestRendered(el, "dialog,[role=dialog],[role=alertdialog],.modal") !== null;
}

/** @param {Element} el */
function toggleStateOf(el) {
  return checkedStateOf(el) || (el.ariaPressed ?? "");
}

/** @param {Element} el */
function kindOfControl(el) {
  if (el instanceof HTMLSelectElement) return "select";
  if (toggleStateOf(el)) return fitsCss(el, "[type=radio],[role=radio],[role=menuitemradio]") ? "radio" : "checkbox";
  if (el instanceof HTMLInputElement) {
    if (typesSetWhole.has(el.type)) return el.type === "range" ? "range" : "whole";
    return el.type === "file" ? "file" : /button|submit|reset|image|hidden/.test(el.type) ? "" : "line";
  }
  if (editorServedBy(el) || (el instanceof HTMLElement && el.isContentEditable)) return "editor";
  if (el instanceof HTMLTextAreaElement) return "lines";
  if (roleOf(el) === "slider") return "slider";
  if (segmentsOf(el)) return "segments";
  return fitsCss(el, "[role=combobox],[role=listbox],[role=radiogroup],[aria-haspopup],:has(input[type=radio])") || isNamedLikeSelect(el) ? "list" : "";
}

/** @param {Element} el */
function valueOfControl(el) {
  if (toggleStateOf(el)) return toggleStateOf(el);
  const editor = editorServedBy(el);
  if (editor) return drawnTextOf(editor);
  if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) return el.value;
  if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map((option) => option.label).join(", ");
  const segments = segmentsOf(el);
  if (segments) return valueOfSegments(segments);
  return el.ariaValueNow ?? (el instanceof HTMLElement && el.isContentEditable ? editorTextOf(el) : "");
}

/**
 * What is wrong with a field's value by the field's own rules.
 * @param {Element} el
 */
function complaintAbout(el) {
  if (!(el instanceof HTMLInputElement) || !el.value) return "";
  const [value, least, most] = [el.value, el.ariaValueMin, el.ariaValueMax].map((text) => parseFloat(text ?? ""));
  if (value < least || value > most) return `it takes ${value < least ? `at least ${least}` : `at most ${most}`}, and may change once it is left`;
  return el.validationMessage;
}

/**
 * What a row of one-character boxes holds from el on: the page may spread a code over them.
 * @param {Element} el
 */
function valueOfRowFrom(el) {
  if (!(el instanceof HTMLInputElement) || el.value.length !== 1) return "";
  const boxes = [...(closestRendered(el, (outer) => outer.querySelectorAll("input").length > 2)?.querySelectorAll("input") ?? [])];
  const end = boxes.findIndex((box, i) => i > boxes.indexOf(el) && (box.value.length !== 1 || box.type !== el.type));
  return boxes.slice(boxes.indexOf(el), end < 0 ? undefined : end).map((box) => box.value).join("");
}

/** @param {Element} target */
function readControl(target) {
  const el = controlFor(target);
  const kind = kindOfControl(el);
  return {
    control: el === target ? undefined : elementInfo(el),
    kind,
    value: valueOfControl(el),
    secret: (kind === "line" || kind === "lines") && holdsSecret(el),
    offersList: kind === "line" && fitsCss(el, "[role=combobox],[role=listbox],[readonly][aria-haspopup=listbox]") && !el.hasAttribute("list") && !/dialog|grid/.test(el.ariaHasPopup ?? ""),
    unmarked: kind === "line" && unmarkedSelectAround(el) !== null,
    picks: kind === "line" && isPickersField(el),
    partial: kind === "editor" && drawsOnlyPart(el),
    row: kind === "line" ? valueOfRowFrom(el) : "",
    complaint: complaintAbout(el),
    keyhole: kind === "lines" && getComputedStyle(el).opacity === "0",
    focused: holdsFocus(el),
    apple: /Mac|iP/.test(navigator.platform),
  };
}

/** @param {Element} target */
function nameOfControl(target) {
  const { role, name } = elementInfo(controlFor(target));
  return `${role} ${name}`;
}
