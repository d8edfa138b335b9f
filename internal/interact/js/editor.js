// What a rich-text or code editor holds, and how much of that is selected.

/**
 * The text of an editor, without its placeholder.
 * @param {HTMLElement} el
 */
function editorTextOf(el) {
  const decoration = el.querySelector("[contenteditable=false]");
  const text = el.innerText.replace(/\u00a0/g, " ").replace(/[\u200b\ufeff]/g, "");
  return decoration && squeezeSpace(decoration.textContent ?? "") === squeezeSpace(text) ? "" : text.replace(/\n+$/, "");
}

/**
 * A long document's editor draws only the lines near the screen.
 * @param {Element} el
 */
function drawsOnlyPart(el) {
  const editor = editorServedBy(el);
  if (!editor) return el.querySelector(".cm-gap") !== null;
  const lines = drawnLinesOf(editor);
  if (lines.length < 2) return false;
  const [{ line, box: first }] = lines;
  const startsLater = line instanceof HTMLElement && line.offsetTop > first.height;
  return startsLater || lines.reduce((sum, { box }) => sum + box.height, first.height) > editor.clientHeight;
}

/**
 * VisualEditor and BlockNote keep several lines only from a paste. Others would turn a paste's Markdown into formatting.
 * @param {Element} el
 */
function losesInsertedLines(el) {
  return closestRendered(el, ".ve-ce-surface,.bn-editor") !== null && kindOfControl(el) === "editor";
}

/** @param {Element} editor */
function hasContent(editor) {
  return valueOfControl(editor).trim() !== "" || editor.childElementCount > 1 || editor.querySelector("img,hr,table,video,iframe") !== null;
}

/**
 * How far select-all has reached in an editor. Where that has ignored it, its text is selected by script.
 * @param {Element} el
 * @returns {"part" | "all" | "more"}
 */
function reachOfSelection(el) {
  const selection = getSelection();
  if (focusedElement() !== el) return "more";
  if (!selection || editorServedBy(el) || drawsOnlyPart(el)) return "all";
  if (selection.type === "Caret") selectContentsOf(el);
  const letters = (/** @type {string} */ text) => text.replace(/[^\p{L}\p{N}]/gu, "").length;
  return letters(String(selection)) < letters(valueOfControl(el)) ? "part" : "all";
}
