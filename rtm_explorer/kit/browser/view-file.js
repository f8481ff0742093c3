// Plays a view in a saved file, as mount.js does in the app. kit/view_file.py is the other end.

import { html } from "./dom.js";
import { keepFocus } from "./focus.js";
import { showTips } from "./tips.js";

/** @param {(root: HTMLElement, data: unknown, tools: object) => unknown} draw */
export function play(draw) {
  const { css, data } = JSON.parse(document.getElementById("payload")?.textContent ?? "");
  const root = html("div", { class: "view" });
  const main = /** @type {HTMLElement} */ (document.querySelector("main"));
  const shadow = main.attachShadow({ mode: "open" });
  shadow.append(html("style", {}, css), root);
  keepFocus(shadow);
  showTips(shadow);
  followTheme();
  addEventListener("hashchange", followTheme);
  draw(root, data, { isFile: true, memory: {}, send() {}, unstored: () => [] });
}

/** "#light" or "#dark" after the address suits the file to a slide, whatever the system's theme. */
function followTheme() {
  const theme = location.hash.slice(1);
  document.documentElement.style.colorScheme = ["light", "dark"].includes(theme) ? theme : "";
}
