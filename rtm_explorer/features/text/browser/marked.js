// Passages in their own wording, with each word marked by what became of it.

import { Coding } from "../../../kit/browser/coding.js";
import { html } from "../../../kit/browser/dom.js";

const LEGEND = { modelled: "modelled", stop: "stop word: only inside phrases", removed: "left out" };

export default function draw(root, { passages, height, coding: stored, cuts }, { memory }) {
  const piece = ([text, kind, hint, stem]) =>
    kind ? html("span", { class: kind, title: hint || null }, stem ? html("ruby", {}, text, html("rt", {}, stem)) : text) : text;
  root.append(
    html("div", { class: "marked", tabindex: 0, style: { "max-height": height } },
      passages.map((pieces) => html("p", { dir: "auto" }, pieces.map(piece)))),
    html("div", { class: "legend" }, Object.entries(LEGEND).map(([kind, text]) => html("span", { class: kind }, text))));
  if (!stored) return;
  const [coding, pane] = [new Coding(root, stored, memory), root.firstChild];
  coding.allowKeys(pane, stored.place);
  [...pane.children].forEach((passage, i) => coding.watch(passage, { ...stored.place, start: cuts[i], stop: cuts[i + 1] }, true));
  coding.show();
  const place = JSON.stringify(stored.place);
  if (memory.place === place) pane.scrollTop = memory.scrolled;
  return () => {
    Object.assign(memory, { place, scrolled: pane.scrollTop });
    coding.stop();
  };
}
