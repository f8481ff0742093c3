// A strip for each document, a tile for each segment, and a legend that picks out one topic.
// With a `reader`, the key of a container, the colours are subjects and the legend also opens one there.

import { clamp, html, scrollPageTo, svg, topicBadge } from "../../../kit/browser/dom.js";
import { buttonList } from "../../../kit/browser/focus.js";
import { saveButtons } from "../../../kit/browser/save.js";
import { topicKey } from "../../../kit/browser/sheet.js";
import { count, plural } from "../../../kit/browser/wording.js";
import { NEUTRAL, lastAtMost } from "./values.js";

const [LEFT, NAME_HEIGHT, TALLEST_ROW, MOST_NAMED_ON_PAPER] = [150, 15, 34, 200];

export default function draw(root, { edges, labels, sizes: words, unit, topics, styles, names, shortNames, starts, corrected, reader }, { send, memory }) {
  const figure = svg("svg", { tabindex: 0, role: "application", "aria-label": "Segments of every document. Arrow keys move, and Enter opens." });
  const frame = html("div", { class: "strips" }, figure);
  const readout = html("output", {});
  const outline = svg("rect", { class: "outline", visibility: "hidden" });
  const sizes = names.map((_, row) => starts[row + 1] - starts[row]);
  const longest = Math.max(...sizes);
  const rowOf = (segment) => lastAtMost(starts, edges[segment]);
  let [width, height, current] = [0, 0, null];
  const span = (row) => (memory.toScale ? longest : sizes[row]);
  const x = (row, token) => LEFT + ((token - starts[row]) / span(row)) * (width - LEFT - 2);
  const isAligned = () => reader && memory.aligned;
  const columns = [...new Set(topics)].sort((a, b) => (a < 0) - (b < 0) || a - b);
  const [cells, fullest] = [new Map(), new Map()];
  const before = topics.map((topic, segment) => {
    const cell = `${rowOf(segment)} ${topic}`;
    const filled = cells.get(cell) ?? 0;
    cells.set(cell, filled + words[segment]);
    fullest.set(topic, Math.max(fullest.get(topic) ?? 1, cells.get(cell)));
    return filled;
  });
  const inColumn = (segment, filled) =>
    LEFT + ((columns.indexOf(topics[segment]) + (0.97 * filled) / fullest.get(topics[segment])) / columns.length) * (width - LEFT - 2);
  const tileOf = (segment) => {
    const row = rowOf(segment);
    const [from, to] = isAligned()
      ? [inColumn(segment, before[segment]), inColumn(segment, before[segment] + words[segment])]
      : [x(row, edges[segment]), x(row, edges[segment + 1])];
    const gap = height > 5 ? 1.5 : 0;
    return { x: from, y: row * height + 1, width: Math.max(to - from - (gap || 0.6), 0.4), height: height - gap };
  };

  function render(isTall = memory.tall) {
    width = frame.clientWidth;
    height = isTall ? 20 : clamp(Math.floor((frame.clientHeight - 6) / names.length), 2, TALLEST_ROW);
    const layers = new Map();
    topics.forEach((topic, segment) => {
      if (!layers.has(topic)) layers.set(topic, { d: [], texts: [] });
      const [tile, layer, style] = [tileOf(segment), layers.get(topic), styles[topic]];
      layer.d.push(`M${tile.x.toFixed(1)},${tile.y}h${tile.width.toFixed(1)}v${tile.height}h${-tile.width.toFixed(1)}z`);
      if (height < NAME_HEIGHT || tile.width < 18) return;
      const letters = [...`${style ? `${style.number} ` : ""}${labels[segment]}`];
      const room = Math.floor((tile.width - 6) / (/[\u2e80-\ud7ff]/.test(labels[segment]) ? 13 : 6.6));
      const text = letters.length <= room ? letters.join("") : room > 7 ? `${letters.slice(0, room - 1).join("")}…` : style?.number;
      layer.texts.push(svg("text", { x: tile.x + 3, y: tile.y + tile.height / 2 + 4, style: { fill: style?.ink ?? "#000" } }, text));
    });
    const every = Math.ceil(NAME_HEIGHT / height);
    figure.setAttribute("width", width);
    figure.setAttribute("height", names.length * height + 2);
    figure.replaceChildren(
      svg("g", {}, names.map((name, row) => row % every === 0 &&
        svg("text", { class: "name", x: LEFT - 6, y: Math.max((row + 0.5) * height + 5, 11) }, shortNames[row], svg("title", {}, name)))),
      ...[...layers].map(([topic, { d, texts }]) =>
        svg("g", { "data-topic": topic }, svg("path", { d: d.join(""), fill: styles[topic]?.colour ?? NEUTRAL }), texts)),
      outline);
    pickOut(memory.topic);
    point(null);
  }

  function point(segment) {
    current = segment;
    outline.setAttribute("visibility", segment === null ? "hidden" : "visible");
    if (segment === null) {
      const kept = corrected ? ` (${plural(corrected, "document")} kept as corrected)` : "";
      const unnamed = height < NAME_HEIGHT ? ` One row in ${Math.ceil(NAME_HEIGHT / height)} is named; Tall rows names all.` : "";
      const hint = `${plural(labels.length, "segment")} in ${plural(names.length, "document")}${kept}. Click one to read it.${unnamed}`;
      return readout.replaceChildren(html("span", { class: "muted" }, hint));
    }
    for (const [name, value] of Object.entries(tileOf(segment))) outline.setAttribute(name, value);
    const style = styles[topics[segment]];
    readout.replaceChildren(html("bdi", {}, names[rowOf(segment)]), ": ", html("b", {}, html("bdi", {}, labels[segment])),
      ` · ${plural(words[segment], unit)} `, style ? topicBadge(style) : "");
  }

  // Thin rows have no numbers, so in greyscale they say nothing. The copy is made before the microtask.
  function onPaper() {
    render(memory.tall || (height < NAME_HEIGHT && names.length <= MOST_NAMED_ON_PAPER));
    queueMicrotask(() => render());
    return figure;
  }

  function caption() {
    const scale = memory.toScale ? `to scale, where the longest has ${plural(longest, unit)}` : "from 0% to 100% of its length";
    const colouring = reader ? "subject" : "main topic";
    const strip = isAligned() ? "with a column for each subject, as wide as its longest treatment" : scale;
    return {
      title: `${plural(labels.length, "segment")} in ${plural(names.length, "document")}, by ${colouring}`,
      key: topicKey(topics.flatMap((topic) => styles[topic] ?? [])),
      notes: [`A strip is a document, ${strip}. A tile is a segment, numbered for its ${colouring} where there is room.`,
        height < NAME_HEIGHT && `One row in ${Math.ceil(NAME_HEIGHT / height)} is named.`],
    };
  }

  function pickOut(topic) {
    for (const layer of figure.querySelectorAll("[data-topic]")) {
      layer.setAttribute("opacity", topic == null || Number(layer.dataset.topic) === topic ? 1 : 0.12);
    }
    for (const [index, entry] of entries) entry.setAttribute("aria-pressed", index === memory.topic);
  }

  function segmentAt(row, share) {
    if (isAligned()) {
      const at = LEFT + share * (width - LEFT - 2);
      for (let segment = lastAtMost(edges, starts[row]); edges[segment] < starts[row + 1]; segment++) {
        const tile = tileOf(segment);
        if (at >= tile.x && at <= tile.x + tile.width) return segment;
      }
      return null;
    }
    const token = starts[row] + Math.floor(share * span(row));
    return share >= 0 && token < starts[row + 1] ? lastAtMost(edges, token) : null;
  }

  figure.onpointermove = figure.onpointerdown = ({ clientX, clientY }) => {
    const box = figure.getBoundingClientRect();
    const row = clamp(Math.floor((clientY - box.top - 1) / height), 0, names.length - 1);
    point(segmentAt(row, (clientX - box.left - LEFT) / (width - LEFT - 2)));
  };
  figure.onpointerleave = ({ pointerType }) => pointerType !== "touch" && point(null); // A finger leaves before its click.
  figure.onclick = () => current !== null && send(edges[current]);
  figure.onkeydown = (event) => {
    if (event.key === "Enter") return figure.onclick();
    const row = rowOf(current ?? 0);
    const target = {
      ArrowRight: (current ?? -1) + 1, ArrowLeft: current - 1,
      ArrowDown: lastAtMost(edges, starts[row + 1]), ArrowUp: lastAtMost(edges, starts[row] - 1),
    }[event.key];
    if (target === undefined) return;
    event.preventDefault();
    point(clamp(target, 0, labels.length - 1));
    outline.scrollIntoView({ block: "nearest" });
  };

  const totals = styles.map(() => 0);
  for (const topic of topics) if (topic >= 0) totals[topic] += 1;
  if (reader || !totals[memory.topic]) memory.topic = null;
  const entries = [...styles.entries()].filter(([index]) => totals[index]).map(([index, style]) => [index,
    html("button", {
      onpointerenter: () => pickOut(index), onpointerleave: () => pickOut(memory.topic),
      onclick: () => {
        if (!reader) return pickOut((memory.topic = memory.topic === index ? null : index));
        send({ subject: index });
        scrollPageTo(reader);
      },
    }, topicBadge(style), html("bdi", {}, style.name), html("span", { class: "total" }, count(totals[index])))]);
  const toggle = (text, name) => html("label", { class: "row muted" },
    html("input", { type: "checkbox", checked: memory[name], onchange: ({ target }) => ((memory[name] = target.checked), render()) }), text);

  root.append(
    html("div", { class: "row bar" }, readout, reader && toggle("Align subjects", "aligned"), toggle("True lengths", "toScale"), toggle("Tall rows", "tall"), saveButtons("segments", onPaper, caption)),
    html("div", { class: reader ? "body subjects" : "body", style: { "--tallest": `${names.length * TALLEST_ROW + 8}px`, "--entries": entries.length } }, frame, html("div", { class: "legend", ...buttonList(reader ? "Subjects. Press one to read it." : "Topics") }, entries.map(([, entry]) => entry))));
  const resizing = new ResizeObserver(() => frame.clientWidth !== width && render());
  resizing.observe(frame);
  return () => resizing.disconnect();
}
