// Selecting words with the arrow keys, which browsers offer only in text that can be edited.

import { isFocusFromPointer } from "./focus.js";
import { textNodes } from "./selection.js";
import { say } from "./speech.js";

export const SELECTING_KEYS =
  "← → select a word, ↑ ↓ a sentence, and with Shift take in more. Then type a code.";

/** @type {Record<string, ["word" | "sentence", number]>} */
const MOVES = {
  ArrowLeft: ["word", -1],
  ArrowRight: ["word", 1],
  ArrowUp: ["sentence", -1],
  ArrowDown: ["sentence", 1],
};
const LONGEST_SAID = 300;

/**
 * Offsets count the UTF-16 units of the element's text, which marks and tags do not change.
 * @typedef {[start: number, stop: number]} Span
 * @typedef {{first?: Span, last?: Span}} Caret The pieces where a selection began, and where it ends.
 */

/**
 * @param {HTMLElement} element
 * @param {Caret} caret Kept by the caller from one drawing to the next.
 */
export function selectByKeys(element, caret) {
  element.addEventListener("keydown", (event) => {
    const move = MOVES[event.key];
    if (!move || event.target !== element || event.altKey || event.metaKey) return;
    if (isFocusFromPointer) return; // Someone who clicked into the text expects to scroll it.
    event.preventDefault();
    const [unit, way] = move;
    const isMirrored = unit === "word" && element.matches(":dir(rtl)");
    const nodes = textNodes(element);
    const pieces = piecesOf(nodes, unit);
    const next = caret.last
      ? beside(caret.last, pieces, isMirrored ? -way : way)
      : firstInSight(element, nodes, pieces);
    if (!next) return;
    const first = (event.shiftKey && caret.first) || next;
    Object.assign(caret, { first, last: next });

    const range = rangeOf(nodes, [Math.min(first[0], next[0]), Math.max(first[1], next[1])]);
    const { startContainer, startOffset, endContainer, endOffset } = range;
    const newest = rangeOf(nodes, next);
    reveal(element, newest);
    getSelection()?.setBaseAndExtent(startContainer, startOffset, endContainer, endOffset);
    say(newest.toString().slice(0, LONGEST_SAID));
  });
}

/**
 * The words or sentences, without the white space around them.
 * @param {Text[]} nodes
 * @param {"word" | "sentence"} granularity
 * @returns {Span[]}
 */
function piecesOf(nodes, granularity) {
  const text = nodes.map((node) => node.data).join("");
  return [...new Intl.Segmenter(undefined, { granularity }).segment(text)]
    .filter(({ segment }) => /[\p{L}\p{N}\p{Extended_Pictographic}]/u.test(segment))
    .map(({ segment, index }) => [index + segment.search(/\S/), index + segment.trimEnd().length]);
}

/** At either end of the text, it stays. @param {Span} from @param {Span[]} pieces @param {number} way */
function beside([start, stop], pieces, way) {
  return way > 0
    ? (pieces.find((piece) => piece[1] > stop) ?? pieces.at(-1))
    : (pieces.findLast((piece) => piece[0] < start) ?? pieces[0]);
}

/** @param {HTMLElement} element @param {Text[]} nodes @param {Span[]} pieces */
function firstInSight(element, nodes, pieces) {
  const { top } = element.getBoundingClientRect();
  const isInSight = (/** @type {Span} */ piece) =>
    !element.scrollTop || rangeOf(nodes, piece).getBoundingClientRect().top >= top;
  return pieces.find(isInSight);
}

/** @param {Text[]} nodes @param {Span} span */
function rangeOf(nodes, [start, stop]) {
  const range = new Range();
  let before = 0;
  for (const node of nodes) {
    if (before <= start && start < before + node.length) range.setStart(node, start - before);
    if (stop <= before + node.length) {
      range.setEnd(node, stop - before);
      break;
    }
    before += node.length;
  }
  return range;
}

/** @param {HTMLElement} element @param {Range} range */
function reveal(element, range) {
  const [box, { top, bottom }] = [element.getBoundingClientRect(), range.getBoundingClientRect()];
  if (top < box.top || bottom > box.bottom) element.scrollTop += top - box.top - box.height / 3;
}
