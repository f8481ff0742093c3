// The commonest words in alphabetical order, each as large as it is frequent.

import { html, scale, svg } from "../../../kit/browser/dom.js";
import { buttonList } from "../../../kit/browser/focus.js";
import { saveButtons } from "../../../kit/browser/save.js";
import { topicKey } from "../../../kit/browser/sheet.js";

export default function draw(root, words, { send }) {
  // Sizes go in quarter steps, as each new size makes the browser load the font again.
  const size = scale([Math.sqrt(words.at(-1).uses), Math.sqrt(words[0].uses)], [0.9, 2.6]);
  const button = ({ word, uses, colour, title }) =>
    html("button", {
      class: "quiet", dir: "auto", title,
      style: { "font-size": `${Math.round(size(Math.sqrt(uses)) * 4) / 4}rem`, "text-decoration": `underline 0.12em ${colour}`, "text-underline-offset": "0.18em" },
      onclick: () => send({ view: "search", query: word }),
    }, word);
  Object.assign(root.style, { textAlign: "center", lineHeight: 1.2 });
  const sorted = words.toSorted((a, b) => a.word.localeCompare(b.word)), buttons = sorted.map(button);
  const about = () => ({
    title: "The commonest words",
    key: topicKey(words.flatMap(({ topic }) => topic ?? [])),
    notes: [`A word grows with its uses, from ${words.at(-1).uses.toLocaleString("en")} to ${words[0].uses.toLocaleString("en")}. Its line and its number are those of its main topic.`],
  });
  const figure = () => svg("svg", {}, buttons.map((shown, i) => inPlace(shown, sorted[i])));
  root.append(html("div", buttonList("The commonest words"), buttons), html("div", { style: { "text-align": "end" } }, saveButtons("words", figure, about)));
}

/** A word for the saved figure, where its button stands. */
function inPlace(button, { word, colour, topic }) {
  const { left, top, width, height } = button.getBoundingClientRect();
  const { fontSize, paddingLeft } = getComputedStyle(button), [size, pad] = [fontSize, paddingLeft].map(parseFloat);
  return svg("g", { transform: `translate(${left} ${top + height / 2 + 0.3 * size})` },
    svg("text", { x: width / 2, "font-size": size, "text-anchor": "middle" }, word),
    svg("rect", { x: pad, y: 0.22 * size, width: width - 2 * pad, height: 0.12 * size, fill: colour }),
    topic && svg("text", { x: width - pad + 1, y: 0.34 * size + 2, "font-size": 8 }, topic.number));
}
