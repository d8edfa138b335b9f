// Roles and states, after WAI-ARIA 1.2 and HTML-AAM.

const ariaRoles = wordSet(`alert alertdialog application article banner blockquote button caption cell checkbox code
  columnheader combobox complementary contentinfo definition deletion dialog directory document emphasis feed figure
  form generic grid gridcell group heading img insertion link list listbox listitem log main mark marquee math menu
  menubar menuitem menuitemcheckbox menuitemradio meter navigation none note option paragraph presentation progressbar
  radio radiogroup region row rowgroup rowheader scrollbar search searchbox separator slider spinbutton status strong
  subscript superscript switch tab table tablist tabpanel term textbox time timer toolbar tooltip tree treegrid treeitem`);

/** The tags that can have each role without a role attribute. */
const tagsOfRole = new Map(
  Object.entries({
    article: "article", banner: "header", blockquote: "blockquote", button: "button,input", caption: "caption",
    cell: "td,th", checkbox: "input", code: "code", columnheader: "th", combobox: "select,input",
    complementary: "aside", contentinfo: "footer", definition: "dd", deletion: "del", dialog: "dialog",
    document: "html", emphasis: "em", figure: "figure", form: "form", gridcell: "td,th",
    group: "details,fieldset,optgroup", heading: "h1,h2,h3,h4,h5,h6", img: "img,svg", insertion: "ins",
    link: "a,area", list: "ul,ol,menu", listbox: "select,datalist", listitem: "li", main: "main", mark: "mark",
    math: "math", meter: "meter", navigation: "nav", option: "option", paragraph: "p", presentation: "img",
    progressbar: "progress", radio: "input", region: "section", row: "tr", rowgroup: "thead,tbody,tfoot",
    rowheader: "th", search: "search", searchbox: "input", separator: "hr", slider: "input", spinbutton: "input",
    status: "output", strong: "strong", subscript: "sub", superscript: "sup", table: "table", term: "dt,dfn",
    textbox: "input,textarea", time: "time",
  }),
);

/** Right for the tags whose role depends on nothing else; implicitRole decides the others. */
const roleOfTag = new Map([...tagsOfRole].flatMap(([role, tags]) => tags.split(",").map((tag) => [tag, role])));

const roleOfInputType = new Map(
  Object.entries({
    button: "button", checkbox: "checkbox", file: "button", hidden: "", image: "button", number: "spinbutton",
    radio: "radio", range: "slider", reset: "button", submit: "button",
  }),
);

const globalAriaAttributes = [...wordSet(`atomic busy controls current describedby details dropeffect flowto grabbed hidden
  keyshortcuts label labelledby live owns relevant roledescription`)].map((name) => `[aria-${name}]`).join();

const sectioningElements =
  ":is(article,aside,main,nav,section):not([role]),[role=article],[role=complementary],[role=main],[role=navigation],[role=region]";

/**
 * The ARIA role of el, or "" where it has none.
 * @param {Element} el
 * @returns {string}
 */
function roleOf(el) {
  const explicit = explicitRole(el);
  if (explicit && !(isPresentational(explicit) && resistsPresentation(el))) return explicit;
  const implicit = implicitRole(el);
  return (implicit && !explicit && inheritedPresentation(el)) || implicit;
}

/** @param {Element} el */
function explicitRole(el) {
  const attribute = el.getAttribute("role");
  if (!attribute) return "";
  const roles = attribute.toLowerCase().split(/\s+/).map((role) => (role === "image" ? "img" : role));
  return roles.find((role) => ariaRoles.has(role)) ?? "";
}

/** @param {string} role */
function isPresentational(role) {
  return role === "none" || role === "presentation";
}

/** @param {Element} el */
function resistsPresentation(el) {
  const focusable = ":is(a[href],area[href],button,input,select,textarea,details,[tabindex]):not(:disabled)";
  return fitsCss(el, globalAriaAttributes) || fitsCss(el, focusable);
}

const partsOfListsAndTables = wordSet("li dt dd tr td th thead tbody tfoot");

/**
 * The items of a presentational list, and the rows and cells of such a table, have no role either.
 * @param {Element} el
 * @returns {string} "none", "presentation" or ""
 */
function inheritedPresentation(el) {
  const parent = partsOfListsAndTables.has(el.localName) ? el.parentElement : null;
  if (!parent?.matches("ul,ol,dl,table,thead,tbody,tfoot,tr")) return "";
  const role = explicitRole(parent);
  if (!role) return inheritedPresentation(parent);
  return isPresentational(role) && !resistsPresentation(parent) ? role : "";
}

/**
 * @param {Element} el
 * @returns {string}
 */
function implicitRole(el) {
  const tag = el.localName;
  switch (tag) {
    case "a":
    case "area":
      return el.hasAttribute("href") ? "link" : "";
    case "header":
    case "footer":
      if (parentOrHost(el)?.closest(sectioningElements)) return "";
      break;
    case "form":
    case "section":
      if (!el.hasAttribute("aria-label") && !el.hasAttribute("aria-labelledby")) return "";
      break;
    case "img":
      return el.getAttribute("alt") === "" && !el.getAttribute("title") && !resistsPresentation(el) ? "presentation" : "img";
    case "input":
      return el instanceof HTMLInputElement ? inputRole(el) : "";
    case "select":
      return el instanceof HTMLSelectElement && (el.multiple || el.size > 1) ? "listbox" : "combobox";
    case "td":
      return el.closest("table")?.matches("[role=grid],[role=treegrid]") ? "gridcell" : "cell";
    case "th":
      return headerCellRole(el);
  }
  return roleOfTag.get(tag) ?? "";
}

/** @param {HTMLInputElement} input */
function inputRole(input) {
  if (input.list && ["text", "search", "email", "tel", "url"].includes(input.type)) return "combobox";
  return input.type === "search" ? "searchbox" : (roleOfInputType.get(input.type) ?? "textbox");
}

/** @param {Element} cell */
function headerCellRole(cell) {
  const scope = cell.getAttribute("scope") ?? "";
  if (scope.startsWith("col")) return "columnheader";
  if (scope.startsWith("row")) return "rowheader";
  const neighbours = [cell.previousElementSibling, cell.nextElementSibling];
  if (neighbours.every((other) => !other) && cell.closest("table")?.rows.length === 1) return "";
  const holdsData = neighbours.some((other) => other?.localName === "td" && (other.textContent?.trim() || other.firstElementChild));
  return holdsData ? "rowheader" : "columnheader";
}

/**
 * "true", "false" or "mixed"; "" where el cannot be checked.
 * @param {Element} el
 */
function checkedStateOf(el) {
  if (el instanceof HTMLInputElement && (el.type === "checkbox" || el.type === "radio")) {
    if (keepsAriaChecked(el)) return ariaTristate(el, "aria-checked");
    return el.indeterminate && el.type === "checkbox" ? "mixed" : String(el.checked);
  }
  const role = roleOf(el);
  if (el.ariaChecked === null && ["checkbox", "radio", "switch"].includes(role)) return String(looksChecked(el));
  return ["checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio", "option", "treeitem"].includes(role) ? ariaTristate(el, "aria-checked") : "";
}

/**
 * The state of a toggle that has forgotten aria-checked.
 * @param {Element} el
 */
function looksChecked(el) {
  const named = [...el.classList].some((name) => /^([\w-]*[-_])?(?<!not-|un-)(checked|on)$/.test(name));
  return named || fitsCss(el, "[aria-pressed=true],[data-state=checked],[data-state=on],:has(input:checked)");
}

/** The aria-checked that each input had when first seen, or null once that has changed. @type {WeakMap<Element, string | null>} */
const firstAriaChecked = new WeakMap();

/**
 * A switch that cancels its input's click leaves `checked` behind its true state. An aria-checked that never changes is a mistake.
 * @param {Element} input
 */
function keepsAriaChecked(input) {
  if (input.ariaChecked === null) return false;
  if (!firstAriaChecked.has(input)) firstAriaChecked.set(input, input.ariaChecked);
  else if (firstAriaChecked.get(input) !== input.ariaChecked) firstAriaChecked.set(input, null);
  return firstAriaChecked.get(input) === null;
}

/**
 * @param {Element} el
 * @param {string} attribute
 */
function ariaTristate(el, attribute) {
  const value = el.getAttribute(attribute);
  return value === "true" || value === "mixed" ? value : "false";
}

const rolesThatDisable = wordSet(`application button checkbox columnheader combobox grid gridcell group link listbox menu
  menubar menuitem menuitemcheckbox menuitemradio option radio radiogroup row rowheader scrollbar searchbox separator
  slider spinbutton switch tab tablist textbox toolbar tree treegrid treeitem`);

/**
 * Disabled natively, by a fieldset, or by aria-disabled on it or around it.
 * @param {Element} el
 */
function isDisabledControl(el) {
  return fitsCss(el, ":disabled") || (isUnderAriaDisabled(el) && rolesThatDisable.has(roleOf(el)));
}

/**
 * @param {Element} el
 * @returns {boolean}
 */
function isUnderAriaDisabled(el) {
  const value = el.getAttribute("aria-disabled")?.toLowerCase();
  if (value === "true" || value === "false") return value === "true";
  const parent = parentOrHost(el);
  return parent !== null && remembered(isUnderAriaDisabled, parent);
}

/** @param {Element} el */
function isReadOnlyControl(el) {
  return fitsCss(el, ":is(input,textarea,select)[readonly],[aria-readonly=true]:not(input,textarea,select)");
}

/**
 * Whether el is the outermost element of an editable region.
 * @param {Element} el
 */
function isEditingHost(el) {
  return el.hasAttribute("contenteditable") && el instanceof HTMLElement && el.isContentEditable && !el.parentElement?.isContentEditable;
}

/**
 * One of the states that a role can be asked for, as text; "" where el does not have it.
 * @param {Element} el
 * @param {string} state
 * @returns {string}
 */
function ariaStateOf(el, state) {
  switch (state) {
    case "checked":
      return checkedStateOf(el);
    case "disabled":
      return String(isDisabledControl(el));
    case "pressed":
      return ariaTristate(el, "aria-pressed");
    case "selected":
      return String(el instanceof HTMLOptionElement ? el.selected : el.getAttribute("aria-selected") === "true");
    case "expanded":
      if (el instanceof HTMLDetailsElement) return String(el.open);
      return el.hasAttribute("aria-expanded") ? String(el.getAttribute("aria-expanded") === "true") : "";
    case "level":
      return /^h[1-6]$/.test(el.localName) ? el.localName[1] : (el.getAttribute("aria-level") ?? "");
  }
  return "";
}
