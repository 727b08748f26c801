// What has changed from one decision to the next. A combination is only ever compared with itself: the same option
// with the same bindings.
import { make } from "./dom.js";
import { formatNumber } from "./format.js";
import { iterationLink, makeTitle, withCode } from "./widgets.js";

/** @import { Combination, Standing } from "./cells.js" */
/** @import { Child } from "./dom.js" */
/** @import { Session } from "./session.js" */

/** @typedef {NonNullable<Combination["earlier"]> & Partial<Pick<Combination, "reason" | "isViable">>} Earlier */

/**
 * How a combination fared in the decision before, if it took part.
 * @param {Combination} combination
 * @param {Standing | null} before
 * @returns {Earlier | null}
 */
export function earlierSelf(combination, before) {
  return (
    before && (before.combinations.find(({ title }) => title === combination.title) ?? combination.earlier)
  );
}

/**
 * The considerations whose outputs have changed, from the one that moves the score by the largest factor.
 * @param {Combination} combination
 * @param {Earlier | null} earlier
 */
export function changedReadings({ readings }, earlier) {
  return readings
    .flatMap((reading, index) => {
      const was = earlier?.readings[index];
      if (!was || formatNumber(was.output, 3) === formatNumber(reading.output, 3)) return [];
      return [{ reading, was, effect: Math.abs(Math.log((reading.output + 1e-9) / (was.output + 1e-9))) }];
    })
    .sort((a, b) => b.effect - a.effect);
}

/**
 * What is different for one combination, in a few words. For a change of winner only what has helped it counts.
 * @param {Combination} now
 * @param {Standing | null} before
 * @param {number} direction 1 for what raises its score, -1 for what lowers it, 0 for both
 * @returns {Child[]}
 */
function describeDifference(now, before, direction) {
  const earlier = earlierSelf(now, before);
  if (!before) return [];
  if (!earlier) {
    const [{ title, reason }] = before.combinations;
    return title.includes("(") ? ["it was not among the combinations"] : ["before: ", ...withCode(reason)];
  }
  const counts = (/** @type {number} */ from, /** @type {number} */ to) => (to - from) * direction >= 0;
  const numbers = changedReadings(now, earlier)
    .filter(({ reading, was }) => counts(was.output, reading.output))
    .map(({ reading, was }) =>
      was.input === reading.input
        ? { label: `the curve of ${reading.label}`, from: was.output, to: reading.output }
        : { label: reading.label, from: was.input, to: reading.input },
    );
  const { weight = now.weight } = /** @type {Partial<Combination>} */ (earlier);
  if (earlier.isScored && now.isScored && weight !== now.weight && counts(weight, now.weight))
    numbers.push({
      label: before.option.kind === "goal" ? "priority" : "weight",
      from: weight,
      to: now.weight,
    });
  const wasBarred = !earlier.isScored || (earlier.isViable === false && earlier.score > 0);
  if (direction > 0 && wasBarred) return ["before: ", ...withCode(earlier.reason ?? "`when` was false")];
  return numbers.flatMap(({ label, from, to }, index) => [
    index > 0 && ", ",
    make("mark", "", label),
    ` went from ${formatNumber(from)} to ${formatNumber(to)}`,
  ]);
}

/**
 * The winner and whatever it has replaced, each with what changed for it. Its height is fixed, so that the options
 * below keep their places.
 * @param {Session} session
 * @param {Standing[]} standings
 * @param {(standing: Standing) => Standing | null} standingBefore
 * @param {number} previous the frame of the decision before, or -1
 */
export function showChanges(session, standings, standingBefore, previous) {
  const all = standings.flatMap((standing) => standing.combinations.map((now) => ({ now, standing })));
  const winner = all.find(({ now }) => now.isChosen);
  // A combination whose `when` is false does not know that it was running.
  const loser = all.find(({ now, standing }) => {
    const former = standingBefore(standing)?.combinations[0];
    const isRuledOut =
      former?.isChosen && !now.isScored && [former.title, standing.option.name].includes(now.title);
    return !now.isChosen && (now.isRunning || isRuledOut);
  });
  /** @type {(entry: (typeof all)[number], verb: string, words: Child[]) => HTMLElement} */
  const line = ({ standing }, verb, words) => {
    const name = makeTitle(session, standing.option.name);
    const row = make("div", "", name, ` ${verb}`, words.length > 0 && ": ", ...words);
    return Object.assign(row, { title: row.textContent });
  };
  /** @type {(entry: (typeof all)[number], direction: number) => Child[]} */
  const difference = ({ now, standing }, direction) =>
    describeDifference(now, standingBefore(standing), direction);
  const hasFallen = loser && (loser.now.isViable || loser.now.score <= 0) && difference(loser, -1);
  return make(
    "div",
    "changes",
    make(
      "div",
      "dim",
      ...(previous < 0 ? ["The first decision"] : ["Since ", iterationLink(session, previous)]),
    ),
    winner
      ? line(
          winner,
          winner.now.isRunning ? "goes on" : "wins",
          difference(winner, winner.now.isRunning ? 0 : 1),
        )
      : make("div", "", "No option wins."),
    loser && line(loser, "loses", hasFallen && hasFallen.length > 0 ? hasFallen : withCode(loser.now.reason)),
  );
}
