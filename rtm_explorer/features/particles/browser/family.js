// The particles' family tree: one lane each, and a fork wherever resampling copied one.

import { pointer, scale, svg } from "../../../kit/browser/dom.js";
import { plural } from "../../../kit/browser/wording.js";
import { label } from "./marks.js";

const SPAN = 80, BARS = 46, FOOT = 18, FORK = 7;
const MOST_DOTTED = 200;

export function familyTree(element, data, trace, hover) {
  const { width, height } = element.getBoundingClientRect();
  const lane = (height - FOOT - 2) / trace.count;
  const y = (particle) => (1 + (particle + 0.5) * lane).toFixed(2);
  const thin = Math.min(lane / 2, 2);
  const leastOnTrunk = Math.max(trace.count / 50, 2);
  const focus = svg("path", { class: "lineage" });
  let now, first, x;

  /** Walks back from `particles`, and sorts every line by how many of them descend from it. */
  function lines(particles) {
    let heirs = new Uint16Array(trace.count), until = now + 1;
    for (const particle of particles) heirs[particle] = 1;
    const paths = { dead: "", twigs: "", trunks: "", restarts: "" };
    for (let t = now; t >= first; t--) {
      for (const i of t ? trace.restarts[t] : []) if (heirs[i]) paths.restarts += `M${x(t + 0.5)},${y(i)}h0.01`;
      const parents = t > first ? trace.parents[t] : undefined;
      if (!parents && t > first) continue;
      const forked = Math.min(x(t) + FORK, x(until));
      const earlier = new Uint16Array(trace.count);
      heirs.forEach((count, i) => {
        const parent = parents?.[i] ?? i;
        paths[count >= leastOnTrunk ? "trunks" : count ? "twigs" : "dead"] += `M${x(t)},${y(parent)}L${forked},${y(i)}H${x(until)}`;
        earlier[parent] += count;
      });
      [heirs, until] = [earlier, t];
    }
    return { ...paths, founders: heirs.filter(Boolean).length };
  }

  function show(t, particles) {
    [now, first] = [t, Math.max(t - SPAN + 1, 0)];
    const exact = scale([first, t + 1], [0, width - BARS]);
    x = (position) => Math.round(exact(position) * 10) / 10;
    const all = lines(particles.map(({ index }) => index));
    const heaviest = Math.max(...particles.map(({ weight }) => weight));
    const bars = particles.map(({ index, weight }) => `M${x(t + 1) + 4},${y(index)}h${(((BARS - 6) * weight) / heaviest).toFixed(1)}`);
    const path = (name, d, thickness) => svg("path", { class: name, d, "stroke-width": thickness });
    element.replaceChildren(
      path("dead", all.dead, thin), path("twigs", all.twigs, thin), path("trunks", all.trunks, thin + 1),
      path("restarts", trace.count <= MOST_DOTTED ? all.restarts : "", lane > 4 ? 7 : 3),
      path("weights", bars.join(""), Math.min(lane > 3 ? lane - 1 : lane, 12)), focus,
      label(0, height - 7, `${plural(all.founders, "ancestor")}, ${plural(t + 1 - first, data.unit)} back`, { class: "tick", "data-readout": "founders" }),
      label(width - BARS + 4, height - 7, "weight", { class: "tick" }));
  }

  element.onpointermove = element.onpointerdown = (event) => {
    const particle = Math.floor((pointer(event, element)[1] - 1) / lane);
    hover(particle >= 0 && particle < trace.count ? particle : undefined);
  };
  element.onpointerleave = ({ pointerType }) => pointerType !== "touch" && hover(undefined);
  return { show, highlight: (index) => focus.setAttribute("d", index === undefined ? "" : lines([index]).twigs) };
}
