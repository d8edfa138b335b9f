/**
 * Finds what makes the page, or the main pane of an app shell, scroll sideways.
 * @param {AuditScene} scene
 * @param {AuditReport} report
 */
function auditOverflow(scene, report) {
  const width = auditWidth(scene.view);
  if (auditWidth(scene.page) > width + 1) {
    const room = { ...scene.view, left: -scrollX, right: width - scrollX };
    auditOverflowOf(scene, null, room, report);
  }
  if (auditHeight(scene.page) > auditHeight(scene.view) + 1) return;
  for (const box of scene.boxes) {
    const { el, rect } = box;
    const isMainPane = auditCanScroll(box.overflowX) && auditWidth(rect) > width * 0.6 && auditHeight(rect) > auditHeight(scene.view) * 0.7 &&
      el.scrollHeight > el.clientHeight && box.style.scrollSnapType === 'none' && !box.children.some((child) => child.el.matches('table, code'));
    if (!isMainPane || el.scrollWidth <= el.clientWidth + 1) continue;
    const left = rect.left + el.clientLeft - el.scrollLeft;
    auditOverflowOf(scene, box, { ...rect, left, right: left + el.clientWidth }, report);
  }
}

/**
 * @param {AuditScene} scene
 * @param {AuditBox | null} pane null for the page
 * @param {AuditRect} room
 * @param {AuditReport} report
 */
function auditOverflowOf(scene, pane, room, report) {
  const rightToLeft = pane ? pane.style.direction === 'rtl' : auditIsRightToLeft();
  /** @param {AuditRect} rect */
  const excess = (rect) => rightToLeft ? room.left - rect.left : rect.right - room.right;
  /** @param {AuditBox} box */
  const widensPane = (box) => {
    let clipper = box.clipper;
    while (clipper?.overflowX === 'visible') clipper = clipper.clipper;
    return clipper === pane && box.pin === (pane?.pin ?? null);
  };
  const outside = new Set(scene.boxes.filter((box) => excess(box.rect) > 1 && auditHeight(box.rect) > 0 && auditWidth(box.rect) > 0 && widensPane(box)));

  /** @type {Map<AuditBox, number>} */
  const culprits = new Map();
  /**
   * @param {AuditBox} box
   * @param {number} by
   */
  const blame = (box, by) => culprits.set(box, Math.max(by, culprits.get(box) ?? 0));
  for (const box of outside) {
    const above = auditClosest(box.parent, (at) => outside.has(at));
    // A body that is a little too wide must not hide what is wider still.
    if (above && (above.el !== document.body || excess(box.rect) <= excess(above.rect) + 1)) continue;
    blame(auditOverflowCause(box, auditWidth(room)), excess(box.rect));
  }
  for (const { box, lines } of scene.texts) {
    const by = lines.reduce((most, line) => Math.max(most, excess(line)), 0);
    const spills = by > 1 && (box === pane || (box.overflowX === 'visible' && widensPane(box)));
    if (spills && !auditClosest(box, (above) => outside.has(above))) blame(auditOverflowCause(box, 0), by);
  }
  if (!culprits.size) {
    // A margin or a pseudo-element has no box here, but shows in the scrollWidth of the elements around it.
    const holder = scene.boxes.findLast((box) => box.overflowX === 'visible' && widensPane(box) &&
      excess(auditGrown(box.rect, box.el.scrollWidth - box.el.clientWidth, 0)) > 1);
    if (holder) blame(holder, (pane?.el.scrollWidth ?? auditWidth(scene.page)) - auditWidth(room));
  }

  for (const [box, by] of [...culprits].sort((a, b) => b[1] - a[1])) {
    report.add('overflow', 'error', box, auditKind(box), () => {
      const sticksOut = excess(box.rect) > 1;
      const source = auditWidthSource(box, report.declared, sticksOut);
      let inner = source && source.box !== box ? `, widened by ${report.selectorOf(source.box.el)}` : '';
      if (!source && !sticksOut && box.el.textContent?.trim()) inner = ', as its content does not wrap';
      return { message: `${Math.round(by)}px past the ${Math.round(auditWidth(room))}px ${pane ? 'pane' : scene.embedding ? 'frame' : 'viewport'}${inner}`, css: source?.css };
    });
  }
}

/**
 * Where a word does not wrap its paragraph is the cause, and where a row pushes out a box that would fit by itself, the row is.
 * @param {AuditBox} box
 * @param {number} room
 */
function auditOverflowCause(box, room) {
  const { parent } = box;
  if (box.style.display === 'inline' && box.el.textContent?.trim() && !box.el.hasAttribute('id')) return auditBlockOf(box);
  if (!parent || auditWidth(box.rect) > room || box.moved || box.position === 'absolute' || parent.children.length < 2) return box;
  return /flex|grid/.test(parent.style.display) || parent.style.whiteSpace === 'nowrap' ? parent : box;
}

/**
 * The declaration that most likely makes a box too wide, on it or on the content that stretches it.
 * @param {AuditBox} box
 * @param {AuditDeclared} declared
 * @param {boolean} sticksOut whether the box itself does, and not only its content
 * @returns {{box: AuditBox, css: AuditDeclaration} | undefined}
 */
function auditWidthSource(box, declared, sticksOut) {
  const room = box.parent ? auditWidth(box.parent.rect) : 0;
  const isWide = auditWidth(box.rect) > room + 1;
  const length = /^(?!0|100%)(calc|max|var|\d)/;
  const offset = /^(?!0px)(calc|var|-?\d)/;
  /** @type {[string, RegExp][]} */
  const sizes = [['min-width', length], ['width', length]];
  /** @type {[string, RegExp][]} */
  const suspects = [...(isWide ? sizes : []), ['grid-template-columns', /\d(px|r?em)/], ['white-space', /^(nowrap|pre)$/]];
  if (sticksOut) suspects.push(['transform', /translate|scale/], ['left', offset], ['right', /^-/], ['margin-right', /^-/]);
  else if (box.style.flexWrap === 'nowrap') suspects.push(['display', /flex/]);
  // A width of 100% is too much only once padding is added to it.
  if (isWide && box.style.boxSizing === 'content-box') suspects.push(['width', /^100%/]);
  if (sticksOut && !isWide) suspects.push(['margin-left', offset], ...sizes);
  for (const [property, pattern] of suspects) {
    const css = declared(box, property);
    if (css && pattern.test(css.value)) return { box, css };
  }
  if (!isWide) return undefined;
  /** @type {AuditBox | undefined} */
  let inner = box;
  while ((inner = inner.children.find((child) => auditWidth(child.rect) > room))) {
    for (const [property, pattern] of sizes) {
      const css = declared(inner, property);
      if (css && pattern.test(css.value)) return { box: inner, css };
    }
  }
  return undefined;
}
