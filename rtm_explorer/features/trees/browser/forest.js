// The trees over the words. Elements are made once and then moved, so that a change of view glides.

import { html, setAll, svg } from "../../../kit/browser/dom.js";
import { ruler, wording } from "../../../kit/browser/flow.js";
import { topicKey } from "../../../kit/browser/sheet.js";
import { percent } from "../../../kit/browser/wording.js";
import { RADIUS, layout } from "./layout.js";

const LEGEND_FONT = 14, LEGEND_ROW = 24, MOST_IN_LEGEND = 12;
// A node is drawn with a radius of 10 and then scaled.
const RING = 8.3, CORE = 6.1, RING_GAP = 0.015;
const UNKNOWN = { number: "?", title: "to be guessed", colour: "transparent", ink: "var(--ink)" };

export function forest(data, nodes, { onPick, onHover }) {
  const { styles, ldaStyles } = data;
  const figure = svg("svg", { role: "group", "aria-label": "Parse trees over the passage. Left and right arrows go from node to node, up to its parent, down to its child." });
  const element = html("div", { class: "forest" }, figure);
  const [legend, edges, words, marks] = Array.from({ length: 4 }, () => svg("g"));
  const leaves = new Map(nodes.filter((node) => !node.left).map((node) => [node.first, node]));
  let placed;

  for (const node of nodes) {
    const edge = (name) => edges.appendChild(svg("path", { class: `edge ${name} ${node.topics ? "" : "faint"}` }));
    node.incoming = edge(node.role);
    if (!node.topics) continue;
    if (!node.left) node.emission = edge("emission");
    node.mark = marks.appendChild(svg("g", {
      class: "node", role: "button", tabindex: -1, "data-node": node.index,
      onclick: () => onPick(node), onpointerenter: () => onHover(node), onpointerleave: () => onHover(),
    }));
  }
  legend.classList.add("mix");
  figure.append(legend, edges, words, marks);

  const topicOf = (node, { isJoint }) => (isJoint ? node.best : node.topics[0]);

  function drawMark(node, view) {
    const { number, title, colour, ink } = view.hides(node) ? UNKNOWN : styles[topicOf(node, view)];
    const shares = view.hides(node) ? [] : node.numbers.at(-1);
    let turned = 0;
    const arcs = node.topics.map((topic, i) => {
      const from = turned;
      turned += shares[i];
      return shares[i] > RING_GAP && svg("circle", {
        class: "ring", r: RING, pathLength: 1, stroke: styles[topic].colour, transform: "rotate(-90)",
        "stroke-dasharray": `0 ${from} ${shares[i] > 1 - RING_GAP ? 1 : shares[i] - RING_GAP} 1`,
      });
    });
    const words = data.texts.slice(node.first, node.first + node.length).join(data.joiner);
    node.mark.setAttribute("aria-label", `${words}: ${title}`);
    node.mark.style.transform = `translate(${node.x}px, ${node.y}px) scale(${(RADIUS * placed.size) / 10})`;
    node.mark.replaceChildren(...[
      svg("circle", { class: "halo", r: 11.4 }), svg("circle", { class: "ring rest", r: RING }), ...arcs,
      svg("circle", { r: CORE, fill: colour }),
      svg("text", { style: { fill: ink }, "font-size": number > 99 ? 6 : number > 9 ? 9 : 10.5 }, number),
      view.isModel && node.role === "root" && svg("text", { class: "theta", x: -6 * placed.direction, y: -18 }, "θ"),
    ].filter(Boolean));
  }

  /** Every edge has the same path commands, so that one shape can turn into another. */
  function arrow(edge, [x1, y1], [x2, y2], { short = 0, hasHead = false } = {}) {
    const length = Math.hypot(x2 - x1, y2 - y1) || 1, [dx, dy] = [(x2 - x1) / length, (y2 - y1) / length];
    const [x, y, head] = [x2 - dx * short, y2 - dy * short, hasHead ? placed.size * 0.25 : 0];
    const barb = (side) => `${x - head * (dx + side * dy * 0.65)},${y - head * (dy - side * dx * 0.65)}`;
    edge.setAttribute("d", `M${x1},${y1}L${x},${y}M${barb(1)}L${x},${y}L${barb(-1)}`);
  }

  function drawEdges(node, view) {
    const { size, lines } = placed, at = [node.x, node.y];
    const hasHead = view.isModel && Boolean(node.topics), short = node.topics ? RADIUS * size : 0;
    const source = hasHead && node.role === "right" ? node.parent?.left : node.parent;
    const isRootArrow = hasHead && node.role === "root";
    const stub = node.role === "root" && !isRootArrow ? at : [node.x, node.y - short - 0.8 * size];
    arrow(node.incoming, source ? [source.x, source.y] : stub, at, { short: stub === at ? 0 : short, hasHead });
    node.incoming.classList.toggle("far", node.role !== "root" && source?.line !== node.line);
    node.incoming.classList.toggle("none", stub === at);
    node.incoming.dataset.from = source?.index ?? "";
    node.incoming.dataset.to = node.index;
    if (node.emission) arrow(node.emission, at, [node.x, lines[node.line].y - 0.62 * size], { hasHead });
  }

  function drawWord(token, i, view) {
    const { size, direction, lines } = placed, leaf = leaves.get(i);
    const topic = leaf?.topics && !leaf.isSilent ? topicOf(leaf, view) : undefined;
    const isHidden = leaf && view.hides(leaf);
    const width = (token.core + 0.2) * size;
    return svg("g", {
      class: `token ${data.words[i] < 0 ? "removed" : topic === undefined ? "plain" : ""}`, "data-token": i,
      transform: `translate(${token.at},${lines[token.line].y})`, onclick: leaf && (() => onPick(leaf)),
    },
    svg("rect", { class: "wash", x: -width / 2, y: -0.6 * size, width, height: 1.2 * size, rx: 0.2 * size, fill: (!isHidden && styles[topic]?.colour) || "transparent" }),
    svg("path", { class: "underline", d: `M${-width / 2},${0.6 * size}h${width}` }),
    wording(token, size, direction, 0.12), view.showsLda && !isHidden && data.lda[i] && ldaTag(data.lda[i], topic));
  }

  /** LDA's topic for a word, over a bar as long as its probability. */
  function ldaTag([topic, probability], rtmTopic) {
    const { number, title, colour, ink } = ldaStyles[topic], unit = placed.size;
    const differs = data.sharesNumbers && rtmTopic !== undefined && rtmTopic !== topic;
    const box = { x: -0.6 * unit, width: 1.2 * unit };
    return svg("g", { class: "lda", "font-size": 0.66 * unit, transform: `translate(0,${1.2 * unit})` },
      svg("title", {}, `LDA: ${title} (${percent(probability)})`),
      svg("rect", { ...box, y: -0.38 * unit, height: 0.76 * unit, rx: 2, fill: colour }),
      svg("rect", { ...box, class: "rest", y: 0.46 * unit, height: 0.14 * unit }),
      svg("rect", { ...box, width: box.width * probability, y: 0.46 * unit, height: 0.14 * unit, fill: colour }),
      svg("text", { class: "number", style: { fill: ink } }, number),
      differs && svg("text", { class: "differs", x: 0.95 * unit }, "≠"));
  }

  /** The topics on show with their shares of the passage. Returns the height that it took. */
  function drawLegend(view, width, { ems, fit }) {
    const used = new Set(nodes.filter((node) => node.topics).map((node) => topicOf(node, view)));
    const every = [...used].filter((topic) => !styles[topic].hidden).sort((a, b) => data.mix[b] - data.mix[a]);
    const topics = every.slice(0, MOST_IN_LEGEND);
    let [x, row] = [62, 0];
    const entries = topics.map((topic) => {
      const { number, name, colour, ink } = styles[topic], label = fit(name, 14);
      const share = percent(data.mix[topic]), nameAt = 28 + ems(share) * LEGEND_FONT;
      const own = nameAt + ems(label) * LEGEND_FONT + 16;
      if (x + own > width) [x, row] = [62, row + 1];
      x += own + 4;
      return svg("g", {
        class: "key", transform: `translate(${x - own - 4},${(row + 0.7) * LEGEND_ROW})`,
        onpointerenter: () => spotlight((node) => topicOf(node, view) === topic), onpointerleave: () => spotlight(() => true),
      },
      svg("circle", { cx: 9, r: 9, fill: colour }), svg("text", { class: "number", x: 9, style: { fill: ink } }, number),
      svg("text", { class: "share", x: 22 }, share), svg("text", { class: "name", x: nameAt }, label));
    });
    if (every.length > topics.length) {
      if (x + 80 > width) [x, row] = [62, row + 1];
      entries.push(svg("text", { class: "margin", x, y: (row + 0.7) * LEGEND_ROW }, `and ${every.length - topics.length} more`));
    }
    legend.style.visibility = view.hidesMix ? "hidden" : "";
    legend.setAttribute("font-size", LEGEND_FONT);
    legend.replaceChildren(svg("text", { class: "margin", x: 10, y: 0.7 * LEGEND_ROW }, "Mix θ"), ...entries);
    return (row + 1.5) * LEGEND_ROW;
  }

  function spotlight(isLit) {
    for (const node of nodes) node.mark?.classList.toggle("dim", !isLit(node));
  }

  function draw(view) {
    const { clientWidth: width, clientHeight: height } = element, measure = ruler(element);
    placed = layout(data, nodes, measure, { width, height, top: drawLegend(view, width, measure), ...view });
    setAll(figure, { width, height: placed.height, "font-size": placed.size, class: view.isModel ? "model" : "parse" });
    const x = placed.direction > 0 ? 10 : width - 34;
    const captions = placed.lines.map(({ y }) => svg("text", { class: "margin", x, y: y + 1.2 * placed.size }, "LDA"));
    words.replaceChildren(...placed.tokens.map((token, i) => drawWord(token, i, view)), ...(view.showsLda ? captions : []));
    for (const node of nodes) {
      drawEdges(node, view);
      if (node.mark) drawMark(node, view);
    }
  }

  /** Marks a node, the words beneath it, and the edges by which its topic came from the root. */
  function pick(chosen) {
    const path = new Set();
    for (let node = chosen; node; node = nodes[node.incoming.dataset.from]) path.add(node);
    const tabStop = chosen.mark ? chosen : nodes.find((node) => node.mark);
    for (const node of nodes) {
      node.incoming.classList.toggle("chosen", path.has(node));
      node.mark?.classList.toggle("chosen", node === chosen);
      node.mark?.setAttribute("tabindex", node === tabStop ? 0 : -1);
    }
    words.querySelectorAll(".token").forEach((token, i) =>
      token.classList.toggle("chosen", i >= chosen.first && i < chosen.first + chosen.length));
  }

  function reveal(node) {
    const [top, bottom] = [node.y - 2 * placed.size, placed.lines[node.line].y + 2.2 * placed.size];
    if (top < element.scrollTop || bottom > element.scrollTop + element.clientHeight) {
      element.scrollTop = Math.min(top, (top + bottom - element.clientHeight) / 2);
    }
  }

  /** Every topic on show, for a saved copy. */
  function key(view) {
    const own = nodes.filter((node) => node.topics && !view.hides(node)).map((node) => topicOf(node, view));
    const byLda = view.showsLda ? data.lda.filter((said, i) => said && !(leaves.has(i) && view.hides(leaves.get(i)))).map(([topic]) => topic) : [];
    const withShare = (topic) => ({ ...styles[topic], name: styles[topic].name + (styles[topic].hidden ? "" : ` (${percent(data.mix[topic])})`) });
    const ldaOnly = byLda.filter((topic) => !(data.sharesNumbers && own.includes(topic) && styles[topic].name === ldaStyles[topic].name));
    return [...topicKey(own.map(withShare)), ...topicKey(ldaOnly.map((topic) => ({ ...ldaStyles[topic], name: `LDA: ${ldaStyles[topic].name}` })))];
  }

  return { element, figure, draw, pick, reveal, key };
}
