// One saved field by itself, for kit/fields.py.

import { savedField } from "./field.js";

/**
 * @param {HTMLElement} root
 * @param {import("./field.js").Field} field
 * @param {import("./mount.js").Tools} tools
 */
export default function draw(root, field, { save }) {
  root.append(savedField(field, save));
}
