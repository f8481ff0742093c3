// How often a search occurs, with a link to its first use, and what it did not count.

import { html } from "../../../kit/browser/dom.js";

export default function draw(root, { query, counts, first, move, notes, wider }, { send }) {
  const link = { padding: 0, "font-size": "inherit", "text-align": "start", color: "var(--accent)" };
  root.style.overflowWrap = "anywhere";
  root.append(
    html("b", {}, "“", html("bdi", {}, query), "”"), `: ${counts}. First use: `,
    html("button", { class: "quiet", style: link, onclick: () => send(move) }, html("bdi", {}, first)),
    html("div", { class: "muted" }, notes, " ",
      wider && html("button", { class: "quiet", style: link, onclick: () => send(wider) }, "Count these too")));
}
