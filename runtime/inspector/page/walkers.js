// Draws where cells are going and what they look at, from the members that `std.walking` and `std.senses` declare.
import { Ink } from "./colours.js";
import { strokeWith } from "./scenery.js";

/** @import { Cell, CellType } from "./cells.js" */
/** @import { Point } from "./layout.js" */
/** @import { Scene } from "./scenery.js" */

const MOST_DRAWN_WALKERS = 200; // in a larger crowd, only the selected cell's route and cone are drawn

/**
 * The members that give a type a view cone, if it has them all.
 * @param {CellType} type
 */
export function sightOf({ pos, members }) {
  const find = (/** @type {string} */ path, /** @type {string} */ shape) =>
    members.find((member) => member.path === path && member.shape === shape);
  const [facing, range, angle] = [
    find("facing", "vector"),
    find("view_range", "float"),
    find("view_angle", "float"),
  ];
  return pos && facing && range && angle ? { facing, range, angle } : null;
}

/**
 * @param {Map<Cell, Point>} points
 * @param {Cell | null} selected
 * @param {(type: CellType) => unknown} isWanted
 */
function pickWalkers(points, selected, isWanted) {
  const all = [...points].filter(([cell]) => isWanted(cell.type));
  return all.length <= MOST_DRAWN_WALKERS ? all : all.filter(([cell]) => cell === selected);
}

/**
 * @param {Scene} scene
 * @param {Map<Cell, Point>} points
 * @param {Cell | null} selected
 */
export function drawRoutes({ pen, camera, layout, frame }, points, selected) {
  for (const [cell, point] of pickWalkers(points, selected, (type) => type.hasRoute)) {
    const corners = cell.route(frame).map((place) => camera.toScreen(layout.flatten(place)));
    const isSelected = cell === selected;
    const colour = isSelected ? Ink.route : `${Ink.route}77`;
    strokeWith(pen, { colour, width: isSelected ? 2 : 1, dash: [5, 3] }, () => {
      for (const corner of [point, ...corners]) pen.lineTo(...corner);
    });
    const end = corners.at(-1);
    pen.fillStyle = colour;
    if (end) pen.fillRect(end[0] - 2.5, end[1] - 2.5, 5, 5);
  }
}

/**
 * @param {Scene} scene
 * @param {Map<Cell, Point>} points
 * @param {Cell | null} selected
 */
export function drawCones({ pen, camera, layout, frame }, points, selected) {
  const sights = new Map(layout.run.types.map((type) => [type, sightOf(type)]));
  for (const [cell, point] of pickWalkers(points, selected, (type) => sights.get(type))) {
    const sight = sights.get(cell.type);
    if (!sight) continue;
    const [range, angle, x, y, z = 0] = [sight.range, sight.angle, ...sight.facing.parts].map(
      (part) => part.number?.(cell.subject, frame) ?? NaN,
    );
    if (!(range > 0 && angle > 0)) continue;
    const [across, down] = layout.flatten([x, y, z]);
    const heading = Math.atan2(down, across);
    const half = Math.min(angle / 2, Math.PI);
    strokeWith(pen, { colour: `${Ink.cone}${cell === selected ? "cc" : "44"}` }, () => {
      if (half < Math.PI) pen.moveTo(...point);
      pen.arc(...point, range * camera.scale, heading - half, heading + half);
      pen.closePath();
    });
    pen.fillStyle = `${Ink.cone}${cell === selected ? "26" : "10"}`;
    pen.fill();
  }
}
