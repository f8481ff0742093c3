// How probabilities are written.

const RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/** Never rounds to certainty or to nothing. */
export function percent(share) {
  if (share > 0 && share < 0.005) return "<1%";
  return share < 1 && share >= 0.995 ? ">99%" : `${Math.round(100 * share)}%`;
}

/** Two significant figures. */
export function decimal(value) {
  if (value === 0 || value === 1) return String(value);
  if (value >= 0.001) return value.toPrecision(2);
  const [digits, power] = value.toExponential(1).split("e-");
  return `${digits}×10⁻${[...power].map((digit) => RAISED[digit]).join("")}`;
}
