// Words on a plane, each on its main topic's colour and as large as it is frequent.

import { html, pressable, scale, svg } from "../../../kit/browser/dom.js";
import { saveButtons } from "../../../kit/browser/save.js";
import { clipped, plural } from "../../../kit/browser/wording.js";
import { moving } from "./shared.js";

const [WIDTH, HEIGHT] = [1200, 450];
const SPIRAL_STEPS = 600;

export default function draw(root, words, { send }) {
  const roots = words.map(({ uses }) => Math.sqrt(uses));
  const size = scale([Math.min(...roots), Math.max(...roots)], [12, 22]);
  const [x, y] = [scale([0, 1], [60, WIDTH - 60]), scale([0, 1], [20, HEIGHT - 20])];
  const pen = html("canvas").getContext("2d");
  const boxes = [];
  const drawn = words.toSorted((a, b) => b.uses - a.uses).map((word) => {
    const [text, height] = [clipped(word.word, 24), size(Math.sqrt(word.uses))];
    pen.font = `${height}px ${getComputedStyle(root).fontFamily}`;
    const box = freeBox({ x: x(word.x), y: y(word.y), width: pen.measureText(text).width + 8, height: height + 4 }, boxes);
    boxes.push(box);
    const search = moving(send, { view: "search", query: word.word });
    return svg("g", { ...pressable(word.word, search), style: { cursor: "pointer" } },
      svg("title", {}, `${plural(word.uses, "use")}, mostly in ${word.topic} · ${word.name}`),
      svg("rect", { ...box, x: box.x - box.width / 2, y: box.y - box.height / 2, rx: 4, fill: word.colour, "fill-opacity": 0.35 }),
      svg("text", { x: box.x, y: box.y, dy: "0.32em", "text-anchor": "middle", "font-size": height }, text));
  });
  const figure = svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, "aria-label": "Word map", style: { width: "100%" } }, drawn);
  root.append(figure, html("div", { style: { "text-align": "right" } }, saveButtons("word-map", () => figure)));
}

/** The box moved along a spiral to the first place where it covers no other. */
function freeBox(box, others) {
  for (let step = 0; step < SPIRAL_STEPS; step++) {
    const reach = 5 * Math.sqrt(step);
    const [x, y] = [box.x + 2 * reach * Math.cos(2.4 * step), box.y + reach * Math.sin(2.4 * step)];
    const isInside = Math.abs(2 * x - WIDTH) < WIDTH - box.width && Math.abs(2 * y - HEIGHT) < HEIGHT - box.height;
    const isApart = (other) =>
      2 * Math.abs(x - other.x) > box.width + other.width + 2 || 2 * Math.abs(y - other.y) > box.height + other.height + 2;
    if (isInside && others.every(isApart)) return { ...box, x, y };
  }
  return box;
}
