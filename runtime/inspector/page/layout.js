// Where things lie on the map. A node without a position goes on a ring, and a cell without one on its node, or
// else in rows below all the rest.
import { floatOf } from "./recording.js";

/** @import { Cell } from "./cells.js" */
/** @import { Place } from "./graphs.js" */
/** @import { Run } from "./run.js" */
/** @typedef {[number, number]} Point */

const SAMPLED_FRAMES = 8;

export class Layout {
  /** @param {Run} run */
  constructor(run) {
    this.run = run;
    /** @type {Map<number, Place>} */
    this.ring = new Map();
    /** @type {Map<Cell, number>} */
    this.parked = new Map();
    this.low = [Infinity, Infinity, Infinity];
    this.high = [-Infinity, -Infinity, -Infinity];
    this.measure();
    const extents = this.high.map((high, axis) => high - this.low[axis]);
    this.hasDepth = extents[2] > 0;
    /** The axis that runs down the screen. */
    this.down = extents[2] > extents[1] ? 2 : 1;
  }

  /** @param {Place | undefined} place */
  include(place) {
    if (!place?.every(Number.isFinite)) return;
    for (let axis = 0; axis < 3; ++axis) {
      this.low[axis] = Math.min(this.low[axis], place[axis]);
      this.high[axis] = Math.max(this.high[axis], place[axis]);
    }
  }

  measure() {
    const { graphs, cells } = this.run;
    /** @type {Set<number>} */
    const unplaced = new Set();
    for (const graph of graphs) {
      for (const node of graph.shapeAt(graph.subject.last).nodes) {
        const place = this.nodePlace(graph.name, node, graph.subject.last);
        if (place) this.include(place);
        else unplaced.add(node);
      }
    }
    [...unplaced].forEach((node, index) => {
      const angle = (2 * Math.PI * index) / unplaced.size;
      this.ring.set(node, [(Math.sin(angle) * unplaced.size) / 2, (-Math.cos(angle) * unplaced.size) / 2, 0]);
      this.include(this.ring.get(node));
    });
    const samples = cells.length > 20_000 ? 1 : SAMPLED_FRAMES;
    for (const cell of cells) {
      const { first, last } = cell.subject;
      for (let sample = 0; sample <= samples; ++sample) {
        const place = this.cellPlace(cell, Math.round(first + ((last - first) * sample) / samples));
        if (!place && !this.parked.has(cell)) this.parked.set(cell, this.parked.size);
        this.include(place);
      }
    }
    if (this.low[0] > this.high[0]) this.include([0, 0, 0]);
  }

  /**
   * One number is one place in all graphs, so another graph may know what this one does not.
   * @param {string} name of a graph
   * @param {number} node
   * @param {number} frame
   */
  nodePlace(name, node, frame) {
    let found;
    for (const graph of this.run.graphs) {
      if (!graph.subject.isIn(frame) || (found && graph.name !== name)) continue;
      const shape = graph.shapeAt(frame);
      if (graph.name === name || shape.width === 0) found = shape.placeOf(node) ?? found;
    }
    return found ?? this.ring.get(node);
  }

  /**
   * @param {Cell} cell
   * @param {number} frame
   * @returns {Place | undefined}
   */
  cellPlace(cell, frame) {
    const ref = cell.type.pos ? undefined : cell.refs(frame).at(0);
    if (ref) return this.nodePlace(ref.graph, ref.node, frame);
    const point = cell.type.pos ?? cell.type.anyPoint;
    if (!point) return undefined;
    const along = (/** @type {number} */ axis) => floatOf(cell.subject.track(point.track + axis).at(frame));
    return [along(0), along(1), point.parts.length > 2 ? along(2) : 0];
  }

  /**
   * @param {Place | undefined} place
   * @returns {Point}
   */
  flatten(place) {
    return place ? [place[0], place[this.down]] : [NaN, NaN];
  }

  get parking() {
    const columns = Math.max(Math.ceil(Math.sqrt(this.parked.size * 3)), 6);
    const step =
      (Math.max(this.high[0] - this.low[0], this.high[this.down] - this.low[this.down]) || columns) / columns;
    return { columns, step, rows: Math.ceil(this.parked.size / columns) };
  }

  /**
   * @param {Cell} cell
   * @param {number} frame
   * @returns {Point}
   */
  cellPoint(cell, frame) {
    const place = this.cellPlace(cell, frame);
    if (place) return this.flatten(place);
    const { columns, step } = this.parking;
    const index = this.parked.get(cell) ?? 0;
    return [
      this.low[0] + (index % columns) * step,
      this.high[this.down] + (Math.floor(index / columns) + 1) * step,
    ];
  }

  /** All that there is to see. */
  get bounds() {
    const { columns, step, rows } = this.parking;
    return {
      left: this.low[0],
      top: this.low[this.down],
      right: Math.max(this.high[0], this.low[0] + (Math.min(this.parked.size, columns) - 1) * step),
      bottom: this.high[this.down] + rows * step,
    };
  }
}

/** From the world's plane to the canvas, and back. */
export class Camera {
  x = 0;
  y = 0;
  scale = 1;
  width = 0;
  height = 0;

  /** @param {Layout["bounds"]} bounds */
  fit({ left, top, right, bottom }) {
    this.x = (left + right) / 2;
    const across = Math.max(this.width - 140, 40) / (right - left || 1);
    this.scale = Math.min(across, Math.max(this.height - 135, 40) / (bottom - top || 1));
    // The tools above the map may take two rows, which is more than the legend below it does.
    this.y = (top + bottom) / 2 - 14 / this.scale;
  }

  /**
   * @param {Point} point
   * @returns {Point}
   */
  toScreen([x, y]) {
    return [(x - this.x) * this.scale + this.width / 2, (y - this.y) * this.scale + this.height / 2];
  }

  /**
   * @param {Point} point
   * @returns {Point}
   */
  toWorld([x, y]) {
    return [(x - this.width / 2) / this.scale + this.x, (y - this.height / 2) / this.scale + this.y];
  }

  /** @param {Point} point on the canvas */
  sees([x, y], margin = 40) {
    return x > -margin && y > -margin && x < this.width + margin && y < this.height + margin;
  }

  /**
   * @param {number} factor
   * @param {Point} pivot on the canvas
   */
  zoom(factor, pivot) {
    const before = this.toWorld(pivot);
    this.scale = Math.min(Math.max(this.scale * factor, 1e-38), 1e9);
    const after = this.toWorld(pivot);
    this.x += before[0] - after[0];
    this.y += before[1] - after[1];
  }
}
