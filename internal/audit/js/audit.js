/** @typedef {'error' | 'warning'} AuditSeverity */
/** @typedef {{message: string, css?: AuditDeclaration}} AuditDetails */

/**
 * All the elements that break one rule for one cause.
 * @typedef {{rule: string, severity: AuditSeverity, cause: string, elements: Set<Element>} & AuditDetails} AuditGroup
 */

/**
 * Where rules put what they find. Details are worked out for the first element of each cause only.
 * @typedef {object} AuditReport
 * @property {(rule: string, severity: AuditSeverity, subject: AuditBox | Element, cause: string, details: () => AuditDetails) => void} add
 * @property {(el: Element) => string} selectorOf
 * @property {AuditDeclared} declared
 * @property {Set<string>} cutShort the rules that stopped before they had seen everything
 */

/**
 * The latest audit's findings, kept for marking them on a screenshot.
 * @type {AuditGroup[]}
 */
let auditLatest = [];

/**
 * Audits the top document.
 * @param {AuditScene['device']} device
 * @param {'loaded' | 'in-use' | 'resized'} origin
 */
function auditPage(device, origin) {
  return auditDocument(device, undefined, origin);
}

/** @param {AuditEmbedding} embedding */
function auditFrame(embedding) {
  return auditDocument(embedding.device, embedding, undefined);
}

/**
 * Runs every rule.
 * @param {AuditScene['device']} device
 * @param {AuditEmbedding | undefined} embedding
 * @param {'loaded' | 'in-use' | 'resized' | undefined} origin
 */
async function auditDocument(device, embedding, origin) {
  await auditEntrances();
  const scene = auditScene(device, embedding);
  const selectorOf = auditSelectors(scene);
  const mostCauses = 50;
  /** @type {Map<string, Map<string, AuditGroup>>} */
  const byRule = new Map();
  /** @type {Set<string>} */
  const cutShort = new Set();
  /** @type {AuditReport} */
  const report = {
    selectorOf,
    cutShort,
    declared: auditDeclarations(),
    add(rule, severity, subject, cause, details) {
      const groups = byRule.get(rule) ?? new Map();
      byRule.set(rule, groups);
      if (!groups.has(cause) && groups.size === mostCauses) {
        cutShort.add(rule);
        return;
      }
      if (!groups.has(cause)) groups.set(cause, { rule, severity, cause, elements: new Set(), ...details() });
      groups.get(cause).elements.add(subject instanceof Element ? subject : subject.el);
    },
  };
  const rules = [
    auditOverflow, auditModalScroll, auditOverlap, auditControlOverlap, auditClippedText, auditTinyText,
    auditTapTargets, auditViewportTag, auditInputZoom, auditImages, auditNames, auditContrast, auditCovered,
  ];
  withStillDom(() => rules.forEach((rule) => rule(scene, report)));
  const frames = auditFrames(scene, selectorOf);
  const vitals = !origin || origin === 'resized' ? undefined : await auditVitals(report, origin === 'in-use');

  auditLatest = [...byRule.values()].flatMap((groups) => [...groups.values()]);
  const findings = auditLatest.map(({ elements, ...group }) => {
    const [selector, ...also] = [...elements].slice(0, 5).map(selectorOf);
    return { ...group, selector, also, count: elements.size };
  });
  return { title: document.title, findings, frames, vitals, cutShort: [...cutShort] };
}

/** Waits for fades and slides that end within a second: halfway, they look like faults. */
async function auditEntrances() {
  const ending = document.getAnimations().filter((animation) => animation.playState === 'running' &&
    animation.timeline === document.timeline &&
    Number(animation.effect?.getComputedTiming().endTime) - Number(animation.currentTime) < 1000);
  if (!ending.length) return;
  await Promise.race([Promise.allSettled(ending.map(({ finished }) => finished)), auditPause(1200)]);
}

/**
 * Unlike a timer, it also ends in a frame whose sandbox allows no scripts.
 * @param {number} milliseconds
 */
function auditPause(milliseconds) {
  return scheduler.postTask(() => {}, { delay: milliseconds });
}
