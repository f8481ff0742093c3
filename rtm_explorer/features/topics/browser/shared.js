// What the Topics page's views have in common.

import { html } from "../../../kit/browser/dom.js";
import { saveButtons } from "../../../kit/browser/save.js";

/** A view's heading, with the button for its data. */
export const titled = (title, dataButton) => html("div", { class: "titled" }, html("h3", { dir: "auto" }, title), dataButton(title));

/** A line on a figure, with the buttons that save it as `name` under `title`, and any other. */
export const footer = (note, name, title, figure, ...buttons) =>
  html("div", { class: "row" }, html("span", { class: "muted", style: { flex: 1 } }, note), saveButtons(name, () => figure, () => ({ title, notes: [note] })), buttons);

/** Pieces of text, of which those whose topic has a style are marked in its colour. */
export function markedText(pieces, styles) {
  return pieces.map(([text, topic]) => {
    if (!(topic in styles)) return text;
    const { colour, label } = styles[topic];
    const background = `color-mix(in srgb, ${colour} 32%, transparent)`;
    return html("mark", { title: label, style: { background, color: "inherit", "border-radius": "0.2em" } }, text);
  });
}
