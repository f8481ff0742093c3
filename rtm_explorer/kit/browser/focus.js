// Keeping the keyboard's place in a view, whose parts are replaced whenever they change.

/** @typedef {HTMLElement | SVGElement} Focusable */

const CONTROLS = "a[href], button, input, select, textarea, summary, [tabindex]";
const PAGE_SWITCH = ':is([aria-checked="true"], [aria-selected="true"])';
const AT_REST = '[data-test-script-state="notRunning"]';
const POLL_MS = 100;

/**
 * Where the focus was, in terms that outlast the element.
 * @typedef {object} Place
 * @property {Element} element
 * @property {string} name
 * @property {Element[]} namesakes Itself included.
 * @property {{index: number, tag: string}[]} path From the view's top down to its parent.
 */

/** @type {Place | undefined} */
let latest;
for (const type of ["pointerdown", "focusin"]) {
  addEventListener(type, () => (latest = undefined), true);
}

/** Not :focus-visible, which any key press turns on. */
export let isFocusFromPointer = false;
addEventListener("pointerdown", () => (isFocusFromPointer = true), true);
addEventListener("keydown", ({ key }) => (isFocusFromPointer &&= key !== "Tab"), true);

/**
 * When the focused control is replaced, its successor gets the focus. When it is removed or
 * disabled, what held it does, so that Tab goes on from there and Enter sets off nothing else.
 * A view that moves the focus itself is left alone.
 * @param {ShadowRoot} shadow
 */
export function keepFocus(shadow) {
  /** @type {Place | undefined} */
  let place;
  shadow.addEventListener("focusin", ({ target }) => {
    latest = place = placeOf(/** @type {Element} */ (target), shadow);
  });
  const restore = () => {
    if (!place || place !== latest || isUsable(place.element)) return;
    const { activeElement } = document;
    if (activeElement !== document.body && shadow.activeElement !== place.element) return;
    const successor = successorOf(place, shadow);
    if (successor) successor.focus({ preventScroll: true });
    else focusHolder(holderOf(place, shadow));
  };
  const changes = { subtree: true, childList: true, attributeFilter: ["disabled", "hidden"] };
  new MutationObserver(restore).observe(shadow, changes);

  return {
    /** Once the whole view has gone, the page's switch says what has come in its place. */
    async leave() {
      const isLost = () => place && place === latest && document.activeElement === document.body;
      do await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      while (isLost() && !document.querySelector(AT_REST));
      if (!isLost() || shadow.host.isConnected) return;
      const chosen = document.querySelector(`[data-testid="stMain"] ${PAGE_SWITCH}`);
      if (!(chosen instanceof HTMLElement)) return;
      chosen.focus();
      chosen.focus(); // A switch passes the first on to whichever of its options had it last.
    },
  };
}

/** @param {Element} element */
const isUsable = (element) => element.isConnected && !element.matches(":disabled, [hidden]");

/** @param {Element} element */
function nameOf(element) {
  const [given] = ["data-key", "data-focus", "data-slot", "aria-label"].flatMap(
    (attribute) => element.getAttribute(attribute) ?? [],
  );
  return `${element.tagName} ${given ?? element.textContent?.slice(0, 200)}`;
}

/** @param {string} name @param {ShadowRoot} shadow */
const named = (name, shadow) =>
  [...shadow.querySelectorAll(CONTROLS)].filter((control) => nameOf(control) === name);

/** @param {Element} element */
function pathTo(element) {
  const path = [];
  for (let holder = element.parentElement; holder; holder = holder.parentElement) {
    const index = [...(holder.parentNode?.children ?? [])].indexOf(holder);
    path.unshift({ index, tag: holder.tagName });
  }
  return path;
}

/** @param {Element} element @param {ShadowRoot} shadow @returns {Place} */
function placeOf(element, shadow) {
  const name = nameOf(element);
  return { element, name, namesakes: named(name, shadow), path: pathTo(element) };
}

/**
 * Several of one name are told apart by their order or, if their number has changed, by their place.
 * @param {Place} place
 * @param {ShadowRoot} shadow
 */
function successorOf({ element, name, namesakes, path }, shadow) {
  const now = named(name, shadow);
  const successor =
    now.length === namesakes.length
      ? now[namesakes.indexOf(element)]
      : now.find((other) => JSON.stringify(pathTo(other)) === JSON.stringify(path));
  return successor && isUsable(successor) ? /** @type {Focusable} */ (successor) : undefined;
}

/** @param {Place} place @param {ShadowRoot} shadow */
function holderOf({ path }, shadow) {
  /** @type {Element | undefined} */
  let holder;
  for (const { index, tag } of path) {
    const child = (holder ?? shadow).children[index];
    if (child?.tagName !== tag || !child.checkVisibility()) break;
    holder = child;
  }
  return /** @type {Focusable | undefined} */ (holder);
}

/** @param {Focusable | undefined} holder */
function focusHolder(holder) {
  if (holder && !holder.matches(CONTROLS)) {
    holder.tabIndex = -1;
    holder.addEventListener("blur", () => holder.removeAttribute("tabindex"), { once: true });
  }
  holder?.focus({ preventScroll: true });
}

/**
 * The attributes of a long list of buttons. The arrow keys, Home and End move within it, and Tab
 * leaves it at once.
 * @param {string} label
 */
export function buttonList(label) {
  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const list = /** @type {Element} */ (event.currentTarget);
    const buttons = /** @type {Focusable[]} */ ([
      ...list.querySelectorAll("button:enabled, [role=button]"),
    ]);
    const at = buttons.indexOf(/** @type {Focusable} */ (event.target));
    if (event.key === "Tab" && at >= 0) {
      for (const [index, button] of buttons.entries()) button.tabIndex = index === at ? 0 : -1;
    }
    const steps = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };
    const to =
      { Home: 0, End: buttons.length - 1 }[event.key] ?? at + Reflect.get(steps, event.key);
    if (Number.isNaN(to) || event.altKey || event.metaKey) return;
    event.preventDefault();
    const next = buttons[to];
    if (!next) return;
    next.tabIndex = 0;
    next.focus();
  }
  return { role: "toolbar", "aria-label": label, onkeydown };
}
