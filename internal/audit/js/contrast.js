/** @typedef {[number, number, number, number]} AuditColour red, green and blue to 255; alpha to 1 */

/**
 * Finds text under WCAG's AA contrast. Where what lies behind the text is not a plain colour, it says nothing.
 * @param {AuditScene} scene
 * @param {AuditReport} report
 */
function auditContrast(scene, report) {
  const canvas = auditCanvasColour(scene);
  /** @type {((area: AuditRect) => AuditBox[]) | undefined} */
  let boxesAt;
  /** @type {Map<AuditBox, AuditColour | null>} */
  const backdrops = new Map();
  /** @type {Set<AuditBox>} */
  const judged = new Set();
  for (const { box, words, shown } of scene.texts) {
    if (judged.has(box) || !auditHasLetters(words)) continue;
    judged.add(box);
    const fill = auditColour(box.style.webkitTextFillColor);
    const behind = auditBackdrop(box, canvas, backdrops);
    if (!behind || fill[3] === 0 || (box.opacity < 1 && !canvas)) continue;
    const [text, ground] = box.opacity < 1 && canvas
      ? [auditFlattened(box, fill, canvas), auditFlattened(box, [0, 0, 0, 0], canvas)] : [auditOver(fill, behind), behind];
    const ratio = auditContrastRatio(text, ground);
    if (ratio >= 4.5) continue;
    const size = parseFloat(box.style.fontSize);
    const needed = size >= 24 || (size >= 18.66 && Number(box.style.fontWeight) >= 700) ? 3 : 4.5;
    if (ratio >= needed || auditIsExemptFromContrast(scene, box)) continue;
    boxesAt ??= auditIndex(scene.boxes.filter((other) => other.painted));
    if (!auditGroundIsKnown(box, auditCentre(shown[0]), boxesAt)) continue;
    const colours = `${auditHex(text)} on ${auditHex(ground)}`;
    report.add('contrast', ratio < 3 ? 'error' : 'warning', box, colours, () => ({
      message: `${Math.floor(ratio * 100) / 100}:1, needs ${needed}:1 (${colours})`,
      css: report.declared(box, 'color'),
    }));
  }
}

/**
 * The colour behind a box's text, leaving opacity aside; null where an image shows through.
 * @param {AuditBox | null} box
 * @param {AuditColour | null} canvas
 * @param {Map<AuditBox, AuditColour | null>} known
 * @returns {AuditColour | null}
 */
function auditBackdrop(box, canvas, known) {
  if (!box) return canvas;
  let colour = known.get(box);
  if (colour !== undefined) return colour;
  const own = auditColour(box.style.backgroundColor);
  const below = own[3] === 1 ? own : auditBackdrop(box.parent, canvas, known);
  colour = below && box.style.backgroundImage === 'none' ? auditOver(own, below) : null;
  known.set(box, colour);
  return colour;
}

/**
 * What a colour painted in a box comes to on the screen, through every background and opacity above it.
 * @param {AuditBox} box
 * @param {AuditColour} colour
 * @param {AuditColour} canvas
 */
function auditFlattened(box, colour, canvas) {
  for (let at = /** @type {AuditBox | null} */ (box); at; at = at.parent) {
    const [red, green, blue, alpha] = auditOver(colour, auditColour(at.style.backgroundColor));
    colour = [red, green, blue, alpha * Number(at.style.opacity)];
  }
  return auditOver(colour, canvas);
}

/**
 * @param {AuditScene} scene
 * @param {AuditBox} box
 */
function auditIsExemptFromContrast(scene, box) {
  if (box.style.textShadow !== 'none' || parseFloat(box.style.webkitTextStrokeWidth) > 0) return true;
  if (scene.modal && !auditContains(scene.modal, box)) return true;
  return Boolean(auditClosest(box, ({ el, style }) =>
    el.matches(':disabled, [aria-disabled=true], [inert]') || (el instanceof HTMLLabelElement && el.control?.matches(':disabled')) ||
    style.mixBlendMode !== 'normal' || style.filter !== 'none' || el.getAnimations().some(({ playState }) => playState === 'running')));
}

/**
 * Whether the backgrounds of a box's ancestors, and nothing else, are what lies behind a point of its text.
 * @param {AuditBox} box
 * @param {AuditRect} point
 * @param {(area: AuditRect) => AuditBox[]} boxesAt
 */
function auditGroundIsKnown(box, point, boxesAt) {
  const ground = auditClosest(box, auditIsOpaque);
  for (let at = /** @type {AuditBox | null} */ (box); at; at = at === ground ? null : at.parent) {
    const spills = !auditHolds(at.rect, point) && !auditScrolls(at) && at.layer === box.layer && at.parent && at.el !== document.body;
    if ((spills && auditPaintsGround(at.style)) || auditHasPaintedPseudo(at)) return false;
  }
  const floats = box.layer && auditMayCover(box.layer) && !(ground && auditContains(box.layer, ground));
  return !boxesAt(point).some((other) =>
    !auditContains(other, box) && !auditContains(box, other) && (!ground || auditContains(ground, other)) &&
    (floats || other.layer === box.layer || other.style.zIndex.startsWith('-') || auditHeight(other.rect) >= innerHeight) &&
    (auditPaintsGround(other.style) || other.el.matches('img, video, canvas, svg, iframe, object')));
}

/** @param {AuditBox} box */
function auditHasPaintedPseudo({ el }) {
  return ['::before', '::after'].some((pseudo) => {
    const style = getComputedStyle(el, pseudo);
    return style.content !== 'none' && style.position === 'absolute' && auditPaintsGround(style) &&
      parseFloat(style.width) > 12 && parseFloat(style.height) > 12;
  });
}

/** @param {CSSStyleDeclaration} style */
function auditPaintsGround(style) {
  return style.backgroundImage !== 'none' || auditColour(style.backgroundColor)[3] > 0;
}

/** @param {AuditBox} box */
function auditIsOpaque(box) {
  return auditColour(box.style.backgroundColor)[3] === 1;
}

/**
 * What lies behind a document that has no background. A frame is see-through, unless its colour scheme is another than its element's.
 * @param {AuditScene} scene
 * @returns {AuditColour | null}
 */
function auditCanvasColour({ embedding }) {
  const isDark = auditIsDark(getComputedStyle(document.documentElement));
  if (embedding?.dark === isDark) return embedding.backdrop;
  return isDark ? [18, 18, 18, 1] : [255, 255, 255, 1];
}

/** @param {CSSStyleDeclaration} style */
function auditIsDark({ colorScheme }) {
  const schemes = colorScheme === 'normal' ? document.querySelector('meta[name=color-scheme]')?.getAttribute('content') ?? '' : colorScheme;
  return schemes.includes('dark') && (!schemes.includes('light') || matchMedia('(prefers-color-scheme: dark)').matches);
}

/** @type {Map<string, AuditColour>} */
const auditColours = new Map();

/**
 * Turns a computed colour of any colour space into sRGB.
 * @param {string} css
 * @returns {AuditColour}
 */
function auditColour(css) {
  let colour = auditColours.get(css);
  if (colour) return colour;
  if (css.startsWith('rgb')) {
    const [red, green, blue, alpha = 1] = (css.match(/[\d.]+/g) ?? []).map(Number);
    colour = [red, green, blue, alpha];
  } else {
    const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true }));
    pen.fillStyle = css;
    pen.fillRect(0, 0, 1, 1);
    const [red, green, blue, alpha] = pen.getImageData(0, 0, 1, 1).data;
    colour = [red, green, blue, alpha / 255];
  }
  auditColours.set(css, colour);
  return colour;
}

/**
 * @param {AuditColour} top
 * @param {AuditColour} below
 * @returns {AuditColour}
 */
function auditOver(top, below) {
  if (top[3] === 1) return top;
  if (top[3] === 0) return below;
  const through = below[3] * (1 - top[3]);
  const alpha = top[3] + through;
  /** @param {number} channel */
  const mix = (channel) => (top[channel] * top[3] + below[channel] * through) / alpha;
  return [mix(0), mix(1), mix(2), alpha];
}

/**
 * @param {AuditColour} a
 * @param {AuditColour} b
 */
function auditContrastRatio(a, b) {
  /** @param {number} channel */
  const linear = (channel) => {
    const share = Math.round(channel) / 255;
    return share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4;
  };
  /** @param {AuditColour} colour */
  const light = ([red, green, blue]) => 0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue) + 0.05;
  const ratio = light(a) / light(b);
  return Math.max(ratio, 1 / ratio);
}

/** @param {AuditColour} colour */
function auditHex(colour) {
  return `#${colour.slice(0, 3).map((channel) => Math.round(channel).toString(16).padStart(2, '0')).join('')}`;
}
