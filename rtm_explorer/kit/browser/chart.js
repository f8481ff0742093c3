// The row under a plotly chart: it passes on clicks, steps through the points by keyboard, and
// holds the buttons that save the picture and its data. kit/charts.py is the other end.

import { clamp, html } from "./dom.js";
import { plainText, plotSheet } from "./plot-sheet.js";
import { sheetButtons } from "./save.js";

/**
 * @typedef {object} Payload
 * @property {string} name
 * @property {string} title
 * @property {string} hint
 * @property {boolean} hasData
 * @property {boolean} isClickable
 *
 * @typedef {{points: {customdata?: unknown}[]}} Click
 * @typedef {{type?: string, meta?: string, hovertext?: string[] | string[][], customdata?: unknown[][]}} Trace
 * @typedef {(event: "plotly_click", listener: (click: Click) => void) => void} Subscribe
 * @typedef {HTMLElement & {data: Trace[], layout: object, on: Subscribe, removeListener: Subscribe}} Plot
 * @typedef {{curveNumber: number, pointNumber: number | number[], text: string, pick: unknown}} Point
 * @typedef {{hover: (plot: Plot, points: Point[]) => void, unhover: (plot: Plot) => void}} Effects
 */

/** @type {Record<string, [number, number]>} */
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const KEYS_HELP = "Arrow keys go from point to point.";

/**
 * @param {HTMLElement} root
 * @param {Payload} payload
 * @param {import("./mount.js").Tools} tools
 */
export default function draw(root, payload, { send, dataButton }) {
  const { name, hasData, isClickable } = payload;
  const frame = `.st-key-${name}-chart`;
  const plot = () =>
    /** @type {Plot | null} */ (document.querySelector(`${frame} .js-plotly-plot`));
  /** @param {unknown} pick */
  const choose = (pick) => isClickable && pick && send(pick);
  /** @param {Click} click */
  const onClick = ({ points }) => {
    unsubscribe(); // Plotly reports a tap twice.
    choose(points[0]?.customdata);
  };
  const unsubscribe = () => plot()?.removeListener?.("plotly_click", onClick);
  // Streamlit makes a new plot whenever the figure changes, so each press subscribes afresh.
  const subscribe = () => {
    unsubscribe();
    plot()?.on?.("plotly_click", onClick);
  };
  addEventListener("pointerdown", subscribe, true);

  const forPaper = () => plotSheet(/** @type {Plot} */ (plot()));
  const buttons = [sheetButtons(name, forPaper), hasData && dataButton(name)];
  root.append(html("div", { class: "row" }, keyboard(payload, plot, choose), buttons));
  return () => {
    removeEventListener("pointerdown", subscribe, true);
    unsubscribe();
  };
}

/**
 * The hint, which takes the keyboard's focus on behalf of the chart and then reads out its points.
 * @param {Payload} payload
 * @param {() => Plot | null} plot
 * @param {(pick: unknown) => void} choose
 */
function keyboard({ title, hint, isClickable }, plot, choose) {
  const help = isClickable ? `${KEYS_HELP} Enter opens one.` : KEYS_HELP;
  const status = html("span", { role: "status", dir: "auto" }, help);
  let [row, column] = [0, -1];

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const [drawn, step] = [plot(), STEPS[event.key]];
    if (!drawn || !(step || event.key === "Enter" || event.key === " ")) return;
    event.preventDefault();
    const rows = rowsOf(drawn);
    if (!step) return void choose(rows[row]?.[column]?.pick);
    row = clamp(row + step[0], 0, rows.length - 1);
    column = clamp(column + step[1], 0, (rows[row]?.length ?? 0) - 1);
    const point = rows[row]?.[column];
    if (!point) return;
    status.textContent = plainText(point.text);
    effects().hover(drawn, [point]);
  }

  function onblur() {
    const drawn = plot();
    if (drawn) effects().unhover(drawn);
  }

  const label = `Chart: ${plainText(title)}. ${help}`;
  return html(
    "div",
    {
      class: "keys muted",
      role: "application",
      tabindex: 0,
      "aria-label": label,
      onkeydown,
      onblur,
    },
    html("span", { class: "hint", dir: "auto" }, hint),
    status,
  );
}

/**
 * The points that have hover text: a row for each trace, or for each row of a heat map.
 * @param {Plot} plot
 * @returns {Point[][]}
 */
function rowsOf(plot) {
  return plot.data.flatMap(({ type, meta, hovertext, customdata }, curveNumber) => {
    if (!Array.isArray(hovertext) || meta === "background") return [];
    const isGrid = type === "heatmap";
    const texts = /** @type {string[][]} */ (isGrid ? hovertext : [hovertext]);
    const picks = isGrid ? customdata : [customdata];
    return texts.map((cells, row) =>
      cells.map((text, column) => {
        const pointNumber = isGrid ? [row, column] : column;
        return { curveNumber, pointNumber, text, pick: picks?.[row]?.[column] };
      }),
    );
  });
}

/** @returns {Effects} */
const effects = () => Reflect.get(window, "Plotly").Fx;
