// Gives a control the focus, and makes it ready for keys.

function focusedElement() {
  let el = document.activeElement;
  while (el?.shadowRoot?.activeElement) el = el.shadowRoot.activeElement;
  return el;
}

/** @param {Element} el */
function holdsFocus(el) {
  const focused = focusedElement();
  if (fitsCss(el, "html,body")) return true;
  return rendersInside(el, focused) || (el instanceof HTMLElement && el.isContentEditable && focused !== null && isEditingHost(focused) && focused.contains(el));
}

/**
 * Keys need no clear line of sight, but a user cannot reach past a modal's backdrop.
 * @param {Element} el
 * @returns {Obstacle | undefined}
 */
function backdropOver(el) {
  const [spot] = spotsOn(el, [0.5]);
  const hit = spot ? elementAtPoint(spot.x, spot.y) : null;
  const isBackdrop = (/** @type {Element} */ layer) => !rendersInside(layer, el) && (fitsCss(layer, ":modal,[aria-modal=true]") || fillsScreen(layer));
  return !rendersInside(el, hit) && closestRendered(hit, isBackdrop) ? whyOutOfReach(el, spot) : undefined;
}

/**
 * Checks that a user could work el, and brings it into view.
 * @param {Element} el
 * @param {{force?: boolean, edits?: boolean}} request
 * @returns {Obstacle | undefined}
 */
function obstacleToUsing(el, { force, edits }) {
  if (isDisabledControl(el) && !(force && !fitsCss(el, ":disabled"))) return { why: "is disabled", hint: "do what the page asks for first" };
  // Some fields are read-only until they get the focus, to keep autofill out.
  if (edits && el instanceof HTMLInputElement && el.readOnly && !backdropOver(el)) el.focus({ preventScroll: true });
  if (edits && isReadOnlyControl(el)) return { why: "is read-only", hint: "if it opens a list or a picker, use `select` or `click`" };
  if (force) return undefined;
  if (!isRendered(el)) return { why: "is not visible", hint: "open what holds it, or take a `snapshot` to see what shows" };
  if (edits && isBackingField(el)) return { why: "is kept out of sight by the page", hint: "work the control that a `snapshot` shows for it" };
  const seen = editorServedBy(el) ?? el;
  if (!spotsOn(seen, [0.5]).length) seen.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  return backdropOver(seen);
}

/**
 * @param {Element} el
 * @returns {Obstacle | undefined}
 */
function giveFocus(el) {
  let taker = el instanceof HTMLElement && el.isContentEditable ? closestRendered(el, isEditingHost) : el;
  if (fitsCss(el, "[role=slider]:not([tabindex],input)")) taker = el.querySelector("[tabindex]:not([tabindex^='-'])");
  if (fitsCss(el, "html,body") && focusedElement() !== el) takeFocusFrom(el);
  if (taker instanceof HTMLElement || taker instanceof SVGElement) taker.focus();
  if (holdsFocus(el) || (el instanceof HTMLElement && document.designMode === "on")) return undefined;
  if (closestRendered(el, "[inert]")) return { why: "is inert", hint: "close what lies over the page first" };
  if (fitsCss(el, `${controlSelector},a[href],button,summary,iframe,[tabindex]`)) return { why: "does not keep the focus" };
  return { why: "cannot take the focus", final: true, hint: "name a field, a link or a button, or `click` it" };
}

/**
 * Why a field can never hold a text. It is asked first, so that the field keeps what it has.
 * @param {Element} el
 * @param {string} text
 */
function whyUnfit(el, text) {
  if (!(el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) || !text) return "";
  if (el instanceof HTMLInputElement && text.includes("\n")) return "holds one line, and the text has a line break";
  if (el.type !== "number" && !typesSetWhole.has(el.type)) {
    return el.maxLength >= 0 && text.length > el.maxLength ? `takes at most ${el.maxLength} characters, and the text has ${text.length}` : "";
  }
  const trial = document.createElement("input");
  for (const name of ["type", "min", "max", "step"]) if (el.hasAttribute(name)) trial.setAttribute(name, el.getAttribute(name) ?? "");
  trial.value = text.trim();
  if (el.type === "range") return Number(trial.value) === Number(text) ? "" : `takes a number from ${trial.min || 0} to ${trial.max || 100} in steps of ${trial.step || 1}`;
  if (el.type === "color" ? /^#([\da-f]{3}){1,2}$/i.test(text.trim()) && (trial.value !== "#000000" || /^#0+$/.test(text.trim())) : trial.value) return "";
  const examples = { number: "12.5", color: "#ff8800", date: "2031-03-09", time: "17:45", month: "2031-03", week: "2031-W10" };
  return `takes a ${el.type} such as ${Reflect.get(examples, el.type) ?? "2031-03-09T17:45"}`;
}

/** @param {Element} el */
function announceChange(el) {
  el.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  el.dispatchEvent(new Event("change", { bubbles: true }));
}

/**
 * A date or a colour has no text to replace.
 * @param {HTMLInputElement} el
 * @param {string} text
 */
function setWholeValue(el, text) {
  el.value = text.trim();
  announceChange(el);
}

/** @param {Element} el */
function selectContentsOf(el) {
  if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) el.select();
  else getSelection()?.selectAllChildren(el);
}

/**
 * Follows a text with a key's release, as a phone's keyboard does: many pages read a field only at that.
 * After a real one, Chrome would hold the page's tasks back until its next frame.
 * @param {Element} el
 */
function releaseKeyAfterInput(el) {
  const release = () => el.dispatchEvent(new KeyboardEvent("keyup", { key: "Unidentified", keyCode: 229, which: 229, bubbles: true, composed: true }));
  addEventListener("input", release, { once: true }); // The page's own listeners come before this one.
  setTimeout(() => removeEventListener("input", release));
}

/** @type {Record<string, string>} */
const commandForKind = { select: "select", list: "select", checkbox: "check", radio: "check", file: "upload" };

/**
 * Makes a control ready for keys: "replace" selects its text, "append" puts the caret at its end, "focus" does neither.
 * @param {Element} target
 * @param {{purpose: "replace" | "append" | "focus", text: string, force?: boolean, guard?: boolean}} request
 */
function prepareForKeys(target, { purpose, text, force, guard }) {
  const el = purpose === "focus" && fitsCss(target, "a[href],button,[tabindex]") ? target : controlFor(target);
  const before = { ...readControl(el), control: el === target ? undefined : elementInfo(el) };
  const refuse = (/** @type {Obstacle | undefined} */ obstacle) => ({ ...before, obstacle });
  if (purpose === "replace" && !/line|editor|whole|slider|range|segments/.test(before.kind)) {
    if (fitsCss(el, "[contenteditable=false],[role=textbox]")) return refuse({ why: "is read-only" });
    const hint = isFrameElement(el) ? "name the field in it, as in `iframe >> body`" : `use \`${commandForKind[before.kind] ?? "click"}\`, or name the field itself`;
    return refuse({ why: "is not a field that takes text", final: true, hint });
  }
  const unfit = purpose === "replace" && whyUnfit(el, text);
  if (unfit) return refuse({ why: unfit, final: true, hint: "the field is as it was; give a value that fits" });
  const segments = before.kind === "segments" && segmentsOf(el);
  if (segments && purpose === "replace") {
    const [[, first]] = segments;
    const blocked = obstacleToUsing(first, { force, edits: true });
    return blocked ? refuse(blocked) : { ...before, ...planSegments(segments, text) };
  }
  const obstacle = obstacleToUsing(el, { force, edits: purpose !== "focus" }) ?? giveFocus(el);
  if (obstacle) return refuse(obstacle);
  if (purpose === "replace" && before.kind === "whole") return before;
  const drawn = editorServedBy(el) !== null;
  // A date's segment is editable too, but takes its keys for steps.
  const wholeEditor = drawn || (isEditingHost(el) && el.role !== "spinbutton");
  // In a block that is empty or all selected, select-all goes on to the whole document.
  const selectsAll = purpose === "replace" && wholeEditor && (drawn || hasContent(el));
  if (selectsAll && !drawn) getSelection()?.modify("move", "forward", "character");
  else if (purpose === "replace" && /line|editor/.test(before.kind)) selectContentsOf(el);
  if (purpose === "append" && !before.focused && /line|editor/.test(before.kind) && !editorServedBy(el)) {
    // Unlike setSelectionRange, this also works in email and number fields.
    if (before.kind === "editor" && !isEditingHost(el)) getSelection()?.collapse(el, el.childNodes.length);
    else getSelection()?.modify("move", "forward", "documentboundary");
  }
  const beforeReplacing = () => {
    selectContentsOf(el); // A masked field may move its caret a moment after it gets the focus.
    if (text) releaseKeyAfterInput(el);
  };
  if (guard) guardKeys(el, purpose === "replace" && before.kind.startsWith("line") ? beforeReplacing : undefined);
  return { ...before, guarded: guard, drawn, selectsAll, pastes: drawn || (text.includes("\n") && losesInsertedLines(el)) };
}

/** @param {Element} target */
function keepsFocus(target) {
  return focusedElement() !== document.body && (holdsFocus(controlFor(target)) || holdsFocus(target));
}

/** @param {Element} target */
function takeFocusFrom(target) {
  const focused = focusedElement();
  const had = keepsFocus(target) || fitsCss(target, "html,body");
  if (had && (focused instanceof HTMLElement || focused instanceof SVGElement)) focused.blur();
  return had;
}

/** @param {Element} target */
function selectTextOf(target) {
  const el = target instanceof HTMLLabelElement ? controlFor(target) : target;
  if (!isVisible(el)) return { obstacle: { why: "is not visible" } };
  if (!spotsOn(el, [0.5]).length) el.scrollIntoView({ block: "center", behavior: "instant" });
  const editable = /line|editor/.test(kindOfControl(el));
  if (editable) giveFocus(el);
  else if (!holdsFocus(el)) takeFocusFrom(document.documentElement);
  selectContentsOf(el);
  return (editable ? valueOfControl(el) : String(getSelection())) ? {} : { obstacle: { why: "has no text that can be selected", final: true, hint: "`get text` reads it without selecting" } };
}

/** Describes where keys go. */
function keyReceiver() {
  const el = focusedElement();
  const takesText = el !== null && /line|editor|whole/.test(kindOfControl(el));
  return el && (takesText || !fitsCss(el, "html,body")) ? { element: elementInfo(el), secret: holdsSecret(el), takesText } : {};
}
