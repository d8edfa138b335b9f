// Fields that no user sees: those that carry a widget's value, and those through which a code editor hears keys.

/** @param {Element} el */
function isSpeck(el) {
  const { width, height } = el.getBoundingClientRect();
  return width <= 2 || height <= 2;
}

/**
 * Whether el clips all that is in it to a point.
 * @param {Element} el
 */
function isPinhole(el) {
  const { width, height } = el.getBoundingClientRect();
  return width <= 1 && height <= 1 && getComputedStyle(el).overflow !== "visible";
}

/** What lies left of this has been put out of sight. */
const farLeft = -5000;

/**
 * el or the wrapper that keeps it from being seen though it is rendered, or null.
 * @param {Element} el
 */
function concealerOf(el) {
  const parent = renderedParent(el);
  const clipper = [parent && renderedParent(parent), parent].find((outer) => outer && getComputedStyle(outer).overflow !== "visible" && isSpeck(outer));
  const { opacity, pointerEvents } = getComputedStyle(el);
  return clipper ?? (isSpeck(el) || (opacity === "0" && pointerEvents === "none") || el.getBoundingClientRect().right < farLeft ? el : null);
}

/**
 * Whether el is a native field that neither eye nor Tab key reaches, as a widget keeps for its form.
 * @param {Element} el
 */
function isBackingField(el) {
  const field = ":is(select,textarea,input:not([type=checkbox],[type=radio],[type=file],[type=range],[role=combobox]))";
  return fitsCss(el, `${field}[tabindex^='-'],input[type=radio][aria-hidden=true][tabindex^='-']:not(label *)`) && isRendered(el) && concealerOf(el) !== null;
}

/** CodeMirror 5, Ace and Monaco draw their text apart from the element that has the focus. */
const drawnEditors = ".CodeMirror,.ace_editor,.monaco-editor";
const editorKeyholes = ".CodeMirror > div > textarea,.ace_text-input,.monaco-editor :is(textarea.inputarea,.native-edit-context)";

/**
 * The code editor whose keys go to el, or null.
 * @param {Element} el
 */
function editorServedBy(el) {
  return fitsCss(el, editorKeyholes) ? el.closest(drawnEditors) : null;
}

/**
 * The lines that such an editor has drawn, from the top.
 * @param {Element} editor
 */
function drawnLinesOf(editor) {
  return [...editor.querySelectorAll(".CodeMirror-line,.ace_line,.view-line")]
    .filter((line) => line.closest(drawnEditors) === editor && isRendered(line))
    .map((line) => ({ line, box: line.getBoundingClientRect(), text: (line.textContent ?? "").replace(/\u00a0/g, " ").replace(/\u200b/g, "") }))
    .sort((a, b) => a.box.top - b.box.top);
}

/** @param {Element} editor */
function drawnTextOf(editor) {
  return drawnLinesOf(editor).map((line) => line.text).join("\n");
}
