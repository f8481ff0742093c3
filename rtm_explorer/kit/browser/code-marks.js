// Underlining stretches of a text that a view has drawn, whatever its own marks are.

import { html } from "./dom.js";
import { textNodes } from "./selection.js";

/**
 * @typedef {object} Mark Its offsets count from the start of the text on show.
 * @property {number} start
 * @property {number} stop
 * @property {string} [colour] With none, it is the stretch that is about to be coded.
 * @property {HTMLElement} [tag] Stands at its end, and must hold no text node.
 */

const LINE_PIXELS = 3;
const MOST_LINES = 4;

/**
 * In place of any earlier marks.
 * @param {HTMLElement} element
 * @param {Mark[]} marks
 */
export function paint(element, marks) {
  for (const old of element.querySelectorAll(".code-tag")) old.remove();
  for (const old of element.querySelectorAll(".coded")) old.replaceWith(...old.childNodes);
  if (!marks.length) return;
  const nodes = textNodes(element);
  const letters = nodes.flatMap((node) => [...node.data]);
  const reaches = marks.map(({ stop }) => endOfWord(letters, stop));
  const cuts = [...marks.flatMap(({ start, stop }) => [start, stop]), ...reaches];
  /** What each mark's tag goes after. @type {ChildNode[]} */
  const ends = [];
  for (const { node, start } of pieces(nodes, cuts)) {
    const over = marks.filter((mark) => mark.start <= start && start < mark.stop);
    const piece = over.length ? underlined(over) : node;
    if (over.length) {
      node.replaceWith(piece);
      piece.appendChild(node);
    }
    for (const [index, mark] of marks.entries()) {
      if (mark.start <= start && start < (reaches[index] ?? 0)) ends[index] = piece;
    }
  }
  for (const [index, { tag }] of [...marks.entries()].reverse()) if (tag) ends[index]?.after(tag);
}

/**
 * A tag must not part a word, in the scripts that have capitals and so spaces.
 * @param {string[]} letters
 * @param {number} at
 */
function endOfWord(letters, at) {
  const isInWord = (/** @type {number} */ index) => /[\p{LC}\p{M}\d]/u.test(letters[index] ?? "");
  let end = at;
  while (isInWord(end - 1) && isInWord(end)) end += 1;
  return end;
}

/**
 * The text nodes, split so that none holds a cut.
 * @param {Text[]} nodes
 * @param {number[]} offsets
 */
function* pieces(nodes, offsets) {
  const cuts = offsets.toSorted((a, b) => a - b);
  let [start, next] = [0, 0];
  for (let node of nodes) {
    let letters = [...node.data];
    while (letters.length) {
      while ((cuts[next] ?? Infinity) <= start) next += 1;
      const length = Math.min((cuts[next] ?? Infinity) - start, letters.length);
      const piece = node;
      if (length < letters.length) node = node.splitText(letters.slice(0, length).join("").length);
      yield { node: piece, start };
      letters = letters.slice(length);
      start += length;
    }
  }
}

/** A line for each code, so that overlaps show. @param {Mark[]} marks */
function underlined(marks) {
  const colours = [...new Set(marks.flatMap(({ colour }) => colour ?? []))].slice(0, MOST_LINES);
  const lines = colours.map((colour, index) => {
    const lift = LINE_PIXELS * (colours.length - 1 - index);
    return `linear-gradient(${colour} 0 0) left 0 bottom ${lift}px / 100% 2px no-repeat`;
  });
  const isChosen = marks.some(({ colour }) => !colour);
  const [tint, strength] = isChosen ? ["var(--accent)", 28] : [colours[0], 10];
  const background = [...lines, `color-mix(in srgb, ${tint} ${strength}%, transparent)`].join();
  const style = { background, "padding-bottom": `${LINE_PIXELS * (colours.length - 1)}px` };
  return html("span", { class: "coded", style });
}
