// The inspector: reads the recording in the page, and starts the views.
import { followAddress } from "./address.js";
import { Axis } from "./axis.js";
import { colourOf } from "./colours.js";
import { startDetails } from "./details.js";
import { byId } from "./dom.js";
import { formatCount } from "./format.js";
import { listenToKeys } from "./keys.js";
import { Lanes } from "./lanes.js";
import { MapView } from "./map.js";
import { startPlots } from "./plots.js";
import { startProfile } from "./profile.js";
import { Recording, fromBase64 } from "./recording.js";
import { Run } from "./run.js";
import { Session } from "./session.js";
import { startSource } from "./source.js";
import { startSplitters } from "./splitters.js";
import { Transport } from "./transport.js";

/** @param {string} text */
export function showNotice(text) {
  Object.assign(byId("notice", HTMLElement), { textContent: text, hidden: text === "" });
}

/** @param {Recording} recording */
function describeGaps({ isCutShort, isThinned, iterations }) {
  const advice = "Record fewer cells or iterations, or allow a larger page.";
  if (isCutShort)
    return `The recording reached its size limit, and was cut short after ${formatCount(iterations, "iteration")}. ${advice}`;
  if (iterations === 0) return "No iteration was recorded. This is the world as it stood at the end.";
  return isThinned
    ? `To stay within its size limit, this recording explains only some decisions; all else is complete. ${advice}`
    : "";
}

/** @param {Recording} recording */
export function start(recording) {
  const run = new Run(recording);
  const session = new Session(run);
  document.title = `${run.title} – GAI inspector`;
  byId("title", HTMLElement).textContent = run.title || "inspector";
  // Colours go by the script's order, whatever is looked at first.
  for (const type of run.types) for (const option of type.options) colourOf(option.name);
  for (const type of run.types) if (!type.hasBrain) colourOf(type.name);

  followAddress(session);
  const axis = new Axis(session);
  listenToKeys(session, {
    transport: new Transport(session),
    lanes: new Lanes(session, axis),
    map: new MapView(session),
  });
  startDetails(session);
  startPlots(session, axis);
  startProfile(session);
  startSource(session);
  startSplitters();
  return session;
}

try {
  const holder = byId("recording", HTMLElement);
  // A live page has none, and live.js starts it.
  const recording = holder.hasChildNodes() && new Recording(fromBase64(holder.textContent ?? ""));
  holder.remove();
  if (recording) showNotice(describeGaps(recording));
  if (recording && recording.frames > 0) start(recording);
} catch (error) {
  showNotice(`This page cannot be shown: ${error instanceof Error ? error.message : error}`);
  throw error;
}
