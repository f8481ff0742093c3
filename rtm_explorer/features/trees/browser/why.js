// "Why this topic?": the factors whose product gives a node's probabilities.

import { html, topicBadge } from "../../../kit/browser/dom.js";
import { percent } from "../../../kit/browser/wording.js";
import { decimal } from "./numbers.js";

const ABOVE = { root: "Passage's mix", left: "From its parent", right: "From its left sibling" };

export function explanation(node, data) {
  const { styles } = data;
  const phrase = data.texts.slice(node.first, node.first + node.length).join(data.joiner);
  const title = html("div", { class: "row subject" },
    html("bdi", { title: phrase }, phrase), html("span", { class: "muted" }, node.rule ? `rule ${node.rule}` : "word"));
  if (!node.topics) {
    return [title, html("p", {}, "This has no topic: a stop word gets one only inside a phrase that also holds a content word.")];
  }
  const [above, beside, beneath, result] = node.numbers;
  const columns = [
    { name: ABOVE[node.role], values: above },
    node.role === "left" && { sign: "×", name: "Fit to its right sibling", values: beside },
    { sign: "×", name: node.rule ? "Fit to its words" : "Chance of this word", values: beneath },
    { sign: "→", name: "Topic's probability", values: result, write: percent, most: 1 },
  ].filter(Boolean);
  const cell = ({ sign, values, write = decimal, most = Math.max(...values) }, row, { colour }) =>
    html("td", { "data-sign": sign }, html("span", {}, write(values[row])),
      html("i", { style: { width: `${most ? (100 * values[row]) / most : 0}%`, background: colour } }));
  const table = html("table", {},
    html("thead", {}, html("tr", {}, columns.map(({ name }) => html("th", { scope: "col" }, name)))),
    node.topics.map((topic, row) => html("tbody", { "data-topic": topic + 1 },
      html("tr", {}, html("th", { colspan: columns.length, scope: "rowgroup" }, html("div", { class: "row" },
        topicBadge(styles[topic]), html("bdi", {}, styles[topic].name),
        node.role !== "root" && html("span", { class: "muted" }, `${percent(data.mix[topic])} of the mix`)))),
      html("tr", {}, columns.map((column) => cell(column, row, styles[topic]))))));
  const others = 1 - result.reduce((sum, share) => sum + share);
  const method = html("p", { class: "muted" },
    "Multiply along each row, then rescale so that all topics sum to 100%. The best fit counts as 1.",
    styles.length > result.length && ` The topics not listed hold ${percent(Math.max(others, Number.MIN_VALUE))}.`);
  return [title, html("p", { class: "origin" }, origin(node, styles)), table, ...remarks(node, data), method];
}

function origin({ role, source, topics }, styles) {
  if (role === "root") return "A root: it takes its topic from the passage's mix.";
  return [
    role === "left" ? "A left child: it follows its parent " : "A right child: it follows its left sibling ",
    html("bdi", { class: "quoted" }, source.label), `. The ${role} transition `,
    topicBadge(styles[source.topic]), " → ", topicBadge(styles[topics[0]]), " has probability ", html("b", {}, decimal(source.transition)), ".",
  ];
}

function remarks(node, { styles, ldaStyles, lda }) {
  const [ldaTopic, ldaProbability] = (!node.rule && lda?.[node.first]) || [];
  return [
    node.isSilent && html("p", {}, "Stop words fit every topic alike, so the phrase decides."),
    node.best !== node.topics[0] && html("p", {}, "In the best assignment of the whole tree it is ", topicBadge(styles[node.best]), "."),
    ldaTopic !== undefined && html("p", { class: "versus" }, "LDA, which sees no phrases, says ",
      topicBadge(ldaStyles[ldaTopic]), " ", html("bdi", {}, ldaStyles[ldaTopic].name), ` (${percent(ldaProbability)}).`),
  ].filter(Boolean);
}
