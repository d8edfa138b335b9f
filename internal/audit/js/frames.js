/**
 * What a frame's document takes from the element that shows it.
 * @typedef {object} AuditEmbedding
 * @property {AuditScene['device']} device
 * @property {number} width of the frame's viewport
 * @property {boolean} muted hidden from screen readers
 * @property {boolean} locked whether its scrolling is turned off
 * @property {boolean} dark the element's colour scheme
 * @property {AuditColour | null} backdrop what shows through it, where that is a plain colour
 */

/**
 * The latest audit's frames.
 * @type {AuditBox[]}
 */
let auditFrameBoxes = [];
/** @type {(() => void) | undefined} */
let auditUndoShowing;

/**
 * Lists the frames that a visitor can see, the largest first.
 * @param {AuditScene} scene
 * @param {(el: Element) => string} selectorOf
 * @returns {{selector: string, embedding: AuditEmbedding}[]}
 */
function auditFrames(scene, selectorOf) {
  /** @param {AuditBox} box */
  const area = ({ rect }) => auditWidth(rect) * auditHeight(rect);
  const frames = scene.boxes.filter((box) => (box.el.localName === 'iframe' || box.el.localName === 'frame') &&
    box.el.clientWidth > 1 && box.el.clientHeight > 1 && auditShows(scene, box)).sort((a, b) => area(b) - area(a));
  auditFrameBoxes = frames;
  if (!frames.length) return [];
  const device = { ...scene.device, ios: auditZoomsOnFocus(scene) };
  const canvas = auditCanvasColour(scene);
  const boxesAt = auditIndex(scene.boxes.filter((box) => box.painted));
  return frames.map((box) => ({
    selector: selectorOf(box.el),
    embedding: {
      device,
      width: box.el.clientWidth - parseFloat(box.style.paddingLeft) - parseFloat(box.style.paddingRight),
      muted: box.muted,
      locked: /^(no|off|noscroll)$/i.test(box.el.getAttribute('scrolling') ?? ''),
      dark: auditIsDark(box.style),
      backdrop: auditGroundIsKnown(box, auditCentre(box.rect), boxesAt) ? auditBackdrop(box, canvas, new Map()) : null,
    },
  }));
}

/** @param {number} index */
function auditFrameElement(index) {
  return auditFrameBoxes[index].el;
}

/**
 * Scrolls a frame onto the screen, until auditScrollBack.
 * @param {number} index
 */
function auditShowFrame(index) {
  const box = auditFrameBoxes[index];
  auditUndoShowing = auditKeepScroll(box);
  auditScrollToHeight(box, () => auditCentre(box.el.getBoundingClientRect()), 0.5);
}

function auditScrollBack() {
  auditUndoShowing?.();
  auditUndoShowing = undefined;
}

/**
 * @param {AuditEmbedding} embedding
 * @returns {'ready' | 'no page' | 'old size'} "no page" is a picture, a PDF or the browser's own error
 */
function auditFrameState({ width }) {
  if (!document.documentElement || !document.contentType.includes('html') || location.protocol === 'chrome-error:') return 'no page';
  return Math.abs(innerWidth - width) <= 1 ? 'ready' : 'old size';
}

/**
 * Waits until the frame has its element's width, which a script of the page may have changed again.
 * @param {AuditEmbedding} embedding
 */
async function auditFrameResized(embedding) {
  const [old, giveUp] = [innerWidth, performance.now() + 4000];
  // A frame that has not been painted yet gets no resize events.
  while (innerWidth === old && auditFrameState(embedding) === 'old size') {
    if (performance.now() > giveUp) throw new Error('the frame has kept its old size');
    await auditPause(10);
  }
}
