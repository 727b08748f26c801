// The latest decision of a cell: its options in order, why each won or lost, and each consideration on its curve.
import { BrainTrack, Decided } from "./cells.js";
import { colourOf } from "./colours.js";
import { make, makeButton, makeSvg, makeSwatch } from "./dom.js";
import { formatCount, formatNumber } from "./format.js";
import {
  channelSection,
  foldButton,
  makeTitle,
  plotButton,
  sourceLine,
  sourceLink,
  withCellLinks,
  withCode,
} from "./widgets.js";

/** @import { Cell, Combination, Option, Standing } from "./cells.js" */
/** @import { Session } from "./session.js" */

const TOP_LEVEL = 254; // of a curve's samples; one above it is no value

/** @param {Combination["readings"][number]} reading */
function drawCurve({ curve, normalised, output }) {
  const x = (/** @type {number} */ fraction) => (4 + fraction * 56).toFixed(1);
  const y = (/** @type {number} */ fraction) => (34 - fraction * 30).toFixed(1);
  const path = [...curve].map((level, index) => {
    const isJoined = index > 0 && curve[index - 1] <= TOP_LEVEL;
    return level > TOP_LEVEL
      ? ""
      : `${isJoined ? "L" : "M"}${x(index / (curve.length - 1))} ${y(level / TOP_LEVEL)}`;
  });
  const svg = makeSvg(
    "svg",
    { class: "curve", viewBox: "0 0 64 38" },
    makeSvg("path", { class: "shape", d: path.join("") }),
  );
  if (Number.isFinite(normalised + output)) {
    svg.append(
      makeSvg("path", { class: "guide", d: `M${x(normalised)} 38V${y(output)}H0` }),
      makeSvg("circle", { cx: x(normalised), cy: y(output), r: 2.75 }),
    );
  }
  return svg;
}

/**
 * A number of an option's best combination, over time.
 * @param {Session} session
 * @param {Cell} cell
 * @param {Option} option
 * @param {string} name
 * @param {(best: Combination) => number | undefined} pick
 */
function plotOfBest(session, cell, option, name, pick) {
  return plotButton(session, {
    label: `${cell.name} ${option.name}: ${name}`,
    at(frame) {
      const best = cell.subject.isIn(frame) ? cell.standing(option, frame)?.combinations[0] : undefined;
      return (best && pick(best)) ?? NaN;
    },
  });
}

/**
 * How the score comes about, unless it is just the one number.
 * @param {Option} option
 * @param {Combination} combination
 */
function describeScore(option, { weight, readings, held, inertia, penalty }) {
  if (readings.length === 0 && !held && !inertia && !penalty) return null;
  const fresh = readings.reduce((product, reading) => product * reading.output, weight);
  const factors = [weight, ...readings.map((reading) => reading.output)].map((factor) =>
    formatNumber(factor, 3),
  );
  let text = `${option.kind === "goal" ? "priority" : "weight"} ${factors.join(" × ")}`;
  if (held > fresh * 1.001) text += `, held at ${formatNumber(held, 3)}`;
  if (inertia) text += ` + inertia ${formatNumber(inertia, 3)}`;
  if (penalty) text += ` − penalty ${formatNumber(penalty, 3)}`;
  return make("div", "sum", text);
}

/**
 * @param {Session} session
 * @param {Cell} cell
 * @param {Standing} standing
 * @param {Combination} combination
 * @param {number} topScore
 */
function showCombination(session, cell, { option, combinations }, combination, topScore) {
  const isBest = combination === combinations[0];
  const bar = make("div", "bar");
  bar.style.width = `${Math.min(Math.max(combination.score / topScore, 0), 1) * 100 || 0}%`;
  if (combination.isViable) bar.style.background = colourOf(option.name);
  const readings = combination.readings.map((reading, index) =>
    make(
      "div",
      "consideration",
      drawCurve(reading),
      make(
        "div",
        "",
        make(
          "div",
          "row",
          make("span", "label", reading.label),
          make(
            "span",
            "reading",
            `${formatNumber(reading.input)} → `,
            make("b", "", formatNumber(reading.output, 3)),
          ),
          isBest && plotOfBest(session, cell, option, reading.label, (best) => best.readings[index]?.input),
        ),
        sourceLine(session, reading.site),
      ),
    ),
  );
  return make(
    "div",
    `combination${combination.isViable ? "" : " not-viable"}${combination.isChosen ? " chosen" : ""}`,
    make(
      "div",
      "row",
      isBest && makeSwatch(colourOf(option.name)),
      makeTitle(session, combination.title),

      make("span", "score", combination.isScored ? formatNumber(combination.score, 3) : "–"),
      isBest && plotOfBest(session, cell, option, "score", (best) => best.score),
    ),
    combination.isScored && make("div", "meter", bar),
    make(
      "div",
      "row",
      combination.isRunning && !combination.isChosen && make("span", "badge", "was running"),
      make("span", "reason", ...withCode(combination.reason)),
      combination.isScored && describeScore(option, combination),
      isBest && make("span", "kind", option.kind, sourceLink(session, option.site)),
    ),
    sourceLine(session, combination.reasonSite),
    ...readings,
  );
}

/**
 * @param {Session} session
 * @param {Standing} standing
 */
function showOffers(session, { offers, offerCount }) {
  if (offers.length === 0) return null;
  return make(
    "div",
    "offers",
    make("div", "dim", `The nearest of ${formatCount(offerCount, "offer")}`),
    ...offers.map((offer) =>
      make(
        "div",
        offer.refusal ? "row not-viable" : "row",
        make("span", "title", make("b", "", offer.name), " at ", ...withCellLinks(session, offer.object)),
        make("span", "reason", ...withCode(offer.refusal || "open")),
        make("span", "reading", formatNumber(offer.distance, 3)),
        sourceLink(session, offer.site),
      ),
    ),
  );
}

/**
 * @param {Session} session
 * @param {Cell} cell
 * @param {Standing} standing
 * @param {number} topScore
 */
function showStanding(session, cell, standing, topScore) {
  const { option, combinations, combinationCount } = standing;
  const key = `${cell.type.name} option ${option.name}`;
  const others = combinations.length - 1;
  const label =
    combinationCount > combinations.length
      ? `the next ${others} of ${combinationCount - 1} other combinations`
      : formatCount(others, "other combination");
  const [best, ...rest] = combinations
    .slice(0, session.unfolded.has(key) ? undefined : 1)
    .map((combination) => showCombination(session, cell, standing, combination, topScore));
  return make(
    "div",
    combinations[0].isChosen ? "option chosen" : "option",
    best,
    others > 0 && foldButton(session, key, label),
    ...rest,
    showOffers(session, standing),
  );
}

/**
 * @param {Session} session
 * @param {Cell} cell
 * @param {number} channel
 */
export function showDecision(session, cell, channel) {
  const { run, frame } = session;
  const section = channelSection("Decision", cell.type.channels, channel);
  const track = cell.brainTrack(BrainTrack.decision, channel);
  const made = track.latest(frame, (decided) => decided !== Decided.no);
  const shown = track.latest(
    frame,
    (decided) => decided === Decided.explained || decided === Decided.faulted,
  );
  const gap =
    made > shown &&
    make(
      "p",
      "warning",
      `The decision of iteration ${run.iterationAt(made)} was left out, to keep the page within its size.`,
    );
  if (shown < 0) return section(null, gap || make("p", "dim", "It has made none in this recording so far."));

  const standings = cell.type.options
    .filter((option) => option.channel === channel)
    .flatMap((option) => cell.standing(option, shown) ?? []);
  const merit = (/** @type {Standing} */ { combinations: [best] }) =>
    best.isScored ? best.score : -Infinity;
  standings.sort(
    (a, b) => a.option.rank - b.option.rank || merit(b) - merit(a) || a.option.index - b.option.index,
  );
  const topScore = Math.max(...standings.map(merit).filter(Number.isFinite), Number.MIN_VALUE);
  const hasGroups = standings.some(({ option }) => option.group !== null);
  const when =
    shown === frame
      ? "in this iteration"
      : makeButton("link", "Go there", () => session.seek(shown), `in iteration ${run.iterationAt(shown)}`);
  return section(
    when,
    gap,
    track.at(shown) === Decided.faulted && make("p", "warning", "A fault cut this decision short."),
    ...standings.flatMap((standing, index) => [
      hasGroups &&
        standing.option.rank !== standings[index - 1]?.option.rank &&
        make("h4", "", standing.option.group === null ? "no group" : `group ${standing.option.group}`),
      showStanding(session, cell, standing, topScore),
    ]),
  );
}
