// The text as tiles. Tiles that a rule joins slide together, and a tree grows over them.
//
// Every token keeps its own slot throughout, so a merge never moves the rest of the text.

import { html, setAll, svg } from "../../../kit/browser/dom.js";
import { flow, isRightToLeft, measured, ruler, wording } from "../../../kit/browser/flow.js";

const SIZES = [64, 48, 38, 30, 24, 20, 17];
const ROOMY = 30;
// In ems.
const GAP = 0.85, PAD = 0.27, TILE = 1.5, LEVEL = 0.5, MOST_LEVELS = 4, LEADING = 0.3, BARRIER_WIDTH = 0.7;
const BARRIER = -1;

export function stage({ nWords, joiner }, onRule) {
  const figure = svg("svg", { class: "tiles", role: "img" });
  const element = html("div", { class: "stage", tabindex: 0, role: "group", "aria-label": "The text" }, figure);
  let passage, tokens, size, badgeSize, lines, toPixels, symbols = [];

  /** The symbols that stand once `step` rules are made. `visit` sees each merge on the way. */
  function symbolsAt(step, leafX = () => 0, visit = () => {}) {
    const ends = tokens.map((_, i) => ({ first: i, last: i, id: passage.words[i], height: 0, x: leafX(i) }));
    const gaps = tokens.map((_, i) => i).filter((i) => i > 0 && passage.joins[i] > 0 && passage.joins[i] <= step);
    for (const gap of gaps.sort((a, b) => passage.joins[a] - passage.joins[b])) {
      const [left, right] = [ends[gap - 1], ends[gap]];
      const rule = passage.joins[gap];
      const sharesLine = tokens[left.first].line === tokens[right.first].line;
      ends[left.first] = ends[right.last] = {
        first: left.first, last: right.last, id: nWords + rule - 1, rule, gap, left, right, sharesLine,
        height: Math.max(left.height, sharesLine ? right.height : 0) + 1,
        x: sharesLine ? (left.x + right.x) / 2 : left.x,
      };
      visit(ends[left.first]);
    }
    const standing = [];
    for (let i = 0; i < tokens.length; i = ends[i].last + 1) standing.push(ends[i]);
    return standing;
  }

  /** Lines at this font size, each with room for the trees that will grow on it. */
  function arrange(candidate) {
    size = candidate;
    badgeSize = Math.max(11, size * 0.42);
    const { nLines, lastWidth } = flow(tokens, passage.joins, element.clientWidth / size - 0.4, GAP);
    lines = Array.from({ length: nLines }, () => ({ levels: 0 }));
    symbolsAt(Infinity, undefined, (node) => {
      const line = lines[tokens[node.first].line];
      line.levels = Math.max(line.levels, node.height);
    });
    let y = 4;
    for (const line of lines) {
      const room = Math.min(line.levels, MOST_LEVELS) * LEVEL * size * (size > ROOMY ? 1.6 : 1);
      line.rise = room / Math.max(line.levels, 1);
      line.top = y + room + (line.levels ? badgeSize * 0.7 : 0);
      y = line.top + (TILE + LEADING) * size;
    }
    return { height: y, indent: nLines === 1 ? (element.clientWidth - lastWidth * size) / 2 : 0.2 * size };
  }

  function load(wanted) {
    passage = wanted;
    tokens = measured(passage, ruler(element), 0.55);
    // A barrier that no punctuation or missing word accounts for, such as a space between characters.
    tokens.forEach((token, i) => {
      const isPlain = i > 0 && !token.before && !tokens[i - 1].after && Math.min(passage.words[i - 1], passage.words[i]) >= 0;
      token.hasBarrier = isPlain && passage.joins[i] === BARRIER;
      if (token.hasBarrier) token.lead = BARRIER_WIDTH;
    });
    let layout;
    for (const candidate of SIZES) if ((layout = arrange(candidate)).height <= element.clientHeight) break;
    const width = element.clientWidth, direction = isRightToLeft(passage.texts) ? -1 : 1;
    const spare = Math.max(0, element.clientHeight - layout.height);
    for (const line of lines) line.top += spare / 2;
    toPixels = (x) => (direction > 0 ? layout.indent + x * size : width - layout.indent - x * size);
    setAll(figure, { width, height: Math.floor(layout.height + spare), "font-size": size });
    tokens.forEach((token, i) => {
      const isRemoved = passage.words[i] < 0;
      const x = toPixels(token.x - token.core / 2 - (token.lead + GAP) / 2);
      Object.assign(token, {
        tile: svg("rect", { class: "tile", y: lines[token.line].top, height: TILE * size, rx: size * 0.25, onclick: () => press(i) }),
        label: svg("g", { class: isRemoved ? "token removed" : "token" }, wording(token, size, direction, PAD * 0.9)),
        branch: passage.joins[i] > 0 && svg("path", { class: "branch" }),
        barrier: token.hasBarrier && svg("path", { class: "barrier", d: `M${x},${lines[token.line].top}v${TILE * size}` }),
      });
    });
    const layer = (name) => svg("g", {}, tokens.map((token) => token[name]));
    figure.replaceChildren(layer("barrier"), layer("branch"), layer("tile"), layer("label"), svg("g"));
    element.scrollTop = 0;
  }

  function press(token) {
    const { rule } = symbols.find(({ last }) => last >= token);
    if (rule) onRule(rule);
  }

  /** Draws a symbol's tokens closer, line by line. Returns each line's part as [first, last]. */
  function gather({ first, last }) {
    const parts = [];
    for (let i = first; i <= last; i++) {
      if (i === first || tokens[i].line !== tokens[i - 1].line) parts.push([i, i]);
      parts.at(-1)[1] = i;
    }
    const closing = GAP - (joiner ? 0.32 : 0.1);
    for (const [from, to] of parts) {
      for (let i = from; i <= to; i++) tokens[i].now = tokens[i].x + closing * ((from + to) / 2 - i);
    }
    return parts;
  }

  /** The text after `step`. `pair` is picked out where it stands, and rule `fresh` where it was made. */
  function draw({ step, pair, fresh }) {
    symbols = symbolsAt(step);
    const marked = new Set(symbols.filter(({ rule }) => rule && rule === fresh));
    for (let k = 1; pair && k < symbols.length; k++) {
      const [left, right] = [symbols[k - 1], symbols[k]];
      const isPair = left.id === pair[0] && right.id === pair[1] && passage.joins[right.first] !== BARRIER;
      if (isPair && !marked.has(left)) marked.add(left).add(right);
    }
    for (const symbol of symbols) {
      const kind = marked.has(symbol) ? "marked" : symbol.rule ? "phrase" : symbol.id < 0 ? "absent" : "single";
      for (const [from, to] of gather(symbol)) {
        for (let i = from; i <= to; i++) {
          const token = tokens[i], end = tokens[i === from ? to : i];
          const edges = [token.now - token.core / 2 - PAD, end.now + end.core / 2 + PAD].map(toPixels);
          setAll(token.tile, {
            x: Math.min(...edges), width: Math.abs(edges[1] - edges[0]),
            class: `tile ${i === from ? kind : "absent"}`, "data-symbol": i === symbol.first ? symbol.id : "",
          });
          token.label.style.transform = `translate(${toPixels(token.now)}px, ${lines[token.line].top + (TILE * size) / 2}px)`;
          if (token.branch) token.branch.setAttribute("class", "branch absent");
        }
      }
    }
    const spoken = ({ first, last, rule }) => {
      const words = passage.texts.slice(first, last + 1).join(joiner);
      return rule ? `(R${rule}: ${words})` : words;
    };
    figure.ariaLabel = `With its merges so far: ${symbols.map(spoken).join(" ")}`;
    const nodes = [];
    const roots = symbolsAt(step, (i) => toPixels(tokens[i].now), (node) => nodes.push(node));
    for (const node of nodes) branch(node, fresh);
    const named = size > ROOMY ? nodes : roots.filter(({ rule }) => rule);
    figure.lastChild.replaceChildren(...named.map((node) => badge(node, fresh)));
    return [...marked].map(({ first }) => lines[tokens[first].line].top);
  }

  function top(node) {
    const line = lines[tokens[node.first].line];
    return line.top - node.height * line.rise;
  }

  /** Where a branch leaves for the next line. */
  function lineEnd(token) {
    const last = tokens.findLast(({ line }) => line === tokens[token].line);
    return last.x + last.core / 2 + GAP / 2;
  }

  function branch(node, fresh) {
    const { left, right, sharesLine } = node;
    const [endX, endY] = sharesLine ? [right.x, top(right)] : [toPixels(lineEnd(left.first)), top(node)];
    setAll(tokens[node.gap].branch, {
      d: `M${left.x},${top(left)}V${top(node)}H${endX}V${endY}`,
      class: node.rule === fresh ? "branch marked" : "branch",
    });
  }

  function badge(node, fresh) {
    const text = `R${node.rule}`, width = (text.length * 0.56 + 0.6) * badgeSize;
    return svg("g", {
      class: node.rule === fresh ? "badge marked" : "badge", "font-size": badgeSize,
      transform: `translate(${node.x},${top(node) - 1})`, onclick: () => onRule(node.rule),
    }, svg("rect", { x: -width / 2, y: -0.6 * badgeSize, width, height: 1.2 * badgeSize, rx: 0.6 * badgeSize }), svg("text", {}, text));
  }

  /** Scrolls to where most of the marked lines are, unless as many are in view already. */
  function reveal(tops) {
    const inView = (from) => tops.filter((y) => y >= from + size && y + 2 * size <= from + element.clientHeight).length;
    const choices = tops.map((y) => Math.max(0, y - 3.5 * size));
    const best = choices.reduce((a, b) => (inView(b) > inView(a) ? b : a), element.scrollTop);
    element.scrollTo({ top: best, behavior: element.classList.contains("moving") ? "smooth" : "instant" });
  }

  /** `duration` is in milliseconds. With `isQuiet`, the view does not scroll. */
  function show(wanted, state, { duration = 0, isQuiet = false } = {}) {
    if (!element.clientWidth) return;
    const isNew = wanted !== passage;
    element.classList.toggle("moving", duration > 0 && !isNew);
    element.style.setProperty("--duration", `${duration}ms`);
    if (isNew) load(wanted);
    const tops = draw(state);
    if (!isQuiet) reveal(tops);
  }

  return { element, figure, show, forget: () => (passage = undefined) };
}
