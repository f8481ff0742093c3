// How many segments, which extra curves, what to score against, and undo.

import { html } from "../../../kit/browser/dom.js";
import { saveButtons } from "../../../kit/browser/save.js";
import { count, plural } from "../../../kit/browser/wording.js";
import { caption } from "./caption.js";

export function toolbar(view) {
  const { data, memory } = view;
  const against = data.scores?.against;
  const button = (text, onclick, attributes = {}) =>
    html("button", { onclick, "data-focus": text, ...attributes }, text);
  const overlay = (text, name, title) =>
    button(text, ({ target }) => {
      memory[name] = !memory[name];
      target.setAttribute("aria-pressed", memory[name]);
      view.emit("look");
    }, { "aria-pressed": String(Boolean(memory[name])), title });
  const score = (text, kind, attributes) =>
    button(text, () => {
      view.select(null);
      view.act("score", { against: against === kind ? null : kind });
    }, { "aria-pressed": String(against === kind), ...attributes });

  const undo = button("Undo", () => view.edit("undo"), { disabled: !data.canUndo });
  view.on("undoable", () => (undo.disabled = false));

  const element = html("div", { class: "row toolbar" },
    !view.isFile && (data.keptMethod ? kept(view, button) : data.method !== "texttiling" && granularity(view, button)),
    data.curve.filtered && overlay("Filtered", "filtered", "What the model believed on reaching each word"),
    data.method !== "texttiling" && overlay("TextTiling", "tiling", "How alike the words on either side of each gap are"),
    (data.hasJoins || data.scoredAgainst === "joins") && score("Reveal the joins", "joins"),
    !view.isFile && !data.hasJoins && data.guess?.length > 0 && score("Score against the guess", "guess"),
    data.scoredAgainst === "mine" && score("Score the methods", "mine"),
    !view.isFile && score("Score against mine", "mine", {
      disabled: !data.accepted,
      title: "Compare each method with the boundaries that you have accepted, moved or added",
    }),
    html("span", { class: "spacer" }),
    (data.guess || view.isFile) && button(data.guess ? "Hide the answer" : "Guess first", () => view.act("hide")),
    !view.isFile && undo,
    saveButtons("changes", () => element.parentNode.querySelector(".chart svg"), () => caption(data)));
  return element;
}

function kept(view, button) {
  return html("span", { class: "row granularity" },
    html("span", { class: "muted" }, `${plural(view.data.edges.length - 1, "segment")}, kept as you corrected them`),
    button("New suggestions", () => view.edit("suggest"), {
      title: "Suggest afresh with the method shown, coarser or finer. Your own boundaries, deletions, labels and notes stay.",
    }));
}

/** A slider on a log scale and a number, which both ask for a count of segments. */
function granularity(view, button) {
  const { data } = view;
  const shown = data.edges.length - 1;
  const ask = (wanted) => view.edit("count", { text: String(wanted) });
  const number = view.field("count", {}, { label: "Segments", value: String(shown) });
  number.inputMode = "numeric";
  const steps = [shown];
  for (let step = data.accepted + 1; step <= Math.min(data.places, 3 + data.length / 25); step = Math.max(step + 1, Math.round(step * 1.25))) {
    if (step !== shown) steps.push(step);
  }
  steps.sort((a, b) => a - b);
  const slider = html("input", {
    type: "range", min: 0, max: steps.length - 1, value: steps.indexOf(shown),
    "aria-label": "Coarser or finer", "data-focus": "slider",
    oninput: () => (number.value = steps[slider.value]),
    onchange: () => ask(steps[slider.value]),
  });
  const reason = data.count < shown ? "your own boundaries stay" : "there is room for no more";
  return html("span", { class: "row granularity" },
    html("span", { class: "muted" }, "Coarser"), slider, html("span", { class: "muted" }, "Finer"), number,
    html("span", { class: "muted" }, shown === 1 ? "segment" : "segments",
      data.count && data.count !== shown && `, not ${count(data.count)}: ${reason}`),
    button("Auto", () => ask(""), { class: "quiet", disabled: !data.count, title: "As many as the text suggests" }));
}
