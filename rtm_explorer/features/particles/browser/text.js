// The text, with each word shaded by the weight of the particles that still remember it.

import { html } from "../../../kit/browser/dom.js";

const DEEPEST_SHADE = 42;

export function textView({ text, unit, coding: stored }, seek, coding) {
  const words = text.map(([, word], t) => html("span", { class: "word", onclick: () => seek(t) }, word));
  // A gap that is shown shortened is there in full too, unseen, so that offsets stay true.
  const gapBefore = (t) => {
    const whole = stored?.longGaps[t];
    return [html("span", { "data-aside": !t || Boolean(whole) }, text[t][0]), whole && html("span", { hidden: true }, whole)];
  };
  const flow = html("div", { class: `flow ${unit}s`, dir: "auto" }, words.map((word, t) => [...gapBefore(t), word]));
  coding?.watch(flow, stored.place);
  const element = html("div", { class: "text", tabindex: 0, role: "region", "aria-label": "The text" }, flow);
  const looks = [];

  /** `particles` come longest context first. With `only`, just that particle's context shows. */
  function show(t, particles, only) {
    let next = 0, remembered = 0;
    words.forEach((word, at) => {
      while (next < particles.length && particles[next].start <= at) remembered += particles[next++].weight;
      const share = at > t ? 0 : only ? Number(at >= only.start) : remembered;
      const [shade, kind] = [Math.round(DEEPEST_SHADE * share), at > t ? "unread" : at === t ? "now" : ""];
      if (looks[at] === `${shade}${kind}`) return;
      looks[at] = `${shade}${kind}`;
      word.className = `word ${kind}`;
      word.style.setProperty("--shade", `${shade}%`);
    });
    // The current word sits on the last line in view, under what led up to it.
    const lineHeight = parseFloat(getComputedStyle(flow).lineHeight);
    element.scrollTop = (Math.floor((words[t].offsetTop + 4) / lineHeight) + 1) * lineHeight - element.clientHeight;
  }

  return { element, show };
}
