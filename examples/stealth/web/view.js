// Draws the compound. One unit of the canvas's transform is a tile, and a tile's middle is its position.
import { TILE } from "./game.js";

/** @typedef {import("./game.js").Game} Game */
/** @typedef {import("./game.js").Point} Point */
/** @typedef {import("gai-runtime").Cell} Cell */

export const TILE_PIXELS = 22;
const TILE_COLOURS = {
  [TILE.floor]: "#262b33",
  [TILE.wall]: "#69727f",
  [TILE.crate]: "#8a6a3f",
  [TILE.gravel]: "#403d36",
};

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Game} game
 * @param {Cell | undefined} selected
 */
export function draw(pen, game, selected) {
  pen.setTransform(TILE_PIXELS, 0, 0, TILE_PIXELS, TILE_PIXELS / 2, TILE_PIXELS / 2);
  for (const tile of game.tiles) {
    pen.fillStyle = tile === game.exit ? "#3fb950" : (TILE_COLOURS[tile.id] ?? "#14171c");
    pen.fillRect(tile.x - 0.5, tile.y - 0.5, 1, 1);
  }
  for (const guard of game.guards) drawGuard(pen, game, guard, guard === selected);
  disc(pen, game.placeOf(game.player), game.world.get(game.player, "is_crouching") ? 0.25 : 0.4, "#58a6ff");
  pen.strokeStyle = "#ffe08a";
  pen.lineWidth = 0.08;
  for (const { from, to } of game.shots) pen.stroke(new Path2D(`M${from.x} ${from.y}L${to.x} ${to.y}`));

  pen.resetTransform();
  pen.font = "13px system-ui";
  pen.textAlign = "center";
  pen.fillStyle = "#ffffff";
  for (const [guard, { line }] of game.barks) {
    const { x, y } = game.placeOf(guard);
    pen.fillText(line, (x + 0.5) * TILE_PIXELS, y * TILE_PIXELS - 4);
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Game} game
 * @param {Cell} guard
 * @param {boolean} isSelected
 */
function drawGuard(pen, game, guard, isSelected) {
  const [place, facing, range, angle, foe, clue] = [
    "pos",
    "facing",
    "view_range",
    "view_angle",
    "foe",
    "clue",
  ].map((member) => game.world.get(guard, member));
  const heading = Math.atan2(facing.y, facing.x);
  const colour = foe ? "#f85149" : clue ? "#e3b341" : "#c9d1d9";
  // The cone shows where the guard looks. Walls still block its sight.
  pen.fillStyle = colour + "14";
  pen.beginPath();
  pen.moveTo(place.x, place.y);
  pen.arc(place.x, place.y, range, heading - angle / 2, heading + angle / 2);
  pen.fill();
  if (isSelected) disc(pen, place, 0.6, "#a371f7");
  disc(pen, place, 0.4, colour);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Point} centre
 * @param {number} radius
 * @param {string} colour
 */
function disc(pen, centre, radius, colour) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(centre.x, centre.y, radius, 0, 2 * Math.PI);
  pen.fill();
}
