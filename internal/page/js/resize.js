// Chrome tells a frame in another process its new size only when it paints it, or before it passes it a message.
// This runs at the start of such a frame's documents, to keep our message from the page, and in their parents, to send it.

addEventListener("message", (event) => event.data === "vera-browser:resized" && event.stopImmediatePropagation(), true);

/** @param {HTMLIFrameElement} owner */
function passSizeOn(owner) {
  owner.getBoundingClientRect();
  owner.contentWindow?.postMessage("vera-browser:resized", "*");
}
