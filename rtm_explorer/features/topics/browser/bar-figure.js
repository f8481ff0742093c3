// A list of bars as a figure to save, since the list on the page is made of buttons.

import { svg } from "../../../kit/browser/dom.js";
import { ruler } from "../../../kit/browser/flow.js";
import { count } from "../../../kit/browser/wording.js";

/** @typedef {{label: string, text: string, value: number, total: number, colour: string}} Row */

const [FONT, ROW, BAR, LENGTH, MOST_LABEL_EMS] = [14, 20, 12, 320, 30];

/**
 * @param {HTMLElement} root
 * @param {Row[]} rows
 * @param {number} longest The value that fills a bar.
 * @returns {SVGSVGElement}
 */
export function barFigure(root, rows, longest) {
  const { fit } = ruler(root);
  /** @param {number} value */
  const length = (value) => (LENGTH * value) / longest;
  /**
   * @param {number} value
   * @param {string} fill
   */
  const bar = (value, fill) =>
    svg("rect", { y: -BAR / 2, width: length(value), height: BAR, style: { fill } });
  const drawn = rows.map(({ label, text, value, total, colour }, i) =>
    svg(
      "g",
      { transform: `translate(0 ${i * ROW})`, "dominant-baseline": "central" },
      svg("text", { x: -8, "text-anchor": "end" }, fit(label, MOST_LABEL_EMS)),
      bar(total, "var(--line)"),
      bar(value, colour),
      svg(
        "text",
        { x: length(Math.max(value, total)) + 6 },
        total ? `${text} of ${count(total)}` : text,
      ),
    ),
  );
  return svg("svg", { "font-size": FONT }, drawn);
}
