// A link to another page waits until the server has what was just typed on this one.
//
// Streamlit sends a field's text a moment after it loses the focus, and not at all if the page
// has changed by then.

import { FIELD } from "./buttons.js";

const LINK = 'a[data-testid*="Nav"][data-testid$="Link"]';
const SCRIPT = "data-test-script-state";
const PATIENCE_MS = 10_000;

/** What each field held when it was last sent. @type {WeakMap<EventTarget, string>} */
const sent = new WeakMap();

/** @type {Promise<void> | undefined} */
let unanswered;
/** @type {HTMLElement | undefined} */
let waitingLink;

/** @param {Event} event */
function fieldOf({ target }) {
  const isField = target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement;
  return isField && target.matches(FIELD) ? target : null;
}

/** @returns {Promise<void>} */
function nextRunEnds() {
  return new Promise((resolve) => {
    const end = () => {
      watcher.disconnect();
      resolve();
    };
    const watcher = new MutationObserver(
      () => document.querySelector(`[${SCRIPT}="notRunning"]`) && end(),
    );
    watcher.observe(document.body, { subtree: true, attributeFilter: [SCRIPT] });
    setTimeout(end, PATIENCE_MS);
  });
}

/** @param {Event} event */
function noteEntering(event) {
  const field = fieldOf(event);
  if (field) sent.set(field, field.value);
}

/** @param {Event} event */
async function noteSending(event) {
  const field = fieldOf(event);
  if (!field || sent.get(field) === field.value) return;
  sent.set(field, field.value);
  const run = nextRunEnds();
  unanswered = run;
  await run;
  if (unanswered !== run) return;
  unanswered = undefined;
  waitingLink?.click();
}

/** @param {KeyboardEvent} event */
function noteEnter(event) {
  const isSent = event.target instanceof HTMLInputElement || event.ctrlKey || event.metaKey;
  if (event.key === "Enter" && isSent) noteSending(event);
}

/** @param {MouseEvent} click */
function holdLink(click) {
  const link = click.target instanceof Element ? click.target.closest(LINK) : null;
  const opensTab = click.ctrlKey || click.metaKey || click.shiftKey;
  waitingLink = unanswered && link instanceof HTMLElement && !opensTab ? link : undefined;
  if (!waitingLink) return;
  click.preventDefault();
  click.stopPropagation();
}

addEventListener("focusin", noteEntering, true);
addEventListener("focusout", noteSending, true);
addEventListener("keydown", noteEnter, true);
addEventListener("click", holdLink, true);
