// What happened to a cell in the latest iteration in which anything did.
import { make } from "./dom.js";
import {
  makeSection,
  makeTitle,
  sourceLine,
  sourceLink,
  whenItWas,
  withCellLinks,
  withCode,
} from "./widgets.js";

/** @import { Cell, CellEvent } from "./cells.js" */
/** @import { Child } from "./dom.js" */
/** @import { Session } from "./session.js" */

/**
 * A signal's other end, a print's text, or the reason for anything else.
 * @param {Session} session
 * @param {CellEvent} event
 * @returns {Child[]}
 */
function describeWhy(session, { kind, title, why }) {
  if (kind === "print") return [why];
  if (kind !== "signal" && kind !== "send") return [title && "— ", ...withCode(why)];
  const [, preposition, names, more] = why.match(/^(from the game|\w+ )(.*?)( and \d+ more)?$/) ?? [];
  return [preposition, ...withCellLinks(session, names), more];
}

/**
 * @param {Session} session
 * @param {CellEvent} event
 */
function showEvent(session, event) {
  const { kind, verb, title, why, site } = event;
  const words = make(
    "span",
    "title",
    make("span", "verb", verb),
    title && " ",
    makeTitle(session, title),
    why && make("span", "why", " ", ...describeWhy(session, event)),
  );
  return make(
    "div",
    `event ${kind}-event`,
    make("div", "row", words, kind !== "fault" && sourceLink(session, site)),
    kind === "fault" && sourceLine(session, site),
  );
}

/**
 * @param {Session} session
 * @param {Cell} cell
 */
export function showEvents(session, cell) {
  const frame = session.run.latestOnTheWayTo(cell.eventTrack, session.frame, (events) => events !== 0);
  if (frame < 0) return null;
  return makeSection(
    "Events",
    whenItWas(session, frame),
    ...cell.events(frame).map((event) => showEvent(session, event)),
  );
}
