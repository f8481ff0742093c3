// Numbers and names as the views write them.

export const count = (value) => Math.round(value).toLocaleString("en");
export const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

/** As `percent` in rtm/_core/wording.py, for values that a player or a pointer moves through. */
export function percent(share) {
  const value = 100 * share;
  if (value <= 0) return "0%";
  if (value < 0.001) return "<0.001%";
  if (value >= 99.5 && value < 100) return ">99%";
  const decimals = [9.95, 0.995, 0.0995, 0.00995].filter((limit) => value < limit).length;
  return `${(Math.floor(value * 10 ** decimals + 0.5) / 10 ** decimals).toFixed(decimals)}%`;
}

export function clipped(text, most) {
  const letters = [...text];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : text;
}
