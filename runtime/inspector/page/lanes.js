// The timeline: a lane for each channel of each cell, with its options above its actions, and marks for the
// cell's events. The selected cell sticks to the edge, and only the lanes in view are drawn.
import { GUTTER } from "./axis.js";
import { BrainTrack } from "./cells.js";
import { Ink, colourOf } from "./colours.js";
import { addTip, beginDrawing, byId } from "./dom.js";
import { formatCount, shortenTitle } from "./format.js";

/** @import { Axis } from "./axis.js" */
/** @import { Cell } from "./cells.js" */
/** @import { Track } from "./recording.js" */
/** @import { Session } from "./session.js" */

const LANE_HEIGHT = 40;
const BAND_HEIGHT = 14;
const CHANNEL_HEIGHT = 2 * BAND_HEIGHT + 2;
const MARKS = /** @type {const} */ ([
  ["emit", "●"],
  ["send", "◇"],
  ["signal", "◆"],
  ["fault", "▲"],
]);

/**
 * Of all its lanes.
 * @param {Cell} cell
 */
function heightOf({ type }) {
  return LANE_HEIGHT + Math.max(type.channels.length - 1, 0) * CHANNEL_HEIGHT;
}

/**
 * Where each cell's lanes begin, and last where they all end.
 * @param {Cell[]} cells
 */
function stackLanes(cells) {
  const tops = [0];
  for (const cell of cells) tops.push(tops[tops.length - 1] + heightOf(cell));
  return tops;
}

export class Lanes {
  /**
   * @param {Session} session
   * @param {Axis} axis
   */
  constructor(session, axis) {
    this.session = session;
    this.axis = axis;
    this.cells = session.run.cells;
    this.tops = stackLanes(this.cells);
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
    const findCells = () => {
      const wanted = filter.value.trim().toLowerCase();
      const has = (/** @type {string} */ name) => name.toLowerCase().includes(wanted);
      this.cells = session.run.cells.filter((cell) => has(cell.name) || has(cell.type.name));
      this.tops = stackLanes(this.cells);
      redraw();
    };
    session.watch(["run"], findCells);
    filter.addEventListener("input", () => {
      this.scroller.scrollTop = 0;
      findCells();
    });
    filter.addEventListener("keydown", (event) => {
      const wanted = filter.value.trim().toLowerCase();
      if (event.key === "Escape") {
        filter.value = "";
        findCells();
      } else if (event.key === "Enter" && this.cells.length > 0) {
        session.select(this.cells.find((cell) => cell.name.toLowerCase() === wanted) ?? this.cells[0]);
      } else {
        return;
      }
      event.preventDefault();
      byId(this.scroller.hidden ? "profile" : "lanes", HTMLElement).focus();
    });
  }

  /** Where the selected cell's lane is; NaN if it has none. */
  get selectedTop() {
    const index = this.cells.findIndex((cell) => cell === this.session.cell);
    if (index < 0) return NaN;
    const top = this.tops[index] - this.scroller.scrollTop;
    return Math.max(Math.min(top, this.scroller.clientHeight - heightOf(this.cells[index])), 0);
  }

  /** @param {number} y */
  indexAt(y) {
    const below = this.tops.findIndex((top) => top > y + this.scroller.scrollTop);
    return below < 0 ? this.cells.length : Math.max(below - 1, 0);
  }

  /** @param {number} y */
  cellAt(y) {
    const { cell } = this.session;
    const top = this.selectedTop;
    return cell && y >= top && y < top + heightOf(cell) ? cell : this.cells.at(this.indexAt(y));
  }

  /** @param {number} offset from the selected cell */
  selectNeighbour(offset) {
    const { scroller } = this;
    const index = Math.max(this.cells.findIndex((cell) => cell === this.session.cell) + offset, 0);
    if (index >= this.cells.length) return;
    this.session.select(this.cells[index]);
    const lowest = this.tops[index + 1] - scroller.clientHeight;
    scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, lowest), this.tops[index]);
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
      ...cell.type.channels.map((name, channel, all) => {
        const names = [BrainTrack.option, BrainTrack.action].map((track) =>
          cell.nameAt(track, frame, channel),
        );
        return (all.length > 1 ? `${name}: ` : "") + names.filter(Boolean).join(" › ");
      }),
      ...cell
        .events(frame)
        .slice(0, 8)
        .map(({ verb, title, why }) => `${`${verb} ${shortenTitle(title)}`.trim()}${why && `: ${why}`}`),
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
   * @param {number} channel
   * @param {number} top
   */
  drawBand(pen, cell, which, channel, top) {
    const isOption = which === BrainTrack.option;
    let covered = 0;
    this.forEachStretch(cell, cell.brainTrack(which, channel), (value, left, right, frame) => {
      if (right < covered) return;
      covered = Math.max(right, left + 1);
      const name = cell.recording.text(value);
      const colour = colourOf(cell.nameAt(BrainTrack.option, frame, channel));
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
    if (isSelected) pen.fillRect(0, top, this.canvas.clientWidth, heightOf(cell));
    pen.fillStyle = isSelected ? Ink.text : Ink.dim;
    pen.fillText(cell.name, 12, top + LANE_HEIGHT / 2, GUTTER - 20);

    const left = Math.max(axis.xOf(cell.subject.first), GUTTER);
    const right = Math.min(axis.xOf(cell.subject.last + 1), axis.right);
    const bands = top + 4;
    const { channels, hasBrain } = cell.type;
    const count = Math.max(channels.length, 1);
    for (let channel = 0; channel < count; ++channel) {
      const y = bands + channel * CHANNEL_HEIGHT;
      pen.fillStyle = Ink.dim;
      if (channel > 0) pen.fillText(channels[channel], 24, y + BAND_HEIGHT, GUTTER - 32);
      pen.fillStyle = Ink.tile;
      pen.fillRect(left, y, Math.max(right - left, 0), 2 * BAND_HEIGHT);
      if (!hasBrain) continue;
      this.drawBand(pen, cell, BrainTrack.option, channel, y);
      this.drawBand(pen, cell, BrainTrack.action, channel, y + BAND_HEIGHT);
    }
    this.drawEvents(pen, cell, bands + (hasBrain ? count * CHANNEL_HEIGHT + 1 : BAND_HEIGHT));
  }

  draw() {
    const { cells, scroller, session } = this;
    byId("count", HTMLElement).textContent = formatCount(cells.length, "cell");
    this.canvas.style.height = `${scroller.clientHeight}px`;
    byId("lane-room", HTMLElement).style.height =
      `${Math.max(this.tops[cells.length] - scroller.clientHeight, 0)}px`;
    const { pen, height } = beginDrawing(this.canvas);
    const first = this.indexAt(0);
    cells.slice(first, this.indexAt(height) + 1).forEach((cell, index) => {
      if (cell !== session.cell) this.drawLane(pen, cell, this.tops[first + index] - scroller.scrollTop);
    });
    if (session.cell && this.selectedTop >= 0) this.drawLane(pen, session.cell, this.selectedTop);
  }
}
