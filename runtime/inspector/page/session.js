// What the user has chosen to look at. The views only read it, and each draws at most once for a screen frame.

/** @import { Cell } from "./cells.js" */
/** @import { Child } from "./dom.js" */
/** @import { Site } from "./recording.js" */
/** @import { Run } from "./run.js" */

/**
 * @typedef {"run" | "frame" | "cell" | "plots" | "span" | "source" | "folds"} Topic
 * @typedef {{ sections: () => Child[], editButton: (name: string) => Child }} Live what a running world adds
 */

const SHORTEST_SPAN = 8;

export class Session {
  /** @param {Run} run */
  constructor(run) {
    this.run = run;
    /** @type {Live | null} With it the run grows, which is announced as "run". */
    this.live = null;
    this.frame = 0;
    /** @type {Cell | null} */
    this.cell = null;
    /** @type {string[]} The keys of series. */
    this.plots = [];
    /** The frames that the charts show. */
    this.span = { first: 0, length: run.lastFrame + 1 };
    /** @type {Site | null} */
    this.source = null;
    /** @type {Set<string>} */
    this.unfolded = new Set();
    /** @type {{ topics: Topic[], redraw: () => void }[]} */
    this.views = [];
  }

  /**
   * Draws now, and after each change of these topics. Gives a way to ask for more.
   * @param {Topic[]} topics
   * @param {() => void} draw
   */
  watch(topics, draw) {
    let isDue = false;
    const redraw = () => {
      if (isDue) return;
      isDue = true;
      requestAnimationFrame(() => {
        isDue = false;
        draw();
      });
    };
    this.views.push({ topics, redraw });
    redraw();
    return redraw;
  }

  /** @param {Topic} topic */
  announce(topic) {
    for (const view of this.views) if (view.topics.includes(topic)) view.redraw();
  }

  /** @param {number} wanted */
  seek(wanted) {
    const frame = Math.max(0, Math.min(Math.floor(wanted), this.run.lastFrame));
    if (frame === this.frame) return;
    this.frame = frame;
    const { first, length } = this.span;
    if (frame < first || frame >= first + length) this.showSpan(frame - length / 2, length);
    if (this.cell && !this.cell.subject.isIn(frame)) this.select(this.run.cellNamed(this.cell.name, frame));
    this.announce("frame");
  }

  /** @param {Cell | null} cell null for the world */
  select(cell) {
    if (cell === this.cell) return;
    this.cell = cell;
    this.announce("cell");
  }

  /**
   * @param {number} first
   * @param {number} length
   */
  showSpan(first, length) {
    this.span = { first: Math.max(0, Math.min(first, this.run.lastFrame + 1 - length)), length };
    this.announce("span");
  }

  /**
   * @param {number} factor above 1 to see fewer frames
   * @param {number} pivot the frame that stays in its place
   */
  zoomSpan(factor, pivot) {
    const { first, length } = this.span;
    const zoomed = Math.min(Math.max(length / factor, SHORTEST_SPAN), this.run.lastFrame + 1);
    this.showSpan(pivot - ((pivot - first) * zoomed) / length, zoomed);
  }

  /** @param {string[]} keys */
  showPlots(keys) {
    this.plots = keys;
    this.announce("plots");
  }

  /** @param {string} key */
  togglePlot(key) {
    this.showPlots(
      this.plots.includes(key) ? this.plots.filter((other) => other !== key) : [...this.plots, key],
    );
  }

  /** @param {string} key */
  toggleFold(key) {
    if (!this.unfolded.delete(key)) this.unfolded.add(key);
    this.announce("folds");
  }

  /** @param {Site | null} site */
  showSource(site) {
    this.source = site;
    this.announce("source");
  }
}
