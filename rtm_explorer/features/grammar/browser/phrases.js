// The list of phrases, and the chosen rule: its tree, its graph, longer phrases and its uses.

import { Coding } from "../../../kit/browser/coding.js";
import { html, scrollPageTo, svg, whenSized } from "../../../kit/browser/dom.js";
import { isRightToLeft } from "../../../kit/browser/flow.js";
import { buttonList } from "../../../kit/browser/focus.js";
import { saveButtons } from "../../../kit/browser/save.js";
import { count } from "../../../kit/browser/wording.js";
import { aboutGraph, aboutTree } from "./captions.js";
import { drawGraph, drawTree } from "./diagrams.js";
import { times } from "./story.js";

export default function draw(root, { listed, nFound, chosen, term, coding: stored }, { send, memory }) {
  const coding = stored && new Coding(root, stored, memory);
  const choose = (rule) => send({ rule });
  const watch = () => {
    send({ rule: chosen.rule, watch: true });
    scrollPageTo("rtm-header");
  };
  const entry = ({ rule, label, count: n }) =>
    html("button", { class: "entry", title: label, "aria-current": rule === chosen.rule && "true", "data-key": rule, onclick: () => choose(rule) },
      html("b", {}, `R${rule}`), html("bdi", {}, label), html("span", { class: "muted" }, count(n)));
  const entries = (name, shown, total, empty) =>
    html("div", { class: `entries ${name}`, ...buttonList(name === "found" ? "Phrases" : "Longer phrases") }, shown.map(entry),
      shown.length < total && html("p", { class: "muted" }, `The first ${shown.length} of ${count(total)}.`),
      !total && html("p", { class: "muted" }, empty));
  const panel = (title, extra, content) =>
    html("section", {}, html("div", { class: "row title" }, html("b", {}, title), extra), content);

  const [tree, graph] = ["The rule's tree", "The rule graph"].map((name) => svg("svg", { role: "group", "aria-label": name }));
  const list = entries("found", listed, nFound, "No rule holds that.");
  const details = html("div", { class: "details" },
    html("div", { class: "row heading" },
      html("b", {}, `R${chosen.rule}`), html("bdi", { class: "name", title: chosen.label }, chosen.label),
      html("span", { class: "muted" }, times(chosen.count)), html("button", { onclick: watch }, "Watch it being made"),
      term && html("button", { class: "keep", title: `Count “${term}” as one word in every model`, onclick: (event) => event.detail < 2 && send({ term }) }, "Keep as one word")),
    html("div", { class: "pair" },
      panel("Its tree", saveButtons("rule-tree", () => tree, () => aboutTree(chosen)), html("div", { class: "figure" }, tree)),
      panel("Its parts, and what is built on it", saveButtons("rule-graph", () => graph, () => aboutGraph(chosen)), [html("div", { class: "figure" }, graph), html("span", { class: "muted" }, chosen.graph.cut)])),
    html("div", { class: "pair lower" },
      panel("Longer phrases", null, entries("longer", chosen.longer, chosen.nLonger, "No rule is built on this one.")),
      panel("In context", pager(chosen, send), quotations(chosen, coding, stored?.places))));
  root.append(list, details);

  list.scrollTop = memory.first === listed[0]?.rule ? memory.scroll : 0;
  list.addEventListener("scroll", () => Object.assign(memory, { scroll: list.scrollTop, first: listed[0]?.rule }));

  const stopWatching = whenSized(details, () => {
    const context = { chosen: chosen.rule, onRule: choose };
    drawTree(tree, chosen.tree, context);
    drawGraph(graph, chosen.graph, context);
  });
  return () => {
    stopWatching();
    coding?.stop();
  };
}

function pager({ rule, page, firstUse, uses, count: total }, send) {
  const turn = (text, name, by, disabled) =>
    html("button", { class: "quiet", "aria-label": name, disabled, onclick: () => send({ rule, page: page + by }) }, text);
  return html("span", { class: "row" },
    html("span", { class: "muted" }, `${count(firstUse + 1)}–${count(firstUse + uses.length)} of ${count(total)}`),
    turn("←", "Earlier uses", -1, page === 0), turn("→", "Later uses", 1, firstUse + uses.length >= total));
}

function quotations({ uses, label }, coding, places) {
  return html("div", { class: "uses", dir: isRightToLeft([label]) ? "rtl" : "ltr" },
    uses.map(([source, before, match, after], i) => [
      html("bdi", { class: "muted source", title: source }, source),
      html("span", { class: "before" }, html("span", {}, before)), html("mark", { title: match }, match), html("span", { class: "after" }, after),
      html("span", { class: "codes" }, coding && [coding.tags(places[i]), coding.button(places[i], "Code", `Code this use in ${source}`)]),
    ]));
}
