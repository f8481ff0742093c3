// The browser's part of kit/forms.py: a press reaches its button, after all that was entered.

const BUTTON = '[data-testid^="stBaseButton"], [data-testid="stPopoverButton"]';
const CONTROL = 'button, a, [role="tab"]';
const FORM_BUTTON = '[class*="st-key-press-"] button';
export const FIELD = '[data-testid="stTextInput"] input, [data-testid="stTextArea"] textarea';
const DROPZONE = '[data-testid="stFileUploaderDropzone"]';
const FILE = '[data-testid="stFileChip"]';
const UPLOADING = '[data-testid="stFileChipIconSpinner"]';
const REFUSED = '[data-testid="stFileChipIconError"]';
const DRAG_PIXELS = 12;
const POLL_MS = 50;
const LISTING_MS = 20_000;

/** Fields whose text may not have been sent. @type {Set<HTMLElement>} */
const typedIn = new Set();

/** Files that were chosen but are not listed yet, as the server has still to answer. */
let unlisted = () => false;

/** @param {Event} event @param {string} selector */
function targetOf(event, selector) {
  const found = event.target instanceof Element ? event.target.closest(selector) : null;
  return found instanceof HTMLElement ? found : null;
}

/** @param {Event} event */
function noteTyping(event) {
  const field = targetOf(event, FIELD);
  if (field) typedIn.add(field);
}

/**
 * A field sends its text on blur. It gets none when its popover closes, when it is disabled while
 * the server is away, or from a tap on iOS.
 */
function sendFields() {
  for (const field of typedIn) {
    if (field === document.activeElement) field.blur();
    else field.dispatchEvent(new FocusEvent("focusout", { bubbles: true }));
  }
  typedIn.clear();
}

/**
 * The button keeps the pointer if the page shifts under it, and lets go if the pointer moves away.
 * @param {PointerEvent} press
 */
function holdPointer(press) {
  if (targetOf(press, CONTROL)) sendFields();
  const button = targetOf(press, BUTTON);
  if (!button) return;
  button.setPointerCapture(press.pointerId);
  const held = new AbortController();
  const letGo = (/** @type {PointerEvent} */ move) => {
    if (Math.hypot(move.clientX - press.clientX, move.clientY - press.clientY) > DRAG_PIXELS) {
      button.releasePointerCapture(press.pointerId);
    }
  };
  button.addEventListener("pointermove", letGo, { signal: held.signal });
  button.addEventListener("lostpointercapture", () => held.abort(), { signal: held.signal });
}

/** @param {Event} event */
function noteFiles(event) {
  const zone = targetOf(event, DROPZONE);
  const source = event instanceof DragEvent ? event.dataTransfer : zone?.querySelector("input");
  if (!zone || !source?.files?.length) return;
  const listed = new Set(zone.querySelectorAll(FILE));
  const deadline = Date.now() + LISTING_MS; // An empty folder is never listed.
  unlisted = () =>
    zone.isConnected &&
    Date.now() < deadline &&
    [...zone.querySelectorAll(FILE)].every((file) => listed.has(file));
}

const isUploading = () => unlisted() || document.querySelector(UPLOADING) !== null;

/** @param {HTMLElement} button */
async function pressOnceUploaded(button) {
  if (button.dataset.waiting) return;
  button.dataset.waiting = "Waiting for the upload…";
  const pause = () => new Promise((resolve) => setTimeout(resolve, POLL_MS));
  while (isUploading()) await pause();
  await pause(); // The uploader reports its files just after it shows them.
  delete button.dataset.waiting;
  if (button.isConnected) button.click();
}

function acceptsRefusedFiles() {
  const count = document.querySelectorAll(REFUSED).length;
  const files = count === 1 ? "1 file" : `${count} files`;
  return !count || confirm(`${files}, marked in red, could not be uploaded. Go on with the rest?`);
}

/** @param {MouseEvent} click */
function checkClick(click) {
  const button = targetOf(click, FORM_BUTTON);
  if (!button) return;
  sendFields();
  const isRepeat = click.detail > 1;
  if (!isRepeat && isUploading()) pressOnceUploaded(button);
  if (isRepeat || button.dataset.waiting || !acceptsRefusedFiles()) click.stopPropagation();
}

/** @param {KeyboardEvent} event */
function keepOnEscape(event) {
  if (event.key === "Escape" && !event.isComposing) sendFields();
}

addEventListener("input", noteTyping, true);
addEventListener("keydown", keepOnEscape, true);
addEventListener("pointerdown", holdPointer, true);
addEventListener("click", checkClick, true);
for (const type of ["change", "drop"]) addEventListener(type, noteFiles, true);
