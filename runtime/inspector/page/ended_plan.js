// Finds the latest plan of a channel that has ended, which the tracks of what is running no longer hold.

/** @import { Activity, Cell, CellEvent } from "./cells.js" */
/** @import { Session } from "./session.js" */

const MOST_FRAMES_SEARCHED = 200; // of those with events

/**
 * The option's own plan, and that of each `achieve`. A plain list of steps has no costs, and is no plan.
 * @param {Activity} activity
 */
function plansOf({ option, plan, tree }) {
  return [{ title: option?.title ?? "", plan }, ...tree].filter((one) =>
    one.plan.steps.some(({ cost }) => !Number.isNaN(cost)),
  );
}

/**
 * How many steps are finished once an iteration's events have happened.
 * @param {Activity["plan"]} plan
 * @param {CellEvent[]} events
 */
function countFinished({ steps, due }, events) {
  for (const { verb, title } of events) if (verb === "finishes" && title === steps[due]?.title) ++due;
  return due;
}

/**
 * @param {Cell} cell
 * @param {number} channel
 * @param {number} frame
 */
function planEndedIn(cell, channel, frame) {
  const before = cell.activity(frame - 1, channel);
  const running = plansOf(cell.activity(frame, channel));
  const events = cell.events(frame);
  const ending = events.find(
    ({ kind, verb, title }) =>
      kind === "option" && title === before.option?.title && !/^(pursues|commits)/.test(verb),
  );
  const ended = plansOf(before).find(
    ({ plan }) => ending ?? !running.some((now) => now.plan.id === plan.id && now.plan.due >= plan.due),
  );
  if (!ended) return null;
  const due = countFinished(ended.plan, events);
  const outcome = due === ended.plan.steps.length || ending?.verb === "completes" ? "done" : "dropped";
  return { frame, title: ended.title, plan: { ...ended.plan, due }, outcome, why: ending?.why ?? "" };
}

/**
 * @param {Session} session
 * @param {Cell} cell
 * @param {number} channel
 */
export function findEndedPlan(session, cell, channel) {
  const hasEnding = (/** @type {number} */ events) =>
    ["option", "action"].some((kind) => cell.marksOf(events).has(kind));
  let last = session.frame;
  for (let tries = 0; tries < MOST_FRAMES_SEARCHED; ++tries) {
    const frame = session.run.latestOnTheWayTo(cell.eventTrack, session.frame, hasEnding, last);
    if (frame <= cell.subject.first) break;
    const ended = planEndedIn(cell, channel, frame);
    if (ended) return ended;
    last = frame - 1;
  }
  return null;
}
