// What lies over the map: the shapes that scripts draw, and the selected cell's candidates, coloured by score.
// See runtime/trace/overlays.h.
import { BrainTrack, CHOSEN, FIRST_NOT_VIABLE } from "./cells.js";
import { Ink, colourOf, rampColour } from "./colours.js";
import { byId, make, makeSwatch } from "./dom.js";
import { formatNumber } from "./format.js";
import { floatOf, inRows, remember } from "./recording.js";
import { addCircle, addLine, strokeWith } from "./scenery.js";

/** @import { Cell } from "./cells.js" */
/** @import { Point } from "./layout.js" */
/** @import { Scene } from "./scenery.js" */
/** @import { Session } from "./session.js" */

const DrawnShape = { line: 0, circle: 1, label: 2 };
const MOST_NUMBERED_CANDIDATES = 30;
/** @type {Map<string, string>} */
const TAG_COLOURS = new Map([["", Ink.text]]);

/**
 * A tag that names no colour, such as `#cover`, gets one of its own.
 * @param {string} tag
 */
function colourOfTag(tag) {
  return remember(TAG_COLOURS, tag, () => (CSS.supports("color", tag) ? tag : colourOf(`#${tag}`)));
}

/**
 * @param {Scene} scene
 * @param {number[]} words three floats
 */
function screenPointOf({ camera, layout }, [x, y, z]) {
  return camera.toScreen(layout.flatten([floatOf(x), floatOf(y), floatOf(z)]));
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {string} text
 * @param {Point} point
 * @param {string} colour
 */
function writeOnMap(pen, text, [x, y], colour) {
  Object.assign(pen, { strokeStyle: Ink.ground, lineWidth: 3, fillStyle: colour, textAlign: "center" });
  pen.setLineDash([]);
  pen.strokeText(text, x, y + 16);
  pen.fillText(text, x, y + 16);
  pen.textAlign = "left";
}

/**
 * @param {Scene} scene
 * @param {Cell} cell
 * @param {number[]} words
 */
function drawShape(scene, { recording }, [shape, tag, ...words]) {
  const { pen, camera } = scene;
  const colour = colourOfTag(recording.text(tag));
  const point = screenPointOf(scene, words);
  const detail = words.slice(3);
  if (shape === DrawnShape.label) {
    const text = recording.text(detail[0]);
    writeOnMap(pen, detail[1] ? text.replace(/^"|"$|\\(?=["\\])/g, "") : text, point, colour);
    return;
  }
  strokeWith(pen, { colour, width: 1.5 }, () => {
    if (shape === DrawnShape.line) addLine(pen, point, screenPointOf(scene, detail));
    else addCircle(pen, point, Math.abs(floatOf(detail[0])) * camera.scale);
  });
}

/**
 * Those of its latest decisions, by the name of their option.
 * @param {Cell} cell
 * @param {number} frame
 */
function readCandidates({ recording, subject, type }, frame) {
  const all = inRows(subject.list(type.options.length + 1).at(frame), 7).map(
    ([option, verdict, score, name, ...place]) => ({
      option: type.options[option].name,
      isChosen: verdict === CHOSEN,
      isViable: verdict < FIRST_NOT_VIABLE,
      score: floatOf(score),
      cell: recording.text(name),
      place,
    }),
  );
  /** @type {Map<string, typeof all>} */
  const byOption = new Map();
  for (const candidate of all) remember(byOption, candidate.option, () => []).push(candidate);
  return byOption;
}

export class Overlays {
  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    this.showsDrawings = Object.assign(make("input", ""), { type: "checkbox", checked: true });
    this.drawingsChoice = Object.assign(make("label", "", this.showsDrawings, "drawings"), { hidden: true });
    this.option = Object.assign(make("select", ""), { id: "candidates" });
    this.scale = Object.assign(make("span", ""), { id: "candidate-scale" });
    this.optionChoice = Object.assign(make("label", "", "Candidates of", this.option, this.scale), {
      hidden: true,
    });
    /** @type {string | null} The option that the user has asked for; "" for none. */
    this.wanted = null;
    this.option.addEventListener("change", () => (this.wanted = this.option.value));
    byId("layers", HTMLElement).after(this.drawingsChoice, this.optionChoice);
  }

  /**
   * @param {Scene} scene
   * @param {Map<Cell, Point>} points of the cells in the frame
   */
  draw(scene, points) {
    for (const cell of points.keys()) {
      const words = cell.subject.list(cell.type.options.length).at(scene.frame);
      if (words.length === 0) continue;
      this.drawingsChoice.hidden = false;
      if (this.showsDrawings.checked) for (const shape of inRows(words, 8)) drawShape(scene, cell, shape);
    }
    const { cell } = this.session;
    const candidates = cell && points.has(cell) ? readCandidates(cell, scene.frame) : null;
    this.optionChoice.hidden = !candidates?.size;
    if (!cell || !candidates?.size) return;
    this.offer([...candidates.keys()].sort(), cell.nameAt(BrainTrack.option, scene.frame));
    this.drawCandidates(scene, points, candidates.get(this.option.value) ?? []);
  }

  /**
   * @param {string[]} names of the options that have candidates
   * @param {string} running
   */
  offer(names, running) {
    const values = [...names, ""];
    if (values.join() !== [...this.option.options].map(({ value }) => value).join())
      this.option.replaceChildren(...values.map((name) => new Option(name || "none", name)));
    const shown =
      [this.wanted, running || null].find((name) => name !== null && values.includes(name)) ?? names[0];
    if (this.option.value !== shown) this.option.value = shown;
  }

  /**
   * A point is a dot and a cell a ring. One that is not viable is grey, and the winner has a second ring.
   * @param {Scene} scene
   * @param {Map<Cell, Point>} points
   * @param {NonNullable<ReturnType<ReturnType<typeof readCandidates>["get"]>>} candidates
   */
  drawCandidates(scene, points, candidates) {
    const { pen, frame } = scene;
    const scores = candidates
      .filter((one) => one.isViable && Number.isFinite(one.score))
      .map((one) => one.score);
    const [low, high] = [Math.min(...scores), Math.max(...scores)];
    const ends = scores.length > 0 ? [low, high] : [];
    const colourOfScore = (/** @type {number} */ score) =>
      rampColour(high > low ? Math.min((score - low) / (high - low), 1) : 1);
    this.scale.replaceChildren(
      ...ends.map((score) => make("span", "", " ", makeSwatch(colourOfScore(score)), formatNumber(score, 3))),
    );
    // Several combinations may share a place, which shows the winner or else the best.
    const merit = (/** @type {(typeof candidates)[number]} */ one) =>
      one.isChosen ? Infinity : one.isViable ? one.score : -1;
    const best = new Map(
      [...candidates].sort((a, b) => merit(a) - merit(b)).map((one) => [one.cell + one.place, one]),
    );
    for (const one of best.values()) {
      const cell = this.session.run.cellNamed(one.cell, frame);
      const point = one.cell ? cell && points.get(cell) : screenPointOf(scene, one.place);
      if (!point) continue;
      const colour = one.isViable ? colourOfScore(one.score) : Ink.idle;
      const radius = one.cell ? 11 : 2;
      strokeWith(pen, { colour, width: one.isViable ? 4 : 1.5 }, () => addCircle(pen, point, radius));
      if (one.isChosen) strokeWith(pen, { colour: Ink.text }, () => addCircle(pen, point, radius + 5));
      if (one.isViable && best.size <= MOST_NUMBERED_CANDIDATES)
        writeOnMap(pen, formatNumber(one.score, 3), [point[0], point[1] + radius - 2], Ink.text);
    }
  }
}
