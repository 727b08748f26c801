// The small parts that the panels share.
import { make, makeButton, makeSvg } from "./dom.js";
import { roundNumbersIn, shortenTitle } from "./format.js";
import { keyed } from "./panel.js";
import { seriesOf } from "./series.js";

/** @import { Child } from "./dom.js" */
/** @import { Site } from "./recording.js" */
/** @import { Session } from "./session.js" */

/**
 * @param {string} title
 * @param {Child} note
 * @param {Child[]} children
 */
export function makeSection(title, note, ...children) {
  const section = make(
    "section",
    title.toLowerCase().replaceAll(" ", "-"),
    make("h3", "", make("span", "", title), make("small", "", note)),
    ...children,
  );
  return keyed(title, section);
}

/**
 * Gives `makeSection` for a section that a cell has once for each channel. It names the channel if there are several.
 * @param {string} title
 * @param {string[]} channels
 * @param {number} channel
 * @returns {(note: Child, ...children: Child[]) => HTMLElement}
 */
export function channelSection(title, channels, channel) {
  return (note, ...children) => {
    const section = makeSection(title, note, ...children);
    if (channels.length > 1)
      section.querySelector("h3 > span")?.append(" ", make("span", "channel", channels[channel]));
    return keyed(`${title} ${channel}`, section);
  };
}

/**
 * The line of the script, which opens its file.
 * @param {Session} session
 * @param {Site | null} site
 */
export function sourceLine(session, site) {
  if (!site) return null;
  const text = site.lines[site.line - 1]?.trim().replace(/\s*\{$/, "");
  const place = `${site.file}:${site.line}`;
  if (text === undefined) return make("span", "line", place);
  return makeButton(
    "line",
    place,
    () => session.showSource(site),
    make("span", "number", String(site.line)),
    text,
  );
}

/**
 * The same in less room.
 * @param {Session} session
 * @param {Site | null} site
 */
export function sourceLink(session, site) {
  if (!site) return null;
  const text = site.lines[site.line - 1]?.trim();
  const link = makeButton(
    "place",
    `${site.file}:${site.line}\n${text ?? ""}`,
    () => session.showSource(site),
    `line ${site.line}`,
  );
  link.disabled = text === undefined;
  return link;
}

/**
 * @param {Session} session
 * @param {number} frame
 */
export function iterationLink(session, frame) {
  return makeButton(
    "link",
    "Go there",
    () => session.seek(frame),
    `iteration ${session.run.iterationAt(frame)}`,
  );
}

/**
 * A section's note on the frame that it is about.
 * @param {Session} session
 * @param {number} frame
 */
export function whenItWas(session, frame) {
  return frame === session.frame
    ? "in this iteration"
    : make("span", "", "in ", iterationLink(session, frame));
}

/**
 * @param {Session} session
 * @param {(string | number)[]} parts of the series' key
 */
export function plotButton(session, ...parts) {
  const key = parts.join("|");
  const icon = makeSvg("svg", { viewBox: "0 0 12 12" }, makeSvg("path", { d: "M1 9l3-5 3 4 4-6" }));
  const button = makeButton(
    "plot",
    `Plot ${seriesOf(session.run, key).label}`,
    () => session.togglePlot(key),
    icon,
  );
  button.setAttribute("aria-pressed", String(session.plots.includes(key)));
  return button;
}

/**
 * A value's text with its numbers rounded, in which each recorded cell can be clicked.
 * @param {Session} session
 * @param {string} text
 * @returns {Child[]}
 */
export function withCellLinks(session, text) {
  // Strings, tags, enum cases and the names of calls and fields are not cells, whatever they spell.
  const pieces = roundNumbersIn(text).split(
    /("(?:[^"\\]|\\.)*"?|(?<![\w#.])[A-Za-z_]\w*(?:#\d+)?(?![\w#(.]))/,
  );
  return pieces.map((piece, index) => {
    const isField = pieces[index + 1]?.startsWith(":") && !text.startsWith("[");
    const cell = index % 2 === 1 && !isField ? session.run.cellNamed(piece, session.frame) : null;
    return cell ? makeButton("link", `Select ${piece}`, () => session.select(cell), piece) : piece;
  });
}

/**
 * An option or an action with its bindings.
 * @param {Session} session
 * @param {string} title
 */
export function makeTitle(session, title) {
  const open = title.includes("(") ? title.indexOf("(") : title.length;
  return make(
    "span",
    "title",
    make("b", "", title.slice(0, open)),
    Object.assign(make("span", "bindings", ...withCellLinks(session, shortenTitle(title.slice(open)))), {
      title,
    }),
  );
}

/**
 * A sentence whose parts in backquotes are code.
 * @param {string} text
 */
export function withCode(text) {
  return text.split("`").map((piece, index) => (index % 2 === 1 ? make("code", "", piece) : piece));
}

/**
 * A button that shows or hides more, and stays as it was left while the panel is rebuilt.
 * @param {Session} session
 * @param {string} key
 * @param {Child} label
 */
export function foldButton(session, key, label) {
  const button = makeButton("fold", "", () => session.toggleFold(key), label);
  button.setAttribute("aria-expanded", String(session.unfolded.has(key)));
  return keyed(key, button);
}
