// Plays the particle filter. Position t shows what it believes once word t is read.

import { Coding } from "../../../kit/browser/coding.js";
import { clamp, html, svg, whenSized } from "../../../kit/browser/dom.js";
import { guessable } from "../../../kit/browser/guessing.js";
import { player } from "../../../kit/browser/player.js";
import { saveButtons } from "../../../kit/browser/save.js";
import { say } from "../../../kit/browser/speech.js";
import { clipped, count, plural } from "../../../kit/browser/wording.js";
import { captions } from "./captions.js";
import { familyTree } from "./family.js";
import { nextHeight, nextWords } from "./next.js";
import { quiz } from "./quiz.js";
import { textView } from "./text.js";
import { timeline } from "./timeline.js";
import { readTrace } from "./trace.js";

const STEP_MS = 350;

export default guessable(draw);

function draw(root, data, { send, memory, guessSwitch }) {
  if (memory.where !== data.where) Object.assign(memory, { where: data.where, position: data.position ?? data.opening });
  const trace = readTrace(data);
  const last = data.words.length - 1;
  let charts, particles, hovered;
  if (!data.isGuessing) memory.shown = undefined;
  const asking = data.isGuessing ? quiz(root, data, memory, drawCharts) : undefined;

  const controls = player({
    last, interval: STEP_MS, show, settled: send, describe: () => story.innerText,
    label: (t) => `${data.unit[0].toUpperCase()}${data.unit.slice(1)} ${count(t + 1)} of ${count(last + 1)}`,
  });
  const seek = (t) => {
    controls.pause();
    controls.seek(t);
  };
  const coding = data.coding && new Coding(root, data.coding, memory);
  const text = textView(data, seek, coding);
  const story = html("div", { class: "story" });
  const [main, next, family] = ["The particles along the text", "The likeliest next words", "The particles' family tree"]
    .map((name) => svg("svg", { role: "group", "aria-label": name }));
  main.tabIndex = 0;
  main.ariaDescription = "Up and down arrows pick out one particle.";
  main.onblur = () => hover(undefined);
  main.onkeydown = (event) => {
    const way = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!way) return;
    event.preventDefault();
    hover(particles[clamp(particles.findIndex(({ index }) => index === hovered) + way, 0, particles.length - 1)].index);
    say(main.querySelector(".tip").textContent);
  };
  if (data.next) next.style.height = `${nextHeight(data)}px`;
  const titled = (title, name, chart) => html("div", { class: "row heading" }, title, saveButtons(name, () => chart, () => captions(data, memory.position)[name]));
  const body = html("div", { class: "body" },
    html("div", { class: "column" }, text.element, titled(story, "particles", main), html("div", { class: "fill timeline" }, main, asking?.change)),
    html("div", { class: "column" },
      data.next && [titled(html("b", {}, `The next ${data.unit}`), "next-words", next), html("div", { class: "next" }, next, asking?.next)],
      titled(html("b", {}, "Family tree ", html("span", { class: "muted" }, html("i", { class: "dot" }), " restart")), "family-tree", family),
      html("div", { class: "fill family" }, family)));
  controls.element.append(...[asking?.hide, guessSwitch].filter(Boolean));
  root.append(controls.element, body);

  function show(t) {
    memory.position = t;
    asking?.update();
    if (!charts) return;
    particles = trace.at(t);
    for (const chart of charts) chart.show(t, particles);
    story.replaceChildren(...tell(data, trace, t, particles));
    highlight();
  }

  function hover(index) {
    if (index === hovered) return;
    hovered = index;
    highlight();
  }

  function highlight() {
    for (const chart of charts) chart.highlight?.(hovered);
    text.show(memory.position, particles, particles.find(({ index }) => index === hovered));
  }

  function drawCharts() {
    charts = [timeline(main, data, trace, { seek, hover }), data.next && nextWords(next, data), familyTree(family, data, trace, hover)].filter(Boolean);
    show(memory.position);
  }

  coding?.show();
  controls.seek(memory.position);
  const stopWatching = whenSized(body, drawCharts);
  return () => {
    stopWatching();
    controls.remove();
    coding?.stop();
  };
}

/** One line on what has just happened, and what is believed now. */
function tell({ text, unit }, trace, t, particles) {
  const word = html("b", {}, html("bdi", {}, clipped(text[t][1], 18)));
  if (t === 0) return [word, `: every particle starts here, with nothing remembered.`];
  const restarted = trace.restarts[t].length;
  const survivors = trace.parents[t] && new Set(trace.parents[t]).size;
  const events = [
    survivors && `resampling replaced ${count(trace.count - survivors)}`,
    restarted ? `${plural(restarted, "particle")} restarted` : "no particle restarted",
  ];
  let weight = 0;
  const middle = particles.find((particle) => (weight += particle.weight) >= 0.5);
  return [word, `: ${events.filter(Boolean).join(", then ")}. `,
    middle.start ? `The typical one remembers ${plural(t - middle.start + 1, unit)}.` : "Most of the weight is on no change yet."];
}
