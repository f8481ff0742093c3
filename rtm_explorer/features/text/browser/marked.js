// Passages in their own wording, with each word marked by what became of it.

import { html } from "../../../kit/browser/dom.js";

const LEGEND = { modelled: "modelled", stop: "stop word: only inside phrases", removed: "left out" };

export default function draw(root, { passages, height }) {
  const piece = ([text, kind, hint, stem]) =>
    kind ? html("span", { class: kind, title: hint || null }, stem ? html("ruby", {}, text, html("rt", {}, stem)) : text) : text;
  root.append(
    html("div", { class: "marked", tabindex: 0, style: { "max-height": height } },
      passages.map((pieces) => html("p", { dir: "auto" }, pieces.map(piece)))),
    html("div", { class: "legend" }, Object.entries(LEGEND).map(([kind, text]) => html("span", { class: kind }, text))));
}
