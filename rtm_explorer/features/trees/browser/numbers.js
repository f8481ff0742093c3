// How small probabilities are written.

const RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/** Two significant figures. */
export function decimal(value) {
  if (value === 0 || value === 1) return String(value);
  if (value >= 0.001) return value.toPrecision(2);
  const [digits, power] = value.toExponential(1).split("e-");
  return `${digits}×10⁻${[...power].map((digit) => RAISED[digit]).join("")}`;
}
