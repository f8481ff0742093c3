// What the Topics page's views have in common.

import { html } from "../../../kit/browser/dom.js";
import { saveButtons } from "../../../kit/browser/save.js";
import { count } from "../../../kit/browser/wording.js";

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

export function copyButton(label, text) {
  const button = html("button", {
    class: "quiet", style: { color: "var(--accent)" },
    // Pressing the button must not clear a selection that is about to be quoted.
    onmousedown: (event) => event.preventDefault(),
    onclick: async () => {
      await copy(text());
      button.textContent = "Copied";
      setTimeout(() => (button.textContent = label), 1500);
    },
  }, label);
  return button;
}

async function copy(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  // A classroom is served over plain HTTP, where browsers offer only the older way.
  const field = html("textarea", { style: { position: "fixed", opacity: 0 } }, text);
  document.body.append(field);
  field.select();
  document.execCommand("copy");
  field.remove();
}

/** Previous and next, or nothing for a single page. `move(page)` gives the move to a page. */
export function pager(noun, page, pages, send, move) {
  const button = (label, to) =>
    html("button", { disabled: to < 0 || to >= pages, onclick: () => send(move(to)) }, label);
  return pages > 1 && html("div", { class: "row" },
    button("Previous", page - 1),
    html("span", { class: "muted" }, `${noun} ${count(page + 1)} of ${count(pages)}`),
    button("Next", page + 1));
}
