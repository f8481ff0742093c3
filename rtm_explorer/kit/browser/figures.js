// Plotly figures in a saved file, as the app would save them. exports/figures.py is the other end.

import { html } from "./dom.js";
import { plainText, plotSheet } from "./plot-sheet.js";
import { sheetButtons } from "./save.js";

/** @typedef {Record<string, import("./plot-sheet.js").Figure>} Payload By the names to save them as. */

/**
 * @param {HTMLElement} root
 * @param {Payload} figures
 */
export default async function draw(root, figures) {
  for (const [name, figure] of Object.entries(figures)) {
    const made = await plotSheet(figure);
    const alt = plainText(figure.layout.title?.text ?? name);
    const image = html("img", { src: URL.createObjectURL(made.blob), alt });
    root.append(
      html(
        "figure",
        {},
        image,
        html(
          "figcaption",
          {},
          sheetButtons(name, () => made),
        ),
      ),
    );
  }
}
