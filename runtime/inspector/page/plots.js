// Numbers over time, each in a row above the timeline.
import { GUTTER } from "./axis.js";
import { Ink } from "./colours.js";
import { beginDrawing, byId, make, makeButton } from "./dom.js";
import { formatNumber } from "./format.js";
import { strokeWith } from "./scenery.js";

/** @import { Axis } from "./axis.js" */
/** @import { Series, Session } from "./session.js" */

class Plot {
  /**
   * @param {Session} session
   * @param {Axis} axis
   * @param {Series} series
   */
  constructor(session, axis, series) {
    this.session = session;
    this.axis = axis;
    this.values = new Float64Array();
    this.sample(series);
    this.canvas = make("canvas", "");
    this.readout = make("b", "");
    const label = Object.assign(make("div", "", series.label), { title: series.label });
    const close = makeButton("close", "Remove this plot", () => session.togglePlot(series), "×");
    this.row = make("div", "chart", this.canvas, make("div", "caption", label, this.readout, close));
    axis.listen(this.canvas);
  }

  /** @param {Series} series */
  sample(series) {
    this.values = Float64Array.from({ length: this.session.run.lastFrame + 1 }, (_, frame) =>
      series.at(frame),
    );
  }

  showValue() {
    const value = this.values[this.session.frame];
    this.readout.textContent = Number.isNaN(value) ? "–" : formatNumber(value, 5);
  }

  draw() {
    const { axis } = this;
    const { pen, height } = beginDrawing(this.canvas);
    const first = Math.floor(this.session.span.first);
    const values = this.values.subarray(first, Math.ceil(this.session.span.first + this.session.span.length));
    const finite = values.filter(Number.isFinite);
    if (finite.length === 0) return;
    const low = finite.reduce((a, b) => Math.min(a, b));
    const high = finite.reduce((a, b) => Math.max(a, b));
    const yOf = (/** @type {number} */ value) =>
      height - 7 - (high > low ? (value - low) / (high - low) : 0.5) * (height - 14);
    const xOf = (/** @type {number} */ index) =>
      Math.min(Math.max(axis.xOf(first + index), GUTTER), axis.right);
    const isStepped = axis.width / values.length > 4;

    strokeWith(pen, { colour: Ink.accent, width: 1.5 }, () => {
      values.forEach((value, index) => {
        if (!Number.isFinite(value)) return;
        const isJoined = Number.isFinite(values[index - 1]);
        if (isJoined) pen.lineTo(xOf(index), yOf(value));
        else pen.moveTo(xOf(index), yOf(value));
        if (isStepped || !isJoined) pen.lineTo(xOf(index + 1), yOf(value));
      });
    });
    pen.fillStyle = Ink.dim;
    pen.textAlign = "right";
    pen.fillText(formatNumber(high, 3), GUTTER - 6, yOf(high) + 1);
    if (high > low) pen.fillText(formatNumber(low, 3), GUTTER - 6, yOf(low) - 1);
  }
}

/**
 * @param {Session} session
 * @param {Axis} axis
 */
export function startPlots(session, axis) {
  /** @type {Map<Series, Plot>} */
  let plots = new Map();
  session.watch(["run"], () => plots.forEach((plot, series) => plot.sample(series)));
  session.watch(["plots"], () => {
    plots = new Map(
      session.plots.map((series) => [series, plots.get(series) ?? new Plot(session, axis, series)]),
    );
    byId("plots", HTMLElement).replaceChildren(...[...plots.values()].map((plot) => plot.row));
  });
  session.watch(["plots", "span"], () => plots.forEach((plot) => plot.draw()));
  session.watch(["plots", "frame"], () => plots.forEach((plot) => plot.showValue()));
}
