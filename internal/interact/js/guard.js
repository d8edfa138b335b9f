// Watches one gesture through the gate, stops it where it goes astray, and says how it ended.

/**
 * landed: it reached its element. missed: it was stopped before the page heard of it. slipped: the press arrived, but
 * the element moved or was redrawn before the release. pressed: the page answered the press in a way that leaves no
 * click. foiled: the same, of a button or link that is still there. unheard: nothing came to this frame. refused: nothing took the drop.
 * @typedef {"landed" | "missed" | "slipped" | "pressed" | "foiled" | "unheard" | "refused"} Outcome
 */

/** @typedef {{outcome: Outcome, clicks: number, hovered: boolean, stirred?: boolean, lifted?: boolean}} Verdict */

/** @type {{verdict: Verdict, over: boolean, heard: Set<string>, waiters: (() => void)[], cleanUp: () => void} | null} */
let gesture = null;

/** A frame that may run no scripts calls no listener and settles no promise. */
const frameIsDeaf = (() => {
  const probe = new EventTarget();
  probe.addEventListener("probe", (event) => event.preventDefault());
  return probe.dispatchEvent(new Event("probe", { cancelable: true }));
})();

/** @param {(event: Event, verdict: Verdict, conclude: () => void) => boolean} judge Says whether the page may hear the event. */
function guardGesture(judge, cleanUp = () => {}) {
  endGesture();
  /** @type {Verdict} */
  const verdict = { outcome: frameIsDeaf ? "landed" : "unheard", clicks: 0, hovered: frameIsDeaf };
  const own = (gesture = { verdict, over: frameIsDeaf, heard: new Set(), waiters: [], cleanUp });
  const conclude = () => {
    own.over = true;
    wakeGestureWaiters();
  };
  inputGate.judge = (event) => {
    const passes = judge(event, verdict, conclude);
    own.heard.add(event.type);
    wakeGestureWaiters();
    return passes;
  };
}

/**
 * Answers within the gesture's last event, and so before any navigation that it starts.
 * @param {string} [type] An earlier event, at which to answer.
 */
function awaitGesture(type = "") {
  const own = gesture;
  const isDue = () => !own || own.over || own.heard.has(type);
  if (isDue()) return own?.verdict;
  return new Promise((resolve) => own?.waiters.push(() => isDue() && resolve(own.verdict)));
}

function wakeGestureWaiters() {
  for (const wake of gesture?.waiters ?? []) wake();
}

function gestureSoFar() {
  return gesture?.verdict;
}

function endGesture() {
  inputGate.judge = null;
  if (!gesture) return null;
  gesture.over = gesture.verdict.lifted = true;
  wakeGestureWaiters();
  gesture.cleanUp();
  return gesture.verdict;
}

/** Stops all presses in a frame that only lies around the one that is meant. */
function guardAgainstPresses() {
  guardGesture((event, verdict) => {
    if (/over|move/.test(event.type)) return true;
    verdict.outcome = "missed";
    return false;
  });
}

/**
 * Only the first key is judged: the page may then move the focus on, as a row of one-digit fields does.
 * @param {Element} el
 * @param {() => void} [beforeFirst]
 */
function guardKeys(el, beforeFirst) {
  guardGesture((event, verdict, conclude) => {
    if (!/^key|input$/.test(event.type)) return true;
    if (verdict.outcome === "unheard") {
      verdict.outcome = holdsFocus(el) ? "landed" : "missed";
      if (verdict.outcome !== "landed") conclude();
      else {
        beforeFirst?.();
        endGesture();
      }
    }
    return verdict.outcome === "landed";
  });
}

/**
 * A list may reuse an element for another row, and its text shows that.
 * @param {Element} el
 */
function fingerprintOf(el) {
  return el.childElementCount > 20 ? "" : el.textContent;
}

/**
 * Guards a run of clicks or, where clicks is 0, a hover or a drag.
 * @param {Element} el
 * @param {(hit: Element | null) => boolean} counts Whether input on an element counts as input on el.
 * @param {number} clicks
 */
function guardPointer(el, counts, clicks) {
  const fingerprint = fingerprintOf(el);
  const wantsClick = closestRendered(el, "button,a[href],input[type=submit],input[type=button],[role=button],[onclick]") !== null;
  /** @type {{node: Element, x: number, y: number, box: DOMRect, event: Event, redrawn?: boolean} | undefined} */
  let press;
  /** @type {boolean | undefined} */
  let reused;
  let clicked = false;
  let dropped = false;
  const changes = new MutationObserver((records) => {
    if (gesture) gesture.verdict.stirred = true;
    dropped ||= records.some(({ type }) => type === "childList");
    // A removal within the press's own event is the page's answer to it; a later one is chance.
    if (press && !press.node.isConnected) press.redrawn ??= press.event.eventPhase === Event.NONE;
  });
  const isTwin = (/** @type {Element | null} */ hit) => {
    while (hit && !(hit.localName === el.localName && fingerprintOf(hit) === fingerprint)) hit = renderedParent(hit);
    return !el.isConnected && hit !== null;
  };
  /** @param {Element | null} hit @returns {Outcome} */
  const whyNoClick = (hit) => {
    if (press?.redrawn && (isTwin(hit) || counts(hit))) return "slipped";
    const box = el.getBoundingClientRect();
    if (box.width > 0 && Math.hypot(box.x - (press?.box.x ?? 0), box.y - (press?.box.y ?? 0)) > 2 && !counts(hit)) return "slipped";
    return wantsClick && (box.width > 0 || isTwin(hit)) ? "foiled" : "pressed";
  };

  /** @type {Parameters<typeof guardGesture>[0]} */
  const judge = (event, verdict, conclude) => {
    if (/^key|input$/.test(event.type)) return true;
    const node = /** @type {Element} */ (event.composedPath().find((step) => step instanceof Element));
    const { clientX, clientY, button, pointerType } = /** @type {PointerEvent} */ (event);
    const meant = (/** @type {Element | null} */ hit) => counts(hit) || (verdict.clicks > 0 && isTwin(hit));
    // A pointer that an ancestor has captured is reported there.
    const onTarget = () => meant(node) || meant(elementAtPoint(clientX, clientY));
    const land = () => {
      clicked = true;
      verdict.outcome = "landed";
      if (++verdict.clicks === clicks) (event.type === "click" ? endGesture : conclude)();
    };
    reused ??= fingerprintOf(el) !== fingerprint; // before the page answers the hover
    if (/over|move/.test(event.type)) {
      verdict.hovered = !reused && counts(node);
      return true;
    }
    if (verdict.outcome === "missed" || (verdict.outcome === "slipped" && !/up$/.test(event.type))) return false;
    switch (event.type) {
      case "pointerdown":
        if (reused || !meant(node)) {
          verdict.outcome = "missed";
          conclude();
          return false;
        }
        verdict.outcome = clicks ? "pressed" : "landed";
        press = { node, event, x: clientX, y: clientY, box: el.getBoundingClientRect() };
        clicked = false;
        changes.observe(document, { subtree: true, childList: true, attributes: !clicks, characterData: !clicks });
        break;
      case "mousedown":
        if (press) press.event = event;
        break;
      case "pointerup":
        if (!clicks || clicked) break;
        if (button !== 0) land();
        else if (pointerType !== "touch" && (!press?.node.isConnected || !onTarget())) verdict.outcome = whyNoClick(elementAtPoint(clientX, clientY));
        break;
      case "contextmenu":
        if (clicks && !clicked) land();
        break;
      case "touchend":
        // A page that takes the touch for itself gets no click.
        setTimeout(() => event.defaultPrevented && !clicked && land());
        break;
      case "click":
        if (!clicks || clicked) break; // A label passes its click on to its control.
        if (onTarget()) land();
        else {
          // The browser may have moved a tap to a neighbour, while el is still under the finger.
          const moved = pointerType === "touch" && press && counts(elementAtPoint(press.x, press.y));
          verdict.outcome = moved ? "slipped" : whyNoClick(elementAtPoint(clientX, clientY));
          conclude();
        }
        return clicked;
      case "dragstart":
        dropped = false;
        verdict.stirred = true;
        break;
      case "dragend":
        // Some lists reorder as the drag passes over them, and never accept a drop.
        if (!dropped && /** @type {DragEvent} */ (event).dataTransfer?.dropEffect === "none") verdict.outcome = "refused";
        conclude();
    }
    return true;
  };
  guardGesture(judge, () => changes.disconnect());
}
