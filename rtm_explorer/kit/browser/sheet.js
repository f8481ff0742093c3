// A figure on white paper, under its title and over its key and notes.

import { svg } from "./dom.js";
import { FONT, textWidth } from "./plain-svg.js";

/**
 * @typedef {object} KeyEntry
 * @property {string} label
 * @property {string} colour
 * @property {number | string} [number] Written on the colour, in `ink`.
 * @property {string} [ink]
 *
 * @typedef {object} About What a figure needs around it to be understood without its page.
 * @property {string} title
 * @property {(string | false | null | undefined)[]} [notes]
 * @property {KeyEntry[]} [key]
 *
 * @typedef {{x: number, y: number, width: number, height: number}} Box
 * @typedef {{content: SVGElement[], box: Box}} Drawing
 * @typedef {{blob: Blob, width: number, height: number}} Sheet
 * @typedef {{content: SVGElement[], height: number}} Block
 */

export const INK = "#1a1a1a";

const MARGIN = 14;
const GAP = 8;
const LEAST_WIDTH = 420;
const TITLE_SIZE = 15;
const TEXT_SIZE = 12;
const LEADING = 1.35;
const SWATCH = { width: 24, height: 14, room: 30 };
const COLUMN_GAP = 16;
/** Of a line, since some programs set the same font a little wider. */
const FILLED = 0.98;

/**
 * @param {Drawing} drawing
 * @param {About} about
 * @returns {Sheet}
 */
export function sheet({ content, box }, { title, notes = [], key = [] }) {
  const room = Math.ceil(Math.max(box.width, LEAST_WIDTH));
  const figure = svg("g", { transform: `translate(${-box.x} ${-box.y})` }, content);
  const blocks = [
    paragraph(title, room, TITLE_SIZE, "bold"),
    { content: [figure], height: box.height },
    keyTable(key, room),
    paragraph(notes.filter(Boolean).join(" "), room, TEXT_SIZE),
  ].filter((block) => block.height);
  let top = MARGIN;
  const placed = blocks.map((block) => {
    const group = svg("g", { transform: `translate(${MARGIN} ${top})` }, block.content);
    top += Math.ceil(block.height) + GAP;
    return group;
  });
  const [width, height] = [room + 2 * MARGIN, top - GAP + MARGIN];
  const whole = svg(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": FONT },
    svg("title", {}, title),
    svg("rect", { width, height, fill: "#ffffff" }),
    placed,
  );
  whole.setAttributeNS("http://www.w3.org/XML/1998/namespace", "xml:space", "preserve");
  // XML forbids most control characters, which users' text may hold.
  const text = new XMLSerializer().serializeToString(whole).replace(/[\p{Cc}\uFFFE\uFFFF]/gu, " ");
  const declaration = '<?xml version="1.0" encoding="UTF-8"?>\n';
  return { blob: new Blob([declaration, text], { type: "image/svg+xml" }), width, height };
}

/**
 * @param {string} text
 * @param {number} room
 * @param {number} size
 * @returns {Block}
 */
function paragraph(text, room, size, weight = "normal") {
  const looks = { "font-size": size, "font-weight": weight, fill: INK };
  const lines = wrapped(
    text,
    (line) => textWidth(line, `${weight} ${size}px ${FONT}`) <= FILLED * room,
  );
  return {
    content: lines.map((line, i) => svg("text", { y: size * (1 + LEADING * i), ...looks }, line)),
    height: size * LEADING * lines.length,
  };
}

/**
 * Breaks at spaces, and between letters where there is none.
 * @param {string} text
 * @param {(line: string) => boolean} fits
 */
function wrapped(text, fits) {
  const letters = new Intl.Segmenter();
  const pieces = (text.match(/\S+\s*/g) ?? []).flatMap((word) =>
    fits(word) ? [word] : Array.from(letters.segment(word), ({ segment }) => segment),
  );
  /** @type {string[]} */
  const lines = [];
  for (const piece of pieces) {
    const longer = lines.length && `${lines.at(-1)}${piece}`;
    if (longer && fits(longer.trimEnd())) lines[lines.length - 1] = longer;
    else lines.push(piece);
  }
  return lines.map((line) => line.trimEnd());
}

/**
 * In as many columns as fit.
 * @param {KeyEntry[]} key
 * @param {number} room
 * @returns {Block}
 */
function keyTable(key, room) {
  const widths = key.map(({ label }) => textWidth(label, `${TEXT_SIZE}px ${FONT}`));
  const widest = Math.max(...widths, 0) / FILLED + SWATCH.room + COLUMN_GAP;
  const columns = Math.max(Math.floor(room / Math.min(widest, LEAST_WIDTH)), 1);
  const pitch = Math.min(widest + 1, room / columns);
  let [top, height] = [0, 0];
  const content = key.map(({ label, colour, number, ink }, i) => {
    if (i % columns === 0) top = height;
    const name = paragraph(label, pitch - SWATCH.room - COLUMN_GAP / 2, TEXT_SIZE);
    height = Math.max(height, top + Math.max(name.height, SWATCH.height) + 2);
    const written = { x: SWATCH.width / 2, y: 12, "text-anchor": "middle", "font-weight": "bold" };
    return svg(
      "g",
      { transform: `translate(${(i % columns) * pitch} ${top})` },
      svg("rect", { y: 1, width: SWATCH.width, height: SWATCH.height, rx: 3, fill: colour }),
      number !== undefined && svg("text", { ...written, "font-size": 11, fill: ink }, number),
      svg("g", { transform: `translate(${SWATCH.room} 0)` }, name.content),
    );
  });
  return { content, height };
}

/**
 * @param {{number: number | string, name: string, colour: string, ink: string}[]} styles
 * @returns {KeyEntry[]} Each topic once, by number.
 */
export function topicKey(styles) {
  return [...new Map(styles.map((style) => [style.number, style])).values()]
    .sort((a, b) => String(a.number).localeCompare(String(b.number), "en", { numeric: true }))
    .map(({ number, name, colour, ink }) => ({ number, label: name, colour, ink }));
}
