// Playing, stepping and scrubbing.
import { byId, make } from "./dom.js";

/** @import { Session } from "./session.js" */

export class Transport {
  /** @param {Session} session */
  constructor(session) {
    const { run } = session;
    this.session = session;
    this.button = byId("play", HTMLElement);
    this.speed = byId("speed", HTMLSelectElement);
    /** The request for the next screen frame, or 0 while paused. */
    this.request = 0;
    this.button.addEventListener("click", () => this.toggle());
    byId("back", HTMLElement).addEventListener("click", () => this.goTo(session.frame - 1));
    byId("forward", HTMLElement).addEventListener("click", () => this.goTo(session.frame + 1));
    byId("previous-event", HTMLElement).addEventListener("click", () => this.goToEvent(-1));
    byId("next-event", HTMLElement).addEventListener("click", () => this.goToEvent(1));

    const scrubber = byId("scrubber", HTMLInputElement);
    scrubber.addEventListener("input", () => session.seek(scrubber.valueAsNumber));
    session.watch(["frame"], () => {
      const { frame } = session;
      scrubber.max = String(run.lastFrame);
      scrubber.valueAsNumber = frame;
      byId("clock", HTMLElement).replaceChildren(
        frame < run.recording.iterations ? "iteration " : `${session.live ? "now" : "the end"}, before `,
        make("b", "", String(run.iterationAt(frame))),
        make("span", "dim", ` ${run.timeAt(frame).toFixed(2)} s`),
      );
    });
  }

  /** @param {number} frame */
  goTo(frame) {
    this.pause();
    this.session.seek(frame);
  }

  /**
   * To the selected cell's next or previous event.
   * @param {1 | -1} direction
   */
  goToEvent(direction) {
    const { cell, frame } = this.session;
    if (!cell) return;
    for (let next = frame + direction; next >= 0 && next <= cell.subject.last; next += direction) {
      if (cell.eventTrack.at(next) === 0) continue;
      this.goTo(next);
      return;
    }
  }

  pause() {
    cancelAnimationFrame(this.request);
    this.request = 0;
    this.button.setAttribute("aria-pressed", "false");
  }

  toggle() {
    if (this.request === 0) this.play();
    else this.pause();
  }

  /** At 1× the world's clock keeps pace with the wall's, but no iteration stays for longer than a second. */
  play() {
    const { session } = this;
    const { run } = session;
    const lengthOf = (/** @type {number} */ frame) =>
      Math.min(Math.max(run.timeAt(frame + 1) - run.timeAt(frame), 0.001), 1);
    if (session.frame === run.lastFrame) session.seek(0);
    this.button.setAttribute("aria-pressed", "true");
    let before = performance.now();
    let owed = 0;
    const advance = (/** @type {number} */ now) => {
      owed += Math.min((now - before) / 1000, 0.25) * Number(this.speed.value);
      before = now;
      let { frame } = session;
      for (; frame < run.lastFrame && owed >= lengthOf(frame); ++frame) owed -= lengthOf(frame);
      session.seek(frame);
      if (frame === run.lastFrame) this.pause();
      else this.request = requestAnimationFrame(advance);
    };
    this.request = requestAnimationFrame(advance);
  }
}
