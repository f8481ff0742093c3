// Topics or groups as circles on a plane. A line joins each to the one that it is most like.

import { html, pressable, scale, svg } from "../../../kit/browser/dom.js";
import { saveButtons } from "../../../kit/browser/save.js";
import { clipped } from "../../../kit/browser/wording.js";
import { moving, percent } from "./shared.js";

const HEIGHT = 450;
const MANY = 25;
const LETTER_WIDTH = 5.6;

export default function draw(root, { title, circles, isWide }, { send }) {
  const width = isWide ? 1200 : 790;
  const x = scale([0, 1], [70, width - 70]);
  const margin = circles.length > MANY ? 32 : 60;
  const y = scale([0, 1], [margin, HEIGHT - margin]);
  const reach = Math.min(100, 30 * Math.sqrt(circles.length) + 20);
  const placed = circles.map((c) => ({ ...c, x: x(c.x), y: y(c.y), r: Math.min(reach * Math.sqrt(c.size), 70) }));
  const byId = new Map(placed.map((c) => [c.id, c]));
  const link = (c) => {
    const other = byId.get(c.nearest);
    return svg("line", { x1: c.x, y1: c.y, x2: other.x, y2: other.y, stroke: "var(--line)" });
  };
  const circle = (c) => {
    const { isChosen } = c;
    return svg("g", {
      ...pressable(`${c.number} ${c.name}`, moving(send, c.move)), style: { cursor: "pointer" },
    },
    svg("title", {}, `${c.name}: ${percent(c.size)}${c.hint ? `\nMain topic: ${c.hint}` : ""}`),
    svg("circle", { cx: c.x, cy: c.y, r: Math.max(c.r, 10), fill: "transparent" }),
    svg("circle", {
      cx: c.x, cy: c.y, r: c.r, fill: c.colour, "fill-opacity": isChosen ? 0.75 : 0.45,
      stroke: isChosen ? "var(--ink)" : c.colour, "stroke-width": isChosen ? 3 : 1,
    }),
    svg("text", { x: c.x, y: c.y, dy: "0.35em", "text-anchor": "middle", "font-size": 13, "font-weight": 700 }, c.number));
  };
  const largestFirst = placed.toSorted((a, b) => b.size - a.size);
  const figure = svg("svg", { viewBox: `0 0 ${width} ${HEIGHT}`, "aria-label": title, style: { width: "100%" } },
    placed.map(link), largestFirst.map(circle), labels(largestFirst, width));
  root.append(figure, html("div", { style: { "text-align": "right" } }, saveButtons(title.toLowerCase().replace(" ", "-"), () => figure)));
}

/** Each name beside its circle, where it covers no other name, and no circle if that can be had. */
function labels(circles, width) {
  const isCrowded = circles.length > MANY && width < 1000;
  const taken = circles.map((c) => ({ x: c.x, y: c.y, half: 9 }));
  const isFree = (a) => a.y > 6 && a.y < HEIGHT - 6 && a.x > a.half && a.x < width - a.half
    && taken.every((b) => Math.abs(a.y - b.y) >= 13 || Math.abs(a.x - b.x) > a.half + b.half);
  const isClear = (a) => circles.every((c) =>
    Math.hypot(Math.max(Math.abs(a.x - c.x) - a.half, 0), Math.max(Math.abs(a.y - c.y) - 6, 0)) >= c.r);
  return circles.map((c) => {
    const text = clipped(c.name, isCrowded ? 17 : 26);
    const half = (LETTER_WIDTH * text.length) / 2;
    const r = Math.max(c.r, 9);
    const spots = [[0, r + 9], [0, -r - 9], [r + half + 3, 0], [-r - half - 3, 0]]
      .map(([dx, dy]) => ({ x: c.x + dx, y: c.y + dy, half })).filter(isFree);
    const spot = spots.find(isClear) ?? (isCrowded ? null : spots[0]);
    if (!spot) return null;
    taken.push(spot);
    return svg("text", { x: spot.x, y: spot.y + 4, "text-anchor": "middle", "font-size": 12, "pointer-events": "none" }, text);
  });
}
