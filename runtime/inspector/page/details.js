// The panels on the selected cell, or on the world if there is none.
import { showActivity } from "./activity.js";
import { showDecision } from "./decision.js";
import { byId, make, makeButton } from "./dom.js";
import { showEvents } from "./events.js";
import { roundNumbersIn } from "./format.js";
import { leavesOf } from "./members.js";
import { keyed, livePanel } from "./panel.js";
import { CELL_COUNT_TRACK } from "./run.js";
import { foldButton, iterationLink, makeSection, plotButton, sourceLink, withCellLinks } from "./widgets.js";

/** @import { Cell } from "./cells.js" */
/** @import { Child } from "./dom.js" */
/** @import { Member, Part } from "./members.js" */
/** @import { Subject } from "./recording.js" */
/** @import { Session } from "./session.js" */

const MOST_LISTED = 12;
const LONGEST_SHORT_VALUE = 22;

/**
 * @param {Child} name
 * @param {Child[]} value
 * @param {Child[]} tools
 */
function valueRow(name, value, tools, classes = "") {
  return make(
    "div",
    `member ${classes}`,
    make("span", "name", name),
    make("span", "value", ...value),
    make("span", "end", ...tools),
  );
}

/**
 * @param {Session} session
 * @param {string} owner a cell, or "" for the globals
 * @param {Subject} subject
 * @param {Member[]} members
 */
function showMembers(session, owner, subject, members) {
  const { frame } = session;
  /** @type {(part: Part, name: Child, link: Child, classes: string) => HTMLElement} */
  const row = (part, name, link, classes) => {
    const { number } = part;
    const text = part.text(subject, frame);
    const hasChanged = frame > subject.first && text !== part.text(subject, frame - 1);
    const plot = number && plotButton(session, owner ? "member" : "global", owner, part.path);
    const rounded = roundNumbersIn(text);
    const value = make("span", "", ...(number ? [rounded] : withCellLinks(session, text)));
    if (rounded !== text) value.title = text;
    const marks = `${hasChanged ? " changed" : ""}${rounded.length > LONGEST_SHORT_VALUE ? " long" : ""}`;
    return keyed(part.path, valueRow(name, [value], [link, plot], classes + marks));
  };
  return members.flatMap((member) => {
    const key = `member ${member.path}`;
    const name = member.parts.length > 0 ? foldButton(session, key, member.path) : member.path;
    const whole = row(member, name, sourceLink(session, member.site), "");
    whole.lastElementChild?.prepend(session.live?.editButton(member.path) || "");
    whole.title = member.type;
    const parts = session.unfolded.has(key) ? member.parts.flatMap(leavesOf) : [];
    return [whole, ...parts.map((part) => row(part, part.path.slice(member.path.length), null, "part"))];
  });
}

/**
 * Its refs, what it holds, and who holds it.
 * @param {Session} session
 * @param {Cell} cell
 */
function showTies(session, cell) {
  const { frame, run } = session;
  const describe = (/** @type {string} */ name, /** @type {string} */ pool) => [
    ...withCellLinks(session, name),
    pool && ` (${pool})`,
  ];
  const rows = [
    ...cell.refs(frame).map(({ graph, node }) => valueRow(graph, [`node ${node}`], [])),
    ...cell.claims(frame).map((claim) => valueRow("claims", describe(claim.cell, claim.pool), [])),
    ...run.cells
      .flatMap((other) =>
        other.subject.isIn(frame)
          ? other
              .claims(frame)
              .filter((claim) => claim.cell === cell.name)
              .map(({ pool }) => ({ other, pool }))
          : [],
      )
      .slice(0, MOST_LISTED)
      .map(({ other, pool }) => valueRow("claimed by", describe(other.name, pool), [])),
  ];
  return rows.length > 0 && makeSection("Refs and claims", null, ...rows);
}

/** @param {Session} session */
function showHeading(session) {
  const { cell } = session;
  if (!cell)
    return [make("h2", "", "World"), make("span", "dim", "Select a cell on the map or in the timeline.")];
  return [
    make("h2", "", cell.name),
    make("span", "dim", cell.type.name),
    sourceLink(session, cell.type.site),
    make("span", "gap"),
    makeButton("link", "Show the world (Esc)", () => session.select(null), "World"),
  ];
}

/**
 * All but its decisions.
 * @param {Session} session
 * @param {Cell} cell
 */
function showCell(session, cell) {
  const { subject, type } = cell;
  if (!subject.isIn(session.frame)) {
    const [words, frame] =
      session.frame < subject.first
        ? ["It first appears in ", subject.first]
        : ["It was last seen in ", subject.last];
    return [make("p", "dim absent", words, iterationLink(session, frame), ".")];
  }
  /** @type {(title: string, note: string, isResult: boolean) => Child} */
  const values = (title, note, isResult) => {
    const members = type.members.filter((member) => member.isResult === isResult);
    return (
      members.length > 0 && makeSection(title, note, ...showMembers(session, cell.name, subject, members))
    );
  };
  const hasRun = session.frame < session.run.recording.iterations;
  return [
    ...(session.live?.sections() ?? []),
    ...(type.hasBrain ? type.channels.map((_, channel) => showActivity(session, cell, channel)) : []),
    showEvents(session, cell),
    values("Results", hasRun ? "computed in this iteration" : "as last computed", true),
    values("Vars", "as the iteration began", false),
    showTies(session, cell),
  ];
}

/**
 * The first fault of each cell that has any.
 * @param {Session} session
 */
function listFaults({ run }) {
  const faults = run.cells.flatMap((cell) => {
    const index = cell.eventTrack.values.findIndex((events) => cell.marksOf(events).has("fault"));
    return index < 0 ? [] : [{ cell, frame: cell.eventTrack.frames[index] }];
  });
  return faults.sort((a, b) => a.frame - b.frame);
}

/**
 * @param {Session} session
 * @param {ReturnType<typeof listFaults>} faults
 */
function showWorld(session, faults) {
  const { run, frame } = session;
  const globals = run.globals.find(({ subject }) => subject.isIn(frame));
  const counts = run.efforts
    .filter(({ subject, name }) => name && subject.isIn(frame))
    .map(({ subject, name }) =>
      valueRow(
        name,
        [String(subject.track(CELL_COUNT_TRACK).at(frame))],
        [plotButton(session, "count", name)],
      ),
    );
  const faultRows = faults.slice(0, MOST_LISTED).map(({ cell, frame: first }) => {
    const visit = () => {
      session.seek(first);
      session.select(cell);
    };
    const why = cell.events(first).find((event) => event.kind === "fault")?.why;
    return make(
      "div",
      "event fault-event",
      makeButton("link", "Go there", visit, `${cell.name}, iteration ${run.iterationAt(first)}`),
      make("span", "why", ` ${why}`),
    );
  });
  return [
    faults.length > 0 &&
      makeSection(
        "Faults",
        `the first in each cell${faults.length > MOST_LISTED ? `; ${faults.length} cells in all` : ""}`,
        ...faultRows,
      ),
    globals &&
      globals.members.length > 0 &&
      makeSection(
        "Globals",
        "as the iteration began",
        ...showMembers(session, "", globals.subject, globals.members),
      ),
    ...(session.live?.sections() ?? []),
    makeSection("Cells", null, ...counts),
  ];
}

/** @param {Session} session */
export function startDetails(session) {
  /** @type {ReturnType<typeof listFaults> | undefined} */
  let faults;
  const build = () =>
    session.cell ? showCell(session, session.cell) : showWorld(session, (faults ??= listFaults(session)));
  session.watch(["run"], () => (faults = undefined));
  const [decisions, state] = [byId("decisions", HTMLElement), byId("state", HTMLElement)];
  const showDecisions = () => {
    const { cell } = session;
    return cell?.type.channels.map((_, channel) => showDecision(session, cell, channel)) ?? [];
  };
  const fills = [
    livePanel(byId("heading", HTMLElement), () => showHeading(session)),
    livePanel(decisions, showDecisions),
    livePanel(state, build),
  ];
  session.watch(["frame", "cell", "plots", "folds"], () => {
    const { cell, frame } = session;
    const decides = cell !== null && cell.type.hasBrain && cell.subject.isIn(frame);
    if (!decides && decisions.contains(document.activeElement)) state.focus();
    decisions.hidden = !decides;
    for (const fill of fills) fill();
  });
}
