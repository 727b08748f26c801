// Vars, results and globals, put together again from their tracks. See runtime/trace/members.cpp.
import { formatFloat } from "./format.js";
import { floatOf, inRows, secondsAt } from "./recording.js";

/** @import { Recording, Site, Subject } from "./recording.js" */

const SHAPES = /** @type {const} */ ([
  "bool",
  "int",
  "float",
  "instant",
  "enum",
  "vector",
  "struct",
  "optional",
  "sequence",
  "cell",
  "text",
]);

/**
 * A value, or a part of one.
 * @typedef {object} Part
 * @property {string} path as in `pos.x`
 * @property {(typeof SHAPES)[number]} shape
 * @property {number} track its first
 * @property {number} end the track after its last
 * @property {Part[]} parts
 * @property {(subject: Subject, frame: number) => string} text
 * @property {((subject: Subject, frame: number) => number) | null} number NaN while there is none
 *
 * @typedef {Part & { isResult: boolean, type: string, site: Site | null }} Member
 */

/**
 * @param {Recording} recording
 * @param {number[]} words of its shape
 * @param {string} path
 * @param {number} track
 * @returns {Part}
 */
function readPart(recording, [kind, ...words], path, track) {
  const shape = SHAPES[kind];
  /** @type {(subject: Subject, frame: number) => number} */
  const word = (subject, frame) => subject.track(track).at(frame);
  /** @type {Part} */
  const plain = {
    path,
    shape,
    track,
    end: track + 1,
    parts: [],
    number: null,
    text: (s, f) => recording.text(word(s, f)),
  };
  switch (shape) {
    case "bool":
      return { ...plain, number: word, text: (s, f) => String(word(s, f) !== 0) };
    case "int":
      return { ...plain, number: (s, f) => word(s, f) | 0, text: (s, f) => String(word(s, f) | 0) };
    case "float":
      return {
        ...plain,
        number: (s, f) => floatOf(word(s, f)),
        text: (s, f) => formatFloat(floatOf(word(s, f))),
      };
    case "instant":
      return {
        ...plain,
        end: track + 2,
        number: (s, f) => secondsAt(s, track, f),
        text: (s, f) => `${secondsAt(s, track, f)} s`,
      };
    case "enum":
      return { ...plain, number: word, text: (s, f) => recording.text(words[word(s, f)]) };
    case "vector": {
      const float = [SHAPES.indexOf("float")];
      const parts = [..."xyz".slice(0, words[0])].map((axis, index) =>
        readPart(recording, float, `${path}.${axis}`, track + index),
      );
      return {
        ...plain,
        end: track + parts.length,
        parts,
        text: (s, f) => `(${parts.map((part) => part.text(s, f)).join(", ")})`,
      };
    }
    case "struct": {
      let end = track;
      const parts = inRows(words, 2).map(([name, field]) => {
        const part = readPart(recording, recording.tuple(field), `${path}.${recording.text(name)}`, end);
        end = part.end;
        return part;
      });
      /** @type {Part["text"]} */
      const text = (s, f) =>
        `{ ${parts.map((part) => `${part.path.slice(path.length + 1)}: ${part.text(s, f)}`).join(", ")} }`;
      return { ...plain, end, parts, text };
    }
    case "optional":
      return {
        ...optionalPart(readPart(recording, recording.tuple(words[0]), path, track + 1), word),
        shape,
        track,
      };
    case "sequence":
      return {
        ...plain,
        end: track + 2,
        parts: [readPart(recording, [SHAPES.indexOf("int")], `${path}.len()`, track + 1)],
      };
    default:
      return plain;
  }
}

/**
 * @param {Part} part
 * @param {(subject: Subject, frame: number) => number} isThere
 * @returns {Part}
 */
function optionalPart(part, isThere) {
  const { number, text } = part;
  return {
    ...part,
    parts: part.parts.map((inner) => optionalPart(inner, isThere)),
    number: number && ((s, f) => (isThere(s, f) ? number(s, f) : NaN)),
    text: (s, f) => (isThere(s, f) ? text(s, f) : "none"),
  };
}

/**
 * @param {Recording} recording
 * @param {number} layout
 * @param {number} track of the first
 * @returns {Member[]}
 */
export function readMembers(recording, layout, track) {
  return recording.rows(layout, 5).map(([name, role, site, type, shape]) => {
    const part = readPart(recording, recording.tuple(shape), recording.text(name), track);
    track = part.end;
    return { ...part, isResult: role === 1, type: recording.text(type), site: recording.site(site) };
  });
}

/**
 * @param {Part} part
 * @returns {Part[]}
 */
export function leavesOf(part) {
  return part.parts.length === 0 ? [part] : part.parts.flatMap(leavesOf);
}
