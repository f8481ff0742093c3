// The small text, a passage a line, with each passage's mix of topics before it.

import { html } from "../../../kit/browser/dom.js";

/**
 * @typedef {{number: string, name: string, colour: string, ink: string}} Style
 * @typedef {{words: string[], gaps: string[], ids: number[]}} Passage
 * @typedef {ReturnType<typeof passageText>} Text
 */

const LETTERED_FROM = 18;

/**
 * One bar, divided among the topics.
 * @param {number[]} amounts
 * @param {Style[]} styles
 * @param {(amount: number) => string} [worded]
 * @returns {HTMLElement}
 */
export function mixBar(amounts, styles, worded = (amount) => `${amount}%`) {
  const total = amounts.reduce((sum, amount) => sum + amount, 0);
  const parts = styles
    .map((style, topic) => ({ ...style, amount: amounts[topic] ?? 0 }))
    .filter(({ amount }) => amount > 0);
  const said = parts.map(({ number, amount }) => `${number} ${worded(amount)}`).join(", ");
  return html(
    "span",
    { class: "mix", role: "img", "aria-label": said || "No topic", title: said },
    parts.map(({ number, colour, ink, amount }) =>
      html(
        "span",
        { style: { flex: `${amount} 1 0`, background: colour, color: ink } },
        (100 * amount) / total >= LETTERED_FROM && number,
      ),
    ),
  );
}

/**
 * @param {Passage[]} passages
 * @param {Style[]} styles
 */
export function passageText(passages, styles) {
  /** @type {{element: HTMLElement, id: number}[]} */
  const words = [];
  /** @type {HTMLElement[]} */
  const margins = [];
  const rows = passages.map(({ words: written, gaps, ids }) => {
    const margin = html("div", { class: "margin" });
    margins.push(margin);
    const pieces = written.map((word, at) => {
      const id = ids[at] ?? -1;
      const element = html("span", { class: id < 0 ? "word idle" : "word" }, word);
      words.push({ element, id });
      return [gaps[at], element];
    });
    return [margin, html("p", { dir: "auto" }, pieces, gaps.at(-1))];
  });
  /** @type {HTMLElement} */
  const element = html(
    "div",
    { class: "text", tabindex: 0, role: "region", "aria-label": "The text" },
    rows,
  );

  /** @param {number[][] | null} mixes */
  function showMixes(mixes) {
    margins.forEach((margin, passage) => {
      const mix = mixes?.[passage];
      margin.replaceChildren(...(mix ? [mixBar(mix, styles)] : []));
    });
  }

  return { element, words, showMixes };
}
