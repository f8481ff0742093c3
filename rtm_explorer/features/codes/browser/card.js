// A passage in its context, with its source.

import { html } from "../../../kit/browser/dom.js";

/**
 * @typedef {import("../../../kit/browser/code-edits.js").Place} Place
 *
 * @typedef {object} Card From features/codes/cards.py.
 * @property {Place} place The passage.
 * @property {Place} shown With its context.
 * @property {{text: string, speaker: string, isContext: boolean}[]} blocks
 * @property {[boolean, boolean]} isCut Whether the document goes on before it, and after.
 * @property {string} missing How much of a long passage is not shown.
 * @property {string} source
 * @property {string} quotation
 */

/**
 * @param {Card} card
 * @param {import("../../../kit/browser/coding.js").Coding} coding
 * @param {unknown[]} footer
 * @returns {HTMLElement}
 */
export function card({ shown, blocks, isCut, missing, source }, coding, footer) {
  const parts = blocks.map(({ text, speaker, isContext }) => [
    speaker && html("b", { class: "speaker muted" }, html("bdi", {}, speaker)),
    html("span", { class: isContext && "context" }, withoutBlankLines(text)),
  ]);
  const [before, after] = isCut.map((is) => is && html("span", { "data-aside": true }, " … "));
  return html(
    "article",
    { class: "passage" },
    html("bdi", { class: "source" }, source),
    coding.watchWithKeys(html("blockquote", { dir: "auto" }, before, parts, after), shown),
    missing && html("p", { class: "muted" }, missing),
    html("footer", { class: "row" }, footer),
  );
}

/** They stay in the page, unseen, since offsets count them. @param {string} text */
const withoutBlankLines = (text) =>
  text
    .split(/(?<=\n)(\s*\n)/)
    .map((part, index) => (index % 2 ? html("span", { hidden: true }, part) : part));
