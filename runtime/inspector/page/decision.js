// The latest decision of a cell: its options in order, why each won or lost, and each consideration on its curve.
import { BrainTrack, Decided } from "./cells.js";
import { changedReadings, earlierSelf, showChanges } from "./changes.js";
import { colourOf } from "./colours.js";
import { make, makeSvg, makeSwatch } from "./dom.js";
import { formatCount, formatNumber } from "./format.js";
import { showOffers } from "./offers.js";
import { keyed } from "./panel.js";
import {
  channelSection,
  foldButton,
  makeTitle,
  plotButton,
  sourceLine,
  sourceLink,
  whenItWas,
  withCode,
} from "./widgets.js";

/** @import { Cell, Combination, Option, Standing } from "./cells.js" */
/** @import { Session } from "./session.js" */

/**
 * @typedef {object} DecisionView What the parts of one decision's section share.
 * @property {Session} session
 * @property {Cell} cell
 * @property {number} shown the frame of the decision
 * @property {number} topScore
 * @property {(standing: Standing) => Standing | null} standingBefore of the same option, in the decision before
 */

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
 * How the score comes about, unless it is just the one number.
 * @param {Option} option
 * @param {Combination} combination
 */
function describeScore(option, { weight, readings, held, inertia, penalty, job }) {
  if (readings.length === 0 && !held && !inertia && !penalty && job === 1) return null;
  const outputs = readings.map((reading) => formatNumber(reading.output, 3));
  const product = readings.reduce((all, reading) => all * reading.output, 1);
  const isMean = option.combinesMean && readings.length > 1;
  const fresh = weight * job * (isMean ? product ** (1 / readings.length) : product);
  const factors = [formatNumber(weight, 3), ...(isMean ? [`the mean of ${outputs.join(", ")}`] : outputs)];
  let text = `${option.kind === "goal" ? "priority" : "weight"} ${factors.join(" × ")}`;
  if (job !== 1) text += ` × its job ${formatNumber(job, 3)}`;
  if (held > fresh * 1.001) text += `, held at ${formatNumber(held, 3)}`;
  if (inertia) text += ` + inertia ${formatNumber(inertia, 3)}`;
  if (penalty) text += ` − penalty ${formatNumber(penalty, 3)}`;
  return make("div", "sum", text);
}

/**
 * @param {DecisionView} view
 * @param {Combination} combination
 * @param {Standing | null} before
 */
function showReadings({ session, cell }, combination, before) {
  const changes = changedReadings(combination, earlierSelf(combination, before));
  return combination.readings.map((reading, index) => {
    const was = changes.find((change) => change.reading === reading)?.was;
    const row = make(
      "div",
      "row",
      Object.assign(make("span", "label", reading.label), { title: reading.label }),
      was &&
        Object.assign(
          make(
            "span",
            "was",
            `was ${was.input === reading.input ? `→ ${formatNumber(was.output, 3)}` : formatNumber(was.input)}`,
          ),
          { title: `It was ${formatNumber(was.input)} → ${formatNumber(was.output, 3)}` },
        ),
      make(
        "span",
        "reading",
        `${formatNumber(reading.input)} → `,
        make("b", "", formatNumber(reading.output, 3)),
      ),
      keyed("plot", plotButton(session, "input", cell.name, index, combination.title)),
    );
    const text = make("div", "", row, sourceLine(session, reading.site));
    return keyed(
      String(index),
      make("div", `consideration${was ? " changed" : ""}`, drawCurve(reading), text),
    );
  });
}

/**
 * @param {DecisionView} view
 * @param {Standing} standing
 * @param {Combination} combination
 */
function showCombination(view, standing, combination) {
  const { session, cell, topScore } = view;
  const { option, combinations } = standing;
  const isBest = combination === combinations[0];
  const before = view.standingBefore(standing);
  const bar = make("div", "bar");
  bar.style.width = `${Math.min(Math.max(combination.score / topScore, 0), 1) * 100 || 0}%`;
  if (combination.isViable) bar.style.background = colourOf(option.name);
  const formerBest = before?.combinations[0];
  const isNewBest =
    isBest && combination.isScored && formerBest?.isScored && formerBest.title !== combination.title;
  const row = make(
    "div",
    `combination${combination.isViable ? "" : " not-viable"}${combination.isChosen ? " chosen" : ""}`,
    make(
      "div",
      "row",
      isBest && makeSwatch(colourOf(option.name)),
      makeTitle(session, combination.title),
      make("span", "score", combination.isScored ? formatNumber(combination.score, 3) : "–"),
      keyed("plot", plotButton(session, "score", cell.name, "", combination.title)),
    ),
    combination.isScored && make("div", "meter", bar),
    make(
      "div",
      "row",
      combination.isRunning && !combination.isChosen && make("span", "badge", "was running"),
      make("span", "reason", ...withCode(combination.reason)),
      combination.isScored && describeScore(option, combination),
      isBest && make("span", "kind", `${option.kind} `, sourceLink(session, option.site)),
    ),
    sourceLine(session, combination.reasonSite),
    ...showReadings(view, combination, before),
    isNewBest && make("div", "former", "Until now the best was ", makeTitle(session, formerBest.title)),
  );
  return keyed(isBest ? "best" : combination.title, row);
}

/**
 * @param {DecisionView} view
 * @param {Standing} standing
 */
function showStanding(view, standing) {
  const { session, cell } = view;
  const { option, combinations, combinationCount } = standing;
  const key = `${cell.type.name} option ${option.name}`;
  const others = combinations.length - 1;
  const label =
    combinationCount > combinations.length
      ? `the next ${others} of ${combinationCount - 1} other combinations`
      : formatCount(others, "other combination");
  const [best, ...rest] = combinations
    .slice(0, session.unfolded.has(key) ? undefined : 1)
    .map((combination) => showCombination(view, standing, combination));
  const card = make(
    "div",
    combinations[0].isChosen ? "option chosen" : "option",
    best,
    others > 0 &&
      make(
        "div",
        "row others",
        foldButton(session, key, label),
        make("span", "gap"),
        "best score",
        plotButton(session, "best", cell.name, option.name),
      ),
    ...rest,
    showOffers(session, cell, standing, view.shown),
  );
  return keyed(option.name, card);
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
  const isKept = (/** @type {number} */ decided) =>
    decided === Decided.explained || decided === Decided.faulted;
  const made = run.latestOnTheWayTo(track, frame, (decided) => decided !== Decided.no);
  const shown = run.latestOnTheWayTo(track, frame, isKept);
  const gap =
    made > shown &&
    make(
      "p",
      "warning",
      `The decision of iteration ${run.iterationAt(made)} was left out, to keep the page within its size.`,
    );
  if (shown < 0) return section(null, gap || make("p", "dim", "It has made none in this recording so far."));

  const options = cell.type.options.filter((option) => option.channel === channel);
  const previous = run.latestOnTheWayTo(track, shown, isKept, shown - 1);
  const earlier = new Map(
    options.map((option) => [option, previous < 0 ? null : cell.standing(option, previous)]),
  );
  const standings = options.flatMap((option) => cell.standing(option, shown) ?? []);
  const merit = (/** @type {Standing} */ { combinations: [best] }) =>
    best.isScored ? best.score : -Infinity;
  // The winner is first, so that it is in view however many options of earlier groups have lost.
  const wins = (/** @type {Standing} */ { combinations: [best] }) => Number(best.isChosen);
  standings.sort(
    (a, b) =>
      wins(b) - wins(a) || a.group - b.group || merit(b) - merit(a) || a.option.index - b.option.index,
  );
  /** @type {DecisionView} */
  const view = {
    session,
    cell,
    shown,
    topScore: Math.max(...standings.map(merit).filter(Number.isFinite), Number.MIN_VALUE),
    standingBefore: ({ option }) => earlier.get(option) ?? null,
  };
  const hasGroups = standings.some(({ group }) => group !== Infinity);
  return section(
    whenItWas(session, shown),
    showChanges(session, standings, view.standingBefore, previous),
    gap,
    track.at(shown) === Decided.faulted && make("p", "warning", "A fault cut this decision short."),
    ...standings.flatMap((standing, index) => [
      hasGroups &&
        standing.group !== standings[index - 1]?.group &&
        make("h4", "", standing.group === Infinity ? "no group" : `group ${standing.group}`),
      showStanding(view, standing),
    ]),
  );
}
