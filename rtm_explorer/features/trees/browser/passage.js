// A passage's trees, the switches between their views, and the chosen node's explanation.

import { Coding } from "../../../kit/browser/coding.js";
import { clamp, html, whenSized } from "../../../kit/browser/dom.js";
import { isRightToLeft } from "../../../kit/browser/flow.js";
import { guessable } from "../../../kit/browser/guessing.js";
import { saveButtons } from "../../../kit/browser/save.js";
import { count } from "../../../kit/browser/wording.js";
import { forest } from "./forest.js";
import { linked } from "./layout.js";
import { quiz } from "./quiz.js";
import { explanation } from "./why.js";

export default guessable(draw);

function draw(root, data, { send, memory, guessSwitch }) {
  if (!data.isGuessing) memory.round = undefined;
  const asking = data.isGuessing ? quiz(data, memory, answered) : undefined;
  memory.view ??= { isModel: false, isJoint: false, showsLda: true };
  const nodes = linked(data.nodes), withTopics = nodes.filter((node) => node.topics);
  const why = html("div", { class: "why", tabindex: 0, role: "region", "aria-label": "Why this topic?" });
  const note = html("span", { class: "muted note" });
  const trees = forest(data, nodes, { onPick: choose, onHover: (node) => asking || explain(node ?? chosen) });
  let chosen = firstChoice(nodes, withTopics, data.wanted);

  const coding = data.coding && new Coding(root, data.coding, memory);
  const switches = [];
  const option = (text, key, value, title) => {
    const button = html("button", { title, onclick: () => change(key, value ?? !memory.view[key]) }, text);
    switches.push(() => button.setAttribute("aria-pressed", memory.view[key] === (value ?? true)));
    return button;
  };
  const group = (...buttons) => html("span", { class: "switch", role: "group" }, buttons);
  root.append(
    html("div", { class: "column" },
      html("div", { class: "row tools" },
        data.place && pager(data.place, send),
        group(option("Parse tree", "isModel", false), option("Graphical model", "isModel", true, "Which topic depends on which")),
        option("Best joint", "isJoint", undefined, "The likeliest topics of all nodes of a tree together"),
        data.lda && option("LDA", "showsLda", undefined, "LDA's topic under each word"),
        guessSwitch,
        coding && [coding.button(data.coding.place, "Code", "Code this passage"), coding.tags(data.coding.place)]),
      trees.element,
      html("div", { class: "row foot" }, note, saveButtons("trees", () => trees.figure, caption))),
    html("section", { class: "column" }, html("div", { class: "tools row apart" }, html("b", {}, "Why this topic?"), asking?.toggle), why));

  function change(key, value) {
    memory.view[key] = value;
    root.classList.add("moving");
    redraw();
  }

  function answered() {
    const wasInPanel = why.matches(":focus-within");
    redraw();
    if (wasInPanel) chosen.mark.focus({ preventScroll: true });
  }

  function shownView() {
    return { ...memory.view, showsLda: memory.view.showsLda && Boolean(data.lda), hides: (node) => Boolean(asking?.hides(node)), hidesMix: asking && !asking.showsAll() };
  }

  function caption() {
    const view = shownView();
    return {
      title: `RTM's ${view.isModel ? "graphical model" : "parse trees"} over ${data.source}`,
      key: trees.key(view),
      notes: [
        `A circle shows its ${view.isJoint ? "topic in the best assignment of the whole tree" : "likeliest topic"}, ringed by the odds of each.`,
        "In brackets: the passage's mix θ.", view.showsLda && "Under a word: LDA's topic, over a bar for its probability.",
        note.textContent, chosen && "The chosen node is outlined.",
      ],
    };
  }

  function redraw() {
    const view = shownView();
    for (const update of switches) update();
    trees.draw(view);
    note.textContent = view.isModel
      ? "Arrows show what each topic depends on. A right child hangs from its left sibling (heavy arrows)."
      : view.showsLda && !data.sharesNumbers ? "Squares are LDA's topics, which are numbered apart from RTM's."
      : `Grey stop words get a topic only from a phrase; italics were left out.${view.showsLda ? " ≠: LDA disagrees." : ""}`;
    if (withTopics.some((node) => !view.hides(node) && data.styles[node.topics[0]].hidden)) note.append(" A grey circle is a hidden topic.");
    if (chosen) choose(chosen);
    else explain();
  }

  function explain(node) {
    if (node && asking?.hides(node)) return why.replaceChildren(...asking.question(node));
    why.replaceChildren(...(node ? [...(asking?.verdict(node) ?? []), ...explanation(node, data)] : [html("p", {}, "The model knows no content word in this text.")]));
  }

  function choose(node) {
    chosen = node;
    trees.pick(node);
    trees.reveal(node);
    explain(node);
  }

  trees.element.addEventListener("keydown", (event) => {
    const step = isRightToLeft(data.texts) ? -1 : 1;
    const next = {
      ArrowRight: withTopics[withTopics.indexOf(chosen) + step], ArrowLeft: withTopics[withTopics.indexOf(chosen) - step],
      ArrowUp: chosen?.parent, ArrowDown: chosen?.left,
    };
    if (!(event.key in next)) return;
    event.preventDefault();
    if (!next[event.key]?.mark) return;
    choose(next[event.key]);
    chosen.mark.focus({ preventScroll: true });
  });

  const stopWatching = whenSized(trees.element, redraw);
  return () => {
    stopWatching();
    coding?.stop();
  };
}

/** The smallest node over the wanted words, or else the first phrase with two content words. */
function firstChoice(nodes, withTopics, wanted) {
  if (wanted) {
    const holders = nodes.filter(({ first, length }) => first <= wanted.first && wanted.first < first + length);
    const found = holders.findLast(({ first, length }) => first + length >= wanted.first + wanted.length) ?? holders[0];
    if (found) return found;
  }
  const phrases = withTopics.filter((node) => node.left);
  return phrases.find(({ left, right }) => !left.isSilent && !right.isSilent) ?? phrases[0] ?? withTopics[0];
}

function pager({ document, view, views }, send) {
  const turn = (wanted) => send({ document, view: clamp(wanted, 0, views - 1) });
  const button = (text, name, by) =>
    html("button", { "aria-label": name, title: name, disabled: view + by < 0 || view + by >= views, onclick: () => turn((number.value ? Math.round(number.valueAsNumber) - 1 : view) + by) }, text);
  const number = html("input", {
    type: "number", min: 1, max: views, value: view + 1, "aria-label": "Passage number",
    onchange: () => number.value && turn(Math.round(number.valueAsNumber) - 1),
  });
  return html("span", { class: "row pager" },
    button("←", "Previous passage", -1), button("→", "Next passage", 1), "Passage", number, `of ${count(views)}`);
}
