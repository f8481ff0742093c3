// Turns `draw(root, data, tools)` into a Streamlit component. kit/component.py is the other end.
//
// Streamlit calls a component on every rerun. `draw` runs only when the data has changed, on an
// empty root, and may return a function that undoes its timers and listeners.

import { Downloads } from "./download.js";
import { cursorIn, isBeingTypedIn } from "./field.js";
import { keepFocus } from "./focus.js";
import * as outbox from "./outbox.js";
import { betweenPresses } from "./press.js";
import { showTips } from "./tips.js";

/**
 * @typedef {object} Tools
 * @property {(event: unknown) => void} send Tells the page of a move that stores nothing.
 * @property {import("./field.js").Save} save Stores an edit, and then has the page drawn again.
 * @property {() => object[]} unstored The edits of this view's feature that are still on their way.
 * @property {() => unknown} newest The latest data, which may not be drawn yet.
 * @property {Record<string, unknown>} memory Lasts from one drawing to the next.
 * @property {(title: string) => HTMLElement} dataButton Makes the button that saves the view's table.
 * @property {Downloads} downloads
 * @property {boolean} [isFile] In a saved file, where view-file.js gives only `memory` and an idle `send`.
 *
 * @typedef {(root: HTMLElement, data: unknown, tools: Tools) => (() => void) | undefined} Draw
 *
 * @typedef {object} Header The line before the data.
 * @property {import("./download.js").Offer | null} offer
 * @property {(import("./outbox.js").Target & {revision: number}) | null} target For an editable view.
 *
 * @typedef {object} Call What Streamlit passes.
 * @property {ShadowRoot} parentElement
 * @property {Uint8Array} data
 * @property {(name: string, value: unknown) => void} setStateValue
 */

/** @type {WeakMap<ShadowRoot, View>} */
const mounted = new WeakMap();

outbox.start();

/** @param {Draw} draw */
export function mounting(draw) {
  return (/** @type {Call} */ call) => {
    const view = mounted.get(call.parentElement) ?? new View(draw, call);
    mounted.set(call.parentElement, view);
    view.receive(call);
    return () => view.unmount();
  };
}

class View {
  root = document.createElement("div");
  /** @type {Record<string, unknown>} */
  memory = {};
  downloads = new Downloads((wish) => this.tell("wish", wish));
  /** @type {{target: Header["target"], json: string} | undefined} */
  latest;
  /** @type {string | undefined} */
  drawn;
  /** @type {(() => void) | undefined} */
  undo;

  /**
   * @param {Draw} draw
   * @param {Call} call
   */
  constructor(draw, call) {
    this.draw = draw;
    this.call = call;
    this.focus = keepFocus(call.parentElement);
    showTips(call.parentElement);
  }

  /**
   * As a state that never repeats, since Streamlit drops a trigger if its run is cut short.
   * @param {string} name
   * @param {unknown} value
   */
  tell(name, value) {
    this.call.setStateValue(name, { value, nonce: Math.random() });
  }

  /** @param {Call} call */
  receive(call) {
    this.call = call;
    const [header = "", json = ""] = new TextDecoder().decode(call.data).split("\n");
    /** @type {Header} */
    const { offer, target } = JSON.parse(header);
    this.downloads.receive(offer);
    this.latest = { target, json };
    if (this.drawn && this.root.parentNode) betweenPresses(this.update);
    else this.redraw(target, json);
  }

  /** Nothing is drawn over what is being typed, nor from before the last stored edit. */
  update = () => {
    if (!this.latest) return;
    const { target, json } = this.latest;
    if (signature(target, json) === this.drawn) return;
    if (target && target.revision < outbox.state.revision) return;
    if (!isBeingTypedIn(this.root)) this.redraw(target, json);
    else outbox.events.addEventListener("change", this.updateSoon, { once: true });
  };

  updateSoon = () => setTimeout(betweenPresses, 0, this.update);

  /**
   * @param {Header["target"]} target
   * @param {string} json
   */
  redraw(target, json) {
    const restoreCursor = cursorIn(this.root);
    this.undo?.();
    const root = Object.assign(document.createElement("div"), { className: "view" });
    if (this.root.parentNode) this.root.replaceWith(root);
    else this.call.parentElement.append(root);
    this.root = root;
    this.drawn = signature(target, json);
    this.undo = this.draw(root, JSON.parse(json), {
      send: (event) => this.tell("event", event),
      save: (edit, options) => {
        if (!target) throw new Error("This view was mounted with nothing to edit.");
        if (!options?.slot) outbox.postDrafts(); // What was typed before this click comes first.
        outbox.post(target, edit, options);
      },
      unstored: () =>
        outbox
          .waiting()
          .filter((sent) => sent.project === target?.project && sent.feature === target.feature)
          .map((sent) => sent.edit),
      newest: () => JSON.parse(this.latest?.json ?? json),
      memory: this.memory,
      downloads: this.downloads,
      dataButton: (title) =>
        this.downloads.button("Data", { class: "quiet data", "aria-label": `Save the data of ${title}` }),
    });
    restoreCursor(root);
  }

  unmount() {
    if (isBeingTypedIn(this.root)) outbox.postDrafts();
    this.undo?.();
    this.undo = this.drawn = this.latest = undefined;
    this.focus.leave();
  }
}

/**
 * An editable view is drawn afresh after each edit, so that it shows what was stored, even where
 * that is what it showed before.
 * @param {Header["target"]} target
 * @param {string} json
 */
const signature = (target, json) => (target ? `${target.project} ${outbox.state.revision} ${json}` : json);
