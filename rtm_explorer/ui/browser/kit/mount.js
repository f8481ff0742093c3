// Turns `draw(root, data, { send, memory })` into a Streamlit component.
//
// Streamlit calls a component on every rerun. `draw` runs only when the data has changed, on an
// empty root, and may return a function that undoes its timers and listeners. `memory` is an object
// that lasts from one drawing to the next.

const mounted = new WeakMap();

export function mounting(draw) {
  return ({ parentElement, data, setTriggerValue }) => {
    if (!mounted.has(parentElement)) mounted.set(parentElement, { memory: {} });
    const view = mounted.get(parentElement);
    view.trigger = setTriggerValue;
    const signature = JSON.stringify(data);
    if (view.signature !== signature || !view.root?.parentNode) {
      view.undo?.();
      const root = document.createElement("div");
      root.className = "view";
      if (view.root?.parentNode) view.root.replaceWith(root);
      else parentElement.append(root);
      Object.assign(view, { root, signature });
      const send = (event) => view.trigger("event", event);
      view.undo = draw(root, data, { send, memory: view.memory });
    }
    return () => {
      view.undo?.();
      view.undo = view.signature = undefined;
    };
  };
}
