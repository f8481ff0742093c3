// Means over time or by group, with their intervals. The nearest point answers the pointer.

import { clamp, html, pointer, scale, setAll, svg, whenSized } from "../../../kit/browser/dom.js";
import { ruler } from "../../../kit/browser/flow.js";
import { clipped, isolated } from "../../../kit/browser/wording.js";
import { footer } from "./shared.js";

const FONT = 12, PLOT_HEIGHT = 196, LINE = 18, REACH = 40;
// One for each series, so that colour is not the only cue.
const SHAPES = [
  "M1,0A1,1 0 1 1 -1,0A1,1 0 1 1 1,0", "M-.9,-.9H.9V.9H-.9Z", "M0,-1.3L1.2,.9H-1.2Z", "M0,-1.3L1.3,0L0,1.3L-1.3,0Z",
  "M0,1.3L1.2,-.9H-1.2Z", "M-.4,-1.2H.4V-.4H1.2V.4H.4V1.2H-.4V.4H-1.2V-.4H-.4Z", "M1.3,0L-.9,1.2V-1.2Z", "M-1.3,0L.9,1.2V-1.2Z",
];

export default function draw(root, chart, { send, memory, dataButton }) {
  const figure = svg("svg", { tabindex: 0, role: "img", "aria-label": `${chart.title}. Arrow keys go from point to point.` });
  const tip = html("div", { class: "tip", role: "status", hidden: true });
  const frame = html("div", { class: "frame" }, figure, tip);
  root.append(frame, footer(chart.note, chart.name, figure, dataButton(chart.name)));

  let targets = [], active;
  const show = (target) => {
    active = target;
    tip.hidden = !target;
    figure.style.cursor = target ? "pointer" : "";
    if (!target) return;
    tip.replaceChildren(...target.lines.map((line, i) => html(i ? "div" : "b", { dir: "auto" }, line)));
    const [x, y] = target.at;
    tip.style.left = `${x + 12 + tip.offsetWidth > frame.offsetWidth ? Math.max(x - 12 - tip.offsetWidth, 0) : x + 12}px`;
    tip.style.top = `${clamp(y - tip.offsetHeight / 2, 0, frame.offsetHeight - tip.offsetHeight)}px`;
  };
  figure.onpointermove = (event) => show(nearest(targets, pointer(event, figure)));
  figure.onpointerleave = figure.onblur = () => show();
  figure.onclick = (event) => {
    const target = nearest(targets, pointer(event, figure));
    if (target) send(target.pick);
  };
  figure.onkeydown = (event) => {
    const points = targets.filter((target) => !target.isDot);
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (step) show(points[clamp(points.indexOf(active) + step, 0, points.length - 1)]);
    else if (event.key === "Enter" && active) {
      memory.keyed = points.indexOf(active);
      send(active.pick);
    }
  };
  const stop = whenSized(frame, () => (targets = plot(figure, chart, frame.offsetWidth)));
  if (memory.keyed !== undefined) {
    figure.focus({ preventScroll: true });
    show(targets[memory.keyed]);
    delete memory.keyed;
  }
  return stop;
}

/** A group's point wins over a document's dot that lies about as near. */
function nearest(targets, [x, y]) {
  let best, least = REACH;
  for (const target of targets) {
    const [left, right, top, bottom] = target.box;
    const distance = Math.hypot(x - clamp(x, left, right), y - clamp(y, top, bottom)) + (target.isDot ? 7 : 0);
    if (distance < least) [best, least] = [target, distance];
  }
  return best;
}

/** Draws the chart, and returns what can be pointed at. */
function plot(figure, { title, isBars, across, up, series, dots }, width) {
  const { ems } = ruler(figure);
  const widest = (ticks) => FONT * Math.max(0, ...ticks.map(([, label]) => ems(label)));
  const key = legend(series, isBars, width, ems);
  const [top, floor] = [key.height + 8, key.height + 8 + PLOT_HEIGHT];
  let left = widest(up.ticks) + 30;
  const isSlanted = isBars && widest(across.ticks) + 8 > (width - left) / across.ticks.length;
  const degrees = across.ticks.length > 12 ? 45 : 20, slant = (degrees * Math.PI) / 180;
  if (isSlanted) left = Math.max(left, widest(across.ticks.slice(0, 2)) * Math.cos(slant) - width / across.ticks.length / 2);
  const x = scale(across.span, [left, width - (isBars ? 0 : 16)]), unclamped = scale(up.span, [floor, top]);
  const y = (value) => Math.max(unclamped(value), top);
  const pitch = x(1) - x(0), barWidth = Math.min(0.8 * pitch, 120) / series.length;

  const targets = series.map(({ points }, index) => points.map((point) => {
    const at = [x(point.x) + (isBars ? (index + 0.5 - series.length / 2) * barWidth : 0), y(point.y)];
    const box = isBars ? [at[0] - barWidth / 2, at[0] + barWidth / 2, at[1], floor] : [at[0], at[0], at[1], at[1]];
    return { ...point, at, box, range: point.interval?.map(y) };
  }));
  const specks = dots.map((dot) => {
    const at = [x(dot.x), y(dot.y)];
    return { ...dot, at, box: [at[0], at[0], at[1], at[1]], isDot: true };
  });
  const under = ([place, label]) => svg("text", isSlanted
    ? { class: "tick end", transform: `translate(${x(place) + 3} ${floor + 10}) rotate(${-degrees})`, "font-size": Math.min(FONT, pitch * 0.75) }
    : { class: "tick middle", x: x(place), y: floor + 16 }, isolated(label));

  setAll(figure, { width, "font-size": FONT, height: floor + 22 + (isSlanted ? widest(across.ticks) * Math.sin(slant) : 0) });
  figure.replaceChildren(svg("g", {},
    key.items,
    svg("text", { class: "tick middle", transform: `translate(${left - widest(up.ticks) - 19} ${(top + floor) / 2}) rotate(-90)` }, title),
    svg("path", { class: "grid", d: up.ticks.map(([value]) => `M${left},${y(value)}H${width}`).join("") }),
    up.ticks.map(([value, label]) => svg("text", { class: "tick end", x: left - 6, y: y(value) + 4 }, label)),
    across.ticks.map(under),
    !isBars && series.map((one, index) => bands(one, targets[index], series.length > 1 ? 0.12 : 0.2)),
    svg("path", { class: "dots", d: specks.map(({ at }) => `M${at}h0`).join("") }),
    series.map((one, index) => (isBars ? bars : line)(one, targets[index], index, series.length > 1))));
  return [...targets.flat(), ...specks];
}

const marker = (index, [x, y], size, attributes) =>
  svg("path", { d: SHAPES[index % SHAPES.length], transform: `translate(${x} ${y}) scale(${size})`, ...attributes });

function legend(series, isBars, width, ems) {
  if (series.length < 2) return { items: [], height: 0 };
  let [x, y] = [0, LINE / 2];
  const items = series.map(({ name, colour }, index) => {
    const text = clipped(name, 40), room = 30 + FONT * ems(text);
    if (x && x + room > width) [x, y] = [0, y + LINE];
    x += room;
    return [marker(index, [x - room + 7, y], 5, { fill: colour }), svg("text", { x: x - room + 17, y: y + 4 }, isolated(text))];
  });
  return { items, height: y + LINE / 2 + (isBars ? 6 : 0) };
}

function bands({ colour, bands: runs }, points, opacity) {
  const edge = (run, side) => run.map((i) => [points[i].at[0], points[i].range[side]]);
  const outlines = runs.filter((run) => run.length).map((run) => `M${[...edge(run, 1), ...edge(run, 0).reverse()].join("L")}Z`);
  return svg("path", { d: outlines.join(""), fill: colour, stroke: colour, opacity });
}

function line({ colour }, points, index) {
  const size = points.length <= 100 ? 3.5 : 2;
  return svg("g", { class: "series", fill: colour },
    svg("polyline", { points: points.map(({ at }) => at).join(" "), fill: "none", stroke: colour, "stroke-width": 2 }),
    points.map(({ at, isChosen }) => marker(index, at, isChosen ? 7 : size, { class: isChosen ? "point chosen" : "point" })));
}

function bars({ colour }, points, index, isOneOfMany) {
  const whiskers = points.filter(({ range }) => range).map(({ at: [x], range: [low, high] }) => `M${x},${low}V${high}`);
  return svg("g", { class: "series", fill: colour },
    points.map(({ box: [left, right, top, floor], isChosen }) =>
      svg("rect", { class: isChosen ? "point chosen" : "point", x: left, y: top, width: right - left, height: floor - top })),
    svg("path", { class: "whiskers", d: whiskers.join("") }),
    isOneOfMany && points.map(({ at, box: [left, right] }) => marker(index, at, Math.min(4, (right - left) / 2), { class: "cap" })));
}
