// How often a search occurs, with a link to its first use.

import { html } from "../../../kit/browser/dom.js";
import { moving } from "./shared.js";

export default function draw(root, { query, counts, first, move }, { send }) {
  const link = { padding: 0, "font-size": "1rem", color: "var(--accent)" };
  root.style.overflowWrap = "anywhere";
  root.append(
    html("b", {}, "“", html("bdi", {}, query), "”"), `: ${counts}. First use: `,
    html("button", { class: "quiet", style: link, onclick: moving(send, move) }, html("bdi", {}, first)));
}
