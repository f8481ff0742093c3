// Buttons that steer a word. features/topics/steering.py is the other end.

import { html } from "../../../kit/browser/dom.js";

/**
 * @typedef {object} WordButton
 * @property {string} text
 * @property {string} label
 * @property {{kind: string, topic?: number, word: string}} click
 */

// A later event may replace an earlier one on its way, so each repeats the clicks of this long ago.
const REPEATED_MS = 10_000;

/**
 * @param {WordButton} button
 * @param {import("../../../kit/browser/mount.js").Tools} tools
 */
export function wordButton({ text, label, click }, { send, memory }) {
  const kind = `steer ${click.kind}`;
  // By its word, so that Pin keeps the focus when it turns into Pinned.
  const attributes = { class: kind, title: label, "aria-label": label, "data-key": click.word };
  const button = html("button", attributes, text);
  button.onclick = (/** @type {MouseEvent} */ event) => {
    // After a double click's first, another word may have come under the pointer.
    if (event.detail > 1) return;
    const earlier = /** @type {{time: number}[]} */ (memory.clicks ?? []);
    const time = Date.now();
    const recent = earlier.filter((each) => time - each.time < REPEATED_MS);
    memory.clicks = [...recent, { ...click, time, id: Math.random() }];
    send({ clicks: memory.clicks });
  };
  return button;
}
