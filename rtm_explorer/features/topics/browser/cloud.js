// The commonest words in alphabetical order, each as large as it is frequent.

import { html, scale } from "../../../kit/browser/dom.js";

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
  root.append(...words.toSorted((a, b) => a.word.localeCompare(b.word)).map(button));
}
