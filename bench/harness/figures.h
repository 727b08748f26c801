// The figures that are not races of a workload's sides. Each prints a table; with `tiny` it only shows
// that it works.
#pragma once

namespace gai::bench {

// Time and memory of a world against those of one a tenth of its size.
void report_scaling(bool tiny);
// The worst step of many planners, and the time to a plan.
void report_plans(bool tiny);
// Many walkers of std.walking, beside DetourCrowd.
void report_crowds(bool tiny);
// Two threads against one.
void report_threads(bool tiny);
// A frame of the standard library's guards, in towns of three sizes.
void report_guards(bool tiny);
// The median and the slowest steps, and the bytes for each cell.
void report_frames(bool tiny);
// From the command to the first optimised iteration.
void report_startup(bool tiny);
// How long snapshots, reloads and saves hold up the game.
void report_stalls(bool tiny);
// From an edit until it is live, and memory over many edits.
void report_reloads(bool tiny);
// What writing a replay adds to a frame.
void report_replays(bool tiny);
// From a line at the prompt to its answer.
void report_repl(bool tiny);
// How far the language server lags behind typing.
void report_editor(bool tiny);
// What serving the inspector and drawing cost while nobody looks.
void report_live(bool tiny);

}  // namespace gai::bench
