// Small pieces that every chart of the page uses.

import { svg } from "../../../kit/browser/dom.js";
import { count } from "../../../kit/browser/wording.js";

export const figure = (value) => (value >= 1000 ? count(value) : value.toPrecision(3));

export const label = (x, y, text, attributes = {}) => svg("text", { x, y, ...attributes }, text);
export const line = (x1, y1, x2, y2, attributes = {}) => svg("line", { x1, y1, x2, y2, ...attributes });
export const through = (points) => `M${points.map(([x, y]) => `${x.toFixed(1)},${y.toFixed(1)}`).join("L")}`;
