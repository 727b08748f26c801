// What a channel of a cell is doing: its option, its plan, and the tree of its running steps with their locals.
import { BrainTrack } from "./cells.js";
import { make } from "./dom.js";
import { findEndedPlan } from "./ended_plan.js";
import { formatNumber } from "./format.js";
import { channelSection, iterationLink, makeTitle, sourceLink, withCellLinks, withCode } from "./widgets.js";

/** @import { Activity, Cell } from "./cells.js" */
/** @import { Session } from "./session.js" */

const STEP_INDENT = 12;
/** The runtime's names for an action before and after its `until` holds. In the second it mostly shows when it ends. */
const PLAIN_PHASES = new Map([
  ["started", "under way"],
  ["reached", "about to finish"],
]);

/**
 * @param {Session} session
 * @param {Activity["tree"][number]} step
 */
function showStep(session, { title, site, phase, depth, branch, end, locals, plan }) {
  const row = make(
    "div",
    depth > 0 ? "task inner" : "task",
    make(
      "div",
      "row",
      branch > 0 && make("span", "branch", String(branch)),
      makeTitle(session, title),
      make("span", "badge", end > 0 ? `until ${formatNumber(end)} s` : (PLAIN_PHASES.get(phase) ?? phase)),
      sourceLink(session, site),
    ),
    ...locals.map(({ name, value }) =>
      make("div", "local", make("span", "dim", `${name} = `), ...withCellLinks(session, value)),
    ),
    showPlan(session, plan, []),
  );
  row.style.marginLeft = `${Math.max(depth - 1, 0) * STEP_INDENT}px`;
  return row;
}

/**
 * @param {Session} session
 * @param {Activity["plan"]} plan
 * @param {HTMLElement[] | null} current what stands in the place of the step that is due; null if none is
 */
function showPlan(session, { steps, due }, current) {
  const items = steps.map(({ title, site, cost }, index) =>
    index === due && current?.length
      ? make("li", "current", ...current)
      : make(
          "li",
          index < due ? "finished" : index === due && current ? "current" : "",
          make(
            "div",
            "row",
            makeTitle(session, title),
            !Number.isNaN(cost) && make("span", "reading", `cost ${formatNumber(cost)}`),
            sourceLink(session, site),
          ),
        ),
  );
  return items.length > 0 && make("ol", "plan", ...items);
}

/**
 * @param {Session} session
 * @param {Cell} cell
 * @param {number} channel
 */
function showEndedPlan(session, cell, channel) {
  const ended = findEndedPlan(session, cell, channel);
  if (!ended) return null;
  return make(
    "div",
    "ended",
    make(
      "div",
      "dim",
      "The plan for ",
      makeTitle(session, ended.title),
      ` was ${ended.outcome} in `,
      iterationLink(session, ended.frame),
      ...(ended.why ? [": ", ...withCode(ended.why)] : []),
    ),
    showPlan(session, ended.plan, null),
  );
}

/**
 * @param {Session} session
 * @param {Cell} cell
 * @param {number} channel
 */
export function showActivity(session, cell, channel) {
  const activity = cell.activity(session.frame, channel);
  const { option, offer, plan } = activity;
  const name = cell.nameAt(BrainTrack.option, session.frame, channel);
  const section = channelSection("Doing", cell.type.channels, channel);
  const ended = showEndedPlan(session, cell, channel);
  if (!option)
    return section(null, make("p", "dim", name ? `${name} has ended in this iteration.` : "Nothing."), ended);

  const tree = activity.tree.map((step) => showStep(session, step));
  return section(
    null,
    make(
      "div",
      "row",
      makeTitle(session, option.title),
      activity.isCommitted && make("span", "badge", "committed"),
      sourceLink(session, option.site),
    ),
    offer &&
      make(
        "div",
        "row",
        make("span", "dim", "for"),
        makeTitle(session, offer.title),
        sourceLink(session, offer.site),
      ),
    showPlan(session, plan, tree) || make("div", "tree", ...tree),
    ended,
  );
}
