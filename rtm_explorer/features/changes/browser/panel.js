// Beside the text: the chosen boundary's evidence and edits, or else the scores or the segments.

import { html, topicBadge } from "../../../kit/browser/dom.js";
import { plural } from "../../../kit/browser/wording.js";
import { hits } from "./hits.js";
import { lastAtMost, position, reading } from "./values.js";

const button = (text, onclick, attributes = {}) => html("button", { onclick, "data-focus": text, ...attributes }, text);

const guessKey = () => html("span", { class: "guess-key" }, "●");
const AGAINST = { joins: "Against the true joins", mine: "Against your boundaries", guess: "Against your guess" };

export function panel(view) {
  const element = html("section", { class: "panel", "aria-label": "Details", tabindex: 0 });
  view.on("select", () => {
    const { data, memory: { selected } } = view;
    const chosen = view.chosen();
    const content = selected === null ? [...(view.isFile && data.guess?.length ? hits(data) : []), ...(data.scores ? scores(view) : contents(view))]
      : chosen ? boundary(view, chosen, selected) : word(view, view.segmentAt(selected), selected);
    element.replaceChildren(...content.filter(Boolean));
  });
  return element;
}

function heading(view, title, ...extras) {
  return html("div", { class: "row heading" }, html("h2", {}, title),
    button("✕", () => view.select(null), { class: "quiet close", "aria-label": "Close" }), extras);
}

function contents(view) {
  const { data } = view;
  const total = data.edges.length - 1;
  const rows = data.segments.map((segment) => {
    const [token, style] = [data.edges[segment.index], view.styleOf(segment)];
    return html("li", {}, html("button", { disabled: view.isFile && !view.holds(token), onclick: () => open(view, token, segment) },
      html("span", { class: "muted number" }, segment.index + 1),
      html("bdi", { class: segment.label ? "own" : "" }, view.nameOf(segment)),
      html("span", { class: "muted" }, segment.index && segment.accepted ? "✓" : "", segment.note ? " ✎" : ""),
      style && topicBadge(style)));
  });
  return [
    html("div", { class: "row heading" }, html("h2", {}, plural(total, "segment")),
      html("span", { class: "spacer" }),
      !view.isFile && button("Accept all", () => view.edit("accept-all"), { class: "quiet", disabled: data.accepted === total - 1 }),
      !view.isFile && button("Clear my edits", () => view.edit("clear"), { class: "quiet", title: "Undo brings them back, after a reload too", disabled: !data.hasEdits })),
    rows.length < total && html("p", { class: "muted" }, `Showing the ${rows.length} around this part of the text.${view.isFile ? "" : " Click Whole text for the others."}`),
    html("ol", { class: "contents" }, rows),
    total === 1 && !data.hasEdits && html("p", { class: "muted" }, "No change of subject stands out.", !view.isFile && " Slide towards Finer, or click a word to add a boundary."),
  ];
}

function open(view, token, segment) {
  if (view.holds(token)) view.select(token, segment);
  view.goTo(token);
}

function word(view, segment, token) {
  const { data } = view;
  const sentence = data.text.sentences[lastAtMost(data.text.sentences, token)];
  const offersSentence = sentence !== view.cutToken(token) && sentence > data.edges[segment.index];
  const next = data.segments.find(({ index }) => index === segment.index + 1);
  return [
    heading(view, html("bdi", {}, data.text.words[token - data.first]), html("span", { class: "muted" }, position(data, token))),
    html("p", {}, `In segment ${segment.index + 1}; ${reading(data, token)}.`),
    !view.isFile && html("div", { class: "choices" },
      offersSentence && button("Add a boundary before this sentence", () => view.add(sentence), { class: "primary" }),
      button(`Add a boundary before this ${data.unit}`, () => view.add(token), { class: offersSentence ? "" : "primary" }),
      segment.index > 0 && view.holds(data.edges[segment.index]) && button("Move the previous boundary here", () => view.move(segment, token)),
      next && button("Move the next boundary here", () => view.move(next, token))),
  ];
}

function boundary(view, segment, token) {
  const { data } = view;
  const { index } = segment;
  const about = view.about(segment);
  const step = (text, label, to) =>
    button(text, () => open(view, data.edges[to], data.segments.find((other) => other.index === to)), {
      class: "quiet", "aria-label": label, title: label, disabled: !(view.isFile ? view.holds(data.edges[to]) : data.edges[to] < data.length),
    });
  const steps = [step("‹", "Previous boundary", index - 1), step("›", "Next boundary", index + 1)];
  const label = view.isFile ? html("bdi", { class: "name" }, view.nameOf(segment)) : view.field("label", about, { label: "Label", value: segment.label, placeholder: `Label: ${segment.keywords}` });
  const note = !view.isFile && view.field("note", about, { label: "Note", value: segment.note, placeholder: "Note", isLong: true });
  const top = heading(view, `Segment ${index + 1}`, ...steps, label);
  const codes = view.coding && html("div", { class: "row", style: { "flex-wrap": "wrap" } },
    view.coding.button(view.placeOf(segment), "Code this segment"), view.coding.undoButton());
  if (!index) return [top, note, codes, html("p", { class: "muted" }, "The text starts here.")];

  const { sentences } = data.text;
  const shift = (text, target) => button(text, () => view.move(segment, target), {
    title: "Move the boundary by one sentence", disabled: !(target > data.edges[index - 1] && target < data.edges[index + 1]),
  });
  const isFromOtherMethod = !segment.accepted && data.keptMethod && data.keptMethod !== data.method;
  const verdict = reading(data, token);
  return [
    top,
    note,
    codes,
    !view.isFile && html("div", { class: "row edits" },
      button(segment.accepted ? "Accepted ✓" : "Accept", () => view.edit("accept", about), { class: "primary", disabled: segment.accepted }),
      shift("← Earlier", sentences[lastAtMost(sentences, token - 1)]), shift("Later →", sentences[lastAtMost(sentences, token) + 1]),
      button("Delete", () => view.edit("delete", about))),
    html("p", { class: "verdict" }, html("b", {}, "Why here? "),
      isFromOtherMethod && `“${data.methodTitles[data.keptMethod]}” suggested it. Now: `,
      isFromOtherMethod ? verdict : verdict[0].toUpperCase() + verdict.slice(1), ".",
      segment.reasons?.length > 0 && ` For it: ${segment.reasons.join("; ")}.`,
      segment.reasons?.length === 0 && " No single clue stands out."),
    segment.evidence && evidence(view, segment),
  ];
}

function evidence(view, { evidence: sides, index }) {
  const most = Math.max(...sides.flat().map(({ weight }) => weight));
  const column = (words, name, title) => html("div", { class: name },
    html("h3", { title: "The five strongest, at most" }, title),
    words.length ? words.map(({ word: text, before, after, weight, tokens }) =>
      html("div", {
        class: "clue", style: { "--share": `${(100 * weight) / most}%` },
        title: `${before} in segment ${index}, ${after} in segment ${index + 1}: ${weight.toFixed(1)} nats of evidence`,
        onpointerenter: () => view.emit("hover", null, tokens), onpointerleave: () => view.emit("hover", null),
      }, html("bdi", {}, text), html("span", { class: "uses" }, `${before} → ${after}`)))
      : html("p", { class: "muted" }, "No word stands out."));
  return html("div", { class: "evidence" }, column(sides[0], "ending", "Words that fade"), column(sides[1], "starting", "Words that arrive"));
}

function scores(view) {
  const { method, scores: { rows, truth, against, tolerance } } = view.data;
  const scored = rows.filter((row) => row.segments);
  const cell = (row, name, pick) => html("td", { class: row[name] === pick(...scored.map((other) => other[name])) ? "best" : "" },
    (100 * row[name]).toFixed(0));
  const head = (text, title) => html("th", { title }, text);
  return [
    html("div", { class: "row heading" }, html("h2", {}, AGAINST[against]),
      html("span", { class: "muted" }, against === "guess" ? guessKey() : html("span", { class: "truth-key" }, "▲"), ` ${truth.length + 1} segments`)),
    against === "guess" && html("p", {}, "The truth is not known: this is agreement, not accuracy."),
    html("table", { class: "scores" },
      html("tr", {}, head("Method"), head("Segments"), head("Pk ↓", "How often two sentences are wrongly put together or apart"),
        head("WD ↓", "WindowDiff: how often a window holds the wrong number of boundaries"), head("F1 ↑", `Boundaries found to within ${tolerance}`)),
      rows.map((row) => html("tr", { class: row.isGuess ? "own" : row.name === method ? "current" : "" },
        html("th", {}, row.isGuess && [guessKey(), " "], row.name && !view.isFile ? button(row.title, () => view.act("method", { name: row.name }), { class: "quiet" }) : row.title),
        row.segments
          ? [html("td", {}, row.segments), cell(row, "pk", Math.min), cell(row, "window_diff", Math.min), cell(row, "f1", Math.max)]
          : html("td", { colspan: 4, class: "muted" }, "not run yet")))),
    html("p", { class: "muted" }, `In %. Pk, WD: errors. F1: hits within ${tolerance}.`),
  ];
}
