// Topics forming, an iteration a step, beside the bound that training raises.

import { html, scale, setAll, svg, topicBadge, whenSized } from "../../../kit/browser/dom.js";
import { saveButtons } from "../../../kit/browser/save.js";
import { count } from "../../../kit/browser/wording.js";

/**
 * @typedef {object} Frame Shares are in percent.
 * @property {number[]} topics For each word, the topic that holds most of its uses.
 * @property {number[]} certainty That topic's share of them.
 * @property {number[][]} mixes
 * @property {number[]} sizes
 * @property {string[][]} lists
 *
 * @typedef {object} Payload
 * @property {import("./passage-text.js").Passage[]} passages
 * @property {import("./passage-text.js").Style[]} styles
 * @property {Frame[]} frames
 * @property {number[]} bounds
 * @property {string} model
 * @property {string} source
 */

const STRONGEST_TINT = 45;
const MARGIN = { left: 58, right: 14, top: 10, bottom: 34 };

/**
 * @param {Payload} data
 * @param {import("./passage-text.js").Text} text
 * @returns {import("./watch.js").Scene}
 */
export function forming({ frames, bounds, styles, model, source }, text) {
  const list = html("ul", { class: "topics", "aria-label": "Each topic's leading words" });
  const curve = svg("svg", { role: "img", "aria-label": "The bound after each iteration" });
  const holder = html("div", { class: "curve" }, curve);
  const about = () => ({
    title: `The bound while ${model} trains on ${source}`,
    notes: ["The first iteration, from the random start, lies far below the axis."],
  });
  const heading = html("b", {}, "The bound: how well it fits");
  const save = saveButtons("bound", () => curve, about);
  const side = html(
    "div",
    { class: "side" },
    list,
    html("div", { class: "titled" }, heading, save),
    holder,
  );
  const even = 100 / styles.length;
  let shown = 0;

  /** @param {number} position */
  function show(position) {
    const frame = /** @type {Frame} */ (frames[position]);
    shown = position;
    for (const { element, id } of text.words) {
      const style = styles[frame.topics[id] ?? -1];
      if (!style) continue;
      const certainty = frame.certainty[id] ?? 0;
      const tint = Math.max(0, (STRONGEST_TINT * (certainty - even)) / (100 - even));
      element.style.background = `color-mix(in srgb, ${style.colour} ${tint}%, transparent)`;
      element.title = `${style.name}: ${certainty}%`;
    }
    text.showMixes(frame.mixes);
    list.replaceChildren(
      ...styles.map((style, topic) =>
        html(
          "li",
          {},
          topicBadge(style),
          html("bdi", {}, frame.lists[topic]?.join(", ")),
          html("span", { class: "muted" }, `${frame.sizes[topic]}%`),
        ),
      ),
    );
    drawBound(curve, holder, bounds, position);
    return story(bounds, position);
  }

  return {
    side,
    show,
    last: frames.length - 1,
    interval: 450,
    label: (position) => `Iteration ${position + 1} of ${frames.length}`,
    remove: whenSized(holder, () => drawBound(curve, holder, bounds, shown)),
  };
}

/**
 * @param {number[]} bounds
 * @param {number} position
 */
function story(bounds, position) {
  const [level = 0, now = 0, end = 0] = [bounds[1], bounds[position], bounds.at(-1)];
  if (position === 0)
    return "The start is random. Every topic is nearly the same, so no word has one.";
  if (position === bounds.length - 1)
    return "Training stops here. Another start may end elsewhere.";
  const risen = (now - level) / (end - level || 1);
  if (risen < 0.05)
    return "Small differences grow: a word leans to the topic that its passages lean to.";
  if (risen < 0.9)
    return "Words that occur together pull each other into a topic, and the bound climbs.";
  return "The last words settle. No iteration can lower the bound.";
}

/**
 * The first iteration is left off, as it would flatten the rest.
 * @param {SVGSVGElement} figure
 * @param {HTMLElement} holder
 * @param {number[]} bounds
 * @param {number} position
 */
function drawBound(figure, { clientWidth: width, clientHeight: height }, bounds, position) {
  const [low = 0, high = 0] = [bounds[1], bounds.at(-1)];
  const x = scale([2, bounds.length], [MARGIN.left, width - MARGIN.right]);
  const y = scale([low, high], [height - MARGIN.bottom, MARGIN.top]);
  const points = bounds.slice(1, position + 1).map((bound, at) => [x(at + 2), y(bound)]);
  const [cx, cy] = points.at(-1) ?? [];
  const foot = height - MARGIN.bottom;
  const label = (/** @type {object} */ place, /** @type {string | number} */ words) =>
    svg("text", { "text-anchor": "middle", ...place }, words);
  setAll(figure, { width, height });
  figure.replaceChildren(
    ...[low, high].flatMap((bound) => [
      svg("path", { class: "grid", d: `M${MARGIN.left},${y(bound)}H${width - MARGIN.right}` }),
      label({ x: MARGIN.left - 5, y: y(bound) + 4, "text-anchor": "end" }, count(bound)),
    ]),
    ...[2, bounds.length].map((iteration) => label({ x: x(iteration), y: foot + 16 }, iteration)),
    label({ x: (MARGIN.left + width) / 2, y: foot + 24 }, "iteration"),
    label({ transform: `translate(12,${(foot + MARGIN.top) / 2}) rotate(-90)` }, "nats"),
    ...(points.length
      ? [
          svg("path", { class: "line", d: `M${points.join("L")}` }),
          svg("circle", { class: "now", cx, cy, r: 4.5 }),
        ]
      : []),
  );
}
