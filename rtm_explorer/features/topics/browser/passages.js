// Excerpts with their sources, each one click from its document and from the clipboard.

import { Coding } from "../../../kit/browser/coding.js";
import { copyButton } from "../../../kit/browser/controls.js";
import { html } from "../../../kit/browser/dom.js";
import { markedText } from "./shared.js";

export default function draw(root, { note, cards, styles, more, coding: stored }, { send, memory }) {
  const coding = new Coding(root, stored, memory);
  const aside = (text) => html("span", { "data-aside": true }, text);
  const card = ({ source, details, share, pieces, added, cut_before, cut_after, quotation, move, like, shown, place }) =>
    html("article", {},
      html("header", {},
        html("bdi", { class: "source" }, source),
        html("bdi", { class: "muted" }, details.join(" · "))),
      coding.watchWithKeys(html("blockquote", { dir: "auto" }, cut_before && aside("…"),
        markedText(pieces, styles).map((piece, i) => (added[i] ? aside(piece) : piece)), cut_after && aside("…")), shown),
      html("footer", { class: "row" },
        html("button", { class: "quiet", onclick: () => send(move) }, "Open the document"),
        copyButton("Copy quotation", () => quotation),
        coding.button(place, "Code", "Code this passage"),
        like && html("button", { class: "quiet", onclick: () => send(like) }, "More like this"),
        html("span", { class: "muted" }, share)));
  root.append(...cards.map(card), html("div", { class: "row" },
    more && html("button", { style: { flex: "none" }, onclick: () => send(more) }, "More passages"),
    html("span", { class: "muted", dir: "auto" }, note), coding.undoButton()));
  return () => coding.stop();
}
