// Asking the page for a file, and saving it. kit/downloads.py is the other end.

import { html } from "./dom.js";
import { emptied } from "./outbox.js";

/**
 * @typedef {object} Offer The page's answer to a wish.
 * @property {string} wish
 * @property {string} path
 * @property {string} name
 */

const ASK_AGAIN_MS = 3000;

/** One view's downloads. The state is kept here, since its buttons may be redrawn meanwhile. */
export class Downloads {
  /** @type {{wish: string, answer: (offer: Offer) => void} | undefined} */
  #open;
  #isBusy = false;
  #problem = "";
  /** @type {HTMLElement | undefined} */
  #button;
  #alert = html("span", { class: "problem", role: "alert" });

  /** @param {(wish: string) => void} ask */
  constructor(ask) {
    this.ask = ask;
  }

  /**
   * @param {string} label
   * @param {object} attributes
   */
  button(label, attributes) {
    this.#button = html("button", { ...attributes, onclick: () => this.#download() }, label);
    this.#show();
    return html("span", { class: "download" }, this.#button, this.#alert);
  }

  /** @param {Offer | null} offer */
  receive(offer) {
    if (offer && offer.wish === this.#open?.wish) this.#open.answer(offer);
  }

  async #download() {
    if (this.#isBusy) return;
    this.#isBusy = true;
    this.#problem = "";
    this.#show();
    try {
      await emptied(); // The file must hold what was typed just before the click.
      const { path, name } = await this.#offer();
      const response = await fetch(new URL(path, document.baseURI));
      if (response.ok) saveFile(await response.blob(), name);
      else this.#problem = await response.text();
    } catch {
      this.#problem = "The download was broken off. Press the button again.";
    }
    this.#isBusy = false;
    this.#show();
  }

  /** A wish is lost if the connection is, so it is repeated. @returns {Promise<Offer>} */
  #offer() {
    const wish = crypto.getRandomValues(new Uint32Array(2)).join("_");
    return new Promise((resolve, reject) => {
      const ask = () => (this.#button?.isConnected ? this.ask(wish) : stop(reject));
      const timer = setInterval(ask, ASK_AGAIN_MS);
      /** @param {() => void} then */
      const stop = (then) => {
        clearInterval(timer);
        this.#open = undefined;
        then();
      };
      this.#open = { wish, answer: (offer) => stop(() => resolve(offer)) };
      ask();
    });
  }

  #show() {
    this.#button?.setAttribute("aria-busy", String(this.#isBusy));
    this.#alert.textContent = this.#problem;
    this.#alert.hidden = !this.#problem;
  }
}

/**
 * @param {Blob} blob
 * @param {string} name
 */
export function saveFile(blob, name) {
  const link = html("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}
