// Draws a plotly figure again out of sight, for paper: light, at a set width, with its whole legend.
// rtm/explore/plots/parts.py puts the key, the notes and any other layout in the layout's `meta`.

import { html, svg } from "./dom.js";
import { FONT, hex, plainCopy } from "./plain-svg.js";
import { INK, sheet } from "./sheet.js";

/**
 * @typedef {object} Layout
 * @property {{text?: string}} [title]
 * @property {{key?: import("./sheet.js").KeyEntry[], notes?: string[], width?: number, layout?: Layout}} [meta]
 * @property {number} [height]
 * @property {{t?: number}} [margin]
 * @property {{orientation?: string}} [legend]
 *
 * @typedef {{data: object[], layout: Layout}} Figure
 */

const [WIDTH, HEIGHT] = [760, 450];
/** More than any legend needs, so that plotly gives none a scroll bar. */
const ENDLESS = 20000;
const LEGEND_BELOW = {
  orientation: "h",
  xref: "container",
  x: 0,
  yref: "container",
  y: 0,
  yanchor: "bottom",
};
const AXIS = {
  automargin: true,
  title: { standoff: 10 },
  gridcolor: "#dddddd",
  zerolinecolor: "#999999",
};
const TEMPLATE = {
  layout: { font: { family: FONT, size: 12, color: INK }, xaxis: AXIS, yaxis: AXIS },
};

/** Plotly's text without its tags and entities. @param {string} text */
export const plainText = (text) =>
  new DOMParser().parseFromString(text.replaceAll("<br>", " · "), "text/html").body.textContent ??
  "";

/** @param {Figure} figure */
export async function plotSheet({ data, layout: shown }) {
  const layout = { ...shown, ...shown.meta?.layout };
  const { key = [], notes = [] } = layout.meta ?? {};
  const [width, height] = [layout.meta?.width ?? WIDTH, layout.height ?? HEIGHT];
  const hasOwnRoom = layout.legend?.orientation === "h";
  const stage = html("div", { style: { position: "fixed", left: "-200vw", "font-family": FONT } });
  const plotly = Reflect.get(window, "Plotly");
  /** @param {number} tall */
  const draw = (tall) => {
    const forPaper = {
      ...layout,
      title: {},
      width,
      height: tall,
      template: TEMPLATE,
      paper_bgcolor: "transparent",
      plot_bgcolor: "transparent",
      legend: { ...layout.legend, ...(!hasOwnRoom && LEGEND_BELOW), maxheight: ENDLESS },
    };
    const copy = structuredClone({ data, layout: forPaper });
    return plotly.newPlot(stage, copy.data, copy.layout, { staticPlot: true });
  };

  document.body.append(stage);
  try {
    await draw(height);
    const legend = stage.querySelector(".legend .scrollbox")?.getBoundingClientRect().height ?? 0;
    const extra = legend && Math.ceil(legend + 12 - (hasOwnRoom ? (layout.margin?.t ?? 0) : 0));
    if (extra > 0) await draw(height + extra);
    for (const image of stage.querySelectorAll("image")) image.replaceWith(await cells(image));
    const layers = /** @type {NodeListOf<SVGSVGElement>} */ (
      stage.querySelectorAll("svg.main-svg")
    );
    const box = { x: 0, y: 0, width, height: height + Math.max(extra, 0) };
    return sheet(
      { content: [...layers].flatMap(plainCopy), box },
      {
        title: plainText(layout.title?.text ?? ""),
        notes: notes.map(plainText),
        key: key.map((entry) => ({ ...entry, label: plainText(entry.label) })),
      },
    );
  } finally {
    plotly.purge(stage);
    stage.remove();
  }
}

/**
 * Plotly draws a heat map as a picture at the screen's resolution, which would print blurred.
 * @param {SVGImageElement} image
 * @returns {Promise<SVGElement>} A rectangle for each cell.
 */
async function cells(image) {
  const picture = html("img", { src: image.href.baseVal });
  await picture.decode();
  const { naturalWidth: width, naturalHeight: height } = picture;
  const pen = html("canvas", { width, height }).getContext("2d");
  pen.fillStyle = "#ffffff";
  pen.fillRect(0, 0, width, height);
  pen.drawImage(picture, 0, 0);
  /** @type {Uint8ClampedArray} */
  const pixels = pen.getImageData(0, 0, width, height).data;
  /** @param {number} y */
  const row = (y) => pixels.subarray(4 * y * width, 4 * (y + 1) * width);
  const rectangles = runs(height, (y) => row(y).join()).flatMap(([y, tall]) =>
    runs(width, (x) => hex([...row(y).subarray(4 * x, 4 * x + 3)]))
      .filter(([, , fill]) => fill !== "#ffffff")
      .map(([x, wide, fill]) => svg("rect", { x, y, width: wide, height: tall, fill })),
  );
  const box = image.getBBox();
  const transform = `translate(${box.x} ${box.y}) scale(${box.width / width} ${box.height / height})`;
  return svg("g", { transform }, rectangles);
}

/**
 * @param {number} length
 * @param {(index: number) => string} valueAt
 * @returns {[number, number, string][]} The start, length and value of each run of equal values.
 */
function runs(length, valueAt) {
  /** @type {[number, number, string][]} */
  const found = [];
  for (let index = 0; index < length; index++) {
    const [last, value] = [found.at(-1), valueAt(index)];
    if (last?.[2] === value) last[1] += 1;
    else found.push([index, 1, value]);
  }
  return found;
}
