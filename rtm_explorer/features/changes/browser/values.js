// Looking up and wording the numbers that Python sent.

import { count, percent, plural } from "../../../kit/browser/wording.js";

export const NEUTRAL = "#8A8F98";

/** The main values of a curve: probabilities, or TextTiling's depths. */
export const mainOf = (curve) => curve.probability ?? curve.depth;

/** The boundaries that the methods are scored against. A guess has marks of its own. */
export const truthOf = ({ scores }) => (scores && scores.against !== "guess" ? scores.truth : []);

/** The index of the last entry of `sorted` that is at most `value`, or -1. */
export function lastAtMost(sorted, value) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] <= value) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

export function nearestIndex(sorted, value) {
  const before = Math.max(lastAtMost(sorted, value), 0);
  return sorted[before + 1] - value < value - sorted[before] ? before + 1 : before;
}

/** Which word of the text a token is. */
export function position({ text, first, unit }, token) {
  return text.labels.includes(token) ? "a speaker's name or time" : `${unit} ${count(text.numbers[token - first])}`;
}

/** What the curve says of a token, in words. */
export function reading({ curve, unit }, token) {
  const index = lastAtMost(curve.at, token);
  const isOn = curve.at[index] === token;
  if (curve.depth) {
    const values = (depth, similarity) => `depth ${depth.toFixed(2)}, similarity ${similarity.toFixed(2)}`;
    const valley = curve.valleys[token];
    if (!valley) return isOn ? values(curve.depth[index], curve.similarity[index]) : "between two of TextTiling's gaps";
    const where = `${plural(Math.abs(valley.shift), unit)} ${valley.shift < 0 ? "earlier" : "later"}, and this is the nearest sentence start`;
    return `a valley (${values(valley.depth, valley.similarity)}) lies ${valley.shift ? where : "here"}`;
  }
  if (!isOn) return "this method puts no change here";
  const filtered = curve.filtered ? ` (filtered ${percent(curve.filtered[index])})` : "";
  return `${percent(curve.probability[index])} chance of a change${filtered}`;
}
