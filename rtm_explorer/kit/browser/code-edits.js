// A view's codes and codings, with the edits that the server has still to send back.

import { newId } from "./code-picker.js";
import * as outbox from "./outbox.js";

/**
 * @typedef {import("./code-picker.js").Code} Code
 * @typedef {import("./code-picker.js").Choice} Choice
 *
 * @typedef {object} Place `text[start:stop]` of a document, in code points.
 * @property {number} document
 * @property {string} name
 * @property {string} digest
 * @property {number} start
 * @property {number} stop
 *
 * @typedef {object} Coding
 * @property {string} id
 * @property {number} document
 * @property {number} start
 * @property {number} stop
 * @property {string} code
 * @property {string} memo
 * @property {string} about Who or what made it, and when.
 * @property {string} other Its coder's name, if that is someone else.
 *
 * @typedef {object} Payload From kit/coding.py.
 * @property {string} project
 * @property {Code[]} codes
 * @property {string[]} spareColours
 * @property {Coding[]} codings
 * @property {string} lastStep What undo would take back.
 *
 * @typedef {(Place & {action: "code" | "reject", id: string, code: Choice, method?: string})
 *   | {action: "uncode", ids: string[]}
 *   | {action: "coding-memo", id: string, text: string}
 *   | {action: "undo"}} Edit For features/codes/edits.py.
 */

const FEATURE = "codes";

/** A view may draw one payload several times. @type {WeakMap<Payload, Edit[]>} */
const madeSince = new WeakMap();

export class CodeEdits {
  /** @param {Payload} stored */
  constructor(stored) {
    this.stored = stored;
    const waiting = outbox
      .waiting()
      .filter(({ project, feature }) => project === stored.project && feature === FEATURE);
    this.made = madeSince.get(stored) ?? waiting.map(({ edit }) => /** @type {Edit} */ (edit));
    madeSince.set(stored, this.made);
  }

  /** Those that the payload may not hold, less the refused. */
  get pending() {
    return this.made.filter((edit) => !outbox.refused().some((letter) => letter.edit === edit));
  }

  get codes() {
    const { codes, spareColours } = this.stored;
    const known = new Map(codes.map((code) => [code.id, code]));
    for (const edit of this.pending) {
      if (edit.action !== "code" || known.has(edit.code.id)) continue;
      const { id, path } = edit.code;
      const colour = spareColours[known.size - codes.length] ?? "var(--muted)";
      known.set(id, {
        id,
        path,
        name: path,
        label: path,
        depth: 0,
        colour,
        definition: "",
        count: 0,
      });
    }
    return [...known.values()];
  }

  get codings() {
    const rows = new Map(this.stored.codings.map((row) => [`${row.id} ${row.document}`, row]));
    for (const edit of this.pending) {
      if (edit.action === "code" && !rows.has(`${edit.id} ${edit.document}`)) {
        const row = { ...edit, code: edit.code.id, memo: "", about: "", other: "" };
        rows.set(`${edit.id} ${edit.document}`, row);
      }
      for (const [key, row] of edit.action === "code" ? [] : rows) {
        if (edit.action === "uncode" && edit.ids.includes(row.id)) rows.delete(key);
        if (edit.action === "coding-memo" && edit.id === row.id) {
          rows.set(key, { ...row, memo: edit.text });
        }
      }
    }
    return [...rows.values()];
  }

  /**
   * @param {Place} place
   * @param {Choice} code
   * @param {string} [method] How it was suggested, if it was.
   */
  code(place, { id, path }, method) {
    const code = { id, path };
    const isThere = this.codings.some(
      (row) => row.code === code.id && !row.other && isSameText(row, place),
    );
    if (!isThere) this.save({ ...place, action: "code", id: newId(), code, method });
  }

  /** @type {import("./field.js").Save} */
  save = (edit, options) => {
    if (!options?.slot) outbox.postDrafts();
    this.made.push(/** @type {Edit} */ (edit));
    outbox.post({ project: this.stored.project, feature: FEATURE }, edit, options);
  };
}

/** @typedef {{document: number, start: number, stop: number}} Stretch */

/** @param {Stretch} one @param {Stretch} other */
export const isSameText = (one, other) =>
  one.document === other.document && one.start === other.start && one.stop === other.stop;

/** @param {Stretch} one @param {Stretch} other */
export const overlap = (one, other) =>
  one.document === other.document && one.start < other.stop && other.start < one.stop;
