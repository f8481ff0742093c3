// Each use of a search on a line of its own, aligned on the match.

import { html } from "../../../kit/browser/dom.js";
import { pager } from "./shared.js";

export default function draw(root, { lines, page, pages }, { send }) {
  const line = ({ texts: [before, match, after], source, details, move }) =>
    html("li", {}, html("button", { title: [source, ...details].join(" · "), onclick: () => send(move) },
      html("bdi", { class: "muted source" }, source),
      html("span", { class: "line", dir: "auto" },
        html("span", { class: "before" }, html("span", {}, before)), html("b", {}, match),
        html("span", { class: "after" }, after))));
  root.append(html("ol", { "aria-label": "Concordance" }, lines.map(line)),
    pager("Page", page, pages, send, (to) => ({ page: to })) || "");
}
