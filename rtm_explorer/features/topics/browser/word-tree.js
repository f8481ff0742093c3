// What leads up to a search and what follows it, as two trees. A word grows with its uses.

import { pressable, scale, svg } from "../../../kit/browser/dom.js";
import { isRightToLeft, ruler } from "../../../kit/browser/flow.js";
import { clipped, count, plural } from "../../../kit/browser/wording.js";
import { footer, wideFigure } from "./shared.js";

const [ROW, GAP, ROOT_SIZE, COUNT_SIZE, LEAST_WIDTH] = [24, 20, 20, 11, 890];

export default function draw(root, { query, note, branches }, { send, dataButton }) {
  const { ems } = ruler(root);
  const size = scale([1, Math.sqrt(Math.max(2, ...branches.map((branch) => branch.uses)))], [13, 19]);
  const nodes = branches.map((branch) => {
    const [text, height] = [clipped(branch.word, 20), size(Math.sqrt(branch.uses))];
    const number = branch.uses > 1 ? count(branch.uses) : "";
    return { ...branch, text, height, number, children: [], width: ems(text) * height + (number ? 4 + ems(number) * COUNT_SIZE : 0) };
  });
  for (const node of nodes) nodes[node.parent]?.children.push(node);
  const name = clipped(query, 30), half = (1.08 * ems(name) * ROOT_SIZE) / 2;
  const forwards = isRightToLeft([query]) ? -1 : 1;

  const parts = [], extent = { left: -half, right: half, rows: 1 };
  const lines = (node) => (node.lines ??= node.children.reduce((sum, child) => sum + lines(child), 0) || 1);
  function grow(children, way, [x, y]) {
    let top = y - (ROW * children.reduce((sum, child) => sum + lines(child), 0)) / 2;
    extent.rows = Math.max(extent.rows, (-2 * top) / ROW);
    for (const node of children) {
      const [near, middle] = [x + way * (children.length > 1 ? 2 * GAP : GAP / 2), top + (ROW * lines(node)) / 2];
      const [far, bend] = [near + way * node.width, (x + near) / 2];
      const left = Math.min(near, far);
      top += ROW * lines(node);
      Object.assign(extent, { left: Math.min(extent.left, far), right: Math.max(extent.right, far) });
      parts.push(
        svg("path", { class: "twig", d: `M${x + 2 * way},${y}C${bend},${y} ${bend},${middle} ${near - 2 * way},${middle}` }),
        svg("g", { class: "word" },
          svg("title", {}, `${node.phrase}: ${plural(node.uses, "use")}`),
          svg("text", { x: left, y: middle, "font-size": node.height, ...pressable(node.phrase, () => send({ view: "search", query: node.phrase })) }, node.text),
          svg("text", { class: "count", x: left + node.width, y: middle, "font-size": COUNT_SIZE }, node.number)));
      grow(node.children, way, [far, middle]);
    }
  }
  for (const [side, way] of [["before", -forwards], ["after", forwards]]) {
    grow(nodes.filter((node) => node.side === side && node.depth === 1), way, [way * half, 0]);
  }
  const width = Math.max(extent.right - extent.left + 8, LEAST_WIDTH), height = ROW * extent.rows + 8;
  const viewBox = [(extent.left + extent.right - width) / 2, -height / 2, width, height].join(" ");
  const figure = svg("svg", { viewBox, role: "group", "aria-label": "Word tree" },
    svg("text", { class: "root", "font-size": ROOT_SIZE }, name), parts);
  root.append(wideFigure(figure, "Phrases to search for"), footer(note, "word-tree", `The words before and after “${query}”, with their numbers of uses`, figure, dataButton("the word tree")));
}
