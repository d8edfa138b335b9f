// Finds the point at which a pointer reaches an element, and scrolls to make one.

/** @typedef {{x: number, y: number}} Spot */

/**
 * @typedef {object} AimRequest
 * @property {Spot} [position] From the top left of the padding box.
 * @property {boolean} [enabled] The element must be enabled.
 * @property {boolean} [force] It need only have a box.
 * @property {boolean} [search] Other scroll positions are tried where it is covered.
 * @property {number} [align] Scroll first, to this one of the alignments.
 * @property {number} [guard] The clicks to guard; 0 for a hover or a drag.
 */

/**
 * Why an action must wait or, if final, fail.
 * @typedef {{why: string, by?: ElementInfo, final?: boolean, hint?: string, tooltip?: boolean}} Obstacle
 */

/** @type {ScrollLogicalPosition[]} */
const scrollAlignments = ["center", "end", "start"];

/**
 * The innermost element at a point, through open shadow roots.
 * @param {number} x
 * @param {number} y
 */
function elementAtPoint(x, y) {
  let hit = document.elementFromPoint(x, y);
  for (let root; (root = hit?.shadowRoot); ) {
    const top = root.elementFromPoint(x, y);
    // Over slotted text the browser answers with the host.
    const inner = top === hit ? root.elementsFromPoint(x, y).find((el) => el.getRootNode() === root) : top;
    if (!inner) break;
    hit = inner;
  }
  return hit;
}

/**
 * A box of el in the viewport's pixels. Before version 128, Chrome gives it in el's own, which CSS zoom has enlarged.
 * @param {Element} el
 */
function boxInViewport(el, box = el.getBoundingClientRect()) {
  if (Reflect.has(el, "currentCSSZoom")) return box;
  let zoom = 1;
  for (let /** @type {Element | null} */ outer = el; outer; outer = renderedParent(outer)) zoom *= Number(getComputedStyle(outer).zoom) || 1;
  return new DOMRect(box.x * zoom, box.y * zoom, box.width * zoom, box.height * zoom);
}

/** @param {Element} el */
function boxesOf(el) {
  let boxes = el.getClientRects();
  if (!boxes.length) {
    const contents = document.createRange();
    contents.selectNodeContents(el);
    boxes = contents.getClientRects();
  }
  return [...boxes].filter((box) => box.width > 0 && box.height > 0).slice(0, 8).map((box) => boxInViewport(el, box));
}

/** The part of the layout viewport that is on screen. On a phone that can be less than all. */
function screenBox() {
  const view = window === top ? visualViewport : null;
  return new DOMRect(view?.offsetLeft ?? 0, view?.offsetTop ?? 0, view?.width ?? innerWidth, view?.height ?? innerHeight);
}

/**
 * Points of el that are on screen, at these shares of each of its boxes.
 * @param {Element} el
 * @param {number[]} shares
 * @param {Spot} [position]
 * @returns {Spot[]}
 */
function spotsOn(el, shares, position) {
  const view = screenBox();
  if (position) {
    const box = boxInViewport(el);
    const spot = { x: box.x + el.clientLeft + position.x, y: box.y + el.clientTop + position.y };
    return spot.x >= view.left && spot.x < view.right && spot.y >= view.top && spot.y < view.bottom ? [spot] : [];
  }
  return boxesOf(el).flatMap((box) => {
    const [left, upper] = [Math.max(box.left, view.left), Math.max(box.top, view.top)];
    const [width, height] = [Math.min(box.right, view.right) - left, Math.min(box.bottom, view.bottom) - upper];
    if (width < 1 || height < 1) return [];
    return shares.flatMap((down) => shares.map((across) => ({ x: left + width * across, y: upper + height * down })));
  });
}

/**
 * Scrolls to one position after another that may bring el out from under pinned bars.
 * @param {Element} el
 * @param {Spot} [position]
 */
function* scrollAround(el, position) {
  for (const block of scrollAlignments) yield el.scrollIntoView({ block, inline: block, behavior: "instant" });
  const pane = scrollerAround(renderedParent(el), "y") ?? document.scrollingElement ?? document.documentElement;
  for (const share of [0.2, -0.2, 0.35, -0.35, 0]) {
    el.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
    const box = el.getBoundingClientRect();
    const offCentre = position ? { x: position.x - box.width / 2, y: position.y - box.height / 2 } : { x: 0, y: 0 };
    yield pane.scrollBy({ left: offCentre.x, top: offCentre.y + share * pane.clientHeight, behavior: "instant" });
  }
}

/**
 * Skip links and some submenus wait above or left of the page until the Tab key reaches them. It reports whether el has come in.
 * @param {Element} el
 */
function revealByFocus(el) {
  const isParked = () => el.getBoundingClientRect().bottom <= 0 || el.getBoundingClientRect().right <= 0;
  const focused = focusedElement();
  if (!(el instanceof HTMLElement) || !fitsCss(el, "a[href],button") || !isParked()) return false;
  el.focus();
  if (!isParked()) return true;
  el.blur();
  if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
  return false;
}

/**
 * Whether an animation that will soon end is moving el.
 * @param {Element} el
 */
function isBeingMoved(el) {
  const movers = /^(transform|translate|scale|rotate|left|right|top|bottom|inset|margin|(max|min)?(width|height))/i;
  return document.getAnimations().some(({ effect, playState, currentTime }) => {
    if (playState !== "running" || !(effect instanceof KeyframeEffect) || !effect.target || effect.pseudoElement) return false;
    if (Number(effect.getComputedTiming().endTime) - Number(currentTime) > 2000 || !rendersInside(effect.target, el)) return false;
    return effect.getKeyframes().some((frame) => Object.keys(frame).some((property) => movers.test(property)));
  });
}

/**
 * @param {Element} el
 * @param {Spot | undefined} spot
 * @returns {Obstacle}
 */
function whyOutOfReach(el, spot) {
  const hit = spot && elementAtPoint(spot.x, spot.y);
  if (!hit) return { why: "is outside the viewport, and scrolling does not bring it in", hint: "open the menu or drawer that holds it" };
  if (closestRendered(el, "[inert]")) return { why: "is inert", hint: "close what lies over the page first" };
  if (getComputedStyle(el).pointerEvents === "none") return { why: "takes no pointer events (pointer-events: none)" };
  const floats = (/** @type {Element} */ outer) => !rendersInside(outer, el) && /fixed|sticky/.test(getComputedStyle(outer).position);
  const cover = closestRendered(hit, "dialog,[role=dialog],[role=alertdialog]") ?? closestRendered(hit, floats) ?? hit;
  return {
    why: rendersInside(hit, el) ? "is clipped or covered by" : "is covered by",
    by: elementInfo(rendersInside(cover, el) ? hit : cover),
    hint: "close or dismiss what is in the way",
    tooltip: closestRendered(hit, "[role=tooltip],[class*=tooltip i],[class*=popover i]") !== null,
  };
}

/** @param {Element} el */
function isDisabledForInput(el) {
  const control = closestRendered(el, "button,input,select,textarea,option,label,a[href],[role]") ?? el;
  return isDisabledControl(control instanceof HTMLLabelElement ? (control.control ?? control) : control);
}

/**
 * A spot as Go wants it: on the screen in the top frame, and as shares of the viewport in any other.
 * @param {Spot} spot
 */
function spotForParent({ x, y }) {
  const view = screenBox();
  return window === top ? { x: x - view.x, y: y - view.y } : { x: x / view.width, y: y / view.height };
}

/**
 * @param {Element} el
 * @param {AimRequest} request
 */
function aimAt(el, request) {
  if (el instanceof HTMLOptionElement && !isVisible(el)) {
    return { obstacle: { why: "is an option of a closed list", final: true, hint: "use `select` on the list, with the option's label" } };
  }
  if (el instanceof HTMLAreaElement) request.position ??= middleOfArea(el);
  // A checkbox that is drawn by its label is often left as one pixel.
  const shown = surfacesOf(el).filter(isVisible).sort((a, b) => Number(isSpeck(a)) - Number(isSpeck(b)));
  const [first] = shown;
  if (!first) return { obstacle: { why: "is not visible", hint: "open what holds it, or take a `snapshot` to see what shows" } };
  if (request.enabled && !request.force && isDisabledForInput(el)) return { obstacle: { why: "is disabled", hint: "do what the page asks for first" } };

  const sparesTags = el.role === "combobox" && !request.position;
  const find = (/** @type {number[]} */ shares, sparesControls = false) => {
    for (const surface of shown) {
      for (const spot of spotsOn(surface, shares, request.position)) {
        const hit = elementAtPoint(spot.x, spot.y);
        if (!reachesThrough(el, surface, hit) || (sparesTags && closestRendered(hit, (part) => takesChoiceBack(part, el)))) continue;
        const receiver = receiverOf(el, hit);
        if (!(sparesControls && receiver)) return { surface, spot, hit, receiver };
      }
    }
    return undefined;
  };
  const before = first.getBoundingClientRect();
  if (request.align !== undefined) {
    const block = scrollAlignments[request.align % scrollAlignments.length];
    first.scrollIntoView({ block, inline: block, behavior: "instant" });
  }
  let found = find([0.5]);
  if (!found && (request.search || !spotsOn(first, [0.5], request.position).length)) {
    const positions = scrollAround(first, request.position);
    while (!found && !positions.next().done) found = find([0.5]);
  }
  found ??= find(spreadShares);
  if (!found && request.search && request.guard && revealByFocus(el)) found = find(spreadShares);
  // The middle of a row may be its Delete button, and that of an open folder one of its files.
  if (found?.receiver && fitsCss(el, itemSelector)) found = find([...spreadShares, firstLine / before.height], true) ?? found;
  const box = first.getBoundingClientRect();
  const scrolled = box.x !== before.x || box.y !== before.y;
  if (!found) {
    const [middle] = spotsOn(first, [0.5], request.position);
    const obstacle = whyOutOfReach(first, middle);
    return request.force && middle ? { spot: spotForParent(middle), scrolled, forcedPast: obstacle } : { obstacle };
  }
  if (!request.force && isBeingMoved(found.surface)) return { obstacle: { why: "is still moving" } };
  const { surface, spot, hit, receiver } = found;
  // Input on a frame is heard only inside it.
  const guarded = request.guard !== undefined && !fitsCss(hit ?? el, "iframe,frame,object,embed");
  if (guarded) guardPointer(surface, (later) => rendersInside(el, later) || reachesThrough(el, surface, later), request.guard ?? 0);
  const opensOnPress = closestRendered(el, openersOnPress) !== null;
  const mouseless = request.guard === 0 && matchMedia("(pointer: none)").matches;
  return { spot: spotForParent(spot), scrolled, guarded, opensOnPress, mouseless, receiver: receiver && elementInfo(receiver), receiverHolds: receiver && rendersInside(receiver, el) };
}

const spreadShares = [0.5, 0.25, 0.75, 0.06, 0.94];
/** How far below its top an element's first line of text is, at the least. */
const firstLine = 8;

const openersOnPress = "select,[aria-haspopup],[aria-expanded],[role=combobox],[role=option],[role=menuitem],[role=tab],[role=slider]";

/**
 * Resolves after some rendered frames and then, for at most ms, a change of the DOM.
 * @param {number} frames
 * @param {number} ms
 */
async function pauseForPage(frames, ms) {
  for (let i = 0; i < frames; i++) await new Promise(requestAnimationFrame);
  if (ms) await nextDomChange(ms);
}

/** @param {Spot} spot */
function pointReceiver(spot) {
  const { x, y, width, height } = screenBox();
  const hit = elementAtPoint(x + spot.x, y + spot.y);
  const el = closestRendered(hit, "a[href],button,label,[role]") ?? hit;
  return { width, height, element: el && !fitsCss(el, "html,body") ? elementInfo(el) : undefined };
}
