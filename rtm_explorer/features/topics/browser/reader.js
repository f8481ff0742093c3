// A document with its topics marked, under a strip that shows them along its whole length.

import { Coding } from "../../../kit/browser/coding.js";
import { copyButton, pager } from "../../../kit/browser/controls.js";
import { html, scale } from "../../../kit/browser/dom.js";
import { buttonList } from "../../../kit/browser/focus.js";
import { quotation } from "./quotation.js";
import { markedText } from "./shared.js";

export default function draw(root, data, { send, memory }) {
  const text = html("div", { class: "text", dir: "auto", role: "document", "aria-label": "The document" },
    data.blocks.map(({ pieces, speaker, isQuoted, isMatch }) => [
      speaker && html("span", { class: "speaker muted" }, html("bdi", {}, speaker)),
      html(isMatch ? "b" : "span", { class: isQuoted && "focus" }, markedText(pieces, data.styles)),
    ]));
  const focused = [...text.querySelectorAll(".focus")];
  const coding = new Coding(root, data.coding, memory);
  coding.watchWithKeys(text, data.coding.place);
  function findMore() {
    const like = coding.selected()?.place ?? data.quoted;
    if (like) send({ likeText: [like.document, like.start, like.stop] });
    else hint.textContent = "Select some text first, to find more like it.";
  }
  const hint = html("span", { class: "muted", role: "status" }, "Select any text to code it, or to quote it with its source.");
  root.append(strip(data, send), text, html("footer", { class: "row" },
    copyButton("Copy quotation", () => quotation(text, data.quotable)),
    data.quoted && coding.button(data.quoted, "Code this passage"),
    data.hasMeaning && html("button", { class: "quiet add-code", onmousedown: (event) => event.preventDefault(), onclick: findMore }, "More like this"),
    hint, coding.undoButton(),
    pager("Part", data.page, data.pages.length - 1, send, (to) => ({ focus: [data.pages[to], data.pages[to]] }))));

  coding.show();
  // Marking another topic keeps the reader's place; going to another passage does not.
  const place = String(data.place);
  if (memory.place === place) text.scrollTop = memory.scrolled;
  else if (focused.length) text.scrollTop = focused[0].offsetTop - 80;
  Object.assign(memory, { place, scrolled: text.scrollTop });
  text.addEventListener("scroll", () => (memory.scrolled = text.scrollTop));
  return () => coding.stop();
}

function strip({ strip: cells, span, place, isOneTopic }, send) {
  const x = scale(span, [0, 100]);
  const cell = ({ first, stop, share, colour, title }) =>
    html("button", {
      title,
      "aria-current": first <= place[1] && place[1] < stop && place[1] < place[2] && "true",
      style: { width: `${x(stop) - x(first)}%` }, onclick: () => send({ focus: [first, stop] }),
    }, html("span", { style: { background: colour, height: isOneTopic ? `${100 * share}%` : "100%" } }));
  return html("div", { class: "strip", hidden: !cells.length, ...buttonList("Topics along the document") }, cells.map(cell));
}
