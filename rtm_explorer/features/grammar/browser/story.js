// What each step says in words, and the rows of its contest.

import { html } from "../../../kit/browser/dom.js";
import { isRightToLeft } from "../../../kit/browser/flow.js";
import { count } from "../../../kit/browser/wording.js";

export const times = (n) => (n === 1 ? "once" : n === 2 ? "twice" : `${count(n)} times`);

export function storyteller({ labels, units, curve, nRules, minCount }) {
  const chip = (symbol) => html("bdi", { class: "chip", title: labels[symbol] }, labels[symbol]);
  const partsOf = ([left, right]) => [labels[left], labels[right]];
  const pairText = (pair) => partsOf(pair).join(" + ");
  const isSame = (a, b) => a !== undefined && a[0] === b[0] && a[1] === b[1];

  function opening() {
    const size = `${count(curve[0][1])} ${units}`;
    return nRules
      ? [`The text starts as ${size}. Press Play, or → for one step.`]
      : [`There are no rules for these ${size}. A pair must occur ${times(minCount)} to become one.`];
  }

  /** `guess` is the [left, right, count] that the user picked, if any. */
  function headline(number, { leaders: [winner], tied }, guess) {
    const others = tied === 2 ? "one other pair" : `${count(tied - 1)} other pairs`;
    const verdict = guess && (guess[2] === winner[2] ? (isSame(guess, winner) ? "✓ Right. " : "✓ Yours is tied. ") : "✗ No. ");
    return [
      verdict && html("b", { class: "verdict" }, verdict),
      html("bdi", { class: "pair", dir: isRightToLeft(partsOf(winner)) ? "rtl" : "ltr" }, chip(winner[0]), " + ", chip(winner[1])),
      " occurs ", html("b", {}, times(winner[2])),
      tied > 1 ? `, tied with ${others}. The oldest wins, and becomes ` : ", more than any other pair, and becomes ",
      html("b", {}, `R${number}`), number === nRules ? ", the last rule." : ".",
    ];
  }

  function contest({ leaders, tied }, guess) {
    return leaders.map((pair, rank) => ({
      pair, text: pairText(pair), parts: partsOf(pair), count: pair[2],
      kind: rank === 0 ? "winner" : pair[2] < minCount ? "rare" : "other",
      note: isSame(guess, pair) ? "your guess" : tied > 1 && rank < tied ? (rank ? "tied" : "oldest") : "",
    }));
  }

  /** In alphabetical order, which gives nothing away. */
  function answers({ leaders }) {
    return leaders.map((pair) => ({ pair, text: pairText(pair), parts: partsOf(pair), kind: "answer" })).sort((a, b) => a.text.localeCompare(b.text));
  }

  function whereabouts(passage, step) {
    const source = passage.source === null ? ["The whole text"] : ["From ", html("bdi", {}, passage.source)];
    return step && passage.source !== null ? [source, ` · ${count(step.shown)} of its ${count(step.leaders[0][2])} places`] : source;
  }

  return { opening, headline, contest, answers, whereabouts, pairText };
}
