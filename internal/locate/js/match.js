// The steps of a plan, by Playwright's rules. The types mirror those of the Go package target.

/** @typedef {{mode: string, text: string, ignoreCase?: boolean, flags?: string}} TextMatch */

/**
 * @typedef {object} PlanStep
 * @property {string} kind
 * @property {CssCompound[][]} css
 * @property {string} value
 * @property {TextMatch} match
 * @property {TextMatch} [description]
 * @property {Record<string, string>} [states]
 * @property {boolean} [includeHidden]
 * @property {number} [index]
 * @property {boolean} [not]
 * @property {PlanStep[]} inner
 */

/** @typedef {Element | Document} SearchScope */

/**
 * @param {TextMatch} match
 * @returns {(text: string) => boolean}
 */
function compileMatch(match) {
  if (match.mode === "regexp") {
    const pattern = new RegExp(match.text, match.flags);
    return (text) => text.search(pattern) >= 0;
  }
  const fold = (/** @type {string} */ text) => (match.ignoreCase ? squeezeSpace(text).toLowerCase() : squeezeSpace(text));
  const wanted = fold(match.text);
  switch (match.mode) {
    case "contains":
      return (text) => fold(text).includes(wanted);
    case "prefix":
      return (text) => fold(text).startsWith(wanted);
    case "suffix":
      return (text) => fold(text).endsWith(wanted);
  }
  return (text) => fold(text) === wanted;
}

/** @param {Node} node */
function holdsNoText(node) {
  return node === document.head || (node instanceof Element && tagsWithoutText.has(node.localName));
}

/** @param {Node} node */
function buttonValueOf(node) {
  return node instanceof HTMLInputElement && ["submit", "button", "reset"].includes(node.type) ? node.value : null;
}

/**
 * All the text in node, shown or not, with that of its shadow tree last.
 * @param {Element | ShadowRoot} node
 * @returns {string}
 */
function wholeText(node) {
  if (holdsNoText(node)) return "";
  let text = buttonValueOf(node) ?? "";
  for (let child = node.firstChild; child; child = child.nextSibling) {
    if (child instanceof Text) text += child.data;
    else if (child instanceof Element) text += remembered(wholeText, child);
  }
  return node instanceof Element && node.shadowRoot ? text + remembered(wholeText, node.shadowRoot) : text;
}

/**
 * The runs of text between the child elements of el.
 * @param {Element} el
 */
function ownTexts(el) {
  const runs = [buttonValueOf(el) ?? ""];
  for (const child of el.childNodes) {
    if (child instanceof Text) runs[runs.length - 1] += child.data;
    else if (child instanceof Element) runs.push("");
  }
  return runs.filter((run) => run || runs.length === 1);
}

/**
 * @param {Element | ShadowRoot} node
 * @param {TextMatch} match
 */
function containsText(node, match) {
  return !holdsNoText(node) && node.parentNode !== document.head && remembered(compileMatch, match)(remembered(wholeText, node));
}

/**
 * Whether el is the smallest element with the text.
 * @param {Element} el
 * @param {TextMatch} match
 */
function isSmallestWithText(el, match) {
  if (match.mode === "own") {
    return !holdsNoText(el) && el.parentNode !== document.head && ownTexts(el).some(remembered(compileMatch, match));
  }
  if (!containsText(el, match)) return false;
  for (let child = el.firstElementChild; child; child = child.nextElementSibling) {
    if (containsText(child, match)) return false;
  }
  return !el.shadowRoot || !containsText(el.shadowRoot, match);
}

/**
 * @param {SearchScope} scope
 * @param {TextMatch} match
 */
function searchByText(scope, match) {
  // Where a text is absent, it is absent from every element inside. No such rule holds for a pattern.
  const part = match.mode === "regexp" ? null : { ...match, mode: "contains" };
  /** @type {Element[]} */
  const found = [];
  const descend = (/** @type {ParentNode} */ parent, /** @type {ShadowRoot[]} */ shadows) => {
    if (parent instanceof Element) {
      if (holdsNoText(parent) || (part && !containsText(parent, part))) return;
      if (isSmallestWithText(parent, match)) found.push(parent);
      if (parent.shadowRoot) shadows.push(parent.shadowRoot);
    }
    for (let child = parent.firstElementChild; child; child = child.nextElementSibling) descend(child, shadows);
  };
  const searchTree = (/** @type {ParentNode} */ root) => {
    /** @type {ShadowRoot[]} */
    const shadows = [];
    descend(root, shadows);
    shadows.forEach(searchTree);
  };
  searchTree(scope);
  return found;
}

/** @param {Element} el */
function labelTextsOf(el) {
  const named = elementsNamedBy(el, "aria-labelledby");
  const own = el.getAttribute("aria-label");
  if (!named.length && own?.trim()) return [own];
  return (named.length ? named : labelsOf(el)).map((label) => remembered(wholeText, label));
}

/**
 * @param {SearchScope} scope
 * @param {PlanStep} step
 */
function searchByRole(scope, step) {
  const role = step.value;
  const states = Object.entries(step.states ?? {});
  const named = step.match && remembered(compileMatch, step.match);
  const described = step.description && remembered(compileMatch, step.description);
  const tags = isPresentational(role) ? "*" : tagsOfRole.get(role);
  return queryThroughShadows(scope, tags ? tags + ",[role]" : "[role]").filter(
    (el) =>
      roleOf(el) === role &&
      states.every(([state, wanted]) => ariaStateOf(el, state) === wanted) &&
      (!named || named(nameOf(el, step.includeHidden, role))) &&
      (!described || described(descriptionOf(el, step.includeHidden))) &&
      (step.includeHidden || !isHiddenFromAria(el)),
  );
}

/**
 * @param {SearchScope} scope
 * @param {string} path
 */
function searchByXPath(scope, path) {
  const relative = scope !== document && path.startsWith("/") ? "." + path : path;
  const result = document.evaluate(relative, scope, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  return Array.from({ length: result.snapshotLength }, (_, i) => result.snapshotItem(i)).filter((node) => node instanceof Element);
}

/**
 * @param {SearchScope} scope
 * @param {PlanStep} step
 * @returns {Element[]}
 */
function searchInside(scope, step) {
  switch (step.kind) {
    case "css":
      return searchByCss(scope, step.css);
    case "xpath":
      return searchByXPath(scope, step.value);
    case "text":
      return searchByText(scope, step.match);
    case "role":
      return searchByRole(scope, step);
    case "chain":
      return applySteps(scope, step.inner);
  }
  const test = remembered(compileMatch, step.match);
  if (step.kind === "label") {
    const labelled = "[aria-label],[aria-labelledby],button,input,meter,output,progress,select,textarea";
    return queryThroughShadows(scope, labelled).filter((el) => labelTextsOf(el).some(test));
  }
  return queryThroughShadows(scope, `[${step.value}]`).filter((el) => test(el.getAttribute(step.value) ?? ""));
}

const searchingSteps = wordSet("css xpath text role label attribute chain");

/**
 * @param {SearchScope[]} current
 * @param {PlanStep} step
 * @param {SearchScope} origin Where the chain began, which is where the other side of `and` and `or` begins.
 * @returns {Element[]}
 */
function applyStep(current, step, origin) {
  if (searchingSteps.has(step.kind)) {
    return current.length === 1 ? searchInside(current[0], step) : [...new Set(current.flatMap((scope) => searchInside(scope, step)))];
  }
  const elements = current.filter((scope) => scope instanceof Element);
  const keep = (/** @type {(el: Element) => boolean} */ test) => elements.filter((el) => test(el) === !step.not);
  switch (step.kind) {
    case "nth": {
      const el = elements.at(step.index ?? 0);
      return el ? [el] : [];
    }
    case "visible":
      return keep(isVisible);
    case "hasText":
      return keep((el) => containsText(el, step.match));
    case "has":
      return keep((el) => applySteps(el, step.inner).length > 0);
    case "and": {
      const others = new Set(applySteps(origin, step.inner));
      return keep((el) => others.has(el));
    }
    case "or":
      return sortedBy(treePositions, [...elements, ...applySteps(origin, step.inner)]);
  }
  throw new Error(`unknown step ${step.kind}`);
}

/**
 * @param {SearchScope} origin
 * @param {PlanStep[]} steps
 * @returns {Element[]}
 */
function applySteps(origin, steps) {
  return steps.slice(1).reduce((current, step) => applyStep(current, step, origin), applyStep([origin], steps[0], origin));
}
