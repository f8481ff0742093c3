// One document in a saved file: its changes, or the bare text while a class guesses.

import { storage } from "../../../kit/browser/storage.js";
import drawGuess from "./guess.js";
import { drawParts } from "./view.js";

/**
 * @typedef {import("./guess.js").Payload & {
 *   scores: {against: string} | null, showsScores: boolean, isGuessing: boolean,
 * }} Payload From saved.py. The rest is for view.js.
 */

/** @param {HTMLElement} root @param {Payload} stored */
export default function draw(root, stored) {
  const kept = storage("localStorage");
  const key = `rtm-guess:${stored.id}`;
  const memory = { selected: null, zoom: 1 };
  /** @returns {number[]} */
  const offsets = () => JSON.parse(kept[key] ?? "[]");
  let isRevealed = false;
  /** @type {(() => void) | undefined} */
  let undo;

  /** @param {{action: string, against?: string | null}} event */
  function send({ action, against }) {
    if (action === "hide") ask();
    if (action === "reveal") isRevealed = true;
    if (action === "reveal" || action === "score") show(action === "reveal" || Boolean(against));
    if (action !== "score") root.querySelector("button")?.focus({ preventScroll: true });
  }

  function ask() {
    undo?.();
    memory.selected = null;
    /** @param {import("./guess.js").Edit} edit */
    const save = (edit) => {
      kept[key] = JSON.stringify(edit.offsets);
    };
    const tools = { send, save, unstored: () => [], memory: {}, isFile: true };
    undo = drawGuess(root, { ...stored, offsets: offsets() }, tools);
  }

  /** @param {boolean} showsScores */
  function show(showsScores) {
    const isFirst = !undo;
    undo?.();
    const { sentences, cuts } = stored.text;
    const guessed = new Set(offsets());
    const data = {
      ...stored,
      scores: showsScores ? stored.scores : null,
      scoredAgainst: stored.scores?.against,
      guess: isRevealed
        ? sentences.filter((at) => guessed.has(cuts[at - stored.first] ?? -1))
        : null,
    };
    const tools = { send, save: undefined, redraw: undefined, memory, isFile: true };
    undo = drawParts(root, data, tools, isFirst);
  }

  if (stored.isGuessing) ask();
  else show(stored.showsScores);
}
