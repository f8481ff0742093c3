// Looking up and wording the numbers that Python sent.

import { percent } from "../../../kit/browser/wording.js";

export const NEUTRAL = "#8A8F98";

/** The main values of a curve: probabilities, or TextTiling's depths. */
export const mainOf = (curve) => curve.probability ?? curve.depth;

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

/** What the curve says of a token, in words. */
export function reading({ curve }, token) {
  const index = lastAtMost(curve.at, token);
  const isOn = curve.at[index] === token;
  if (curve.depth) {
    return isOn
      ? `depth ${curve.depth[index].toFixed(2)}, similarity ${curve.similarity[index].toFixed(2)}`
      : "not at one of TextTiling's gaps";
  }
  if (!isOn) return "this method puts no change here";
  const filtered = curve.filtered ? ` (filtered ${percent(curve.filtered[index])})` : "";
  return `${percent(curve.probability[index])} chance of a change${filtered}`;
}
