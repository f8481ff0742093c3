// Excerpts with their sources, each one click from its document and from the clipboard.

import { html } from "../../../kit/browser/dom.js";
import { copyButton, markedText } from "./shared.js";

export default function draw(root, { note, cards, styles, more }, { send }) {
  const card = ({ source, details, share, pieces, cut_before, cut_after, quotation, move }) =>
    html("article", {},
      html("header", {},
        html("bdi", { class: "source" }, source),
        html("bdi", { class: "muted" }, details.join(" · "))),
      html("blockquote", { dir: "auto" }, cut_before && "…", markedText(pieces, styles), cut_after && "…"),
      html("footer", { class: "row" },
        html("button", { class: "quiet", onclick: () => send(move) }, "Open the document"),
        copyButton("Copy quotation", () => quotation),
        html("span", { class: "muted" }, share)));
  root.append(...cards.map(card), html("div", { class: "row" },
    more && html("button", { style: { flex: "none" }, onclick: () => send(more) }, "More passages"),
    html("span", { class: "muted", dir: "auto" }, note)));
}
