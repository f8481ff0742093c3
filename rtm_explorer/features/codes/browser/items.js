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
 * @typedef {import("../../../kit/browser/code-picker.js").Choice} Choice
 * @typedef {{at: number, from: number}} Run
 *
 * @typedef {object} Cursor It lasts from one drawing to the next.
 * @property {string} visit
 * @property {number} at
 * @property {number} from The other end of a run of items.
 * @property {number} [height] Of the current item, in the pane.
 * @property {(Run & {code: Choice})[]} waiting Codes for items that have not come yet.
 * @property {number} [timer]
 * @property {number} [sideTop]
 * @property {string} [typed]
 */

const NEAR_THE_EDGE = 12;
const REST_MS = 1500;
const PAGE = 10;
/** As many as the page sends before the current item. */
const LONGEST_RUN = 20;

/**
 * @param {HTMLElement} root
 * @param {Payload} data
 * @param {import("../../../kit/browser/mount.js").Tools} tools
 */
export default function draw(root, data, { send, memory }) {
  const { items, total, current, visit, unit } = data;
  const old = /** @type {Cursor | undefined} */ (memory.cursor);
  if (old?.visit !== visit) clearTimeout(old?.timer);
  /** @type {Cursor} */
  const cursor = old?.visit === visit ? old : { visit, at: current, from: current, waiting: [] };
  memory.cursor = cursor;
  const coding = new Coding(root, data.coding, memory);
  const [first, last] = [items[0]?.number ?? 0, items.at(-1)?.number ?? 0];
  const chosen = (/** @type {Run} */ { at, from } = cursor) =>
    items.filter(({ number }) => (number - at) * (number - from) <= 0);
  const holds = (/** @type {Run} */ { at }) => first <= at && at <= last;

  const picker = codePicker({
    label: `Type a code for this ${unit}`,
    codes: () => coding.edits.codes,
    memory: cursor,
    onPick: (code) => give(code, cursor),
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
    const words = coding.watchWithKeys(
      html("div", { class: "words", dir: "auto" }, text),
      place,
      follows,
    );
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
  const coming = html("li", {});
  const position = html("span", { class: "muted", role: "status" });
  const side = html("nav", { "aria-label": `Give this ${unit} a code` });

  /**
   * Items that follow each other are coded as one. A typist may be ahead of those that have come.
   * @param {Choice} code
   * @param {Run} run
   */
  function give(code, { at, from }) {
    if (!holds({ at, from })) return cursor.waiting.push({ at, from, code });
    /** @type {Item["place"][]} */
    const places = [];
    for (const { place, follows } of chosen({ at, from })) {
      const before = follows && places.pop();
      places.push(before ? { ...before, stop: place.stop } : place);
    }
    for (const place of places) coding.code(place, code);
  }

  /** To the selected words, if there are any. @param {Choice} code */
  function giveFromList(code) {
    const selected = coding.selected()?.place;
    coding.close();
    if (selected) coding.code(selected, code);
    else give(code, cursor);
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
    const reach = isExtending ? LONGEST_RUN : Infinity;
    cursor.at = clamp(clamp(number, cursor.from - reach, cursor.from + reach), 0, total - 1);
    if (!isExtending) cursor.from = cursor.at;
    const row = place();
    picker.input.focus({ preventScroll: true });
    if (row && !isByPointer) reveal(row);
    tell();
  }

  /** Has the place kept, and more items sent before they run out. */
  function tell() {
    const { at } = cursor.waiting[0] ?? cursor;
    const runsOut =
      (last < total - 1 && last - at < NEAR_THE_EDGE) ||
      (first > 0 && at - first < NEAR_THE_EDGE / 2);
    clearTimeout(cursor.timer);
    const sendIfHere = () => coding.shadow.host.isConnected && send({ item: at });
    cursor.timer = setTimeout(sendIfHere, runsOut ? 0 : REST_MS);
  }

  function place() {
    const within = new Set(chosen());
    for (const [index, item] of items.entries()) {
      rows[index].classList.toggle("current", within.has(item));
      rows[index].querySelector(".words").tabIndex = item.number === cursor.at ? 0 : -1;
    }
    const row = rows[cursor.at - first];
    (row ?? coming).append(picker.element);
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
          onmousedown: (/** @type {Event} */ event) => event.preventDefault(),
          onclick: () => giveFromList(code),
        },
        swatch(code.colour),
        html("bdi", {}, code.name),
        html("span", { class: "muted" }, code.count ? count(code.count) : ""),
      ),
    );
    const help = `No codes yet. Type a name under the ${unit} and press Enter to make the first.`;
    side.replaceChildren(...buttons, buttons.length ? "" : html("p", { class: "muted" }, help));
  });

  /** @param {object} event */
  const go = (event) => {
    clearTimeout(cursor.timer);
    send(event);
  };
  /** @param {string} label @param {boolean} isShown @param {object} event */
  const jump = (label, isShown, event) =>
    html("button", { class: "quiet jump", hidden: !isShown, onclick: () => go(event) }, label);
  pane.prepend(html("li", {}, jump("Earlier", first > 0, { jump: first - 1 })));
  pane.append(html("li", {}, jump("Later", last < total - 1, { jump: last + 1 })));
  pane.append(coming);
  const uncoded = html("button", { class: "quiet jump" }, "Next uncoded");
  uncoded.onclick = () => go({ uncodedAfter: cursor.at });
  const keys =
    "↓ ↑ move, and with Shift take in more. Enter gives the code; on an empty box it moves on. " +
    "Delete takes a code off. Select any words to code only those: Shift+Tab, then the arrows.";
  root.append(
    html("div", { class: "row bar" }, position, uncoded, coding.undoButton()),
    html("div", { class: "desk" }, pane, side),
    html("p", { class: "muted keys" }, keys),
  );

  for (const run of cursor.waiting.splice(0)) give(run.code, run);
  if (cursor.waiting.length || !holds(cursor)) tell();
  const row = place();
  // After the codings are shown, since their tags take room.
  queueMicrotask(() => {
    side.scrollTop = cursor.sideTop ?? 0;
    if (row) pane.scrollTop = row.offsetTop - (cursor.height ?? 60);
    const isFree = !document.activeElement?.matches("input, textarea, [role=dialog] *");
    if (cursor !== old && isFree) picker.input.focus({ preventScroll: true });
  });
  return () => {
    cursor.height = holds(cursor) ? rows[cursor.at - first].offsetTop - pane.scrollTop : undefined;
    cursor.sideTop = side.scrollTop;
    coding.stop();
  };
}
