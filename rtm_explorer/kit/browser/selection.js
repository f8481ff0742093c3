// From points in the page to offsets in the untouched text. Those count code points, as Python
// does, where JavaScript counts a character such as an emoji twice.

/** What a view has added to the text, and is no part of it. */
const ADDED = ".speaker, [data-aside]";

/**
 * The selection, if there is one.
 * @param {Element} inside Any element of the view, whose shadow tree would hide it.
 * @returns {AbstractRange | undefined}
 */
export function selectedRange(inside) {
  const shadow = /** @type {ShadowRoot} */ (inside.getRootNode());
  const selection = getSelection();
  if (!selection?.rangeCount || !inside.isConnected) return undefined;
  return selection.getComposedRanges?.({ shadowRoots: [shadow] })[0] ?? selection.getRangeAt(0);
}

/**
 * The offsets of the selection, cut to `element`, since a drag can run on over the page's buttons.
 * @param {HTMLElement} element
 * @returns {[number, number]}
 */
export function selectionIn(element) {
  const range = selectedRange(element);
  if (!range) return [0, 0];
  const shadow = /** @type {ShadowRoot} */ (element.getRootNode());
  const offsetOf = (/** @type {Node} */ node, /** @type {number} */ offset) => {
    if (element.contains(node)) return textUpTo(element, node, offset).length;
    const box = new Range();
    box.selectNodeContents(shadow.contains(node) ? element : shadow.host);
    return box.comparePoint(node, offset) < 0 ? 0 : charactersOf(element).length;
  };
  return [
    offsetOf(range.startContainer, range.startOffset),
    offsetOf(range.endContainer, range.endOffset),
  ];
}

/** @param {HTMLElement} element */
export const charactersOf = (element) => textUpTo(element, element, element.childNodes.length);

/**
 * The nodes that hold the text, in order.
 * @param {HTMLElement} element
 */
export function textNodes(element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_ALL, (node) => {
    if (node instanceof Text) return NodeFilter.FILTER_ACCEPT;
    const isAdded = node instanceof Element && node.matches(ADDED);
    return isAdded ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_SKIP;
  });
  const nodes = [];
  while (walker.nextNode()) nodes.push(/** @type {Text} */ (walker.currentNode));
  return nodes;
}

/**
 * The code points of `element` before a point.
 * @param {HTMLElement} element
 * @param {Node} node
 * @param {number} offset
 */
function textUpTo(element, node, offset) {
  const range = new Range();
  range.setStart(element, 0);
  range.setEnd(node, offset);
  const copy = range.cloneContents();
  for (const added of copy.querySelectorAll(ADDED)) added.remove();
  return [...(copy.textContent ?? "")];
}
