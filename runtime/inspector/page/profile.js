// Where the time goes, by cell type and phase, over the iterations in view.
import { byId, make, makeSwatch } from "./dom.js";
import { formatCount, formatDuration } from "./format.js";
import { livePanel } from "./panel.js";
import { CELL_COUNT_TRACK } from "./run.js";
import { plotButton } from "./widgets.js";

/** @import { Subject } from "./recording.js" */
/** @import { Session } from "./session.js" */

/** In the order of their tracks. */
const PHASES = [
  { name: "Placing on graphs", colour: "#9fc3c9" },
  { name: "Landing writes", colour: "#d9a78b" },
  { name: "Handlers", colour: "#e0d068" },
  { name: "Updates and results", colour: "#6fd3a0" },
  { name: "Brain", colour: "#6cb2ff" },
  { name: "Planning", colour: "#c79bf2" },
];
const FIRST_CELL_PHASE = 2;

/**
 * @param {Subject} subject
 * @param {number} track
 * @param {number} first
 * @param {number} end
 */
function meanOf(subject, track, first, end) {
  let sum = 0;
  for (let frame = Math.max(first, subject.first); frame < Math.min(end, subject.last + 1); ++frame)
    sum += subject.track(track).at(frame);
  return sum / (end - first);
}

/** @param {Session} session */
function showProfile(session) {
  const { run, span } = session;
  const first = Math.floor(span.first);
  const end = Math.min(Math.ceil(span.first + span.length), run.recording.iterations);
  if (end <= first) return [make("p", "dim", "No iteration is in view.")];

  const cellPhases = [...PHASES.keys()].slice(FIRST_CELL_PHASE);
  const rows = run.efforts
    .flatMap(({ subject, name }) =>
      name
        ? [{ subject, type: name, name, phases: cellPhases }]
        : PHASES.slice(0, FIRST_CELL_PHASE).map((phase, index) => ({
            subject,
            type: "",
            name: phase.name,
            phases: [index],
          })),
    )
    .map((row) => {
      const times = PHASES.map((_, phase) =>
        row.phases.includes(phase) ? meanOf(row.subject, phase, first, end) : 0,
      );
      return {
        ...row,
        times,
        total: times.reduce((a, b) => a + b),
        cells: meanOf(row.subject, CELL_COUNT_TRACK, first, end),
      };
    })
    .filter((row) => row.total > 0)
    .sort((a, b) => b.total - a.total);
  const whole = rows.reduce((sum, row) => sum + row.total, 0);

  const body = rows.map(({ type, name, phases, times, total, cells }) => {
    const bars = times.map((time, phase) => {
      const bar = makeSwatch(PHASES[phase].colour);
      bar.style.width = `${(100 * time) / rows[0].total}%`;
      return bar;
    });
    return make(
      "tr",
      "",
      make("th", "", name),
      make("td", "bars", make("div", "", ...bars)),
      make("td", "", `${Math.round((100 * total) / whole)}%`),
      ...cellPhases.map((phase) => make("td", "", times[phase] > 0 && formatDuration(times[phase]))),
      make("td", "", make("b", "", formatDuration(total))),
      make("td", "", cells > 0 && formatDuration(total / cells)),
      make("td", "", plotButton(session, "time", type, phases.join(""), name)),
    );
  });
  const headings = [
    "",
    "",
    "Share",
    ...cellPhases.map((phase) => make("span", "", makeSwatch(PHASES[phase].colour), PHASES[phase].name)),
    "Total",
    "Per cell",
    "",
  ];
  return [
    make("table", "", make("tr", "", ...headings.map((heading) => make("th", "", heading))), ...body),
    make(
      "p",
      "dim",
      `An iteration takes ${formatDuration(whole)}: the mean of the ${formatCount(end - first, "iteration")} in view, summed over threads, without the recorder's own time.`,
    ),
  ];
}

/** @param {Session} session */
export function startProfile(session) {
  const panel = byId("profile", HTMLElement);
  const redraw = session.watch(
    ["span", "plots"],
    livePanel(panel, () => showProfile(session)),
  );
  const tabs = [byId("timeline-tab", HTMLElement), byId("profile-tab", HTMLElement)];
  for (const tab of tabs) {
    tab.addEventListener("click", () => {
      for (const other of tabs) other.setAttribute("aria-selected", String(other === tab));
      panel.hidden = tab === tabs[0];
      byId("lanes", HTMLElement).hidden = !panel.hidden;
      redraw();
    });
  }
}
