/** The viewport tag that counts, and what it sets. */
function auditViewportSettings() {
  const tag = [...document.querySelectorAll('meta[name=viewport i]')].at(-1);
  const content = tag?.getAttribute('content')?.toLowerCase() ?? '';
  return { tag, settings: new Map([...content.matchAll(/([\w-]+)\s*=\s*([\w.-]+)/g)].map((match) => [match[1], match[2]])) };
}

/**
 * Finds a viewport tag that is missing or blocks zoom. A frame's has no effect.
 * @param {AuditScene} scene
 * @param {AuditReport} report
 */
function auditViewportTag(scene, report) {
  if (!scene.device.touch || scene.embedding) return;
  const { tag, settings } = auditViewportSettings();
  /**
   * @param {AuditSeverity} severity
   * @param {string} cause
   * @param {string} message
   */
  const add = (severity, cause, message) => report.add('viewport-tag', severity, tag ?? document.head ?? document.documentElement, cause, () => ({ message }));

  if (settings.get('width') !== 'device-width' && (settings.has('width') || !settings.has('initial-scale'))) {
    add('error', 'width', `${tag ? 'lacks width=device-width' : 'no <meta name="viewport">'}, so the page is laid out ${auditWidth(scene.view)}px wide`);
  }
  const mostZoom = Number(settings.get('maximum-scale'));
  if (['no', '0'].includes(settings.get('user-scalable') ?? '')) add('warning', 'zoom', `user-scalable=${settings.get('user-scalable')} blocks zoom`);
  else if (mostZoom < 2) add('warning', 'zoom', `maximum-scale=${mostZoom} blocks zoom`);
}

/** @param {AuditScene} scene */
function auditZoomsOnFocus({ device, embedding }) {
  return device.touch && device.ios && (Boolean(embedding) || !(Number(auditViewportSettings().settings.get('maximum-scale')) <= 1));
}

/**
 * Finds fields whose focus makes iOS zoom in.
 * @param {AuditScene} scene
 * @param {AuditReport} report
 */
function auditInputZoom(scene, report) {
  if (!auditZoomsOnFocus(scene)) return;
  const typed = 'textarea:read-write, select, input:read-write';
  for (const box of scene.controls) {
    if (!box.el.matches(typed)) continue;
    const size = Math.round(parseFloat(box.style.fontSize) * 10) / 10;
    if (size >= 16 || !auditIsUsable(scene, box)) continue;
    report.add('input-zoom', 'warning', box, `${size}px`, () => ({
      message: `${size}px text makes iOS zoom on focus; needs 16px`,
      css: report.declared(box, 'font-size'),
    }));
  }
}
