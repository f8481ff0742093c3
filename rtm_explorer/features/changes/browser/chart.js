// The chart's frame and its pointer: hovering, selecting, dragging a boundary, zooming and panning.

import { clamp, html, scale, svg } from "../../../kit/browser/dom.js";
import { count } from "../../../kit/browser/wording.js";
import { ROWS, detail, overview } from "./layers.js";
import { lastAtMost, nearestIndex, position, reading } from "./values.js";

const [LEFT, RIGHT] = [76, 10];
const SNAP_PIXELS = 14;
const FEWEST_SHOWN = 40;

export function chart(view) {
  const { data, memory } = view;
  const figure = svg("svg", { height: ROWS.bottom, role: "img", "aria-label": "Change probability along the text" });
  const readout = html("output", { class: "readout", "aria-live": "off" });
  const zoomButton = (text, label, factor) =>
    html("button", { "aria-label": label, title: label, "data-focus": label, onclick: () => zoom(factor) }, text);
  const [zoomIn, zoomOut] = [zoomButton("+", "Zoom in", 2), zoomButton("−", "Zoom out", 0.5)];
  const element = html("div", { class: "chart" }, figure,
    html("div", { class: "row under" }, readout, html("span", { class: "row zoom" }, zoomOut, zoomIn)));
  const inSight = svg("rect", { class: "in-sight", y: ROWS.curve[0], height: ROWS.curve[1] - ROWS.curve[0] });
  const [cursor, chosen] = ["cursor", "chosen"].map((name) =>
    svg("line", { class: name, y1: ROWS.band[0], y2: ROWS.curve[1], visibility: "hidden" }));
  let [width, range, x, sight, dragged] = [0, [data.first, data.stop], null, [data.first, data.first], null];

  function render() {
    width = element.clientWidth;
    const size = data.stop - data.first;
    memory.zoom = clamp(memory.zoom, 1, Math.max(size / FEWEST_SHOWN, 1));
    const span = Math.round(size / memory.zoom);
    const start = clamp(Math.round((memory.centre ?? 0) - span / 2), data.first, data.stop - span);
    range = [start, start + span];
    x = scale(range, [LEFT, width - RIGHT]);
    [zoomIn.disabled, zoomOut.disabled] = [span <= FEWEST_SHOWN, span === size];
    figure.setAttribute("width", width);
    figure.replaceChildren(
      overview(view, scale([0, data.length], [LEFT, width - RIGHT]), range), inSight, detail(view, x, range), chosen, cursor);
    showSight();
    showSelection();
  }

  function zoom(factor) {
    memory.zoom *= factor;
    memory.centre = memory.selected ?? (sight[0] + sight[1]) / 2;
    render();
  }

  function showSight() {
    const [from, to] = sight.map((token) => x(clamp(token, ...range)));
    inSight.setAttribute("x", from);
    inSight.setAttribute("width", Math.max(to - from, 0));
  }

  function place(line, token) {
    const isShown = token !== null && token >= range[0] && token < range[1];
    line.setAttribute("visibility", isShown ? "visible" : "hidden");
    if (isShown) for (const end of ["x1", "x2"]) line.setAttribute(end, x(token));
  }

  function showSelection() {
    place(chosen, memory.selected);
    for (const mark of figure.querySelectorAll("[data-token]")) {
      mark.classList.toggle("selected", Number(mark.dataset.token) === memory.selected);
    }
  }

  function describe(token) {
    if (token === null) {
      const [from, to] = [range[0], range[1] - 1].map((at) => data.text.numbers[at - data.first]);
      const shown = `${data.unit}s ${count(from + data.text.labels.includes(range[0]))}–${count(to)} of ${count(data.words)}`;
      return [html("span", { class: "muted" }, `Showing ${shown}. Point at or tap the curve or the text${view.isFile ? "" : "; drag a handle to move a boundary"}.`)];
    }
    const parts = [html("bdi", { class: "word" }, data.text.words[token - data.first]),
      ` ${position(data, token)}: ${reading(data, token)}`];
    if (memory.tiling && !data.curve.depth && data.tiling.at.length) {
      const gap = nearestIndex(data.tiling.at, token);
      parts.push(` · TextTiling similarity ${data.tiling.similarity[gap].toFixed(2)}, depth ${data.tiling.depth[gap].toFixed(2)}`);
    }
    if (data.band) {
      const bin = nearestIndex(data.band.at, token);
      const shares = data.band.shares.map((topic) => topic[bin]);
      const style = data.styles[data.band.topics[shares.indexOf(Math.max(...shares))]];
      if (Math.max(...shares) > 0) parts.push(html("span", { class: "muted" }, ` · mostly topic ${style.number}, `, html("bdi", {}, style.name)));
    }
    return parts;
  }

  function pointer(event) {
    const box = figure.getBoundingClientRect();
    const [left, top] = [event.clientX - box.left, event.clientY - box.top];
    const across = (span) => clamp(Math.round(scale([LEFT, width - RIGHT], span)(left)), span[0], span[1] - 1);
    const token = across(range);
    const near = data.curve.at[nearestIndex(data.curve.at, token)];
    const snaps = near >= range[0] && near < range[1] && Math.abs(x(near) - left) < SNAP_PIXELS;
    return { left, isOverview: top < ROWS.tiles[0] - 4, whole: across([0, data.length]), token: snaps ? near : token };
  }

  /** The sentence start nearest the pointer, between the boundary's neighbours. */
  function dropAt(token) {
    const index = lastAtMost(data.edges, dragged.from);
    const allowed = data.text.sentences.filter((at) => at > data.edges[index - 1] && at < data.edges[index + 1]);
    return allowed[nearestIndex(allowed, token)] ?? dragged.from;
  }

  function pan(token) {
    memory.centre = token;
    render();
    view.goTo(token);
  }

  figure.onpointerdown = (event) => {
    const handle = event.target.closest(".boundary");
    if (!handle || view.isFile) return;
    const from = Number(handle.dataset.token);
    dragged = { handle, from, to: from, left: pointer(event).left };
    figure.setPointerCapture(event.pointerId);
  };
  figure.onpointermove = (event) => {
    const { left, token, isOverview, whole } = pointer(event);
    if (dragged && (dragged.to !== dragged.from || Math.abs(left - dragged.left) > 4)) {
      dragged.to = dropAt(token);
      dragged.handle.setAttribute("transform", `translate(${x(dragged.to)} 0)`);
      view.emit("hover", dragged.to);
      view.emit("reveal", dragged.to);
    } else if (isOverview) {
      view.emit("hover", null);
      if (event.buttons && view.holds(whole)) pan(whole);
    } else if (!dragged) {
      view.emit("hover", token);
      if (memory.selected === null && (token < sight[0] || token >= sight[1])) view.emit("reveal", token, false);
    }
  };
  figure.onpointerup = (event) => {
    const [{ token, isOverview, whole }, drag] = [pointer(event), dragged];
    dragged = null;
    if (drag && drag.to !== drag.from) return view.move(view.segmentAt(drag.from), drag.to);
    if (!drag && isOverview) return pan(whole);
    const target = drag?.from ?? Number(event.target.closest("[data-token]")?.dataset.token ?? token);
    if (view.holds(target)) view.select(target);
    view.goTo(target);
  };
  figure.onpointerleave = () => view.emit("hover", null);

  view.on("hover", (token) => {
    place(cursor, token);
    readout.replaceChildren(...describe(token));
  });
  view.on("scroll", (from, to) => {
    sight = [from, to];
    const middle = (from + to) / 2;
    if (memory.zoom > 1 && !dragged && !figure.matches(":hover") && (middle < range[0] || middle > range[1])) {
      memory.centre = middle;
      render();
    } else showSight();
  });
  view.on("select", showSelection);
  view.on("look", render);

  const resizing = new ResizeObserver(() => ![0, width].includes(element.clientWidth) && render());
  return {
    element,
    start() {
      render();
      readout.replaceChildren(...describe(null));
      resizing.observe(element);
    },
    stop: () => resizing.disconnect(),
  };
}
