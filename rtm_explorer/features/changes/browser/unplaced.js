// The boundaries that have no place since the text was read differently, to place or delete.

import { html } from "../../../kit/browser/dom.js";
import { count } from "../../../kit/browser/wording.js";

/**
 * @import { Segment, Unplaced } from "./edits.js"
 *
 * @typedef {object} View The part of view.js's that the list uses.
 * @property {{unplaced: Unplaced[], unplacedUnlisted: number, unit: string}} data
 * @property {{selected: number | null, foldsUnplaced?: boolean}} memory
 * @property {() => Segment | undefined} chosen
 * @property {(name: string, listener: () => void) => void} on
 * @property {(action: string, details: object) => void} edit
 * @property {(action: string, id: string, token: number) => void} put
 */

/** @param {View} view */
export function unplacedList(view) {
  const { data, memory } = view;
  const total = data.unplaced.length + data.unplacedUnlisted;
  if (!total) return "";
  const title = `${count(total)} of your boundaries ${total === 1 ? "has" : "have"} no place in the text as it is now read`;
  const hint = `Click a ${data.unit} or a flag in any document, then Place here. Each comes back by itself if its text does.`;
  const more = `${count(data.unplacedUnlisted)} more will be listed as these are dealt with.`;
  const list = html(
    "details",
    { class: "unplaced", open: !memory.foldsUnplaced },
    html("summary", {}, title),
    html("p", { class: "muted" }, hint),
    html(
      "ul",
      {},
      data.unplaced.map((lost) => row(view, lost)),
      data.unplacedUnlisted > 0 && html("li", { class: "muted" }, more),
    ),
  );
  list.ontoggle = () => {
    memory.foldsUnplaced = !list.open;
  };
  return list;
}

/**
 * @param {View} view
 * @param {Unplaced} lost
 */
function row(view, { id, name, note, source, context }) {
  const place = html("button", {}, "Place here");
  place.onclick = () => view.put("place", id, view.memory.selected ?? 0);
  view.on("select", () => {
    const taken = view.chosen();
    const isTaken = Boolean(taken?.label || taken?.note);
    place.disabled = view.memory.selected === null || isTaken;
    place.title = isTaken ? "The chosen segment has a label or a note of its own" : "";
  });
  return html(
    "li",
    { class: "row" },
    html(
      "div",
      {},
      html("b", {}, html("bdi", {}, name || "No label")),
      note && [" · ", html("bdi", {}, note)],
      html(
        "div",
        { class: "muted" },
        source && [html("bdi", {}, source), ": "],
        html("bdi", {}, context),
      ),
    ),
    place,
    html("button", { onclick: () => view.edit("discard", { id }) }, "Delete"),
  );
}
