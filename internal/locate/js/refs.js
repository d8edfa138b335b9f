// The elements that have been given refs. Ids count from 1 in each document; Go maps them to the session's refs.

/**
 * An element as it was when it got its id.
 * @typedef {object} RefRecord
 * @property {number} id
 * @property {WeakRef<Element>} element
 * @property {string} role
 * @property {string} name
 * @property {{role: string, name: string}} [acted] What the caller's own last action made of it.
 */

/** @typedef {{doc: string, id: number, role: string, name: string}} ElementInfo */

/** Tells this document from the frame's earlier and later ones. */
const refsDocument = crypto.getRandomValues(new Uint32Array(3)).join("-");

/** @type {Map<number, RefRecord>} */
const refRecords = new Map();

/** @type {WeakMap<Element, RefRecord>} */
const latestRefRecord = new WeakMap();

let refsGiven = 0;
let refsBeforeSweep = 20000;

const maxTextName = 80;

/** Roles that, when they have no name, are told apart by their text. */
const rolesKnownByText = wordSet("generic listitem paragraph article img term definition none presentation");

/**
 * The role that snapshots and messages show: the ARIA role, else the nearest word for what el is.
 * @param {Element} el
 */
function shownRole(el, role = roleOf(el)) {
  if (isFrameElement(el)) return "iframe";
  if (role && !isPresentational(role)) return role;
  if (el.localName === "summary") return "button";
  if (isEditingHost(el)) return "textbox";
  return ["canvas", "video", "audio"].includes(el.localName) ? el.localName : "generic";
}

/**
 * The name that snapshots and messages show: the accessible name, else the start of a plain element's text.
 * @param {Element} el
 * @param {string} role Its shown role.
 */
function shownName(el, role) {
  const name = nameOf(el, false, role === "generic" ? "" : role);
  return name || (rolesKnownByText.has(role) && !isScrollingPane(el) ? leadingText(el) : "");
}

/** @param {Element} el */
function isScrollingPane(el, style = getComputedStyle(el)) {
  const scrolls = style.overflowY === "auto" || style.overflowY === "scroll";
  return scrolls && el.scrollHeight > el.clientHeight + 20 && el !== document.body && el !== document.documentElement;
}

/**
 * The visible text of el, cut short.
 * @param {Element} el
 */
function leadingText(el) {
  let text = "";
  const add = (/** @type {Node} */ node) => {
    if (text.length > 2 * maxTextName) return;
    if (node instanceof Text) text = (text + node.data).replace(/\s+/g, " ");
    if (!(node instanceof Element) || tagsWithoutText.has(node.localName) || fitsCss(node, "textarea,select")) return;
    const style = getComputedStyle(node);
    if (style.display === "none" || (style.visibility !== "visible" && getComputedStyle(el).visibility === "visible")) return;
    const gap = style.display === "inline" && node.localName !== "br" ? "" : " ";
    text += gap;
    eachRenderedChild(node, add);
    text += gap;
  };
  if (el.localName !== "svg") eachRenderedChild(el, add);
  text = squeezeSpace(text) || squeezeSpace(el.querySelector("[aria-label]")?.ariaLabel ?? el.querySelector("img")?.alt ?? "");
  return text.length > maxTextName ? text.slice(0, maxTextName).replace(/[\ud800-\udbff]$/, "") + "…" : text;
}

/**
 * The id of el. It gets a new one when its role or name has changed.
 * @param {Element} el
 * @param {string} role
 * @param {string} name
 */
function refIdOf(el, role, name) {
  const known = latestRefRecord.get(el);
  if (known && stillMeans(known, role, name)) return known.id;
  if (refRecords.size >= refsBeforeSweep) sweepRefs();
  const record = { id: ++refsGiven, element: new WeakRef(el), role, name };
  refRecords.set(record.id, record);
  latestRefRecord.set(el, record);
  return record.id;
}

/**
 * The first name stays good after an action: what a hover added goes when the mouse leaves.
 * @param {RefRecord} record
 * @param {string} role
 * @param {string} name
 */
function stillMeans(record, role, name) {
  return (record.role === role && record.name === name) || (record.acted?.role === role && record.acted.name === name);
}

function sweepRefs() {
  for (const [id, record] of refRecords) if (!record.element.deref()) refRecords.delete(id);
  refsBeforeSweep = Math.max(refsBeforeSweep, 2 * refRecords.size);
}

/**
 * @param {Element} el
 * @returns {ElementInfo}
 */
function elementInfo(el) {
  // Hiding changes how a name is spaced, so an element is judged only while it shows.
  const known = latestRefRecord.get(el);
  if (known && !isRendered(el)) return { doc: refsDocument, id: known.id, role: known.role, name: known.name };
  const role = shownRole(el);
  const name = shownName(el, role);
  return { doc: refsDocument, id: refIdOf(el, role, name), role, name };
}

/**
 * Lets el keep its ref under its present role and name. Call it after the caller's own action on el.
 * @param {Element} el
 */
function keepRef(el) {
  const record = latestRefRecord.get(el);
  if (!record || !isRendered(el)) return;
  const role = shownRole(el);
  record.acted = { role, name: shownName(el, role) };
}

/**
 * Whether keepRef would change anything.
 * @param {Element} el
 */
function isRenamed(el) {
  const record = latestRefRecord.get(el);
  if (!record || !isRendered(el)) return false;
  const role = shownRole(el);
  return !stillMeans(record, role, shownName(el, role));
}

/**
 * The element with an id, or null once it has left the page.
 * @param {string} doc
 * @param {number} id
 */
function elementWithId(doc, id) {
  const el = doc === refsDocument ? refRecords.get(id)?.element.deref() : null;
  return el?.isConnected && el.ownerDocument === document ? el : null;
}

/**
 * Calls the global function fn with the element first.
 * @param {string} doc
 * @param {number} id
 * @param {string} fn
 * @param {unknown[]} args
 */
function callOnElement(doc, id, fn, args) {
  const el = elementWithId(doc, id);
  return el ? callWithEach([el], fn, args, (values) => ({ values })) : { gone: true };
}

/**
 * Makes a promise only if fn does: in a frame that may run no scripts, none ever settles.
 * @template T
 * @param {Element[]} elements
 * @param {string} fn
 * @param {unknown[] | null | undefined} args
 * @param {(values: unknown[]) => T} finish
 */
function callWithEach(elements, fn, args, finish) {
  const values = elements.map((el) => Reflect.get(globalThis, fn)(el, ...(args ?? [])));
  return values.some((value) => value instanceof Promise) ? Promise.all(values).then(finish) : finish(values);
}
