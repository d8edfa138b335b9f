// What a list's control shows of its choice while it is closed, and the buttons in it that take a choice back.

/**
 * A run of text in a control. Pieces with one look are drawn alike, as the tags of a multiple choice are.
 * @typedef {{text: string, look?: string, placeholder?: boolean, typed?: boolean}} Piece
 */

/**
 * Whether a part of a control is named as a button that removes a tag or clears the choice.
 * @param {Element} part
 * @param {Element} control
 */
function takesChoiceBack(part, control, verbs = /(remove|delete|close|clear)(?!d|able|fix)/i) {
  const named = ["aria-label", "title", "class"].some((name) => verbs.test(part.getAttribute(name) ?? ""));
  // The choice itself may be titled "Clearwater".
  return named && !rendersInside(part, control) && (fitsCss(part, "button,i,[role=button]") || !/\p{L}{2}/u.test(part.textContent ?? ""));
}

/** @param {Element} el */
function faceOf(el) {
  return el instanceof HTMLInputElement ? (unmarkedSelectAround(el) ?? shellOf(el)) : el;
}

/**
 * Whether a part of a control is for screen readers alone, or is a popup that hangs out of it.
 * @param {Element} part
 * @param {Element} face
 */
function isAside(part, face) {
  if (part.ariaLive && (!part.textContent || concealerOf(part))) return true;
  if (getComputedStyle(part).position !== "absolute") return false;
  const [box, outer] = [part.getBoundingClientRect(), face.getBoundingClientRect()];
  return box.height > 0 && (box.top > outer.bottom - 4 || box.bottom < outer.top + 4);
}

/**
 * @param {Element} el
 * @returns {{piece: Piece, holder: Element}[]}
 */
function piecesOf(el) {
  const list = listOf(el);
  if (list === el) return choicesIn(el).filter((choice) => isChosen(choice.el)).map((choice) => ({ piece: { text: choice.label, look: "option" }, holder: choice.el }));
  const face = faceOf(el);
  /** @type {{piece: Piece, holder: Element}[]} */
  const found = [];
  const read = (/** @type {Element} */ holder, /** @type {boolean} */ placeholder) => {
    if (holder instanceof HTMLInputElement && holder.ariaHidden !== "true" && getComputedStyle(holder).opacity !== "0") {
      found.push({ piece: { text: holder.value, typed: !holder.readOnly }, holder });
    }
    const named = holder.classList[0] ?? renderedParent(holder)?.classList[0];
    let own = "";
    const endRun = () => {
      const text = squeezeSpace(own);
      const isLabel = text === el.ariaLabel && /label/.test(named ?? "");
      found.push({ piece: { text, look: named && holder !== face ? `${holder.localName}.${named}` : "", placeholder: placeholder || isLabel }, holder });
      own = "";
    };
    eachRenderedChild(holder, (child) => {
      if (child instanceof Text) own += child.data;
      if (!(child instanceof Element) || child === list || !isRendered(child) || fitsCss(child, "legend,label,select,style,i[aria-hidden=true]")) return;
      if (takesChoiceBack(child, el) || isAside(child, face)) return;
      endRun();
      read(child, placeholder || fitsCss(child, "[class*=placeholder i]"));
    });
    endRun();
  };
  read(face, false);
  return found.filter(({ piece }) => piece.text);
}

/** @param {Element} el */
function shownChoiceOf(el) {
  return piecesOf(el).map(({ piece }) => piece);
}

/**
 * The button that removes the tag with a text.
 * @param {Element} el
 * @param {string} text
 */
function removeButtonOf(el, text) {
  const pieces = piecesOf(el);
  const holdsOthers = (/** @type {Element} */ tag) => rendersInside(tag, el) || pieces.some((other) => other.piece.text !== text && rendersInside(tag, other.holder));
  for (let /** @type {Element | null} */ tag = pieces.find(({ piece }) => piece.text === text)?.holder ?? null; tag && !holdsOthers(tag); tag = renderedParent(tag)) {
    const button = renderedMatches(tag, "*").find((part) => takesChoiceBack(part, el) && isVisible(part));
    if (button) return elementInfo(button);
  }
  return null;
}

/** @param {Element} el */
function clearButtonOf(el) {
  // It may lie over the control without being in it.
  const shell = shellOf(el);
  const box = shell.getBoundingClientRect();
  const inner = new DOMRect(box.x + 2, box.y + 2, box.width - 4, box.height - 4);
  const button = renderedMatches(renderedParent(shell) ?? shell, "*")
    .findLast((part) => takesChoiceBack(part, el, /clear(?!able|fix)/i) && isRendered(part) && (rendersInside(shell, part) || boxesMeet(part.getBoundingClientRect(), inner)));
  return button && elementInfo(button);
}
