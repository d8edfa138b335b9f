/**
 * The elements that scroll a box, from the inside out.
 * @param {AuditBox} box
 */
function auditScrollersOf(box) {
  const scrollers = [];
  for (let at = box.clipper; at; at = at.clipper) {
    if (auditScrolls(at)) scrollers.push(at.el);
  }
  return box.pin ? scrollers : [...scrollers, document.scrollingElement ?? document.documentElement];
}

/**
 * @param {AuditBox} box
 * @returns {() => void} puts all that scrolls the box back to where it is now
 */
function auditKeepScroll(box) {
  const positions = auditScrollersOf(box).map((el) => ({ el, left: el.scrollLeft, top: el.scrollTop }));
  return () => positions.forEach(({ el, left, top }) => el.scrollTo({ left, top, behavior: 'instant' }));
}

/**
 * Brings a point of a box into view. scrollIntoView would also pan a phone's visual viewport, which a script cannot put back.
 * @param {AuditBox} box
 * @param {() => {left: number, top: number}} pointNow
 * @param {number} height where it is wanted, from 0 at the top to 1 at the bottom
 */
function auditScrollToHeight(box, pointNow, height) {
  for (const el of auditScrollersOf(box)) {
    const point = pointNow();
    const isPage = el === (document.scrollingElement ?? document.documentElement);
    const seen = isPage ? { left: 0, top: 0, right: innerWidth, bottom: innerHeight } : el.getBoundingClientRect();
    const left = point.left < seen.left || point.left > seen.right ? point.left - auditCentre(seen).left : 0;
    el.scrollBy({ left, top: point.top - seen.top - auditHeight(seen) * height, behavior: 'instant' });
  }
}
