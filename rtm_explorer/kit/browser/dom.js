// Building elements. Strings always become text nodes, so users' text cannot become markup.

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === null || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") for (const [k, v] of Object.entries(value)) element.style.setProperty(k, v);
    else element.setAttribute(name, value === true ? "" : value);
  }
  for (const child of children.flat(2)) {
    if (child !== undefined && child !== null && child !== false) element.append(child);
  }
  return element;
}

export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** A topic's number on its colour. */
export function topicBadge({ number, name, colour, ink }) {
  return html("span", { class: "topic", title: name, style: { background: colour, color: ink } }, number);
}

/** The linear map that takes `from` = [a, b] to `to` = [c, d]. */
export function scale([a, b], [c, d]) {
  return (value) => (b === a ? (c + d) / 2 : c + ((value - a) / (b - a)) * (d - c));
}

/** Calls `draw` now, and again whenever `element` changes size. Returns the function that stops it. */
export function whenSized(element, draw) {
  let drawn;
  const check = () => {
    const size = `${element.offsetWidth}×${element.offsetHeight}`;
    if (size === drawn || !element.offsetWidth) return;
    draw();
    drawn = `${element.offsetWidth}×${element.offsetHeight}`;
  };
  const observer = new ResizeObserver(() => requestAnimationFrame(check));
  observer.observe(element);
  check();
  return () => observer.disconnect();
}

/** Makes an SVG element work as a button does. */
export function pressable(name, action) {
  return {
    role: "button", tabindex: 0, "aria-label": name, onclick: action,
    onkeydown: (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      action();
    },
  };
}

/** Scrolls to the Streamlit container with this key, clear of the navigation bar. */
export function scrollPageTo(key) {
  const container = document.querySelector(`.st-key-${key}`);
  container.style.scrollMarginTop = "4rem";
  container.scrollIntoView({ behavior: "smooth" });
}

export function setAll(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
}

/** Where a pointer is, within `element`. */
export function pointer(event, element) {
  const box = element.getBoundingClientRect();
  return [event.clientX - box.left, event.clientY - box.top];
}

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
