// Keeps the tab's project across a reload, in storage that no other tab shares.

import "./buttons.js";
import "./page-links.js";
import "./popovers.js";
import "./typed-choice.js";
import { storage } from "./storage.js";

/**
 * @typedef {object} Payload
 * @property {string | null} project The open project's id, or null if the server asks for it.
 */

const KEY = "rtm-project";
const kept = storage("sessionStorage");

/**
 * @param {HTMLElement} _root
 * @param {Payload} data
 * @param {import("./mount.js").Tools} tools
 */
export default function draw(_root, { project }, { send }) {
  if (project === null) send(kept[KEY] ?? "");
  else kept[KEY] = project;
}
