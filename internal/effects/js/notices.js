// Finds what a page says in answer to an action: modals, toasts and validation messages that were not there before.

const modalSelector = "dialog[open],[role=dialog],[role=alertdialog],[aria-modal=true]";
const messageSelector = `[role=alert],[role=status],[aria-live=polite],[aria-live=assertive],.toast,.snackbar,.alert,.notification,.flash,
  .error,.error-message,.field-error,.invalid-feedback,.ant-message-notice,.ant-notification-notice,.ant-form-item-explain-error`;
const noticeSelector = `${modalSelector},${messageSelector},[aria-invalid=true]`;
const longestNotice = 300;

/** @typedef {{kind: "modal" | "message" | "invalid", text: string, element?: ElementInfo}} Notice */

/** What showed at the last look. The page is looked at again only once it has changed. */
const noticeWatch = {
  /** @type {Map<Element, Notice>} */
  showing: new Map(),
  /** @type {Map<Element, Notice>} */
  before: new Map(),
  /** Those that came during the action, and may be gone by its end. @type {Map<Element, Notice>} */
  passing: new Map(),
  /** @type {Set<Document | ShadowRoot>} */
  roots: new Set(),
  stale: true,
  rootsStale: true,
  acting: false,
  changes: new MutationObserver((records) => notePageChanges(records)),
};

/** @param {MutationRecord[]} records */
function notePageChanges(records) {
  noticeWatch.stale = true;
  if (!noticeWatch.acting) {
    noticeWatch.rootsStale = true;
    noticeWatch.changes.disconnect();
    return;
  }
  for (const node of records.slice(0, 200).flatMap((record) => [...record.addedNodes].slice(0, 50))) {
    if (!(node instanceof Element)) continue;
    if (node.shadowRoot) watchRootForNotices(node.shadowRoot);
    if (noticeWatch.passing.size < 20 && fitsCss(node, messageSelector) && node.checkVisibility()) {
      noticeWatch.passing.set(node, { kind: "message", text: noticeTextOf(node) });
    }
  }
}

/** @param {Document | ShadowRoot} root */
function watchRootForNotices(root) {
  noticeWatch.roots.add(root);
  noticeWatch.changes.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  root.addEventListener("invalid", noteInvalidField, true);
  shadowRootsIn(root).forEach(watchRootForNotices);
}

/**
 * The browser's own bubble is not in the DOM.
 * @param {Event} event
 */
function noteInvalidField({ target }) {
  if (!noticeWatch.acting || !(target instanceof Element) || noticeWatch.passing.size >= 20) return;
  noticeWatch.passing.set(target, { kind: "invalid", text: Reflect.get(target, "validationMessage") ?? "", element: elementInfo(target) });
}

/** @param {Element} el */
function noticeTextOf(el) {
  const text = squeezeSpace((el instanceof HTMLElement && el.innerText) || leadingText(el));
  return text.length > longestNotice ? text.slice(0, longestNotice).toWellFormed() + "…" : text;
}

/**
 * @param {Element} el
 * @returns {Notice | undefined}
 */
function noticeOf(el) {
  if (!el.checkVisibility({ visibilityProperty: true })) return undefined;
  if (el.ariaInvalid === "true") {
    const reasons = ["aria-errormessage", "aria-describedby"].flatMap((attribute) => elementsNamedBy(el, attribute)).filter(isRendered);
    return { kind: "invalid", text: [...new Set(reasons.map(noticeTextOf))].join(" ") };
  }
  const box = el.getBoundingClientRect();
  if (fitsCss(el, modalSelector)) {
    const parked = box.right <= 0 || box.left >= innerWidth || isUnderAriaHidden(el);
    return parked ? undefined : { kind: "modal", text: noticeTextOf(el) };
  }
  // Words for screen readers alone repeat what the action's own line says, and a region with fields is no message.
  const unseen = box.width <= 1 && box.height <= 1 && getComputedStyle(el).overflow !== "visible";
  if (unseen || fitsCss(el, "input,select,textarea") || el.querySelector(`input,select,textarea,${messageSelector}`)) return undefined;
  const faded = !el.checkVisibility({ opacityProperty: true }) && !el.getAnimations().length;
  const text = faded ? "" : noticeTextOf(el);
  return text ? { kind: "message", text } : undefined;
}

function lookForNotices() {
  if (noticeWatch.changes.takeRecords().length) noticeWatch.stale = true;
  if (noticeWatch.rootsStale) {
    noticeWatch.roots.clear();
    watchRootForNotices(document);
  }
  if (noticeWatch.stale) {
    const candidates = [...noticeWatch.roots].flatMap((root) => [...root.querySelectorAll(noticeSelector)].slice(-200));
    noticeWatch.showing = new Map();
    for (const el of candidates) {
      const notice = noticeOf(el);
      if (notice) noticeWatch.showing.set(el, notice);
    }
  }
  noticeWatch.stale = noticeWatch.rootsStale = false;
}

function beginNotices() {
  lookForNotices();
  Object.assign(noticeWatch, { before: noticeWatch.showing, passing: new Map(), acting: true });
}

function endNotices() {
  noticeWatch.acting = false;
}

/** What has come since beginNotices or, in a document that is newer than that, all that shows. */
function newNotices() {
  lookForNotices();
  const { showing, before, passing } = noticeWatch;
  const redrawn = [...before].filter(([el]) => !el.isConnected).map(([, notice]) => notice.kind !== "message" && notice.text);
  const fresh = [...showing].filter(([el, { kind, text }]) => (kind === "modal" ? !before.has(el) : before.get(el)?.text !== text) && !redrawn.includes(text));
  const notices = [
    ...fresh.map(([el, notice]) => ({ ...notice, element: notice.kind === "message" ? undefined : elementInfo(el) })),
    ...[...passing].filter(([el, { kind, text }]) => text && (kind === "invalid" || !el.isConnected)).map(([, notice]) => notice),
  ];
  const isRepeated = (/** @type {Notice} */ notice, /** @type {number} */ i) =>
    notice.kind === "message" && notices.some((other, j) => (other.kind === "message" ? j < i && other.text === notice.text : other.text.includes(notice.text)));
  return { title: document.title, notices: notices.filter((notice, i) => !isRepeated(notice, i)) };
}
