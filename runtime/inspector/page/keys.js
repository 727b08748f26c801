// The keys that work anywhere, and the list of all keys. A control that has the focus keeps those that it uses itself.
import { byId } from "./dom.js";

/** @import { Lanes } from "./lanes.js" */
/** @import { MapView } from "./map.js" */
/** @import { Session } from "./session.js" */
/** @import { Transport } from "./transport.js" */

/** The keys that the browser is left to handle, for a focus that matches each selector. */
const BROWSERS_KEYS = /** @type {const} */ ([
  ['dialog, dialog *, select, textarea, input:not([type="range"], [type="checkbox"])', /./],
  ['button, [type="checkbox"]', /^ $/],
  ["#source-text", /^(Arrow\w+|Home|End)$/],
  [".pane, .pane *", /^Arrow(Up|Down)$/],
]);

/** @param {KeyboardEvent} event */
export function isForControl({ target, key, defaultPrevented }) {
  return (
    defaultPrevented ||
    BROWSERS_KEYS.some(
      ([selector, keys]) => target instanceof Element && target.matches(selector) && keys.test(key),
    )
  );
}

/**
 * @param {Session} session
 * @param {{ transport: Transport, lanes: Lanes, map: MapView }} views
 */
export function listenToKeys(session, { transport, lanes, map }) {
  const showKeys = () => byId("keys", HTMLDialogElement).showModal();
  byId("show-keys", HTMLElement).addEventListener("click", showKeys);
  const focus = (/** @type {string[]} */ ...ids) =>
    ids
      .map((id) => byId(id, HTMLElement))
      .find((element) => element.offsetParent)
      ?.focus();
  const zoomTime = (/** @type {number} */ factor) => session.zoomSpan(factor, session.frame + 0.5);

  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || isForControl(event)) return;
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
      "+": () => zoomTime(2),
      "=": () => zoomTime(2),
      "-": () => zoomTime(0.5),
      f: () => map.fit(),
      m: () => focus("source-text", "map"),
      t: () => focus("lanes", "profile"),
      d: () => focus("decisions", "state"),
      v: () => focus("state"),
      "/": () => byId("filter", HTMLInputElement).select(),
      "?": showKeys,
      Escape: () => (session.source ? session.showSource(null) : session.select(null)),
    };
    const action = actions[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  });
}
