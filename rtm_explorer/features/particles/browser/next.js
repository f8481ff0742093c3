// The likeliest next words, with and without forgetting, and how well each has predicted so far.

import { svg } from "../../../kit/browser/dom.js";
import { clipped, percent } from "../../../kit/browser/wording.js";
import { figure, label, line } from "./marks.js";

const ROW = 19, HEAD = 22, GUTTER = 14;
const MODELS = { particles: "Particles", unforgetting: "Never forgets" };

export const nextHeight = (data) => HEAD + ROW * (data.next.particles.words[0].length + 3) + 14;

export function nextWords(element, data) {
  const { width } = element.getBoundingClientRect();
  const column = (width - GUTTER) / 2;
  const letters = Math.floor((column - 58) / 7);

  function show(t) {
    const coming = data.words[t + 1];
    const most = Math.max(...Object.keys(MODELS).map((name) => data.next[name].probabilities[t][0]));
    const row = (word, probability, y) =>
      svg("g", { class: word === coming ? "entry coming" : "entry", transform: `translate(0 ${y})` },
        svg("rect", { y: -ROW / 2 + 1, height: ROW - 2, width: (column * probability) / most, rx: 2 }),
        label(3, 0, clipped(data.vocabulary[word], letters), { class: "name" }),
        label(column - 2, 0, percent(probability), { class: "value end" }));

    const columns = Object.entries(MODELS).map(([name, title], i) => {
      const { words, probabilities, actual } = data.next[name];
      const under = HEAD + ROW * words[t].length + 4;
      return svg("g", { class: `model ${name}`, transform: `translate(${i * (column + GUTTER)} 0)` },
        label(0, 9, title, { class: "title" }),
        svg("g", { class: "listed" }, words[t].map((word, rank) => row(word, probabilities[t][rank], HEAD + ROW * (rank + 0.5)))),
        label(0, under + ROW / 2, coming === undefined ? "The end." : "What does come next", { class: "tick" }),
        coming !== undefined && svg("g", { class: "actual" }, row(coming, actual[t], under + 1.4 * ROW)));
    });
    const foot = nextHeight(data) - ROW - 4;
    const [particles, exact, unforgetting] = ["particles", "exact", "unforgetting"].map((name) => figure(data.perplexity[name][t]));
    element.replaceChildren(...columns, line(0, foot, width, foot, { class: "rule" }),
      svg("g", {}, svg("title", {}, "Perplexity so far: lower means better predictions."),
        label(0, foot + 12, `Perplexity ${particles}, exact ${exact}`, { "data-readout": "perplexity" }),
        label(width - 2, foot + 12, unforgetting, { class: "end", "data-readout": "unforgetting" })));
  }

  return { show };
}
