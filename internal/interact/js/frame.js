// Carries a point out of a frame, however that is transformed.

/**
 * How transforms on el and around it turn and stretch it.
 * @param {Element} el
 */
function turnOf(el) {
  let matrix = new DOMMatrix();
  for (let /** @type {Element | null} */ outer = el; outer; outer = renderedParent(outer)) {
    const { transform, rotate, scale } = getComputedStyle(outer);
    const [across, down = across] = scale === "none" ? [1] : scale.split(" ").map(Number);
    matrix = new DOMMatrix().rotate(parseFloat(rotate) || 0).scale(across, down).multiply(new DOMMatrix(transform)).multiply(matrix);
  }
  return matrix;
}

/**
 * Carries a spot from a frame's viewport into this one, and checks that nothing lies over it here.
 * @param {HTMLElement} iframe
 * @param {Spot} share
 * @param {AimRequest} request
 */
function aimThroughFrame(iframe, share, request) {
  const style = getComputedStyle(iframe);
  const box = boxInViewport(iframe);
  if (!isVisible(iframe)) return { obstacle: { why: "is in a frame that is not visible" } };
  const [left, right, upper, lower] = [style.paddingLeft, style.paddingRight, style.paddingTop, style.paddingBottom].map(parseFloat);
  const x = iframe.clientLeft + left + share.x * (iframe.clientWidth - left - right) - iframe.offsetWidth / 2;
  const y = iframe.clientTop + upper + share.y * (iframe.clientHeight - upper - lower) - iframe.offsetHeight / 2;
  // A flat transform keeps the centre of the bounding box, and what is left of its size is CSS zoom.
  const { a, b, c, d } = turnOf(iframe);
  const zoom = box.width / (Math.abs(a) * iframe.offsetWidth + Math.abs(c) * iframe.offsetHeight);
  const spot = { x: box.x + box.width / 2 + zoom * (a * x + c * y), y: box.y + box.height / 2 + zoom * (b * x + d * y) };
  const view = screenBox();
  const onScreen = spot.x >= view.left && spot.x < view.right && spot.y >= view.top && spot.y < view.bottom;
  if (!onScreen || (!request.force && elementAtPoint(spot.x, spot.y) !== iframe)) return { obstacle: whyOutOfReach(iframe, onScreen ? spot : undefined) };
  if (!request.force && isBeingMoved(iframe)) return { obstacle: { why: "is in a frame that is still moving" } };
  const guarded = request.guard !== undefined && !request.force;
  if (guarded) guardAgainstPresses();
  return { spot: spotForParent(spot), guarded };
}
