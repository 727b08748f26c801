// The search that work has made for an offer: the one that it took, and why others were refused.
import { BrainTrack, Decided, Refusal } from "./cells.js";
import { make } from "./dom.js";
import { formatCount, formatNumber } from "./format.js";
import { iterationLink, sourceLink, withCellLinks, withCode } from "./widgets.js";

/** @import { Cell, Standing } from "./cells.js" */
/** @import { Session } from "./session.js" */

/**
 * Work searches only to begin a job. While that runs, or while it waits to try again, this is the search behind it.
 * @param {Session} session
 * @param {Cell} cell
 * @param {Standing} standing
 * @param {number} shown the frame of the decision
 */
function findSearch({ run }, cell, standing, shown) {
  const { option, combinations, offers } = standing;
  if (offers.length > 0) return { frame: shown, search: standing };
  if (option.kind !== "work" || !combinations.some((one) => one.isRunning || one.isRetrying)) return null;
  const frame = run.latestOnTheWayTo(cell.eventTrack, shown, (events) =>
    cell
      .eventsOf(events)
      .some(
        ({ verb, title }) => /^(pursues|finds no offer)/.test(verb) && title.split("(")[0] === option.name,
      ),
  );
  if (frame < 0 || cell.brainTrack(BrainTrack.decision, option.channel).at(frame) !== Decided.explained)
    return null;
  const search = cell.standing(option, frame);
  return search && search.offers.length > 0 ? { frame, search } : null;
}

/**
 * @param {Standing} search
 * @param {Standing["offers"][number]} offer
 */
function describeRefusal({ acceptedTags, range }, { refusal, reason, condition, tags }) {
  if (refusal === Refusal.notAccepted) {
    const accepted = acceptedTags ? `\`${acceptedTags}\`` : "no tags";
    return withCode(`${tags ? `its tag is \`${tags}\`` : "it has no tag"}, and the work accepts ${accepted}`);
  }
  if (refusal === Refusal.outOfRange) return [`beyond the range of ${formatNumber(range)}`];
  return condition ? [...withCode(reason), ": ", make("code", "", condition)] : withCode(reason);
}

/**
 * @param {Session} session
 * @param {Standing} search
 * @param {Standing["offers"][number]} offer
 */
function showOffer(session, search, offer) {
  const isRefused = offer.refusal !== Refusal.none;
  const score = Number.isNaN(offer.score) ? "" : `scores ${formatNumber(offer.score, 3)}, `;
  return make(
    "div",
    `offer${offer.isTaken ? " taken" : isRefused ? " not-viable" : ""}`,
    make(
      "div",
      "row",
      make("span", "title", make("b", "", offer.name), " at ", ...withCellLinks(session, offer.object)),
      offer.isTaken ? make("span", "badge", "taken") : !isRefused && make("span", "reason", "open"),
      make("span", "reading", `${score}${formatNumber(offer.distance, 3)} away`),
      sourceLink(session, offer.site),
    ),
    isRefused && make("div", "reason", ...describeRefusal(search, offer)),
  );
}

/**
 * @param {Session} session
 * @param {Cell} cell
 * @param {Standing} standing
 * @param {number} shown the frame of the decision
 */
export function showOffers(session, cell, standing, shown) {
  const found = findSearch(session, cell, standing, shown);
  if (!found) return null;
  const { frame, search } = found;
  const isDrawn = search.offers.some((offer) => offer.isTaken && Number.isNaN(offer.score));
  return make(
    "div",
    "offers",
    make(
      "div",
      "dim",
      "The search of ",
      iterationLink(session, frame),
      `: ${search.offers.length} of ${formatCount(search.offerCount, "offer")}.`,
      isDrawn && " It draws among open ones up to twice as far as the nearest.",
    ),
    ...search.offers.map((offer) => showOffer(session, search, offer)),
  );
}
