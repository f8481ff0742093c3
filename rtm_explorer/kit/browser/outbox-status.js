// On every page: says what is not saved yet, and has the page drawn again while it is out of date.

import { html } from "./dom.js";
import * as outbox from "./outbox.js";
import { betweenPresses } from "./press.js";

const ASK_AGAIN_MS = 2000;
const [CONNECTION, SCRIPT] = ["data-test-connection-state", "data-test-script-state"];
const IS_AT_REST = `[${CONNECTION}="CONNECTED"][${SCRIPT}="notRunning"]`;
const EXPANDED = "aria-expanded";
const OPEN_LIST = `[role="combobox"][${EXPANDED}="true"]`;

/**
 * @param {HTMLElement} root
 * @param {number} revision The server's, when this page was drawn.
 * @param {import("./mount.js").Tools} tools
 */
export default function draw(root, revision, { send }) {
  const status = html("div", { class: "outbox", role: "status" });
  root.append(status);
  let shown = "";
  let askedFor = 0;
  const isStale = () => !outbox.waiting().length && revision < outbox.state.revision;
  let needsRerun = false;

  function askForRerun() {
    needsRerun = true;
    betweenPresses(rerunIfDue);
  }

  /**
   * Not during a run, which may be on its way to another page with this page's values. Nor while
   * a list is open, since a name that has changed in it would shut it.
   */
  function rerunIfDue() {
    if (!needsRerun || !document.querySelector(IS_AT_REST)) return;
    if (document.querySelector(OPEN_LIST)) return;
    needsRerun = false;
    send(true);
  }

  function update() {
    const isSending = outbox.waiting().length > 0;
    document.documentElement.toggleAttribute("data-rtm-busy", isSending || isStale());
    if (isStale() && askedFor < outbox.state.revision) {
      askedFor = outbox.state.revision;
      askForRerun();
    }
    const parts = [
      isSending && html("p", { class: outbox.state.isUnreachable ? "" : "brief" }, waitingText()),
      ...outbox.refused().map(refusal),
    ].filter(Boolean);
    const text = parts.map((part) => part.textContent).join();
    if (text !== shown) status.replaceChildren(...parts);
    shown = text;
  }

  const watcher = new MutationObserver((changes) => {
    // A restarted server knows nothing of this page, and would ignore the first click on it.
    needsRerun ||= changes.some(({ attributeName }) => attributeName === CONNECTION);
    betweenPresses(rerunIfDue);
  });
  watcher.observe(document.body, {
    subtree: true,
    attributeFilter: [CONNECTION, SCRIPT, EXPANDED],
  });
  const timer = setInterval(() => isStale() && askForRerun(), ASK_AGAIN_MS);
  outbox.events.addEventListener("change", update);
  update();
  return () => {
    watcher.disconnect();
    clearInterval(timer);
    outbox.events.removeEventListener("change", update);
  };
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
