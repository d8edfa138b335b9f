/**
 * Finds images that did not load or decode.
 * @param {AuditScene} scene
 * @param {AuditReport} report
 */
function auditImages(scene, report) {
  for (const box of scene.boxes) {
    const { el } = box;
    if (!(el instanceof HTMLImageElement) || !el.complete || el.naturalWidth || !box.painted) continue;
    const url = el.currentSrc || (el.getAttribute('src') && el.src);
    if (url) report.add('broken-image', 'error', box, url.slice(0, 2000), () => ({ message: 'does not load' }));
  }
}

/**
 * Finds controls and images that a screen reader has no words for.
 * @param {AuditScene} scene
 * @param {AuditReport} report
 */
function auditNames(scene, report) {
  /** @param {AuditBox} box */
  const isExposed = (box) => !box.muted && box.style.visibility === 'visible';
  for (const box of scene.controls) {
    const { el } = box;
    // Most controls are named by their own plain text, which is far cheaper to see than a name is to compute.
    const hasOwnText = (el.localName === 'a' || el.localName === 'button') && !el.hasAttribute('role') &&
      el.firstChild instanceof Text && el.firstChild.data.trim();
    if (hasOwnText || !isExposed(box) || nameOf(el).trim()) continue;
    report.add('missing-name', 'error', box, auditKind(box), () => ({ message: `${roleOf(el) || el.localName} has no accessible name` }));
  }
  for (const box of scene.boxes) {
    const { el } = box;
    const role = el.getAttribute('role');
    const needsWords = role === 'img' || (el.localName === 'img' && el.getAttribute('alt') !== '' && role !== 'presentation' && role !== 'none');
    if (!needsWords || !isExposed(box) || nameOf(el).trim()) continue;
    report.add('missing-alt', 'warning', box, auditKind(box), () => ({ message: 'image has no alt text' }));
  }
}
