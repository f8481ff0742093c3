// Training, played from a trace: its iterations, or the steps of one of them.

import { html } from "../../../kit/browser/dom.js";
import { player } from "../../../kit/browser/player.js";
import { forming } from "./forming.js";
import { onePass } from "./one-pass.js";
import { passageText } from "./passage-text.js";

/**
 * @typedef {object} Scene
 * @property {HTMLElement} side Stands beside the text.
 * @property {number} last
 * @property {number} interval
 * @property {(position: number) => string} label
 * @property {(position: number) => string} show Draws a position, and returns what to say of it.
 * @property {() => void} [remove]
 *
 * @typedef {import("./forming.js").Payload | import("./one-pass.js").Payload} Payload
 */

/**
 * @param {HTMLElement} root
 * @param {Payload} data
 */
export default function draw(root, data) {
  const text = passageText(data.passages, data.styles);
  const scene = "frames" in data ? forming(data, text) : onePass(data, text);
  const headline = html("p", { class: "headline" });
  const controls = player({
    last: scene.last,
    interval: scene.interval,
    label: scene.label,
    show: (/** @type {number} */ position) => headline.replaceChildren(scene.show(position)),
    settled: undefined,
    describe: () => headline.textContent,
  });
  root.append(controls.element, headline, html("div", { class: "body" }, text.element, scene.side));
  controls.seek(0);
  return () => {
    controls.remove();
    scene.remove?.();
  };
}
