// Each use of a search on a line of its own, aligned on the match.

import { codePicker } from "../../../kit/browser/code-picker.js";
import { Coding } from "../../../kit/browser/coding.js";
import { pager } from "../../../kit/browser/controls.js";
import { html } from "../../../kit/browser/dom.js";

export default function draw(root, { lines, page, pages, extents, all, coding: stored }, { send, memory }) {
  const coding = new Coding(root, stored, memory);
  if (!(memory.extent in extents)) memory.extent = Object.keys(extents)[0];
  const line = ({ texts: [before, match, after], source, details, move, use, places }) =>
    html("li", {}, html("button", { class: "use", title: [source, ...details].join(" · "), onclick: () => send(move) },
      html("bdi", { class: "muted source" }, source),
      html("span", { class: "line", dir: "auto" },
        html("span", { class: "before" }, html("span", {}, before)), html("b", {}, match),
        html("span", { class: "after" }, after))),
    coding.tags(use), coding.button(use, "Code", `Code this use in ${source}`, () => places[memory.extent]));
  const extent = html("select", { "aria-label": "How much of the text a code is given to", onchange: () => (memory.extent = extent.value) },
    Object.entries(extents).map(([value, label]) => html("option", { value, selected: value === memory.extent }, label)));
  const picker = codePicker({
    label: "Type a code for all these uses", codes: () => coding.edits.codes, memory,
    onPick(code) {
      send({ code, extent: memory.extent });
      picker.element.hidden = true;
      every.focus();
    },
  });
  picker.element.hidden = !memory.typed;
  const every = html("button", { "data-key": "all", onclick() {
    picker.element.hidden = !picker.element.hidden;
    picker.input.focus();
  } }, all);
  root.append(html("div", { class: "row coding", hidden: !lines.length }, every, extent, coding.undoButton()), picker.element,
    html("ol", { "aria-label": "Concordance" }, lines.map(line)),
    pager("Page", page, pages, send, (to) => ({ page: to })) || "");
  return () => coding.stop();
}
