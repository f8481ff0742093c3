// Streamlit's multiselect forgets what was typed into it unless Enter follows. Here, leaving it
// takes the option that the text plainly means. Escape still abandons the text.

const BOX = '[data-testid="stMultiSelect"]';
const NEW_OPTION = "__creatable__";

function takeTyped() {
  const input = document.activeElement;
  if (!(input instanceof HTMLInputElement && input.closest(BOX))) return;
  const typed = input.value.trim().toLowerCase();
  const list = document.getElementById(input.getAttribute("aria-controls") ?? "");
  if (!typed || !list) return;
  const options = [...list.querySelectorAll("div")].filter((each) => each.role === "option");
  const textOf = (/** @type {HTMLElement} */ option) => option.textContent.toLowerCase();
  const holding = options.filter((option) => textOf(option).includes(typed));
  const meant =
    holding.find((option) => textOf(option) === typed) ??
    holding.find((option) => option.dataset.key === NEW_OPTION) ??
    (holding.length === 1 ? holding[0] : undefined);
  if (meant?.ariaSelected === "false") meant.click();
}

/** @param {PointerEvent} event */
function onPress({ target }) {
  const own = document.activeElement?.closest(BOX);
  if (!(target instanceof Element) || own?.contains(target)) return;
  if (!target.closest('[role="listbox"]')) takeTyped();
}

addEventListener("pointerdown", onPress, true);
addEventListener("keydown", (event) => event.key === "Tab" && takeTyped(), true);
