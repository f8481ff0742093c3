// A text field that saves itself through the outbox, and looks unsaved until that has worked.

import { announce, drafts, events, unsavedText } from "./outbox.js";

/**
 * @typedef {(edit: object, options?: import("./outbox.js").Options) => void} Save
 *
 * @typedef {object} Field
 * @property {string} label
 * @property {string} value As stored.
 * @property {string} slot Names what it fills, the same from one drawing to the next.
 * @property {object} edit Saved with the text added, as `text`.
 * @property {string} [placeholder]
 * @property {boolean} [isLong] Wraps and grows. Shift+Enter starts a new line.
 */

/**
 * It is saved on Enter, and when the field, the page or the window is left.
 * @param {Field} field
 * @param {Save} save
 */
export function savedField({ label, value, slot, edit, placeholder = "", isLong = false }, save) {
  const box = isLong ? document.createElement("textarea") : document.createElement("input");
  Object.assign(box, { className: "field", dir: "auto", placeholder, rows: 1 });
  box.setAttribute("aria-label", label);
  box.dataset.slot = slot;
  box.value = unsavedText(slot) ?? value;

  function postDraft() {
    if (!drafts.delete(postDraft)) return;
    delete box.dataset.draft;
    save({ ...edit, text: box.value }, { slot, text: box.value });
  }

  function showState() {
    const isUnsaved = drafts.has(postDraft) || unsavedText(slot) !== undefined;
    box.classList.toggle("unsaved", isUnsaved);
    if (isUnsaved) events.addEventListener("change", showState, { once: true });
  }

  box.oninput = () => {
    box.dataset.draft = "";
    drafts.add(postDraft);
    showState();
    announce();
  };
  box.onblur = postDraft;
  box.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    postDraft();
  };
  showState();
  return box;
}

/** @param {Element} root */
export const isBeingTypedIn = (root) => Boolean(root.querySelector(".field[data-draft]"));

/**
 * Returns the function that gives the cursor back to the same field of a new drawing.
 * @param {Element} root
 * @returns {(redrawn: Element) => void}
 */
export function cursorIn(root) {
  /** @type {HTMLInputElement | null} */
  const old = root.querySelector(".field:focus");
  if (!old) return () => {};
  const { selectionStart, selectionEnd } = old;
  return (redrawn) => {
    /** @type {HTMLInputElement | null} */
    const box = redrawn.querySelector(`.field[data-slot="${CSS.escape(old.dataset.slot ?? "")}"]`);
    box?.focus({ preventScroll: true });
    box?.setSelectionRange(selectionStart, selectionEnd);
  };
}
