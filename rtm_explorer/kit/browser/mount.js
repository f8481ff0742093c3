// Turns `draw(root, data, { send, memory, dataButton })` into a Streamlit component.
//
// Streamlit calls a component on every rerun. `draw` runs only when the data has changed, on an
// empty root, and may return a function that undoes its timers and listeners. `memory` is an object
// that lasts from one drawing to the next. `dataButton(title)` makes the button that saves the
// view's table.

import { html } from "./dom.js";

const mounted = new WeakMap();

export function mounting(draw) {
  return ({ parentElement, data, setTriggerValue }) => {
    if (!mounted.has(parentElement)) mounted.set(parentElement, { memory: {} });
    const view = mounted.get(parentElement);
    view.trigger = setTriggerValue;
    const [first, signature] = new TextDecoder().decode(data).split("\n");
    const file = JSON.parse(first);
    if (file && file.path !== view.savedFile) {
      view.savedFile = file.path;
      html("a", { href: new URL(file.path, document.baseURI), download: file.name }).click();
    }
    if (view.signature !== signature || !view.root?.parentNode) {
      view.undo?.();
      const root = document.createElement("div");
      root.className = "view";
      if (view.root?.parentNode) view.root.replaceWith(root);
      else parentElement.append(root);
      Object.assign(view, { root, signature });
      const send = (event) => view.trigger("event", event);
      const dataButton = (title) => html("button", {
        class: "quiet data", "aria-label": `Save the data of ${title}`, onclick: () => view.trigger("table", true),
      }, "Data");
      view.undo = draw(root, JSON.parse(signature), { send, memory: view.memory, dataButton });
    }
    return () => {
      view.undo?.();
      view.undo = view.signature = undefined;
    };
  };
}
