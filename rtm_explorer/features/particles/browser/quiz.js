// Two questions that cover their answers: what comes next, and where the last change was.

import { html } from "../../../kit/browser/dom.js";
import { answerButton } from "../../../kit/browser/guessing.js";

/**
 * @typedef {"next" | "change"} Question The style sheet hides its answer under `.hides-QUESTION`.
 * @typedef {{where: string, unit: string, next?: object}} Payload The part that is read here.
 * @typedef {{where: string, next: number | null, change: boolean}} Shown
 *   The position whose next word is on show, and whether the changes are.
 */

/**
 * Each move asks what comes next again. The changes stay on show, so that they can be watched.
 * @param {HTMLElement} root
 * @param {Payload} data
 * @param {{position: number, shown?: Shown}} memory
 * @param {() => void} redraw
 */
export function quiz(root, data, memory, redraw) {
  if (memory.shown?.where !== data.where) {
    memory.shown = { where: data.where, next: null, change: false };
  }
  const { shown } = memory;
  const hide = html(
    "button",
    { onclick: () => set({ next: null, change: false }) },
    "Hide the answers",
  );

  /** @param {Partial<Shown>} changes */
  function set(changes) {
    Object.assign(shown, changes);
    update();
    redraw();
    // The button that was pressed has gone or is disabled, and the keyboard needs a place.
    /** @type {HTMLElement | null} */ (root.querySelector(".play"))?.focus();
  }

  function update() {
    if (shown.next !== memory.position) shown.next = null;
    root.classList.add("guessing");
    root.classList.toggle("hides-next", shown.next === null);
    root.classList.toggle("hides-change", !shown.change);
    hide.disabled = shown.next === null && !shown.change;
  }

  /** @param {Question} name @param {string} text @param {() => Partial<Shown>} answered */
  const cover = (name, text, answered) =>
    html(
      "div",
      { class: `cover over-${name}` },
      html("b", {}, text),
      answerButton(() => set(answered()), text),
    );

  return {
    hide,
    update,
    next: cover("next", `Which ${data.unit} comes next?`, () => ({ next: memory.position })),
    change: cover("change", "Where was the last change?", () => ({ change: true })),
  };
}
