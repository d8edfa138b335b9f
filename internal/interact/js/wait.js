// Tests the conditions of `wait`.

/**
 * Whether the page shows a text, whatever its letter case and spacing.
 * @param {Element | null} within
 * @param {string} text
 */
function showsText(within, text) {
  const fold = (/** @type {string} */ words) => squeezeSpace(words).normalize().toLowerCase();
  const root = within ?? document.body ?? document.documentElement;
  if (!root || (within && !isRendered(within))) return false;
  /** @type {(scope: ParentNode) => Element[]} */
  const shadowParts = (scope) => shadowRootsIn(scope).flatMap((shadow) => [...[...shadow.children].filter(isRendered), ...shadowParts(shadow)]);
  const bareText = shadowRootsIn(root).flatMap((shadow) => [...shadow.childNodes].filter((node) => node instanceof Text && textTakesRoom(node)));
  const buttons = [...root.querySelectorAll("input[type=submit],input[type=button]")].filter(isRendered);
  return [root, ...shadowParts(root), ...bareText, ...buttons].some((node) => {
    const shown = node instanceof HTMLInputElement ? node.value : node instanceof HTMLElement ? node.innerText : node.textContent;
    return fold(shown ?? "").includes(fold(text));
  });
}

/**
 * @param {Element} target
 * @param {string} state
 */
function isInState(target, state) {
  const el = controlFor(target);
  switch (state) {
    case "visible":
    case "hidden":
      return isVisible(target) === (state === "visible");
    case "enabled":
    case "disabled":
      return isDisabledForInput(target) === (state === "disabled");
    case "editable":
      return /line|editor|whole|select/.test(kindOfControl(el)) && !isDisabledControl(el) && !isReadOnlyControl(el);
    case "checked":
    case "unchecked":
      return toggleStateOf(el) === String(state === "checked");
  }
  return state === "attached";
}
