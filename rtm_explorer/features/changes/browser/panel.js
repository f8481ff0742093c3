// Beside the text: the chosen boundary's evidence and edits, or else the scores or the segments.

import { html, topicBadge } from "../../../kit/browser/dom.js";
import { count, plural } from "../../../kit/browser/wording.js";
import { lastAtMost, reading } from "./values.js";

const button = (text, onclick, attributes = {}) => html("button", { onclick, "data-focus": text, ...attributes }, text);

export function panel(view) {
  const element = html("section", { class: "panel", "aria-label": "Details" });
  view.on("select", () => {
    const { data, memory: { selected } } = view;
    const segment = selected === null ? null : view.segmentAt(selected);
    const content = !segment ? (data.scores ? scores(view) : contents(view))
      : data.edges[segment.index] === selected ? boundary(view, segment, selected) : word(view, segment, selected);
    element.replaceChildren(...content.filter(Boolean));
  });
  return element;
}

function heading(view, title, ...extras) {
  return html("div", { class: "row heading" }, html("h2", {}, title), extras, html("span", { class: "spacer" }),
    button("✕", () => view.select(null), { class: "quiet", "aria-label": "Close" }));
}

function contents(view) {
  const { data } = view;
  const total = data.edges.length - 1;
  const rows = data.segments.map((segment) => {
    const [token, style] = [data.edges[segment.index], view.styleOf(segment)];
    return html("li", {}, html("button", { onclick: () => open(view, token) },
      html("span", { class: "muted number" }, segment.index + 1),
      html("bdi", { class: segment.label ? "own" : "" }, view.nameOf(segment)),
      html("span", { class: "muted" }, segment.index && segment.accepted ? "✓" : "", segment.note ? " ✎" : ""),
      style && topicBadge(style)));
  });
  return [
    html("div", { class: "row heading" }, html("h2", {}, plural(total, "segment")),
      rows.length < total && html("span", { class: "muted" }, `${rows.length} here`), html("span", { class: "spacer" }),
      button("Accept all", () => view.act("accept-all"), { class: "quiet", disabled: data.accepted === total - 1 }),
      button("Clear my edits", () => view.act("clear"), { class: "quiet", disabled: !data.hasEdits })),
    html("ol", { class: "contents" }, rows),
    total === 1 && html("p", { class: "muted" }, "No change of subject stands out. Slide towards Finer, or click a word to add a boundary."),
  ];
}

function open(view, token) {
  if (view.holds(token)) view.select(token);
  view.goTo(token);
}

function word(view, segment, token) {
  const { data } = view;
  const sentence = data.text.sentences[lastAtMost(data.text.sentences, token)];
  const add = (at) => {
    view.memory.selected = at;
    view.act("accept", { offset: view.offset(at) });
  };
  const offersSentence = sentence !== token && sentence > data.edges[segment.index];
  const [earlier, later] = [data.edges[segment.index], data.edges[segment.index + 1]];
  return [
    heading(view, html("bdi", {}, data.text.words[token - data.first]), html("span", { class: "muted" }, `${data.unit} ${count(token + 1)}`)),
    html("p", {}, `In segment ${segment.index + 1}; ${reading(data, token)}.`),
    html("div", { class: "choices" },
      offersSentence && button("Add a boundary before this sentence", () => add(sentence), { class: "primary" }),
      button(`Add a boundary before this ${data.unit}`, () => add(token), { class: offersSentence ? "" : "primary" }),
      segment.index > 0 && view.holds(earlier) && button("Move the previous boundary here", () => view.move(earlier, token)),
      view.holds(later) && button("Move the next boundary here", () => view.move(later, token))),
  ];
}

function boundary(view, segment, token) {
  const { data } = view;
  const { index, offset } = segment;
  const step = (text, label, target) =>
    button(text, () => open(view, target), { class: "quiet", "aria-label": label, title: label, disabled: !(target < data.length) });
  const steps = [step("‹", "Previous boundary", data.edges[index - 1]), step("›", "Next boundary", data.edges[index + 1])];
  const fields = html("div", { class: "row fields" },
    field(view, segment, "label", "Label", segment.keywords), field(view, segment, "note", "Note", "Note"));
  if (!index) return [heading(view, "Segment 1", ...steps), html("p", { class: "muted" }, "The text starts here."), fields];

  const { sentences } = data.text;
  const shift = (text, target) => button(text, () => view.move(token, target), {
    title: "Move the boundary by one sentence", disabled: !(target > data.edges[index - 1] && target < data.edges[index + 1]),
  });
  return [
    heading(view, "Why here?", ...steps, html("span", { class: "muted verdict" }, reading(data, token))),
    evidence(view, segment),
    html("div", { class: "row edits" },
      button(segment.accepted ? "Accepted ✓" : "Accept", () => view.act("accept", { offset }), { class: "primary", disabled: segment.accepted }),
      shift("← Earlier", sentences[lastAtMost(sentences, token - 1)]), shift("Later →", sentences[lastAtMost(sentences, token) + 1]),
      button("Delete", () => view.act("delete", { offset }))),
    fields,
  ];
}

function evidence(view, { evidence: sides, index }) {
  const most = Math.max(...sides.flat().map(({ weight }) => weight));
  const column = (words, name, title) => html("div", { class: name },
    html("h3", {}, title),
    words.length ? words.map(({ word: text, before, after, weight, tokens }) =>
      html("div", {
        class: "clue", style: { "--share": `${(100 * weight) / most}%` },
        title: `${before} in segment ${index}, ${after} in segment ${index + 1}: ${weight.toFixed(1)} nats of evidence`,
        onpointerenter: () => view.emit("hover", null, tokens), onpointerleave: () => view.emit("hover", null),
      }, html("bdi", {}, text), html("span", { class: "uses" }, `${before} → ${after}`)))
      : html("p", { class: "muted" }, "No word stands out."));
  return html("div", { class: "evidence" }, column(sides[0], "ending", "Words that fade"), column(sides[1], "starting", "Words that arrive"));
}

/** Saved on Enter or on leaving it. What is half typed outlasts a redraw. */
function field(view, segment, part, label, placeholder) {
  const { memory } = view;
  const name = `${segment.offset}/${part}`;
  let saved = memory.outbox.findLast(({ action, offset }) => action === part && offset === segment.offset)?.text ?? segment[part];
  const save = () => {
    if (view.isGone || input.value.trim() === saved) return;
    saved = input.value.trim();
    memory.draft = null;
    view.act(part, { offset: segment.offset, text: saved });
  };
  const input = html("input", {
    type: "text", dir: "auto", placeholder, "aria-label": label, "data-focus": part,
    oninput: () => (memory.draft = { name, text: input.value }),
    onblur: save,
    onkeydown(event) {
      event.stopPropagation(); // Streamlit takes letters typed in a shadow tree for its shortcuts.
      if (event.key === "Enter" && !event.isComposing) save();
    },
  });
  input.value = memory.draft?.name === name ? memory.draft.text : saved;
  return html("label", { class: part }, html("span", { class: "muted" }, label), input);
}

function scores(view) {
  const { method, scores: { rows, truth, against, tolerance } } = view.data;
  const scored = rows.filter((row) => row.segments);
  const cell = (row, name, pick) => html("td", { class: row[name] === pick(...scored.map((other) => other[name])) ? "best" : "" },
    (100 * row[name]).toFixed(0));
  const head = (text, title) => html("th", { title }, text);
  return [
    html("div", { class: "row heading" }, html("h2", {}, against === "joins" ? "Against the true joins" : "Against your boundaries"),
      html("span", { class: "muted" }, html("span", { class: "truth-key" }, "▲"), ` ${truth.length + 1} segments`)),
    html("table", { class: "scores" },
      html("tr", {}, head("Method"), head("Segments"), head("Pk ↓", "How often two sentences are wrongly put together or apart"),
        head("WD ↓", "WindowDiff: how often a window holds the wrong number of boundaries"), head("F1 ↑", `Boundaries found to within ${tolerance}`)),
      rows.map((row) => html("tr", { class: row.name === method ? "current" : "" },
        html("th", {}, row.name ? button(row.title, () => view.act("method", { name: row.name }), { class: "quiet" }) : row.title),
        row.segments
          ? [html("td", {}, row.segments), cell(row, "pk", Math.min), cell(row, "window_diff", Math.min), cell(row, "f1", Math.max)]
          : html("td", { colspan: 4, class: "muted" }, "not run yet")))),
    html("p", { class: "muted" }, `In %. Pk, WD: errors. F1: hits within ${tolerance}.`),
  ];
}
