// An edit's effect on what is drawn, so that it shows at once and the next edit can build on it.
// ../edits.py makes the edit itself. One that the data already holds changes nothing here.

/**
 * @typedef {object} Edit
 * @property {string} action
 * @property {string} [id]
 * @property {number} [to] A character offset.
 * @property {string} [text]
 *
 * @typedef {object} Segment
 * @property {number} index
 * @property {string} id
 * @property {number} offset
 * @property {string} keywords
 * @property {string} label
 * @property {string} note
 * @property {boolean} accepted
 * @property {unknown} [evidence]
 *
 * @typedef {object} Unplaced
 * @property {string} id
 * @property {string} name
 * @property {string} note
 * @property {string} source
 * @property {string} context
 *
 * @typedef {object} Data The part of payload.py's that edits change.
 * @property {number} first
 * @property {{cuts: number[]}} text
 * @property {number[]} edges
 * @property {number[]} topics
 * @property {Segment[]} segments
 * @property {Unplaced[]} unplaced
 * @property {number} accepted
 * @property {string} method
 * @property {string | null} keptMethod
 * @property {boolean} hasEdits
 * @property {boolean} canUndo
 */

const NO_TOPIC = -1;
/** Only the server knows what these lead to. */
export const UNFORESEEN = ["count", "suggest", "clear", "undo"];

/**
 * @template {Data} Whole
 * @param {Whole} stored
 * @param {Edit[]} edits
 * @returns {Whole}
 */
export function withEdits(stored, edits) {
  const { edges, topics, segments, unplaced } = stored;
  const data = { ...stored, ...structuredClone({ edges, topics, segments, unplaced }) };
  for (const edit of edits) showEdit(data, edit);
  return data;
}

/**
 * @param {Data} data
 * @param {Edit} edit
 */
export function showEdit(data, { action, id = "", to = 0, text = "" }) {
  if (action !== "undo") data.canUndo = true;
  if (UNFORESEEN.includes(action)) return;
  const segment = data.segments.find((other) => other.id === id);
  const lost = data.unplaced.find((other) => other.id === id);
  data.unplaced = data.unplaced.filter((other) => other !== lost);
  if (action === "discard") return;

  data.hasEdits = true;
  data.keptMethod ??= data.method;
  if (action === "accept-all") {
    for (const each of data.segments) each.accepted = true;
    data.accepted = data.edges.length - 2;
  } else if (!segment) {
    const written = { label: lost?.name ?? "", note: lost?.note ?? "" };
    if (action === "add" || action === "place") insert(data, { id, keywords: "", ...written }, to);
  } else if (action === "delete") {
    remove(data, segment);
  } else if (action === "move" && data.text.cuts.includes(to)) {
    insert(data, segment, to, remove(data, segment));
  } else {
    if (action === "label" || action === "note") segment[action] = text.trim();
    accept(data, segment);
  }
}

/**
 * @param {Data} data
 * @param {Segment} segment
 */
function accept(data, segment) {
  if (!segment.accepted && segment.index) data.accepted += 1;
  segment.accepted = true;
}

/**
 * @param {Data} data
 * @param {Segment} segment
 * @returns {number | undefined} Its topic.
 */
function remove(data, segment) {
  if (segment.accepted) data.accepted -= 1;
  data.segments = data.segments.filter((other) => other !== segment);
  for (const later of data.segments) if (later.index > segment.index) later.index -= 1;
  data.edges.splice(segment.index, 1);
  return data.topics.splice(segment.index, 1)[0];
}

/**
 * @param {Data} data
 * @param {Pick<Segment, "id" | "keywords" | "label" | "note" | "evidence">} written
 * @param {number} offset
 */
function insert(data, written, offset, topic = NO_TOPIC) {
  const position = data.segments.findLastIndex((other) => other.offset <= offset);
  const [previous, word] = [data.segments[position], data.text.cuts.indexOf(offset)];
  if (previous?.offset === offset) {
    accept(data, Object.assign(previous, written, { keywords: previous.keywords }));
  } else if (previous && word >= 0) {
    const segment = { ...written, index: previous.index + 1, offset, accepted: false };
    for (const later of data.segments.slice(position + 1)) later.index += 1;
    data.segments.splice(position + 1, 0, segment);
    data.edges.splice(segment.index, 0, data.first + word);
    data.topics.splice(segment.index, 0, topic);
    accept(data, segment);
  }
}
