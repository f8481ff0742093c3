// A document with its topics marked, under a strip that shows them along its whole length.

import { html, scale } from "../../../kit/browser/dom.js";
import { quotation } from "./quotation.js";
import { copyButton, markedText, pager } from "./shared.js";

export default function draw(root, data, { send, memory }) {
  const text = html("div", { class: "text", dir: "auto", tabindex: 0, role: "document" },
    data.blocks.map(({ pieces, speaker, isQuoted, isMatch }) => [
      speaker && html("span", { class: "speaker muted" }, html("bdi", {}, speaker)),
      html(isMatch ? "b" : "span", { class: isQuoted && "focus" }, markedText(pieces, data.styles)),
    ]));
  const focused = [...text.querySelectorAll(".focus")];
  root.append(strip(data, send), text, html("footer", { class: "row" },
    copyButton("Copy quotation", () => quotation(text, data.quotable)),
    html("span", { class: "muted" }, "Select any text to quote it with its source."),
    pager("Part", data.page, data.pages.length - 1, send, (to) => ({ focus: [data.pages[to], data.pages[to]] }))));

  // Marking another topic keeps the reader's place; going to another passage does not.
  const place = String(data.place);
  if (memory.place === place) text.scrollTop = memory.scrolled;
  else if (focused.length) text.scrollTop = focused[0].offsetTop - 80;
  Object.assign(memory, { place, scrolled: text.scrollTop });
  text.addEventListener("scroll", () => (memory.scrolled = text.scrollTop));
}

function strip({ strip: cells, span, place, isOneTopic }, send) {
  const x = scale(span, [0, 100]);
  const cell = ({ first, stop, share, colour, title }) =>
    html("button", {
      title, tabindex: -1,
      "aria-current": first <= place[1] && place[1] < stop && place[1] < place[2] && "true",
      style: { width: `${x(stop) - x(first)}%` }, onclick: () => send({ focus: [first, stop] }),
    }, html("span", { style: { background: colour, height: isOneTopic ? `${100 * share}%` : "100%" } }));
  return html("div", { class: "strip", hidden: !cells.length, "aria-label": "Topics along the document" }, cells.map(cell));
}
