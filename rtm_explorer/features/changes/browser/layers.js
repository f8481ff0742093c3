// What the chart shows: the whole text at the top, and beneath it the part that is in range.

import { clamp, svg } from "../../../kit/browser/dom.js";
import { count, percent } from "../../../kit/browser/wording.js";
import { NEUTRAL, mainOf, truthOf } from "./values.js";

export const ROWS = { overview: [2, 28], tiles: [40, 68], band: [71, 99], curve: [112, 190], bottom: 202 };
const LEAST_TILE_PIXELS = 3;

const ruler = document.createElement("canvas").getContext("2d");
const points = (pairs) => pairs.map(([x, y]) => `${x.toFixed(1)},${y.toFixed(1)}`).join(" ");
const rowLabel = (text, y) => svg("text", { class: "row-label", x: 0, y }, text);

export function overview({ data }, x, range) {
  const [top, bottom] = ROWS.overview;
  const floor = bottom - 6;
  const peak = Math.max(...data.overview, 0.05);
  const bars = data.overview.map((value, i) =>
    `M${x((i / data.overview.length) * data.length).toFixed(1)},${floor}v${((-value / peak) * (floor - top)).toFixed(1)}`);
  const strips = new Map();
  data.topics.forEach((topic, i) => {
    const [from, to] = [x(data.edges[i]), x(data.edges[i + 1])];
    const end = to - from > LEAST_TILE_PIXELS ? to - 1 : to;
    strips.set(topic, `${strips.get(topic) ?? ""}M${from},${floor + 1}H${end}V${bottom}H${from}z`);
  });
  const [from, to] = range.map(x);
  return svg("g", { class: "overview" },
    rowLabel("Whole text", bottom - 8),
    svg("rect", { class: "ground", x: x(0), width: x(data.length) - x(0), y: top, height: bottom - top }),
    svg("path", { class: "peaks", d: bars.join("") }),
    [...strips].map(([topic, d]) => svg("path", { d, fill: data.styles[topic]?.colour ?? NEUTRAL })),
    data.scores && svg("path", { class: "truth", d: truthOf(data).map((at) => `M${x(at)},${top + 7}l-4,-7h8z`).join("") }),
    svg("polygon", { class: "funnel", points: points([[from, bottom], [to, bottom], [x(data.length), ROWS.tiles[0] - 1], [x(0), ROWS.tiles[0] - 1]]) }),
    svg("rect", { class: "brush", x: from, width: Math.max(to - from, 2), y: top - 1, height: bottom - top + 2, rx: 2 }));
}

export function detail(view, x, range) {
  const { data } = view;
  const isInRange = (token) => token >= range[0] && token < range[1];
  const truths = truthOf(data).filter(isInRange).map((at) =>
    svg("path", { class: "truth join", d: `M${x(at)},${ROWS.curve[1]}l-7,11h14z` },
      svg("title", {}, data.scores.against === "joins" ? "A true join" : "Your boundary")));
  const guesses = (data.guess ?? []).filter(isInRange).map((at) =>
    svg("circle", { class: "guess", cx: x(at), cy: ROWS.curve[1] - 6, r: 5 }, svg("title", {}, "Your guess")));
  const boundaries = data.segments.filter(({ index }) => index && isInRange(data.edges[index]));
  return svg("g", {},
    rowLabel("Segments", ROWS.tiles[1] - 9), data.segments.map((segment) => tile(view, segment, x, range)),
    data.band && [rowLabel("Topic mix", ROWS.band[1] - 9), band(data, x, range)].flat(),
    curves(view, x, range), truths, guesses, axis(data, x, range),
    boundaries.map((segment) => boundary(segment, data.edges[segment.index], x)));
}

/** The page has a readout in its place. */
function axis({ text, first, unit }, x, range) {
  const tokens = new Set([0, 0.25, 0.5, 0.75, 1].map((share) => Math.round(range[0] + share * (range[1] - 1 - range[0]))));
  return svg("g", { class: "paper-only axis" },
    [...tokens].map((token) => [
      svg("path", { class: "grid", d: `M${x(token)},${ROWS.curve[1]}v12` }),
      svg("text", { class: "row-label", x: x(token), y: ROWS.bottom + 12 }, count(text.numbers[token - first]))]),
    svg("text", { class: "row-label", x: x((range[0] + range[1]) / 2), y: ROWS.bottom + 30 }, `Position, in ${unit}s`));
}

function tile(view, segment, x, range) {
  const [from, to] = [0, 1].map((side) => x(clamp(view.data.edges[segment.index + side], ...range)));
  if (to <= from) return null;
  const [top, bottom] = ROWS.tiles;
  const style = view.styleOf(segment);
  const [width, colour] = [Math.max(to - from - 2, 0.5), style?.colour ?? NEUTRAL];
  const name = view.nameOf(segment);
  return svg("g", { class: `tile${segment.label ? " own" : ""}`, "data-token": view.data.edges[segment.index] },
    svg("title", {}, `${segment.index + 1}. ${name}${style ? `\nMostly topic ${style.number}: ${style.name}` : ""}`),
    svg("rect", { x: from + 1, y: top, width, height: bottom - top, rx: 5, fill: colour, stroke: colour }),
    svg("text", { x: from + 1 + width / 2, y: bottom - 9 }, fitted(name, segment.index + 1, width - 8)),
    style && width > 16 && svg("text", { class: "paper-only main-topic", x: from + 4, y: top + 8 }, style.number));
}

/** As much of a label as fits, or else the segment's number. */
function fitted(name, number, width) {
  ruler.font = "600 14px sans-serif";
  const fits = (text) => ruler.measureText(text).width * 0.92 <= width;
  const words = name.split(", ");
  while (words.length > 1 && !fits(words.join(", "))) words.pop();
  if (name && fits(words.join(", "))) return words.join(", ");
  const letters = [...words[0]].slice(0, 200);
  while (letters.length > 3 && !fits(`${letters.join("")}…`)) letters.pop();
  if (letters.length > 3) return `${letters.join("")}…`;
  return fits(number) ? String(number) : "";
}

function band({ band: { at, topics, shares, cutShort }, styles }, x, range) {
  const [top, bottom] = ROWS.band;
  const bins = at.map((_, i) => i).filter((i) => (at[i + 1] ?? Infinity) > range[0] && (at[i - 1] ?? -1) < range[1]);
  const columns = [bins[0], ...bins, bins.at(-1)];
  const xs = [range[0], ...bins.map((i) => clamp(at[i], ...range)), range[1]].map(x);
  let floor = columns.map(() => bottom);
  const numbers = [];
  const layers = topics.map((topic, row) => {
    const [below, { colour, ink, number, name }] = [floor, styles[topic]];
    floor = columns.map((bin, i) => below[i] - shares[row][bin] * (bottom - top));
    const heights = floor.map((y, i) => (xs[i] - xs[0] > 10 && xs.at(-1) - xs[i] > 10 ? below[i] - y : 0));
    const thick = heights.map((height, i) => Math.min(height, heights[i - 1] ?? 0, heights[i + 1] ?? 0));
    const best = thick.indexOf(Math.max(...thick));
    if (thick[best] > 10) numbers.push(svg("text", { class: "topic-number", x: xs[best], y: (below[best] + floor[best]) / 2 + 4, style: { fill: ink } }, number));
    const outline = [...xs.map((left, i) => [left, floor[i]]), ...xs.map((left, i) => [left, below[i]]).reverse()];
    return svg("polygon", { class: "topic-layer", points: points(outline), fill: colour }, svg("title", {}, `Topic ${number}: ${name}`));
  });
  return svg("g", {}, svg("rect", { x: xs[0], width: xs.at(-1) - xs[0], y: top, height: bottom - top, fill: NEUTRAL, opacity: 0.35 },
    cutShort && svg("title", {}, `${cutShort} Grey is the rest.`)), layers, numbers);
}

function curves({ data: { curve, tiling }, memory }, x, range) {
  const [top, bottom] = ROWS.curve;
  const showsTiling = memory.tiling || curve.depth;
  const showsFiltered = memory.filtered && curve.filtered;
  const highest = Math.max(...mainOf(curve), ...(showsFiltered ? curve.filtered : []), ...(showsTiling ? tiling.similarity : []));
  const ceiling = [0.1, 0.25, 0.5, 1, 2].find((limit) => limit >= highest);
  const y = (value) => bottom - (value / ceiling) * (bottom - top);
  const trace = (at, values) => at.flatMap((token, i) => (token >= range[0] && token < range[1] ? [[x(token), y(values[i])]] : []));
  const stems = (pairs) => pairs.map(([left, height]) => `M${left.toFixed(1)},${bottom}V${height.toFixed(1)}`).join("");
  const main = trace(curve.at, mainOf(curve));
  const [left, right] = range.map(x);
  const level = (value, name = "grid") => svg("line", { class: name, x1: left, x2: right, y1: y(value), y2: y(value) });
  const tick = (value) => svg("text", { class: "tick", x: left - 6, y: y(value) + 4 }, curve.depth ? value : percent(value));
  const legend = [
    (showsFiltered || showsTiling) && ["main", curve.depth ? "▮ depth" : "━ smoothed"],
    showsFiltered && ["filtered", "┅ filtered"],
    showsTiling && ["similarity", "━ TextTiling similarity"],
    showsTiling && !curve.depth && ["similarity", "┆ depth"],
    curve.depth && ["cutoff", "┄ cutoff"],
  ].filter(Boolean);
  return svg("g", { class: "curves" },
    rowLabel(curve.depth ? "Depth" : "Chance", (top + bottom) / 2 + 4),
    [0, ceiling / 2, ceiling].map((value) => level(value)), tick(0), tick(ceiling),
    curve.depth
      ? [svg("path", { class: "depth main", d: stems(main) }), level(Math.min(tiling.cutoff, ceiling), "cutoff")]
      : main.length > 0 && [
        svg("polygon", { class: "area", points: points([[main[0][0], bottom], ...main, [main.at(-1)[0], bottom]]) }),
        svg("polyline", { class: "main", points: points(main) }),
        ...(main.length < 130 ? main.map(([cx, cy]) => svg("circle", { class: "dot", cx, cy, r: 2.2 })) : []),
      ],
    showsTiling && !curve.depth && svg("path", { class: "tiling-depth", d: stems(trace(tiling.at, tiling.depth.map((depth) => Math.min(depth, ceiling)))) }),
    showsTiling && svg("polyline", { class: "similarity", points: points(trace(tiling.at, tiling.similarity)) }),
    showsFiltered && svg("polyline", { class: "filtered", points: points(trace(curve.at, curve.filtered)) }),
    svg("text", { class: "legend", x: right - 4, y: top + 15 }, legend.map(([name, text]) => svg("tspan", { class: `key-${name}` }, `\u2003${text}`))));
}

function boundary({ accepted }, token, x) {
  const middle = (ROWS.band[1] + ROWS.curve[0]) / 2;
  return svg("g", { class: `boundary${accepted ? " accepted" : ""}`, "data-token": token, transform: `translate(${x(token)} 0)` },
    svg("rect", { class: "reach", x: -6, width: 12, y: ROWS.band[0], height: ROWS.curve[0] + 6 - ROWS.band[0] }),
    svg("line", { y1: ROWS.tiles[1], y2: ROWS.curve[1] }),
    svg("path", { class: "handle", d: `M0,${middle - 7}l7,7l-7,7l-7,-7z` }));
}
