// Where a passage's words and nodes stand, in pixels.

import { clamp } from "../../../kit/browser/dom.js";
import { flow, isRightToLeft, measured } from "../../../kit/browser/flow.js";

const SIZES = [44, 34, 26, 21, 18];
// In ems.
export const RADIUS = 0.7;
const GAP = 0.5, LEVEL = 1.45, MODEL_LEVEL = 2.05, FAINT_LEVEL = 0.5, MARGIN = 2.3;

/** Links nodes that come in preorder. A node whose parent is out of view starts a tree. */
export function linked(given) {
  const nodes = given.map((node, index) => ({ ...node, index }));
  for (const node of nodes.toReversed()) {
    if (node.length > 1) {
      node.left = nodes[node.index + 1];
      node.right = nodes[node.index + 2 * node.left.length];
      node.left.parent = node.right.parent = node;
    }
  }
  return nodes;
}

/**
 * Gives each node an `x` and `y`. In the graphical model, siblings stand level with each other.
 * The font is the largest at which the parse trees fit in `height`.
 */
export function layout(data, nodes, measure, { width, height, top, isModel, showsLda }) {
  const tokens = measured(data, measure, 0.5);
  // Sibling words need room for the arrow between their nodes.
  for (const { first, topics, left, role } of nodes) {
    if (topics && !left) tokens[first].spare = Math.max(0, 2 * RADIUS + (role === "root" ? 0 : 0.35) - tokens[first].core);
  }
  const joins = tokens.map(() => 0);
  for (const { right, rule } of nodes) if (right) joins[right.first] = rule;
  const direction = isRightToLeft(data.texts) ? -1 : 1;

  function arrange(size, asModel) {
    const margin = MARGIN * SIZES.at(-1);
    const { nLines, lastWidth } = flow(tokens, joins, (width - margin - 8) / size, GAP + (size > 30 ? 0.7 : 0));
    const indent = nLines === 1 ? Math.max(margin, (width - lastWidth * size) / 2) : margin;
    for (const token of tokens) token.at = direction > 0 ? indent + token.x * size : width - indent - token.x * size;
    const lines = Array.from({ length: nLines }, () => ({ room: 0 }));
    raise(nodes, tokens, asModel, (x) => clamp(x + direction * 2.5 * size, margin, width - margin));
    for (const node of nodes) {
      const room = node.lift + (node.topics ? (asModel ? 3 : 1.6) * RADIUS + 0.2 : 0.3);
      lines[node.line].room = Math.max(lines[node.line].room, room);
    }
    let y = top;
    for (const line of lines) {
      line.y = y + (line.room + 0.2) * size;
      y = line.y + (showsLda ? 2.15 : 0.95) * size;
    }
    return { size, lines, bottom: y };
  }

  const size = SIZES.find((candidate) => arrange(candidate, false).bottom <= height * 0.9) ?? SIZES.at(-1);
  const { lines, bottom } = arrange(size, isModel);
  const spare = Math.max(0, height - bottom);
  for (const line of lines) line.y += spare / 2;
  for (const node of nodes) node.y = lines[node.line].y - node.lift * size;
  return { tokens, lines, size, direction, height: Math.floor(bottom + spare) };
}

/**
 * `lift` is how far above its line of text a node stands. A node stays on its first word's line,
 * and moves `onwards` if its right child is on a later one.
 */
function raise(nodes, tokens, isModel, onwards) {
  const rise = (node) => (!node.topics ? FAINT_LEVEL : isModel ? MODEL_LEVEL : LEVEL);
  for (const node of nodes.toReversed()) {
    const { left, right } = node;
    node.line = tokens[node.first].line;
    if (!left) {
      node.x = tokens[node.first].at;
      node.lift = !node.topics ? 0.65 : isModel ? 2.05 : 1.42;
    } else if (right.line === node.line) {
      node.x = (left.x + right.x) / 2;
      node.lift = Math.max(left.lift, right.lift) + rise(node);
    } else {
      node.x = onwards(left.x);
      node.lift = left.lift + rise(node);
    }
  }
  if (!isModel) return;
  for (const node of nodes) {
    if (node.topics && node.parent?.line === node.line) node.lift = node.parent.lift - MODEL_LEVEL;
  }
}
