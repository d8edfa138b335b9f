// Refs, drawn over the elements that they stand for.

/** @type {Map<string, Element>} */
const captureLabelled = new Map();
/** @type {(() => () => void)[]} each measures an element, and returns the function that moves its label there */
const captureLabelMovers = [];

/**
 * @param {Element} el
 * @param {string} ref
 * @returns {boolean} whether the middle of the element is outside none of the panes around it
 */
function captureWantLabel(el, ref) {
  if (window === top) captureLabelled.set(ref, el);
  const { x, y, width, height } = el.getBoundingClientRect();
  const middle = new DOMRect(x + width / 2, y + height / 2);
  if (window !== top && !captureEncloses(new DOMRect(0, 0, innerWidth, innerHeight), middle)) return false;
  return captureClippers(el).every(clipper => captureEncloses(clipper.getBoundingClientRect(), middle));
}

/** @param {{ref: string, x: number, y: number, width: number, height: number}[]} boxes in the viewport */
function captureLabel(boxes) {
  const make = () => /** @type {HTMLElement} */ (document.createElementNS('http://www.w3.org/1999/xhtml', 'div'));
  const { width, height, origin } = captureGeometry();
  const layer = make();
  const shadow = layer.attachShadow({ mode: 'closed' });
  for (const box of boxes) {
    const frame = shadow.appendChild(make());
    const label = frame.appendChild(make());
    label.textContent = box.ref;
    /** @param {{x: number, y: number, width: number, height: number}} at */
    const place = at => {
      const [left, top] = [at.x + scrollX + origin, at.y + scrollY];
      return () => {
        frame.style.cssText = `position:absolute;box-sizing:border-box;border:1px solid #d1006c;
          left:${left}px;top:${top}px;width:${at.width}px;height:${at.height}px`;
        label.style.cssText = `position:absolute;z-index:1;padding:0 2px;font:bold 11px/12px sans-serif;color:white;background:#d1006c;
          left:${Math.max(0, -left) - 1}px;top:${Math.max(-12, -top - 1)}px`;
      };
    };
    place(box)();
    const el = captureLabelled.get(box.ref);
    if (el) captureLabelMovers.push(() => el.isConnected ? place(el.getBoundingClientRect()) : () => {});
  }
  // The top layer is the only place above an open <dialog>.
  layer.popover = 'manual';
  layer.style.cssText = `all:initial!important;display:block!important;position:absolute!important;overflow:clip!important;
    pointer-events:none!important;left:${-origin}px!important;top:0!important;width:${width}px!important;height:${height}px!important`;
  document.documentElement.append(layer);
  layer.showPopover();
  captureUndos.push(() => {
    layer.remove();
    captureLabelled.clear();
    captureLabelMovers.length = 0;
  });
}

/** Follows the elements that have slid in. All are measured before any label moves, so that there is one layout. */
function captureMoveLabels() {
  for (const move of captureLabelMovers.map(measure => measure())) move();
}
