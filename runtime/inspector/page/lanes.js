// The timeline: a lane for each cell, with its options above its actions, and marks for its events. The
// selected one sticks to the edge, and only the lanes in view are drawn.
import { GUTTER } from "./axis.js";
import { BrainTrack } from "./cells.js";
import { Ink, colourOf } from "./colours.js";
import { addTip, beginDrawing, byId } from "./dom.js";
import { formatCount } from "./format.js";

/** @import { Axis } from "./axis.js" */
/** @import { Cell } from "./cells.js" */
/** @import { Track } from "./recording.js" */
/** @import { Session } from "./session.js" */

const LANE_HEIGHT = 40;
const BAND_HEIGHT = 14;
const MARKS = /** @type {const} */ ([
  ["emit", "●"],
  ["signal", "◆"],
  ["fault", "▲"],
]);

export class Lanes {
  /**
   * @param {Session} session
   * @param {Axis} axis
   */
  constructor(session, axis) {
    this.session = session;
    this.axis = axis;
    this.cells = session.run.cells;
    this.scroller = byId("lanes", HTMLElement);
    this.canvas = byId("lane-canvas", HTMLCanvasElement);
    const redraw = session.watch(["span", "cell"], () => this.draw());
    this.scroller.addEventListener("scroll", redraw);
    new ResizeObserver(redraw).observe(this.scroller);
    axis.listen(this.canvas);
    this.canvas.addEventListener("pointerdown", (event) =>
      session.select(this.cellAt(event.offsetY) ?? session.cell),
    );
    addTip(this.canvas, (event) => this.describe(event));

    const filter = byId("filter", HTMLInputElement);
    filter.addEventListener("input", () => {
      const wanted = filter.value.trim().toLowerCase();
      const has = (/** @type {string} */ name) => name.toLowerCase().includes(wanted);
      this.cells = session.run.cells.filter((cell) => has(cell.name) || has(cell.type.name));
      this.scroller.scrollTop = 0;
      redraw();
    });
    filter.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || this.cells.length === 0) return;
      session.select(
        this.cells.find((cell) => cell.name.toLowerCase() === filter.value.trim().toLowerCase()) ??
          this.cells[0],
      );
      filter.blur();
    });
  }

  /** Where the selected cell's lane is; NaN if it has none. */
  get selectedTop() {
    const index = this.cells.findIndex((cell) => cell === this.session.cell);
    const top = index * LANE_HEIGHT - this.scroller.scrollTop;
    return index < 0 ? NaN : Math.max(Math.min(top, this.scroller.clientHeight - LANE_HEIGHT), 0);
  }

  /** @param {number} y */
  cellAt(y) {
    const top = this.selectedTop;
    if (y >= top && y < top + LANE_HEIGHT) return this.session.cell;
    return this.cells.at(Math.floor((y + this.scroller.scrollTop) / LANE_HEIGHT));
  }

  /** @param {number} offset from the selected cell */
  selectNeighbour(offset) {
    const { scroller } = this;
    const index = Math.max(this.cells.findIndex((cell) => cell === this.session.cell) + offset, 0);
    if (index >= this.cells.length) return;
    this.session.select(this.cells[index]);
    const lowest = (index + 1) * LANE_HEIGHT - scroller.clientHeight;
    scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, lowest), index * LANE_HEIGHT);
  }

  /** @param {PointerEvent} event */
  describe({ offsetX, offsetY }) {
    const cell = this.cellAt(offsetY);
    if (!cell || offsetX < GUTTER) return [];
    // A mark is wider than its frame, so one that is near counts.
    const marked = cell.eventTrack.latest(Math.floor(this.axis.frameAt(offsetX + 4)), (events) =>
      MARKS.some(([kind]) => cell.marksOf(events).has(kind)),
    );
    const frame =
      marked >= Math.floor(this.axis.frameAt(offsetX - 4)) ? marked : Math.floor(this.axis.frameAt(offsetX));
    if (!cell.subject.isIn(frame)) return [];
    return [
      `${cell.name}, iteration ${this.session.run.iterationAt(frame)}`,
      [BrainTrack.option, BrainTrack.action]
        .map((track) => cell.nameAt(track, frame))
        .filter(Boolean)
        .join(" › "),
      ...cell
        .events(frame)
        .slice(0, 8)
        .map(({ verb, title, why }) => `${`${verb} ${title}`.trim()}${why && `: ${why}`}`),
    ];
  }

  /**
   * Visits the stretches in view in which a track is not 0.
   * @param {Cell} cell
   * @param {Track} track
   * @param {(value: number, left: number, right: number, first: number) => void} visit
   */
  forEachStretch({ subject }, track, visit) {
    const { axis } = this;
    const { first, length } = this.session.span;
    const end = Math.min(first + length, subject.last + 1);
    for (
      let index = track.indexAt(first);
      index < track.frames.length && track.frames[index] < end;
      ++index
    ) {
      const [from, to] = [Math.max(track.frames[index], first), Math.min(track.endOf(index), end)];
      if (track.values[index] !== 0 && from < to)
        visit(track.values[index], axis.xOf(from), axis.xOf(to), from);
    }
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Cell} cell
   * @param {number} which a BrainTrack
   * @param {number} top
   */
  drawBand(pen, cell, which, top) {
    const isOption = which === BrainTrack.option;
    let covered = 0;
    this.forEachStretch(cell, cell.brainTrack(which), (value, left, right, frame) => {
      if (right < covered) return;
      covered = Math.max(right, left + 1);
      const name = cell.recording.text(value);
      const colour = colourOf(cell.nameAt(BrainTrack.option, frame));
      pen.fillStyle = isOption ? colour : `${colour}55`;
      pen.fillRect(left, top, Math.max(right - left - (right - left > 3 ? 1 : 0), 1), BAND_HEIGHT);
      pen.fillStyle = isOption ? Ink.ground : Ink.text;
      if (right - left > 20 && pen.measureText(name).width + 7 < right - left)
        pen.fillText(name, left + 4, top + BAND_HEIGHT / 2 + 0.5);
    });
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Cell} cell
   * @param {number} y
   */
  drawEvents(pen, cell, y) {
    const frameWidth = this.axis.xOf(1) - this.axis.xOf(0);
    Object.assign(pen, { textAlign: "center", strokeStyle: Ink.ground, lineWidth: 2.5, lineJoin: "round" });
    for (const [kind, glyph] of MARKS) {
      let free = 0;
      pen.fillStyle = Ink[kind];
      this.forEachStretch(cell, cell.eventTrack, (events, left, right) => {
        if (!cell.marksOf(events).has(kind)) return;
        for (let x = Math.max(left + frameWidth / 2, free); x < right; x += Math.max(frameWidth, 6)) {
          pen.strokeText(glyph, x, y);
          pen.fillText(glyph, x, y);
          free = x + Math.min(Math.max(frameWidth, 3), 6);
        }
      });
    }
    pen.textAlign = "left";
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Cell} cell
   * @param {number} top
   */
  drawLane(pen, cell, top) {
    const { axis } = this;
    const isSelected = cell === this.session.cell;
    pen.fillStyle = Ink.highlight;
    if (isSelected) pen.fillRect(0, top, this.canvas.clientWidth, LANE_HEIGHT);
    pen.fillStyle = isSelected ? Ink.text : Ink.dim;
    pen.fillText(cell.name, 12, top + LANE_HEIGHT / 2, GUTTER - 20);

    const left = Math.max(axis.xOf(cell.subject.first), GUTTER);
    const right = Math.min(axis.xOf(cell.subject.last + 1), axis.right);
    const bands = top + 4;
    pen.fillStyle = Ink.tile;
    pen.fillRect(left, bands, Math.max(right - left, 0), 2 * BAND_HEIGHT);
    if (cell.type.hasBrain) {
      this.drawBand(pen, cell, BrainTrack.option, bands);
      this.drawBand(pen, cell, BrainTrack.action, bands + BAND_HEIGHT);
    }
    this.drawEvents(pen, cell, bands + (cell.type.hasBrain ? 2 * BAND_HEIGHT + 3 : BAND_HEIGHT));
  }

  draw() {
    const { cells, scroller, session } = this;
    byId("count", HTMLElement).textContent = formatCount(cells.length, "cell");
    this.canvas.style.height = `${scroller.clientHeight}px`;
    byId("lane-room", HTMLElement).style.height =
      `${Math.max(cells.length * LANE_HEIGHT - scroller.clientHeight, 0)}px`;
    const { pen, height } = beginDrawing(this.canvas);
    const first = Math.floor(scroller.scrollTop / LANE_HEIGHT);
    cells.slice(first, first + Math.ceil(height / LANE_HEIGHT) + 1).forEach((cell, index) => {
      if (cell !== session.cell) this.drawLane(pen, cell, (first + index) * LANE_HEIGHT - scroller.scrollTop);
    });
    if (session.cell && this.selectedTop >= 0) this.drawLane(pen, session.cell, this.selectedTop);
  }
}
