// Streamlit puts an open popover at the end of the page, where Tab would reach it last of all.

const OPENER = '[data-testid="stPopoverButton"][aria-expanded="true"]';
const BODY = '[data-testid="stPopoverBody"]';

/** Tab then goes on from the popover to its first control. @param {KeyboardEvent} event */
function enter({ key, shiftKey, target }) {
  if (key !== "Tab" || shiftKey || !(target instanceof Element && target.matches(OPENER))) return;
  const body = [...document.querySelectorAll(BODY)].at(-1);
  if (!(body instanceof HTMLElement)) return;
  body.tabIndex = -1;
  body.focus({ preventScroll: true });
}

addEventListener("keydown", enter, true);
