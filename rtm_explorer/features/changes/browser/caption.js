// What a saved copy of the chart says around it.

import { topicKey } from "../../../kit/browser/sheet.js";

/**
 * @typedef {object} Payload The part of payload.py's that is read here.
 * @property {string} source
 * @property {string} method
 * @property {Record<string, string>} methodTitles
 * @property {number[]} topics
 * @property {Parameters<typeof topicKey>[0]} styles
 * @property {{topics: number[], cutShort: string} | null} band
 * @property {{depth?: number[]}} curve
 * @property {{against: string} | null} scores
 * @property {number[] | null} guess
 */

/**
 * @param {Payload} data
 * @returns {import("../../../kit/browser/sheet.js").About}
 */
export function caption(data) {
  const { source, method, methodTitles, topics, styles, band, curve, scores, guess } = data;
  return {
    title: `Where “${source}” changes subject`,
    key: topicKey([...topics, ...(band?.topics ?? [])].flatMap((topic) => styles[topic] ?? [])),
    notes: [
      `Method: ${methodTitles[method]}.`,
      curve.depth
        ? "Depth is how far the similarity of the words on either side of a gap dips there."
        : "The curve is the chance that a new subject starts at each place.",
      "An open diamond is a suggested boundary, and a filled one was accepted or placed by hand.",
      Boolean(guess?.length) && "A disc is a guessed boundary.",
      scores &&
        scores.against !== "guess" &&
        `A triangle is ${scores.against === "joins" ? "a true join" : "a boundary to score against"}.`,
      band &&
        `A segment is numbered for its main topic. The topic mix runs from 0 to 100%. ${band.cutShort}`,
    ],
  };
}
