// What the views have in common while "Guess first" is on. kit/guessing.py has the switch.

import { html } from "./dom.js";

/**
 * @typedef {{isGuessing?: boolean}} Payload
 * @typedef {{isFile?: boolean, guessSwitch?: HTMLElement}} Tools
 * @typedef {(root: HTMLElement, data: Payload, tools: Tools) => (() => void) | undefined} Draw
 */

/**
 * A saved file has no page to hold the switch, so there the view gets a `guessSwitch` to place.
 * @param {Draw} draw
 * @returns {Draw}
 */
export function guessable(draw) {
  return (root, data, tools) => {
    if (!tools.isFile) return draw(root, data, tools);
    const guessSwitch = html("button", {}, "Guess first");
    /** @type {(() => void) | undefined} */
    let undo;
    /** @param {boolean} isGuessing */
    function show(isGuessing) {
      undo?.();
      root.replaceChildren();
      root.className = "view";
      guessSwitch.ariaPressed = String(isGuessing);
      guessSwitch.onclick = () => {
        show(!isGuessing);
        guessSwitch.focus();
      };
      undo = draw(root, { ...data, isGuessing }, { ...tools, guessSwitch });
    }
    show(Boolean(data.isGuessing));
    return () => undo?.();
  };
}

/** @param {(event: Event) => void} show @param {string} [question] Tells it from others. */
export function answerButton(show, question) {
  const name = question && `Show the answer: ${question}`;
  return html("button", { class: "primary", "aria-label": name, onclick: show }, "Show the answer");
}
