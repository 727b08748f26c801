// A recording in a script's own terms: its cells, graphs, globals and clock.
import { Cell, CellType } from "./cells.js";
import { Graph } from "./graphs.js";
import { readMembers } from "./members.js";
import { SubjectKind, remember, secondsAt } from "./recording.js";

/** @import { Recording, Track } from "./recording.js" */

/** Of the time spent on a cell type. The tracks before it are the phases. */
export const CELL_COUNT_TRACK = 6;

export class Run {
  /** @param {Recording} recording with at least one frame */
  constructor(recording) {
    const ofKind = (/** @type {number} */ kind) =>
      recording.subjects.filter((subject) => subject.kind === kind);
    this.recording = recording;
    this.lastFrame = recording.frames - 1;
    this.clock = ofKind(SubjectKind.clock)[0];
    this.title = recording.text(this.clock.name);
    this.globals = ofKind(SubjectKind.globals).map((subject) => ({
      subject,
      members: readMembers(recording, subject.layout, 0),
    }));
    this.graphs = ofKind(SubjectKind.graph).map((subject) => new Graph(recording, subject));
    this.efforts = ofKind(SubjectKind.effort).map((subject) => ({
      subject,
      name: recording.text(subject.name),
    }));

    /** @type {Map<number, CellType>} */
    const types = new Map();
    /** Those with a brain first, then in spawn order. */
    this.cells = ofKind(SubjectKind.cell)
      .map(
        (subject) =>
          new Cell(
            recording,
            subject,
            remember(types, subject.layout, () => new CellType(recording, subject.layout)),
          ),
      )
      .sort(
        (a, b) => Number(b.type.hasBrain) - Number(a.type.hasBrain) || a.subject.serial - b.subject.serial,
      );
    this.types = [...types.values()];
    /** @type {Map<string, Cell[]>} A reload that changes a cell's type gives it a new Cell. */
    this.byName = new Map();
    for (const cell of this.cells) remember(this.byName, cell.name, () => []).push(cell);
  }

  /** @param {number} frame */
  iterationAt(frame) {
    return this.clock.track(0).at(frame) | 0;
  }

  /** @param {number} frame */
  timeAt(frame) {
    return secondsAt(this.clock, 1, frame);
  }

  /**
   * As a track's `latest`, but past the frames that a rollback has taken back by then.
   * @param {Track} track
   * @param {number} frame
   * @param {(value: number) => boolean} test
   * @param {number} last of the frames to search
   */
  latestOnTheWayTo(track, frame, test, last = frame) {
    let earliest = Infinity; // of the iterations from the one after `found` up to `frame`
    for (let found = track.latest(last, test); found >= 0; found = track.latest(found - 1, test)) {
      for (; frame > found; --frame) earliest = Math.min(earliest, this.iterationAt(frame));
      if (this.iterationAt(found) < earliest) return found;
    }
    return -1;
  }

  /**
   * The first that has reached an iteration, or else the last.
   * @param {number} iteration
   */
  frameOf(iteration) {
    let frame = 0;
    while (frame < this.lastFrame && this.iterationAt(frame) < iteration) ++frame;
    return frame;
  }

  /**
   * The one that lives in the frame, if there are several.
   * @param {string} name
   * @param {number} frame
   */
  cellNamed(name, frame) {
    const cells = this.byName.get(name);
    return cells?.find((cell) => cell.subject.isIn(frame)) ?? cells?.[0] ?? null;
  }
}
