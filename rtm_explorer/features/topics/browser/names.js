// The names that a retraining has moved, or has left with no topic, each to be placed by hand.

import { html } from "../../../kit/browser/dom.js";

/**
 * @typedef {object} Row
 * @property {string} id
 * @property {string} title
 * @property {string} note
 * @property {string} was Its former number and words.
 * @property {number | null} topic
 * @property {string} match
 *
 * @typedef {object} Names
 * @property {string} summary
 * @property {Row[]} carried
 * @property {Row[]} unplaced
 * @property {object} training Sent back with each edit.
 * @property {{topic: {index: number}, label: string, takenBy: string | null}[]} topics
 */

/**
 * @param {HTMLElement} root
 * @param {Names} names
 * @param {import("../../../kit/browser/mount.js").Tools} tools
 */
export default function draw(root, { summary, carried, unplaced, training, topics }, tools) {
  const { memory } = tools;
  /** @param {object} edit */
  const save = (edit) => tools.save({ training, ...edit });

  /** @param {Row} row */
  function chooser({ id, title, topic: current }) {
    const select = html("select", { "aria-label": `Topic of ${title}` });
    select.append(new Option(current === null ? "Place on a topic…" : "No topic"));
    for (const { topic, label, takenBy } of topics) {
      const isOwn = topic.index === current;
      const text = takenBy && !isOwn ? `${label} (in place of ${takenBy})` : label;
      select.append(new Option(text, undefined, isOwn, isOwn));
    }
    select.onchange = () =>
      save({ action: "place", id, topic: topics[select.selectedIndex - 1]?.topic });
    return select;
  }

  /** @param {Row} row */
  function deleter({ id, title }) {
    const button = html("button", { "aria-label": `Delete ${title}` }, "Delete");
    button.onclick = () => {
      const sure = html("button", { class: "primary" }, "Delete for good");
      // The second click of a double click is no answer.
      sure.onclick = (/** @type {MouseEvent} */ click) =>
        click.detail < 2 && save({ action: "delete", id });
      sure.onblur = () => setTimeout(() => sure.replaceWith(button));
      button.replaceWith(sure);
      sure.focus();
    };
    return button;
  }

  /** @param {Row} row */
  const item = (row) =>
    html(
      "li",
      {},
      html(
        "div",
        {},
        html("b", { dir: "auto" }, row.title),
        row.note && html("p", { dir: "auto" }, row.note),
        html("p", { class: "muted" }, row.was),
      ),
      html("span", { class: "muted" }, row.match),
      chooser(row),
      row.topic === null && deleter(row),
    );

  /**
   * @param {string} title
   * @param {Row[]} rows
   */
  const list = (title, rows) =>
    rows.length ? [html("h4", {}, title), html("ul", { "aria-label": title }, rows.map(item))] : [];

  const lists = html("div", { class: "lists" });
  const details = html("details", {}, html("summary", {}, `${summary} `, html("u", {}, "Review")));
  const confirm = html("button", { onclick: () => save({ action: "confirm" }) }, "Keep them");
  function fill() {
    memory.isOpen = details.open;
    if (!details.open || lists.hasChildNodes()) return;
    lists.append(...list("With no topic", unplaced), ...list("Matched by their words", carried));
    lists.scrollTop = Number(memory.scrolled ?? 0);
  }
  lists.onscroll = () => Object.assign(memory, { scrolled: lists.scrollTop });
  Object.assign(details, { open: Boolean(memory.isOpen), ontoggle: fill }).append(lists);
  root.append(html("div", { class: "names" }, details, carried.length > 0 && confirm));
  fill();
}
