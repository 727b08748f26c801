// The inspector: reads the recording in the page, and starts the views.
import { Axis } from "./axis.js";
import { colourOf } from "./colours.js";
import { startDetails } from "./details.js";
import { byId } from "./dom.js";
import { formatCount } from "./format.js";
import { Lanes } from "./lanes.js";
import { MapView } from "./map.js";
import { startPlots } from "./plots.js";
import { startProfile } from "./profile.js";
import { Recording, fromBase64 } from "./recording.js";
import { Run } from "./run.js";
import { Session } from "./session.js";
import { startSource } from "./source.js";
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

/**
 * Keeps the cell and the iteration in the address, so that they outlast a refresh and can be passed on.
 * @param {Session} session
 */
function followAddress(session) {
  const { run } = session;
  const read = () => {
    const wanted = new URLSearchParams(location.hash.slice(1));
    session.seek(run.frameOf(Number(wanted.get("iteration"))));
    const name =
      wanted.get("cell") ??
      run.cells.find((cell) => cell.type.hasBrain && cell.subject.isIn(session.frame))?.name;
    session.select(run.cellNamed(name ?? "", session.frame));
  };
  read();
  addEventListener("hashchange", read);
  let timer = 0;
  session.watch(["frame", "cell"], () => {
    clearTimeout(timer);
    // Browsers limit how often the address may change.
    timer = setTimeout(() => {
      const place = new URLSearchParams({
        iteration: String(run.iterationAt(session.frame)),
        cell: session.cell?.name ?? "",
      });
      history.replaceState(null, "", `#${place}`);
    }, 400);
  });
}

/**
 * @param {Session} session
 * @param {{ transport: Transport, lanes: Lanes, map: MapView }} views
 */
function listenToKeys(session, { transport, lanes, map }) {
  addEventListener("keydown", (event) => {
    const { target, key } = event;
    const isTyping =
      target instanceof HTMLSelectElement || (target instanceof HTMLInputElement && target.type === "search");
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    if (key === " " && target instanceof HTMLInputElement && target.type === "checkbox") return;
    const stride = event.shiftKey ? 10 : 1;
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      " ": () => transport.toggle(),
      ArrowLeft: () => transport.goTo(session.frame - stride),
      ArrowRight: () => transport.goTo(session.frame + stride),
      Home: () => transport.goTo(0),
      End: () => transport.goTo(session.run.lastFrame),
      p: () => transport.goToEvent(-1),
      n: () => transport.goToEvent(1),
      ArrowUp: () => lanes.selectNeighbour(-1),
      ArrowDown: () => lanes.selectNeighbour(1),
      f: () => map.fit(),
      "/": () => byId("filter", HTMLInputElement).select(),
      Escape: () => (session.source ? session.showSource(null) : session.select(null)),
    };
    if (!actions[key]) return;
    event.preventDefault();
    actions[key]();
  });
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
