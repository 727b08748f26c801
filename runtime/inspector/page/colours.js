// The colours of the canvases. A name keeps its colour throughout the page.
import { remember } from "./recording.js";

export const Ink = {
  ground: "#11141a",
  grid: "#1b2029",
  tile: "#222834",
  edge: "#465063",
  idle: "#5c6678",
  dim: "#8f9aad",
  text: "#dde3ee",
  accent: "#6cb2ff",
  highlight: "#1f2d40",
  claim: "#ffd479",
  route: "#7ee0c3",
  cone: "#f0e68c",
  signal: "#ffe9a8",
  send: "#d8b4ff",
  emit: "#9be8ff",
  fault: "#ff5d6c",
};

const PALETTE = [
  "#6cb2ff",
  "#f5a35c",
  "#6fd3a0",
  "#c79bf2",
  "#f2839e",
  "#e0d068",
  "#5fd0d8",
  "#a9c76b",
  "#97a0f7",
  "#d9a78b",
  "#e58fd8",
  "#9fc3c9",
];

/** @type {Map<string, string>} */
const COLOURS = new Map([["", Ink.idle]]);

/** @param {string} name */
export function colourOf(name) {
  return remember(COLOURS, name, () => PALETTE[(COLOURS.size - 1) % PALETTE.length]);
}

const RAMP = Array.from({ length: 24 }, (_, step) => `hsl(${250 - step * 8.5} 65% ${42 + step * 1.1}%)`);

/** @param {number} fraction from 0 to 1 */
export function rampColour(fraction) {
  return RAMP[Math.round(fraction * (RAMP.length - 1))] ?? Ink.idle;
}
