// A quotation of the reader's text: its words, who says them, and where they were cut.

/**
 * Offsets count code points of the text on show.
 * @typedef {object} Turn
 * @property {number} start
 * @property {number} end
 * @property {string} speaker
 * @property {string} label Stands before the turn's words where several people speak.
 * @property {string} source The citation of a quotation that starts in this turn.
 *
 * @typedef {object} Quotable
 * @property {string} source The citation of the document.
 * @property {Turn[]} turns
 * @property {number[]} edges Where a sentence or a speaker's words begin or end.
 * @property {[number, number]} focus What is quoted if nothing is selected.
 */

const LETTER = /[\p{L}\p{N}]/u;

/**
 * The selected part of `element`, or else the focus. With neither, the source alone.
 * @param {HTMLElement} element
 * @param {Quotable} quotable
 */
export function quotation(element, { source, turns, edges, focus }) {
  const characters = textUpTo(element, element, element.childNodes.length);
  const between = (/** @type {number} */ a, /** @type {number} */ b) =>
    characters.slice(Math.min(a, b), Math.max(a, b)).join("");
  const selected = selectionIn(element, characters.length);
  const [from, to] = between(...selected).trim() ? selected : focus;
  if (!between(from, to).trim()) return source;

  const ellipsis = (/** @type {number} */ at) => {
    const nearest = [edges.findLast((edge) => edge <= at), edges.find((edge) => edge >= at)];
    return nearest.some((edge) => edge !== undefined && !LETTER.test(between(edge, at))) ? "" : "…";
  };
  const quoted = (/** @type {{start: number, end: number}[]} */ parts) => {
    const words = parts.map(({ start, end }) => between(start, end).trim()).join(" ");
    return `“${ellipsis(parts[0]?.start ?? from)}${words}${ellipsis(parts.at(-1)?.end ?? to)}”`;
  };

  const spoken = turns
    .map((turn) => ({ ...turn, start: Math.max(turn.start, from), end: Math.min(turn.end, to) }))
    .filter(({ start, end }) => start < end && between(start, end).trim());
  const speeches = bySpeaker(spoken);
  const [opening] = spoken;
  if (!opening) return `${quoted([{ start: from, end: to }])} (${source})`;
  if (speeches.length === 1) return `${quoted(spoken)} (${opening.source})`;
  return [...speeches.map((speech) => `${speech[0]?.label}${quoted(speech)}`), `(${source})`].join(
    "\n",
  );
}

/**
 * Runs of turns with one speaker, such as the cues of subtitles.
 * @param {Turn[]} turns
 */
function bySpeaker(turns) {
  /** @type {Turn[][]} */
  const runs = [];
  for (const turn of turns) {
    const last = runs.at(-1);
    if (last?.[0]?.speaker === turn.speaker) last.push(turn);
    else runs.push([turn]);
  }
  return runs;
}

/**
 * The offsets of the selection, cut to `element`, since a drag can run on over the page's buttons.
 * @param {HTMLElement} element
 * @param {number} length
 * @returns {[number, number]}
 */
function selectionIn(element, length) {
  const shadow = /** @type {ShadowRoot} */ (element.getRootNode());
  const selection = getSelection();
  if (!selection?.rangeCount) return [0, 0];
  const range =
    selection.getComposedRanges?.({ shadowRoots: [shadow] })[0] ?? selection.getRangeAt(0);
  const offsetOf = (/** @type {Node} */ node, /** @type {number} */ offset) => {
    if (element.contains(node)) return textUpTo(element, node, offset).length;
    const box = new Range();
    box.selectNodeContents(shadow.contains(node) ? element : shadow.host);
    return box.comparePoint(node, offset) < 0 ? 0 : length;
  };
  return [
    offsetOf(range.startContainer, range.startOffset),
    offsetOf(range.endContainer, range.endOffset),
  ];
}

/**
 * The code points of `element` before a point, without the speakers' names that the page added.
 * @param {HTMLElement} element
 * @param {Node} node
 * @param {number} offset
 */
function textUpTo(element, node, offset) {
  const range = new Range();
  range.setStart(element, 0);
  range.setEnd(node, offset);
  const copy = range.cloneContents();
  for (const name of copy.querySelectorAll(".speaker")) name.remove();
  return [...(copy.textContent ?? "")];
}
