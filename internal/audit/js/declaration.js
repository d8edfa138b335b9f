/** @typedef {{property: string, value: string, file: string}} AuditDeclaration */
/** @typedef {{selector: string, style: CSSStyleDeclaration, file: string, layered: boolean}} AuditStyleRule */
/** @typedef {(box: AuditBox, property: string) => AuditDeclaration | undefined} AuditDeclared */

/**
 * Makes the function that finds which of the page's declarations gives a box a property.
 * @returns {AuditDeclared}
 */
function auditDeclarations() {
  /** @type {Map<Node, AuditStyleRule[]>} */
  const rulesByRoot = new Map();

  /** @type {AuditDeclared} */
  const declared = (box, property) => {
    const { el } = box;
    const root = /** @type {Document | ShadowRoot} */ (el.getRootNode());
    const rules = rulesByRoot.get(root) ?? auditStyleRules(root);
    rulesByRoot.set(root, rules);
    const winner = auditWinningRule(el, property, rules);
    const value = winner?.style.getPropertyValue(property) ?? '';
    if (winner && value !== 'inherit') {
      return auditIsInForce(box, property, value) ? { property, value, file: winner.file } : undefined;
    }
    const { parent } = box;
    const inherits = ['color', 'font-size', 'white-space'].includes(property) &&
      parent?.style.getPropertyValue(property) === box.style.getPropertyValue(property);
    return parent && inherits ? declared(parent, property) : undefined;
  };
  return declared;
}

/**
 * @param {Element} el
 * @param {string} property
 * @param {AuditStyleRule[]} rules in source order
 * @returns {{style: CSSStyleDeclaration, file: string} | undefined}
 */
function auditWinningRule(el, property, rules) {
  const [unlayered, inline, important] = [1e7, 1e8, 1e9];
  let winner;
  let best = -1;
  if (el instanceof HTMLElement && el.style.getPropertyValue(property)) {
    winner = { style: el.style, file: 'style attribute' };
    best = inline + (el.style.getPropertyPriority(property) ? important : 0);
  }
  for (const rule of rules) {
    if (!rule.style.getPropertyValue(property) || !auditMatches(el, rule.selector)) continue;
    const weight = auditSpecificity(el, rule.selector) + (rule.layered ? 0 : unlayered) +
      (rule.style.getPropertyPriority(property) ? important : 0);
    if (weight >= best) [winner, best] = [rule, weight];
  }
  return winner;
}

/**
 * A sheet that cannot be read may override the rule found, and a plain value shows whether one did.
 * @param {AuditBox} box
 * @param {string} property
 * @param {string} value
 */
function auditIsInForce(box, property, value) {
  return !/^([\d.]+px|rgba?\([\d., ]+\))$/.test(value) || String(box.el.computedStyleMap().get(property)) === value;
}

/**
 * @param {Element} el
 * @param {string} selector
 */
function auditMatches(el, selector) {
  try {
    return el.matches(selector);
  } catch {
    return false; // A namespace prefix means something only inside its sheet.
  }
}

/**
 * The specificity of the heaviest part of a selector list that matches. The parts of :is() and :not() are added up.
 * @param {Element} el
 * @param {string} list
 */
function auditSpecificity(el, list) {
  const parts = list.match(/(?:\((?:[^()]|\([^()]*\))*\)|\[[^\]]*\]|[^,])+/g) ?? [];
  return Math.max(0, ...parts.filter((part) => auditMatches(el, part)).map((part) => {
    const bare = part.replace(/\\./g, '_').replace(/:where\((?:[^()]|\([^()]*\))*\)|:(?:is|not|has)\b/g, '').replace(/\[[^\]]*\]/g, '._');
    /** @param {RegExp} pattern */
    const count = (pattern) => bare.match(pattern)?.length ?? 0;
    return count(/#/g) * 1e4 + count(/[.:]/g) * 1e2 + count(/(^|[\s>+~(])[a-z]/gi);
  }));
}

/**
 * The style rules that apply at the current width.
 * @param {Document | ShadowRoot} root
 */
function auditStyleRules(root) {
  /** @type {AuditStyleRule[]} */
  const found = [];
  /**
   * @param {CSSRuleList} rules
   * @param {Omit<AuditStyleRule, 'style'>} outer
   */
  const addRules = (rules, outer) => {
    for (const rule of rules) {
      if (rule instanceof CSSStyleRule) {
        const selector = outer.selector ? rule.selectorText.replaceAll('&', `:is(${outer.selector})`) : rule.selectorText;
        found.push({ ...outer, selector, style: rule.style });
        if (rule.cssRules.length) addRules(rule.cssRules, { ...outer, selector });
      } else if (rule instanceof CSSImportRule) {
        if (rule.styleSheet && matchMedia(rule.media.mediaText).matches) addSheet(rule.styleSheet);
      } else if (rule instanceof CSSLayerBlockRule) {
        addRules(rule.cssRules, { ...outer, layered: true });
      } else if (rule instanceof CSSMediaRule ? matchMedia(rule.conditionText).matches
        : rule instanceof CSSSupportsRule && CSS.supports(rule.conditionText)) {
        addRules(/** @type {CSSGroupingRule} */ (rule).cssRules, outer);
      } else if (outer.selector && 'style' in rule) {
        found.push({ ...outer, style: /** @type {CSSStyleDeclaration} */ (rule.style) });
      }
    }
  };
  /** @param {CSSStyleSheet} sheet */
  const addSheet = (sheet) => {
    if (sheet.disabled || !matchMedia(sheet.media.mediaText).matches) return;
    try {
      addRules(sheet.cssRules, { selector: '', file: auditSheetName(sheet), layered: false });
    } catch {
      // Another origin's sheet cannot be read.
    }
  };
  [...root.styleSheets, ...root.adoptedStyleSheets].forEach(addSheet);
  return found;
}

/** @param {CSSStyleSheet} sheet */
function auditSheetName({ href, ownerNode }) {
  const source = ownerNode instanceof Element && ownerNode.getAttribute('data-vite-dev-id');
  if (source) return source.split('?')[0].replace(/^.*\/(?=src\/)/, '');
  return href?.startsWith('http') ? new URL(href).pathname : '<style>';
}
