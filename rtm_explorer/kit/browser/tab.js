// Keeps the tab's project across a reload, in storage that no other tab shares.

import "./buttons.js";
import "./typed-choice.js";

/**
 * @typedef {object} Payload
 * @property {string | null} project The open project's id, or null if the server asks for it.
 */

const KEY = "rtm-project";

/**
 * @param {HTMLElement} _root
 * @param {Payload} data
 * @param {import("./mount.js").Tools} tools
 */
export default function draw(_root, { project }, { send }) {
  if (project === null) send(sessionStorage.getItem(KEY) ?? "");
  else sessionStorage.setItem(KEY, project);
}
