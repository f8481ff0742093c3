// Coding in any view of the text. The view draws its own text, and names the elements that hold it:
//
//     const coding = new Coding(root, data.coding, memory);
//     coding.watch(element, place);
//     return () => coding.stop();
//
// Codings are then underlined and tagged there, and a selection can be coded by typing.

import { SELECTING_KEYS, selectByKeys } from "./caret.js";
import { CodeEdits, overlap } from "./code-edits.js";
import { paint } from "./code-marks.js";
import { details, float } from "./code-panel.js";
import { codePicker } from "./code-picker.js";
import { html } from "./dom.js";
import * as outbox from "./outbox.js";
import { betweenPresses } from "./press.js";
import { charactersOf, selectedRange, selectionIn } from "./selection.js";
import { say } from "./speech.js";

/**
 * @typedef {import("./code-edits.js").Payload} Payload
 * @typedef {import("./code-edits.js").Place} Place
 * @typedef {import("./code-picker.js").Choice} Choice
 *
 * @typedef {object} Watched
 * @property {HTMLElement} element
 * @property {Place} place The text that it holds.
 * @property {boolean} follows Whether a selection may run into it from the one before.
 *
 * @typedef {object} Panel What is open over the text: a coding, or a place to code.
 * @property {Place} place
 * @property {DOMRect} beside
 * @property {string} [coding]
 * @property {boolean} [isWaiting] The browser still holds the selection, so that it can be copied.
 * @property {string} [opener] The key of what gets the keyboard back.
 * @property {string} [typed]
 *
 * @typedef {object} State
 * @property {Panel} [panel]
 * @property {string} [focused]
 * @property {boolean} [hasEdited]
 * @property {Record<string, import("./caret.js").Caret>} [carets]
 */

const SETTLED_MS = 120;

const styles = new CSSStyleSheet();
/** Not on import, since a view that is saved as a file has no server. */
const loadStyles = async () =>
  styles.replace(await (await fetch(new URL("coding.css", import.meta.url))).text());

export class Coding {
  /** @type {Watched[]} */
  watched = [];
  /** Each shows some of the codings again. @type {(() => void)[]} */
  painters = [];
  /** @type {HTMLElement | undefined} */
  element;
  listening = new AbortController();
  timer = 0;
  /** The key of what gets the keyboard back after a selection is coded. */
  home = "";

  /**
   * Elements with a `data-key` get the keyboard back when the view is drawn again.
   * @param {HTMLElement} root
   * @param {Payload} payload
   * @param {Record<string, unknown>} memory
   */
  constructor(root, payload, memory) {
    this.root = root;
    this.shadow = /** @type {ShadowRoot} */ (root.getRootNode());
    if (!styles.cssRules.length) loadStyles();
    this.shadow.adoptedStyleSheets = [styles];
    this.edits = new CodeEdits(payload);
    memory.coding ??= {};
    this.state = /** @type {State} */ (memory.coding);

    const options = { signal: this.listening.signal, capture: true };
    let refusals = outbox.refused().length;
    const showRefusals = () => {
      if (refusals !== outbox.refused().length) this.show();
      refusals = outbox.refused().length;
    };
    outbox.events.addEventListener("change", showRefusals, options);
    document.addEventListener("selectionchange", () => this.selectionChanged(), options);
    addEventListener("keydown", (event) => this.keyPressed(event), options);
    addEventListener("pointerdown", (event) => this.pointerPressed(event), options);
    queueMicrotask(() => this.listening.signal.aborted || this.resume());
  }

  stop() {
    const focused = this.shadow.activeElement;
    this.state.focused = focused instanceof HTMLElement ? focused.dataset.key : undefined;
    this.state.hasEdited ||= this.edits.made.length > 0;
    this.listening.abort();
    clearTimeout(this.timer);
  }

  /**
   * @param {HTMLElement} element Its text is the place's, but for what selection.js calls added.
   * @param {Place} place
   */
  watch(element, place, follows = false) {
    this.watched.push({ element, place, follows });
    let painted = "[]";
    this.painters.push(() => {
      const { panel } = this.state;
      const isChosen = panel && !panel.isWaiting && overlap(panel.place, place);
      const marks = [...this.tagged(place), ...(isChosen ? [panel.place] : [])];
      const shifted = marks.map((mark) => ({
        ...mark,
        start: mark.start - place.start,
        stop: mark.stop - place.start,
      }));
      const wanted = JSON.stringify(shifted, (key, value) =>
        key === "tag" ? value.outerHTML : value,
      );
      if (wanted !== painted) paint(element, shifted);
      painted = wanted;
    });
    return element;
  }

  /**
   * Like `watch`, for a text that has no keys of its own: the arrow keys select in it.
   * @param {HTMLElement} element
   * @param {Place} place
   */
  watchWithKeys(element, place, follows = false) {
    this.allowKeys(element, place);
    return this.watch(element, place, follows);
  }

  /** @param {HTMLElement} element Holds watched text. @param {Place} place */
  allowKeys(element, place) {
    const key = `text ${place.document} ${place.start} ${place.stop}`;
    Object.assign(element, { tabIndex: 0, ariaDescription: SELECTING_KEYS });
    element.dataset.key = key;
    this.state.carets ??= {};
    this.state.carets[key] ??= {};
    selectByKeys(element, this.state.carets[key]);
  }

  /** The tags of a place whose text is not watched. @param {Place} place */
  tags(place) {
    const element = html("span", { class: "code-tags" });
    const list = () => element.replaceChildren(...this.tagged(place).map(({ tag }) => tag));
    this.painters.push(list);
    list();
    return element;
  }

  /**
   * A button that asks for a place's code.
   * @param {Place} place
   * @param {() => Place} [coded] What gets the code, if that is not the place itself.
   */
  button(place, label = "Code", description = label, coded = () => place) {
    const opener = `code ${place.document} ${place.start} ${place.stop}`;
    const attributes = { class: "quiet add-code", "data-key": opener, "aria-label": description };
    const button = html("button", attributes, label);
    button.onclick = () =>
      this.open({ place: coded(), beside: button.getBoundingClientRect(), opener });
    return button;
  }

  undoButton() {
    const { lastStep } = this.edits.stored;
    const attributes = { class: "quiet undo", "data-key": "undo", hidden: !lastStep };
    const button = html("button", attributes, html("bdi", {}, `Undo: ${lastStep}`));
    button.onclick = () => this.edits.save({ action: "undo" });
    return button;
  }

  /** @param {Place} place @param {Choice} choice @param {string} [method] */
  code(place, choice, method) {
    this.edits.code(place, choice, method);
    say(`Coded as ${choice.path}.`);
    this.show();
  }

  show() {
    const focused = this.shadow.activeElement;
    this.codings = this.edits.codings;
    this.codes = new Map(this.edits.codes.map((code) => [code.id, code]));
    for (const painter of this.painters) painter();
    if (focused instanceof HTMLElement && !focused.isConnected) this.focus(focused.dataset.key);
  }

  /** @param {Place} place */
  tagged(place) {
    this.codings ??= this.edits.codings;
    this.codes ??= new Map(this.edits.codes.map((code) => [code.id, code]));
    return this.codings.flatMap((coding) => {
      const code = this.codes?.get(coding.code);
      if (!code || !overlap(coding, place)) return [];
      const opener = `tag ${coding.id} ${place.document} ${place.start}`;
      const name = code.label + (coding.other && ` · ${coding.other}`) + (coding.memo && " ✎");
      const tag = html("button", {
        class: "code-tag",
        style: { "--colour": code.colour },
        title: [code.path, coding.memo].filter(Boolean).join("\n"),
        "aria-label": `Coded as ${name}`,
        "data-name": name,
        "data-key": opener,
      });
      tag.onclick = (/** @type {Event} */ event) => {
        event.stopPropagation();
        const own = { ...place, start: coding.start, stop: coding.stop };
        this.open({ place: own, beside: tag.getBoundingClientRect(), coding: coding.id, opener });
      };
      return [{ start: coding.start, stop: coding.stop, colour: code.colour, tag }];
    });
  }

  resume() {
    const selected = this.state.panel?.isWaiting && this.state.panel.place;
    if (selected && !this.watched.some(({ place }) => overlap(place, selected))) this.close();
    const { panel, focused } = this.state;
    if (panel) panel.isWaiting = false; // The selection went with the old text.
    this.show();
    if (panel) this.drawPanel(panel);
    this.focus(focused);
  }

  /** @param {string | undefined} key */
  focus(key) {
    const found = key && this.root.querySelector(`[data-key="${CSS.escape(key)}"]`);
    if (found instanceof HTMLElement) found.focus({ preventScroll: true });
  }

  /** @param {Panel} panel */
  open(panel) {
    this.state.panel = panel;
    if (!panel.isWaiting) this.show();
    this.drawPanel(panel);
    const first = this.element?.querySelector("input, button");
    if (!panel.isWaiting && first instanceof HTMLElement) first.focus();
  }

  close() {
    const { panel } = this.state;
    if (!panel) return;
    outbox.postDrafts();
    const hadFocus = this.element?.matches(":focus-within");
    this.state.panel = undefined;
    this.element?.remove();
    if (!panel.isWaiting) this.show();
    if (hadFocus) this.focus(panel.opener ?? this.home);
    outbox.announce();
  }

  /** @param {Panel} panel */
  drawPanel(panel) {
    this.element?.remove();
    const content = panel.coding ? this.details(panel) : this.picker(panel);
    if (!content) return this.close();
    this.element = float(this.root, content, panel.beside);
  }

  /** Shift keeps it open for another code. @param {Panel} panel */
  picker(panel) {
    const { element, input } = codePicker({
      label: "Type a code",
      codes: () => this.edits.codes,
      memory: panel,
      onPick: (choice, { shiftKey }) => {
        if (!shiftKey) this.close();
        this.code(panel.place, choice);
      },
    });
    input.addEventListener("focus", () => {
      if (!panel.isWaiting) return;
      panel.isWaiting = false;
      this.show();
    });
    return element;
  }

  /** @param {Panel} panel */
  details(panel) {
    const coding = this.edits.codings.find(({ id }) => id === panel.coding);
    const code = this.codes?.get(coding?.code ?? "");
    if (!coding || !code) return undefined;
    const remove = () => {
      this.edits.save({ action: "uncode", ids: [coding.id] });
      say(`Removed ${code.path}.`);
      this.close();
    };
    const add = () => this.open({ ...panel, coding: undefined });
    return details(coding, code, { save: this.edits.save, add, remove });
  }

  selectionChanged() {
    clearTimeout(this.timer);
    this.timer = setTimeout(betweenPresses, SETTLED_MS, () => this.offerSelection());
  }

  offerSelection() {
    if (this.listening.signal.aborted || this.element?.matches(":focus-within")) return;
    const selected = this.selected();
    const { panel } = this.state;
    if (!selected) return panel?.isWaiting ? this.close() : undefined;
    const focused = this.shadow.activeElement;
    const opener = this.home || (focused instanceof HTMLElement ? focused.dataset.key : undefined);
    this.open({ ...selected, isWaiting: true, opener, typed: panel?.typed });
  }

  /** The selected text without white space at its ends, and where it ends on the screen. */
  selected() {
    const range = selectedRange(this.root);
    if (!range || range.collapsed) return undefined;
    const ends = [range.startContainer, range.endContainer];
    if (!this.watched.some(({ element }) => ends.some((end) => element.contains(end)))) {
      return undefined;
    }
    /** @type {Place | undefined} */
    let place;
    for (const { element, place: own, follows } of this.watched) {
      const [from, to] = selectionIn(element);
      const text = from < to ? charactersOf(element).slice(from, to).join("") : "";
      if (place && !(text.trim() && follows)) break;
      if (!text.trim()) continue;
      const start = place?.start ?? own.start + from + text.length - text.trimStart().length;
      place = { ...own, start, stop: own.start + to - (text.length - text.trimEnd().length) };
    }
    const box = new Range();
    box.setStart(range.startContainer, range.startOffset);
    box.setEnd(range.endContainer, range.endOffset);
    return place && { place, beside: [...box.getClientRects()].at(-1) ?? new DOMRect() };
  }

  /** A letter typed over a selection starts its code. @param {KeyboardEvent} event */
  keyPressed(event) {
    const [target] = event.composedPath();
    const isTyping = target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement;
    const hasCommand = (event.ctrlKey && !event.altKey) || event.metaKey;
    if (event.key === "Escape" && !this.state.panel?.typed) return this.close();
    if (hasCommand && event.key === "z" && !(isTyping && target.value)) {
      // Where nothing was coded, the keys must not take back something unseen.
      const isMeant = this.home || this.state.hasEdited || this.edits.made.length;
      if (!(isMeant && target instanceof Node && this.root.contains(target))) return;
      event.preventDefault();
      return this.edits.save({ action: "undo" });
    }
    const isLetter = /^(\S|Dead|Process)$/u.test(event.key);
    if (isTyping || hasCommand || !isLetter || this.element?.matches(":focus-within")) return;
    this.offerSelection();
    if (!this.state.panel || this.state.panel.coding) return;
    event.stopPropagation();
    this.element?.querySelector("input")?.focus();
  }

  /** A code that is half typed stays on show. @param {PointerEvent} event */
  pointerPressed(event) {
    const isInside = this.element && event.composedPath().includes(this.element);
    const { panel } = this.state;
    if (!isInside && !panel?.typed && !panel?.isWaiting) {
      this.element?.remove();
      betweenPresses(() => this.state.panel === panel && !this.selected() && this.close());
    }
  }
}
