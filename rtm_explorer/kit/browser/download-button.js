// A download button by itself, for kit/downloads.py.

/**
 * @typedef {object} Button
 * @property {string} label
 * @property {string | null} help
 * @property {boolean} isDisabled
 * @property {boolean} isQuiet
 */

/**
 * @param {HTMLElement} root
 * @param {Button} button
 * @param {import("./mount.js").Tools} tools
 */
export default function draw(root, { label, help, isDisabled, isQuiet }, { downloads }) {
  const attributes = {
    class: isQuiet ? "quiet data" : "large data",
    title: help,
    disabled: isDisabled,
  };
  root.append(downloads.button(label, attributes));
}
