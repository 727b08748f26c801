// The page: input, and a loop that steps the game at a fixed rate.
import { loadModule } from "gai-runtime";
import { Game, STEP_SECONDS } from "./game.js";
import { draw, TILE_PIXELS } from "./view.js";

/** @type {(id: string) => any} */
const element = (id) => document.getElementById(id);
/** @type {[HTMLCanvasElement, HTMLElement, HTMLElement]} */
const [canvas, status, reasons] = [element("map"), element("status"), element("reasons")];
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

/** @type {Record<string, [number, number]>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const MOST_STEPS_A_FRAME = 5; // A tab that was hidden does not race to catch up.

const module = await loadModule("stealth.wasm").catch((error) => {
  status.textContent = `The game cannot start: ${error.message}`;
  throw error;
});
let game = new Game(module);
/** @type {import("gai-runtime").Cell | undefined} */
let selected;
let steppedUntil = performance.now();
[canvas.width, canvas.height] = [game.size.x * TILE_PIXELS, game.size.y * TILE_PIXELS];

/** @param {MouseEvent} event */
function placeUnder(event) {
  const scale = game.size.x / canvas.clientWidth;
  return { x: event.offsetX * scale - 0.5, y: event.offsetY * scale - 0.5 };
}

canvas.addEventListener("click", (event) => {
  const guard = game.guardAt(placeUnder(event));
  if (guard) selected = guard;
  else game.order("go_to", placeUnder(event));
});

canvas.addEventListener("contextmenu", (event) => {
  event.preventDefault();
  game.order("throw_stone", placeUnder(event));
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  if (key === "c") game.toggleCrouch();
  if (key === "g") selected = game.guards[game.guards.findIndex((guard) => guard === selected) + 1];
  if (key === "r") {
    game.world.destroy();
    game = new Game(module);
  }
  const direction = DIRECTIONS[event.key];
  if (!direction) return;
  event.preventDefault();
  const { x, y } = game.placeOf(game.player);
  game.order("go_to", { x: Math.round(x) + direction[0], y: Math.round(y) + direction[1] });
});

/** @type {(target: HTMLElement, text: string) => void} */
const show = (target, text) => void (target.textContent === text || (target.textContent = text));

/** @param {number} now */
function frame(now) {
  const stepMs = 1000 * STEP_SECONDS;
  steppedUntil = Math.max(steppedUntil, now - MOST_STEPS_A_FRAME * stepMs);
  for (; steppedUntil + stepMs <= now; steppedUntil += stepMs) if (!game.outcome) game.step();
  draw(pen, game, selected);
  const { x, y } = game.placeOf(game.player);
  const health = Math.ceil(game.world.get(game.player, "health"));
  show(
    status,
    game.outcome ? `${game.outcome} Press R.` : `Health ${health}, at ${Math.round(x)}, ${Math.round(y)}`,
  );
  show(reasons, selected ? game.world.explain(selected) : "");
  requestAnimationFrame(frame);
}
requestAnimationFrame(frame);
