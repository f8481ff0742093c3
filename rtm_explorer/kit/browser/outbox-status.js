// On every page: says what is not saved yet, and has the page drawn again once an edit is stored.

import { html } from "./dom.js";
import * as outbox from "./outbox.js";
import { betweenPresses } from "./press.js";

/**
 * @param {HTMLElement} root
 * @param {null} _data
 * @param {import("./mount.js").Tools} tools
 */
export default function draw(root, _data, { send }) {
  const status = html("div", { class: "outbox", role: "status" });
  root.append(status);
  let shown = "";
  let redrawnAt = 0;

  function update() {
    const isSending = outbox.waiting().length > 0;
    const isStale = !isSending && redrawnAt < outbox.state.revision;
    document.documentElement.toggleAttribute("data-rtm-busy", isSending || isStale);
    if (isStale) betweenPresses(redrawPage);
    const parts = [
      isSending && html("p", { class: outbox.state.isUnreachable ? "" : "brief" }, waitingText()),
      ...outbox.refused().map(refusal),
    ].filter(Boolean);
    const text = parts.map((part) => part.textContent).join();
    if (text !== shown) status.replaceChildren(...parts);
    shown = text;
  }

  function redrawPage() {
    if (redrawnAt >= outbox.state.revision) return;
    redrawnAt = outbox.state.revision;
    send(redrawnAt);
    update();
  }

  outbox.events.addEventListener("change", update);
  update();
  return () => outbox.events.removeEventListener("change", update);
}

function waitingText() {
  if (!outbox.state.isUnreachable) return "Saving…";
  const count = outbox.waiting().length;
  const edits = count === 1 ? "Your edit is" : `Your ${count} edits are`;
  return `Not saved yet: RTM Explorer does not answer. ${edits} kept in this browser, and will be saved when it is running again.`;
}

/** @param {import("./outbox.js").Letter} letter */
function refusal(letter) {
  return html(
    "p",
    { role: "alert" },
    `Not saved: ${letter.refusal} `,
    letter.text && html("q", { dir: "auto" }, letter.text),
    html("button", { onclick: () => outbox.retry(letter) }, "Try again"),
    html("button", { onclick: () => outbox.discard(letter) }, "Discard"),
  );
}
