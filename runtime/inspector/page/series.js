// The numbers that can be plotted. Each is known by a key, which the page's address can hold: its kind, its owner, its
// name and perhaps more, joined by `|`.
import { shortenTitle } from "./format.js";
import { leavesOf } from "./members.js";
import { remember } from "./recording.js";
import { CELL_COUNT_TRACK } from "./run.js";

/** @import { Combination } from "./cells.js" */
/** @import { Member, Part } from "./members.js" */
/** @import { Subject } from "./recording.js" */
/** @import { Run } from "./run.js" */

/** @typedef {{ label: string, at: (frame: number) => number | undefined }} Series */

/**
 * @param {string} path as in `pos.x`
 * @returns {(members: Member[], subject: Subject, frame: number) => number | undefined}
 */
function readerOfPart(path) {
  /** @type {Map<Member[], Part[]>} */
  const found = new Map();
  const find = (/** @type {Member[]} */ members) =>
    members.flatMap(leavesOf).filter((part) => part.path === path);
  return (members, subject, frame) =>
    remember(found, members, () => find(members))[0]?.number?.(subject, frame);
}

/**
 * @param {Run} run
 * @param {string} name
 * @param {number} frame
 */
function livingCell(run, name, frame) {
  const cell = run.cellNamed(name, frame);
  return cell?.subject.isIn(frame) ? cell : undefined;
}

/**
 * @param {Run} run
 * @param {string} owner a cell
 * @param {string} title of an option, with or without bindings
 * @param {number} frame
 * @returns {Combination[]}
 */
function combinationsAt(run, owner, title, frame) {
  const cell = livingCell(run, owner, frame);
  const option = cell?.type.options.find(({ name }) => name === title.split("(")[0]);
  return (option && cell?.standing(option, frame)?.combinations) ?? [];
}

/**
 * @param {Run} run
 * @param {string} name of a cell type, or "" for the world
 * @param {number} frame
 */
function effortAt(run, name, frame) {
  return run.efforts.find((effort) => effort.name === name && effort.subject.isIn(frame))?.subject;
}

/** @type {Record<string, (run: Run, owner: string, name: string, rest: string) => Series>} */
const SERIES_KINDS = {
  member(run, owner, path) {
    const read = readerOfPart(path);
    return {
      label: `${owner}.${path}`,
      at(frame) {
        const cell = livingCell(run, owner, frame);
        return cell && read(cell.type.members, cell.subject, frame);
      },
    };
  },
  global(run, _, path) {
    const read = readerOfPart(path);
    return {
      label: path,
      at(frame) {
        const globals = run.globals.find(({ subject }) => subject.isIn(frame));
        return globals && read(globals.members, globals.subject, frame);
      },
    };
  },
  count: (run, type) => ({
    label: `${type} cells`,
    at: (frame) => effortAt(run, type, frame)?.track(CELL_COUNT_TRACK).at(frame),
  }),
  // `phases` has a digit for each track that is summed.
  time: (run, type, phases, name) => ({
    label: `${name}, µs`,
    at(frame) {
      const subject = frame < run.recording.iterations ? effortAt(run, type, frame) : undefined;
      const tracks = [...phases].map(Number).filter((track) => track < CELL_COUNT_TRACK);
      return subject && tracks.reduce((sum, track) => sum + subject.track(track).at(frame), 0) / 1000;
    },
  }),
  best: (run, owner, option) => ({
    label: `${owner} ${option}: score of whichever combination is best`,
    at: (frame) => combinationsAt(run, owner, option, frame).at(0)?.score,
  }),
  // These two keep to one combination, and have gaps where that is not among the best.
  score: (run, owner, _, title) => ({
    label: `${owner} ${shortenTitle(title)}: score`,
    at: (frame) => combinationsAt(run, owner, title, frame).find((one) => one.title === title)?.score,
  }),
  input(run, owner, index, title) {
    const option = run.cellNamed(owner, 0)?.type.options.find(({ name }) => name === title.split("(")[0]);
    return {
      label: `${owner} ${shortenTitle(title)}: ${option?.considerations[Number(index)]?.label ?? "input"}`,
      at: (frame) =>
        combinationsAt(run, owner, title, frame).find((one) => one.title === title)?.readings[Number(index)]
          ?.input,
    };
  },
};

/**
 * A key that makes no sense, as an edited address may have, gives a series without values.
 * @param {Run} run
 * @param {string} key
 * @returns {Series}
 */
export function seriesOf(run, key) {
  const [kind, owner = "", name = "", ...rest] = key.split("|");
  return Object.hasOwn(SERIES_KINDS, kind)
    ? SERIES_KINDS[kind](run, owner, name, rest.join("|"))
    : { label: key, at: () => undefined };
}
