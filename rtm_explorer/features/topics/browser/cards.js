// A card for each topic.

import { html, svg, topicBadge } from "../../../kit/browser/dom.js";
import { answerButton } from "../../../kit/browser/guessing.js";

const COHERENCE = "How often its top words share a passage, against chance (NPMI): 0 is chance, 1 is always.";
const STABILITY = "How closely this topic comes back when the model is trained from other seeds.";

export default function draw(root, { cards, isGuessing }, { send, memory }) {
  if (!isGuessing || !memory.shown) memory.shown = new Set();
  root.append(...cards.map((topic) => {
    const answer = card(topic, () => send({ view: "topic", topic: topic.number - 1 }));
    if (!isGuessing || memory.shown.has(topic.number)) return answer;
    const asked = question(topic, () => {
      memory.shown.add(topic.number);
      asked.replaceWith(answer);
      answer.querySelector("button").focus({ preventScroll: true });
    });
    return asked;
  }));
}

const list = (kind, items, separator) =>
  items.length > 0 && html("p", { class: kind, dir: "auto" }, items.join(separator));

/** The words alone: no name, note or course over time. */
function question(topic, show) {
  return html("article", { class: "asked", style: { "--colour": topic.colour } },
    html("header", {}, topicBadge({ ...topic, name: undefined }), html("b", {}, "What would you call it?")),
    list("words", topic.words, ", "),
    list("phrases", topic.phrases, " · "),
    html("footer", { class: "row" }, html("b", {}, topic.trend && "When did it matter?"), answerButton(show, `topic ${topic.number}`)));
}

function card(topic, open) {
  return html("article", { class: (topic.hidden || topic.isSetAside) && "hidden", style: { "--colour": topic.colour }, onclick: open },
    html("header", {}, topicBadge(topic), html("button", { dir: "auto", title: topic.name }, topic.name),
      html("span", { class: "muted", title: "Share of the modelled words" }, topic.share)),
    list("words", topic.words, ", "),
    list("phrases", topic.phrases, " · "),
    topic.note && html("p", { class: "note muted", dir: "auto" }, topic.note),
    html("footer", { class: "muted" },
      topic.trend && trend(topic.trend),
      html("div", { class: "ends" },
        topic.firmness && html("b", { title: topic.firmness.hint }, topic.firmness.grade),
        topic.coherence !== null && html("span", { title: COHERENCE }, `Coherence ${topic.coherence.toFixed(2)}`),
        topic.stability !== null && html("span", { title: STABILITY }, `Stability ${topic.stability}`),
        topic.hidden && html("span", {}, "Hidden"),
        topic.trend && html("span", {}, `Peak ${topic.trend.peak}`))));
}

function trend({ line, caption }) {
  return svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img" },
    svg("title", {}, caption), svg("polygon", { points: `0,100 ${line} 100,100` }), svg("polyline", { points: line }));
}
