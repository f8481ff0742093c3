// The bare text, on which a class places its own boundaries. Nothing here comes from a model.

import { html } from "../../../kit/browser/dom.js";
import { count } from "../../../kit/browser/wording.js";

/**
 * @typedef {object} Payload From `for_guessing` in payload.py. Positions are the document's tokens.
 * @property {string} id
 * @property {"word" | "symbol"} unit
 * @property {number} length
 * @property {number} first
 * @property {number} stop
 * @property {number} focus
 * @property {number[]} offsets The guess as it is stored, in characters.
 * @property {{words: string[], gaps: string[], openings: string[], cuts: number[],
 *   sentences: number[], speakers: [number, string][]}} text
 *
 * @typedef {{action: "guess", id: string, offsets: number[]}} Edit
 *
 * @typedef {object} Tools
 * @property {(event: {action: string, token?: number}) => void} send
 * @property {(edit: Edit) => void} save
 * @property {() => Partial<Edit>[]} unstored
 * @property {{part?: string, top?: number, at?: number}} memory
 * @property {boolean} [isFile]
 */

/** @param {HTMLElement} root @param {Payload} data @param {Tools} tools */
export default function draw(root, data, { send, save, unstored, memory, isFile }) {
  const { id, text, first } = data;
  const pending = unstored().findLast((edit) => edit.action === "guess" && edit.id === id);
  const offsets = new Set(pending?.offsets ?? data.offsets);
  const noun = data.unit === "word" ? "sentence" : "symbol";
  const part = `${id}/${first}/${data.focus}`;
  const isNewPart = memory.part !== part;
  if (isNewPart) {
    Object.assign(memory, { part, at: text.sentences.findLastIndex((at) => at <= data.focus) });
  }

  const sentences = sentencesOf(data).map(({ offset, parts }, index) => {
    const isStart = first === 0 && index === 0;
    /** @type {HTMLElement} */
    const element = html("span", { class: "sentence", role: "button", tabindex: -1 }, parts);
    if (isStart) element.ariaDisabled = "true";
    element.onclick = () => {
      moveTo(index);
      if (isStart) return;
      if (!offsets.delete(offset)) offsets.add(offset);
      store();
    };
    return { offset, element };
  });
  const tally = html("span", { class: "muted", role: "status" });
  const clear = html("button", {}, "Clear the guess");
  clear.onclick = () => {
    offsets.clear();
    store();
  };
  const reveal = html(
    "button",
    { class: "primary", onclick: () => send({ action: "reveal" }) },
    "Show the answer",
  );
  /** @param {string} label @param {number} token */
  const more = (label, token) =>
    !isFile &&
    html("button", { class: "more", onclick: () => send({ action: "go", token }) }, label);
  const keys = `The text. The arrow keys move by ${noun}. Enter puts a boundary before it, or takes that away.`;
  const isFew = data.unit === "symbol" && data.length < 300;
  /** @type {HTMLElement} */
  const sheet = html(
    "div",
    { class: `sheet${isFew ? " few-symbols" : ""}`, role: "group", "aria-label": keys },
    first > 0 && more("Earlier text", first - 1),
    html(
      "div",
      { class: "sentences" },
      sentences.map(({ element }) => element),
    ),
    data.stop < data.length && more("Later text", data.stop),
  );
  sheet.onkeydown = (event) => {
    const at = memory.at ?? 0;
    const current = sentences[at]?.element;
    if (event.target !== current || event.ctrlKey || event.metaKey || event.altKey) return;
    const wanted = {
      ArrowRight: at + 1,
      ArrowDown: at + 1,
      ArrowLeft: at - 1,
      ArrowUp: at - 1,
      Home: 0,
      End: sentences.length - 1,
    }[event.key];
    if (event.key === "Enter" || event.key === " ") current.click();
    else if (wanted === undefined) return;
    else if (sentences[wanted]) moveTo(wanted)?.focus();
    event.preventDefault();
  };

  /** Only one sentence is a stop for Tab. @param {number} index */
  function moveTo(index) {
    sentences[memory.at ?? 0]?.element.setAttribute("tabindex", "-1");
    memory.at = index;
    const element = sentences[index]?.element;
    element?.setAttribute("tabindex", "0");
    return element;
  }

  function store() {
    save({ action: "guess", id, offsets: [...offsets] });
    show();
  }

  function show() {
    for (const { offset, element } of sentences) element.ariaPressed = String(offsets.has(offset));
    tally.textContent = `${boundaries(offsets.size)} so far`;
    clear.disabled = !offsets.size;
  }

  root.replaceChildren(
    html(
      "div",
      { class: "row guess-bar" },
      html("b", {}, "Where does the subject change?"),
      html("span", { class: "ask" }, `Click each ${noun} that starts a new one.`),
      tally,
      clear,
      reveal,
    ),
    sheet,
  );
  show();
  const current = moveTo(memory.at ?? 0);
  sheet.scrollTop = isNewPart
    ? (current?.offsetTop ?? 0) - sheet.clientHeight / 2
    : (memory.top ?? 0);
  return () => {
    memory.top = sheet.scrollTop;
  };
}

/** @param {number} number */
export const boundaries = (number) =>
  `${count(number)} ${number === 1 ? "boundary" : "boundaries"}`;

/**
 * The untouched text, cut where a boundary may fall. What opens a sentence, such as a quotation
 * mark, goes with it.
 * @param {Payload} data
 */
function sentencesOf({ text, first }) {
  const starts = new Set(text.sentences);
  const speakers = new Map(text.speakers);
  /** @type {{offset: number, parts: (string | HTMLElement)[]}[]} */
  const sentences = [];
  text.words.forEach((word, i) => {
    const gap = text.gaps[i] ?? "";
    const split = i ? gap.length - (text.openings[i]?.length ?? 0) : 0;
    sentences.at(-1)?.parts.push(gap.slice(0, split));
    if (starts.has(first + i) || !i) sentences.push({ offset: text.cuts[i] ?? 0, parts: [] });
    const speaker = speakers.get(first + i);
    const name = speaker ? html("b", { class: "speaker", "data-name": speaker }) : "";
    sentences.at(-1)?.parts.push(name, gap.slice(split), word);
  });
  sentences.at(-1)?.parts.push(text.gaps.at(-1) ?? "");
  return sentences;
}
