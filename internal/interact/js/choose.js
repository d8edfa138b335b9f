// Finds the options of native selects, ARIA lists and radio groups.

/** A name may have more than the label, such as an icon's. @typedef {{el: Element, label: string, name?: string, value: string | null, index: number}} Choice */

/**
 * The one option that a text names. Letter case counts unless no option fits with it.
 * @param {Choice[]} choices
 * @param {string} text
 * @param {string} by
 * @returns {{choice?: Choice, obstacle?: Obstacle & {code: string}}}
 */
function matchChoice(choices, text, by) {
  const fitting = (/** @type {(word: string) => string} */ fold) =>
    choices.filter(({ label, name = label, value, index }) =>
      by === "index"
        ? index === Number(text)
        : (by !== "label" && value !== null && fold(value) === fold(text)) || (by !== "value" && [label, name].map(fold).includes(fold(squeezeSpace(text)))),
    );
  let found = fitting((word) => word.normalize());
  if (!found.length) found = fitting((word) => word.normalize().toLowerCase());
  // A list may repeat its favourites at the top.
  if (found.every(({ label, value }) => value !== null && label === found[0].label && value === found[0].value)) found = found.slice(0, 1);
  if (found.length < 2) return { choice: found[0] };
  const why = `has ${found.length} options that fit ${JSON.stringify(text)}: ${found.slice(0, 5).map((c) => `${describeChoice(c)} at index ${c.index}`).join(", ")}`;
  return { obstacle: { why, final: true, code: "ambiguous", hint: "say which with --by value, --by label or --by index" } };
}

/** @param {Choice} choice */
function describeChoice({ label, value }) {
  return JSON.stringify(label.slice(0, 80)) + (value !== null && value !== label ? ` (value ${JSON.stringify(value.slice(0, 80))})` : "");
}

/**
 * Lists the options for an error, those like the text first.
 * @param {Choice[]} choices
 * @param {string} text
 */
function listChoices(choices, text) {
  const like = (/** @type {Choice} */ { label }) => Number(label.toLowerCase().includes(text.toLowerCase().slice(0, 3)));
  const first = choices.toSorted((a, b) => like(b) - like(a)).slice(0, 12);
  return first.map(describeChoice).join(", ") + (choices.length > first.length ? ` and ${choices.length - first.length} more` : "");
}

/** @typedef {{values: string[] | null, by: string, force: boolean}} ChoiceRequest */

/**
 * Finds the options in a native select or datalist, whose own popup takes no input from outside, and sets those of
 * a select if asked to. Any other control is only described.
 * @param {Element} target
 * @param {ChoiceRequest} request
 * @param {boolean} commit
 */
function chooseNatively(target, { values, by, force }, commit) {
  const el = controlFor(target);
  const widget = el instanceof HTMLSelectElement && isBackingField(el) ? widgetBackedBy(el) : undefined;
  const control = { ...readControl(target), widget: widget && elementInfo(widget), widgetShows: widget && shownChoiceOf(widget) };
  if (!(el instanceof HTMLSelectElement || el instanceof HTMLInputElement)) return control;
  const options = el instanceof HTMLSelectElement ? el.options : el.list?.options;
  if (!options) return control;
  const refuse = (/** @type {Obstacle & {code?: string}} */ obstacle) => ({ ...control, obstacle });
  if (!el.multiple && values && values.length > 1) return refuse({ why: "takes only one option", final: true, hint: "give one value" });
  const blocked = obstacleToUsing(el, { force });
  if (blocked) return refuse(blocked);
  const choices = [...options].map((option, index) => ({ el: option, label: squeezeSpace(option.label), value: option.value, index }));
  /** @type {Set<Element>} */
  const wanted = new Set();
  for (const text of values ?? []) {
    const { choice, obstacle } = matchChoice(choices, text, by);
    if (obstacle) return refuse(obstacle);
    if (!choice && widget) return { ...control, unlisted: true };
    if (!choice) return refuse({ why: `has no option ${JSON.stringify(text)}`, code: "not_found", hint: `its options are: ${listChoices(choices, text)}` });
    if (fitsCss(choice.el, ":disabled")) return refuse({ why: `has the option ${describeChoice(choice)} disabled`, hint: "choose another" });
    wanted.add(choice.el);
  }
  if (el instanceof HTMLInputElement) return { ...control, suggestion: choices.find((choice) => wanted.has(choice.el))?.value ?? "" };
  if (!commit) return control;
  const blank = !wanted.size && !el.multiple && choices.find(({ value }) => value === "");
  if (blank) wanted.add(blank.el);
  const changes = choices.some((choice) => choice.el.selected !== wanted.has(choice.el));
  if (changes) {
    el.focus({ preventScroll: true });
    el.selectedIndex = -1;
    for (const choice of choices) if (wanted.has(choice.el)) choice.el.selected = true;
    // The page may undo the choice at once, so it is noted first.
    const chosen = nativeChoiceOf(el);
    announceChange(el);
    return { ...control, chosen, changed: true };
  }
  return { ...control, chosen: nativeChoiceOf(el) };
}

/** @param {Element} target */
function nativeChoiceOf(target) {
  const el = /** @type {HTMLSelectElement} */ (controlFor(target));
  return { values: [...el.selectedOptions].map((option) => option.value), labels: [...el.selectedOptions].map((option) => squeezeSpace(option.label)) };
}

const optionSelector = "[role=option],[role=menuitem],[role=menuitemradio],[role=menuitemcheckbox],[role=treeitem],[role=radio],input[type=radio]";
const plainOption = "[role=listbox] > li:not([role]),li[class*=result]:not([class*=no-result],[class*=group]),li[class*=select][class*=item]";
const popupSelector = "[role=listbox]:not(input),[role=menu],[role=tree]";

/** The lists that showed before a control was opened, and so are not its own. @type {Element[]} */
let listsOfOthers = [];

/**
 * The element that holds a control's options, where they show.
 * @param {Element} el
 */
function listOf(el) {
  if (!dropsDown(el) && fitsCss(el, "[role=listbox]:not(input),[role=radiogroup],:not([role=combobox],[aria-haspopup]):has(input[type=radio])")) return el;
  if (el.ariaExpanded === "false") return undefined;
  const named = ["aria-controls", "aria-owns"].flatMap((attribute) => elementsNamedBy(el, attribute)).find(isRendered);
  // A virtual list may keep an empty box for screen readers beside the options that show.
  if (named) return closestRendered(named, isVisible) ?? undefined;
  return listsShowingFor(el).findLast((list) => !listsOfOthers.includes(list));
}

/**
 * Whether a listbox is in truth a closed box, with its options in a popup inside it.
 * @param {Element} el
 */
function dropsDown(el) {
  const option = el.ariaExpanded ? el.querySelector("[role=option]") : null;
  return option !== null && closestRendered(renderedParent(option), (holder) => holder === el || isFloating(holder)) !== el;
}

/**
 * The lists that may be a control's, the likeliest last.
 * @param {Element} el
 */
function listsShowingFor(el) {
  const layer = layerHangingOn(el);
  return [...(layer && choicesIn(layer).length ? [layer] : []), ...queryThroughShadows(document, popupSelector).filter(isVisible)];
}

/**
 * @param {Element} el
 * @param {RegExp} pattern
 */
function hasClassLike(el, pattern) {
  return [...el.classList].some((name) => pattern.test(name));
}

/** Some lists put an option's state into its name. */
const stateWords = /^(not )?selected, |,? (not )?selected$/i;

/**
 * @param {Element} list
 * @returns {Choice[]}
 */
function choicesIn(list) {
  const takesRoom = (/** @type {Element} */ option) => surfacesOf(option).some(isVisible);
  const declared = renderedMatches(list, optionSelector).filter((option) => !isBackingField(option) && !fitsCss(option, "[role=option] input"));
  let options = declared.filter(takesRoom);
  if (!options.length && list !== document.body) {
    const parts = renderedMatches(list, "*").filter((el) => (hasClassLike(el, /(^|[-_])option$/) || fitsCss(el, plainOption)) && isVisible(el));
    options = parts.filter((el, i) => !el.contains(parts[i + 1] ?? null));
  }
  // The hidden options beside a virtual list have the value as their text.
  const values = new Map(declared.map((option) => [option.ariaLabel, option.textContent]));
  return options.map((el, i) => {
    const [name, text] = [nameOf(el, false, "option"), squeezeSpace(el.textContent)];
    // A tick before the text, or what CSS writes behind it, such as "Press enter to select", comes and goes.
    const label = !name || (text && name.includes(text) && !el.hasAttribute("aria-label")) || name === text ? text : name.replace(stateWords, "");
    const value = el.getAttribute("data-value") ?? el.getAttribute("value") ?? (declared.includes(el) ? null : (values.get(label) ?? null));
    return { el, label, name: name || label, value, index: el.ariaPosInSet ? Number(el.ariaPosInSet) - 1 : i };
  });
}

/** @param {Element} option */
function isChosen(option) {
  if (option.role === "option" && option.ariaChecked) return option.ariaChecked === "true"; // aria-selected is then the highlight.
  return fitsCss(option, "[aria-selected=true],[role=option]:has(input:checked)") || checkedStateOf(option) === "true" || hasClassLike(option, option.role ? /option-+(is-)?selected$/ : /(^|[-_])selected$/);
}

/**
 * The pane in which a list's options scroll.
 * @param {Element} list
 * @param {Choice[]} choices
 */
function paneOfList(list, choices) {
  const clips = (/** @type {Element} */ el) => scrollRoomOf(el, "y") > 4 && getComputedStyle(el).overflowY !== "visible";
  const pane = choices.length ? closestRendered(renderedParent(choices[0].el), clips) : null;
  return pane && (rendersInside(list, pane) || (pane === renderedParent(list) && !fitsCss(pane, "html,body"))) ? pane : null;
}

/**
 * Whether a pane draws only the options near its window.
 * @param {Element} pane
 * @param {Choice[]} choices
 */
function isVirtualPane(pane, choices) {
  return choices[choices.length - 1].el.getBoundingClientRect().bottom - choices[0].el.getBoundingClientRect().top < pane.scrollHeight - 60;
}

/**
 * Describes a control's list, and looks in it for an option or, with no text, for one that is chosen but not among keep.
 * @param {Element} el
 * @param {{text?: string, by?: string, keep?: string[], opening?: boolean}} request
 */
function surveyList(el, { text, by = "", keep, opening }) {
  // A field that has the focus may have opened its list without saying so.
  const mayBeOwn = (/** @type {Element} */ other) => !el.ariaExpanded && holdsFocus(el) && isFloating(other);
  if (opening) listsOfOthers = el.ariaExpanded === "true" ? [] : listsShowingFor(el).filter((other) => !mayBeOwn(other));
  const list = listOf(el);
  const choices = list ? withStillDom(() => choicesIn(list)) : [];
  const pane = list && paneOfList(list, choices);
  const virtual = Boolean(pane && isVirtualPane(pane, choices));
  const shown = shownChoiceOf(el);
  // Some lists mark the option under the cursor as selected.
  const chosen = (/** @type {Choice} */ c) => isChosen(c.el) && (list === el || c.el.ariaChecked === "true" || !hasClassLike(c.el, /highlighted$/) || shown.some((piece) => piece.text === c.label));
  const marked = choices.filter(chosen).map((c) => c.label);
  const survey = {
    open: Boolean(list) || el.ariaExpanded === "true",
    inline: list === el,
    empty: !choices.length,
    scrolls: Boolean(pane),
    virtual,
    searchable: Boolean(searchFieldOf(el, list)),
    multiple: Boolean(list && fitsCss(list, "[aria-multiselectable=true],:has([aria-multiselectable=true])")) || hasClassLike(faceOf(el), /multi/) || marked.length > 1 || Boolean(choices[0] && fitsCss(choices[0].el, "[role=menuitemcheckbox],:has([type=checkbox])")),
    marked,
    highlighted: elementsNamedBy(el, "aria-activedescendant").some((option) => !isChosen(option)),
    inDialog: isInDialog(el),
    shown,
    labels: choices.slice(0, 1000).map((c) => c.label),
    options: listChoices(choices, text ?? ""),
  };
  if (virtual && by === "index" && !choices[0].el.ariaPosInSet) {
    return { ...survey, obstacle: { why: "draws only some of its options, so their indexes are unknown", final: true, hint: "name the option by its label" } };
  }
  const unwanted = () => ({ choice: choices.find((c) => keep && chosen(c) && !keep.includes(c.label)), obstacle: undefined });
  const { choice, obstacle } = text === undefined ? unwanted() : matchChoice(choices, text, by);
  if (!choice) return { ...survey, obstacle };
  const disabled = hasClassLike(choice.el, choice.el.role ? /option-+(is-)?disabled$/ : /(^|[-_])disabled($|-result)/) || isDisabledControl(choice.el);
  if (disabled && text !== undefined) return { ...survey, obstacle: { why: `has the option ${describeChoice(choice)} disabled`, final: true, hint: "choose another" } };
  return { ...survey, option: elementInfo(choice.el), label: choice.label, chosen: chosen(choice) };
}

/**
 * The field that filters a list: the control itself, or one that took the focus as the list opened.
 * @param {Element} el
 * @param {Element | undefined} list
 */
function searchFieldOf(el, list) {
  const focused = focusedElement();
  const filters = focused && focused !== el && list && list !== el && (rendersInside(renderedParent(list) ?? list, focused) || elementsNamedBy(focused, "aria-controls").includes(list));
  const field = filters ? focused : el;
  return field instanceof HTMLInputElement && kindOfControl(field) === "line" && !field.readOnly ? field : null;
}

/** @param {Element} el */
function searchFieldInfo(el) {
  return elementInfo(searchFieldOf(el, listOf(el)) ?? el);
}

/**
 * Moves a virtual list to its start or on by a window, and any other to its end. It reports whether the list moved.
 * @param {Element} el
 * @param {boolean} rewind
 */
function turnList(el, rewind) {
  const list = listOf(el);
  const choices = list ? withStillDom(() => choicesIn(list)) : [];
  const pane = list && paneOfList(list, choices);
  if (!pane) return false;
  const before = pane.scrollTop;
  const next = rewind ? 0 : before + pane.clientHeight;
  pane.scrollTo({ top: isVirtualPane(pane, choices) ? next : pane.scrollHeight, behavior: "instant" });
  return pane.scrollTop !== before;
}
