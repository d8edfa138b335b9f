/**
 * Finds text that runs into other text.
 * @param {AuditScene} scene
 * @param {AuditReport} report
 */
function auditOverlap(scene, report) {
  // A line's box is taller than its letters, and tight leading makes boxes meet where letters do not.
  const lines = scene.texts.flatMap((text, order) =>
    text.shown.map((line) => ({ text, order, rect: auditGrown(line, 0, -auditHeight(line) * 0.22) })));
  const linesAt = auditIndex(lines);
  for (const line of lines) {
    for (const other of linesAt(line.rect)) {
      if (other.order >= line.order) continue;
      const shared = auditShared(line.rect, other.rect);
      if (auditWidth(shared) < 4 || auditHeight(shared) < 2 || !auditCollide(line.text, other.text)) continue;
      const [box, victim] = auditDisplaced(other.text.box, line.text.box) && !auditDisplaced(line.text.box, other.text.box)
        ? [other.text.box, line.text.box] : [line.text.box, other.text.box];
      report.add('overlap', 'error', box, `${auditKind(box)} over ${auditKind(victim)}`, () => {
        const displaced = auditDisplaced(box, victim);
        const property = displaced?.moved ? 'transform' : displaced?.position === 'absolute' ? 'position' : 'margin-top';
        return {
          message: `runs ${Math.round(auditWidth(shared))}px into the text of ${report.selectorOf(victim.el)}`,
          css: displaced ? report.declared(displaced, property) : undefined,
        };
      });
      break;
    }
  }
}

/**
 * Finds controls that lie partly over each other. One wholly on another, like a field's clear button, is meant so.
 * @param {AuditScene} scene
 * @param {AuditReport} report
 */
function auditControlOverlap(scene, report) {
  const controls = scene.controls.filter(({ style }) => style.display !== 'inline');
  const controlsAt = auditIndex(controls);
  /** @param {AuditRect} rect */
  const area = (rect) => auditWidth(rect) * auditHeight(rect);
  /** @param {AuditBox} box */
  const isPlain = (box) => auditIsUsable(scene, box) && !auditIsInPopup(box) && !auditIsInCarousel(box, null) &&
    !auditClosest(box, auditIsTurned) && Boolean(box.el.matches('input, select, textarea') || box.el.textContent?.trim());
  for (const box of controls) {
    for (const other of controlsAt(box.rect)) {
      const shared = auditShared(box.rect, other.rect);
      const share = area(shared) / Math.min(area(box.rect), area(other.rect));
      const isLater = other.el.compareDocumentPosition(box.el) === Node.DOCUMENT_POSITION_FOLLOWING;
      if (!isLater || other.layer !== box.layer || Math.min(auditWidth(shared), auditHeight(shared)) < 10 || share < 0.15 || share > 0.9) continue;
      // Avatars in a group overlap on purpose.
      if (auditWidth(box.rect) === auditHeight(box.rect) || !isPlain(box) || !isPlain(other)) continue;
      report.add('overlap', 'error', box, `${auditKind(box)} over ${auditKind(other)}`, () => ({
        message: `shares ${Math.round(auditWidth(shared))}x${Math.round(auditHeight(shared))}px with ${report.selectorOf(other.el)}`,
        css: ['position', 'margin-left', 'margin-top'].map((property) => report.declared(box, property)).find((css) => /^(absolute|-)/.test(css?.value ?? '')),
      }));
      break;
    }
  }
}

/**
 * Whether two texts in the same place spoil each other, as opposed to being layered by design.
 * @param {AuditText} a
 * @param {AuditText} b
 */
function auditCollide(a, b) {
  if (a.box === b.box || a.box.layer !== b.box.layer || a.words === b.words) return false;
  if (auditIsInPopup(a.box) !== auditIsInPopup(b.box)) return false;
  return [[a, b], [b, a]].every(([text, other]) => {
    const { box } = text;
    const isDecoration = box.muted || box.opacity * auditColour(box.style.color)[3] < 0.3 || !auditHasLetters(text.words);
    if (isDecoration || auditClosest(box, auditIsTurned) || auditIsInCarousel(box, null)) return false;
    const sheet = auditClosest(box, (above) => auditContains(above, other.box) || auditIsOpaque(above));
    if (!sheet || auditContains(sheet, other.box)) return true;
    const isStacked = auditHolds(sheet.rect, other.box.rect) && auditDisplaced(box, other.box);
    // Text that has slid under a panel as wide as its own is hidden, which is another fault.
    const isBuried = auditIsRaisedOver(sheet, other.box) && !auditIsRaisedOver(other.box, sheet) &&
      auditWidth(sheet.rect) >= auditWidth(auditBlockOf(other.box).rect);
    return !isStacked && !isBuried;
  });
}

/**
 * @param {AuditBox} box
 * @param {AuditBox} other
 */
function auditIsRaisedOver(box, other) {
  const raised = auditClosest(box, ({ position }) => position !== 'static');
  return raised !== null && !auditContains(raised, other);
}

/**
 * The box, or the ancestor that it does not share with other, that was taken from its place in the flow.
 * @param {AuditBox} box
 * @param {AuditBox} other
 */
function auditDisplaced(box, other) {
  const found = auditClosest(box, (at) => at.position === 'absolute' || at.moved || at.style.marginTop.startsWith('-'));
  return found && !auditContains(found, other) ? found : null;
}

/**
 * Whether a box is rotated, skewed or mirrored, so that rectangles say little about its letters.
 * @param {AuditBox} box
 */
function auditIsTurned({ moved, style }) {
  if (style.rotate !== 'none' || style.backfaceVisibility === 'hidden') return true;
  const matrix = moved && new DOMMatrix(style.transform);
  return matrix && (Math.abs(matrix.b) > 0.01 || Math.abs(matrix.c) > 0.01 || matrix.a < 0);
}
