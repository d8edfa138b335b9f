/** @typedef {{left: number, top: number, right: number, bottom: number}} AuditRect */

/**
 * The part that two rectangles share; its sides cross where there is none.
 * @param {AuditRect} a
 * @param {AuditRect} b
 * @returns {AuditRect}
 */
function auditShared(a, b) {
  return {
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  };
}

/** @param {AuditRect} rect */
function auditWidth(rect) {
  return rect.right - rect.left;
}

/** @param {AuditRect} rect */
function auditHeight(rect) {
  return rect.bottom - rect.top;
}

/**
 * Whether there is more to a rectangle than the one pixel that hiding tricks leave.
 * @param {AuditRect} rect
 */
function auditHasArea(rect) {
  return auditWidth(rect) > 1 && auditHeight(rect) > 1;
}

/**
 * @param {AuditRect} rect
 * @returns {AuditRect} the centre, as a rectangle of no size
 */
function auditCentre(rect) {
  const x = (rect.left + rect.right) / 2;
  const y = (rect.top + rect.bottom) / 2;
  return { left: x, top: y, right: x, bottom: y };
}

/**
 * @param {AuditRect} rect
 * @param {number} x added on the left and on the right
 * @param {number} y added above and below
 * @returns {AuditRect}
 */
function auditGrown(rect, x, y) {
  return { left: rect.left - x, top: rect.top - y, right: rect.right + x, bottom: rect.bottom + y };
}

/**
 * Whether outer holds inner, give or take a pixel.
 * @param {AuditRect} outer
 * @param {AuditRect} inner
 */
function auditHolds(outer, inner) {
  return inner.left >= outer.left - 1 && inner.right <= outer.right + 1 &&
    inner.top >= outer.top - 1 && inner.bottom <= outer.bottom + 1;
}

/**
 * Files items by row, so that finding neighbours does not compare every pair on a long page.
 * @template {{rect: AuditRect}} T
 * @param {T[]} items
 * @returns {(area: AuditRect) => T[]} the items that touch an area; of a pile, only the first few dozen
 */
function auditIndex(items) {
  const rowHeight = 64;
  const mostRows = 64;
  const mostFound = 64;
  /** @type {Map<number, T[]>} */
  const rows = new Map();
  /** @type {T[]} */
  const tall = [];
  for (const item of items) {
    if (auditHeight(item.rect) > rowHeight * mostRows) {
      tall.push(item);
      continue;
    }
    for (let y = Math.floor(item.rect.top / rowHeight); y * rowHeight <= item.rect.bottom; y++) {
      const row = rows.get(y);
      if (row) row.push(item);
      else rows.set(y, [item]);
    }
  }
  return (area) => {
    const { left, top, right, bottom } = area;
    /** @param {T} item */
    const touches = ({ rect }) => rect.left <= right && rect.right >= left && rect.top <= bottom && rect.bottom >= top;
    const found = tall.filter(touches);
    const first = Math.floor(top / rowHeight);
    for (let y = first; y * rowHeight <= bottom && y <= first + mostRows; y++) {
      for (const item of rows.get(y) ?? []) {
        if ((y === first || item.rect.top >= y * rowHeight) && touches(item)) found.push(item);
        if (found.length >= mostFound) return found;
      }
    }
    return found;
  };
}
