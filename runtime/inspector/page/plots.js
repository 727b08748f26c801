// Numbers over time, each in a row above the timeline.
import { GUTTER } from "./axis.js";
import { Ink } from "./colours.js";
import { beginDrawing, byId, make, makeButton } from "./dom.js";
import { formatNumber } from "./format.js";
import { remember } from "./recording.js";
import { strokeWith } from "./scenery.js";
import { seriesOf } from "./series.js";

/** @import { Axis } from "./axis.js" */
/** @import { Session } from "./session.js" */

class Plot {
  /**
   * @param {Session} session
   * @param {Axis} axis
   * @param {string} key of its series
   */
  constructor(session, axis, key) {
    this.session = session;
    this.axis = axis;
    this.series = seriesOf(session.run, key);
    this.values = this.sample();
    this.canvas = make("canvas", "");
    this.readout = make("b", "");
    const label = Object.assign(make("div", "", this.series.label), { title: this.series.label });
    const remove = () => {
      byId("plots", HTMLElement).focus();
      session.togglePlot(key);
    };
    const close = makeButton("close", `Remove the plot of ${this.series.label}`, remove, "×");
    this.row = make("div", "chart", make("div", "caption", close, this.readout, label), this.canvas);
    axis.listen(this.canvas);
  }

  sample() {
    return Float64Array.from(
      { length: this.session.run.lastFrame + 1 },
      (_, frame) => this.series.at(frame) ?? NaN,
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
      height - 5 - (high > low ? (value - low) / (high - low) : 0.5) * (height - 10);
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
  const holder = byId("plots", HTMLElement);
  /** @type {Map<string, Plot>} */
  const plots = new Map();
  session.watch(["run"], () =>
    plots.forEach((plot, key) => {
      plot.series = seriesOf(session.run, key);
      plot.values = plot.sample();
    }),
  );
  session.watch(["plots"], () => {
    for (const [key, plot] of plots) if (!session.plots.includes(key) && plots.delete(key)) plot.row.remove();
    const added = session.plots.filter((key) => !plots.has(key));
    for (const key of added) holder.append(remember(plots, key, () => new Plot(session, axis, key)).row);
    // The history grows with its plots, so that they take their room from the map.
    byId("views", HTMLElement).style.setProperty("--plot-count", String(plots.size));
    if (added.length > 0) holder.scrollTop = holder.scrollHeight;
  });
  session.watch(["plots", "span"], () => plots.forEach((plot) => plot.draw()));
  session.watch(["plots", "frame"], () => plots.forEach((plot) => plot.showValue()));
}
