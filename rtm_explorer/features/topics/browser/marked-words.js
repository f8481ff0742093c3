// The words that are pinned to a topic or taken out of it. A click frees one.

import { html } from "../../../kit/browser/dom.js";
import { wordButton } from "./word-buttons.js";

/** @typedef {{title: string, buttons: import("./word-buttons.js").WordButton[]}[]} Groups */

/**
 * @param {HTMLElement} root
 * @param {Groups} groups
 * @param {import("../../../kit/browser/mount.js").Tools} tools
 */
export default function draw(root, groups, tools) {
  for (const { title, buttons } of groups) {
    const words = buttons.map((button) => wordButton(button, tools));
    root.append(html("span", { class: "muted" }, `${title}:`), ...words);
  }
}
