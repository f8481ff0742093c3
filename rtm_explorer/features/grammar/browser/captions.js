// What the saved copies of the Grammar page's figures say around them.

import { count } from "../../../kit/browser/wording.js";

/** @typedef {import("../../../kit/browser/sheet.js").About} About */

/**
 * @typedef {object} Moment The player's step.
 * @property {number} position
 * @property {boolean} isAsking
 * @property {string} sentence The headline.
 * @property {string} source
 * @property {string} units
 * @property {string} subject The text's name.
 */

/** @param {Moment} moment @returns {About} */
export const aboutMerges = ({ subject, position, sentence, source }) => ({
  title: `Re-Pair on ${subject}, after step ${count(position)}`,
  notes: [
    `${source}.`,
    position > 0 && sentence,
    "A tile is one symbol, and R1, R2… are the rules that joined it. Heavy outlines mark the pair of this step.",
  ],
});

/** @param {Moment} moment @returns {About} */
export const aboutPairs = ({ subject, position, isAsking }) => ({
  title: isAsking
    ? `Re-Pair on ${subject}, step ${count(position + 1)}: which pair occurs most often?`
    : `Re-Pair on ${subject}, step ${count(position)}: the most frequent pairs`,
  notes: [
    !isAsking && "Bars and numbers: occurrences in the text. The outlined pair becomes a rule.",
  ],
});

/** @param {Moment} moment @returns {About} */
export const aboutCompression = ({ subject, position, units }) => ({
  title: `The length of ${subject} after Re-Pair's step ${count(position)}`,
  notes: [`The symbols that are left, as a share of the ${units} at the start.`],
});

/** @param {{rule: number, label: string}} chosen @returns {About} */
export const aboutTree = ({ rule, label }) => ({
  title: `The tree of rule R${rule}, “${label}”`,
  notes: ["Each rule joins the two symbols under it. Round boxes are rules."],
});

/** @param {{rule: number, label: string, graph: {cut: string}}} chosen @returns {About} */
export const aboutGraph = ({ rule, label, graph }) => ({
  title: `Rule R${rule}, “${label}”: its parts, and what is built on it`,
  notes: [
    "An arrow leads from a part to a rule that is built on it. Round boxes are rules, and this one has a heavy outline.",
    graph.cut,
  ],
});
