// A list of labelled bars, each of which leads somewhere.

import { html } from "../../../kit/browser/dom.js";
import { saveButtons } from "../../../kit/browser/save.js";
import { barFigure } from "./bar-figure.js";
import { titled } from "./shared.js";
import { wordButton } from "./word-buttons.js";

export default function draw(root, { name, rows, empty, note, savedAs }, tools) {
  const { send, dataButton } = tools;
  const longest = Math.max(...rows.map((row) => Math.max(row.value, row.total))) || 1;
  const bar = (value, colour) =>
    html("span", { class: "bar", style: { width: `${(100 * value) / longest}%`, background: colour } });
  const item = (row) =>
    html("li", {}, html("button", {
      title: row.hint ? `${row.label}\n${row.hint}` : row.label,
      "aria-current": row.chosen && "true", onclick: () => send(row.move),
    },
    html("bdi", {}, row.label), html("span", { class: "muted" }, row.text),
    bar(row.total, "var(--line)"), bar(row.value, row.colour)),
    row.buttons.map((button) => wordButton(button, tools)));
  root.append(titled(name, dataButton),
    rows.length ? html("ol", { "aria-label": name }, rows.map(item)) : html("p", { class: "muted" }, empty),
    html("p", { class: "muted note" }, note));
  if (savedAs && rows.length) {
    root.append(saveButtons(savedAs.name, () => barFigure(root, rows, longest), () => ({ title: savedAs.title, notes: [note] })));
  }
}
