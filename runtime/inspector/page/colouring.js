// The ways to colour cells on the map, each with its legend.
import { BrainTrack } from "./cells.js";
import { Ink, colourOf, rampColour } from "./colours.js";
import { formatNumber } from "./format.js";
import { leavesOf } from "./members.js";
import { remember } from "./recording.js";

/** @import { Cell, CellType } from "./cells.js" */
/** @import { Part } from "./members.js" */
/** @import { Run } from "./run.js" */

/**
 * @typedef {{ label: string, colour: string, count?: number }} LegendEntry
 * @typedef {(cells: Cell[], frame: number) => { colours: string[], legend: LegendEntry[] }} Colouring
 */

const NOTHING = "nothing runs";
const FAINT_LABELS = new Map([
  [NOTHING, Ink.idle],
  ["false", "#3d4658"],
  ["none", "#3d4658"],
]);

/**
 * @param {(cell: Cell, frame: number) => string} labelOf
 * @returns {Colouring}
 */
function byLabel(labelOf) {
  return (cells, frame) => {
    /** @type {Map<string, Required<LegendEntry>>} */
    const entries = new Map();
    const colours = cells.map((cell) => {
      const label = labelOf(cell, frame);
      const entry = remember(entries, label, () => ({
        label,
        colour: FAINT_LABELS.get(label) ?? colourOf(label),
        count: 0,
      }));
      ++entry.count;
      return entry.colour;
    });
    return { colours, legend: [...entries.values()].sort((a, b) => a.label.localeCompare(b.label)) };
  };
}

/**
 * @param {Map<CellType, Part>} parts
 * @returns {Colouring}
 */
function byNumber(parts) {
  return (cells, frame) => {
    const numbers = cells.map((cell) => parts.get(cell.type)?.number?.(cell.subject, frame) ?? NaN);
    const finite = numbers.filter(Number.isFinite);
    const low = finite.reduce((a, b) => Math.min(a, b), Infinity);
    const range = finite.reduce((a, b) => Math.max(a, b), -Infinity) - low;
    const steps = range > 0 ? [0, 0.25, 0.5, 0.75, 1] : range === 0 ? [0] : [];
    return {
      colours: numbers.map((number) => rampColour((number - low) / (range || 1))),
      legend: steps.map((step) => ({ label: formatNumber(low + step * range), colour: rampColour(step) })),
    };
  };
}

/**
 * By their names. The first is the one that is likely to tell the most.
 * @param {Run} run
 * @returns {Map<string, Colouring>}
 */
export function listColourings(run) {
  /** @type {Map<string, Map<CellType, Part>>} */
  const paths = new Map();
  for (const type of run.types) {
    for (const leaf of type.members.flatMap(leavesOf))
      remember(paths, leaf.path, () => new Map()).set(type, leaf);
  }
  /** @type {[string, Colouring][]} */
  const list = [["cell type", byLabel((cell) => cell.type.name)]];
  const hasBrains = run.types.some((type) => type.hasBrain);
  // On a board without brains, a state such as `alive` makes the picture.
  let hasLeader = hasBrains || !run.graphs.some((graph) => graph.shapeAt(graph.subject.last).width > 0);
  if (hasBrains) {
    const byTrack = (/** @type {number} */ track) =>
      byLabel((cell, frame) => (cell.type.hasBrain ? cell.nameAt(track, frame) || NOTHING : cell.type.name));
    list.unshift(
      ["running option", byTrack(BrainTrack.option)],
      ["running action", byTrack(BrainTrack.action)],
    );
  }
  for (const [path, parts] of paths) {
    const isState = [...parts.values()].every((part) => part.shape === "bool" || part.shape === "enum");
    const isNumber = !isState && [...parts.values()].every((part) => part.number);
    const colouring = isNumber
      ? byNumber(parts)
      : byLabel((cell, frame) => parts.get(cell.type)?.text(cell.subject, frame) ?? cell.type.name);
    if (isState && !hasLeader) list.unshift([path, colouring]);
    else list.push([path, colouring]);
    hasLeader ||= isState;
  }
  return new Map(list);
}
