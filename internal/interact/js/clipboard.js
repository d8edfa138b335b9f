// The browser has one clipboard for all its contexts. This reports what the session's pages copy, and lets them paste only that.
// Like the gate, it runs at the start of each document, and again with the other scripts.

/** By MIME type. @typedef {Record<string, string>} Clip */

/** @type {{clip: Clip}} */
// eslint-disable-next-line no-var -- only var can be declared twice
var ownClipboard;

ownClipboard ??= (() => {
  /** @param {Clip} clip */
  const report = (clip) => Reflect.get(globalThis, "veraCopied")?.(JSON.stringify(clip));

  /** @param {EventTarget} origin */
  const selectedText = (origin) => {
    const field = origin instanceof HTMLInputElement || origin instanceof HTMLTextAreaElement ? origin : null;
    if (field?.type === "password") return "";
    return field?.selectionStart == null ? String(getSelection()) : field.value.slice(field.selectionStart, field.selectionEnd ?? 0);
  };

  /** @param {ClipboardEvent} event */
  const noteCopy = (event) => {
    const { clipboardData: data, isTrusted, type } = event;
    if (!isTrusted || !data) return;
    const path = event.composedPath();
    const text = selectedText(path[0]);
    if (text) report({ "text/plain": text });
    // The page may write its own data in any listener, and stop the event there.
    const afterPage = () => event.defaultPrevented && data.types.length && report(Object.fromEntries(data.types.map((kind) => [kind, data.getData(kind)])));
    const listening = new AbortController();
    for (const node of path) node.addEventListener(type, afterPage, { signal: listening.signal });
    setTimeout(() => listening.abort());
  };

  /** @param {ClipboardEvent} event */
  const vetPaste = (event) => {
    const { clip } = ownClipboard;
    const bare = (text = "") => text.replace(/\s+/g, "");
    if (!event.isTrusted || (bare(clip["text/plain"]) && bare(clip["text/plain"]) === bare(event.clipboardData?.getData("text/plain")))) return;
    event.stopImmediatePropagation();
    event.preventDefault();
    pasteClip(event.composedPath()[0], clip);
  };

  /** The announcer tells of navigator.clipboard. @param {Event} event */
  const noteWrite = (event) => event instanceof CustomEvent && report({ "text/plain": String(event.detail) });

  const listen = () => {
    addEventListener("copy", noteCopy, true);
    addEventListener("cut", noteCopy, true);
    addEventListener("paste", vetPaste, true);
    addEventListener("vera-browser:copied", noteWrite, true);
  };
  listen();
  document.fonts.addEventListener("vera-browser:opened", listen);
  return { clip: {} };
})();

/**
 * @param {EventTarget} receiver
 * @param {Clip} clip
 */
function pasteClip(receiver, clip) {
  const clipboardData = new DataTransfer();
  for (const [kind, value] of Object.entries(clip)) clipboardData.setData(kind, value);
  const paste = new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true, composed: true });
  if (clipboardData.types.length && receiver.dispatchEvent(paste) && clip["text/plain"]) document.execCommand("insertText", false, clip["text/plain"]);
}

/** @param {Clip | null} clip */
function offerClip(clip) {
  ownClipboard.clip = clip ?? {};
}
