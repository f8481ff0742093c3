// One rule's tree, and its neighbours in the rule graph.

import { scale, svg } from "../kit/dom.js";
import { count, isRightToLeft, pressable, ruler, setAll } from "./flow.js";

const FONT = 15, BOX = 26;

/** A word or a rule. Pressing a rule chooses it. */
function box(node, text, [x, y], width, { chosen, onRule }) {
  const kind = node.rule === chosen ? "chosen" : node.rule ? "rule" : "word";
  const name = node.rule ? `R${node.rule}: ${node.label}` : node.label;
  return svg("g", {
    class: `box ${kind}`, transform: `translate(${x},${y})`, ...(kind === "rule" && pressable(name, () => onRule(node.rule))),
  },
  svg("title", {}, `${name} (${count(node.count)})`),
  svg("rect", { x: -width / 2, y: -BOX / 2, width, height: BOX, rx: node.rule ? BOX / 2 : 5 }), svg("text", {}, text));
}

function frame(figure) {
  const { clientWidth: width, clientHeight: height } = figure.parentElement;
  setAll(figure, { width, height, "font-size": FONT });
  return { width, height, ...ruler(figure) };
}

/** `families` are [parent, left, right], children first. */
export function drawTree(figure, { nodes, leaves, families }, context) {
  const { width, height, ems, fit } = frame(figure);
  const texts = nodes.map((node) => `R${node.rule}`);
  const widthOf = (node) => Math.max(BOX, (ems(texts[node]) + 0.9) * FONT);
  const total = () => leaves.reduce((sum, leaf) => sum + widthOf(leaf) + 3, 0);
  for (let most = 12; most === 12 || (total() > width && most > 1); most -= 0.5) {
    for (const leaf of leaves) texts[leaf] = fit(nodes[leaf].label, most);
  }
  const gap = 3 + Math.min(40, (width - total()) / leaves.length);
  const isMirrored = isRightToLeft(leaves.map((leaf) => nodes[leaf].label));
  const xs = [], levels = nodes.map(() => 0);
  let x = (width - total() - (gap - 3) * leaves.length + gap) / 2;
  for (const leaf of leaves) {
    xs[leaf] = isMirrored ? width - x - widthOf(leaf) / 2 : x + widthOf(leaf) / 2;
    x += widthOf(leaf) + gap;
  }
  for (const [parent, left, right] of families) {
    xs[parent] = (xs[left] + xs[right]) / 2;
    levels[parent] = Math.max(levels[left], levels[right]) + 1;
  }
  const tall = Math.min(height - BOX - 4, levels[0] * 70);
  const y = scale([0, levels[0]], [(height + tall) / 2, (height - tall) / 2]);
  const at = (node) => [xs[node], y(levels[node])];
  figure.replaceChildren(
    ...families.map(([parent, left, right]) => svg("path", { class: "edge", d: `M${at(left)}V${at(parent)[1]}H${xs[right]}V${at(right)[1]}` })),
    ...nodes.map((node, i) => box(node, texts[i], at(i), widthOf(i), context)));
}

/** Arrows lead from a part to a rule that is built on it. */
export function drawGraph(figure, { nodes, columns, edges }, context) {
  const { width, height, ems, fit } = frame(figure);
  const wanted = columns.map((column) => Math.max(...column.map((node) => (ems(nodes[node].label) + 1.2) * FONT)));
  const room = width - 4 - 26 * (columns.length - 1);
  let most = Math.max(...wanted);
  const total = () => wanted.reduce((sum, own) => sum + Math.min(own, most), 0);
  while (total() > room && most > BOX) most -= 4;
  const gap = 26 + Math.min(60, (room - total()) / columns.length);
  const placed = [];
  let x = (width - total() - gap * (columns.length - 1)) / 2;
  columns.forEach((column, c) => {
    const own = Math.min(wanted[c], most), pitch = Math.min(height / column.length, 64);
    column.forEach((node, row) => {
      placed[node] = { x: x + own / 2, y: height / 2 + (row - (column.length - 1) / 2) * pitch, width: own, column: c };
    });
    x += own + gap;
  });
  const arrows = edges.map(([part, whole]) => {
    const [from, to] = [placed[part], placed[whole]];
    const [x1, x2] = [from.x + from.width / 2, to.x - to.width / 2];
    const bow = to.column - from.column > 1 ? (from.y + to.y > height ? 1.6 : -1.6) * BOX : 0;
    const d = `M${x1},${from.y}C${x1 + gap / 2},${from.y + bow} ${x2 - gap / 2 - 5},${to.y + bow} ${x2 - 5},${to.y}H${x2}m-5,-3.5l5,3.5l-5,3.5`;
    return svg("path", { class: "edge", d });
  });
  figure.replaceChildren(...arrows, ...nodes.map((node, i) =>
    box(node, fit(node.label, placed[i].width / FONT - 1), [placed[i].x, placed[i].y], placed[i].width, context)));
}
