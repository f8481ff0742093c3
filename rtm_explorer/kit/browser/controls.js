// Small controls that several pages' views have in common.

import { html } from "./dom.js";
import { count } from "./wording.js";

/** @param {string} label @param {() => string} text */
export function copyButton(label, text) {
  const button = html(
    "button",
    {
      class: "quiet",
      style: { color: "var(--accent)" },
      // Pressing the button must not clear a selection that is about to be quoted.
      onmousedown: (/** @type {Event} */ event) => event.preventDefault(),
      onclick: async () => {
        await copy(text());
        button.textContent = "Copied";
        setTimeout(() => (button.textContent = label), 1500);
      },
    },
    label,
  );
  return button;
}

/** @param {string} text */
async function copy(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  // A classroom is served over plain HTTP, where browsers offer only the older way.
  const field = html("textarea", { style: { position: "fixed", opacity: 0 } }, text);
  document.body.append(field);
  field.select();
  document.execCommand("copy");
  field.remove();
}

/**
 * Previous and next, or nothing for a single page.
 * @param {string} noun
 * @param {number} page
 * @param {number} pages
 * @param {(move: object) => void} send
 * @param {(page: number) => object} move Gives the move to a page.
 */
export function pager(noun, page, pages, send, move) {
  const button = (/** @type {string} */ label, /** @type {number} */ to) =>
    html("button", { disabled: to < 0 || to >= pages, onclick: () => send(move(to)) }, label);
  const where = html("span", { class: "muted" }, `${noun} ${count(page + 1)} of ${count(pages)}`);
  const parts = [button("Previous", page - 1), where, button("Next", page + 1)];
  return pages > 1 && html("div", { class: "row" }, parts);
}
