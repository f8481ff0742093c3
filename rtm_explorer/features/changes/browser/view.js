// One document: a toolbar, the chart, the text and a side panel, linked through a shared `view`.

import { Coding } from "../../../kit/browser/coding.js";
import { html } from "../../../kit/browser/dom.js";
import { isBeingTypedIn, savedField } from "../../../kit/browser/field.js";
import * as outbox from "../../../kit/browser/outbox.js";
import { betweenPresses } from "../../../kit/browser/press.js";
import { chart } from "./chart.js";
import { showEdit, UNFORESEEN, withEdits } from "./edits.js";
import { linkKeys } from "./keys.js";
import { panel } from "./panel.js";
import { textPane } from "./text.js";
import { toolbar } from "./toolbar.js";
import { unplacedList } from "./unplaced.js";

export default function draw(root, stored, { send, save, unstored, memory }) {
  const isNewText = memory.key !== stored.key || memory.length !== stored.length;
  if (isNewText) Object.assign(memory, { key: stored.key, length: stored.length, selected: null, zoom: 1 });
  const hasMoved = isNewText || memory.focus !== stored.focus;
  if (hasMoved && stored.focus && stored.edges.includes(stored.focus)) memory.selected = stored.focus;
  memory.focus = stored.focus;

  // The edits that `stored` may not hold yet.
  const { document: name, digest } = stored.subject.document;
  let made = unstored().filter(({ document }) => document.document === name && document.digest === digest);
  let undo;
  const tools = {
    send,
    memory,
    save(edit, options) {
      save(edit, options);
      made.push(edit);
    },
    redraw(shouldReveal = false) {
      undo?.();
      undo = drawParts(root, { ...withEdits(stored, made), coding: stored.coding }, tools, shouldReveal);
    },
  };
  const dropRefused = () => betweenPresses(() => {
    const left = made.filter((edit) => !outbox.refused().some((letter) => letter.edit === edit));
    if (!undo || left.length === made.length || isBeingTypedIn(root)) return;
    made = left;
    tools.redraw();
  });
  outbox.events.addEventListener("change", dropRefused);
  tools.redraw(hasMoved);
  return () => {
    outbox.events.removeEventListener("change", dropRefused);
    undo();
    undo = null;
  };
}

export function drawParts(root, data, { send, save, redraw, memory, isFile }, hasMoved) {
  const listeners = { hover: [], select: [], reveal: [], scroll: [], look: [], undoable: [] };
  const cutAt = (token) => data.text.cuts[token - data.first];
  const quoteFrom = (token) => {
    const { words, gaps, openings } = data.text;
    const rest = words.slice(token - data.first, token - data.first + data.quoteLength)
      .map((word, i) => word + gaps[token - data.first + i + 1]);
    return view.holds(token) ? [...(openings[token - data.first] + rest.join(""))].slice(0, data.quoteLength).join("") : "";
  };
  const view = {
    data,
    memory,
    isFile,
    /** Absent from a saved file, and for two joined texts. */
    coding: data.coding && new Coding(root, data.coding, memory),
    /** A segment's text, to code. */
    placeOf(segment) {
      const next = data.segments.find(({ index }) => index === segment.index + 1);
      const stop = next?.offset ?? data.coding.offsets.find((at) => at >= data.coding.place.stop);
      return { ...data.coding.place, start: segment.offset, stop };
    },
    on: (name, listener) => listeners[name].push(listener),
    emit: (name, ...values) => listeners[name].forEach((listener) => listener(...values)),
    holds: (token) => token !== null && token >= data.first && token < data.stop,
    /** The token before which a boundary asked for at `token` falls: a name stays with its words. */
    cutToken: (token) => (view.holds(token) ? data.first + data.text.cuts.indexOf(cutAt(token)) : token),
    segmentAt: (token) => data.segments.findLast((segment) => data.edges[segment.index] <= token),
    /** The segment that starts at the selection. Several can, if they were made under other units. */
    chosen() {
      const here = data.segments.filter((segment) => data.edges[segment.index] === memory.selected);
      return here.find((segment) => segment.id === memory.chosen) ?? here.at(-1);
    },
    styleOf: (segment) => data.styles[data.topics[segment.index]],
    nameOf: (segment) => segment.label || segment.keywords,
    /** What an edit to a segment's boundary says of it. */
    about: (segment) => ({ id: segment.id, at: segment.offset, quote: quoteFrom(data.edges[segment.index]) }),
    /** A move that stores nothing. */
    act: (action, details = {}) => send({ action, ...details }),
    edit(action, details = {}) {
      save({ ...data.subject, action, ...details });
      memory.done = action;
      if (UNFORESEEN.includes(action)) view.emit("undoable");
      else redraw();
    },
    /** Bring the boundary `id` to a token, and select it there. */
    put(action, id, token, details = {}) {
      const chosen = token === memory.selected && view.chosen();
      const to = chosen ? chosen.offset : cutAt(token);
      Object.assign(memory, { selected: chosen ? token : view.cutToken(token), chosen: id });
      view.edit(action, { ...details, id, to, quote: quoteFrom(memory.selected) });
    },
    add: (token) => view.put("add", `${data.subject.scope}/${crypto.getRandomValues(new Uint32Array(2)).join("-")}`, token),
    move: (segment, token) => view.put("move", segment.id, token, view.about(segment)),
    /** Saving it redraws nothing, since the click that took the focus may still be under way. */
    field(action, details, field) {
      const slot = `${data.key}/${details.id}/${action}`;
      const box = savedField({ ...field, slot, edit: { ...data.subject, action, ...details } }, (edit, options) => {
        save(edit, options);
        showEdit(data, edit);
      });
      box.addEventListener("input", () => view.emit("undoable"));
      // Streamlit takes letters typed in a shadow tree for its shortcuts.
      box.addEventListener("keydown", (event) => event.stopPropagation());
      return box;
    },
    select(token, segment) {
      outbox.postDrafts();
      Object.assign(memory, { selected: token, chosen: segment?.id });
      if (view.holds(token) && !view.chosen() && data.edges.includes(view.cutToken(token))) memory.selected = view.cutToken(token);
      view.emit("select");
    },
    /** Bring a token into sight, fetching its part of the text if need be. */
    goTo(token) {
      if (view.holds(token)) view.emit("reveal", token);
      else view.act("go", { token });
    },
  };
  if (!view.holds(memory.selected)) memory.selected = null;

  const parts = { toolbar: toolbar(view), chart: chart(view), text: textPane(view), panel: panel(view) };
  root.replaceChildren(
    isFile ? "" : unplacedList(view),
    parts.toolbar,
    parts.chart.element,
    html("div", { class: "below" }, parts.text.element, parts.panel),
  );
  linkKeys(root, view, parts.text.element, parts.panel);
  view.coding?.show();
  parts.chart.start();
  parts.text.start(hasMoved);
  view.emit("select");
  parts.panel.scrollTop = memory.panelTop ?? 0;
  root.querySelector(".unplaced ul")?.scrollTo(0, memory.listTop ?? 0);

  return () => {
    memory.panelTop = parts.panel.scrollTop;
    memory.listTop = root.querySelector(".unplaced ul")?.scrollTop;
    view.isGone = true;
    view.coding?.stop();
    parts.chart.stop();
  };
}
