// A click is lost if its button is redrawn between the press and the release, so redrawing waits.

/** @type {(() => void)[] | undefined} */
let postponed;

/** Runs `action` now, or just after the click that is under way. @param {() => void} action */
export function betweenPresses(action) {
  if (postponed) postponed.push(action);
  else action();
}

function release() {
  const actions = postponed ?? [];
  postponed = undefined;
  for (const action of actions) setTimeout(betweenPresses, 0, action);
}

function press() {
  postponed ??= [];
}

/** A menu that opens on the press keeps the release to itself. @param {PointerEvent} event */
function move(event) {
  if (!event.buttons) release();
}

addEventListener("pointerdown", press, true);
addEventListener("pointermove", move, true);
for (const type of ["pointerup", "pointercancel", "keydown"]) addEventListener(type, release, true);
addEventListener("blur", release);
