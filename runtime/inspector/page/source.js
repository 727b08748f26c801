// A file of the script, opened over the map at one of its lines.
import { byId, make } from "./dom.js";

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
  session.watch(["source"], () => {
    const site = session.source;
    byId("source", HTMLElement).hidden = !site;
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
  });
}
