// The panel on the selected cell, or on the world if there is none.
import { showActivity } from "./activity.js";
import { showDecision } from "./decision.js";
import { byId, livePanel, make, makeButton } from "./dom.js";
import { leavesOf } from "./members.js";
import { CELL_COUNT_TRACK } from "./profile.js";
import {
  foldButton,
  makeSection,
  makeTitle,
  plotButton,
  sourceLine,
  sourceLink,
  withCellLinks,
} from "./widgets.js";

/** @import { Cell } from "./cells.js" */
/** @import { Child } from "./dom.js" */
/** @import { Member, Part } from "./members.js" */
/** @import { Subject } from "./recording.js" */
/** @import { Session } from "./session.js" */

const MOST_LISTED = 12;
const LONGEST_SHORT_VALUE = 28;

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
 * @param {string} owner as it goes before a member's name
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
    const plot =
      number &&
      plotButton(session, {
        label: owner + part.path,
        at: (at) => (subject.isIn(at) ? number(subject, at) : NaN),
      });
    return valueRow(
      name,
      number ? [text] : withCellLinks(session, text),
      [link, plot],
      `${classes}${hasChanged ? " changed" : ""}${text.length > LONGEST_SHORT_VALUE ? " long" : ""}`,
    );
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

/**
 * Those of the latest iteration that had any.
 * @param {Session} session
 * @param {Cell} cell
 */
function showEvents(session, cell) {
  const frame = cell.eventTrack.latest(session.frame, (events) => events !== 0);
  if (frame < 0) return null;
  const when =
    frame === session.frame
      ? "in this iteration"
      : makeButton(
          "link",
          "Go there",
          () => session.seek(frame),
          `in iteration ${session.run.iterationAt(frame)}`,
        );
  return makeSection(
    "Events",
    when,
    ...cell
      .events(frame)
      .map(({ kind, verb, title, why, site }) =>
        make(
          "div",
          `event ${kind}-event`,
          make(
            "div",
            "row",
            make(
              "span",
              "title",
              make("span", "verb", verb),
              " ",
              makeTitle(session, title),
              why && make("span", "why", ` ${title ? "— " : ""}${why}`),
            ),
            kind !== "fault" && sourceLink(session, site),
          ),
          kind === "fault" && sourceLine(session, site),
        ),
      ),
  );
}

/**
 * @param {Session} session
 * @param {Cell} cell
 */
function showCell(session, cell) {
  const { subject, type } = cell;
  const heading = make(
    "div",
    "heading",
    make("h2", "", cell.name),
    make("span", "dim", type.name, sourceLink(session, type.site)),
    make("span", "gap"),
    makeButton("link", "Show the world (Esc)", () => session.select(null), "World"),
  );
  if (!subject.isIn(session.frame)) {
    const [words, frame] =
      session.frame < subject.first
        ? ["It first appears in ", subject.first]
        : ["It was last seen in ", subject.last];
    return [
      heading,
      make(
        "p",
        "dim absent",
        words,
        makeButton(
          "link",
          "Go there",
          () => session.seek(frame),
          `iteration ${session.run.iterationAt(frame)}`,
        ),
        ".",
      ),
    ];
  }
  const values = (/** @type {string} */ title, /** @type {boolean} */ isResult) => {
    const members = type.members.filter((member) => member.isResult === isResult);
    return (
      members.length > 0 &&
      makeSection(title, "as the iteration began", ...showMembers(session, `${cell.name}.`, subject, members))
    );
  };
  return [
    heading,
    ...(session.live?.sections() ?? []),
    make(
      "div",
      type.hasBrain ? "columns" : "",
      type.hasBrain &&
        make("div", "", ...type.channels.map((_, channel) => showDecision(session, cell, channel))),
      make(
        "div",
        "",
        ...(type.hasBrain ? type.channels.map((_, channel) => showActivity(session, cell, channel)) : []),
        values("Vars", false),
        values("Results", true),
        showTies(session, cell),
        showEvents(session, cell),
      ),
    ),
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
    .map(({ subject, name }) => {
      const at = (/** @type {number} */ when) => subject.track(CELL_COUNT_TRACK).at(when);
      return valueRow(name, [String(at(frame))], [plotButton(session, { label: `${name} cells`, at })]);
    });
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
    make(
      "div",
      "heading",
      make("h2", "", "World"),
      make("span", "dim", "Select a cell on the map or in the timeline."),
    ),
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
  session.watch(["frame", "cell", "plots", "folds"], livePanel(byId("details", HTMLElement), build));
}
