// The text that CSS puts before and after an element.

/**
 * The text of a pseudo-element: the strings of its `content`, or of the alternative after a slash.
 * @param {Element} el
 * @param {string} pseudo
 */
function generatedText(el, pseudo) {
  const style = getComputedStyle(el, pseudo);
  const content = style.content;
  if (content === "none" || content === "normal" || style.display === "none" || style.visibility === "hidden") return "";
  let text = "";
  for (const [token, string, attribute] of content.matchAll(/url\("(?:[^"\\]|\\.)*"\)|"((?:[^"\\]|\\.)*)"|attr\(([^)]*)\)|\w+\([^)]*\)|\//g)) {
    if (token === "/") text = "";
    else if (attribute) text += el.getAttribute(attribute) ?? "";
    else if (string) text += string.replace(/\\([0-9a-f]{1,6}) ?|\\(.)/g, (_, hex, plain) => plain ?? String.fromCodePoint(parseInt(hex, 16)));
  }
  return style.display === "inline" ? text : ` ${text} `;
}

/**
 * Asking for a pseudo-element's style is the dearest part of a name. Once many elements have
 * asked, it is cheaper to read the style sheets and rule most of them out.
 * @param {Element} el
 */
function mayGenerateText(el) {
  const asksBeforeReadingSheets = 150;
  if (!domMemos || remembered(newTally, document).count++ < asksBeforeReadingSheets) return true;
  // A shadow tree has sheets of its own, which also reach its host and what is slotted in it.
  if (el.shadowRoot || el.parentElement?.shadowRoot || el.getRootNode() !== document) return true;
  return remembered(elementsWithContentRules, document)?.has(el) ?? true;
}

function newTally() {
  return { count: 0 };
}

/**
 * The elements that a rule with `content` may apply to, or null where that cannot be told.
 * @param {Document} root
 */
function elementsWithContentRules(root) {
  /** @type {Set<Element>} */
  const elements = new Set();
  const scan = (/** @type {CSSRuleList} */ rules, /** @type {boolean} */ nested) => {
    for (let i = 0, count = rules.length; i < count; i++) {
      const { style, selectorText, cssRules, styleSheet } = /** @type {Partial<CSSStyleRule & CSSImportRule>} */ (rules[i]);
      if (style?.content && !['""', "none", "normal"].includes(style.content)) {
        if (nested || !selectorText) throw new Error("the rule depends on those around it");
        for (const el of root.querySelectorAll(selectorText.replace(/::(before|after)/g, ":where(*)"))) elements.add(el);
      }
      if (styleSheet) scan(styleSheet.cssRules, nested);
      if (cssRules) scan(cssRules, nested || selectorText !== undefined || rules[i] instanceof CSSScopeRule);
    }
  };
  try {
    for (const sheet of [...root.styleSheets, ...root.adoptedStyleSheets]) scan(sheet.cssRules, false);
    return elements;
  } catch {
    // Another origin's sheet cannot be read either.
    return null;
  }
}
