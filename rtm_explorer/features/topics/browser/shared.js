// What the Topics page's views have in common.

import { html } from "../../../kit/browser/dom.js";
import { buttonList } from "../../../kit/browser/focus.js";
import { saveButtons } from "../../../kit/browser/save.js";

/** A view's heading, with the button for its data. */
export const titled = (title, dataButton) => html("div", { class: "titled" }, html("h2", { dir: "auto" }, title), dataButton(title));

/** A figure of words to press, which scrolls sideways where its words would be too small to read. */
export function wideFigure(figure, label) {
  const frame = html("div", { class: "wide", ...buttonList(label) }, figure);
  queueMicrotask(() => (frame.scrollLeft = (frame.scrollWidth - frame.clientWidth) / 2));
  return frame;
}

/** A line on a figure, with the buttons that save it as `name` under `title`, and any other. */
export const footer = (note, name, title, figure, ...buttons) =>
  html("div", { class: "row", style: { "flex-wrap": "wrap" } }, html("span", { class: "muted", style: { flex: "1 1 16rem" } }, note), saveButtons(name, () => figure, () => ({ title, notes: [note] })), buttons);

/** Pieces of text, of which those whose topic has a style are marked in its colour. */
export function markedText(pieces, styles) {
  return pieces.map(([text, topic]) => {
    if (!(topic in styles)) return text;
    const { colour, label } = styles[topic];
    const background = `color-mix(in srgb, ${colour} 32%, transparent)`;
    return html("mark", { title: label, style: { background, color: "inherit", "border-radius": "0.2em" } }, text);
  });
}
