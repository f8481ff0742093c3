// One saved field by itself, for kit/fields.py.

import { savedField } from "./field.js";

/** @typedef {import("./field.js").Field & {series: string}} Field */

/**
 * @param {HTMLElement} root
 * @param {Field} field
 * @param {import("./mount.js").Tools} tools
 */
export default function draw(root, field, { save, newest }) {
  /** Someone who picks the next item and types at once means that item, though it is not drawn yet.
   * @type {import("./field.js").Save} */
  function saveToChosenItem(_edit, options) {
    const next = /** @type {Field} */ (newest());
    const { edit, slot } = next.series === field.series ? next : field;
    save({ ...edit, text: options?.text }, { slot, text: options?.text });
  }
  root.append(savedField(field, saveToChosenItem));
}
