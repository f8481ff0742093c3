// Numbers and names as the views write them.

export const count = (value) => Math.round(value).toLocaleString("en");
export const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

/** A whole percentage that never rounds to certainty or to nothing. */
export function percent(share) {
  if (share > 0 && share < 0.005) return "<1%";
  return share < 1 && share >= 0.995 ? ">99%" : `${Math.round(100 * share)}%`;
}

export function clipped(text, most) {
  const letters = [...text];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : text;
}

/** For SVG, which has no <bdi>: the text keeps its own direction. */
export const isolated = (text) => `\u2068${text}\u2069`;
