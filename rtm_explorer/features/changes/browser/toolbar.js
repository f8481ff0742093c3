// How many segments, which extra curves, what to score against, and undo.

import { clamp, html } from "../../../kit/browser/dom.js";
import { saveButtons } from "../../../kit/browser/save.js";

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

  const element = html("div", { class: "row toolbar" },
    data.method !== "texttiling" && granularity(view, button),
    data.curve.filtered && overlay("Filtered", "filtered", "What the model believed on reaching each word"),
    data.method !== "texttiling" && overlay("TextTiling", "tiling", "How alike the words on either side of each gap are"),
    data.hasJoins && score("Reveal the joins", "joins"),
    score("Score against mine", "mine", {
      disabled: !data.accepted,
      title: "Compare each method with the boundaries that you have accepted, moved or added",
    }),
    html("span", { class: "spacer" }),
    button("Undo", () => view.act("undo"), { disabled: !data.canUndo }),
    saveButtons("changes", () => element.parentNode.querySelector(".chart svg")));
  return element;
}

/** A slider on a log scale and a number, which both ask for a count of segments. */
function granularity(view, button) {
  const { data } = view;
  const most = Math.max(data.places, data.suggested);
  const ask = (wanted) => view.act("count", { count: clamp(Math.round(wanted), 1, most) });
  const number = html("input", {
    type: "number", min: 1, max: most, value: data.suggested, "aria-label": "Segments", "data-focus": "count",
    onchange: () => (number.value ? ask(number.valueAsNumber) : view.act("count", { count: null })),
  });
  const steps = [data.suggested];
  for (let step = 1; step <= Math.min(most, 3 + data.length / 25); step = Math.max(step + 1, Math.round(step * 1.25))) {
    if (step !== data.suggested) steps.push(step);
  }
  steps.sort((a, b) => a - b);
  const slider = html("input", {
    type: "range", min: 0, max: steps.length - 1, value: steps.indexOf(data.suggested),
    "aria-label": "Coarser or finer", "data-focus": "slider",
    oninput: () => (number.value = steps[slider.value]),
    onchange: () => ask(steps[slider.value]),
  });
  return html("span", { class: "row granularity" },
    html("span", { class: "muted" }, "Coarser"), slider, html("span", { class: "muted" }, "Finer"), number,
    html("span", { class: "muted" }, "segments"),
    button("Auto", () => view.act("count", { count: null }), { class: "quiet", disabled: !data.count, title: "As many as the text suggests" }));
}
