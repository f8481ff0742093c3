// The buttons that save a figure as SVG or PNG. The PNG is a picture of the same SVG.

import { html } from "./dom.js";
import { saveFile } from "./download.js";
import { plainCopy } from "./plain-svg.js";
import { sheet } from "./sheet.js";

/** @typedef {import("./sheet.js").Sheet} Sheet */

/** Close to 300 dots an inch. */
const PNG_SCALE = 3;
/** What a canvas can hold in every browser. */
const [MOST_PNG_SIDE, MOST_PNG_PIXELS] = [16000, 16e6];
const BLEED = 3;

/**
 * For a figure that one of our scripts draws. Both functions run on the click.
 * @param {string} name
 * @param {() => SVGSVGElement} figure On show, or made for the purpose.
 * @param {() => import("./sheet.js").About} about
 */
export function saveButtons(name, figure, about) {
  /** @type {HTMLElement} */
  const buttons = sheetButtons(name, () =>
    sheet(onPaper(/** @type {Element} */ (buttons.closest(".view")), figure()), about()),
  );
  return buttons;
}

/**
 * @param {string} name
 * @param {() => Sheet | Promise<Sheet>} make
 */
export function sheetButtons(name, make) {
  /**
   * @param {string} format
   * @param {(made: Sheet) => Blob | Promise<Blob>} encode
   */
  const button = (format, encode) => {
    const onclick = async () =>
      saveFile(await encode(await make()), `${name}.${format.toLowerCase()}`);
    return html(
      "button",
      { class: "quiet", "aria-label": `Save ${name} as ${format}`, onclick },
      format,
    );
  };
  const label = html("span", { class: "muted" }, "Save");
  return html(
    "span",
    { class: "save" },
    label,
    button("SVG", ({ blob }) => blob),
    button("PNG", asPng),
  );
}

/**
 * The view takes kit.css's colours for paper, too briefly to be painted in them.
 * @param {Element} view
 * @param {SVGSVGElement} figure
 * @returns {import("./sheet.js").Drawing}
 */
function onPaper(view, figure) {
  const isOnShow = figure.isConnected;
  if (!isOnShow) view.append(figure);
  view.classList.add("on-paper");
  const { x, y, width, height } = figure.getBBox();
  const content = plainCopy(figure);
  view.classList.remove("on-paper");
  if (!isOnShow) figure.remove();
  const box = { x: x - BLEED, y: y - BLEED, width: width + 2 * BLEED, height: height + 2 * BLEED };
  return { content, box };
}

/**
 * @param {Sheet} made
 * @returns {Promise<Blob>}
 */
async function asPng({ blob, width, height }) {
  const image = html("img", { src: URL.createObjectURL(blob) });
  await image.decode();
  const zoom = Math.min(
    PNG_SCALE,
    MOST_PNG_SIDE / Math.max(width, height),
    Math.sqrt(MOST_PNG_PIXELS / (width * height)),
  );
  const canvas = html("canvas", {
    width: Math.round(width * zoom),
    height: Math.round(height * zoom),
  });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return new Promise((resolve) => canvas.toBlob(resolve));
}
