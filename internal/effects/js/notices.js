// Finds what a page says in answer to an action: modals, menus, toasts and validation messages that were not there before.
// The page is searched once; after that only its changes are.

const modalSelector = "dialog,[role=dialog],[role=alertdialog],[aria-modal=true]";
/** A tooltip with buttons asks a question, and so may a popover. */
const questionSelector = "[role=tooltip]:has(button),:is([popover=''],[popover=auto]):not([role],:has([role=menu],[role=listbox]))";
const messageSelector = `[role=alert],[role=status],[aria-live=polite],[aria-live=assertive],[class*=toast i],[id*=toast i],[class*=snackbar i],
  [class$=-notice],.ant-message-notice,[class$=-error],[id$=error i],.alert,.notice,.notification,.flash,.messagelist,.error,.errorlist,.error-message,.invalid-feedback`;
const menuSelector = "[role=menu],[role=listbox]";
const noticeSelector = `${modalSelector},${questionSelector},${menuSelector},${messageSelector},[aria-invalid=true]`;
const longestNotice = 300;
const mostNoticeCandidates = 400;
/** Past this many changes it is cheaper to stop following the page, and to search it anew when next asked. */
const mostFollowedChanges = 2000;

/** @typedef {{kind: "modal" | "menu" | "message" | "invalid", text: string, element?: ElementInfo}} Notice */

const noticeWatch = {
  /** @type {Set<Element>} */
  candidates: new Set(),
  /** What showed as the action began. @type {Map<Element, Notice>} */
  before: new Map(),
  /** What came since, and may be gone by the end. @type {Map<Element, Notice>} */
  passing: new Map(),
  /** The first elements that were added since. @type {Element[]} */
  added: [],
  begun: false,
  changesLeft: 0,
  changes: new MutationObserver((records) => notePageChanges(records)),
};

/** @param {MutationRecord[]} records */
function notePageChanges(records) {
  for (const { type, target, addedNodes } of records) {
    if ((noticeWatch.changesLeft -= addedNodes.length + 1) <= 0) return noticeWatch.changes.disconnect();
    if (type === "attributes" && target instanceof Element && fitsCss(target, noticeSelector)) noticeWatch.candidates.add(target);
    for (const node of addedNodes) {
      if (!(node instanceof Element) || !node.isConnected) continue;
      gatherNoticeCandidates(node);
      if (noticeWatch.added.length < 50) noticeWatch.added.push(node);
      if (noticeWatch.passing.size < 20 && fitsCss(node, messageSelector)) {
        const notice = noticeOf(node, true);
        if (notice) noticeWatch.passing.set(node, notice);
      }
    }
  }
}

/** @param {Document | ShadowRoot | Element} root */
function gatherNoticeCandidates(root) {
  if (!(root instanceof Element)) {
    noticeWatch.changes.observe(root, { subtree: true, childList: true, attributeFilter: ["class", "role", "aria-live", "aria-modal", "aria-invalid"] });
    root.addEventListener("invalid", noteInvalidField, true);
  } else if (fitsCss(root, noticeSelector)) noticeWatch.candidates.add(root);
  for (const el of root.querySelectorAll(noticeSelector)) noticeWatch.candidates.add(el);
  shadowRootsIn(root).forEach(gatherNoticeCandidates);
}

/**
 * The browser's own bubble is not in the DOM.
 * @param {Event} event
 */
function noteInvalidField({ target }) {
  if (!(target instanceof Element) || noticeWatch.passing.size >= 20) return;
  noticeWatch.passing.set(target, { kind: "invalid", text: Reflect.get(target, "validationMessage") ?? "" });
}

/** @param {Element} el */
function noticeTextOf(el) {
  const text = squeezeSpace((el instanceof HTMLElement && el.innerText) || leadingText(el));
  return text.length > longestNotice ? text.slice(0, longestNotice).toWellFormed() + "…" : text;
}

/**
 * A form or a status bar is no message.
 * @param {Element} el
 */
function isMadeOfControls(el) {
  const mostButtons = 4;
  return fitsCss(el, "html,body,input,select,textarea,label,button") || [...el.querySelectorAll("input,select,textarea")].some(isRendered) ||
    [...el.querySelectorAll("button,[role=button]")].filter(isRendered).length > mostButtons;
}

/**
 * @param {Element} el
 * @param {boolean} [arriving] It has only just been added, and may be about to fade in.
 * @returns {Notice | undefined}
 */
function noticeOf(el, arriving) {
  if (!el.checkVisibility({ visibilityProperty: true })) return undefined;
  if (el.ariaInvalid === "true") {
    const reasons = ["aria-errormessage", "aria-describedby"].flatMap((attribute) => elementsNamedBy(el, attribute)).filter(isRendered);
    return { kind: "invalid", text: [...new Set(reasons.map(noticeTextOf))].join(" ") };
  }
  const box = el.getBoundingClientRect();
  const faded = !arriving && !el.checkVisibility({ opacityProperty: true }) && !el.getAnimations().length;
  if (fitsCss(el, menuSelector)) {
    const items = faded || isSpeck(el) ? [] : [...el.querySelectorAll("[role=option],[role^=menuitem]")];
    const names = items.slice(0, 30).filter(isRendered).map(leadingText).filter(Boolean);
    return names.length ? { kind: "menu", text: names.slice(0, 12).join(", ") + (items.length > 12 ? ", …" : "") } : undefined;
  }
  if (fitsCss(el, `:is(${modalSelector},${questionSelector}):not([role=alertdialog][aria-modal=false])`)) {
    const parked = box.right <= 0 || box.left >= innerWidth || isUnderAriaHidden(el);
    return parked ? undefined : { kind: "modal", text: noticeTextOf(el) };
  }
  // Words for screen readers alone repeat what the action's own line says.
  if (faded || isPinhole(el) || isPinhole(renderedParent(el) ?? el) || box.right < farLeft || isMadeOfControls(el)) return undefined;
  // A toast's icon or timer has a name, but says nothing.
  const text = el.textContent || shadowRootsIn(el).length || el.querySelector("slot") ? noticeTextOf(el) : "";
  return /[\p{L}\p{N}]/u.test(text) ? { kind: "message", text } : undefined;
}

/**
 * A new layer with no role, or a new item of a list that is one, is a modal if it fills the screen, and otherwise a toast.
 * @param {Element} el
 * @returns {Notice | undefined}
 */
function noticeOfLayer(el) {
  const declared = `${noticeSelector},[role=tooltip]`;
  const floats = [el, el.localName === "li" && el.parentElement].some((layer) => layer && getComputedStyle(layer).position === "fixed");
  if (!el.isConnected || !floats || el.closest(declared) || el.querySelector(declared)) return undefined;
  if (!fillsScreen(el)) return el.querySelectorAll("a[href]").length > 2 ? undefined : noticeOf(el);
  return isVisible(el) && noticeTextOf(el) ? { kind: "modal", text: noticeTextOf(el) } : undefined;
}

function showingNotices() {
  const { candidates, changes } = noticeWatch;
  notePageChanges(changes.takeRecords());
  if (noticeWatch.changesLeft <= 0) gatherNoticeCandidates(document);
  noticeWatch.changesLeft = mostFollowedChanges;
  for (const el of candidates) if (!el.isConnected || !fitsCss(el, noticeSelector)) candidates.delete(el);
  /** @type {Map<Element, Notice>} */
  const showing = new Map();
  for (const el of [...candidates].slice(-mostNoticeCandidates)) {
    const notice = noticeOf(el);
    if (notice) showing.set(el, notice);
  }
  return showing;
}

/**
 * Of messages inside each other, keeps the outermost that is new and short. An older holder would repeat its other toasts.
 * @param {Map<Element, Notice>} showing
 */
function dropNestedMessages(showing) {
  for (const [el, { kind }] of [...showing]) {
    for (let outer = renderedParent(el); outer && kind === "message"; outer = renderedParent(outer)) {
      const holder = showing.get(outer);
      if (holder?.kind === "message") showing.delete(noticeWatch.before.has(outer) || holder.text.length > longestNotice ? outer : el);
    }
  }
}

function beginNotices() {
  Object.assign(noticeWatch, { before: showingNotices(), passing: new Map(), added: [], begun: true });
}

/** What has come since beginNotices or, in a document that is newer than that, all that shows. */
function newNotices() {
  const showing = showingNotices();
  const { before, passing, added } = noticeWatch;
  dropNestedMessages(showing);
  for (const el of added) {
    const notice = noticeOfLayer(el);
    if (notice) showing.set(el, notice);
  }
  // The lists of a page that has just loaded are part of it, not an answer.
  if (!noticeWatch.begun) for (const [el, { kind }] of showing) if (kind === "menu") showing.delete(el);
  const redrawn = [...before].filter(([el, { kind }]) => !el.isConnected && kind !== "message").map(([, { text }]) => text);
  const notices = [
    ...[...showing].filter(([el, { kind, text }]) => (kind === "modal" ? !before.has(el) : before.get(el)?.text !== text) && !redrawn.includes(text)),
    ...[...passing].filter(([el, { kind, text }]) => text && (kind === "invalid" || !el.isConnected)),
  ].map(([el, notice]) => ({ ...notice, element: notice.kind === "message" || !el.isConnected ? undefined : elementInfo(el) }));
  const isRepeated = (/** @type {Notice} */ notice, /** @type {number} */ i) =>
    notice.kind === "message" && notices.some((other, j) => (other.kind === "message" ? j < i && other.text === notice.text : other.text.includes(notice.text)));
  return { title: document.title, notices: notices.filter((notice, i) => !isRepeated(notice, i)) };
}
