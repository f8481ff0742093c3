// "Which topic will this get?" Each node's topic is hidden until it has been guessed or shown.

import { html, topicBadge } from "../../../kit/browser/dom.js";
import { answerButton } from "../../../kit/browser/guessing.js";

/**
 * @typedef {object} Payload The part of payload.py's that is read here.
 * @property {string} source
 * @property {string[]} texts
 * @property {string} joiner
 * @property {{number: number, name: string, colour: string, ink: string}[]} styles
 *
 * @typedef {{index: number, first: number, length: number, topics?: number[]}} Node
 * @typedef {{passage: string, showsAll: boolean, guesses: Map<number, number | null>}} Round
 */

/**
 * @param {Payload} data
 * @param {{round?: Round}} memory
 * @param {() => void} redraw
 */
export function quiz(data, memory, redraw) {
  const passage = `${data.source}/${data.texts.join(" ")}`;
  if (memory.round?.passage !== passage) {
    memory.round = { passage, showsAll: false, guesses: new Map() };
  }
  const { round } = memory;
  const toggle = html("button", {});
  const name = () => (round.showsAll ? "Hide the answers" : "Show all answers");
  toggle.textContent = name();
  toggle.onclick = () => {
    round.showsAll = !round.showsAll;
    round.guesses.clear();
    toggle.textContent = name();
    redraw();
  };

  /** @param {Node} node @param {number | null} topic */
  function answer(node, topic) {
    round.guesses.set(node.index, topic);
    redraw();
  }

  /** @param {number} topic */
  function named(topic) {
    const style = data.styles[topic];
    return style ? [topicBadge(style), " ", html("bdi", {}, style.name)] : [];
  }

  return {
    toggle,
    showsAll: () => round.showsAll,
    /** @param {Node} node */
    hides: (node) => Boolean(node.topics) && !round.showsAll && !round.guesses.has(node.index),
    /** The choices are the node's likeliest topics, in an order that tells nothing. @param {Node} node */
    question(node) {
      const words = data.texts.slice(node.first, node.first + node.length).join(data.joiner);
      const choices = (node.topics ?? [])
        .toSorted((a, b) => a - b)
        .map((topic) => html("button", { onclick: () => answer(node, topic) }, named(topic)));
      return [
        html("div", { class: "row subject" }, html("bdi", {}, words)),
        html("p", {}, "Which topic will this get? Pick one, or click another circle."),
        html(
          "div",
          { class: "choices" },
          choices,
          answerButton(() => answer(node, null)),
        ),
      ];
    },
    /** @param {Node} node */
    verdict(node) {
      const guess = round.guesses.get(node.index);
      if (guess === undefined || guess === null) return [];
      const said =
        guess === node.topics?.[0]
          ? [html("b", {}, "Right.")]
          : [html("b", {}, "The model disagrees."), " You picked ", named(guess), "."];
      return [html("p", { class: "verdict", role: "status" }, said)];
    },
  };
}
