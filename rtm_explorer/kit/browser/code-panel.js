// The panel that floats over a text while it is being coded.

import { swatch } from "./code-picker.js";
import { clamp, html } from "./dom.js";
import { savedField } from "./field.js";

const MARGIN = 8;

/**
 * Below `beside`, or above it where there is little room below.
 * @param {HTMLElement} root
 * @param {unknown} content
 * @param {DOMRect} beside
 * @returns {HTMLElement}
 */
export function float(root, content, { left, top, bottom }) {
  const attributes = { class: "code-panel", popover: "manual", role: "dialog" };
  const element = html("div", { ...attributes, "aria-label": "Coding" }, content);
  root.append(element);
  element.showPopover();
  const isAbove = bottom > 0.6 * innerHeight;
  const edge = clamp(isAbove ? innerHeight - top : bottom, 0, 0.6 * innerHeight) + MARGIN / 2;
  element.classList.toggle("above", isAbove);
  element.style[isAbove ? "bottom" : "top"] = `${edge}px`;
  element.style.left = `${clamp(left, MARGIN, innerWidth - element.offsetWidth - MARGIN)}px`;
  return element;
}

/**
 * One coding, with its memo.
 * @param {import("./code-edits.js").Coding} coding
 * @param {import("./code-picker.js").Code} code
 * @param {{save: import("./field.js").Save, add: () => void, remove: () => void}} actions
 */
export function details({ id, memo, about }, code, { save, add, remove }) {
  const edit = { action: "coding-memo", id };
  const field = { label: "Memo", placeholder: "Memo", value: memo, slot: id, edit, isLong: true };
  const box = savedField(field, save);
  box.dataset.key = "memo";
  box.addEventListener("keydown", (event) => event.stopPropagation());
  return [
    html("b", { class: "row" }, swatch(code.colour), html("bdi", {}, code.path)),
    html("p", { class: "muted", dir: "auto" }, [code.definition, about].join("\n").trim()),
    html(
      "div",
      { class: "row" },
      html("button", { onclick: add, "data-key": "add" }, "Add another code"),
      html("button", { onclick: remove, "data-key": "remove" }, "Remove"),
    ),
    box,
  ];
}
