// The left and right transition matrices.

import { clamp, html, setAll, svg, topicBadge, whenSized } from "../../../kit/browser/dom.js";
import { saveButtons } from "../../../kit/browser/save.js";
import { percent } from "../../../kit/browser/wording.js";
import { decimal } from "./numbers.js";

const MARGIN = 48, KEY = 40, LARGEST = 430, LARGEST_CELL = 70;
const KEY_STOPS = [0, 0.01, 0.1, 0.25, 0.5, 1];

// Most transitions are rare, and a straight scale would show the diagonal alone.
const shade = (probability) => Math.sqrt(probability).toFixed(3);

export default function draw(root, { left, right, styles }) {
  const views = [matrix("left", "parent", left, styles), matrix("right", "left sibling", right, styles)];
  root.append(...views.map((view) => view.element));
  return whenSized(root, () => views.forEach((view) => view.draw()));
}

function matrix(side, given, rows, styles) {
  const n = rows.length, figure = svg("svg", { role: "img", tabindex: 0, "aria-label": `The ${side} transition matrix` });
  const reading = html("p", { class: "reading", "aria-live": "polite" });
  const cursor = svg("rect", { class: "cursor" });
  const element = html("section", { class: side },
    html("div", { class: "row" }, html("b", {}, `From a ${given} to the ${side} child`), saveButtons(`${side}-transitions`, () => figure)),
    figure, reading);
  const switches = rows.flatMap((row, i) => row.map((probability, j) => (i === j ? 0 : probability)));
  const likeliestSwitch = switches.indexOf(Math.max(...switches));
  let cell, at = [Math.floor(likeliestSwitch / n), likeliestSwitch % n];

  function point(...wanted) {
    const [row, column] = (at = wanted.map((index) => clamp(index, 0, n - 1)));
    const named = (topic) => [topicBadge(styles[topic]), " ", html("bdi", {}, styles[topic].name)];
    setAll(cursor, { x: MARGIN + column * cell, y: MARGIN + row * cell, width: cell, height: cell });
    reading.replaceChildren(...named(row), " → ", ...named(column), ": ", html("b", {}, rows[row][column] ? decimal(rows[row][column]) : "under 10⁻⁵"));
  }

  function axis(style, i) {
    const every = Math.ceil(15 / cell), middle = MARGIN + (i + 0.5) * cell;
    return [
      svg("rect", { x: MARGIN + i * cell, y: MARGIN - 6, width: cell, height: 4, fill: style.colour }),
      svg("rect", { y: MARGIN + i * cell, x: MARGIN - 6, height: cell, width: 4, fill: style.colour }),
      (i + 1) % every === 0 && [svg("text", { x: middle, y: MARGIN - 15 }, style.number), svg("text", { x: MARGIN - 17, y: middle }, style.number)],
    ].flat();
  }

  function draw() {
    cell = Math.min(Math.min(element.clientWidth - MARGIN - 2, LARGEST) / n, LARGEST_CELL);
    const span = n * cell, middle = MARGIN + span / 2, stop = 38;
    setAll(figure, { width: MARGIN + Math.max(span, stop * KEY_STOPS.length) + 2, height: MARGIN + span + KEY });
    const cells = rows.flatMap((row, i) => row.flatMap((probability, j) => {
      const [x, y] = [MARGIN + j * cell, MARGIN + i * cell];
      return [
        probability > 1e-4 && svg("rect", { class: "cell", x, y, width: cell, height: cell, "fill-opacity": shade(probability) }),
        cell >= 34 && svg("text", { class: probability > 0.55 ? "light" : "", x: x + cell / 2, y: y + cell / 2 }, percent(probability)),
      ];
    }));
    const key = KEY_STOPS.flatMap((probability, i) => [
      svg("rect", { class: "cell key", x: MARGIN + i * stop, y: MARGIN + span + 10, width: stop, height: 10, "fill-opacity": shade(probability) }),
      svg("text", { x: MARGIN + (i + 0.5) * stop, y: MARGIN + span + 30 }, percent(probability)),
    ]);
    figure.replaceChildren(...[
      svg("text", { x: middle, y: 10 }, `${side} child's topic`),
      svg("text", { transform: `translate(9,${middle}) rotate(-90)` }, `${given}'s topic`),
      svg("rect", { class: "frame", x: MARGIN, y: MARGIN, width: span, height: span }),
      ...styles.flatMap(axis), ...cells, ...key, cursor,
    ].filter(Boolean));
    point(...at);
  }

  figure.addEventListener("pointermove", ({ clientX, clientY }) => {
    const box = figure.getBoundingClientRect();
    point(Math.floor((clientY - box.top - MARGIN) / cell), Math.floor((clientX - box.left - MARGIN) / cell));
  });
  figure.addEventListener("keydown", (event) => {
    const move = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
    if (!move) return;
    event.preventDefault();
    point(at[0] + move[0], at[1] + move[1]);
  });
  return { element, draw };
}
