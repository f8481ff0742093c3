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
