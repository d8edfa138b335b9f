// What a snapshot says of one element.

/**
 * @typedef {object} SnapshotNode
 * @property {number} depth
 * @property {string} role
 * @property {string} [name]
 * @property {string} [value]
 * @property {string[]} [states]
 * @property {number} [id]
 * @property {boolean} [frame]
 * @property {boolean} [secret]
 * @property {string} [problem] Why a field is invalid.
 * @property {string} [url]
 * @property {string} [tag]
 * @property {ReturnType<typeof boxInFrame>} [box]
 */

const controlRoles = wordSet(`button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option radio
  searchbox slider spinbutton switch tab textbox treeitem`);

/** Worth a line even with no name. */
const structureRoles = wordSet(`alert alertdialog article banner blockquote cell columnheader complementary contentinfo
  deletion dialog feed grid gridcell heading list listitem log main menu menubar meter navigation progressbar radiogroup
  row rowheader search status table tablist tabpanel timer toolbar tooltip tree treegrid`);

const rolesShownIfNamed = wordSet("application figure form group img math note region");
const mediaRoles = wordSet("iframe canvas video audio");
const tablePartRoles = wordSet("row cell gridcell columnheader rowheader");

/** @type {WeakSet<EventTarget>} */
let withClickHandler = new WeakSet();

/** Gets ready for the announcements of listeners.js. */
function expectClickHandlers() {
  withClickHandler = new WeakSet();
  addEventListener("vera-browser:takes-clicks", noteClickHandler, true);
}

/** @param {Event} event */
function noteClickHandler(event) {
  withClickHandler.add(event.composedPath()[0]);
  event.stopImmediatePropagation();
}

/** @param {Element} el */
function isSmallLeaf(el) {
  const maxElements = 30;
  const maxText = 300;
  const inside = el.querySelectorAll("*");
  if (inside.length > maxElements || (el.textContent ?? "").length > maxText || !isVisible(el)) return false;
  return ![...inside].some((inner) => withClickHandler.has(inner) || controlRoles.has(roleOf(inner)));
}

/**
 * Whether an element that is no control takes clicks all the same.
 * @param {Element} el
 * @param {string} role
 * @param {boolean} startsPointer The hand cursor begins at it.
 */
function takesClicks(el, role, startsPointer) {
  if (el instanceof HTMLLabelElement && el.control) return !isRendered(el.control);
  if (el === document.body || el === document.documentElement) return false;
  if (startsPointer) return true;
  // A container's handler is usually there for what is inside it.
  if (withClickHandler.has(el) && isSmallLeaf(el)) return true;
  if (!el.hasAttributes()) return false;
  if (fitsCss(el, "[onclick],[ondblclick],[onmousedown],[onmouseup],[onpointerdown],[draggable=true]")) return true;
  return (role === "generic" || tablePartRoles.has(role)) && fitsCss(el, "[tabindex]:not([tabindex^='-'],pre)") && isVisible(el);
}

/**
 * The node for el, or null where el is only a wrapper.
 * @param {Element} el
 * @param {Sight} sight
 * @param {{startsPointer: boolean, inControl: boolean, inClickable: boolean, inert: boolean, depth: number}} place
 * @returns {SnapshotNode | null}
 */
function snapshotNodeOf(el, sight, place) {
  let role = el.localName === "s" ? "deletion" : shownRole(el);
  const scrolls = sight.flow !== "inline" && sight.style !== null && el.localName !== "textarea" && isScrollingPane(el, sight.style);
  const editable = !controlRoles.has(role) && isEditingHost(el);
  const control = controlRoles.has(role) || editable;
  const clickable = !control && !mediaRoles.has(role) && !scrolls && takesClicks(el, role, place.startsPointer && !place.inControl);
  const usable = control || clickable || scrolls || mediaRoles.has(role);
  if (!usable && !structureRoles.has(role) && (!rolesShownIfNamed.has(role) || sight.muted)) return null;
  const isPicture = el.localName === "img";
  if (!usable && role === "img" && !isPicture && place.inClickable) return null;

  if (usable) role = shownRole(el);
  // The name of a row or cell would only repeat its content.
  const name = usable ? shownName(el, role) : nameOf(el, false, tablePartRoles.has(role) ? "" : role);
  if (!usable && !name && rolesShownIfNamed.has(role)) return null;

  /** @type {SnapshotNode} */
  const node = { depth: place.depth, role };
  if (name) node.name = name;
  if ((usable && (!place.inert || role === "iframe")) || (isPicture && !place.inControl)) node.id = refIdOf(el, role, name);
  const states = statesOf(el instanceof HTMLLabelElement ? (el.control ?? el) : el, role);
  if (clickable) states.push(fitsCss(el, "[draggable=true]") ? "draggable" : "clickable");
  if (editable) states.push("editable");
  if (scrolls) states.push("scrollable");
  const icon = (clickable || role === "button" || role === "link") && !/[\p{L}\p{N}]/u.test(name) && iconOf(el);
  if (icon) states.push(`icon=${icon}`);
  if (usable && place.inert) states.push("inert");
  if (states.length) node.states = states;
  if (role !== "link") addFieldDetails(node, el);
  return node;
}

/**
 * @param {Element} el
 * @param {string} role
 */
function statesOf(el, role) {
  /** @type {string[]} */
  const states = [];
  if (role === "heading") states.push(`level=${Number(ariaStateOf(el, "level")) || 2}`);
  if (el.localName === "summary") states.push(el.parentElement?.hasAttribute("open") ? "expanded" : "collapsed");
  if (fitsCss(el, ":focus") || (el === document.activeElement && !el.shadowRoot)) states.push("focused");
  if (controlRoles.has(role) && isDisabledControl(el)) states.push("disabled");
  if (!fitsCss(el, "input,textarea,select,[role=switch],[role=checkbox],[role=radio],[aria-checked],[aria-pressed],[aria-selected],[aria-expanded],[aria-current],[aria-sort],[aria-required],[aria-readonly],[aria-busy]")) return states;

  for (const state of ["checked", "pressed", "selected"]) {
    const value = ariaStateOf(el, state);
    if (value === "true") states.push(state);
    if (value === "mixed") states.push(`${state}=mixed`);
  }
  if (el.ariaExpanded) states.push(el.ariaExpanded === "true" ? "expanded" : "collapsed");
  if (el.ariaCurrent && el.ariaCurrent !== "false") states.push("current");
  if (el.ariaSort === "ascending" || el.ariaSort === "descending") states.push(el.ariaSort);
  if (fitsCss(el, ":required,[aria-required=true]")) states.push("required");
  if (role !== "combobox" && !tablePartRoles.has(role) && isReadOnlyControl(el) && !fitsCss(el, "input[type=checkbox],input[type=radio]")) states.push("readonly");
  if (el.ariaBusy === "true") states.push("busy");
  if (el instanceof HTMLInputElement && typesWithAFormat.has(el.type)) states.push(`type=${el.type}`);
  return states;
}

const typesWithAFormat = wordSet("color date datetime-local file month password time week");
const typesWithNoValue = wordSet("button checkbox image radio reset submit");

/**
 * @param {SnapshotNode} node
 * @param {Element} el
 */
function addFieldDetails(node, el) {
  const value = fieldValueOf(el);
  if (value) node.value = value;
  if (value && holdsSecret(el)) node.secret = true;
  const placeholder = squeezeSpace(placeholderOf(el) ?? "");
  if (!value && placeholder && placeholder !== node.name) (node.states ??= []).push(`placeholder=${JSON.stringify(placeholder)}`);
  if (!fitsCss(el, ":user-invalid,[aria-invalid]:not([aria-invalid=false],[aria-invalid=''])")) return;
  (node.states ??= []).push("invalid");
  const messages = [...elementsNamedBy(el, "aria-errormessage"), ...elementsNamedBy(el, "aria-describedby")].filter(isVisible);
  const described = [...new Set(messages)].map((message) => message.textContent).join(" ");
  node.problem = squeezeSpace(described.trim() || (Reflect.get(el, "validationMessage") ?? ""));
}

/** @param {Element} el */
function fieldValueOf(el) {
  if (el instanceof HTMLInputElement) {
    if (el.files) return [...el.files].map((file) => file.name).join(", ");
    return typesWithNoValue.has(el.type) ? "" : el.value;
  }
  if (el instanceof HTMLTextAreaElement) return editorServedBy(el) ? "" : el.value;
  if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map((option) => option.label).join(", ");
  if (el instanceof HTMLProgressElement) return el.position < 0 ? "" : `${Math.round(el.position * 100)}%`;
  if (el instanceof HTMLMeterElement) return String(el.value);
  return el.ariaValueText ?? el.ariaValueNow ?? "";
}
