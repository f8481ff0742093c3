// How a guess made in a saved file compares. Python has worked out what counts as a hit.

import { html } from "../../../kit/browser/dom.js";
import { boundaries } from "./guess.js";

/**
 * @typedef {object} Payload
 * @property {number[]} guess Rising tokens.
 * @property {{tolerance: string, hasJoins: boolean,
 *   rows: {title: string, reaches: [number, number][]}[]}} targets From saved.py.
 */

/** @param {Payload} data */
export function hits({ guess, targets }) {
  const head = ["", "Boundaries", "Hit by the guess"].map((text) =>
    html(text ? "th" : "td", {}, text),
  );
  const rows = targets.rows.map(({ title, reaches }) =>
    html(
      "tr",
      {},
      html("th", {}, title),
      html("td", {}, reaches.length),
      html("td", {}, countHits(guess, reaches)),
    ),
  );
  return [
    html(
      "div",
      { class: "row heading" },
      html("h2", {}, `Your guess: ${boundaries(guess.length)}`),
    ),
    html("table", { class: "scores hits" }, html("tr", {}, head), rows),
    html(
      "p",
      { class: "muted" },
      `A hit is within ${targets.tolerance}.`,
      !targets.hasJoins && " The truth is not known: this is agreement, not accuracy.",
    ),
  ];
}

/** A boundary of the guess hits only one. @param {number[]} guess @param {[number, number][]} reaches */
function countHits(guess, reaches) {
  let used = -1;
  return reaches.filter(([first, last]) => {
    const hit = guess.find((token) => token > used && token >= first && token <= last);
    used = hit ?? used;
    return hit !== undefined;
  }).length;
}
