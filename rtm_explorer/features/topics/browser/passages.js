// Excerpts with their sources, each one click from its document and from the clipboard.

import { html } from "../../../kit/browser/dom.js";
import { copyButton, markedText, moving, percent, titled } from "./shared.js";

export default function draw(root, { title, empty, cards, styles, more }, { send, dataButton }) {
  const card = ({ source, details, share, pieces, cut_before, cut_after, quotation, move }) =>
    html("article", {},
      html("header", {},
        html("bdi", { class: "source" }, source),
        html("bdi", { class: "muted" }, details.join(" · "))),
      html("blockquote", { dir: "auto" }, cut_before && "…", markedText(pieces, styles), cut_after && "…"),
      html("footer", { class: "row" },
        html("button", { class: "quiet", onclick: moving(send, move) }, "Open the document"),
        copyButton("Copy quotation", () => quotation),
        html("span", { class: "muted" }, `${percent(share)} of its passage is this topic`)));
  root.append(titled(title, dataButton), ...cards.map(card));
  if (!cards.length) root.append(html("div", { class: "muted", dir: "auto" }, empty));
  if (more) root.append(html("button", { onclick: moving(send, more) }, "More passages"));
}
