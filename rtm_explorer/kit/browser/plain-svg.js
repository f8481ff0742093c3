// Copies a drawn <svg> into the plain SVG 1.1 that Inkscape, LibreOffice and librsvg all read:
// attributes in place of styles, colours in hex, and nothing that only browsers know.

import { svg } from "./dom.js";

/** Fonts of one width, of which nearly every system has one. */
export const FONT = "Arial, Helvetica, 'Liberation Sans', sans-serif";

const GEOMETRY = `id x y x1 y1 x2 y2 cx cy r rx ry width height d points offset
  clipPathUnits gradientUnits patternUnits`.split(/\s+/);
const SHAPES = ["path", "rect", "circle", "ellipse", "line", "polyline", "polygon"];
const DEFINITIONS = "defs, clipPath";
/** How far below its anchor Arial's baseline lies, in ems. @type {Record<string, number>} */
const BASELINES = { central: 0.35, middle: 0.26, hanging: 0.72 };
const pen = /** @type {CanvasRenderingContext2D} */ (
  document.createElement("canvas").getContext("2d")
);

/**
 * @param {string} text
 * @param {string} font As in CSS.
 */
export function textWidth(text, font) {
  pen.font = font;
  return pen.measureText(text).width;
}

/**
 * The contents of a figure that is in the document, as they look now.
 * @param {SVGSVGElement} figure
 * @returns {SVGElement[]}
 */
export function plainCopy(figure) {
  // The text was laid out in the page's font, and must take no more room in ours.
  const [own, ours] = [getComputedStyle(figure).fontFamily, FONT].map((family) =>
    textWidth(figure.textContent ?? "", `100px ${family}`),
  );
  const shrink = own && ours ? Math.min(own / ours, 1) : 1;
  return [...figure.children].flatMap((child) => copies(child, shrink));
}

/**
 * @param {Element} element
 * @param {number} shrink
 * @returns {SVGElement[]} None for what cannot be seen.
 */
function copies(element, shrink) {
  const [tag, looks] = [element.localName, getComputedStyle(element)];
  if (tag === "title") return [svg("title", {}, element.textContent)];
  if (!element.closest(DEFINITIONS) && (looks.display === "none" || looks.opacity === "0"))
    return [];
  const placed = {
    ...Object.fromEntries(GEOMETRY.map((name) => [name, element.getAttribute(name)])),
    transform: /** @type {SVGElement} */ (element).style.transform
      ? looks.transform
      : element.getAttribute("transform") || null,
    opacity: unless(looks.opacity, "1"),
    "clip-path": reference(looks.clipPath),
  };
  if (element instanceof SVGTextElement) return texts(element, placed, shrink);
  if (tag === "stop")
    return [svg(tag, { ...placed, ...paint("stop-color", looks.stopColor, looks.stopOpacity) })];
  const children = [...element.children].flatMap((child) => copies(child, shrink));
  if (!SHAPES.includes(tag)) return children.length ? [svg(tag, placed, children)] : [];
  if (element.closest("clipPath")) return [svg(tag, placed)];
  const painted = { ...paint("fill", looks.fill, looks.fillOpacity), ...stroke(element, looks) };
  const isBlank = painted.fill === "none" && !("stroke" in painted);
  if (isBlank || looks.visibility !== "visible") return [];
  return [
    svg(tag, { ...placed, ...painted, "fill-rule": unless(looks.fillRule, "nonzero") }, children),
  ];
}

/**
 * A halo becomes a second text beneath the first, as `paint-order` is not widely known.
 * @param {SVGTextElement} element
 * @param {object} placed
 * @param {number} shrink
 */
function texts(element, placed, shrink) {
  const looks = getComputedStyle(element);
  if (looks.visibility !== "visible") return [];
  const written = runs(element, looks)
    .filter(({ text }) => text.trim())
    .map(({ text, own, x, y }) => {
      const size = parseFloat(own.fontSize) * shrink;
      const attributes = {
        ...placed,
        x: rounded(x),
        y: rounded(y + (BASELINES[looks.dominantBaseline] ?? 0) * size),
        "text-anchor": unless(looks.textAnchor, "start"),
        direction: unless(looks.direction, "ltr"),
        "font-size": rounded(size),
        "font-weight": Number(own.fontWeight) >= 600 ? "bold" : null,
        "font-style": unless(own.fontStyle, "normal"),
        ...paint("fill", own.fill, own.fillOpacity),
      };
      return svg("text", attributes, text);
    });
  const outline = stroke(element, looks);
  if (!("stroke" in outline)) return written;
  const halos = written.map((text) => text.cloneNode(true));
  return [svg("g", { ...outline, "aria-hidden": "true" }, halos), ...written];
}

/**
 * Each stretch of one style with its own anchor, as LibreOffice misplaces a <tspan>.
 * @param {SVGTextElement} element
 * @param {CSSStyleDeclaration} looks
 * @returns {{text: string, own: CSSStyleDeclaration, x: number, y: number}[]}
 */
function runs(element, looks) {
  const nodes = textNodes(element);
  if (!element.querySelector("tspan")) {
    const [x = 0, y = 0, dy = 0] = [element.x, element.y, element.dy].map(
      (lengths) => lengths.baseVal[0]?.value,
    );
    return [{ text: nodes.map((node) => node.data).join(""), own: looks, x, y: y + dy }];
  }
  const along = { middle: 0.5, end: 1 }[looks.textAnchor] ?? 0;
  let stop = 0;
  return nodes.flatMap(({ data: text, parentElement }) => {
    const first = stop;
    stop = Math.min(first + text.length, element.getNumberOfChars());
    if (first === stop) return [];
    const boxes = Array.from({ length: stop - first }, (_, i) =>
      element.getExtentOfChar(first + i),
    );
    const edges = boxes.flatMap(({ x, width }) => [x, x + width]);
    const x = (1 - along) * Math.min(...edges) + along * Math.max(...edges);
    const own = getComputedStyle(parentElement ?? element);
    return [{ text, own, x, y: element.getStartPositionOfChar(first).y }];
  });
}

/**
 * @param {Node} node
 * @returns {Text[]}
 */
function textNodes(node) {
  if (node instanceof Text) return [node];
  return node.nodeName === "title" ? [] : [...node.childNodes].flatMap(textNodes);
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} looks
 * @returns {Record<string, string | number | null>}
 */
function stroke(element, looks) {
  const [colour, width] = [
    paint("stroke", looks.stroke, looks.strokeOpacity),
    parseFloat(looks.strokeWidth),
  ];
  if (colour.stroke === "none" || !width) return {};
  const stated = Number(element.getAttribute("pathLength"));
  const unit = stated ? /** @type {SVGGeometryElement} */ (element).getTotalLength() / stated : 1;
  const dashes = looks.strokeDasharray.split(",").map((dash) => rounded(parseFloat(dash) * unit));
  return {
    ...colour,
    "stroke-width": width,
    "stroke-dasharray": looks.strokeDasharray === "none" ? null : dashes.join(" "),
    "stroke-linecap": unless(looks.strokeLinecap, "butt"),
    "stroke-linejoin": unless(looks.strokeLinejoin, "miter"),
  };
}

/**
 * A computed colour, which is `rgb(…)`, `rgba(…)` or `color(srgb …)`, as hex and an opacity.
 * @param {string} name
 * @param {string} colour
 * @param {string} opacity
 * @returns {Record<string, string | number | null>}
 */
function paint(name, colour, opacity) {
  if (colour === "none" || reference(colour)) return { [name]: reference(colour) ?? "none" };
  const [red = 0, green = 0, blue = 0, alpha = 1] = (colour.match(/[\d.]+(e-\d+)?/g) ?? []).map(
    Number,
  );
  const [full, shown] = [colour.startsWith("color(") ? 255 : 1, rounded(alpha * Number(opacity))];
  if (!shown && name !== "stop-color") return { [name]: "none" };
  return {
    [name]: hex([red, green, blue].map((channel) => channel * full)),
    [`${name.replace("-color", "")}-opacity`]: shown < 1 ? shown : null,
  };
}

/** @param {number[]} channels From 0 to 255. */
export const hex = (channels) =>
  `#${channels.map((channel) => Math.round(channel).toString(16).padStart(2, "0")).join("")}`;

/** Without the page's address, which plotly may put before the "#". @param {string} value */
function reference(value) {
  const id = value.match(/^url\(.*(#[^"')]+)["']?\)/)?.[1];
  return id ? `url(${id})` : null;
}

/**
 * @param {string} value
 * @param {string} usual
 */
const unless = (value, usual) => (value === usual ? null : value);

/** @param {number} value */
const rounded = (value) => Math.round(value * 1000) / 1000;
