// The charts that share the text's axis: the particles' contexts, and under them one strip a quantity.

import { pointer, scale, setAll, svg } from "../../../kit/browser/dom.js";
import { clipped, count, percent } from "../../../kit/browser/wording.js";
import { contextsPanel } from "./contexts.js";
import { figure, label, line, through } from "./marks.js";

const LABELS = 182, RIGHT = 40, TOP = 18, AXIS = 18, GAP = 9;
const SHARES = { contexts: 3.7, tracked: 1.8, change: 1.1, size: 0.95, rate: 0.95 };
// In a narrow window, each band's labels stand over it and take this much height.
const NARROW = "(max-width: 600px)", HEADS = { contexts: 136, tracked: 68, change: 36, size: 36, rate: 36 };
const DASHES = ["none", "7 2", "2 2"];

export function timeline(element, data, trace, { seek, hover }) {
  const { width, height } = element.getBoundingClientRect();
  const size = data.words.length, right = width - RIGHT;
  const isNarrow = matchMedia(NARROW).matches, LEFT = isNarrow ? 0 : LABELS;
  const x = scale([0, size], [LEFT, right]);
  const bands = layOut(height, data.tracked.length > 0, isNarrow);
  const contexts = contextsPanel(data, trace, { x, right, ...bands.contexts });
  const readouts = [];

  const curve = (values, y, attributes) =>
    svg("path", { d: through(values.map((value, t) => [x(t + 0.5), y(value)])), ...attributes });
  const readout = (y, name, text, attributes = {}) => {
    const shown = label(0, y, "", { "data-readout": name, ...attributes });
    readouts.push((t) => (shown.textContent = text(t)));
    return shown;
  };

  function strip(name, title, most, format, draw) {
    const { head, top, bottom } = bands[name];
    const y = scale([0, most], [bottom, top]);
    return svg("g", { class: `strip ${name}` },
      svg("rect", { class: "band", x: LEFT, y: top, width: right - LEFT, height: bottom - top }),
      line(LEFT, bottom, right, bottom, { class: "rule" }), label(0, head + 8, title, { class: "title" }), label(right + 4, top + 6, format(most), { class: "tick" }),
      label(right + 4, bottom - 5, "0", { class: "tick" }), draw(y, head + 25));
  }

  function againstExact(name, title, { particles, exact }) {
    return strip(name, title, ceiling([...particles, ...exact]), percent, (y, under) => [
      curve(particles, y, { class: "estimate" }), curve(exact, y, { class: "exact" }),
      readout(under, name, (t) => `${percent(particles[t])}, exact ${percent(exact[t])}`)]);
  }

  const ends = [...data.truth.slice(1).map(({ start }) => start), size];
  const tracked = bands.tracked && strip("tracked", "Chance of coming next",
    ceiling(data.tracked.flatMap((word) => [...word.probabilities, ...word.truth])), percent,
    (y, under) => data.tracked.map(({ word, colour, probabilities, truth }, i) => {
      const looks = { stroke: colour, "stroke-dasharray": DASHES[i] };
      return svg("g", { class: "word" },
        truth.map((level, s) => line(x(data.truth[s].start), y(level), x(ends[s]), y(level), { class: "level", stroke: colour })),
        curve(probabilities, y, looks), line(0, under + 16 * i, 18, under + 16 * i, looks),
        label(76, under + 16 * i, clipped(data.vocabulary[word], 13)),
        readout(under + 16 * i, `tracked-${i}`, (t) => percent(probabilities[t]), { x: 70, class: "end" }));
    }));

  const effective = strip("size", "Effective particles", trace.count, count, (y, under) => [
    line(LEFT, y(data.resampleBelow), right, y(data.resampleBelow), { class: "threshold" }),
    curve(data.effectiveSize, y, { class: "estimate" }),
    svg("path", { class: "resampled", d: trace.parents.map((parents, t) => (parents ? `M${x(t)},${y(0) - 7}l3,7h-6z` : "")).join("") }),
    readout(under, "size", (t) => `${figure(data.effectiveSize[t])} of ${count(trace.count)}`)]);

  const { head, top, bottom } = bands.contexts;
  const gap = svg("g", {},
    svg("title", {}, `How far the particles' starts lie from the exact ones: now, and on average over the text.`),
    readout(head + 25, "gap", (t) => `${data.gaps[t].toFixed(1)} ${data.unit}s off (mean ${data.meanGap.toFixed(1)})`));
  const floor = bands.rate.bottom;
  const veiled = isNarrow ? Object.values(bands).slice(1) : [{ top: bottom + GAP, bottom: floor }];
  const veils = veiled.map((band) => svg("rect", { class: "veil", y: band.top - 1, height: band.bottom - band.top + 2 }));
  const cursor = line(0, top, 0, floor, { class: "cursor" });
  const truth = truthMarks(data.truth, ends, x, floor);
  element.replaceChildren(
    svg("rect", { class: "band", x: LEFT, y: top, width: right - LEFT, height: bottom - top }),
    key(data, head), gap, tracked ?? svg("g"), againstExact("change", "A change just here?", data.change), effective,
    againstExact("rate", data.isRateLearned ? "Learned change rate" : "Fixed change rate", data.rate),
    ...veils, cursor, ...ticks(size, right - LEFT).map((n) => label(x(n - 0.5), floor + AXIS - 7, count(n), { class: "tick middle" })),
    label(0, height - 7, `Position, in ${data.unit}s`, { class: "tick" }),
    contexts.element, truth);

  const wordAt = (event) => Math.floor(((pointer(event, element)[0] - LEFT) / (right - LEFT)) * size);
  element.onpointerdown = (event) => {
    if (event.button || pointer(event, element)[0] < LEFT) return;
    element.setPointerCapture(event.pointerId);
    seek(wordAt(event));
  };
  element.onpointermove = (event) => {
    const [across, down] = pointer(event, element);
    if (element.hasPointerCapture(event.pointerId)) seek(wordAt(event));
    else hover(across < LEFT ? undefined : contexts.particleAt(down));
  };
  element.onpointerleave = () => hover(undefined);

  function show(t, particles) {
    contexts.show(t, particles);
    for (const update of readouts) update(t);
    data.truth.forEach(({ start }, s) => truth.children[s].classList.toggle("ahead", start > t));
    for (const veil of veils) setAll(veil, { x: x(t + 1), width: Math.max(right - x(t + 1), 0) });
    for (const end of ["x1", "x2"]) cursor.setAttribute(end, x(t + 1));
  }

  return { show, highlight: contexts.highlight };
}

function layOut(height, hasTracked, isNarrow) {
  const shares = Object.entries(SHARES).filter(([name]) => hasTracked || name !== "tracked");
  const over = (name) => (isNarrow ? HEADS[name] : 0);
  const labels = shares.reduce((sum, [name]) => sum + over(name), isNarrow ? AXIS : 0);
  const unit = (height - labels - TOP - AXIS - GAP * (shares.length - 1)) / shares.reduce((sum, [, share]) => sum + share, 0);
  let bottom = TOP - GAP;
  return Object.fromEntries(shares.map(([name, share]) => [name, { head: (bottom += GAP), top: (bottom += over(name)), bottom: (bottom += share * unit) }]));
}

function key({ truth, tracked }, top) {
  const entries = [
    [[svg("rect", { class: "bars tone0", y: -6, width: 20, height: 7 }), svg("rect", { class: "bars tone1", y: 2, width: 20, height: 4 })], "Particles: thick if heavy"],
    [[svg("path", { class: "forgotten", d: "M0,-4h20v8H0z" }), line(10, -4, 10, 4, { class: "earlier" })], "Pale: what they forgot"],
    [line(0, 0, 20, 0, { class: "exact edge" }), "The exact answer"],
    [svg("path", { class: "resampled", d: "M10,-4l4,8h-8z" }), "Resampled"],
    truth.length > 0 && [line(10, -7, 10, 7, { class: "true-change" }), "True change"],
    tracked[0]?.truth.length > 0 && [line(0, 0, 20, 0, { class: "level", stroke: tracked[0].colour }), "True chance"],
  ];
  return svg("g", {}, label(0, top + 8, "What each remembers", { class: "title" }),
    entries.filter(Boolean).map(([mark, text], i) =>
      svg("g", { transform: `translate(0 ${top + 44 + 16 * i})` }, mark, label(26, 0, text, { class: "soft" }))));
}

function truthMarks(truth, ends, x, floor) {
  return svg("g", { class: "truth" }, truth.map(({ start, name }, s) => svg("g", {},
    s > 0 && line(x(start), 2, x(start), floor, { class: "true-change", "data-start": start }),
    name && x(ends[s]) - x(start) > 28 && label(x(start) + 4, 8, clipped(name, Math.floor((x(ends[s]) - x(start)) / 7)), { class: "soft" }))));
}

/** A round number that is at least the largest value. */
function ceiling(values) {
  const most = Math.max(...values, 1e-4);
  const unit = 10 ** Math.floor(Math.log10(most)) / 2;
  return Math.ceil(most / unit - 1e-9) * unit;
}

function ticks(size, width) {
  const step = [1, 2, 5, 10, 20, 50, 100, 200].find((candidate) => size / candidate <= Math.min(10, width / 32)) ?? size;
  return Array.from({ length: Math.floor(size / step) }, (_, i) => (i + 1) * step);
}
