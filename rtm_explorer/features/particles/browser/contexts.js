// Each particle as a bar from its last change to the current word, as thick as it is heavy.
// Stacked, their left ends trace a distribution, which the exact line lets one check.

import { svg } from "../../../kit/browser/dom.js";
import { count, percent, plural } from "../../../kit/browser/wording.js";
import { label, through } from "./marks.js";

const LEAST_LABELLED = 13, SHARED_LABEL_WIDTH = 100;
const FAINTEST = 0.02;

export function contextsPanel(data, trace, { x, top, bottom, right }) {
  const height = bottom - top;
  const element = svg("g", { class: "contexts" });
  const focus = svg("g", { class: "focus" });
  let rows = [], now;

  function show(t, particles) {
    let y = top;
    now = t;
    rows = particles.map((particle) => ({ ...particle, top: y, bottom: (y += particle.weight * height) }));
    const end = x(t + 1);
    const box = (row, gap) => {
      const thickness = row.bottom - row.top;
      return `M${x(row.start)},${row.top}H${end}v${thickness - (thickness > 3 * gap ? gap : 0)}H${x(row.start)}z`;
    };
    // Neighbours alternate in tone, so that even thin bars can be told apart.
    const bars = [0, 1].map((tone) =>
      svg("path", { class: `bars tone${tone}`, d: rows.filter((_, i) => i % 2 === tone).map((row) => box(row, 1)).join("") }));
    const exact = trace.exactAt(t);
    const steps = [...exact].flatMap((start, i) => [i, i + 1].map((level) => [x(start), top + (height * level) / exact.length]));
    element.replaceChildren(
      ...bars, past(rows.filter((row) => row.bottom - row.top > FAINTEST)),
      svg("path", { class: "exact-halo", d: through(steps) }), svg("path", { class: "exact edge", d: through(steps) }),
      ...weightLabels(end), focus);
  }

  /** A heavy particle has its own weight. Light neighbours, too thin for one each, share a label. */
  function weightLabels(end) {
    const runs = [];
    for (const row of rows) {
      const isLight = row.bottom - row.top < LEAST_LABELLED, run = runs.at(-1);
      if (isLight && run?.isLight) Object.assign(run, { bottom: row.bottom, weight: run.weight + row.weight, size: run.size + 1 });
      else runs.push({ ...row, isLight, size: 1 });
    }
    let free = top - LEAST_LABELLED;
    return runs.map((run) => {
      const y = Math.max((run.top + run.bottom) / 2, free);
      free = y + LEAST_LABELLED;
      const share = percent(run.size === rows.length ? 1 : run.weight);
      const text = run.size > 1 ? `${count(run.size)} light ones: ${share}` : share;
      const fits = run.size === 1 || end + SHARED_LABEL_WIDTH < right;
      return label(end + (fits ? 5 : -5), y, text, { class: `weight halo${fits ? "" : " end"}` });
    });
  }

  /** The earlier segments that the particles' ancestors believed in, with a tick at each change. */
  function past(shown, least = 0) {
    let segments = "", ticks = "";
    for (const row of shown) {
      const full = row.bottom - row.top;
      const thickness = Math.max(full > 3 ? full - 1 : full, least).toFixed(2), y = row.top.toFixed(2);
      segments += `M${x(0)},${y}H${x(row.start).toFixed(1)}v${thickness}H${x(0)}z`;
      for (const at of trace.changesOf(row.index, now).slice(1)) ticks += `M${x(at).toFixed(1)},${y}v${thickness}`;
    }
    return svg("g", {}, svg("path", { class: "forgotten", d: segments }), svg("path", { class: "earlier", d: ticks }));
  }

  function highlight(index) {
    const row = rows.find((candidate) => candidate.index === index);
    focus.replaceChildren();
    if (!row) return;
    const middle = (row.top + row.bottom) / 2;
    const thickness = Math.max(row.bottom - row.top, 3);
    const text = `Particle ${count(index + 1)}: weight ${percent(row.weight)}, remembers ${plural(now - row.start + 1, data.unit)}`;
    focus.append(past([{ ...row, top: middle - thickness / 2, bottom: middle + thickness / 2 }], thickness),
      svg("rect", { x: x(row.start), width: x(now + 1) - x(row.start), y: middle - thickness / 2, height: thickness }),
      label(Math.max(Math.min(Math.max(x(now + 1), x(0) + 360), right), 350), middle + (middle < top + 30 ? 16 : -14), text, { class: "tip halo end" }));
  }

  const particleAt = (y) => rows.find((row) => y >= row.top && y < row.bottom)?.index;
  return { element, show, highlight, particleAt };
}
