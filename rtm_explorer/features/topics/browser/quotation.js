// A quotation of the reader's text: its words, who says them, and where they were cut.

import { charactersOf, selectionIn } from "../../../kit/browser/selection.js";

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
  const characters = charactersOf(element);
  const between = (/** @type {number} */ a, /** @type {number} */ b) =>
    characters.slice(Math.min(a, b), Math.max(a, b)).join("");
  const selected = selectionIn(element);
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
