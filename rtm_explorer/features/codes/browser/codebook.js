// The codebook as a tree, with all that can be done to the chosen code beside it.

import { newId, swatch } from "../../../kit/browser/code-picker.js";
import { Coding } from "../../../kit/browser/coding.js";
import { html } from "../../../kit/browser/dom.js";
import { savedField } from "../../../kit/browser/field.js";
import { count } from "../../../kit/browser/wording.js";

/**
 * @typedef {import("../../../kit/browser/code-picker.js").Code} Code
 * @typedef {import("../../../kit/browser/mount.js").Tools} Tools
 *
 * @typedef {object} Entry What the codebook adds to a code.
 * @property {string} parent
 * @property {string} memo
 * @property {string} uses
 * @property {string} deletion Says all that would go.
 *
 * @typedef {object} Payload
 * @property {Record<string, Entry>} entries
 * @property {import("../../../kit/browser/code-edits.js").Payload} coding
 */

const LONGEST_NAME = 200;

/**
 * @param {HTMLElement} root
 * @param {Payload} data
 * @param {Tools} tools
 */
export default function draw(root, { entries, coding: stored }, tools) {
  const { memory } = tools;
  const coding = new Coding(root, stored, memory);
  const codes = stored.codes.map((code) => ({
    ...code,
    .../** @type {Entry} */ (entries[code.id]),
  }));
  const panel = html("section", { "aria-label": "The chosen code" });

  function show() {
    const chosen = codes.find(({ id }) => id === memory.chosen) ?? codes[0];
    for (const [index, row] of rows.entries()) row.ariaCurrent = String(codes[index] === chosen);
    panel.replaceChildren(...(chosen ? details(chosen, codes, tools) : []));
  }

  const rows = codes.map((code) => {
    const choose = () => {
      memory.chosen = code.id;
      show();
    };
    return html(
      "button",
      {
        "data-key": code.id,
        style: { "padding-inline-start": `${0.4 + 1.1 * code.depth}rem` },
        onclick: choose,
      },
      swatch(code.colour),
      html("bdi", {}, code.name),
      html("bdi", { class: "muted definition" }, code.definition),
      html("span", { class: "muted" }, count(code.count)),
    );
  });
  const empty = html("p", { class: "muted" }, "No codes yet. Add one, or import a sheet below.");
  const tree = html("nav", { "aria-label": "Codes" }, rows.length ? rows : empty);
  root.append(
    html("div", { class: "row bar" }, adder(tools), coding.undoButton()),
    html("div", { class: "book" }, tree, panel),
  );
  show();
  tree.scrollTop = Number(memory.treeTop ?? 0);
  return () => {
    memory.treeTop = tree.scrollTop;
    coding.stop();
  };
}

/** @param {Tools} tools */
function adder({ save, memory }) {
  const label = "New code, such as Pay or Work > Pay";
  const attributes = { placeholder: label, "aria-label": label, maxlength: LONGEST_NAME };
  const input = html("input", { class: "field", dir: "auto", "data-slot": "new", ...attributes });
  input.value = memory.typed ?? "";
  input.oninput = () => Object.assign(memory, { typed: input.value });
  input.onkeydown = (/** @type {Event} */ event) => event.stopPropagation();
  const add = (/** @type {Event} */ event) => {
    event.preventDefault();
    const path = input.value.trim();
    if (path) {
      memory.chosen = newId();
      save({ action: "add", id: memory.chosen, path }, { text: path });
    }
    memory.typed = input.value = "";
    input.focus();
  };
  return html("form", { class: "row", onsubmit: add }, input, html("button", {}, "Add"));
}

/**
 * @param {Code & Entry} code
 * @param {(Code & Entry)[]} codes
 * @param {Tools} tools
 */
function details(code, codes, { save, send, memory }) {
  const { id, parent } = code;
  /** @param {string} label @param {string} value @param {object} edit */
  const field = (label, value, edit, isLong = true) => {
    const slot = `${id}/${label}`;
    const box = savedField({ label, value, slot, edit: { id, ...edit }, isLong }, save);
    box.addEventListener("keydown", (event) => event.stopPropagation());
    return html("label", {}, html("span", { class: "muted" }, label), box);
  };
  /** @param {string} label @param {() => void} onclick */
  const button = (label, onclick, disabled = false, key = label) =>
    html("button", { onclick, disabled, "data-key": key }, label);

  const colour = html("input", { type: "color", value: code.colour, "aria-label": "Colour" });
  colour.onchange = () => save({ action: "describe", id, field: "colour", text: colour.value });

  const siblings = codes.filter((other) => other.parent === parent);
  const place = siblings.indexOf(code);
  const put = (/** @type {number} */ before) => () =>
    save({ action: "move", id, parent, before: siblings[before]?.id ?? "" });

  const after = codes.slice(codes.indexOf(code) + 1);
  const end = after.findIndex(({ depth }) => depth <= code.depth);
  const family = new Set([code, ...(end < 0 ? after : after.slice(0, end))]);
  /** @param {string} label @param {string} none @param {string} value */
  const others = (label, none, value) => {
    const options = codes.filter((other) => !family.has(other));
    const select = html(
      "select",
      { "aria-label": label, "data-key": label },
      html("option", { value: "" }, none),
      options.map((other) => html("option", { value: other.id }, other.path)),
    );
    return Object.assign(select, { value });
  };
  const under = others("Move it under", "(the top)", parent);
  under.onchange = () => save({ action: "move", id, parent: under.value });
  const into = others("Merge it into", "Choose a code", String(memory[`into ${id}`] ?? ""));
  into.onchange = () => Object.assign(memory, { [`into ${id}`]: into.value });
  const merge = () => {
    if (!into.value) return into.focus();
    save({ action: "merge", id, into: into.value });
    memory.chosen = into.value;
    merging.disabled = true;
  };
  const merging = button("Merge", merge, family.size === codes.length);
  const remove = () => {
    save({ action: "delete", id });
    deleting.disabled = true;
  };
  const deleting = button(code.deletion, remove, false, `delete ${id}`);
  const line = (/** @type {string} */ label, /** @type {unknown[]} */ ...parts) =>
    html("div", { class: "row line" }, html("span", { class: "muted" }, label), parts);

  return [
    html(
      "div",
      { class: "row name" },
      field("Name", code.name, { action: "rename" }, false),
      colour,
    ),
    field("Definition", code.definition, { action: "describe", field: "definition" }),
    field("Memo", code.memo, { action: "describe", field: "memo" }),
    line(
      "Move it under",
      under,
      button("Up", put(place - 1), place === 0),
      button("Down", put(place + 2), place === siblings.length - 1),
    ),
    line("Merge it into", into, merging),
    line(
      code.uses,
      button("Gather", () => send({ gather: id })),
      deleting,
    ),
  ];
}
