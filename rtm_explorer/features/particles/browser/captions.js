// What the saved copies of the player's figures say around them.

import { clipped, count, plural } from "../../../kit/browser/wording.js";

/**
 * @typedef {object} Payload The part of payload.py's that is read here.
 * @property {string} source
 * @property {string} unit
 * @property {[string, string][]} text
 * @property {{count: number}} particles
 */

/**
 * @param {Payload} data
 * @param {number} t The position on show.
 * @returns {Record<string, import("../../../kit/browser/sheet.js").About>} By the figure's name.
 */
export function captions({ source, unit, text, particles }, t) {
  const moment = `after ${unit} ${count(t + 1)}, “${clipped(text[t]?.[1] ?? "", 40)}”`;
  const run = `${plural(particles.count, "particle")}, on “${source}”.`;
  return {
    particles: {
      title: `The particle filter ${moment}`,
      notes: [
        run,
        "In the lower strips a thick line is the particles' estimate, a thin one is exact, and the dotted level is where resampling starts. What is not read yet is faded.",
      ],
    },
    "next-words": {
      title: `The likeliest next ${unit}s ${moment}`,
      notes: [run, "Bars: probabilities. Lower perplexity means better predictions so far."],
    },
    "family-tree": {
      title: `The particles' family tree ${moment}`,
      notes: [
        run,
        "The text runs from left to right, with a lane for each particle. A fork is a copy made by resampling, a dot is a restart, and pale lines died out.",
      ],
    },
  };
}
