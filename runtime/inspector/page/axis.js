// The axis of time that the ruler, the plots and the lanes share.
import { Ink } from "./colours.js";
import { beginDrawing, byId } from "./dom.js";
import { roundStep } from "./format.js";

/** @import { Session } from "./session.js" */

/** The room for names, left of the axis. */
export const GUTTER = 170;
const RIGHT_MARGIN = 18; // also for a scroll bar

export class Axis {
  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    this.charts = byId("charts", HTMLElement);
    this.width = 1;
    const ruler = byId("ruler", HTMLCanvasElement);
    const cursor = byId("cursor", HTMLElement);
    this.listen(ruler);
    session.watch(["span"], () => this.drawRuler(ruler));
    session.watch(["span", "frame"], () => {
      const x = this.xOf(session.frame + 0.5);
      cursor.hidden = x < GUTTER || x > this.right;
      cursor.style.transform = `translateX(${Math.round(x)}px)`;
    });
    new ResizeObserver(() => {
      this.width = Math.max(this.charts.clientWidth - GUTTER - RIGHT_MARGIN, 1);
      session.announce("span");
    }).observe(this.charts);
    byId("zoom-in", HTMLElement).addEventListener("click", () => session.zoomSpan(2, session.frame + 0.5));
    byId("zoom-out", HTMLElement).addEventListener("click", () => session.zoomSpan(0.5, session.frame + 0.5));
  }

  get right() {
    return GUTTER + this.width;
  }

  /**
   * Where a frame begins.
   * @param {number} frame
   */
  xOf(frame) {
    const { first, length } = this.session.span;
    return GUTTER + ((frame - first) / length) * this.width;
  }

  /**
   * With a fraction.
   * @param {number} x
   */
  frameAt(x) {
    const { first, length } = this.session.span;
    return first + (Math.min(Math.max(x - GUTTER, 0), this.width - 0.01) / this.width) * length;
  }

  /**
   * Dragging scrubs, and the wheel zooms with Ctrl and pans sideways.
   * @param {HTMLCanvasElement} canvas
   */
  listen(canvas) {
    const { session } = this;
    canvas.addEventListener("pointerdown", (event) => {
      if (event.offsetX < GUTTER || event.button !== 0) return;
      canvas.setPointerCapture(event.pointerId);
      session.seek(this.frameAt(event.offsetX));
    });
    canvas.addEventListener("pointermove", (event) => {
      if (canvas.hasPointerCapture(event.pointerId)) session.seek(this.frameAt(event.offsetX));
    });
    canvas.addEventListener(
      "wheel",
      (event) => {
        const sideways = event.shiftKey
          ? event.deltaY || event.deltaX
          : Math.abs(event.deltaX) > Math.abs(event.deltaY)
            ? event.deltaX
            : 0;
        const { first, length } = session.span;
        if (event.ctrlKey || event.metaKey)
          session.zoomSpan(Math.exp(-event.deltaY * 0.004), this.frameAt(event.offsetX));
        else if (sideways) session.showSpan(first + (sideways / this.width) * length, length);
        else return;
        event.preventDefault();
      },
      { passive: false },
    );
  }

  /** @param {HTMLCanvasElement} ruler */
  drawRuler(ruler) {
    const { pen, height } = beginDrawing(ruler);
    const { run, span } = this.session;
    const step = Math.max(roundStep((span.length * 70) / this.width), 1);
    const offset = run.iterationAt(0) % step;
    pen.fillStyle = Ink.dim;
    pen.fillText("iteration", 12, height / 2);
    for (
      let frame = Math.ceil((span.first + offset) / step) * step - offset;
      frame < span.first + span.length;
      frame += step
    ) {
      const x = Math.round(this.xOf(frame));
      const label = String(run.iterationAt(frame));
      pen.fillRect(x, height - 7, 1, 7);
      if (x + pen.measureText(label).width < this.right + 10) pen.fillText(label, x + 4, height / 2);
    }
  }
}
