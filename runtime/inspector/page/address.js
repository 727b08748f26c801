// Keeps the iteration, the cell and the plots in the address, so that they outlast a refresh and can be passed on.

/** @import { Session } from "./session.js" */

const ADDRESS_INTERVAL = 350; // milliseconds; Safari allows 100 changes in 30 seconds

/** @param {Session} session */
function readAddress(session) {
  const { run } = session;
  const wanted = new URLSearchParams(location.hash.slice(1));
  session.seek(run.frameOf(Number(wanted.get("iteration"))));
  const name =
    wanted.get("cell") ??
    run.cells.find((cell) => cell.type.hasBrain && cell.subject.isIn(session.frame))?.name;
  session.select(run.cellNamed(name ?? "", session.frame));
  session.showPlots([...new Set(wanted.getAll("plot"))]);
}

/** @param {Session} session */
function writeAddress({ run, frame, cell, plots }) {
  const place = new URLSearchParams([
    ["iteration", String(run.iterationAt(frame))],
    ["cell", cell?.name ?? ""],
    ...plots.map((key) => ["plot", key]),
  ]);
  history.replaceState(null, "", `#${String(place).replaceAll("%7C", "|")}`);
}

/** @param {Session} session */
export function followAddress(session) {
  readAddress(session);
  addEventListener("hashchange", () => readAddress(session));
  let isResting = false;
  let isStale = false;
  const update = () => {
    isStale = isResting;
    if (isResting) return;
    writeAddress(session);
    isResting = true;
    setTimeout(() => {
      isResting = false;
      if (isStale) update();
    }, ADDRESS_INTERVAL);
  };
  session.watch(["frame", "cell", "plots"], update);
}
