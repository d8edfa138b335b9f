/**
 * @typedef {object} PageCondition
 * @property {string} title
 * @property {'' | 'blank' | 'spinner' | 'overlay'} problem
 * @property {string} [message] the overlay's
 */

/** @returns {PageCondition} */
function inspectPage() {
  const title = document.title;
  const message = errorOverlayText();
  if (message !== undefined) return { title, problem: 'overlay', message: message.replace(/\s+/g, ' ').trim().slice(0, 500) };
  if (plainlyShowsText()) return { title, problem: '' };
  const seen = { text: '', drawn: false, spinner: false };
  const root = document.body ?? document.documentElement;
  if (root) surveyContent(root, seen);
  const text = seen.text.trim();
  if (/^((loading|please wait)\b.{0,30})$/is.test(text) || !text && seen.spinner) return { title, problem: 'spinner' };
  return { title, problem: text || seen.drawn ? '' : 'blank' };
}

/** More text than this is no loading message. */
const longestLoadingText = 60;

/** Spares most pages the survey, whose first computed style takes a new document 2 ms. */
function plainlyShowsText() {
  const walker = document.createTreeWalker(document.body ?? document, NodeFilter.SHOW_TEXT);
  for (let shown = 0, tries = 200; tries > 0 && walker.nextNode(); tries--) {
    const { nodeValue, parentElement } = walker.currentNode;
    const length = nodeValue?.trim().length;
    if (length && parentElement?.checkVisibility({ checkVisibilityCSS: true }) && parentElement.localName !== 'noscript') shown += length;
    if (shown >= longestLoadingText) return true;
  }
  return false;
}

/** @returns {string | undefined} the message of a dev server's error overlay, where one shows */
function errorOverlayText() {
  const vite = document.querySelector('vite-error-overlay')?.shadowRoot;
  if (vite) return [...vite.querySelectorAll('.message, .file')].map(part => part.textContent).join(' ') || (vite.lastElementChild?.textContent ?? '');
  const next = document.querySelector('nextjs-portal')?.shadowRoot?.querySelector('[data-nextjs-dialog]');
  if (next instanceof HTMLElement && next.checkVisibility()) return next.innerText;
  const webpack = document.querySelector('iframe#webpack-dev-server-client-overlay, iframe#react-refresh-overlay');
  if (webpack instanceof HTMLIFrameElement && webpack.checkVisibility()) return webpack.contentDocument?.body?.innerText ?? '';
  const other = document.querySelector('vite-error-overlay, rsbuild-error-overlay, astro-error-overlay');
  return other ? [...(other.shadowRoot ?? other).children].filter(part => part.localName !== 'style').map(part => part.textContent).join(' ') : undefined;
}

/**
 * Gathers what is visible, and stops as soon as the page plainly has content.
 * @param {Element} element
 * @param {{text: string, drawn: boolean, spinner: boolean}} seen
 */
function surveyContent(element, seen) {
  const style = getComputedStyle(element);
  if (style.display === 'none' || element.localName === 'noscript') return;
  const box = element.getBoundingClientRect();
  if (box.width > 1 && box.height > 1 && style.visibility === 'visible') {
    const spins = style.animationName !== 'none' && style.animationIterationCount === 'infinite';
    if (spins || element.matches('progress:not([value]), [role=progressbar], [aria-busy=true], [class*=spinner i], [class*=skeleton i]')) seen.spinner = true;
    seen.drawn ||= style.backgroundImage !== 'none' ||
      element.matches('img, svg, canvas, video, iframe, frame, embed, object, input, select, textarea, button') ||
      element !== document.body && (style.backgroundColor !== 'rgba(0, 0, 0, 0)' || style.borderTopWidth !== '0px');
  }
  for (const parent of element.shadowRoot ? [element.shadowRoot, element] : [element]) {
    for (let child = parent.firstChild; child && seen.text.length < longestLoadingText; child = child.nextSibling) {
      if (child instanceof Element) surveyContent(child, seen);
      else if (child instanceof Text && style.visibility === 'visible') seen.text += child.data.trim();
    }
  }
}

/**
 * Returns the page's scroll position, after moving to one where given.
 * @param {[number, number]} [to]
 * @returns {[number, number]}
 */
function pageScroll(to) {
  if (to) scrollTo({ left: to[0], top: to[1], behavior: 'instant' });
  return [scrollX, scrollY];
}

function hasMouse() {
  return matchMedia('(pointer: fine)').matches;
}
