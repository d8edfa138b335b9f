// Reads one property of an element. A reader answers {value}, {text} where that may be long, or {unfit} with why el has no such property.

/**
 * @param {Element} el
 * @param {string} what
 * @param {string[] | null} names The attribute, or the style properties.
 * @returns {{value: unknown} | {text: string} | {unfit: string, element: ElementInfo}}
 */
function readProperty(el, what, names) {
  const control = el instanceof HTMLLabelElement ? (el.control ?? el) : el;
  const unfit = (/** @type {string} */ why) => ({ unfit: why, element: elementInfo(el) });
  switch (what) {
    case "text":
      return { text: visibleTextOf(el) };
    case "html":
      return { text: el.innerHTML };
    case "attr":
      return { value: el.getAttribute(names?.[0] ?? "") };
    case "box":
      return { value: boxInFrame(el) };
    case "visible":
    case "hidden":
      return { value: isVisible(el) === (what === "visible") };
    case "enabled":
    case "disabled":
      return { value: isDisabledControl(control) === (what === "disabled") };
    case "editable": {
      const takesText = fitsCss(control, ":read-write,select,input:not([type=button],[type=submit],[type=reset],[type=image])");
      return { value: takesText && !isDisabledControl(control) && !isReadOnlyControl(control) };
    }
    case "checked": {
      const state = checkedStateOf(control);
      return state ? { value: state === "true" } : unfit("is no checkbox, radio button or switch");
    }
    case "value": {
      const value = currentValueOf(control);
      return value === null ? unfit("is no field, so it has no value") : { value };
    }
  }
  const style = getComputedStyle(el);
  const properties = names?.length ? names.map(cssPropertyName) : [...style];
  const unknown = properties.find((name) => !name.startsWith("--") && !CSS.supports(name, "inherit"));
  if (unknown && names?.length) return unfit(`has no style ${JSON.stringify(unknown)}: CSS has no such property`);
  return { value: properties.map((name) => [name, style.getPropertyValue(name)]) };
}

/** @param {string} name */
function cssPropertyName(name) {
  return name.startsWith("--") ? name : name.replace(/(?<=[a-z])[A-Z]/g, (capital) => "-" + capital).toLowerCase();
}

/** @param {Element} el */
function currentValueOf(el) {
  const editor = editorServedBy(el);
  if (editor) return drawnTextOf(editor);
  if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map((option) => option.value).join("\n");
  if (fitsCss(el, "input,textarea,output,option,progress,meter")) return String(Reflect.get(el, "value"));
  if (el.ariaValueNow !== null) return el.ariaValueNow;
  const holdsText = fitsCss(el, ":read-write") || ["textbox", "searchbox", "combobox"].includes(roleOf(el));
  return holdsText ? visibleTextOf(el) : null;
}

/**
 * innerText, but through shadow roots, which innerText does not enter.
 * @param {Element} el
 */
function visibleTextOf(el) {
  if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) return el.value;
  const composed = shadowRootsIn(el).length > 0 || el.localName === "slot" || el.getElementsByTagName("slot").length > 0;
  if (!composed) return el instanceof HTMLElement ? el.innerText : el.textContent;
  let text = "";
  const add = (/** @type {Element} */ inner, /** @type {Sight} */ outer) => {
    const sight = sightOf(inner, outer);
    if (!sight) return;
    const gap = { inline: "", spaced: " ", block: "\n" }[sight.flow];
    text += gap;
    eachSeenChild(inner, (child) => add(child, sight), (data) => {
      if (sight.shown) text += sight.keepsSpace ? data : data.replace(/\s+/g, " ");
    });
    text += gap;
  };
  add(el, outermostSight);
  return text.split("\n").map(squeezeSpace).filter(Boolean).join("\n");
}
