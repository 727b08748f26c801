// Graphs. See runtime/trace/graph_capture.cpp.
import { floatOf, remember } from "./recording.js";

/** @import { Recording, Subject } from "./recording.js" */
/** @typedef {[number, number, number]} Place */

/** In place of a node's factor. */
export const BLOCKED = -1;

/** A graph as it was built. */
export class GraphShape {
  /**
   * @param {Recording} recording
   * @param {number} blob
   */
  constructor(recording, blob) {
    const [width = 0, height = 0, runs = 0, positions = 0, arcs = 0, edits = 0, terrain = 0] =
      recording.tuple(blob);
    /** Of a grid or a map, and otherwise 0. */
    this.width = width;
    this.height = height;
    /** @type {number[]} */
    this.nodes = [];
    let next = 0;
    for (const [skipped, count] of recording.rows(runs, 2)) {
      next += skipped;
      for (const end = next + count; next < end; ++next) this.nodes.push(next);
    }

    /**
     * Of the nodes whose factor is not 1.
     * @type {Map<number, number>}
     */
    this.factors = new Map();
    let first = 0;
    for (const [bits, count] of recording.rows(terrain, 2)) {
      const factor = floatOf(bits);
      for (let at = first; factor !== 1 && at < first + count; ++at) this.factors.set(this.nodes[at], factor);
      first += count;
    }

    /** @type {Map<number, Place>} */
    this.places = new Map();
    recording.rows(positions, 3).forEach(([x, y, z], index) => {
      if (!Number.isNaN(floatOf(x))) this.places.set(this.nodes[index], [floatOf(x), floatOf(y), floatOf(z)]);
    });

    /** @type {Map<number, number[]>} */
    this.neighbours = new Map();
    const words = recording.tuple(arcs);
    for (let at = 0, index = 0; at < words.length; at += words[at] + 1, ++index) {
      this.neighbours.set(
        this.nodes[index],
        words.slice(at + 1, at + 1 + words[at]).map((to) => this.nodes[to]),
      );
    }
    /** Those that `neighbours` already has. */
    this.edits = recording.rows(edits, 3);
  }

  /**
   * @param {number} node
   * @returns {Place | undefined}
   */
  placeOf(node) {
    return this.width > 0 ? [node % this.width, Math.floor(node / this.width), 0] : this.places.get(node);
  }
}

/** Which nodes are blocked in one frame, and what the others cost. */
export class Terrain {
  /**
   * @param {GraphShape} shape
   * @param {number[][]} edits
   */
  constructor(shape, edits) {
    this.shape = shape;
    /** The factors that differ from the shape's. */
    this.edits = new Map(edits.map(([node, bits]) => [node, floatOf(bits)]));
  }

  /** @param {number} node */
  factorOf(node) {
    return this.edits.get(node) ?? this.shape.factors.get(node) ?? 1;
  }

  /**
   * Whether an edge can be used. On a grid, a diagonal one needs the tiles beside it too.
   * @param {number} a
   * @param {number} b
   */
  isPassable(a, b) {
    const { width } = this.shape;
    const across = (b % width) - (a % width);
    const isDiagonal = Math.abs(across) === 1 && Math.abs(b - across - a) === width;
    const needed = isDiagonal ? [a, b, a + across, b - across] : [a, b];
    return needed.every((node) => this.factorOf(node) !== BLOCKED);
  }
}

export class Graph {
  /**
   * @param {Recording} recording
   * @param {Subject} subject
   */
  constructor(recording, subject) {
    this.recording = recording;
    this.subject = subject;
    this.name = recording.text(subject.name);
    /** @type {Map<number, GraphShape>} */
    this.shapes = new Map();
  }

  /** @param {number} frame */
  shapeAt(frame) {
    const blob = this.subject.track(0).at(frame);
    return remember(this.shapes, blob, () => new GraphShape(this.recording, blob));
  }

  /** @param {number} frame */
  terrainAt(frame) {
    return new Terrain(this.shapeAt(frame), this.recording.rows(this.subject.track(2).at(frame), 2));
  }

  /**
   * The pairs of nodes that are joined or parted, unlike in `shapeAt`. Their key is `pairKey`.
   * @param {number} frame
   */
  changesAt(frame) {
    /** @type {Map<string, { a: number, b: number, isJoined: boolean, isEdit: boolean }>} */
    const changes = new Map();
    for (const [a, b, joined] of this.shapeAt(frame).edits)
      changes.set(pairKey(a, b), { a, b, isJoined: !joined, isEdit: false });
    for (const [a, b, joined] of this.recording.rows(this.subject.track(1).at(frame), 3)) {
      changes.set(pairKey(a, b), { a, b, isJoined: joined !== 0, isEdit: true });
    }
    return changes;
  }
}

/**
 * @param {number} a
 * @param {number} b
 */
export function pairKey(a, b) {
  return `${Math.min(a, b)} ${Math.max(a, b)}`;
}
