// Play, pause, step, scrub and speed for a trace of positions `first` to `last`.

import { clamp, html } from "./dom.js";
import { isFocusFromPointer } from "./focus.js";
import { say } from "./speech.js";

const SPEEDS = [0.5, 1, 2, 4, 10];
const SETTLE_MS = 600;
const KEEPS_KEYS = `textarea, input:not([type=range], [type=checkbox], [type=radio], [role=combobox]),
  [role=combobox][aria-expanded=true], [role=listbox], [role=menu], [aria-modal=true]`;
const USES_ARROWS = "input, select, [role=slider], [role=tab], [role=radio], [role=combobox], [role=toolbar], [role=application]";
const USES_SPACE = `${USES_ARROWS}, button, summary, [role=button]`;

/** A control that was clicked gives up its keys, unless one types or picks in it. One tabbed to keeps them. */
function isForControl(key, target) {
  if (target.closest(KEEPS_KEYS)) return true;
  return !isFocusFromPointer && target.closest(key === " " ? USES_SPACE : USES_ARROWS) !== null;
}

/**
 * `show(position, previous)` draws a position; call `seek` once to draw the first.
 * `settled(position)` is called once the user has come to rest. `interval` is a step's time in
 * milliseconds at normal speed. The arrow keys and the space bar work anywhere on the page.
 * `describe()` tells a screen reader what is on show, after a step or a pause but not during play.
 */
export function player({ first = 0, last, interval = 1000, label, show, settled, describe = () => "" }) {
  let position, timer, settling;

  const button = (text, name, onclick) => html("button", { "aria-label": name, title: name, onclick }, text);
  const back = button("←", "Step back", () => step(-1));
  const forward = button("→", "Step forward", () => step(1));
  const toggle = html("button", { class: "primary play", onclick: () => (timer ? pause() : play()) }, "Play");
  const slider = html("input", {
    type: "range", min: first, max: last, "aria-label": "Position",
    oninput: () => { pause(); seek(slider.valueAsNumber); },
  });
  const speed = html("select", { "aria-label": "Speed" },
    SPEEDS.map((value) => html("option", { value, selected: value === 1 }, `${value}×`)));
  const output = html("output", { "aria-live": "off" });
  const element = html("div", { class: "row player", role: "group", "aria-label": "Player" }, toggle, back, forward, slider, output, speed);

  function seek(wanted) {
    const previous = position;
    position = clamp(wanted, first, last);
    slider.value = position;
    output.textContent = label(position);
    slider.ariaValueText = label(position);
    back.disabled = position === first;
    forward.disabled = position === last;
    show(position, previous);
    if (previous !== undefined) settle();
  }

  function settle() {
    clearTimeout(settling);
    if (timer) return;
    say(`${label(position)}. ${describe()}`);
    if (settled) settling = setTimeout(() => settled(position), SETTLE_MS);
  }

  function step(by) {
    pause();
    seek(position + by);
  }

  function tick() {
    timer = setTimeout(tick, interval / speed.value);
    seek(position + 1);
    if (position === last) pause();
  }

  function play() {
    if (position === last) seek(first);
    toggle.textContent = "Pause";
    tick();
  }

  function pause() {
    if (!timer) return;
    clearTimeout(timer);
    timer = undefined;
    toggle.textContent = "Play";
    settle();
  }

  const actions = { ArrowRight: () => step(1), ArrowLeft: () => step(-1), " ": () => toggle.click() };
  function onKey(event) {
    const [target] = event.composedPath();
    if (!(event.key in actions) || event.ctrlKey || event.metaKey || event.altKey) return;
    if (isForControl(event.key, target) || !element.checkVisibility()) return;
    event.preventDefault();
    event.stopPropagation();
    if (isFocusFromPointer) target.blur(); // Or the control would act when the key is released.
    actions[event.key]();
  }
  document.addEventListener("keydown", onKey, true);

  function remove() {
    clearTimeout(timer);
    clearTimeout(settling);
    document.removeEventListener("keydown", onKey, true);
  }

  return { element, seek, play, pause, remove, get position() { return position; } };
}
