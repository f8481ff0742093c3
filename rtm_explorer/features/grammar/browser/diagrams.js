// One rule's tree, and its neighbours in the rule graph.

import { pressable, scale, setAll, svg } from "../../../kit/browser/dom.js";
import { isRightToLeft, ruler } from "../../../kit/browser/flow.js";
import { count } from "../../../kit/browser/wording.js";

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

/** `families` are [parent, left, right], children first. A tree too wide to stand lies on its side. */
export function drawTree(figure, { nodes, leaves, families }, context) {
  const { width, height, ems, fit } = frame(figure);
  const texts = nodes.map((node, i) => (leaves.includes(i) ? node.label : `R${node.rule}`));
  const widthOf = (node) => Math.max(BOX, (ems(texts[node]) + 0.9) * FONT);
  const spare = width - leaves.reduce((sum, leaf) => sum + widthOf(leaf), 0);
  const isUpright = spare >= 3 * (leaves.length + 1);

  // `along` runs with the words, and `levels` from the leaves to the root.
  const along = [], levels = nodes.map(() => 0);
  const gap = Math.min(40, spare / (leaves.length + 1)), pitch = Math.min(2 * BOX, height / leaves.length);
  let x = (spare - gap * (leaves.length - 1)) / 2;
  leaves.forEach((leaf, i) => {
    along[leaf] = isUpright ? x + widthOf(leaf) / 2 : height / 2 + (i - (leaves.length - 1) / 2) * pitch;
    x += widthOf(leaf) + gap;
  });
  for (const [parent, left, right] of families) {
    along[parent] = (along[left] + along[right]) / 2;
    levels[parent] = Math.max(levels[left], levels[right]) + 1;
  }
  const reach = isUpright ? Math.min(height - BOX - 8, levels[0] * 70) : Math.min(0.55 * width, levels[0] * 60);
  const across = scale([0, levels[0]], isUpright ? [(height + reach) / 2, (height - reach) / 2] : [reach + 34, 34]);
  if (!isUpright) for (const leaf of leaves) texts[leaf] = fit(texts[leaf], (width - across(0)) / FONT - 1.2);
  const isMirrored = isRightToLeft(leaves.map((leaf) => nodes[leaf].label));
  const point = (a, b) => (isUpright ? [isMirrored ? width - a : a, b] : [b, a]);
  const at = (node) => point(along[node], across(levels[node]) + (isUpright || levels[node] ? 0 : widthOf(node) / 2));
  const elbow = (parent, child) => `${point(along[child], across(levels[parent]))}`;
  figure.replaceChildren(
    ...families.map(([parent, left, right]) =>
      svg("path", { class: "edge", d: `M${at(left)}L${elbow(parent, left)}L${elbow(parent, right)}L${at(right)}` })),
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
  // Where a longer phrase must be cut, the chosen phrase within it goes first: it is already on show.
  const chosen = nodes.find(({ rule }) => rule === context.chosen);
  const text = ({ label, rule }, room) =>
    fit(rule > chosen.rule && ems(label) > room ? label.replace(chosen.label, "…") : label, room);
  figure.replaceChildren(...arrows, ...nodes.map((node, i) =>
    box(node, text(node, placed[i].width / FONT - 1), [placed[i].x, placed[i].y], placed[i].width, context)));
}
