// The passages that have some codes, each in its context. They can be coded further here.

import { Coding } from "../../../kit/browser/coding.js";
import { copyButton, pager } from "../../../kit/browser/controls.js";
import { html } from "../../../kit/browser/dom.js";
import { card } from "./card.js";

/**
 * @typedef {object} Payload
 * @property {import("./card.js").Card[]} cards
 * @property {number} page
 * @property {number} pages
 * @property {import("../../../kit/browser/code-edits.js").Payload} coding
 */

/**
 * @param {HTMLElement} root
 * @param {Payload} data
 * @param {import("../../../kit/browser/mount.js").Tools} tools
 */
export default function draw(root, { cards, page, pages, coding: stored }, { send, memory }) {
  const coding = new Coding(root, stored, memory);
  const drawn = cards.map((each) => {
    const open = () => send({ open: [each.place.document, each.place.start] });
    return card(each, coding, [
      coding.button(each.place, "Add a code"),
      html("button", { class: "quiet open", onclick: open }, "Read on from here"),
      copyButton("Copy quotation", () => each.quotation),
    ]);
  });
  const turn = (/** @type {object} */ move) => {
    send(move);
    root.scrollIntoView({ block: "start" });
  };
  const pagers = pager("Page", page, pages, turn, (to) => ({ page: to }));
  root.append(...drawn, html("div", { class: "row" }, pagers, coding.undoButton()));
  return () => coding.stop();
}
