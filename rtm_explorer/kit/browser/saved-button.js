// A button or a switch that saves an edit, for kit/fields.py.

import { html } from "./dom.js";

/**
 * @typedef {object} Button
 * @property {string} label
 * @property {object} edit A switch adds its new state, as `isOn`.
 * @property {string | null} help
 * @property {boolean | null} isOn Null for a button.
 */

/**
 * @param {HTMLElement} root
 * @param {Button} button
 * @param {import("./mount.js").Tools} tools
 */
export default function draw(root, { label, edit, help, isOn }, { save }) {
  if (isOn === null) {
    root.append(html("button", { class: "large", title: help, onclick: () => save(edit) }, label));
    return;
  }
  const box = Object.assign(document.createElement("input"), { type: "checkbox", checked: isOn });
  box.onchange = () => save({ ...edit, isOn: box.checked });
  root.append(html("label", { class: "row switch", title: help }, box, label));
}
