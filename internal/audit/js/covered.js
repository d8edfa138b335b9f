/**
 * Finds controls that something covers wherever the page is scrolled, and text that never comes out from under a fixed bar.
 * @param {AuditScene} scene
 * @param {AuditReport} report
 */
function auditCovered(scene, report) {
  const raised = scene.boxes.filter((box) => !box.ghost && auditHasArea(box.rect) && auditMayCover(box));
  const raisedAt = auditIndex(raised);
  const pinned = raised.filter((box) => box.pin && (box.pin === box || box.pin === box.parent));
  /**
   * Hit tests are slow and need scrolling, so geometry picks the few that are worth one.
   * @param {AuditBox} box
   * @param {AuditRect} rect
   */
  const isUnderPinned = (box, rect) => {
    const centre = auditCentre(rect);
    const resting = box.pin ? centre : auditNearestToMiddle(scene, box, centre);
    return pinned.some((cover) => cover.pin !== box.pin && auditHolds(cover.rect, resting));
  };

  /**
   * @param {AuditBox} box
   * @param {AuditRect} rect
   * @param {(cover: AuditBox) => unknown} counts
   */
  const check = (box, rect, counts) => {
    const cover = auditLastingCover(scene, box, rect);
    if (!cover || !counts(cover) || auditCoversOnPurpose(scene, cover, box)) return;
    const layer = cover.pin !== box.pin && cover.pin || auditClosest(cover, auditMayCover) || cover;
    report.add('covered', 'error', box, auditKind(layer), () => ({
      message: `stays under ${report.selectorOf(layer.el)}`,
      css: report.declared(layer, 'position'),
    }));
  };
  for (const box of scene.controls) {
    const rect = box.el.getClientRects()[0];
    if (!rect) continue;
    const isSuspect = isUnderPinned(box, rect) || raisedAt(auditCentre(rect)).some((other) =>
      other.layer === box.layer && !auditContains(other, box) && !auditContains(box, other));
    if (isSuspect && auditIsUsable(scene, box)) check(box, rect, () => true);
  }
  for (const { box, shown } of scene.modal ? [] : scene.texts) {
    if (box.pin || box.muted || !isUnderPinned(box, shown[0]) || auditClosest(box, ({ el }) => auditIsControl(el))) continue;
    check(box, shown[0], (cover) => cover.pin && auditClosest(cover, (above) => above.pin && auditIsOpaque(above)));
  }
}

/** @param {AuditBox} box */
function auditMayCover(box) {
  return box.position !== 'static' || box.moved;
}

/**
 * Where a point is once scrolling has brought it as near to the middle of the viewport as it can get.
 * @param {AuditScene} scene
 * @param {AuditBox} box
 * @param {AuditRect} point
 * @returns {AuditRect}
 */
function auditNearestToMiddle(scene, box, point) {
  const pane = box.layer?.el;
  const above = -scene.page.top + (pane?.scrollTop ?? 0);
  const below = Math.max(0, scene.page.bottom - scene.screen.bottom) + (pane ? pane.scrollHeight - pane.clientHeight - pane.scrollTop : 0);
  const y = Math.min(point.top + above, Math.max(point.top - below, scene.screen.bottom / 2));
  return { ...point, top: y, bottom: y };
}

/**
 * The elements that scroll a box, from the inside out.
 * @param {AuditBox} box
 */
function auditScrollersOf(box) {
  const scrollers = [];
  for (let at = box.clipper; at; at = at.clipper) {
    if (auditScrolls(at)) scrollers.push(at.el);
  }
  return scrollers;
}

/**
 * What lies over the middle of a rectangle of a box at every scroll position tried.
 * @param {AuditScene} scene
 * @param {AuditBox} box
 * @param {AuditRect} rect
 */
function auditLastingCover(scene, box, rect) {
  const centre = auditCentre(rect);
  const root = /** @type {Document | ShadowRoot} */ (box.el.getRootNode());
  const pointNow = () => {
    const now = box.el.getBoundingClientRect();
    return { x: now.left + centre.left - box.rect.left, y: now.top + centre.top - box.rect.top };
  };
  const page = document.scrollingElement ?? document.documentElement;
  const scrollers = [...auditScrollersOf(box), ...box.pin ? [] : [page]].map((el) => ({ el, left: el.scrollLeft, top: el.scrollTop }));
  let cover;
  try {
    for (const height of [0.5, 0.2, 0.8, 0.02, 0.98]) {
      // scrollIntoView would also pan a phone's visual viewport, which a script cannot put back.
      for (const { el } of scrollers) {
        const { x, y } = pointNow();
        const seen = el === page ? scene.screen : el.getBoundingClientRect();
        const left = x < seen.left || x > seen.right ? x - auditCentre(seen).left : 0;
        el.scrollBy({ left, top: y - seen.top - auditHeight(seen) * height, behavior: 'instant' });
      }
      const { x, y } = pointNow();
      const stack = root.elementsFromPoint(x, y);
      if (!stack.includes(box.el)) continue;
      const top = scene.boxOf.get(stack[0].closest('svg') ?? stack[0]);
      if (!top || auditContains(box, top) || auditContains(top, box)) return undefined;
      cover ??= top;
    }
    return cover;
  } finally {
    for (const { el, left, top } of scrollers) el.scrollTo({ left, top, behavior: 'instant' });
  }
}

/**
 * @param {AuditScene} scene
 * @param {AuditBox} cover
 * @param {AuditBox} box
 */
function auditCoversOnPurpose(scene, cover, box) {
  if (cover.el.closest('label')?.control === box.el || auditIsInCarousel(box, null)) return true;
  const link = cover.el.closest('a');
  if (link && box.el instanceof HTMLAnchorElement && link.href === box.el.href) return true;
  const isDressing = box.el.matches('input, select, textarea') && box.parent && auditContains(box.parent, cover) &&
    auditHolds(auditGrown(box.rect, 16, 16), box.parent.rect);
  if (isDressing || (auditIsInPopup(cover) && !auditIsInPopup(box))) return true;
  // A backdrop with something to answer on it is a modal, whether or not it says so.
  const { pin } = cover;
  return Boolean(pin && pin !== box.pin && auditHolds(pin.rect, scene.view) && scene.controls.some((control) =>
    control.pin && control.pin !== box.pin && (control.pin === pin || (control.pin.parent === pin.parent && auditIsAbove(control.pin, pin))) && auditShows(scene, control)));
}

/**
 * Whether a box is stacked over its sibling.
 * @param {AuditBox} box
 * @param {AuditBox} sibling
 */
function auditIsAbove(box, sibling) {
  const lead = (Number(box.style.zIndex) || 0) - (Number(sibling.style.zIndex) || 0);
  return lead > 0 || (lead === 0 && Boolean(sibling.el.compareDocumentPosition(box.el) & Node.DOCUMENT_POSITION_FOLLOWING));
}
