// The inspector on a running world: the usual page, on a recording that keeps growing, and a bar that controls the
// world. It follows the present while its last frame is in view. The past stands still while the user looks at it.
import { make, makeButton } from "./dom.js";
import { isForControl } from "./keys.js";
import { askForBreakpoint, askForSignal, askForValue } from "./live_forms.js";
import { GameEnded, continueRun, fetchView, sendCommand } from "./live_link.js";
import { showLazyVals, showTippingPoints } from "./live_panels.js";
import { showNotice, start } from "./main.js";
import { livePanel } from "./panel.js";

/** @import { View } from "./live_link.js" */
/** @import { Recording } from "./recording.js" */
/** @import { Session } from "./session.js" */

const NO_VERSION = 0;

class LiveWorld {
  /**
   * @param {Session} session
   * @param {View} view
   */
  constructor(session, view) {
    this.session = session;
    this.view = view;
    this.generation = view.generation;
    /** Whether the page lacks something of the present version, such as the details of another cell. */
    this.isStale = true;
    this.isEnded = false;
    /** The cell that has just hit a breakpoint. */
    this.cellToSelect = view.hit?.cell ?? "";
    session.live = this;
    this.followPresent();

    const bar = Object.assign(make("section", ""), { id: "live", ariaLabel: "The running world" });
    this.message = Object.assign(make("pre", ""), { id: "live-message", role: "alert", hidden: true });
    document.querySelector("header")?.after(bar, this.message);
    session.watch(
      ["frame", "cell"],
      livePanel(bar, () => this.showBar()),
    );
    let asked = "";
    session.watch(["frame", "cell"], () => {
      const wanted = `${this.isAtPresent} ${this.cellName}`;
      if (wanted !== asked) this.refresh();
      asked = wanted;
    });
    document.addEventListener("visibilitychange", () => this.refresh());
    const keys = document.querySelector("#keys dl");
    keys?.append(make("dt", "", make("kbd", "", "k")), make("dd", "", "Pause or resume the world"));
    keys?.append(make("dt", "", make("kbd", "", ".")), make("dd", "", "Run one iteration"));
    addEventListener("keydown", (event) => this.pressKey(event));
  }

  get isAtPresent() {
    return this.session.frame === this.session.run.lastFrame;
  }

  get cellName() {
    return this.session.cell?.name ?? "";
  }

  /** The view, if it is about what the details show. */
  get shownView() {
    return this.isAtPresent && this.view.cell === this.cellName ? this.view : null;
  }

  followPresent() {
    this.session.seek(this.session.run.lastFrame);
  }

  /** Ends the wait for a change. */
  refresh() {
    this.isStale = true;
    if (!this.isEnded) sendCommand({ do: "refresh" }).catch(() => {});
  }

  /** @param {Record<string, string>} fields */
  command(fields) {
    if (fields.do === "resume" || fields.do === "step") this.followPresent();
    sendCommand(fields).catch((/** @type {Error} */ error) => showNotice(error.message));
  }

  togglePause() {
    this.command({ do: this.view.isPaused ? "resume" : "pause" });
  }

  /** @param {KeyboardEvent} event */
  pressKey(event) {
    const { key, ctrlKey, metaKey, altKey } = event;
    if (isForControl(event) || ctrlKey || metaKey || altKey || this.isEnded) return;
    if (key === "k") this.togglePause();
    if (key === ".") this.command({ do: "step" });
  }

  showBar() {
    const { view, session } = this;
    if (this.isEnded) return [make("b", "", "Ended"), make("span", "dim", "This is what the page last saw.")];
    const types = [...new Set(session.run.types.map((type) => type.name))];
    const send = makeButton("", "To the selected cell", () => askForSignal(this.view), "Send a signal…");
    send.disabled = view.cell !== this.cellName || view.signals.length === 0;
    const now = makeButton("", "Follow the world again (End)", () => this.followPresent(), "Back to now");
    now.disabled = this.isAtPresent;
    return [
      makeButton(
        "pause",
        "Pause or resume the world (K)",
        () => this.togglePause(),
        view.isPaused ? "Resume" : "Pause",
      ),
      makeButton("", "Run one iteration (.)", () => this.command({ do: "step" }), "Step"),
      now,
      makeButton("", "Add a breakpoint", () => askForBreakpoint(this.view, types), "Break when…"),
      send,
      make("span", "state", `${view.isPaused ? "Paused before" : "Running"} iteration ${view.iteration}`),
      view.hit && make("b", "hit", view.hit.text),
      ...view.breakpoints.map(({ id, title, problem }) => {
        const remove = makeButton(
          "",
          "Remove this breakpoint",
          () => this.command({ do: "unbreak", id: String(id) }),
          "×",
        );
        return make("span", "breakpoint", title, problem && make("span", "warning", `: ${problem}`), remove);
      }),
    ];
  }

  sections() {
    const view = this.shownView;
    return view
      ? [this.session.cell?.type.hasBrain && showTippingPoints(view), showLazyVals(this.session, view)]
      : [];
  }

  /** @param {string} name of a member of the selected cell, or of a global */
  editButton(name) {
    const view = this.shownView;
    const variable = view?.variables.find((one) => one.name === name && !one.isLazy);
    if (!view || !variable || this.isEnded) return null;
    return makeButton("edit link", `Change ${name}`, () => askForValue(view.cell, variable), "set");
  }

  /**
   * @param {Recording} recording
   * @param {number} generation
   */
  showRecording(recording, generation) {
    const { session, cellName } = this;
    const { run, span } = session;
    const showedAll = span.length > run.lastFrame;
    continueRun(run, recording, generation === this.generation);
    this.generation = generation;
    const length = showedAll ? run.lastFrame + 1 : Math.min(span.length, run.lastFrame + 1);
    session.frame = run.lastFrame;
    session.cell = run.cellNamed(cellName, session.frame);
    for (const topic of /** @type {const} */ (["run", "frame", "cell"])) session.announce(topic);
    session.showSpan(run.lastFrame + 1 - length, length);
    showNotice(describeLiveGaps(recording));
  }

  /** @param {View} view */
  showView(view) {
    const isNewHit = view.hit && view.hit.text !== this.view.hit?.text;
    this.view = view;
    Object.assign(this.message, { textContent: view.message, hidden: view.message === "" });
    this.session.announce("frame");
    if (!isNewHit || !view.hit) return;
    this.followPresent();
    this.cellToSelect = view.hit.cell;
    this.isStale = true;
  }

  // It waits in requests and not on timers, which browsers slow down in a hidden tab. So the game knows that the
  // viewer is still there, and breakpoints stay in force.
  async follow() {
    for (;;) {
      const seen = this.isStale || this.view.isSearching ? NO_VERSION : this.view.version;
      this.isStale = false;
      const answer = await fetchView(seen, this.cellName, this.isAtPresent && !document.hidden);
      this.isStale ||= !answer && seen === NO_VERSION;
      if (!answer) continue;
      const { view, recording } = answer;
      if (recording?.frames === 0) showNotice(describeLiveGaps(recording));
      else if (recording && this.isAtPresent) this.showRecording(recording, view.generation);
      this.showView(view);
      // The cell of a breakpoint may be in no recording but the latest.
      if (recording && this.cellToSelect) {
        this.session.select(
          this.session.run.cellNamed(this.cellToSelect, this.session.frame) ?? this.session.cell,
        );
        this.cellToSelect = "";
      }
    }
  }
}

/** @param {Recording} recording */
function describeLiveGaps({ frames, isThinned }) {
  if (frames === 0) return "The world is too large to record. Record fewer cells, or allow more bytes.";
  return isThinned ? "To save room, only some decisions are explained, but all of the selected cell's." : "";
}

async function startLive() {
  showNotice("Waiting for the game.");
  let answer = null;
  while (!answer) answer = await fetchView(NO_VERSION, "", true);
  const { view, recording } = answer;
  if (!recording) return;
  showNotice(describeLiveGaps(recording));
  if (recording.frames === 0) return;
  const world = new LiveWorld(start(recording), view);
  try {
    await world.follow();
  } finally {
    world.isEnded = true;
    world.session.announce("frame");
  }
}

startLive().catch((/** @type {Error} */ error) => {
  showNotice(error.message);
  if (!(error instanceof GameEnded)) throw error;
});
