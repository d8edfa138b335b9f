/**
 * Finds text of which a part shows and a part is cut off, with no sign that there is more.
 * @param {AuditScene} scene
 * @param {AuditReport} report
 */
function auditClippedText(scene, report) {
  for (const text of scene.texts) {
    const { box } = text;
    const cut = auditCutOf(text, box.pin ? scene.screen : scene.page);
    if (!cut || box.muted || !auditHasLetters(text.words) || auditIsCutOnPurpose(box, cut.clipper, cut.sideways)) continue;
    // What a modal cuts off above or below has a rule of its own.
    if (!cut.sideways && cut.clipper?.pin && auditClosest(cut.clipper, ({ el }) => auditIsModal(el)) === cut.clipper) continue;
    const { clipper } = cut;
    const edge = clipper ? auditWidth(clipper.rect) : auditWidth(scene.view);
    const tooWide = cut.sideways && auditClosest(box, (at) => at.parent && auditWidth(at.rect) > edge + 1 && auditWidth(at.parent.rect) <= edge + 1);
    const subject = clipper && auditWidth(clipper.rect) < auditWidth(scene.view) ? clipper : tooWide || clipper || box;
    report.add('clipped-text', 'error', subject, auditKind(subject), () => ({
      message: `${auditQuote(text.words)} loses ${Math.round(cut.by)}px ${cut.sideways ? 'at the side' : 'of its height'}`,
      css: subject === clipper
        ? report.declared(subject, cut.sideways ? 'width' : 'height') ?? report.declared(subject, cut.sideways ? 'max-width' : 'max-height') ?? report.declared(subject, 'overflow')
        : auditWidthSource(subject, report.declared, true)?.css,
    }));
  }
}

/**
 * The first edge that cuts into a text.
 * @param {AuditText} text
 * @param {AuditRect} screen what bounds the text at the sides where no box does
 * @returns {{clipper: AuditBox | null, sideways: boolean, by: number} | undefined}
 */
function auditCutOf({ box, lines, shown }, screen) {
  /** @param {AuditRect} edge */
  const lostSideways = (edge) => shown.some((line) => line.left < edge.right && line.right > edge.left)
    ? lines.reduce((most, line) => Math.max(most, line.right - edge.right, edge.left - line.left), 0) : 0;
  let [scrollsX, scrollsY] = [false, false];
  for (let at = /** @type {AuditBox | null} */ (box); at; at = at.clipper) {
    scrollsX ||= auditCanScroll(at.overflowX);
    scrollsY ||= auditCanScroll(at.overflowY);
    const { rect } = at;
    const sideways = scrollsX || at.overflowX === 'visible' ? 0 : lostSideways(rect);
    if (sideways > 3) return { clipper: at, sideways: true, by: sideways };
    if (scrollsY || at.overflowY === 'visible') continue;
    const by = lines.reduce((most, line) => Math.max(most, line.bottom - rect.bottom, rect.top - line.top), 0);
    if (by > auditHeight(lines[0]) * 0.3) return { clipper: at, sideways: false, by };
  }
  const by = scrollsX ? 0 : lostSideways(screen);
  // A hanging indent or marker may lose a few pixels of blank space.
  return by > 8 ? { clipper: null, sideways: true, by } : undefined;
}

/**
 * @param {AuditBox} box
 * @param {AuditBox | null} clipper
 * @param {boolean} sideways
 */
function auditIsCutOnPurpose(box, clipper, sideways) {
  if (auditIsInCarousel(box, clipper)) return true;
  for (let at = /** @type {AuditBox | null} */ (box); at; at = at === clipper ? null : at.parent) {
    const { style } = at;
    if ((sideways && style.textOverflow !== 'clip') || style.webkitLineClamp !== 'none' || style.maskImage !== 'none') return true;
    if (auditIsTurned(at) || parseFloat(style.textIndent) < -99 || at.el.getAnimations().length) return true;
  }
  if (!clipper || sideways) return false;
  const fades = ['::before', '::after'].some((pseudo) => getComputedStyle(clipper.el, pseudo).backgroundImage.includes('gradient'));
  const next = clipper.el.nextElementSibling;
  return fades || Boolean(next && (next.matches('[aria-expanded=false]') || (auditIsControl(next) && /more|expand|show/i.test(next.textContent ?? ''))));
}

/**
 * Whether a box is on a slide: by what the page calls it, or as one of a row of like panels behind a window.
 * @param {AuditBox} box
 * @param {AuditBox | null} window
 */
function auditIsInCarousel(box, window) {
  return Boolean(auditClosest(box, ({ el, rect, children, moved }) => {
    if (el === document.body || el === document.documentElement) return false;
    const label = `${el.localName} ${el.getAttribute('class')} ${el.getAttribute('aria-roledescription')}`;
    if (/carousel|slider|slideshow|swiper|slick|splide|embla|marquee|ticker/i.test(label)) return true;
    const last = children.at(-1);
    if (!window || !last || children.length < 2 || !auditContains(window, children[0])) return false;
    const isRow = Math.abs(last.rect.top - children[0].rect.top) < 2 && last.rect.right - children[0].rect.left > auditWidth(window.rect);
    const areAlike = children.every((child) => Math.abs(auditWidth(child.rect) - auditWidth(last.rect)) < 2);
    return isRow && (moved || (areAlike && auditHeight(rect) >= 48 && el.localName !== 'tr'));
  }));
}

/**
 * Finds text that is too small to read: under 12px in the hand, under 10px on a desk.
 * @param {AuditScene} scene
 * @param {AuditReport} report
 */
function auditTinyText(scene, report) {
  const least = scene.device.touch ? 12 : 10;
  for (const { box, words, lines } of scene.texts) {
    if (auditHeight(lines[0]) > least * 2) continue;
    const size = Math.round(parseFloat(box.style.fontSize) * 10) / 10;
    if (size >= least || box.muted || words.length < 4 || !auditHasLetters(words) || box.el.closest('sub, sup, rt')) continue;
    report.add('tiny-text', 'warning', box, `${size}px`, () => ({
      message: `${auditQuote(words)} is ${size}px, under ${least}px`,
      css: report.declared(box, 'font-size'),
    }));
  }
}

/**
 * Tells words from icons and punctuation.
 * @param {string} words
 */
function auditHasLetters(words) {
  return /[\p{L}\p{N}]/u.test(words);
}

/** @param {string} words */
function auditQuote(words) {
  const letters = [...squeezeSpace(words.slice(0, 200))];
  return `"${letters.length > 20 ? `${letters.slice(0, 19).join('').trimEnd()}…` : letters.join('')}"`;
}
