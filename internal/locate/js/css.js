// CSS through open shadow roots. A selector is followed from left to right, a set of elements at a time,
// so no element is tried twice for one compound.

/** @typedef {{name: string, match: TextMatch, css: CssCompound[][], index: number}} CssPseudo */
/** @typedef {{combinator: string, native: string, scope?: boolean, pseudos?: CssPseudo[]}} CssCompound */

/**
 * @param {SearchScope} scope
 * @param {CssCompound[][]} selectors
 * @returns {Element[]}
 */
function searchByCss(scope, selectors) {
  const found = selectors.flatMap((selector) => followSelector(scope, selector));
  if (selectors.length > 1) return sortedBy(treePositions, found);
  return selectors[0].length > 1 ? sortedBy(searchPositions, found) : found;
}

/**
 * @param {SearchScope} scope
 * @param {CssCompound[]} selector
 */
function followSelector(scope, selector) {
  const scopeElement = scope instanceof Element ? scope : document.documentElement;
  /** @type {Element[]} */
  let current = [];
  for (const [i, compound] of selector.entries()) {
    const reached = compound.scope
      ? [scopeElement].filter((el) => fitsCss(el, compound.native))
      : followCombinator(i ? current : [compound.combinator === " " ? scope : scopeElement], compound);
    const pseudos = compound.pseudos;
    current = pseudos ? reached.filter((el) => pseudos.every((pseudo) => matchesPseudo(el, pseudo))) : reached;
  }
  return current;
}

/**
 * @param {SearchScope[]} from
 * @param {CssCompound} compound
 * @returns {Element[]}
 */
function followCombinator(from, { combinator, native }) {
  if (combinator === " ") return outermostOf(from).flatMap((scope) => queryThroughShadows(scope, native));
  /** @type {Set<Element>} */
  const reached = new Set();
  for (const el of /** @type {Element[]} */ (from)) {
    if (combinator === ">") {
      for (const child of [...childElementsOf(el), ...(el.shadowRoot?.children ?? [])]) reached.add(child);
      continue;
    }
    for (let next = el.nextElementSibling; next && !reached.has(next); next = next.nextElementSibling) {
      reached.add(next);
      if (combinator === "+") break;
    }
  }
  return [...reached].filter((el) => fitsCss(el, native));
}

/** @param {SearchScope[]} scopes */
function outermostOf(scopes) {
  if (scopes.length < 2) return scopes;
  const all = new Set(scopes);
  return scopes.filter((scope) => {
    let outer = parentOrHost(scope);
    while (outer && !all.has(outer)) outer = parentOrHost(outer);
    return !outer;
  });
}

/**
 * @param {Element} el
 * @param {CssPseudo} pseudo
 * @returns {boolean}
 */
function matchesPseudo(el, pseudo) {
  switch (pseudo.name) {
    case "visible":
      return isVisible(el);
    case "has-text":
      return containsText(el, pseudo.match);
    case "text":
      return isSmallestWithText(el, pseudo.match);
    case "has":
      return pseudo.css.some((selector) => followSelector(el, selector).length > 0);
  }
  return remembered(elementsOfPseudo, pseudo).has(el) !== (pseudo.name === "not");
}

/**
 * All that the argument of :is(), :not() or :nth-match() stands for.
 * @param {CssPseudo} pseudo
 */
function elementsOfPseudo(pseudo) {
  const all = searchByCss(document, pseudo.css);
  return new Set(pseudo.name === "nth-match" ? all.slice(pseudo.index - 1, pseudo.index) : all);
}

/**
 * Sorts elements and drops repeats.
 * @param {(root: Document) => Map<Element, number>} order
 * @param {Element[]} elements
 */
function sortedBy(order, elements) {
  const unique = [...new Set(elements)];
  if (unique.length < 2) return unique;
  const positions = remembered(order, document);
  return unique.sort((a, b) => (positions.get(a) ?? 0) - (positions.get(b) ?? 0));
}

/**
 * The order of one selector's matches: shadow trees come after the whole tree of their hosts.
 * @param {Document} root
 */
function searchPositions(root) {
  /** @type {Map<Element, number>} */
  const positions = new Map();
  queryThroughShadows(root, "*").forEach((el, i) => positions.set(el, i));
  return positions;
}

/**
 * The order of a union: a shadow tree comes right after its host's children.
 * @param {Document} root
 */
function treePositions(root) {
  /** @type {Map<Element, number>} */
  const positions = new Map();
  const addChildren = (/** @type {ParentNode} */ parent) => {
    for (let el = parent.firstElementChild; el; el = el.nextElementSibling) {
      positions.set(el, positions.size);
      addChildren(el);
      if (el.shadowRoot) addChildren(el.shadowRoot);
    }
  };
  addChildren(root);
  return positions;
}
