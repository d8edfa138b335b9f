/**
 * Finds controls that something covers wherever the page is scrolled, and text that a bar, panel or picture hides.
 * Hit tests are slow and need scrolling, so geometry picks the few that are worth one.
 * @param {AuditScene} scene
 * @param {AuditReport} report
 */
function auditCovered(scene, report) {
  const raised = scene.boxes.filter((box) => !box.ghost && auditHasArea(box.rect) && auditMayCover(box));
  const raisedAt = auditIndex(raised);
  const pinned = raised.filter((box) => box.pin && (box.pin === box || box.pin === box.parent));
  /**
   * How often each suspect has proved harmless: a backdrop may lie behind thousands of links.
   * @type {Map<AuditBox, number>}
   */
  const acquittals = new Map();
  let testsLeft = 300;

  /**
   * @param {AuditBox} box
   * @param {AuditRect} rect
   * @param {(suspect: AuditBox) => unknown} counts
   * @returns {AuditBox | undefined} what hides the middle of rect, as the whole of the layer that does
   */
  const coverOf = (box, rect, counts) => {
    if (!testsLeft) return undefined;
    const centre = auditCentre(rect);
    const resting = box.pin || !pinned.length ? centre : auditNearestToMiddle(scene, box, centre);
    const suspects = [
      ...pinned.filter((other) => other.pin !== box.pin && auditHolds(other.rect, resting)),
      ...raisedAt(centre).filter((other) => other.layer === box.layer && !auditContains(other, box) && !auditContains(box, other)),
    ].filter((other) => (acquittals.get(other) ?? 0) < 20 && counts(other));
    if (!suspects.length) return undefined;
    if (--testsLeft === 0) report.cutShort.add('covered');
    const top = auditLastingCover(scene, box, rect);
    const suspect = top && !auditCoversOnPurpose(scene, top, box) && auditClosest(top, (at) => suspects.includes(at));
    if (suspect) return suspect.pin !== box.pin && suspect.pin || suspect;
    for (const other of suspects) acquittals.set(other, (acquittals.get(other) ?? 0) + 1);
    return undefined;
  };
  /**
   * @param {string} rule
   * @param {AuditBox} box
   * @param {AuditBox} cover
   */
  const add = (rule, box, cover) => report.add(rule, 'error', box, auditKind(cover), () => ({
    message: `stays under ${report.selectorOf(cover.el)}`,
    css: report.declared(cover, cover.position === 'static' ? 'margin-top' : 'position'),
  }));

  for (const box of scene.controls) {
    const rect = box.el.getClientRects()[0];
    const cover = rect && coverOf(box, rect, () => auditIsUsable(scene, box));
    if (cover) add('covered', box, cover);
  }
  for (const { box, words, shown } of scene.modal ? [] : scene.texts) {
    /** @param {AuditBox} other */
    const hides = (other) => other.opacity === 1 && (auditIsOpaque(other) || other.el.matches('img, video')) &&
      !box.muted && auditHasLetters(words) && !auditClosest(box, ({ el }) => auditIsControl(el)) &&
      // A panel that hides all of another is stacked on it by design, and text on text has been reported.
      (other.pin !== box.pin || (!auditHolds(other.rect, box.rect) && !other.el.textContent?.trim()));
    const cover = coverOf(box, shown[0], hides);
    if (cover) add(cover.pin === box.pin ? 'overlap' : 'covered', box, cover);
  }
}

/** @param {AuditBox} box */
function auditMayCover(box) {
  return box.position !== 'static' || box.moved || box.style.marginTop.startsWith('-');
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
    return { left: now.left + centre.left - box.rect.left, top: now.top + centre.top - box.rect.top };
  };
  const scrollBack = auditKeepScroll(box);
  let cover;
  try {
    for (const height of [0.5, 0.2, 0.8, 0.02, 0.98]) {
      auditScrollToHeight(box, pointNow, height);
      const point = pointNow();
      const stack = root.elementsFromPoint(point.left, point.top);
      if (!stack.includes(box.el)) continue;
      const top = scene.boxOf.get(stack[0].closest('svg') ?? stack[0]);
      if (!top || auditContains(box, top) || auditContains(top, box)) return undefined;
      // Scrolling cannot part two things that move together.
      if (top.layer === box.layer) return top;
      cover ??= top;
    }
    return cover;
  } finally {
    scrollBack();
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
