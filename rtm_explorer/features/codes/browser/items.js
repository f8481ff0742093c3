// Coding item by item from the keyboard: an arrow, a few letters, Enter.

import { overlap } from "../../../kit/browser/code-edits.js";
import { codePicker, swatch } from "../../../kit/browser/code-picker.js";
import { Coding } from "../../../kit/browser/coding.js";
import { clamp, html } from "../../../kit/browser/dom.js";
import { count } from "../../../kit/browser/wording.js";

/**
 * @typedef {object} Item
 * @property {number} number Its place among all the items that pass the filter.
 * @property {import("../../../kit/browser/code-edits.js").Place} place
 * @property {string} text
 * @property {string} source Its document's citation, if the item before is from another.
 * @property {string} speaker
 * @property {boolean} follows Whether the item before comes just before it in the text.
 *
 * @typedef {object} Payload
 * @property {Item[]} items Some of them, in order.
 * @property {number} total
 * @property {number} current
 * @property {string} visit Changes when the page, and not this view, chooses the current item.
 * @property {string} unit
 * @property {string} progress
 * @property {import("../../../kit/browser/code-edits.js").Payload} coding
 *
 * @typedef {object} Cursor It lasts from one drawing to the next.
 * @property {string} visit
 * @property {number} at
 * @property {number} from The other end of a run of items.
 * @property {number} [height] Of the current item, in the pane.
 * @property {number} [sideTop]
 * @property {string} [typed]
 */

const NEAR_THE_EDGE = 12;
const REST_MS = 1500;
const PAGE = 10;

/**
 * @param {HTMLElement} root
 * @param {Payload} data
 * @param {import("../../../kit/browser/mount.js").Tools} tools
 */
export default function draw(root, data, { send, memory }) {
  const { items, total, current, visit, unit } = data;
  const old = /** @type {Cursor | undefined} */ (memory.cursor);
  const cursor = old?.visit === visit ? old : { visit, at: current, from: current };
  memory.cursor = cursor;
  const coding = new Coding(root, data.coding, memory);
  const [first, last] = [items[0]?.number ?? 0, items.at(-1)?.number ?? 0];
  const chosen = () => items.filter(({ number: n }) => (n - cursor.at) * (n - cursor.from) <= 0);
  let timer = 0;

  const picker = codePicker({
    label: `Type a code for this ${unit}`,
    codes: () => coding.edits.codes,
    memory: cursor,
    onPick: give,
    onOtherKey(event) {
      const steps = { ArrowDown: 1, Enter: 1, ArrowUp: -1, PageDown: PAGE, PageUp: -PAGE };
      const step = steps[/** @type {keyof typeof steps} */ (event.key)];
      if (step) move(cursor.at + step, event.shiftKey && event.key !== "Enter");
      else if (event.key === "Delete") removeLast();
      else return;
      event.preventDefault();
    },
  });

  coding.home = picker.input.dataset.key ?? "";

  const rows = items.map(({ number, place, text, speaker, follows }) => {
    const words = coding.watch(html("div", { class: "words", dir: "auto" }, text), place, follows);
    const row = html("li", {}, html("bdi", { class: "muted who" }, speaker), words);
    row.onclick = (/** @type {MouseEvent} */ event) => {
      const isOwn = event.composedPath().includes(picker.element);
      if (!isOwn && (event.shiftKey || !coding.selected())) move(number, event.shiftKey, true);
    };
    return row;
  });
  const listed = items.map(({ source }, index) => [
    source && html("li", { class: "source", dir: "auto" }, source),
    rows[index],
  ]);
  const pane = html("ol", { class: "items", "aria-label": `The ${unit}s` }, listed);
  const position = html("span", { class: "muted", role: "status" });
  const side = html("nav", { "aria-label": `Give this ${unit} a code` });

  /** Items that follow each other are coded as one. @param {{id: string, path: string}} code */
  function give(code) {
    /** @type {Item["place"][]} */
    const places = [];
    for (const { place, follows } of chosen()) {
      const before = follows && places.pop();
      places.push(before ? { ...before, stop: place.stop } : place);
    }
    for (const place of places) coding.code(place, code);
    picker.input.focus({ preventScroll: true });
  }

  function removeLast() {
    const isHere = (/** @type {import("../../../kit/browser/code-edits.js").Coding} */ row) =>
      !row.other && chosen().some(({ place }) => overlap(row, place));
    const latest = coding.edits.codings.findLast(isHere);
    if (latest) coding.edits.save({ action: "uncode", ids: [latest.id] });
    coding.show();
  }

  /** @param {number} number */
  function move(number, isExtending = false, isByPointer = false) {
    cursor.at = clamp(number, first, last);
    if (!isExtending) cursor.from = cursor.at;
    const row = place();
    picker.input.focus({ preventScroll: true });
    if (row && !isByPointer) reveal(row);
    const runsOut =
      (last < total - 1 && last - cursor.at < NEAR_THE_EDGE) ||
      (first > 0 && cursor.at - first < NEAR_THE_EDGE / 2);
    clearTimeout(timer);
    timer = setTimeout(send, runsOut ? 0 : REST_MS, { item: cursor.at });
  }

  function place() {
    const within = new Set(chosen());
    for (const [index, item] of items.entries()) {
      rows[index].classList.toggle("current", within.has(item));
    }
    const row = rows[cursor.at - first];
    row?.append(picker.element);
    picker.input.setAttribute("aria-description", items[cursor.at - first]?.text ?? "");
    position.textContent = `${count(cursor.at + 1)} of ${count(total)}. ${data.progress}`;
    return row;
  }

  /** With room below for the list of codes. @param {HTMLElement} row */
  function reveal(row) {
    const lowest = row.offsetTop + row.offsetHeight - 0.62 * pane.clientHeight;
    pane.scrollTop = Math.min(Math.max(pane.scrollTop, lowest), row.offsetTop - 40);
  }

  coding.painters.push(() => {
    const buttons = coding.edits.codes.map((code) =>
      html(
        "button",
        {
          title: code.definition || null,
          style: { "padding-inline-start": `${0.4 + 0.9 * code.depth}rem` },
          onclick: () => give(code),
        },
        swatch(code.colour),
        html("bdi", {}, code.name),
        html("span", { class: "muted" }, code.count ? count(code.count) : ""),
      ),
    );
    const help = `No codes yet. Type a name under the ${unit} and press Enter to make the first.`;
    side.replaceChildren(...buttons, buttons.length ? "" : html("p", { class: "muted" }, help));
  });

  /** @param {string} label @param {boolean} isShown @param {object} event */
  const jump = (label, isShown, event) =>
    html("button", { class: "quiet jump", hidden: !isShown, onclick: () => send(event) }, label);
  pane.prepend(html("li", {}, jump("Earlier", first > 0, { jump: first - 1 })));
  pane.append(html("li", {}, jump("Later", last < total - 1, { jump: last + 1 })));
  const uncoded = html("button", { class: "quiet jump" }, "Next uncoded");
  uncoded.onclick = () => send({ uncodedAfter: cursor.at });
  const keys =
    "↓ ↑ move, and with Shift take in more. Enter gives the code; on an empty box it moves on. " +
    "Delete takes a code off. Select any words to code only those.";
  root.append(
    html("div", { class: "row bar" }, position, uncoded, coding.undoButton()),
    html("div", { class: "desk" }, pane, side),
    html("p", { class: "muted keys" }, keys),
  );

  cursor.at = clamp(cursor.at, first, last);
  const row = place();
  // After the codings are shown, since their tags take room.
  queueMicrotask(() => {
    side.scrollTop = cursor.sideTop ?? 0;
    if (row) pane.scrollTop = row.offsetTop - (cursor.height ?? 60);
    const isFree = !document.activeElement?.matches("input, textarea, [role=dialog] *");
    if (cursor !== old && isFree) picker.input.focus({ preventScroll: true });
  });
  return () => {
    cursor.height = rows[cursor.at - first]?.offsetTop - pane.scrollTop;
    cursor.sideTop = side.scrollTop;
    if (!root.isConnected) clearTimeout(timer);
    coding.stop();
  };
}
