// Talks to the game. See runtime/live/session.h for the requests, and view.cpp for the answers.
import { forgetEventMarks } from "./cells.js";
import { Recording } from "./recording.js";
import { Run } from "./run.js";

/**
 * @typedef {{ input: string, relation: string, value: string, present: string }} TippingPoint
 *
 * @typedef {object} View the world as it is now
 * @property {number} version
 * @property {number} generation of the recording; only within one do blobs keep their numbers
 * @property {number} iteration the next to run
 * @property {boolean} isPaused
 * @property {string} message
 * @property {{ cell: string, text: string } | null} hit
 * @property {{ id: number, title: string, problem: string }[]} breakpoints
 * @property {string[]} startable the options and actions
 * @property {string} cell that the rest is about; "" for the world
 * @property {{ name: string, type: string, text: string, isLazy: boolean, hasFault: boolean }[]} variables
 * @property {{ name: string, parameters: string }[]} signals
 * @property {{ option: string, changes: TippingPoint[] }[]} [losers] during a pause
 * @property {boolean} [isSearching] for more of their changes
 */

const NOT_TAKEN = 204;
const FORBIDDEN = 403; // by another run on the same port
const GONE = 410;

export class GameEnded extends Error {}

/**
 * Gives null if the game has not taken the request, and throws its message if it has refused it.
 * @param {Record<string, string>} fields
 */
async function sendRequest(fields) {
  const response = await fetch("request", { method: "POST", body: new URLSearchParams(fields) }).catch(
    () => null,
  );
  if (!response || response.status === GONE || response.status === FORBIDDEN)
    throw new GameEnded("The game has stopped.");
  if (!response.ok) throw new Error(await response.text());
  return response.status === NOT_TAKEN ? null : new Uint8Array(await response.arrayBuffer());
}

/** @param {Record<string, string>} fields */
export async function sendCommand(fields) {
  if (!(await sendRequest(fields)))
    throw new Error("The game did not answer in time, so nothing has changed.");
}

/**
 * Waits until the world differs from a version. Gives null if it has not for a while.
 * @param {number} seen
 * @param {string} cell
 * @param {boolean} wantsRecording
 */
export async function fetchView(seen, cell, wantsRecording) {
  const bytes = await sendRequest({
    do: "view",
    seen: String(seen),
    cell,
    recording: wantsRecording ? "1" : "",
  });
  if (!bytes) return null;
  const end = bytes.indexOf("\n".charCodeAt(0));
  /** @type {View} */
  const view = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  return { view, recording: wantsRecording ? new Recording(bytes.subarray(end + 1)) : null };
}

/**
 * Puts a later recording into a run, which stays the same object, as the views hold on to it.
 * @param {Run} run
 * @param {Recording} later
 * @param {boolean} isSameGeneration
 */
export function continueRun(run, later, isSameGeneration) {
  const shapes = new Map(isSameGeneration ? run.graphs.map((graph) => [graph.name, graph.shapes]) : []);
  Object.assign(run, new Run(later));
  if (!isSameGeneration) forgetEventMarks();
  // The shape of a large map is slow to decode.
  for (const graph of run.graphs) graph.shapes = shapes.get(graph.name) ?? graph.shapes;
}
