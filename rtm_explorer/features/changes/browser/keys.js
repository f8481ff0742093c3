// The keyboard's way between the text and the panel, and what a screen reader is told on the way.

import { say } from "../../../kit/browser/speech.js";
import { position, reading } from "./values.js";

/**
 * @typedef {import("./edits.js").Segment} Segment
 *
 * @typedef {object} View The part of view.js's that is used here.
 * @property {{first: number, unit: string, curve: object, text: {words: string[]}}} data
 * @property {{selected: number | null, done?: string}} memory `done` is the edit that led to this drawing.
 * @property {() => Segment | undefined} chosen
 * @property {(segment: Segment) => string} nameOf
 */

/** @type {Record<string, string>} */
const DONE = {
  add: "Boundary added.",
  move: "Boundary moved.",
  delete: "Boundary deleted.",
  accept: "Boundary accepted.",
  "accept-all": "Every boundary accepted.",
  clear: "Edits cleared.",
  undo: "Undone.",
};

/**
 * Enter goes from the text to what can be done there, and Escape comes back. Call it on each drawing.
 * @param {HTMLElement} root
 * @param {View} view
 * @param {HTMLElement} text
 * @param {HTMLElement} panel
 */
export function linkKeys(root, view, text, panel) {
  const done = DONE[view.memory.done ?? ""];
  view.memory.done = undefined;
  if (done) say(`${done} ${selection(view)}`);

  // By selector, since an edit replaces the text and the panel.
  const focus = (/** @type {string[]} */ ...selectors) => {
    const [found] = selectors.flatMap((selector) => root.querySelector(selector) ?? []);
    if (found instanceof HTMLElement) found.focus();
  };
  const enterPanel = () => focus(".panel .field", ".panel .choices button", ".panel :enabled");

  text.addEventListener("keydown", (event) => {
    if (event.defaultPrevented) return say(selection(view));
    if (event.key !== "Enter" || event.target !== text) return;
    event.preventDefault();
    enterPanel();
  });
  panel.addEventListener("keydown", ({ key }) => key === "Escape" && focus(".text"), true);
  panel.addEventListener("click", ({ detail, target }) => {
    const isByKey = detail === 0;
    if (!isByKey || !(target instanceof HTMLElement) || target.isConnected) return;
    if (target.closest(".choices, .contents")) enterPanel();
    else if (root.querySelector(".panel :is(.choices, .contents, .scores)")) focus(".text");
  });
}

/** @param {View} view */
function selection({ data, memory: { selected }, chosen, nameOf }) {
  if (selected === null) return "";
  const segment = chosen();
  const word = data.text.words[selected - data.first];
  const start = segment ? `Start of segment ${segment.index + 1}, ${nameOf(segment)}. ` : "";
  return `${start}${word}, ${position(data, selected)}: ${reading(data, selected)}.`;
}
