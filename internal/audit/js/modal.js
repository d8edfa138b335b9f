/**
 * Finds modals and other fixed panels with content above or below what scrolling can show.
 * @param {AuditScene} scene
 * @param {AuditReport} report
 */
function auditModalScroll(scene, report) {
  /** @type {Map<AuditBox, number>} */
  const lost = new Map();
  const open = new Set(scene.texts.map((text) => text.box.pin));
  for (const box of scene.boxes) {
    if (!box.pin || !open.has(box.pin) || !box.painted || box.muted || !auditHasArea(box.rect)) continue;
    const isContent = auditIsControl(box.el) || (!box.children.length && box.el.textContent?.trim());
    if (!isContent) continue;
    const dialog = auditClosest(box, ({ el }) => el.matches('dialog, [role=dialog], [role=alertdialog], [aria-modal=true]'));
    const panel = dialog?.pin === box.pin ? dialog : box.pin;
    const by = auditOutOfReach(scene, box, panel);
    // A sheet that peeks in from an edge would fit if it slid in, and is parked.
    const isParked = panel !== dialog && auditHeight(panel.rect) <= auditHeight(scene.screen) && !auditHolds(scene.screen, panel.rect);
    if (by > 8 && !isParked && auditShows(scene, panel)) lost.set(panel, Math.max(by, lost.get(panel) ?? 0));
  }
  for (const [panel, by] of lost) {
    report.add('modal-scroll', 'error', panel, auditKind(panel), () => ({
      message: `${Math.round(by)}px of its content cannot be scrolled to`,
      css: report.declared(panel, 'overflow-y') ?? report.declared(panel, 'height') ?? report.declared(panel.pin ?? panel, 'position'),
    }));
  }
}

/**
 * How far a box in a fixed panel lies beyond what can be shown of the panel.
 * @param {AuditScene} scene
 * @param {AuditBox} box
 * @param {AuditBox} panel
 */
function auditOutOfReach(scene, box, panel) {
  let { top, bottom } = box.rect;
  if (box.rect.right <= 0 || box.rect.left >= scene.screen.right || auditClosest(box, (at) => at !== panel && at.moved && auditContains(panel, at) && !auditShows(scene, at))) return 0;
  let by = 0;
  for (let at = box.clipper; at; at = at.clipper) {
    if (auditCanScroll(at.overflowY)) {
      // Centring a box that is too tall pushes its top above the place where scrolling starts.
      if (at.style.flexDirection !== 'column-reverse') by = Math.max(by, at.rect.top - at.el.scrollTop - top);
      [top, bottom] = [Math.max(at.rect.top, Math.min(top + at.el.scrollTop, scene.screen.top)), Math.min(at.rect.bottom, bottom - (at.el.scrollHeight - at.el.clientHeight - at.el.scrollTop))];
    } else if (at.overflowY !== 'visible') {
      if (auditContains(at, panel)) by = Math.max(by, bottom - at.rect.bottom, at.rect.top - top);
      [top, bottom] = [Math.max(top, at.rect.top), Math.min(bottom, at.rect.bottom)];
      if (bottom <= top) return by;
    }
  }
  return Math.max(by, bottom - scene.screen.bottom, -top);
}
