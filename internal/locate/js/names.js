// Accessible names, after the W3C's Accessible Name Computation 1.2 and HTML-AAM.

/**
 * @typedef {object} NameWalk
 * @property {Element} subject The element being named.
 * @property {Set<Element>} seen
 * @property {boolean} includeHidden
 * @property {boolean} [labelledBy] Inside an aria-labelledby, which is not followed twice.
 */

const rolesNamedByContent = wordSet(`button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox
  menuitemradio option radio row rowheader switch tab tooltip treeitem`);

const rolesWithoutName = wordSet(`caption code definition deletion emphasis generic insertion mark paragraph presentation
  strong subscript superscript term time`);

/** Roles whose content is no part of an ancestor's name. */
const rolesClosedToNames = wordSet(`alert alertdialog application article banner blockquote combobox complementary dialog
  document feed figure form grid group img listbox log main marquee math menu menubar meter navigation note progressbar
  radiogroup scrollbar search searchbox separator slider spinbutton status tablist tabpanel textbox timer toolbar tree treegrid`);

const tagsWithoutText = wordSet("script style noscript template");

/**
 * The accessible name of el. A hidden element has the name that it would have if shown.
 * @param {Element} el
 * @param {boolean} includeHidden Count its hidden parts too.
 * @returns {string}
 */
function nameOf(el, includeHidden = false, role = roleOf(el)) {
  if (rolesWithoutName.has(role)) return "";
  return squeezeSpace(textAlternative(el, role, { subject: el, seen: new Set(), includeHidden }, true));
}

/**
 * The accessible description of el.
 * @param {Element} el
 * @param {boolean} includeHidden Count the hidden parts of what describes it too.
 */
function descriptionOf(el, includeHidden = false) {
  if (!el.hasAttribute("aria-describedby")) return squeezeSpace(el.getAttribute("aria-description") ?? el.getAttribute("title") ?? "");
  return squeezeSpace(textOfLabels(elementsNamedBy(el, "aria-describedby"), { subject: el, seen: new Set(), includeHidden, labelledBy: true }));
}

/**
 * @param {Element} el
 * @param {string} role
 * @param {NameWalk} walk
 * @param {boolean} direct el is the subject, and is not reached through its content or a label.
 * @returns {string}
 */
function textAlternative(el, role, walk, direct) {
  if (!walk.labelledBy && el.hasAttribute("aria-labelledby")) {
    const text = textOfLabels(elementsNamedBy(el, "aria-labelledby"), { ...walk, labelledBy: true });
    if (text.trim()) return text;
  }
  walk.seen.add(el);
  if (el !== walk.subject) {
    const value = embeddedValue(el, role);
    if (value !== null) return value;
  }
  const label = el.getAttribute("aria-label");
  if (label?.trim()) return label;
  const native = isPresentational(role) ? "" : nativeAlternative(el, walk);
  if (native.trim()) return native;

  const readsContent = direct
    ? rolesNamedByContent.has(role) || el.localName === "summary"
    : walk.labelledBy || !rolesClosedToNames.has(role) || el instanceof SVGElement;
  const content = readsContent ? contentAlternative(el, walk) : "";
  if (content.trim()) return content;
  return (isPresentational(role) ? "" : el.getAttribute("title")) || placeholderOf(el) || content;
}

/** @param {Element} el */
function placeholderOf(el) {
  return el.localName === "input" || el.localName === "textarea" ? el.getAttribute("placeholder") : el.getAttribute("aria-placeholder");
}

/**
 * @param {Element[]} labels
 * @param {NameWalk} walk
 */
function textOfLabels(labels, walk) {
  const textOf = (/** @type {Element} */ label) =>
    textAlternative(label, roleOf(label), { ...walk, includeHidden: walk.includeHidden || isHiddenFromAria(label) }, false);
  return labels.filter((label) => !walk.seen.has(label)).map(textOf).join(" ");
}

/**
 * What a control contributes to the name of something else, or null if el is no such control.
 * @param {Element} el
 * @param {string} role
 */
function embeddedValue(el, role) {
  const field = el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement ? el : null;
  switch (role) {
    case "textbox":
    case "searchbox":
      if (field && holdsSecret(field)) return "";
      return field ? field.value : el.textContent;
    case "combobox":
    case "listbox": {
      if (field) return field.value;
      const chosen = el instanceof HTMLSelectElement ? el.selectedOptions : el.querySelectorAll("[role=option][aria-selected=true]");
      return [...chosen].map((option) => option.textContent).join(" ");
    }
    case "meter":
    case "progressbar":
    case "scrollbar":
    case "slider":
    case "spinbutton":
      return el.getAttribute("aria-valuetext") ?? el.getAttribute("aria-valuenow") ?? field?.value ?? el.getAttribute("value") ?? "";
  }
  return null;
}

/**
 * Whether a field holds a password, even while a "show" button has made it plain text.
 * @param {Element} field
 */
function holdsSecret(field) {
  if (fitsCss(field, "[type=password i],[autocomplete*=password i]")) secretFields.add(field);
  return secretFields.has(field) || !["", "none"].includes(getComputedStyle(field).getPropertyValue("-webkit-text-security"));
}

/** @type {WeakSet<Element>} */
const secretFields = new WeakSet();

/**
 * The name that HTML or SVG gives el by its own means.
 * @param {Element} el
 * @param {NameWalk} walk
 * @returns {string}
 */
function nativeAlternative(el, walk) {
  const child = (/** @type {string} */ tag) => [...el.children].filter((other) => other.localName === tag).slice(0, 1);
  switch (el.localName) {
    case "input":
      return textOfLabels(labelsOf(el), walk).trim() || inputButtonText(/** @type {HTMLInputElement} */ (el));
    case "button":
    case "meter":
    case "output":
    case "progress":
    case "select":
    case "textarea":
      return textOfLabels(labelsOf(el), walk);
    case "area":
    case "img":
      return el.getAttribute("alt") ?? "";
    case "optgroup":
    case "option":
      return el.getAttribute("label") ?? "";
    case "fieldset":
      return textOfLabels(child("legend"), walk);
    case "figure":
      return textOfLabels(child("figcaption"), walk);
    case "table":
      return textOfLabels(child("caption"), walk) || (el.getAttribute("summary") ?? "");
  }
  return el instanceof SVGElement ? (child("title")[0]?.textContent ?? "") : "";
}

/** @param {HTMLInputElement} input */
function inputButtonText(input) {
  switch (input.type) {
    case "button":
      return input.value;
    case "submit":
      return input.value || "Submit";
    case "reset":
      return input.value || "Reset";
    case "image":
      return input.alt || input.title || "Submit";
    case "file":
      return "Choose File";
  }
  return "";
}

/**
 * The labels of a control. Its own `labels` searches the whole document at each call.
 * @param {Element} control
 */
function labelsOf(control) {
  return remembered(labelsByControl, /** @type {ParentNode} */ (control.getRootNode())).get(control) ?? [];
}

/**
 * @param {ParentNode} root
 * @returns {Map<Element | null, Element[]>}
 */
function labelsByControl(root) {
  return Map.groupBy(root === document ? documentLabels : root.querySelectorAll("label"), (label) => label.control);
}

/** The browser keeps what a live collection holds until the DOM changes. */
const documentLabels = document.getElementsByTagName("label");

/**
 * @param {Element} el
 * @param {NameWalk} walk
 */
function contentAlternative(el, walk) {
  const generates = mayGenerateText(el);
  let text = generates ? generatedText(el, "::before") : "";
  const add = (/** @type {Node} */ child) => {
    if (child instanceof Text) text += child.data;
    else if (child instanceof Element) text += childAlternative(child, walk);
  };
  eachRenderedChild(el, add);
  elementsNamedBy(el, "aria-owns").forEach(add);
  return generates ? text + generatedText(el, "::after") : text;
}

/**
 * @param {Element} child
 * @param {NameWalk} walk
 */
function childAlternative(child, walk) {
  if (walk.seen.has(child) || tagsWithoutText.has(child.localName)) return "";
  const style = getComputedStyle(child);
  const display = style.display;
  const gap = (display !== "inline" && display !== "contents") || child.localName === "br" ? " " : "";
  if (!walk.includeHidden) {
    if (display === "none") return "";
    if (child.getAttribute("aria-hidden") === "true") return gap;
    // A menu's items keep their names while it is hidden.
    if (style.visibility !== "visible" && getComputedStyle(walk.subject).visibility === "visible") return gap;
  }
  return gap + textAlternative(child, roleOf(child), walk, false) + gap;
}
