// One subject's segments from every document, each with its source.

import { html } from "../../../kit/browser/dom.js";

/**
 * @typedef {object} Card
 * @property {string} source
 * @property {string[]} details
 * @property {string} text
 * @property {string} rest Says how much of a long segment is left out.
 * @property {number} token Where it starts.
 *
 * @typedef {object} Cards
 * @property {Card[]} cards
 * @property {string} note
 * @property {number | null} more How many to ask for next.
 */

/**
 * @param {HTMLElement} root
 * @param {Cards} data
 * @param {import("../../../kit/browser/mount.js").Tools} tools
 */
export default function draw(root, { cards, note, more }, { send }) {
  /** @param {Card} card */
  const article = ({ source, details, text, rest, token }) =>
    html(
      "article",
      {},
      html(
        "header",
        {},
        html("bdi", { class: "source" }, source),
        html("bdi", { class: "muted" }, details.join(" · ")),
        html(
          "button",
          { class: "quiet", "aria-label": `Open ${source}`, onclick: () => send({ token }) },
          "Open",
        ),
      ),
      html("blockquote", { dir: "auto" }, text, html("span", { class: "muted" }, rest)),
    );
  root.append(
    ...cards.map(article),
    html(
      "div",
      { class: "row" },
      more !== null && html("button", { onclick: () => send({ shown: more }) }, "More segments"),
      html("span", { class: "muted" }, note),
    ),
  );
}
