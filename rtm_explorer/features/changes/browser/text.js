// The untouched text. Marks are drawn by the style sheet, so copying gives the original wording.

import { clamp, html } from "../../../kit/browser/dom.js";
import { lastAtMost, mainOf, truthOf } from "./values.js";

export function textPane(view) {
  const { data, memory } = view;
  const spans = data.text.words.map((word) => html("span", {}, word));
  const spanOf = (token) => spans[token - data.first];
  const tokenOf = new Map(spans.map((span, i) => [span, data.first + i]));
  const values = mainOf(data.curve);
  const full = data.curve.depth ? Math.max(...values, 0.01) : 1;
  data.curve.at.forEach((token, i) => {
    const filtered = data.curve.filtered?.[i] ?? 0;
    if (values[i] < 0.002 && filtered < 0.002) return;
    spanOf(token).className = "shaded";
    spanOf(token).style.cssText = `--value:${values[i]};--shade:${Math.sqrt(values[i] / full)};--filtered:${Math.sqrt(filtered)}`;
  });
  for (const token of truthOf(data).filter(view.holds)) spanOf(token).classList.add("join");
  for (const token of data.guess?.filter(view.holds) ?? []) spanOf(token).classList.add("guessed");

  for (const token of data.text.labels) spanOf(token).classList.add("unspoken");

  const flags = new Map(data.segments.map(({ index }) => [data.edges[index], []]));
  for (const segment of data.segments) flags.get(data.edges[segment.index]).push(segment);
  const speakers = new Map(data.text.speakers);
  const body = html("div", { class: `words${data.unit === "symbol" && data.length < 300 ? " few-symbols" : ""}` });
  spans.forEach((span, i) => {
    const [gap, segments] = [data.text.gaps[i], flags.get(data.first + i) ?? []];
    const speaker = speakers.get(data.first + i);
    if (!segments.length && !speaker) return body.append(gap, span);
    const split = gap.length - data.text.openings[i].length;
    body.append(gap.slice(0, split), ...segments.map((segment) => flag(view, segment)),
      speaker ? html("b", { class: "speaker", "data-name": speaker }) : "", gap.slice(split), span);
  });
  body.append(data.text.gaps.at(-1));
  view.coding?.watch(body, data.coding.place);

  const more = (text, token) => !view.isFile && html("button", { class: "more", onclick: () => view.goTo(token) }, text);
  const element = html("div", {
    class: "text", tabindex: 0, "data-focus": "text", role: "group",
    "aria-label": "The text. Left and right arrows move by word, with Shift by sentence; N and P by boundary. Enter goes to the details, and Escape comes back.",
  }, data.first > 0 && more("Earlier text", data.first - 1), body, data.stop < data.length && more("Later text", data.stop));

  const tokenAtHeight = (height) => {
    let [low, high] = [0, spans.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (spans[middle].offsetTop < height) low = middle + 1;
      else high = middle;
    }
    return data.first + low;
  };
  const scrolled = () => {
    if (view.isGone) return;
    memory.scrollTop = element.scrollTop;
    view.emit("scroll", tokenAtHeight(element.scrollTop - 8), tokenAtHeight(element.scrollTop + element.clientHeight - 8));
  };
  const reveal = (token) => {
    element.scrollTop = spanOf(token).offsetTop - element.clientHeight * 0.45;
    scrolled();
  };
  const marker = (name) => {
    let marked = [];
    return (elements) => {
      for (const one of marked) one.classList.remove(name);
      marked = elements.filter(Boolean);
      for (const one of marked) one.classList.add(name);
    };
  };
  const [markHovered, markSelected, markEnding, markStarting, markLit] = ["hovered", "selected", "ending", "starting", "lit"].map(marker);

  element.onscroll = scrolled;
  element.onpointerover = ({ target }) => tokenOf.has(target) && view.emit("hover", tokenOf.get(target));
  element.onpointerleave = () => view.emit("hover", null);
  element.onclick = ({ target }) => tokenOf.has(target) && view.select(tokenOf.get(target));
  element.onkeydown = (event) => {
    const token = stepFrom(view, memory.selected ?? tokenAtHeight(element.scrollTop), event);
    if (token === undefined || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (view.holds(token)) {
      view.select(token);
      view.emit("hover", token);
    }
    view.goTo(token);
  };
  view.on("hover", (token, uses = []) => {
    markHovered([token !== null && spanOf(token)]);
    markLit(uses.map(spanOf));
  });
  view.on("reveal", reveal);
  view.on("select", () => {
    const [token, chosen] = [memory.selected, view.chosen()];
    markSelected(token === null ? [] : [chosen ? body.querySelector(`[data-index="${chosen.index}"]`) : spanOf(token)]);
    const [ending, starting] = chosen?.evidence ?? [[], []];
    markEnding(ending.flatMap((word) => word.tokens.map(spanOf)));
    markStarting(starting.flatMap((word) => word.tokens.map(spanOf)));
  });
  const look = () => element.classList.toggle("shows-filtered", Boolean(memory.filtered));
  view.on("look", look);
  look();

  return {
    element,
    start(hasMoved) {
      if (hasMoved) return reveal(data.focus);
      element.scrollTop = memory.scrollTop ?? 0;
      scrolled();
    },
  };
}

function flag(view, segment) {
  const token = view.data.edges[segment.index];
  const name = `${segment.index + 1}${segment.accepted && segment.index ? " ✓" : ""}${segment.note ? " ✎" : ""} ${view.nameOf(segment)}`;
  return html("button", {
    class: `flag${segment.accepted ? " accepted" : ""}`, tabindex: -1, "data-token": token, "data-index": segment.index, "data-name": name,
    "aria-label": `Segment ${name}`, style: { "--colour": view.styleOf(segment)?.colour ?? "var(--muted)" },
    onclick: () => view.select(token, segment),
  });
}

function stepFrom({ data, cutToken, chosen }, token, { key, shiftKey }) {
  const along = (stops, way) => stops[way > 0 ? lastAtMost(stops, token) + 1 : lastAtMost(stops, token - 1)];
  const way = { ArrowRight: 1, ArrowLeft: -1 }[key];
  let next = token + way;
  while (way > 0 && chosen() && cutToken(next) === token) next += 1; // These all select the boundary.
  if (way) return (shiftKey ? along(data.text.sentences, way) : null) ?? clamp(next, 0, data.length - 1);
  const jump = { n: 1, p: -1 }[key.toLowerCase()];
  return jump && along(data.edges.slice(0, -1), jump);
}
