// The particles' family tree: one lane each, and a fork wherever resampling copied one.

import { scale, svg } from "../kit/dom.js";
import { label, percent, plural, pointer, whole } from "./marks.js";

const SPAN = 100, BARS = 46, FOOT = 18, FORK = 7;
const MOST_DOTTED = 200;

export function familyTree(element, data, trace, hover) {
  const { width, height } = element.getBoundingClientRect();
  const lane = (height - FOOT - 2) / trace.count;
  const y = (particle) => (1 + (particle + 0.5) * lane).toFixed(2);
  const span = Math.min(SPAN, data.words.length);
  const stroke = { "stroke-width": Math.min(Math.max(lane / 2, 0.7), 2) };
  const focus = svg("path", { class: "lineage" });
  let now, first, x;

  /** Walks back from `particles`: their lines, the lines of all others, and who they descend from. */
  function lines(particles) {
    let living = new Set(particles), until = now + 1;
    const paths = { living: "", dead: "", restarts: "" };
    for (let t = now; t >= first; t--) {
      for (const i of t ? trace.restarts[t] : []) if (living.has(i)) paths.restarts += `M${x(t + 0.5)},${y(i)}h0`;
      const parents = t > first ? trace.parents[t] : undefined;
      if (!parents && t > first) continue;
      const forked = Math.min(x(t) + FORK, x(until));
      for (let i = 0; i < trace.count; i++) {
        paths[living.has(i) ? "living" : "dead"] += `M${x(t)},${y(parents?.[i] ?? i)}L${forked},${y(i)}H${x(until)}`;
      }
      if (parents) living = new Set([...living].map((i) => parents[i]));
      until = t;
    }
    return { ...paths, founders: living.size };
  }

  function show(t, particles) {
    [now, first] = [t, Math.max(t - span + 1, 0)];
    const exact = scale([first, first + span], [0, width - BARS]);
    x = (position) => Math.round(exact(position) * 10) / 10;
    const all = lines(particles.map(({ index }) => index));
    const heaviest = Math.max(...particles.map(({ weight }) => weight));
    const bars = particles.map(({ index, weight }) => `M${x(t + 1) + 4},${y(index)}h${((BARS - 6) * weight) / heaviest}`);
    const story = first
      ? `All descend from ${whole(all.founders)} of those ${plural(span, data.unit)} ago.`
      : `All descend from ${whole(all.founders)} of the first ${whole(trace.count)}.`;
    element.replaceChildren(
      svg("path", { class: "dead", d: all.dead, ...stroke }), svg("path", { class: "living", d: all.living, ...stroke }),
      svg("path", { class: "restarts", d: trace.count <= MOST_DOTTED ? all.restarts : "", "stroke-width": lane > 4 ? 7 : 3.5 }),
      svg("path", { class: "weights", d: bars.join(""), "stroke-width": Math.min(lane > 3 ? lane - 1 : lane, 12) }, svg("title", {}, `Weights: the heaviest is ${percent(heaviest)}`)),
      focus, label(0, height - 7, story, { class: "tick", "data-readout": "founders" }),
      label(width, height - 7, "weight", { class: "tick end" }));
  }

  element.onpointermove = (event) => {
    const particle = Math.floor((pointer(event, element)[1] - 1) / lane);
    hover(particle >= 0 && particle < trace.count ? particle : undefined);
  };
  element.onpointerleave = () => hover(undefined);
  return { show, highlight: (index) => focus.setAttribute("d", index === undefined ? "" : lines([index]).living) };
}
