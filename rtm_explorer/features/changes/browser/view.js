// One document: a toolbar, the chart, the text and a side panel, linked through a shared `view`.

import { html } from "../../../kit/browser/dom.js";
import { chart } from "./chart.js";
import { panel } from "./panel.js";
import { textPane } from "./text.js";
import { toolbar } from "./toolbar.js";

export default function draw(root, data, { send, memory }) {
  const isNewText = memory.key !== data.key || memory.length !== data.length;
  if (isNewText) Object.assign(memory, { key: data.key, length: data.length, selected: null, zoom: 1, draft: null });
  const hasMoved = isNewText || memory.focus !== data.focus;
  if (hasMoved && data.focus && data.edges.includes(data.focus)) memory.selected = data.focus;
  memory.focus = data.focus;
  memory.outbox = (memory.outbox ?? []).filter((event) => event.serial > data.done);

  const listeners = { hover: [], select: [], reveal: [], scroll: [], look: [] };
  const view = {
    data,
    memory,
    on: (name, listener) => listeners[name].push(listener),
    emit: (name, ...values) => listeners[name].forEach((listener) => listener(...values)),
    holds: (token) => token !== null && token >= data.first && token < data.stop,
    offset: (token) => data.text.offsets[token - data.first],
    segmentAt: (token) => data.segments.findLast((segment) => data.edges[segment.index] <= token),
    styleOf: (segment) => data.styles[data.topics[segment.index]],
    nameOf: (segment) => segment.label || segment.keywords,
    /** Tell Python. Events are repeated until it has seen them. */
    act(action, details = {}) {
      memory.serial = Math.max(memory.serial ?? 0, data.done) + 1;
      memory.outbox.push({ action, ...details, key: data.key, serial: memory.serial });
      send([...memory.outbox]);
    },
    select(token) {
      memory.selected = token;
      view.emit("select");
    },
    /** Bring a token into sight, fetching its part of the text if need be. */
    goTo(token) {
      if (view.holds(token)) view.emit("reveal", token);
      else view.act("go", { token });
    },
    move(from, to) {
      view.act("move", { offset: view.offset(from), to: view.offset(to) });
      memory.selected = to;
    },
  };
  if (!view.holds(memory.selected)) memory.selected = null;

  const parts = { toolbar: toolbar(view), chart: chart(view), text: textPane(view), panel: panel(view) };
  root.append(
    parts.toolbar,
    ...(data.problem ? [html("p", { class: "problem", role: "alert" }, data.problem)] : []),
    parts.chart.element,
    html("div", { class: "below" }, parts.text.element, parts.panel),
  );
  parts.chart.start();
  parts.text.start(hasMoved);
  view.emit("select");

  // Each edit redraws the view, which must not take the keyboard away.
  const focused = memory.focused && root.querySelector(`[data-focus="${memory.focused}"]:not(:disabled)`);
  if (focused && document.activeElement === document.body) focused.focus({ preventScroll: true });
  return () => {
    memory.focused = root.getRootNode().activeElement?.dataset.focus;
    view.isGone = true;
    parts.chart.stop();
  };
}
