/**
 * Finds targets under the 24 by 24 px of WCAG 2.2's criterion 2.5.8 that none of its exceptions excuses.
 * @param {AuditScene} scene
 * @param {AuditReport} report
 */
function auditTapTargets(scene, report) {
  if (!scene.device.touch) return;
  const least = 24;
  /** @param {AuditRect} rect */
  const isSmall = (rect) => Math.min(auditWidth(rect), auditHeight(rect)) < least - 0.5;
  const targets = scene.controls.filter((box) => auditIsUsable(scene, box)).map((box) => ({ box, rect: auditTouchArea(scene, box) }));
  const targetsAt = auditIndex(targets);
  const largeLinks = new Set(targets.filter(({ rect }) => !isSmall(rect)).map(({ box }) => auditDestination(box)));
  largeLinks.delete(undefined);

  for (const { box, rect } of targets) {
    if (!isSmall(rect) || largeLinks.has(auditDestination(box)) || auditIsInLineOfText(box)) continue;
    const centre = auditCentre(rect);
    const crowding = targetsAt(auditGrown(centre, least, least)).find((other) =>
      other.box.layer === box.layer && !auditContains(other.box, box) && !auditContains(box, other.box) &&
      !auditHolds(other.rect, rect) && (!auditDestination(box) || auditDestination(box) !== auditDestination(other.box)) &&
      (auditDistance(centre, other.rect) < least / 2 - 0.5 || (isSmall(other.rect) && auditDistance(centre, auditCentre(other.rect)) < least - 0.5)));
    if (!crowding || auditIsSizedByBrowser(box, report.declared) || auditHasLargerHitArea(box, least) || auditIsInLineOfText(crowding.box)) continue;
    report.add('tap-target', 'warning', box, auditKind(box), () => ({
      message: `${Math.round(auditWidth(rect))}x${Math.round(auditHeight(rect))}px, under ${least}px and close to another target`,
      css: report.declared(box, auditWidth(rect) < auditHeight(rect) ? 'width' : 'height'),
    }));
  }
}

/**
 * A control's box, or the larger one of its label or of the picture that a link wraps.
 * @param {AuditScene} scene
 * @param {AuditBox} box
 */
function auditTouchArea(scene, box) {
  const labels = box.el instanceof HTMLInputElement ? [...box.el.labels ?? []] : [];
  /** @param {AuditRect} rect */
  const size = (rect) => Math.min(auditWidth(rect), auditHeight(rect));
  return [...box.children, ...labels.flatMap((label) => scene.boxOf.get(label) ?? [])]
    .reduce((best, { rect }) => size(rect) > size(best) ? rect : best, box.rect);
}

/** @param {AuditBox} box */
function auditDestination({ el }) {
  return el instanceof HTMLAnchorElement && !/^(#?$|javascript:)/.test(el.getAttribute('href') ?? '') ? el.href : undefined;
}

/**
 * @param {AuditRect} point
 * @param {AuditRect} rect
 */
function auditDistance(point, rect) {
  return Math.hypot(Math.max(rect.left - point.left, 0, point.left - rect.right), Math.max(rect.top - point.top, 0, point.top - rect.bottom));
}

/**
 * Whether a target sits among text that is no target, whose line height it has to keep.
 * @param {AuditBox} box
 */
function auditIsInLineOfText(box) {
  return box.style.display.startsWith('inline') && Boolean(box.parent && remembered(auditHasProse, auditBlockOf(box.parent)));
}

/**
 * @param {AuditBox} box
 * @returns {boolean}
 */
function auditHasProse({ el, children }) {
  return [...el.childNodes].some((node) => node instanceof Text && /[^\s|·•/]/.test(node.data)) ||
    children.some((child) => child.style.display === 'inline' && !auditIsControl(child.el) && auditHasProse(child));
}

/**
 * @param {AuditBox} box
 * @param {AuditDeclared} declared
 */
function auditIsSizedByBrowser(box, declared) {
  const sizing = box.el.matches('[type=checkbox], [type=radio]') ? ['width', 'height'] : ['width', 'height', 'padding-top', 'font-size'];
  return box.el.matches('input, select, button') && box.style.appearance !== 'none' && sizing.every((property) => !declared(box, property));
}

/**
 * Whether a pseudo-element stretches what can be tapped to the least size.
 * @param {AuditBox} box
 * @param {number} least
 */
function auditHasLargerHitArea({ el }, least) {
  return ['::before', '::after'].some((pseudo) => {
    const style = getComputedStyle(el, pseudo);
    return style.content !== 'none' && parseFloat(style.width) >= least && parseFloat(style.height) >= least;
  });
}
