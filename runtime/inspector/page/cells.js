// Cells and their brains. See runtime/trace/cell_capture.cpp and brain_capture.cpp.
import { readMembers } from "./members.js";
import { floatOf, inRows, remember } from "./recording.js";

/** @import { Place } from "./graphs.js" */
/** @import { Recording, Subject } from "./recording.js" */

export const BrainTrack = {
  option: 0,
  action: 1,
  running: 2,
  tree: 3,
  plan: 4,
  step: 5,
  claims: 6,
  decision: 7,
};
const TRACKS_OF_CHANNEL = Object.keys(BrainTrack).length;
export const Decided = { no: 0, explained: 1, unexplained: 2, faulted: 3 };
export const Refusal = { none: 0, notAccepted: 1, outOfRange: 2 }; // the first of OfferVerdict

const EVENT_KINDS = /** @type {const} */ ([
  "option",
  "option",
  "option",
  "action",
  "action",
  "signal",
  "emit",
  "fault",
  "despawn",
  "send",
  "print",
]);
/** @type {Map<number, Set<string>>} */
const EVENT_MARKS = new Map();
export const CHOSEN = 0;
export const FIRST_NOT_VIABLE = 4; // of the verdicts
const RETRYING = 10;

/**
 * @typedef {CellType["options"][number]} Option
 * @typedef {ReturnType<typeof readCombination>} Combination
 * @typedef {NonNullable<ReturnType<Cell["standing"]>>} Standing
 * @typedef {ReturnType<Cell["activity"]>} Activity
 * @typedef {ReturnType<Cell["events"]>[number]} CellEvent
 */

/** For a recording whose blobs have other numbers. */
export function forgetEventMarks() {
  EVENT_MARKS.clear();
}

/** @param {number} word */
function unround(word) {
  return floatOf(word << 7);
}

export class CellType {
  /**
   * @param {Recording} recording
   * @param {number} layout
   */
  constructor(recording, layout) {
    const [name, site, members, graphs, options, channels, routeAxes] = recording.tuple(layout);
    this.name = recording.text(name);
    this.site = recording.site(site);
    this.members = readMembers(recording, members, 1);
    this.graphs = recording.tuple(graphs).map((graph) => recording.text(graph));
    this.firstRef = this.members.at(-1)?.end ?? 1;
    this.routeTrack = this.firstRef + this.graphs.length;
    this.routeAxes = routeAxes;
    this.hasRoute = routeAxes > 0;
    this.firstBrainTrack = this.routeTrack + Number(this.hasRoute);
    this.options = recording
      .rows(options, 6)
      .map(([title, kind, place, channel, combinesMean, considerations], index) => ({
        index,
        name: recording.text(title),
        kind: recording.text(kind),
        site: recording.site(place),
        channel,
        combinesMean: combinesMean !== 0,
        considerations: recording
          .rows(considerations, 2)
          .map(([label, line]) => ({ label: recording.text(label), site: recording.site(line) })),
      }));
    this.channels = recording.tuple(channels).map((channel) => recording.text(channel));
    this.hasBrain = this.options.length > 0;
    const points = this.members.filter(
      (member) => member.shape === "vector" && member.type.startsWith("point"),
    );
    this.pos = points.find((member) => member.path === "pos");
    this.anyPoint = points.at(0);
  }
}

/**
 * What a combination came to in the decision before, if it was not among the best then. See runtime/trace/runners_up.h.
 * @param {number[]} words
 */
function readRunnerUp([isScored, score, ...numbers]) {
  const readings = inRows(isScored ? numbers.map(unround) : [], 2).map(([input, output]) => ({
    input,
    output,
  }));
  return { isScored: isScored !== 0, score: unround(score), readings };
}

/**
 * @param {Recording} recording
 * @param {number[]} words
 */
function readOffer(
  recording,
  [name, site, object, distance, score, isTaken, refusal, reason, condition, tags],
) {
  return {
    name: recording.text(name),
    site: recording.site(site),
    object: recording.text(object),
    distance: unround(distance),
    score: unround(score),
    isTaken: isTaken !== 0,
    refusal,
    reason: recording.text(reason),
    condition: recording.text(condition),
    tags: recording.text(tags),
  };
}

/**
 * @param {Recording} recording
 * @param {Option} option
 * @param {(count: number) => number[]} take
 */
function readCombination(recording, option, take) {
  const [title, verdict, reason, reasonSite, isRunning, isScored, earlier] = take(7);
  const [score = NaN, weight = 1, penalty = 0, held = 0, inertia = 0, job = 1] = take(isScored ? 6 : 0).map(
    unround,
  );
  const readings = (isScored ? option.considerations : []).map((consideration) => {
    const [curve, ...numbers] = take(4);
    const [input, normalised, output] = numbers.map(unround);
    return { ...consideration, curve: recording.bytesOf(curve), input, normalised, output };
  });
  return {
    title: recording.text(title),
    reason: recording.text(reason),
    reasonSite: recording.site(reasonSite),
    isChosen: verdict === CHOSEN,
    isViable: verdict < FIRST_NOT_VIABLE,
    isRetrying: verdict === RETRYING,
    isRunning: isRunning !== 0,
    isScored: isScored !== 0,
    score,
    weight,
    penalty,
    held,
    inertia,
    job,
    readings,
    earlier: earlier === 0 ? null : readRunnerUp(recording.tuple(earlier)),
  };
}

/**
 * A tuple of records that each begin with a title and a site.
 * @param {Recording} recording
 * @param {number} blob
 * @param {number} width
 */
function readTitled(recording, blob, width) {
  return recording
    .rows(blob, width)
    .map(([title, site, ...words]) => ({ title: recording.text(title), site: recording.site(site), words }));
}

/**
 * @param {Recording} recording
 * @param {number} blob
 * @param {number} due
 */
function readPlan(recording, blob, due) {
  return {
    id: blob,
    steps: readTitled(recording, blob, 3).map((step) => ({ ...step, cost: unround(step.words[0]) })),
    due,
  };
}

/**
 * @param {Recording} recording
 * @param {ReturnType<typeof readTitled>[number]} step
 */
function readRunningStep(recording, { title, site, words }) {
  const [phase, depth, branch, end, locals, plan, due] = words;
  return {
    title,
    site,
    phase: recording.text(phase),
    depth,
    branch,
    end: floatOf(end),
    locals: recording
      .rows(locals, 2)
      .map(([name, value]) => ({ name: recording.text(name), value: recording.text(value) })),
    plan: readPlan(recording, plan, due),
  };
}

export class Cell {
  /**
   * @param {Recording} recording
   * @param {Subject} subject
   * @param {CellType} type
   */
  constructor(recording, subject, type) {
    this.recording = recording;
    this.subject = subject;
    this.type = type;
    this.name = recording.text(subject.name);
  }

  get eventTrack() {
    return this.subject.track(0);
  }

  /** @param {number} which a BrainTrack */
  brainTrack(which, channel = 0) {
    return this.subject.track(this.type.firstBrainTrack + channel * TRACKS_OF_CHANNEL + which);
  }

  /**
   * The name of its option or its action, or "".
   * @param {number} which a BrainTrack
   * @param {number} frame
   */
  nameAt(which, frame, channel = 0) {
    return this.type.hasBrain ? this.recording.text(this.brainTrack(which, channel).at(frame)) : "";
  }

  /** @param {number} frame */
  refs(frame) {
    const refs = [];
    for (let index = 0; index < this.type.graphs.length; ++index) {
      const node = this.subject.track(this.type.firstRef + index).at(frame) - 1;
      if (node >= 0) refs.push({ graph: this.type.graphs[index], node });
    }
    return refs;
  }

  /**
   * The corners that are still ahead of it.
   * @param {number} frame
   * @returns {Place[]}
   */
  route(frame) {
    return this.recording
      .rows(this.subject.track(this.type.routeTrack).at(frame), this.type.routeAxes)
      .map(([x, y, z = 0]) => [unround(x), unround(y), unround(z)]);
  }

  /** @param {number} frame */
  events(frame) {
    return this.eventsOf(this.eventTrack.at(frame));
  }

  /** @param {number} blob a value of `eventTrack` */
  eventsOf(blob) {
    const { recording } = this;
    return recording.rows(blob, 5).map(([kind, verb, title, why, site]) => ({
      kind: EVENT_KINDS[kind],
      verb: recording.text(verb),
      title: recording.text(title),
      why: recording.text(why),
      site: recording.site(site),
    }));
  }

  /**
   * The kinds of the events in a value of `eventTrack`.
   * @param {number} blob
   */
  marksOf(blob) {
    return remember(
      EVENT_MARKS,
      blob,
      () => new Set(this.recording.rows(blob, 5).map(([kind]) => EVENT_KINDS[kind])),
    );
  }

  /** @param {number} frame */
  claims(frame) {
    return this.type.channels
      .flatMap((_, channel) => this.recording.rows(this.brainTrack(BrainTrack.claims, channel).at(frame), 3))
      .map(([cell, pool, amount]) => ({
        cell: this.recording.text(cell),
        pool: [this.recording.text(pool), amount !== 1 && `amount ${amount}`].filter(Boolean).join(", "),
      }));
  }

  /**
   * What runs on in a channel after the brain's turn.
   * @param {number} frame
   * @param {number} channel
   */
  activity(frame, channel) {
    const { recording } = this;
    const at = (/** @type {number} */ which) => this.brainTrack(which, channel).at(frame);
    const running = readTitled(recording, at(BrainTrack.running), 3);
    return {
      option: running.at(0),
      isCommitted: running.at(0)?.words[0] === 1,
      offer: running.at(1),
      tree: readTitled(recording, at(BrainTrack.tree), 9).map((step) => readRunningStep(recording, step)),
      plan: readPlan(recording, at(BrainTrack.plan), at(BrainTrack.step)),
    };
  }

  /**
   * How an option fared in the latest decision that was explained; null before the first.
   * @param {Option} option
   * @param {number} frame
   */
  standing(option, frame) {
    const { recording } = this;
    const words = this.subject.list(option.index).at(frame);
    if (words.length === 0) return null;
    let next = 0;
    const take = (/** @type {number} */ count) => words.slice(next, (next += count));
    const [combinationCount, kept, hasGroup, group] = take(4);
    const combinations = Array.from({ length: kept }, () => readCombination(recording, option, take));
    const [offerCount, acceptedTags, range] = take(3);
    return {
      option,
      group: hasGroup ? group | 0 : Infinity,
      combinationCount,
      combinations,
      offerCount,
      acceptedTags: recording.text(acceptedTags),
      range: unround(range),
      offers: inRows(words.slice(next), 10).map((offer) => readOffer(recording, offer)),
    };
  }
}
