// Hears real input before any listener of the page's, so that input which would reach the wrong element can be stopped.
// It runs at the start of each document, and again with the other scripts.

/** @type {{judge: ((event: Event) => boolean) | null}} */
// eslint-disable-next-line no-var -- only var can be declared twice
var inputGate;

inputGate ??= (() => {
  const types = `pointerover pointermove pointerdown pointerup mousedown mouseup click auxclick dblclick contextmenu
    touchstart touchend keydown keypress keyup beforeinput dragstart dragend`.split(/\s+/);
  /** @param {Event} event */
  const hear = (event) => {
    if (!event.isTrusted || !inputGate.judge || inputGate.judge(event)) return;
    event.stopImmediatePropagation();
    if (!event.type.startsWith("touch")) event.preventDefault();
  };
  const listen = () => types.forEach((type) => addEventListener(type, hear, { capture: true, passive: type.startsWith("touch") }));
  listen();
  document.fonts.addEventListener("vera-browser:opened", listen);
  return { judge: null };
})();
