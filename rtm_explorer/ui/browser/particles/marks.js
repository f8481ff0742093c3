// Small pieces that every chart of the page uses.

import { svg } from "../kit/dom.js";

export const whole = (value) => Math.round(value).toLocaleString("en");
export const figure = (value) => (value >= 1000 ? whole(value) : value.toPrecision(3));
export const plural = (number, noun) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;

export function percent(share) {
  if (share < 1e-5) return share > 0 ? "<0.001%" : "0%";
  return `${share >= 0.0995 ? Math.round(100 * share) : (100 * share).toPrecision(2)}%`;
}

export function clipped(text, most) {
  const letters = [...text];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : text;
}

export const label = (x, y, text, attributes = {}) => svg("text", { x, y, ...attributes }, text);
export const line = (x1, y1, x2, y2, attributes = {}) => svg("line", { x1, y1, x2, y2, ...attributes });
export const through = (points) => `M${points.map(([x, y]) => `${x.toFixed(1)},${y.toFixed(1)}`).join("L")}`;

/** Where a pointer is, within `element`. */
export function pointer(event, element) {
  const box = element.getBoundingClientRect();
  return [event.clientX - box.left, event.clientY - box.top];
}
