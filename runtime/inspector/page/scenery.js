// Draws what lies under the cells: a scale, and the graphs.
import { Ink } from "./colours.js";
import { formatNumber, roundStep } from "./format.js";
import { BLOCKED, pairKey } from "./graphs.js";
import { remember } from "./recording.js";

/** @import { Graph, GraphShape, Terrain } from "./graphs.js" */
/** @import { Camera, Layout, Point } from "./layout.js" */
/** @typedef {{ pen: CanvasRenderingContext2D, camera: Camera, layout: Layout, frame: number }} Scene */

/** @type {Map<GraphShape, HTMLCanvasElement>} */
const TILE_IMAGES = new Map();
const WALL_COLOUR = "#566074";
const EDGES_FROM_SCALE = 26; // pixels for a tile
const MOST_NUMBERED_NODES = 150;

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Point} from
 * @param {Point} to
 */
export function addLine(pen, from, to) {
  pen.moveTo(from[0], from[1]);
  pen.lineTo(to[0], to[1]);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Point} centre
 * @param {number} radius
 */
export function addCircle(pen, [x, y], radius) {
  pen.moveTo(x + radius, y);
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}

/**
 * Strokes whatever `trace` adds to the path.
 * @param {CanvasRenderingContext2D} pen
 * @param {{ colour: string, width?: number, dash?: number[] }} style
 * @param {() => void} trace
 */
export function strokeWith(pen, { colour, width = 1, dash = [] }, trace) {
  pen.beginPath();
  trace();
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.setLineDash(dash);
  pen.stroke();
}

/** @param {Scene} scene */
export function drawScale({ pen, camera }) {
  const step = roundStep(70 / camera.scale);
  const [left, top] = camera.toWorld([0, 0]).map((edge) => Math.ceil(edge / step));
  const lines = Math.max(camera.width, camera.height) / (step * camera.scale);
  pen.fillStyle = Ink.idle;
  strokeWith(pen, { colour: Ink.grid }, () => {
    for (let line = 0; line < lines; ++line) {
      const [x, y] = camera
        .toScreen([(left + line) * step, (top + line) * step])
        .map((at) => Math.round(at) + 0.5);
      addLine(pen, [x, 0], [x, camera.height]);
      addLine(pen, [0, y], [camera.width, y]);
      if (x > 30) pen.fillText(formatNumber((left + line) * step, 7), x + 3, camera.height - 8);
      if (y > 50 && y < camera.height - 50) pen.fillText(formatNumber((top + line) * step, 7), 4, y - 7);
    }
  });
}

/**
 * Dear ground is browner the more it costs, and cheap ground is teal.
 * @param {number} factor
 */
function terrainColour(factor) {
  if (factor === BLOCKED) return WALL_COLOUR;
  if (factor === 1) return Ink.tile;
  const strength = Math.min(Math.abs(Math.log2(factor)) / 3, 1);
  return `hsl(${factor > 1 ? 30 : 180} ${20 + 30 * strength}% ${18 + 10 * strength}%)`;
}

/**
 * @param {Scene} scene
 * @param {Terrain} terrain
 */
function drawTiles({ pen, camera }, { shape, edits }) {
  const image = remember(TILE_IMAGES, shape, () => {
    const canvas = Object.assign(document.createElement("canvas"), {
      width: shape.width,
      height: shape.height,
    });
    const tiles = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    tiles.fillStyle = Ink.tile;
    tiles.fillRect(0, 0, shape.width, shape.height);
    for (const [node, factor] of shape.factors) {
      tiles.fillStyle = terrainColour(factor);
      tiles.fillRect(node % shape.width, Math.floor(node / shape.width), 1, 1);
    }
    return canvas;
  });
  pen.imageSmoothingEnabled = camera.scale < 1;
  pen.drawImage(
    image,
    ...camera.toScreen([-0.5, -0.5]),
    shape.width * camera.scale,
    shape.height * camera.scale,
  );
  for (const [node, factor] of edits) {
    const corner = camera.toScreen([(node % shape.width) - 0.5, Math.floor(node / shape.width) - 0.5]);
    pen.fillStyle = terrainColour(factor);
    pen.fillRect(...corner, camera.scale, camera.scale);
  }
}

/**
 * Crosses out a blocked node, or writes its factor beside it.
 * @param {CanvasRenderingContext2D} pen
 * @param {Point} point
 * @param {number} factor
 */
function markTerrain(pen, [x, y], factor) {
  if (factor === BLOCKED) {
    strokeWith(pen, { colour: Ink.dim, width: 1.5 }, () => {
      addLine(pen, [x - 4, y - 4], [x + 4, y + 4]);
      addLine(pen, [x - 4, y + 4], [x + 4, y - 4]);
    });
  } else if (factor !== 1) {
    pen.fillText(`×${formatNumber(factor, 3)}`, x + 3, y - 6);
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Point} from
 * @param {Point} to
 */
function addArrowHead(pen, [x, y], [toX, toY]) {
  const angle = Math.atan2(toY - y, toX - x);
  /** @type {Point} */
  const tip = [x + (toX - x) * 0.65, y + (toY - y) * 0.65];
  for (const turn of [-0.45, 0.45])
    addLine(pen, tip, [tip[0] - 9 * Math.cos(angle + turn), tip[1] - 9 * Math.sin(angle + turn)]);
}

/**
 * @param {Scene} scene
 * @param {Graph} graph
 * @param {string} colour
 */
export function drawGraph(scene, graph, colour) {
  const { pen, camera, layout, frame } = scene;
  const shape = graph.shapeAt(frame);
  const changes = graph.changesAt(frame);
  const terrain = graph.terrainAt(frame);
  const pointOf = (/** @type {number} */ node) =>
    camera.toScreen(layout.flatten(shape.placeOf(node) ?? layout.nodePlace(graph.name, node, frame)));
  const isLattice = shape.width > 0;
  if (isLattice) drawTiles(scene, terrain);
  const nodes =
    isLattice && camera.scale < EDGES_FROM_SCALE
      ? []
      : shape.nodes.filter((node) => camera.sees(pointOf(node)));

  strokeWith(pen, { colour: isLattice ? "#323a49" : colour, width: isLattice ? 1 : 1.25 }, () => {
    for (const from of isLattice ? nodes : shape.nodes) {
      for (const to of shape.neighbours.get(from) ?? []) {
        if (!terrain.isPassable(from, to)) continue;
        const isWrapped =
          isLattice &&
          Math.hypot(...pointOf(to).map((at, axis) => at - pointOf(from)[axis])) > 1.5 * camera.scale;
        const isOneWay = !shape.neighbours.get(to)?.includes(from);
        if (isWrapped || (from > to && !isOneWay) || (changes.size > 0 && changes.has(pairKey(from, to))))
          continue;
        addLine(pen, pointOf(from), pointOf(to));
        if (isOneWay) addArrowHead(pen, pointOf(from), pointOf(to));
      }
    }
    for (const { a, b, isJoined, isEdit } of changes.values())
      if (isJoined && !isEdit) addLine(pen, pointOf(a), pointOf(b));
  });
  for (const { a, b, isJoined, isEdit } of changes.values()) {
    const style = isJoined ? { colour: "#6fd3a0", width: 1.5 } : { colour: Ink.fault, dash: [2, 4] };
    if (isEdit) strokeWith(pen, style, () => addLine(pen, pointOf(a), pointOf(b)));
  }

  pen.beginPath();
  for (const node of nodes.filter((one) => terrain.factorOf(one) !== BLOCKED))
    addCircle(pen, pointOf(node), isLattice || nodes.length > MOST_NUMBERED_NODES ? 1.5 : 3.5);
  pen.fillStyle = colour;
  pen.fill();
  pen.fillStyle = Ink.dim;
  for (const node of nodes) markTerrain(pen, pointOf(node), terrain.factorOf(node));
  for (const node of nodes.length <= MOST_NUMBERED_NODES ? nodes : []) {
    const [x, y] = pointOf(node);
    pen.fillText(String(node), x + 7, y + 12);
  }
}
