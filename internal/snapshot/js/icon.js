// Tells which picture of an icon set a control shows.

const iconClass = /^(?:fa|bi|bx|mdi|pi|ri|ti|ph|lucide|feather|codicon|glyphicon|anticon|octicon|icon-tabler|tabler-icon|icon)-([\w-]+)$/;
const iconStyles = /^(solid|regular|light|thin|bold|brands|fill|fw|\d?x[sl]?|sm|lg|small|large|only|icon|button|btn|wrap|wrapper|spin|tabler)$/;

/**
 * The name that an icon set gives to the picture in a control, which is often all that tells what the control does.
 * @param {Element} el
 */
function iconOf(el) {
  for (const part of [el.querySelector("svg,i,span:empty") ?? el, el]) {
    const declared = part.getAttribute("data-icon") ?? part.querySelector(":scope > use")?.getAttribute("href")?.split("#")[1] ?? part.getAttribute("data-testid")?.match(/^(\w+)Icon$/)?.[1];
    const name = declared ?? [...part.classList].map((word) => iconClass.exec(word)?.[1]).find((word) => word && !iconStyles.test(word));
    if (name && /^[\w:-]{1,40}$/.test(name)) return name;
  }
  return "";
}
