/**
 * Makes the function that gives an element a short target which matches it alone.
 * @param {AuditScene} scene
 * @returns {(el: Element) => string}
 */
function auditSelectors(scene) {
  /** @type {Map<string, boolean>} */
  const known = new Map();
  /**
   * Targets pierce open shadow roots, so a match in any of them makes a selector ambiguous.
   * @param {string} selector
   */
  const isUnique = (selector) => {
    if (!known.has(selector)) known.set(selector, scene.roots.reduce((count, root) => count + root.querySelectorAll(selector).length, 0) === 1);
    return known.get(selector);
  };

  /**
   * The steps down to an element from the nearest one that a single step finds.
   * @param {Element} el
   * @returns {string[]}
   */
  const pathTo = (el) => {
    const steps = auditSteps(el);
    const alone = steps.find(isUnique);
    const parent = parentOrHost(el);
    if (alone || !parent) return [alone ?? ':root'];
    const siblings = [...el.parentNode?.children ?? []];
    const step = steps.find((own) => siblings.every((other) => other === el || !other.matches(own)));
    return [...pathTo(parent), step ?? `${CSS.escape(el.localName)}:nth-child(${siblings.indexOf(el) + 1})`];
  };

  return (el) => {
    const path = pathTo(el);
    // Steps in the middle are left out where they are not needed, which only the light DOM lets us check.
    for (let keep = 1; keep < path.length - 1 && el.getRootNode() === document; keep++) {
      const short = `${path[0]} ${path.slice(-keep).join(' > ')}`;
      if (isUnique(short)) return short;
    }
    return path.join(' > ');
  };
}

/**
 * Selectors for an element by itself, the most telling first.
 * @param {Element} el
 */
function auditSteps(el) {
  const tag = CSS.escape(el.localName);
  const id = el.getAttribute('id');
  const steps = id ? [`#${CSS.escape(id)}`] : [];
  for (const name of ['data-testid', 'name', 'href']) {
    const value = el.getAttribute(name);
    if (value && /^[\w./#-]{1,32}$/.test(value)) steps.push(`${tag}[${name}="${value}"]`);
  }
  return [...steps, ...auditClasses(el).slice(0, 4).map((name) => `${tag}.${name}`), tag];
}

/**
 * An element's classes, without the generated ones that the next build would change.
 * @param {Element} el
 */
function auditClasses(el) {
  return [...el.classList].filter((name) => /^[a-z][\w-]{0,39}$/i.test(name) && !/^(css|sc|jsx|svelte|astro)-/.test(name));
}

/**
 * What the instances of one component have in common, so that they count as one cause.
 * @param {AuditBox} box
 * @returns {string}
 */
function auditKind({ el, parent }) {
  const id = el.getAttribute('id');
  // Ids that hold digits are mostly those of rows, or generated.
  if (id && !/[\d:]|^_r_/.test(id)) return `#${id}`;
  const classes = auditClasses(el);
  if (classes.length || !parent) return [el.localName, ...classes].join('.');
  const named = auditClosest(parent, (box) => auditClasses(box.el).length);
  return named ? `.${auditClasses(named.el)[0]} ${el.localName}` : el.localName;
}
