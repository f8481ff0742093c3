// Choosing a code by a few of its letters, or making one by its name.

import { html } from "./dom.js";
import { announce } from "./outbox.js";

/**
 * @typedef {object} Code
 * @property {string} id
 * @property {string} name
 * @property {string} label Its name, or its path if another has that name.
 * @property {string} path
 * @property {number} depth
 * @property {string} colour
 * @property {string} definition
 * @property {number} count
 *
 * @typedef {{id: string, path: string}} Choice The server makes the code if it has none.
 *
 * @typedef {object} Options
 * @property {string} label
 * @property {() => Code[]} codes
 * @property {(choice: Choice, event: KeyboardEvent | MouseEvent) => void} onPick
 * @property {{typed?: string}} memory Keeps what is typed from one drawing to the next.
 * @property {(event: KeyboardEvent) => void} [onOtherKey] Gets the keys that have no use here. With
 *   it, no list shows until something is typed, so the arrows are free until then.
 */

const LONGEST_NAME = 200;
const MOST_LISTED = 50;
const NO_CHOICE = { role: "option", "aria-disabled": "true" };

/** A random GUID. `crypto.randomUUID` is absent from a classroom's plain HTTP. */
export function newId() {
  const digit = (/** @type {string} */ place) => {
    const [random = 0] = crypto.getRandomValues(new Uint8Array(1));
    return (place === "x" ? random & 15 : 8 + (random & 3)).toString(16);
  };
  return "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx".replace(/[xy]/g, digit);
}

/** @param {string} colour */
export const swatch = (colour) => html("span", { class: "swatch", style: { background: colour } });

/** @param {Options} options */
export function codePicker({ label, codes, onPick, memory, onOtherKey }) {
  const id = `codes-${newId()}`;
  /** @type {HTMLInputElement} */
  const input = html("input", {
    class: "field",
    role: "combobox",
    dir: "auto",
    placeholder: label,
    maxlength: LONGEST_NAME,
    autocomplete: "off",
    "aria-label": label,
    "aria-autocomplete": "list",
    "aria-controls": id,
    "data-key": `picker ${label}`,
  });
  const list = html("ul", { id, role: "listbox", "aria-label": "Codes", hidden: true });
  /** @type {(Code | Choice)[]} */
  let offered = [];
  let active = 0;

  function show() {
    memory.typed = input.value;
    input.toggleAttribute("data-draft", Boolean(input.value)); // No drawing comes over it then.
    const isOpen = input.value.trim() || (!onOtherKey && input.matches(":focus"));
    const found = isOpen ? matching(codes(), input.value) : [];
    offered = found.slice(0, MOST_LISTED);
    const more = found.length - offered.length;
    list.replaceChildren(
      ...offered.map(option),
      more
        ? html("li", { class: "muted", ...NO_CHOICE }, `And ${more} more. Type a few letters.`)
        : "",
    );
    list.hidden = !offered.length;
    input.ariaExpanded = String(!list.hidden);
    input.setAttribute("aria-activedescendant", offered.length ? `${id}-${active}` : "");
    const item = list.children[active];
    if (item instanceof HTMLElement) list.scrollTop = item.offsetTop - list.clientHeight / 2;
  }

  /** @param {Code | Choice} code @param {number} index */
  function option(code, index) {
    const attributes = {
      id: `${id}-${index}`,
      role: "option",
      "aria-selected": String(index === active),
      onmousedown: (/** @type {Event} */ event) => event.preventDefault(),
      onclick: (/** @type {MouseEvent} */ event) => pick(code, event),
    };
    if (!("colour" in code)) return html("li", attributes, "New code: ", html("b", {}, code.path));
    const definition = html("bdi", { class: "muted" }, code.definition);
    return html("li", attributes, swatch(code.colour), html("bdi", {}, code.path), definition);
  }

  function clear() {
    input.value = "";
    active = 0;
    show();
    announce();
  }

  /** @param {Choice} code @param {KeyboardEvent | MouseEvent} event */
  function pick({ id, path }, event) {
    clear();
    onPick({ id, path }, event);
  }

  input.value = memory.typed ?? "";
  input.oninput = () => {
    active = 0;
    show();
    if (!input.value) announce();
  };
  input.onfocus = show;
  input.onkeydown = (event) => {
    event.stopPropagation(); // Streamlit takes letters typed in a shadow tree for its shortcuts.
    if (event.isComposing) return;
    const [way, code] = [{ ArrowDown: 1, ArrowUp: -1 }[event.key], offered[active]];
    if (code && way) {
      active = (active + way + offered.length) % offered.length;
      show();
    } else if (code && event.key === "Enter") pick(code, event);
    else if (input.value && event.key === "Escape") clear();
    else return input.value.trim() ? undefined : onOtherKey?.(event);
    event.preventDefault();
  };
  show();
  return { element: html("div", { class: "code-picker" }, input, list), input, clear };
}

/**
 * The best first. A new code comes before those that only hold the letters inside a word, or
 * "art" could never be made beside "Department".
 * @param {Code[]} codes
 * @param {string} typed
 * @returns {(Code | Choice)[]}
 */
function matching(codes, typed) {
  const path = typed.trim().replace(/\s+/g, " ");
  if (!path) return codes;
  const wanted = plain(path);
  const isSame = (/** @type {string} */ text) => text.toLowerCase() === path.toLowerCase();
  const startsWords = (/** @type {string} */ text) =>
    wanted
      .split(" ")
      .every((part) => ` ${plain(text).replace(/[-/_(]/g, " ")}`.includes(` ${part}`));
  /** @type {((code: Code) => boolean)[]} */
  const tests = [
    (code) => isSame(code.path),
    (code) => isSame(code.name),
    (code) => plain(code.name).startsWith(wanted),
    (code) => plain(code.path).startsWith(wanted),
    (code) => startsWords(code.name),
    (code) => startsWords(code.path),
  ];
  const isKnown = codes.some((code) => isSame(code.path) || isSame(code.label));
  const inside = codes.filter((code) => plain(code.path).includes(wanted));
  const made = isKnown ? [] : [{ id: newId(), path }];
  return [...new Set([...tests.flatMap((test) => codes.filter(test)), ...made, ...inside])];
}

/** Without case or accents. @param {string} text */
const plain = (text) =>
  text
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();
