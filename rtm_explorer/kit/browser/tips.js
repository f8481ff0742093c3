// A browser shows an element's title only to a mouse. This shows it to a finger and to the keyboard.

import { clamp, html } from "./dom.js";

const HOLD_MS = 450;
const MARGIN = 6;
const CONTROL = "a, button, select, summary, [role=button]";

const tip = html("div", { popover: "manual" });
tip.style.cssText = `inset: auto; max-width: min(22rem, 90vw); margin: 0; padding: 0.3rem 0.6rem;
  border: 1px solid #999; border-radius: 0.4rem; background: #262730; color: #fff;
  font: 0.85rem/1.35 system-ui, sans-serif; white-space: pre-line; overflow-wrap: anywhere;
  pointer-events: none`;
// A screen reader has the title already.
const host = html("div", { id: "rtm-tip", "aria-hidden": "true" });
host.attachShadow({ mode: "closed" }).append(tip);
document.body.append(host);

let holding = 0;

function hide() {
  clearTimeout(holding);
  tip.hidePopover();
}
for (const type of ["pointerdown", "pointercancel", "keydown", "touchmove", "wheel"]) {
  addEventListener(type, hide, { capture: true, passive: true });
}

/** @param {Element} element */
const titleOf = (element) =>
  element.getAttribute("title") ?? element.querySelector(":scope > title")?.textContent ?? "";

/** @param {Element} element */
function show(element) {
  if (!element.isConnected) return;
  tip.textContent = titleOf(element);
  tip.style.left = "0";
  tip.showPopover();
  const { left, top, bottom } = element.getBoundingClientRect();
  const above = top - tip.offsetHeight - MARGIN;
  tip.style.top = `${above > 0 ? above : bottom + MARGIN}px`;
  tip.style.left = `${clamp(left, MARGIN, innerWidth - tip.offsetWidth - MARGIN)}px`;
}

/** @param {Event} event */
const titled = (event) =>
  /** @type {Element | undefined} */ (
    event.composedPath().find((each) => each instanceof Element && titleOf(each))
  );

/**
 * A title shows on a tap, or on a control that is held down or reached with the keyboard.
 * @param {ShadowRoot} shadow
 */
export function showTips(shadow) {
  shadow.addEventListener("pointerdown", (event) => {
    const element = /** @type {PointerEvent} */ (event).pointerType === "touch" && titled(event);
    if (element) holding = setTimeout(show, HOLD_MS, element);
  });
  shadow.addEventListener("pointerup", (event) => {
    clearTimeout(holding);
    const element = /** @type {PointerEvent} */ (event).pointerType === "touch" && titled(event);
    if (element && !element.closest(CONTROL)) show(element);
  });
  shadow.addEventListener("keyup", (event) => {
    const element = /** @type {Element} */ (event.target);
    const isMove = /^(Tab|Arrow)/.test(/** @type {KeyboardEvent} */ (event).key);
    if (isMove && element.matches(CONTROL) && saysMore(element)) show(element);
  });
}

/** @param {Element} element */
const saysMore = (element) =>
  titleOf(element) &&
  (titleOf(element) !== element.textContent || element.scrollWidth > element.clientWidth);
