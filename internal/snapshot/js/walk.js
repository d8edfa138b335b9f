// One walk of the rendered tree. Wrappers leave no node, and the text between two nodes or line breaks is one node.

/** @typedef {{boxes: boolean, urls: boolean}} SnapshotOptions */

/**
 * The whole document, or its open modal.
 * @param {SnapshotOptions} options
 */
function snapshotDocument(options) {
  return withStillDom(() => {
    const modal = modalLayers();
    const roots = modal.length || !document.documentElement ? modal : [document.documentElement];
    return { doc: refsDocument, title: document.title, modal: modal.length > 0, nodes: snapshotNodes(roots, options) };
  });
}

/**
 * @param {Element} el
 * @param {SnapshotOptions} options
 */
function snapshotElement(el, options) {
  return withStillDom(() => ({ doc: refsDocument, title: document.title, nodes: snapshotNodes([el], options) }));
}

/**
 * The nodes in document order.
 * @param {Element[]} roots
 * @param {SnapshotOptions} options
 */
function snapshotNodes(roots, options) {
  /** @type {SnapshotNode[]} */
  const nodes = [];
  const place = { depth: 0, startsPointer: false, inControl: false, inClickable: false, inert: false };
  let run = "";
  let runKeepsSpace = false;
  let inCode = false;

  const endRun = () => {
    if (!run) return;
    const value = runKeepsSpace ? run.replace(/^\s*\n|\s+$/g, "") : squeezeSpace(run);
    if (value) nodes.push({ depth: place.depth, role: inCode ? "code" : "text", value });
    run = "";
    runKeepsSpace = false;
  };

  const separate = (/** @type {Sight} */ sight) => {
    if (sight.flow === "block") endRun();
    else if (sight.flow === "spaced" && run) run += " ";
  };

  /**
   * @param {Element} el
   * @param {Sight} outer
   * @param {boolean} outerPointer
   */
  const visit = (el, outer, outerPointer) => {
    const sight = sightOf(el, outer);
    // An icon's ligature or glyph adds nothing to its control's name.
    if (!sight || (place.inControl && el.ariaHidden === "true" && !/\d|\w\s\w/.test(el.textContent ?? ""))) return;
    const { depth, inControl, inClickable, inert } = place;
    const wasInCode = inCode;
    const pointer = sight.style?.cursor === "pointer";
    place.startsPointer = pointer && !outerPointer;
    place.inert ||= el.hasAttribute("inert");
    const node = sight.shown ? snapshotNodeOf(el, sight, place) : null;
    if (node) {
      endRun();
      nodes.push(node);
      addExtras(node, el, options);
      if (el instanceof HTMLSelectElement) addOptionNodes(nodes, el, depth + 1);
      place.depth++;
      place.inClickable ||= pointer && Boolean(node.id && node.name);
      place.inControl ||= Boolean(node.name) && rolesNamedByContent.has(node.role) && controlRoles.has(node.role);
    } else {
      separate(sight);
    }
    inCode ||= el.localName === "pre";

    eachSeenChild(el, (child) => visit(child, sight, pointer), (text) => {
      if (!sight.shown) return;
      run += text;
      runKeepsSpace ||= sight.keepsSpace;
    });

    if (node) endRun();
    else separate(sight);
    place.depth = depth;
    place.inControl = inControl;
    place.inClickable = inClickable;
    place.inert = inert;
    inCode = wasInCode;
  };

  for (const root of roots) {
    const outer = sightAround(root);
    place.inert = root.closest("[inert]") !== null && !root.closest("dialog:modal");
    if (outer) visit(root, outer, outer.style?.cursor === "pointer");
    endRun();
  }
  return nodes;
}

/**
 * @param {SnapshotNode} node
 * @param {Element} el
 * @param {SnapshotOptions} options
 */
function addExtras(node, el, options) {
  if (node.id && isFrameElement(el)) node.frame = true;
  // Its address is all that tells of a link with no name.
  if ((options.urls || !node.name) && el instanceof HTMLAnchorElement) node.url = squeezeSpace(el.href);
  if (options.boxes && node.id) {
    node.tag = el.localName;
    node.box = boxInFrame(el);
  }
}

/**
 * A native select's options get no refs: they are chosen through the select.
 * @param {SnapshotNode[]} nodes
 * @param {HTMLSelectElement} select
 * @param {number} depth
 */
function addOptionNodes(nodes, select, depth) {
  for (const option of select.options) {
    if (option.hidden) continue;
    const states = [...(option.selected ? ["selected"] : []), ...(option.matches(":disabled") && !select.disabled ? ["disabled"] : [])];
    nodes.push({ depth, role: "option", name: squeezeSpace(option.label), states });
  }
}
