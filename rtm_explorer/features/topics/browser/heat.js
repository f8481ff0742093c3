// Topics down, groups across. Each row is shaded against its own highest share.

import { svg } from "../../../kit/browser/dom.js";
import { clipped, isolated, plural } from "../../../kit/browser/wording.js";
import { footer, percent, titled } from "./shared.js";

const [WIDTH, NAMES, ROW] = [710, 195, 17];

export default function draw(root, { rows, columns, isAxis, chosen }, { send, dataButton }) {
  const isSlanted = !isAxis && columns.length > 4;
  const cell = (WIDTH - NAMES - (isSlanted ? 50 : 0)) / columns.length;
  const top = isSlanted ? 96 : 18;
  const every = isAxis ? Math.ceil(80 / cell) : 1;
  const chosenColumn = columns.findIndex(({ mark }) => JSON.stringify(mark) === JSON.stringify(chosen?.[1]));
  const heading = ({ label }, index) => {
    const x = NAMES + index * cell;
    if (isSlanted) {
      const transform = `translate(${x + cell / 2 + 2} ${top - 3}) rotate(-65)`;
      return svg("text", { transform, "font-size": Math.min(11, cell * 0.88) }, clipped(label, 18));
    }
    if (!isAxis) return svg("text", { x: x + cell / 2, y: 12, "font-size": 11, "text-anchor": "middle" }, clipped(label, 22));
    return index % every === 0 && x < WIDTH - 55 && svg("text", { x, y: 12, "font-size": 11 }, label.replace("Week of ", ""));
  };
  const row = ({ number, name, colour, shares }, index) => {
    const y = top + index * ROW;
    const most = Math.max(...shares) || 1;
    // One listener and one tooltip for the row, as there can be thousands of cells.
    const tooltip = svg("title");
    const onpointerover = ({ target }) => {
      const column = cells.indexOf(target);
      const { label, documents } = columns[column];
      tooltip.textContent = `${name}\n${label}: ${percent(shares[column])} (${plural(documents, "document")})`;
    };
    const onclick = ({ target }) => send({ topic: number - 1, group: columns[cells.indexOf(target)].mark });
    const cells = shares.map((share, column) => svg("rect", {
      x: NAMES + column * cell, y, width: cell - (cell > 6 ? 1 : 0), height: ROW - 1,
      "fill-opacity": 0.05 + (0.95 * share) / most,
      stroke: chosen?.[0] === number - 1 && column === chosenColumn && "var(--ink)",
    }));
    return svg("g", {},
      svg("text", { x: NAMES - 6, y: y + 12, "text-anchor": "end", "font-size": 12 }, `${number} · ${isolated(clipped(name, 28))}`),
      svg("g", { fill: colour, "stroke-width": 2, cursor: "pointer", onpointerover, onclick }, tooltip, cells),
      cell > 40 && shares.map((share, column) => svg("text", {
        x: NAMES + (column + 0.5) * cell, y: y + 12, "text-anchor": "middle", "font-size": 11, "pointer-events": "none",
        style: { fill: share > 0.7 * most ? rows[index].ink : "var(--ink)" },
      }, percent(share))));
  };
  const figure = svg("svg", { viewBox: `0 0 ${WIDTH} ${top + rows.length * ROW}`, "aria-label": "Every topic by group", style: { width: "100%" } },
    columns.map(heading), rows.map(row));
  root.append(titled("Every topic", dataButton), figure,
    footer("Each row is strongest where its topic peaks. Click a cell to read it.", "prevalence", figure));
}
