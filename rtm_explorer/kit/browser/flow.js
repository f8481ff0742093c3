// Setting tokens in lines, for figures that draw over a text.

import { svg } from "./dom.js";

const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;
const LONGEST_WORD_EMS = 14;
const REFERENCE_SIZE = 100;
const pen = document.createElement("canvas").getContext("2d");

/** Widths in the font of `element`, in ems. */
export function ruler(element) {
  const font = `${REFERENCE_SIZE}px ${getComputedStyle(element).fontFamily}`;
  const ems = (text) => {
    if (!text) return 0;
    pen.font = font;
    return pen.measureText(text).width / REFERENCE_SIZE;
  };
  /** `text`, with "…" for as much of its middle as would make it wider than `most`. */
  function fit(text, most) {
    const width = ems(text);
    if (width <= most) return text;
    const letters = [...text];
    for (let kept = Math.floor((letters.length * most) / width); kept > 1; kept--) {
      const short = `${letters.slice(0, (kept + 1) >> 1).join("")}…${letters.slice(-(kept >> 1)).join("")}`;
      if (ems(short) <= most) return short;
    }
    return "…";
  }
  return { ems, fit };
}

export function isRightToLeft(texts) {
  const lettered = texts.filter((text) => /\p{L}/u.test(text));
  return 2 * lettered.filter((text) => RIGHT_TO_LEFT.test(text)).length > lettered.length;
}

/** An excerpt's tokens, each with the widths in ems of its `core`, its marks and any `spare` room. */
export function measured({ texts, before, after }, { ems, fit }, narrowest) {
  return texts.map((whole, i) => {
    const text = fit(whole, LONGEST_WORD_EMS);
    const core = Math.max(ems(text), narrowest);
    return { text, before: before[i], after: after[i], core, lead: ems(before[i]), trail: ems(after[i]), spare: 0 };
  });
}

/**
 * Gives each token a `line` and the `x` of its middle, in ems from the side where reading starts.
 * `joins[i]`, if above 0, is the rule that joins token i to the one before. A phrase too long for
 * a line breaks between its largest parts.
 */
export function flow(tokens, joins, width, gap) {
  const advance = (token) => token.lead + token.core + token.trail + token.spare + gap;
  const rank = (i) => (i > 0 && joins[i] > 0 ? joins[i] : Infinity);
  let line = 0, x = 0;
  tokens.forEach((token, i) => {
    let needed = advance(token), total = needed, latest = 0;
    for (let next = i + 1; rank(next) < rank(i) && total <= width; next++) {
      total += advance(tokens[next]);
      latest = Math.max(latest, rank(next));
      if (total <= width && rank(next + 1) > latest) needed = total;
    }
    if (x > 0 && x + needed > width) [line, x] = [line + 1, 0];
    Object.assign(token, { line, x: x + (gap + token.spare) / 2 + token.lead + token.core / 2 });
    x += advance(token);
  });
  return { nLines: line + 1, lastWidth: x };
}

/** A token's text, centred on the origin, with its punctuation `pad` ems away on either side. */
export function wording(token, size, direction, pad = 0) {
  const mark = (text, width, side) =>
    text && svg("text", {
      class: "mark", x: side * direction * (token.core / 2 + pad + width / 2) * size,
      direction: direction < 0 ? "rtl" : "ltr",
    }, text);
  return [mark(token.before, token.lead, -1), svg("text", { class: "word" }, token.text), mark(token.after, token.trail, 1)]
    .filter(Boolean);
}
