/** @type {HTMLElement | undefined} */
let auditMarks;

/**
 * Frames and labels the latest audit's findings, for a screenshot of the whole page.
 * @returns {({x: number, y: number, width: number, height: number} | null)[]} where each finding's first element is
 */
function auditMark() {
  if (!(document.documentElement instanceof HTMLElement)) return [];
  const scroller = document.scrollingElement ?? document.documentElement;
  const [width, height] = [scroller.clientWidth, scroller.scrollHeight];
  auditUnmark();
  auditMarks = document.createElement('vera-marks');
  const shadow = auditMarks.attachShadow({ mode: 'closed' });
  /** @type {AuditRect[]} */
  const labels = [];
  const places = auditLatest.map(({ rule, severity, elements }) => {
    const colour = severity === 'error' ? '#d1242f' : '#9a6700';
    const boxes = [...elements].slice(0, 30).flatMap((el) => {
      const rect = el.getBoundingClientRect();
      if (rule === 'lcp' || el === document.documentElement || (!rect.width && !rect.height)) return [];
      if (rule !== 'overflow' && (rect.left + scrollX >= width || rect.right + scrollX <= 0)) return [];
      const x = Math.max(0, Math.min(rect.left + scrollX - 3, width - 12));
      const right = Math.min(width, Math.max(rect.right + scrollX + 3, x + 12));
      return [{ x, y: Math.max(0, rect.top + scrollY - 3), width: right - x, height: rect.height + 6 }];
    });
    for (const box of boxes) {
      const frame = shadow.appendChild(document.createElement('div'));
      frame.style.cssText = `position:absolute;box-sizing:border-box;border:2px solid ${colour};border-radius:3px;
        left:${box.x}px;top:${box.y}px;width:${box.width}px;height:${box.height}px`;
    }
    if (!boxes.length) return null;
    const [place] = boxes;
    const left = Math.min(place.x, width - 7 * rule.length - 8);
    const spots = [place.y - 15, place.y + place.height, place.y - 30].filter((top) => top >= 0)
      .map((top) => ({ left, top, right: left + 7 * rule.length + 8, bottom: top + 15 }));
    const spot = spots.find((free) => labels.every((taken) => !auditHasArea(auditShared(free, taken)))) ?? spots[0];
    labels.push(spot);
    const label = shadow.appendChild(document.createElement('div'));
    label.textContent = rule;
    label.style.cssText = `position:absolute;z-index:1;padding:0 4px;border-radius:3px;font:600 11px/15px sans-serif;white-space:nowrap;
      color:#fff;background:${colour};left:${spot.left}px;top:${spot.top}px`;
    return place;
  });
  // The top layer is the only place above an open <dialog>.
  auditMarks.popover = 'manual';
  auditMarks.style.cssText = `all:initial;display:block;position:absolute;left:0;top:0;width:${width}px;height:${height}px;overflow:clip;pointer-events:none`;
  document.documentElement.append(auditMarks);
  auditMarks.showPopover();
  return places;
}

/** Does the same in a frame, where the places are those in its viewport. */
function auditMarkInFrame() {
  return auditMark().map((place) => {
    const shows = place && place.y + place.height > scrollY && place.y < scrollY + innerHeight;
    return shows ? { ...place, x: place.x - scrollX, y: place.y - scrollY } : null;
  });
}

function auditUnmark() {
  auditMarks?.remove();
}
