// Suggested passages, each with its reason, to accept or reject. None counts until it is accepted.

import { isSameText } from "../../../kit/browser/code-edits.js";
import { newId } from "../../../kit/browser/code-picker.js";
import { Coding } from "../../../kit/browser/coding.js";
import { html } from "../../../kit/browser/dom.js";
import { card } from "./card.js";

/**
 * @typedef {object} Payload
 * @property {(import("./card.js").Card & {reason: string})[]} cards
 * @property {import("../../../kit/browser/code-picker.js").Choice} code
 * @property {string} method
 * @property {import("../../../kit/browser/code-edits.js").Payload} coding
 */

/**
 * @param {HTMLElement} root
 * @param {Payload} data
 * @param {import("../../../kit/browser/mount.js").Tools} tools
 */
export default function draw(root, { cards, code, method, coding: stored }, { memory }) {
  const isFirstDrawing = !memory.coding;
  const coding = new Coding(root, stored, memory);

  /** @param {import("./card.js").Place} place @param {boolean} isAccepted */
  function judge(place, isAccepted) {
    if (isAccepted) coding.edits.code(place, code, method);
    else coding.edits.save({ ...place, action: "reject", id: newId(), code, method });
    coding.show();
    list.focus({ preventScroll: true });
  }

  /** @param {import("./card.js").Place} place */
  const isJudged = (place) =>
    coding.edits.pending.some(
      (edit) => "code" in edit && edit.code.id === code.id && isSameText(edit, place),
    );

  const drawn = cards.map((each) => {
    /** A double click must not judge the card that moves up. @param {boolean} isAccepted */
    const press = (isAccepted) => (/** @type {MouseEvent} */ event) =>
      event.detail > 1 || judge(each.place, isAccepted);
    const element = card(each, coding, [
      html("button", { class: "primary", onclick: press(true) }, "Accept"),
      html("button", { onclick: press(false) }, "Reject"),
      coding.button(each.place, "Another code"),
      html("bdi", { class: "muted reason" }, each.reason),
    ]);
    return { element, place: each.place };
  });
  const keys = "Y accepts the first suggestion, and N rejects it.";
  const attributes = { tabindex: 0, role: "group", "aria-label": keys, "data-key": "suggestions" };
  const list = html("div", { class: "suggestions", ...attributes });
  list.append(...drawn.map(({ element }) => element));
  list.onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const isAccepted = { y: true, n: false }[event.key.toLowerCase()];
    const top = drawn.find(({ element }) => !element.hidden);
    if (isAccepted === undefined || !top || event.repeat || event.ctrlKey || event.metaKey) return;
    judge(top.place, isAccepted);
  };
  coding.painters.push(() => {
    for (const { element, place } of drawn) element.hidden = isJudged(place);
  });
  const hint = html("span", { class: "muted" }, `${keys} Suggestions learn from both.`);
  root.append(html("div", { class: "row bar" }, hint, coding.undoButton()), list);
  if (isFirstDrawing) list.focus({ preventScroll: true });
  return () => coding.stop();
}
