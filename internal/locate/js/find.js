// Follows the part of a plan that lies in this document.

/**
 * @typedef {object} PlanQuery
 * @property {PlanStep[]} steps
 * @property {{doc: string, id: number}} [from] The element of a ref, where the steps start from one.
 * @property {boolean} [visible] Only visible matches count.
 * @property {number} describe How many of the matches to give ids, unless only one is wanted.
 * @property {string} [fn] A global function to call with each match, unless there are too many.
 * @property {unknown[]} [args]
 * @property {boolean} [single] More than one match is too many.
 */

/**
 * Applies the steps up to their end, or up to a frame. `rest` is then the index of the step to go on with.
 * @param {PlanQuery} query
 * @param {SearchScope} start
 * @returns {{elements: Element[], rest?: number, emptyAfter?: number}}
 */
function followPlan(query, start) {
  let current = [start];
  for (const [i, step] of query.steps.entries()) {
    const elements = /** @type {Element[]} */ (current);
    if (step.kind === "frame") return { elements, rest: i + 1 };
    const climbs = step.kind === "xpath" && /^(\.\.|ancestor|parent::|following|preceding)/.test(step.value);
    if (searchingSteps.has(step.kind) && !climbs && elements.every(isFrameElement)) return { elements, rest: i };
    current = applyStep(current, step, document);
    if (!current.length && !query.steps.slice(i + 1).some((later) => later.kind === "or")) return { elements: [], emptyAfter: i };
  }
  const elements = /** @type {Element[]} */ (current);
  return { elements: query.visible ? elements.filter(isVisible) : elements };
}

/**
 * Throws if the browser refuses any CSS, XPath or pattern in value, so that a step which is never reached is checked too.
 * @param {any} value
 */
function checkPlanSyntax(value) {
  if (typeof value !== "object" || value === null) return;
  if (value.native) document.createDocumentFragment().querySelector(value.native);
  if (value.kind === "xpath") document.createExpression(value.value);
  if (value.mode === "regexp") compileMatch(value);
  Object.values(value).forEach(checkPlanSyntax);
}

/** @param {PlanQuery} query */
function findElements(query) {
  try {
    checkPlanSyntax(query.steps);
  } catch (error) {
    return { invalid: /** @type {Error} */ (error).message.replace(/^Failed to execute .*?: /, "") };
  }
  const start = query.from ? elementWithId(query.from.doc, query.from.id) : document;
  if (!start) return { gone: true };
  if (query.from && start instanceof Element) {
    const was = refRecords.get(query.from.id);
    const now = elementInfo(start);
    if (was && !stillMeans(was, now.role, now.name)) return { was: { role: was.role, name: was.name }, elements: [now] };
  }
  const { matches, found } = withStillDom(() => {
    const { elements, rest, emptyAfter } = followPlan(query, start);
    const needsOne = query.single || rest !== undefined;
    const listed = elements.slice(0, needsOne ? 10 : query.describe);
    const infos = listed.map((el) => ({ ...elementInfo(el), context: needsOne && elements.length > 1 ? contextOf(el) : undefined }));
    return { matches: elements, found: { count: elements.length, elements: infos, rest, emptyAfter } };
  });
  if (!query.fn || found.rest !== undefined || (query.single && matches.length > 1)) return found;
  return callWithEach(matches, query.fn, query.args, (values) => ({ ...found, values }));
}

/** The roles and names of the controls and headings that show, to suggest in place of a target that missed. */
function namedElements() {
  return withStillDom(() =>
    queryThroughShadows(document, "a[href],button,input,select,textarea,h1,h2,h3,[role]")
      .slice(0, 3000)
      .filter((el) => !isHiddenFromAria(el))
      .map((el) => ({ role: roleOf(el), name: nameOf(el) }))
      .filter(({ name }) => name && name.length <= maxTextName),
  );
}

/**
 * What tells el from its twins: that it is hidden, or the text around it.
 * @param {Element} el
 */
function contextOf(el) {
  if (!isVisible(el)) return "hidden";
  const own = leadingText(el);
  for (let outer = renderedParent(el); outer && outer !== document.body; outer = renderedParent(outer)) {
    const text = leadingText(outer);
    if (text && text !== own) return `in ${JSON.stringify(text)}`;
  }
  return "";
}

/**
 * Resolves once the query has a match or leads into a frame, or after ms.
 * @param {PlanQuery} query
 * @param {number} ms
 */
async function awaitElements(query, ms) {
  const end = performance.now() + ms;
  for (;;) {
    const began = performance.now();
    const start = query.from ? elementWithId(query.from.doc, query.from.id) : document;
    if (!start || began >= end || withStillDom(() => followPlan(query, start).elements.length)) return;
    // A costly search must leave the page time to work.
    const cost = performance.now() - began;
    if (cost > 4) await new Promise((resolve) => setTimeout(resolve, 2 * cost));
    await nextDomChange(50);
  }
}

/**
 * Styles, media and shadow trees change what matches without a mutation here, hence the limit.
 * @param {number} ms
 * @returns {Promise<void>}
 */
function nextDomChange(ms) {
  return new Promise((resolve) => {
    const done = () => {
      observer.disconnect();
      clearTimeout(timer);
      resolve();
    };
    const observer = new MutationObserver(done);
    const timer = setTimeout(done, ms);
    observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  });
}

/**
 * The border box of el in its own frame's viewport; null where it has none.
 * @param {Element} el
 */
function boxInFrame(el) {
  if (!el.getClientRects().length) return null;
  const { x, y, width, height } = el.getBoundingClientRect();
  return { x, y, width, height };
}

/**
 * Where the viewport of an iframe's document lies in this one's.
 * @param {HTMLElement} iframe
 */
function framePlacement(iframe) {
  const box = iframe.getBoundingClientRect();
  const style = getComputedStyle(iframe);
  // The offset size is rounded, so a difference under one pixel is no transform.
  const scale = (/** @type {number} */ shown, /** @type {number} */ own) => (own && Math.abs(shown - own) >= 1 ? shown / own : 1);
  const scaleX = scale(box.width, iframe.offsetWidth);
  const scaleY = scale(box.height, iframe.offsetHeight);
  return {
    x: box.x + (iframe.clientLeft + parseFloat(style.paddingLeft)) * scaleX,
    y: box.y + (iframe.clientTop + parseFloat(style.paddingTop)) * scaleY,
    scaleX,
    scaleY,
  };
}
