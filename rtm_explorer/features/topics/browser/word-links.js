// A search in the middle, the words that stand near it around that, and theirs on the outside.

import { pressable, scale, svg } from "../../../kit/browser/dom.js";
import { clipped, plural } from "../../../kit/browser/wording.js";
import { footer, wideFigure } from "./shared.js";

const [WIDTH, HEIGHT] = [890, 420];
const RINGS = [[0, 0], [200, 105], [365, 195]];

export default function draw(root, { query, reach, links }, { send, dataButton }) {
  const inner = links.filter(({ ring }) => ring === 1);
  const onRing = (ring, turn) => [RINGS[ring][0] * Math.sin(2 * Math.PI * turn), -RINGS[ring][1] * Math.cos(2 * Math.PI * turn)];
  const places = new Map(inner.map(({ word }, i) => [word, { ring: 1, at: onRing(1, i / inner.length) }]));
  inner.forEach(({ word: near }, i) => {
    const fresh = links.filter((link) => link.ring === 2 && link.near === near && !places.has(link.word));
    fresh.forEach(({ word }, j) =>
      places.set(word, { ring: 2, parent: near, at: onRing(2, i / inner.length + (j - (fresh.length - 1) / 2) / 30) }));
  });
  const thickness = scale([0, Math.sqrt(Math.max(...links.map(({ uses }) => uses)))], [0.5, 6]);
  // A link that does not lead outwards is bent, or it could lie along others.
  const course = (ring, near, word) => {
    const [[x1, y1], [x2, y2]] = [ring === 1 ? [0, 0] : places.get(near).at, places.get(word).at];
    const bend = places.get(word).parent === near || ring === 1 ? 0 : 0.2;
    return `M${x1},${y1}Q${(x1 + x2) / 2 - bend * (y2 - y1)},${(y1 + y2) / 2 + bend * (x2 - x1)} ${x2},${y2}`;
  };
  const edges = links.toReversed().map(({ ring, near, word, uses }) => svg("path", {
    class: `link ring-${ring}`, "stroke-width": thickness(Math.sqrt(uses)),
    d: course(ring, near, word),
  }, svg("title", {}, `${word} near ${near}: ${plural(uses, "use")}`)));
  const words = [...places].map(([word, { ring, at: [x, y] }]) =>
    svg("text", { class: `word ring-${ring}`, x, y, ...pressable(word, () => send({ view: "search", query: word })) }, clipped(word, 14)));
  const figure = svg("svg", { viewBox: [-WIDTH / 2, -HEIGHT / 2, WIDTH, HEIGHT].join(" "), role: "group", "aria-label": "Word links" },
    edges, svg("text", { class: "root" }, clipped(query, 30)), words);
  const note = links.length
    ? `The strongest links between words that stand within ${reach} of each other more often than chance, in all of the text. A thicker line is more uses.`
    : "No word stands near it more often than chance.";
  root.append(wideFigure(figure, "Words to search for"), footer(note, "word-links", `Words linked with “${query}”`, figure, dataButton("the word links")));
}
