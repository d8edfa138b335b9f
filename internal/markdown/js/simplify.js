// Writes what a visitor can see as plain HTML: the rendered tree, with absolute links and no styles or scripts.

const tagsKeptForMarkdown = wordSet(`a b blockquote br caption code dd del dl dt em h1 h2 h3 h4 h5 h6 hr i kbd li ol p pre s samp
  strong table tbody td tfoot th thead tr ul`);

const fieldTags = wordSet("input textarea select");

/** Widgets made of divs keep their structure through their roles. */
const markdownTagOfRole = new Map(
  Object.entries({
    table: "table", grid: "table", treegrid: "table", row: "tr", cell: "td", gridcell: "td", columnheader: "th",
    rowheader: "th", list: "ul", listitem: "li",
  }),
);

const wrapperOfFlow = { inline: ["", ""], spaced: [" ", " "], block: ["<div>", "</div>"] };

/** Go's parser refuses more than 512 open elements, and frames add theirs. Deeper text stays, without its markup. */
const maxMarkdownDepth = 120;

/** A part is sent once it has this many characters. The last one's conversion is all that the caller waits for. */
const markdownPartChars = 16_000;

const endsOfMarkdownBlocks = wordSet("</div> </p> </dl> </ol> </ul> </pre> </table> </blockquote>");

/** @param {string} text */
function escapeHtml(text) {
  return /[&<>"]/.test(text) ? text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`) : text;
}

/** @typedef {(part: {pieces: string[], frames: ElementInfo[]}) => void} PartSender */

/** @param {PartSender} [send] */
function simplifyDocument(send) {
  return simplifyElement(document.documentElement, send);
}

/**
 * The HTML in pieces; the document of frames[i] belongs after pieces[i].
 * @param {Element | null} root
 * @param {PartSender} [send] Takes all but the last part of a long document. Each can be converted alone.
 */
function simplifyElement(root, send) {
  /** @type {string[]} */
  let pieces = [];
  /** @type {ElementInfo[]} */
  let frames = [];
  let html = "";
  let inCode = false;
  let openDivs = 0;
  let openOthers = 0;

  const visit = (/** @type {Element} */ el, /** @type {Sight} */ outer, /** @type {number} */ depth) => {
    const sight = sightOf(el, outer);
    if (!sight) return;
    const tag = el.localName;
    if (sight.shown && isFrameElement(el)) {
      pieces.push(html + "<div>");
      frames.push(elementInfo(el));
      html = "</div>";
      return;
    }
    let [open, close] = inCode ? codeTags(el, sight) : markdownTags(el, sight);
    if (depth >= maxMarkdownDepth && close.includes("</")) open = close = sight.flow === "block" ? "<br>" : "";
    const wasInCode = inCode;
    const divs = close === "</div>" ? 1 : 0;
    const others = close[0] === "<" ? 1 - divs : 0;
    inCode ||= tag === "pre";
    openDivs += divs;
    openOthers += others;
    html += sight.shown && fieldTags.has(tag) ? open + escapeHtml(controlText(el)) : open;
    eachSeenChild(el, (child) => visit(child, sight, close ? depth + 1 : depth), (text) => {
      if (sight.shown) html += sight.keepsSpace && !inCode ? escapeHtml(text).replaceAll("\n", "<br>") : escapeHtml(text);
    });
    html += close;
    inCode = wasInCode;
    openDivs -= divs;
    openOthers -= others;
    if (send && html.length >= markdownPartChars && !openOthers && endsOfMarkdownBlocks.has(close)) {
      send({ pieces: [...pieces, html], frames });
      [pieces, frames, html] = [[], [], "<div>".repeat(openDivs)];
    }
  };

  const outer = root && sightAround(root);
  if (root && outer) withStillDom(() => visit(root, outer, 0));
  return { doc: refsDocument, title: document.title, pieces: [...pieces, html], frames };
}

/**
 * Inside a code block only line breaks count.
 * @param {Element} el
 * @param {Sight} sight
 */
function codeTags(el, sight) {
  if (el.localName === "code") return [`<code class="${escapeHtml(el.className)}">`, "</code>"];
  return ["", sight.flow === "block" && !el.textContent?.endsWith("\n") ? "\n" : ""];
}

/**
 * The start and end tags that stand for el.
 * @param {Element} el
 * @param {Sight} sight
 */
function markdownTags(el, sight) {
  const wrapper = wrapperOfFlow[sight.flow];
  if (!sight.shown) return wrapper;
  if (el instanceof HTMLImageElement) {
    const source = el.currentSrc.startsWith("http") ? el.currentSrc : "#";
    return [el.alt.trim() ? `<img alt="${escapeHtml(el.alt)}" src="${escapeHtml(source)}">` : "", ""];
  }
  const tag = markdownTagOf(el);
  if (!tag) return wrapper;
  if (tag === "br" || tag === "hr") return [`<${tag}>`, ""];
  let attributes = "";
  if (el instanceof HTMLAnchorElement) attributes = ` href="${escapeHtml(el.href)}"`;
  if (el instanceof HTMLOListElement) attributes = ` start="${el.start}"`;
  if (el instanceof HTMLTableCellElement) attributes = spanAttributes(el);
  if (tag === "pre") attributes = ` class="${escapeHtml(el.className)}"`;
  const [before, after] = ["a", "b", "code", "em", "i", "strong"].includes(tag) ? wrapper : ["", ""];
  return [`${before}<${tag}${attributes}>`, `</${tag}>${after}`];
}

/**
 * Authors write a huge span to mean "all". The converter would make that many cells.
 * @param {HTMLTableCellElement} cell
 */
function spanAttributes(cell) {
  const table = cell.colSpan > 1 || cell.rowSpan > 1 ? cell.closest("table") : null;
  if (!table) return "";
  const rowsLeft = table.rows.length - (cell.closest("tr")?.rowIndex ?? 0);
  return ` colspan="${Math.min(cell.colSpan, remembered(mostCellsInARow, table))}" rowspan="${Math.min(cell.rowSpan, rowsLeft)}"`;
}

/** @param {HTMLTableElement} table */
function mostCellsInARow(table) {
  return [...table.rows].reduce((most, row) => Math.max(most, row.cells.length), 1);
}

/** @param {Element} el */
function markdownTagOf(el) {
  const role = explicitRole(el);
  if (role === "heading") return `h${Math.min(Math.max(Math.trunc(Number(el.ariaLevel)) || 2, 1), 6)}`;
  const name = el.localName;
  const tag = markdownTagOfRole.get(role) ?? (tagsKeptForMarkdown.has(name) ? name : "");
  if (!tag || isPresentational(role) || inheritedPresentation(el)) return "";
  return name === "a" && !(el instanceof HTMLAnchorElement && /^(https?|mailto|tel):/.test(el.href)) ? "" : tag;
}

/**
 * What a field shows. Passwords show nothing.
 * @param {Element} el
 */
function controlText(el) {
  if (el instanceof HTMLInputElement && (el.type === "checkbox" || el.type === "radio")) return el.checked ? "☑" : "☐";
  return holdsSecret(el) ? "" : (buttonValueOf(el) ?? fieldValueOf(el));
}
