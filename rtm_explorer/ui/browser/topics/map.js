// Topics as circles on a plane. A line joins each to the topic that it is most like.

import { html, scale, svg } from "../kit/dom.js";
import { saveButtons } from "../kit/save.js";
import { percent } from "./shared.js";

const [WIDTH, HEIGHT] = [790, 450];
const LONGEST_LABEL = 26;
const LETTER_WIDTH = 5.6;

export default function draw(root, { circles, chosen }, { send }) {
  const x = scale([0, 1], [85, WIDTH - 85]);
  const y = scale([0, 1], [50, HEIGHT - 62]);
  const reach = Math.min(110, 30 * Math.sqrt(circles.length) + 20);
  const placed = circles.map((c) => ({ ...c, x: x(c.x), y: y(c.y), r: Math.min(reach * Math.sqrt(c.size), 70) }));
  const byNumber = new Map(placed.map((c) => [c.number, c]));
  const link = (c) => {
    const other = byNumber.get(c.nearest);
    return svg("line", { x1: c.x, y1: c.y, x2: other.x, y2: other.y, stroke: "var(--line)" });
  };
  const circle = (c) => {
    const isChosen = c.number - 1 === chosen;
    const pick = () => send({ topic: isChosen ? null : c.number - 1 });
    return svg("g", {
      role: "button", tabindex: 0, "aria-label": `${c.number} ${c.name}`, style: { cursor: "pointer" },
      onclick: pick, onkeydown: (event) => event.key === "Enter" && pick(),
    },
    svg("title", {}, `${c.name}: ${percent(c.size)}`),
    svg("circle", { cx: c.x, cy: c.y, r: Math.max(c.r, 10), fill: "transparent" }),
    svg("circle", {
      cx: c.x, cy: c.y, r: c.r, fill: c.colour, "fill-opacity": isChosen ? 0.75 : 0.45,
      stroke: isChosen ? "var(--ink)" : c.colour, "stroke-width": isChosen ? 3 : 1,
    }),
    svg("text", { x: c.x, y: c.y, dy: "0.35em", "text-anchor": "middle", "font-size": 13, "font-weight": 700 }, c.number));
  };
  const largestFirst = placed.toSorted((a, b) => b.size - a.size);
  const figure = svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, "aria-label": "Topic map", style: { width: "100%" } },
    placed.map(link), largestFirst.map(circle), labels(largestFirst));
  root.append(figure, html("div", { style: { "text-align": "right" } }, saveButtons("topic-map", () => figure)));
}

/** Names below or above their circles, wherever they cover no number and no other name. */
function labels(circles) {
  const taken = circles.map((c) => ({ x: c.x, y: c.y + 4, half: 9 }));
  return circles.map((c) => {
    const letters = [...c.name];
    const text = letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL - 1).join("")}…` : c.name;
    const half = (LETTER_WIDTH * Math.min(letters.length, LONGEST_LABEL)) / 2;
    const r = Math.max(c.r, 9);
    const spot = [c.y + r + 13, c.y - r - 4].map((y) => ({ x: c.x, y, half })).find((a) =>
      a.y > 10 && a.y < HEIGHT && taken.every((b) => Math.abs(a.y - b.y) >= 12 || Math.abs(a.x - b.x) > a.half + b.half));
    if (!spot) return null;
    taken.push(spot);
    return svg("text", { x: spot.x, y: spot.y, "text-anchor": "middle", "font-size": 12, "pointer-events": "none" }, text);
  });
}
