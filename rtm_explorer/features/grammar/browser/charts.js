// The figures beside the text: the contest for a rule, the compression curve, and where a pair occurs.

import { clamp, pressable, scale, setAll, svg } from "../../../kit/browser/dom.js";
import { ruler } from "../../../kit/browser/flow.js";
import { count } from "../../../kit/browser/wording.js";

const FONT = 15, ROW = 30, NUMBERS = 52;
const BOLD = 0.94; // Of the room that plain text may fill.
const LOGARITHMIC_FROM = 200;

function sized(figure, children) {
  const { clientWidth: width, clientHeight: height } = figure.parentElement;
  setAll(figure, { width, height, "font-size": FONT });
  figure.replaceChildren(...children(width, height).flat().filter(Boolean));
}

/** Bars for `rows` of { text, parts, count, kind, note }. With no count, a row is an answer to pick. */
export function drawContest(figure, rows, { onHover, onPick }) {
  const { ems, fit } = ruler(figure);
  const fitPair = ([left, right], room) =>
    `${fit(left, Math.max(room / 2, room - ems(right)))} + ${fit(right, Math.max(room / 2, room - ems(left)))}`;
  sized(figure, (width, height) => {
    if (!rows.length) return [svg("text", { class: "hint", y: ROW / 2 }, "Each step counts them here.")];
    const pitch = Math.min(ROW * 1.3, height / Math.max(rows.length, 6));
    const length = scale([0, Math.max(...rows.map((row) => row.count ?? 0))], [0, width - NUMBERS]);
    return rows.map((row, i) => {
      const isAnswer = row.count === undefined;
      const room = (width - NUMBERS - (row.note ? 14 + ems(row.note) * 13 : 8)) / FONT;
      return svg("g", {
        class: `contender ${row.kind}`, transform: `translate(0,${i * pitch + 1})`,
        ...(isAnswer ? pressable(row.text, () => onPick(row))
          : { role: "img", tabindex: 0, "aria-label": [row.text, count(row.count), row.note].filter(Boolean).join(", ") }),
        onpointerenter: () => onHover(row), onpointerleave: () => onHover(), onfocus: () => onHover(row), onblur: () => onHover(),
      },
      svg("title", {}, row.text),
      svg("rect", { class: "track", x: 1, width: width - 2, height: pitch - 4, rx: 5 }),
      !isAnswer && svg("rect", { class: "bar", x: 1, width: Math.max(length(row.count), 2), height: pitch - 4, rx: 5 }),
      svg("text", { class: "pair", x: 8, y: pitch / 2 - 2 }, fitPair(row.parts, (room - 1) * (row.kind === "winner" ? BOLD : 1))),
      row.note && svg("text", { class: "note", x: width - NUMBERS - 5, y: pitch / 2 - 2 }, row.note),
      svg("text", { class: "number", x: width - 5, y: pitch / 2 - 2 }, isAnswer ? "?" : count(row.count)));
    });
  });
}

/** `curve` holds [step, symbols left]. It is drawn as far as `step`. */
export function drawCurve(figure, curve, step) {
  const [[, start], [last]] = [curve[0], curve.at(-1)];
  const isLogarithmic = last >= LOGARITHMIC_FROM;
  const along = isLogarithmic ? Math.log1p : (value) => value;
  const [, now] = curve.findLast(([at]) => at <= step);
  figure.ariaLabel = `The length of the text, in symbols: ${count(start)} at the start and ${count(now)} now`;
  sized(figure, (width, height) => {
    const across = scale([0, along(Math.max(last, 1))], [42, width - 14]);
    const x = (value) => across(along(value)), y = scale([0, Math.max(start, 1)], [height - 20, 8]);
    const points = curve.filter(([at]) => at <= step).map(([at, left]) => [x(at), y(left)]);
    const [endX, endY] = points.at(-1);
    const ticks = isLogarithmic ? [0, 10, 100, 1e3, 1e4, 1e5].filter((tick) => tick <= last) : [...new Set([0, last >> 1, last])];
    return [
      [0, 50, 100].map((share) => svg("g", { transform: `translate(0,${y((start * share) / 100)})` },
        svg("path", { class: "grid", d: `M42,0H${width - 14}` }), svg("text", { class: "tick number", x: 37 }, `${share}%`))),
      ticks.map((tick) => svg("text", { class: "tick middle", x: x(tick), y: height - 8 }, tick < 1e3 ? tick : `${tick / 1e3}k`)),
      svg("text", { class: "tick number", x: width - 16, y: height - 30 }, isLogarithmic ? "rules made (log scale) →" : "rules made →"),
      svg("text", { class: "tick middle paper-only", transform: `translate(-12,${y(start / 2)}) rotate(-90)` }, "symbols left"),
      svg("path", { class: "area", d: `M${x(0)},${y(0)}L${points.join("L")}V${y(0)}Z` }),
      svg("path", { class: "curve", d: `M${points.join("L")}` }),
      svg("circle", { class: "now", cx: endX, cy: endY, r: 4.5 }),
    ];
  });
}

/** A pair's occurrences along the whole text, with a pointer at the `place` on show, 0 to 1. */
export function drawStrip(figure, bins, place) {
  sized(figure, (width, height) => {
    const most = Math.max(...bins), pitch = width / bins.length, floor = height - 6;
    return [
      svg("path", { class: "grid", d: `M0,${floor}H${width}` }),
      bins.map((n, i) => {
        const tall = Math.max(2, (floor * n) / most);
        return n > 0 && svg("rect", { class: "now", x: i * pitch, y: floor - tall, width: Math.max(pitch - 0.5, 1), height: tall });
      }),
      place !== undefined && svg("path", { class: "pointer", d: `M${clamp(place * width, 4, width - 4)},${floor}l4,6h-8Z` }),
    ];
  });
}
