// The game's side of the stealth example: it gives the player's orders to the script, and reads what happens.
import { World } from "gai-runtime";

/** @typedef {{x: number, y: number}} Point */
/** @typedef {import("gai-runtime").Cell} Cell */

export const STEP_SECONDS = 1 / 30;
// The indices of the enum `Tile` in level.gai.
export const TILE = { floor: 1, wall: 2, crate: 3, gravel: 4 };
const BARK_STEPS = 60;
const SHOT_STEPS = 3;

/** @type {(a: Point, b: Point) => number} */
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

export class Game {
  /** @type {Map<Cell, {line: string, until: number}>} */
  barks = new Map();
  /** @type {{from: Point, to: Point, until: number}[]} */
  shots = [];

  /** @param {import("gai-runtime").Module} module */
  constructor(module) {
    this.world = new World(module);
    this.world.start();
    this.player = this.world.namedCell("player");
    this.guards = this.world.cells("Guard");
    /** @type {{width: number, height: number, ids: number[]}} */
    const { width, height, ids } = this.world.getGlobal("TERRAIN");
    this.size = { x: width, y: height };
    this.tiles = ids.map((id, node) => ({ id, x: node % width, y: Math.floor(node / width) }));
    const entry = this.placeOf(this.player);
    this.exit = this.tiles
      .filter(({ id }) => id === TILE.floor)
      .reduce((far, tile) => (distance(tile, entry) > distance(far, entry) ? tile : far));
  }

  /** @type {(cell: Cell) => Point} */
  placeOf = (cell) => this.world.get(cell, "pos");

  /** Null while the game goes on. */
  get outcome() {
    if (this.world.get(this.player, "down")) return "They got you.";
    return distance(this.placeOf(this.player), this.exit) < 0.7 ? "You got through." : null;
  }

  /** @param {Point} place */
  guardAt(place) {
    return this.guards.find((guard) => distance(this.placeOf(guard), place) < 0.7);
  }

  /**
   * @param {"go_to" | "throw_stone"} signal
   * @param {Point} place
   */
  order(signal, place) {
    this.world.send(this.player, signal, { place });
  }

  toggleCrouch() {
    this.world.set(this.player, "is_crouching", !this.world.get(this.player, "is_crouching"));
  }

  step() {
    this.world.step(STEP_SECONDS);
    const now = this.world.iteration;
    for (const fault of this.world.faults()) console.error(`${fault.file}:${fault.line}: ${fault.message}`);
    for (const { name, arguments: told } of this.world.events()) {
      if (name === "barked") this.barks.set(told.by, { line: told.line, until: now + BARK_STEPS });
      if (name === "fired")
        this.shots.push({ from: this.placeOf(told.by), to: told.at, until: now + SHOT_STEPS });
    }
    this.shots = this.shots.filter(({ until }) => until > now);
    for (const [guard, { until }] of this.barks) if (until <= now) this.barks.delete(guard);
  }
}
