// Edits on their way to the server. Each is kept in this browser, and sent again and again, until
// the server answers that it is stored or says why not. server/edits.py receives them.

import { storage } from "./storage.js";

/**
 * @typedef {object} Target
 * @property {string} project
 * @property {string} feature The folder under features/ that makes the edit.
 *
 * @typedef {object} Options
 * @property {string} [slot] Names the field that the edit fills.
 * @property {string} [text] What the user typed, to show them if it cannot be stored.
 *
 * @typedef {Target & Options & {
 *   edit: object, tab: string, serial: number, made: number, refusal?: string,
 * }} Letter
 */

const PREFIX = "rtm-edit:";
const RETRY_MS = 500;
const PATIENCE_MS = 30000;
const TAB = crypto.getRandomValues(new Uint32Array(3)).join("_");
const kept = storage("localStorage");

/** Oldest first, with those that a closed or reloaded tab left behind. @type {Letter[]} */
let letters = [];
let serial = 0;
let isSending = false;

/** Each posts what has been typed into one field. @type {Set<() => void>} */
export const drafts = new Set();

/** Announces "change" whenever `state` or the letters do. */
export const events = new EventTarget();

export const state = {
  /** The server's revision after the last edit that it stored for this tab. */
  revision: 0,
  isUnreachable: false,
};

export const waiting = () => letters.filter((letter) => !letter.refusal);
export const refused = () => letters.filter((letter) => letter.refusal);

/** The text of a field's latest edit that is not stored yet. @param {string} slot */
export const unsavedText = (slot) => letters.findLast((letter) => letter.slot === slot)?.text;

/**
 * @param {Target} target
 * @param {object} edit
 * @param {Options} [options]
 */
export function post({ project, feature }, edit, { slot, text } = {}) {
  for (const old of refused()) if (slot && old.slot === slot) discard(old);
  serial += 1;
  const letter = { project, feature, edit, slot, text, tab: TAB, serial, made: Date.now() };
  letters.push(letter);
  sendAll();
  keep(letter);
}

/** @param {Letter} letter */
export function retry(letter) {
  discard(letter);
  post(letter, letter.edit, letter);
}

/** @param {Letter} letter */
export function discard(letter) {
  letters = letters.filter((other) => other !== letter);
  delete kept[keyOf(letter)];
  announce();
}

export function postDrafts() {
  for (const postDraft of [...drafts]) postDraft();
}

/** Resolves once all that has been typed is stored or refused. */
export async function emptied() {
  postDrafts();
  while (waiting().length) {
    await new Promise((resolve) => events.addEventListener("change", resolve, { once: true }));
  }
}

export function announce() {
  events.dispatchEvent(new Event("change"));
}

/** @param {Letter} letter */
const keyOf = (letter) => `${PREFIX}${letter.tab}:${letter.serial}`;

/** @param {Letter} letter */
function keep(letter) {
  announce();
  kept[keyOf(letter)] = JSON.stringify(letter);
}

/** One at a time, so that they are made in order. */
async function sendAll() {
  if (isSending) return;
  isSending = true;
  for (let [letter] = waiting(); letter; [letter] = waiting()) {
    const answer = await send(letter).catch(() => undefined);
    state.isUnreachable = !answer;
    if (!answer) {
      announce();
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    } else if ("refusal" in answer) {
      letter.refusal = answer.refusal;
      keep(letter);
    } else {
      state.revision = answer.revision;
      discard(letter);
    }
  }
  isSending = false;
}

/**
 * @param {Letter} letter
 * @returns {Promise<{revision: number} | {refusal: string} | undefined>}
 */
async function send({ project, feature, edit, tab, serial, made }) {
  const response = await fetch(new URL("edits", document.baseURI), {
    method: "POST",
    body: JSON.stringify({ project, feature, edit, tab, serial, age: (Date.now() - made) / 1000 }),
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  // Any other answer is from a proxy whose app is down.
  return [200, 422].includes(response.status) ? response.json() : undefined;
}

/** Once, in the app. A view that was saved as a file has no server to send anything to. */
export function start() {
  letters = Object.keys(kept)
    .filter((key) => key.startsWith(PREFIX))
    .map((key) => JSON.parse(kept[key]))
    .sort((a, b) => (a.tab === b.tab ? a.serial - b.serial : a.made - b.made));
  addEventListener("pagehide", postDrafts);
  document.addEventListener("visibilitychange", postDrafts);
  addEventListener("beforeunload", (event) => {
    if (state.isUnreachable || refused().length) event.preventDefault();
  });
  sendAll();
}
