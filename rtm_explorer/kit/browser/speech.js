// Telling a screen reader what has just happened, where the focus does not say it.

import { html } from "./dom.js";

// One region for the page, as one that is drawn together with its text is not read out.
const UNSEEN = "position: fixed; top: 0; width: 1px; height: 1px; overflow: hidden; opacity: 0";
const region = html("div", { id: "rtm-said", "aria-live": "polite", "aria-atomic": "true" });
region.style.cssText = UNSEEN;
document.body.append(region);

const QUIET_MS = 350;
let timer = 0;

/** Of several in quick succession, only the last is said. @param {string} text */
export function say(text) {
  clearTimeout(timer);
  region.replaceChildren();
  timer = setTimeout(() => region.replaceChildren(text), QUIET_MS);
}
