// Saving a drawn figure as SVG or PNG, as it looks in the current theme.

import { html, svg } from "./dom.js";
import { saveFile } from "./download.js";

const MARGIN = 12;
const PNG_SCALE = 2;
const MAX_PNG_SIDE = 16000;
const LOOKS = [
  "fill", "fill-opacity", "stroke", "stroke-width", "stroke-opacity", "stroke-dasharray",
  "stroke-linecap", "stroke-linejoin", "opacity", "display", "visibility", "font-family",
  "font-size", "font-style", "font-weight", "text-anchor", "dominant-baseline", "direction",
  "unicode-bidi", "paint-order", "white-space", "vector-effect", "stop-color",
];

/** `figures()` gives an <svg> or several, which keep their places relative to each other. */
export function saveButtons(name, figures) {
  const button = (format, save) =>
    html("button", {
      class: "quiet", "aria-label": `Save ${name} as ${format}`,
      onclick: () => save(standalone([figures()].flat(), getComputedStyle(element)), name),
    }, format);
  const element = html("span", { class: "save" },
    html("span", { class: "muted" }, "Save"), button("SVG", saveSvg), button("PNG", savePng));
  return element;
}

function standalone(figures, theme) {
  const boxes = figures.map((figure) => figure.getBoundingClientRect());
  const left = Math.min(...boxes.map((box) => box.left)) - MARGIN;
  const top = Math.min(...boxes.map((box) => box.top)) - MARGIN;
  const width = Math.ceil(Math.max(...boxes.map((box) => box.right)) - left) + MARGIN;
  const height = Math.ceil(Math.max(...boxes.map((box) => box.bottom)) - top) + MARGIN;
  const layers = figures.map((figure, i) =>
    svg("svg", {
      x: boxes[i].left - left, y: boxes[i].top - top, width: boxes[i].width, height: boxes[i].height,
      overflow: "visible", viewBox: figure.getAttribute("viewBox"),
      preserveAspectRatio: figure.getAttribute("preserveAspectRatio"),
    }, [...withLooks(figure).childNodes]));
  const paper = svg("rect", { width, height, fill: theme.getPropertyValue("--st-background-color") });
  const text = new XMLSerializer().serializeToString(svg("svg", { width, height }, paper, layers));
  // XML forbids control characters, which users' text may hold.
  const blob = new Blob([text.replace(/[\0-\x08\v\f\x0e-\x1f]/g, " ")], { type: "image/svg+xml" });
  return { blob, width, height };
}

/** A copy that needs no style sheet. */
function withLooks(figure) {
  const copy = figure.cloneNode(true);
  const copies = copy.querySelectorAll("*");
  figure.querySelectorAll("*").forEach((original, i) => {
    const looks = getComputedStyle(original);
    for (const name of LOOKS) copies[i].style.setProperty(name, looks.getPropertyValue(name));
    if (original.style.transform) copies[i].style.transform = looks.transform;
  });
  return copy;
}

function saveSvg({ blob }, name) {
  saveFile(blob, `${name}.svg`);
}

async function savePng({ blob, width, height }, name) {
  const image = html("img", { src: URL.createObjectURL(blob) });
  await image.decode();
  const zoom = Math.min(PNG_SCALE, MAX_PNG_SIDE / Math.max(width, height));
  const canvas = html("canvas", { width: Math.round(width * zoom), height: Math.round(height * zoom) });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  canvas.toBlob((png) => saveFile(png, `${name}.png`));
}
