// One iteration of RTM: up through the rules, a look at the passages, and down through the rules.

import { html } from "../../../kit/browser/dom.js";
import { count, plural } from "../../../kit/browser/wording.js";
import { mixBar } from "./passage-text.js";

/**
 * @typedef {{text: string, inside: number[]}} Part
 * @typedef {Part & {
 *   parts: Part[], outside: number[], counts: number[], spans: [number, number][],
 * }} Rule `spans` has the first and last word of each occurrence.
 *
 * @typedef {object} Payload
 * @property {import("./passage-text.js").Passage[]} passages
 * @property {import("./passage-text.js").Style[]} styles
 * @property {Rule[]} rules In the order in which they were made, so parts come first.
 * @property {number[][]} mixes
 * @property {number} iteration
 */

/**
 * @param {Payload} data
 * @param {import("./passage-text.js").Text} text
 * @returns {import("./watch.js").Scene}
 */
export function onePass({ rules, mixes, styles, iteration }, text) {
  const work = html("div", { class: "work" });
  const tally = html("div", { class: "tally" });
  const visits = [...rules, undefined, ...rules.toReversed()];
  const occurrences = (/** @type {(Rule | undefined)[]} */ some) =>
    some.reduce((sum, rule) => sum + (rule?.spans.length ?? 0), 0);

  /**
   * @param {string} sign
   * @param {string} title
   * @param {HTMLElement} bar
   */
  const row = (sign, title, bar) =>
    html("div", { class: "term" }, html("b", {}, sign), html("bdi", {}, title), bar);

  /** @param {Rule} rule */
  const upwards = ({ text: phrase, inside, parts }) => [
    html("b", {}, "Inside: which topic would say these words?"),
    ...parts.map((part, at) => row(at ? "+" : "", `“${part.text}”`, mixBar(part.inside, styles))),
    row("→", `“${phrase}”`, mixBar(inside, styles)),
  ];

  /** @param {Rule} rule */
  const downwards = ({ text: phrase, inside, outside, counts, spans }) => [
    html("b", {}, "Outside: which topic do its surroundings expect?"),
    row("", `Around “${phrase}”`, mixBar(outside, styles)),
    row("×", "Inside it", mixBar(inside, styles)),
    row(
      "=",
      `The topics of its ${plural(spans.length, "occurrence")}`,
      mixBar(counts, styles, String),
    ),
  ];

  /** @param {Rule | undefined} rule */
  function mark(rule) {
    const marked = text.words.filter(({ element }, at) =>
      element.classList.toggle(
        "marked",
        Boolean(rule?.spans.some(([first, last]) => first <= at && at <= last)),
      ),
    );
    const top = marked[0]?.element.offsetTop;
    if (top !== undefined) text.element.scrollTop = top - 40;
  }

  /** @param {number} position */
  function showTally(position) {
    const done = visits.slice(0, position + 1).filter(Boolean);
    const bar = (/** @type {string} */ title, /** @type {number} */ amount) => [
      html("span", {}, title),
      html("b", {}, count(amount)),
      html("progress", { value: amount, max: occurrences(visits), "aria-label": title }),
    ];
    tally.replaceChildren(
      ...bar("Steps so far, rule by rule", done.length),
      ...bar("Tree by tree, it would be", occurrences(done)),
    );
  }

  /** @param {number} position */
  function show(position) {
    const rule = visits[position];
    const isUpwards = position < rules.length;
    mark(rule);
    showTally(position);
    text.showMixes(isUpwards ? null : mixes);
    if (!rule) {
      work.replaceChildren(html("b", {}, "At the top: the passages have their say"));
      return "Each passage tells the phrases in it which topics it expects. Now that goes down the rules.";
    }
    work.replaceChildren(...(isUpwards ? upwards : downwards)(rule));
    const uses = plural(rule.spans.length, "occurrence");
    return isUpwards
      ? `Going up, in iteration ${iteration}: “${rule.text}” is worked out once, for its ${uses}.`
      : `Going down: what surrounds the ${uses} of “${rule.text}” is added up, and passed to its parts once.`;
  }

  return {
    side: html("div", { class: "side" }, work, tally),
    show,
    last: visits.length - 1,
    interval: 1600,
    label: (position) => `Step ${position + 1} of ${visits.length}`,
  };
}
