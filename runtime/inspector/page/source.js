// A file of the script, opened over the map at one of its lines.
import { byId, make } from "./dom.js";
import { rememberFocus } from "./panel.js";

/** @import { Session } from "./session.js" */

const LINES_AROUND = 1000;

/** @param {string} line */
function highlight(line) {
  return line.split(/("(?:[^"\\]|\\.)*"|\/\/.*)/).map((piece, index) => {
    if (index % 2 === 0) return piece;
    return make("span", piece.startsWith('"') ? "string" : "dim", piece);
  });
}

/** @param {Session} session */
export function startSource(session) {
  const text = byId("source-text", HTMLElement);
  byId("close-source", HTMLElement).addEventListener("click", () => session.showSource(null));
  const pane = byId("source", HTMLElement);
  /** @type {(() => unknown) | null} Gives the focus back to the link that opened it. */
  let returnFocus = null;
  session.watch(["source"], () => {
    const site = session.source;
    const focused = document.activeElement;
    const panel = focused?.closest(".pane, #heading");
    if (site && focused instanceof HTMLElement && panel instanceof HTMLElement)
      returnFocus = rememberFocus(panel, focused);
    if (!site && pane.contains(focused)) returnFocus?.();
    pane.hidden = !site;
    byId("map-view", HTMLElement).inert = Boolean(site);
    if (!site) return;
    byId("source-name", HTMLElement).textContent = `${site.file}:${site.line}`;
    const first = Math.max(site.line - LINES_AROUND, 1);
    const rows = site.lines
      .slice(first - 1, site.line + LINES_AROUND)
      .map((line, index) =>
        make(
          "div",
          first + index === site.line ? "marked" : "",
          make("span", "number", String(first + index)),
          ...highlight(line),
        ),
      );
    text.replaceChildren(...rows);
    text.scrollTop = rows[site.line - first].offsetTop - text.clientHeight / 2;
    text.scrollLeft = 0;
    text.focus();
  });
}
