// Words whose topic changes with their phrase.

import { html, scrollPageTo, topicBadge } from "../../../kit/browser/dom.js";
import { percent, plural } from "../../../kit/browser/wording.js";

export default function draw(root, { words, styles }, { send }) {
  const mostBits = Math.max(...words.map(({ places }) => places[0].bits));
  const place = ({ word, phrase, count: n, topic, probability, symbol, offset }) =>
    html("button", {
      title: `${phrase}: ${plural(n, "use")}`,
      onclick: () => {
        send({ symbol, offset, topic });
        scrollPageTo("trees-top");
      },
    },
    html("bdi", { class: "phrase" }, phrase, phrase === word && html("span", { class: "muted" }, " (alone)")),
    topicBadge(styles[topic - 1]), html("bdi", { class: "muted" }, styles[topic - 1].name), html("span", {}, percent(probability)));
  for (const { places, note } of words) {
    const { word, bits } = places[0];
    root.append(html("section", {},
      html("div", { class: "row", title: "How much knowing the phrase tells about the word's topic" },
        html("bdi", { class: "word" }, word), html("i", { style: { width: `${(4 * bits) / mostBits}rem` } }),
        html("span", { class: "muted" }, `${bits.toFixed(2)} bits`)),
      places.map(place), html("div", { class: "muted" }, note)));
  }
}
