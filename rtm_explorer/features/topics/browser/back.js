// The Back button. Each step is an entry of the browser's history that holds its place, so the
// browser's own Back and Forward do the same, after a reload too. history.py is the other end.

import { html } from "../../../kit/browser/dom.js";

/**
 * @typedef {object} Payload
 * @property {string} project
 * @property {Record<string, unknown>} place
 * @property {string | null} step Changes with each move to another view or search.
 * @property {number | null} visit The last return to an entry that the page has made.
 *
 * @typedef {{project: string, place: Payload["place"], depth: number}} Entry
 */

const PATIENCE_MS = 5000;

// These outlast the view, which goes whenever another page is open.
/** @type {string | null} */
let lastStep = null;
/** @type {number | null} */
let awaitedVisit = null;
let hasArrived = true;
/** Whether a new entry has one of this app's before it, as it has after a page link. */
let followsOwnEntry =
  new URL(performance.getEntriesByType("navigation")[0]?.name ?? location.href).pathname !==
  location.pathname;
addEventListener("popstate", () => {
  hasArrived = true;
});

/**
 * @param {HTMLElement} root
 * @param {Payload} payload
 * @param {import("../../../kit/browser/mount.js").Tools} tools
 */
export default function draw(root, { project, place, step, visit }, { send }) {
  const arrow = html("span", { "aria-hidden": "true" }, "← ");
  const button = html("button", { onclick: () => history.back() }, arrow, "Back");
  root.append(button);

  /** @returns {Entry | undefined} */
  const entry = () =>
    history.state?.topics?.project === project ? history.state.topics : undefined;

  /**
   * Has the page show the entry that the browser came to. One visit waits for the one before, since
   * a rerun asked for meanwhile would send the widgets' old values, which look like new choices.
   */
  function arrive() {
    const found = entry();
    button.disabled = !found?.depth;
    hasArrived = awaitedVisit !== null && Date.now() - awaitedVisit < PATIENCE_MS;
    const isShown = awaitedVisit === null && JSON.stringify(found?.place) === JSON.stringify(place);
    if (hasArrived || !found || isShown) return;
    awaitedVisit = Date.now();
    send({ place: found.place, visit: awaitedVisit });
  }

  /** @param {PopStateEvent} event */
  function onPopState(event) {
    if (!entry()) return;
    event.stopImmediatePropagation(); // Streamlit would ask for a rerun of its own.
    arrive();
  }

  const isNewStep = step !== null && step !== lastStep;
  lastStep = step;
  if (isNewStep || visit === awaitedVisit) awaitedVisit = null;
  if (isNewStep) hasArrived = false;
  if (hasArrived) arrive();

  const here = entry();
  if (isNewStep && here) {
    history.pushState({ topics: { project, place, depth: here.depth + 1 } }, "");
    document.querySelector('[data-testid="stMain"]')?.scrollTo(0, 0);
  } else if (awaitedVisit === null) {
    const depth = here?.depth ?? Number(followsOwnEntry);
    history.replaceState({ topics: { project, place, depth } }, "");
  }
  followsOwnEntry = true;
  button.disabled = !entry()?.depth;

  addEventListener("popstate", onPopState, true);
  return () => removeEventListener("popstate", onPopState, true);
}
