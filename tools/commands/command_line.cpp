// Turns arguments into a subcommand's options, and its outcome into an exit code. CLI11 is slow to compile,
// so no other file includes it.
#include "tools/commands/command_line.h"

#include <charconv>
#include <cstdio>
#include <functional>
#include <limits>
#include <memory>

#include <CLI/CLI.hpp>

#include "tools/commands/commands.h"
#include "tools/terminal.h"

namespace gai::tools {
namespace {

using Action = std::function<Exit()>;

// CLI11 reads 010 as eight, wraps a negative unsigned and lets a NaN through its ranges, so this is stricter.
template <typename Number>
CLI::Option* add_number(CLI::App& command, const std::string& name, Number& value, Number low, Number high,
                        const std::string& wanted, const std::string& help) {
  const auto read = [=, &value](const std::string& text) {
    const char* end = text.data() + text.size();
    const auto [stop, failure] = std::from_chars(text.data(), end, value);
    if (failure != std::errc() || stop != end || !(value >= low && value <= high)) {
      throw CLI::ValidationError(name + " takes " + wanted + ", not `" + text + "`");
    }
  };
  return command.add_option_function<std::string>(name, read, help)->type_name("N");
}

CLI::Option* add_tier(CLI::App& command, gai_tier& tier) {
  const auto read = [&tier](const std::string& level) {
    tier = level == "0" ? GAI_TIER_UNOPTIMISED : GAI_TIER_OPTIMISED;
  };
  return command
      .add_option_function<std::string>("-O", read, "-O0 skips optimisation, which changes no result")
      ->check(CLI::IsMember({"0", "1", "2", "3"}).description(""))
      ->type_name("LEVEL");
}

template <typename Number>
bool read_limit(std::string_view text, std::string_view name, Number& limit) {
  if (!text.starts_with(name) || !text.substr(name.size()).starts_with('=')) return false;
  const char* end = text.data() + text.size();
  const auto [stop, failure] = std::from_chars(text.data() + name.size() + 1, end, limit);
  if (failure != std::errc() || stop != end || limit <= 0) {
    throw CLI::ValidationError("--limit " + std::string(name) + " takes a number from 1 to " +
                               std::to_string(std::numeric_limits<Number>::max()));
  }
  return true;
}

void add_limits(CLI::App& command, gai_limits& limits) {
  const std::string names =
      "memory_bytes, recursion_depth, cell_steps, host_steps, total_steps, cells, list_length, effects or "
      "signals";
  const auto read = [&limits, names](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) {
      const bool is_known =
          read_limit(text, "memory_bytes", limits.memory_bytes) ||
          read_limit(text, "recursion_depth", limits.recursion_depth) ||
          read_limit(text, "cell_steps", limits.cell_steps) ||
          read_limit(text, "host_steps", limits.host_steps) ||
          read_limit(text, "total_steps", limits.total_steps) || read_limit(text, "cells", limits.cells) ||
          read_limit(text, "list_length", limits.list_length) ||
          read_limit(text, "effects", limits.effects) || read_limit(text, "signals", limits.signals);
      if (!is_known) throw CLI::ValidationError("--limit takes NAME=N, where NAME is " + names);
    }
  };
  command.add_option_function<std::vector<std::string>>("--limit", read, "Change " + names + "; may repeat")
      ->allow_extra_args(false)
      ->type_name("NAME=N");
}

void add_confinement(CLI::App& command, std::string& folder) {
  command.add_option("--confine", folder, "Read no script, import or map outside this folder")
      ->check(CLI::Validator(CLI::ExistingDirectory).description(""))
      ->type_name("FOLDER");
}

void add_world_options(CLI::App& command, WorldOptions& options) {
  add_number<uint64_t>(command, "--seed", options.seed, 0, std::numeric_limits<uint64_t>::max(),
                       "a whole number from 0 up", "The seed of all random numbers (default: 0)");
  add_number<uint32_t>(command, "--threads", options.threads, 1, GAI_MAX_THREADS,
                       "a number from 1 to " + std::to_string(GAI_MAX_THREADS),
                       "Threads that run cells (default: one for each core)");
  add_tier(command, options.tier)
      ->each([&options](const std::string&) { options.is_tier_chosen = true; })
      ->description("-O0 never optimises, -O2 optimises before it starts; no result changes");
  add_limits(command, options.limits);
}

void add_dt(CLI::App& command, float& dt) {
  add_number<float>(command, "--dt", dt, 1e-6F, 1e9F, "seconds from 0.000001 to 1000000000",
                    "The length of an iteration (default: 0.1)")
      ->type_name("SECONDS");
}

void add_trace_options(CLI::App& command, TraceOptions& options) {
  CLI::Option* trace = command.add_option("--trace", options.page, "Record the run as a page for a browser")
                           ->type_name("FILE");
  command
      .add_option("--trace-cells", options.cells,
                  "Record only these types and cells, as in Guard,gate,Wolf#7")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("NAMES")
      ->needs(trace);
  const std::string iteration = "an iteration from 0 to 2147483647";
  add_number<int32_t>(command, "--trace-from", options.first, 0, INT32_MAX, iteration,
                      "The first iteration to record")
      ->needs(trace);
  add_number<int32_t>(command, "--trace-to", options.last, 0, INT32_MAX, iteration,
                      "The last iteration to record")
      ->needs(trace);
  add_number<uint32_t>(command, "--trace-size", options.megabytes, 1, GAI_TRACE_MOST_BYTES / 1'000'000,
                       "megabytes from 1 to " + std::to_string(GAI_TRACE_MOST_BYTES / 1'000'000),
                       "The most that the page may take (default: " + std::to_string(options.megabytes) + ")")
      ->type_name("MB")
      ->needs(trace);
}

void add_logs(CLI::App& command, std::vector<std::string>& logs) {
  command.add_option("--log", logs, "Log the brains' switches, or the planner's searches; may repeat")
      ->allow_extra_args(false)
      ->delimiter(',')
      ->check(CLI::IsMember({"brain", "planner"}).description(""))
      ->type_name("brain|planner");
}

void check_file_options(CLI::App& command, std::initializer_list<const char*> names,
                        const TraceOptions& trace) {
  for (const char* name : names) {
    if (command.count(name) > 0 && command[name]->as<std::string>().empty()) {
      throw UsageError(std::string(name) + " takes the name of a file");
    }
  }
  if (trace.first > trace.last) throw UsageError("--trace-from is after --trace-to");
}

CLI::Option* add_serve_options(CLI::App& command, ServeOptions& options, const std::string& help) {
  CLI::Option* serve = command.add_flag("--serve", options.is_wanted, help);
  add_number<uint32_t>(command, "--port", options.port, 0, UINT16_MAX, "a port from 0 to 65535",
                       "The inspector's port (default: any that is free)");
  command.get_option("--port")->needs(serve);
  return serve;
}

void add_paths(CLI::App& command, std::vector<std::string>& paths) {
  command.add_option("PATH", paths, "Scripts, or folders to search for them")->required()->type_name("");
}

Action describe_run(CLI::App& command) {
  const auto options = std::make_shared<RunOptions>();
  command.add_option("FILE", options->file, "A script, or a library from `gai build`")
      ->required()
      ->type_name("");
  add_number<int32_t>(command, "--steps", options->steps, 0, std::numeric_limits<int32_t>::max(),
                      "a number from 0 to 2147483647", "Iterations to run; 0 only sets up (default: 100)");
  add_dt(command, options->dt);
  add_world_options(command, options->world);
  add_confinement(command, options->folder);
  add_number<int32_t>(command, "--decisions", options->decisions, 1, std::numeric_limits<int32_t>::max(),
                      "a number from 1 to 2147483647",
                      "Cells that may decide in one iteration (default: all)");
  add_number<int64_t>(
      command, "--planning", options->planning, 0, std::numeric_limits<int64_t>::max(),
      "a number that is not negative",
      "Work that planning may do in one iteration; 0 is no limit (default: 1000000, about 4 ms)");
  add_logs(command, options->logs);
  command.add_option("--eval", options->evals, "Print this expression at the end, not the world; may repeat")
      ->allow_extra_args(false)
      ->type_name("EXPR");
  command.add_flag("--hash", options->hash, "Print a digest of the whole state, not the world");
  command.add_flag("--events", options->events, "Print each event that the script emits");
  command.add_flag("--json", options->json, "Print everything as one JSON object");
  command.add_option("--symbol", options->symbol, "The name that the library was built with")
      ->type_name("NAME");
  command.add_option("--load", options->load, "Go on from this save, in place of the script's setup")
      ->type_name("FILE");
  command.add_option("--save", options->save, "Save the world after the last iteration")->type_name("FILE");
  command.add_option("--save-replay", options->replay, "Write a replay of the run, for `gai replay`")
      ->type_name("FILE");
  add_trace_options(command, options->trace);
  command.add_flag("--watch", options->watch, "Run in real time until Ctrl-C, and reload at each edit");
  CLI::Option* serve =
      add_serve_options(command, options->serve, "As --watch, with the inspector in a browser");
  command.add_flag("--paused", options->serve.is_paused, "Take no step until the inspector asks")
      ->needs(serve);
  command
      .add_flag("--profile", options->profile, "Time the steps on one thread, and tell their serial share")
      ->excludes("--threads", "--watch", "--serve");
  return [options, &command] {
    check_file_options(command, {"--load", "--save", "--save-replay", "--trace"}, options->trace);
    options->world.is_tier_chosen |= options->profile;
    options->watch |= options->serve.is_wanted;
    if (options->watch && command.count("--steps") == 0) options->steps = std::numeric_limits<int32_t>::max();
    return run_command(*options);
  };
}

Action describe_replay(CLI::App& command) {
  const auto options = std::make_shared<ReplayOptions>();
  command.add_option("FILE", options->file, "A script, or a library from `gai build`")
      ->required()
      ->type_name("");
  command.add_option("REPLAY", options->replay, "From a game, or from `gai run --save-replay`")
      ->required()
      ->type_name("");
  command
      .add_option("--old", options->old_file, "The script or library that the game ran, to compare FILE with")
      ->type_name("FILE");
  add_number<int32_t>(command, "--until", options->until, 0, INT32_MAX, "an iteration from 0 to 2147483647",
                      "Stop before this iteration (default: play all)");
  add_world_options(command, options->world);
  command.remove_option(command.get_option("--seed"));
  add_confinement(command, options->folder);
  add_number<int64_t>(command, "--planning", options->planning, 0, std::numeric_limits<int64_t>::max(),
                      "a number that is not negative",
                      "The largest planning budget that the replay may set; 0 is any (default: 100000000)");
  add_logs(command, options->logs);
  command.add_flag("--hash", options->hash, "Print a digest of the whole state at the end");
  command.add_flag("--events", options->events, "Print each event that the script emits");
  command.add_option("--symbol", options->symbol, "The name that the library was built with")
      ->type_name("NAME");
  command.add_option("--save", options->save, "Save the world where the replay stops")->type_name("FILE");
  add_trace_options(command, options->trace);
  return [options, &command] {
    check_file_options(command, {"--old", "--save", "--trace"}, options->trace);
    return replay_command(*options);
  };
}

Action describe_repl(CLI::App& command) {
  const auto options = std::make_shared<ReplOptions>();
  command.add_option("FILE", options->file, "A script; without one, the world starts empty")->type_name("");
  add_world_options(command, options->world);
  add_confinement(command, options->folder);
  add_serve_options(command, options->serve, "Show the world in the inspector, in a browser");
  command.footer("`:help` at the prompt lists its commands.");
  return [options] { return repl_command(*options); };
}

Action describe_test(CLI::App& command) {
  const auto options = std::make_shared<TestOptions>();
  add_paths(command, options->paths);
  add_world_options(command, options->world);
  add_confinement(command, options->folder);
  command.add_option("--filter", options->filter, "Run only the tests whose name contains this");
  command.add_option("--junit", options->junit, "Also write the results as JUnit XML")->type_name("FILE");
  return [options] { return test_command(*options); };
}

Action describe_explore(CLI::App& command) {
  struct Given {
    ExploreOptions options;
    int32_t runs = 0;
    int32_t steps = 0;
  };
  const auto given = std::make_shared<Given>();
  ExploreOptions& options = given->options;
  const std::string count = "a number from 1 to 2147483647";
  command.add_option("FILE", options.file, "A script")->required()->type_name("");
  add_number<double>(command, "--seconds", *options.seconds, 0.01, 1e7, "seconds from 0.01 to 10000000",
                     "How long to search (default: 10)");
  add_number<int32_t>(command, "--runs", given->runs, 1, INT32_MAX, count,
                      "Play so many runs, however long they take");
  add_number<int32_t>(command, "--steps", given->steps, 1, INT32_MAX, count,
                      "Iterations in a run (default: 1000, and now and then 10000)");
  add_dt(command, options.dt);
  add_world_options(command, options.world);
  command.get_option("--seed")->description("The first run's seed (default: 0)");
  command.get_option("--threads")->description("Runs to play at once (default: one for each core)");
  add_confinement(command, options.folder);
  return [given, &command] {
    ExploreOptions& chosen = given->options;
    if (chosen.world.seed > INT32_MAX) throw UsageError("--seed takes a number from 0 to 2147483647 here");
    chosen.limits = command["--limit"]->results();
    if (given->runs > 0) chosen.runs = given->runs;
    if (given->steps > 0) chosen.steps = given->steps;
    if (chosen.runs && command.count("--seconds") == 0) chosen.seconds.reset();
    return explore_command(chosen);
  };
}

Action describe_check(CLI::App& command) {
  const auto options = std::make_shared<CheckOptions>();
  add_paths(command, options->paths);
  const auto read_emit = [options](const std::string& form) {
    options->emit = form == "ir"     ? GAI_ARTIFACT_IR
                    : form == "llvm" ? GAI_ARTIFACT_LLVM
                                     : GAI_ARTIFACT_ASSEMBLY;
  };
  CLI::Option* emit =
      command.add_option_function<std::string>("--emit", read_emit, "Print the code for this CPU")
          ->check(CLI::IsMember({"ir", "llvm", "asm"}).description(""))
          ->type_name("ir|llvm|asm");
  add_tier(command, options->tier);
  add_confinement(command, options->folder);
  command.add_flag("--json", options->json, "Print the diagnostics as a JSON array")->excludes(emit);
  return [options] { return check_command(*options); };
}

// A flag that may name its file.
void add_companion(CLI::App& command, const char* flag, std::optional<std::string>& path, const char* help) {
  command.add_option_function<std::string>(
             flag, [&path](const std::string& given) { path = given; }, help)
      ->expected(0, 1)
      ->type_name("[FILE]");
}

Action describe_build(CLI::App& command) {
  const auto options = std::make_shared<BuildOptions>();
  command.add_option("FILE", options->file, "A script")->required()->type_name("");
  command
      .add_option("-o,--output", options->output,
                  "An object (.o, .obj) or a library (.so, .dylib, .dll, .wasm)")
      ->required()
      ->type_name("OUT");
  add_companion(command, "--header", options->header, "Also write a typed C header (default: beside OUT)");
  add_companion(command, "--csharp", options->csharp, "Also write typed C# (default: beside OUT)");
  CLI::Option* depfile = command
                             .add_option("--depfile", options->depfile,
                                         "Also write the files that were read, as a rule for Make")
                             ->type_name("FILE");
  const auto read_syntax = [options](const std::string& name) {
    options->depfile_syntax = name == "make" ? DepfileSyntax::Make : DepfileSyntax::Ninja;
  };
  command
      .add_option_function<std::string>("--depfile-syntax", read_syntax,
                                        "For paths with = or %; CMake reads ninja (default: what both read)")
      ->check(CLI::IsMember({"make", "ninja"}).description(""))
      ->type_name("make|ninja")
      ->needs(depfile);
  command.add_option("--target", options->target, "Such as aarch64-linux-gnu (default: this system)")
      ->type_name("TRIPLE");
  command.add_option("--cpu", options->cpu, "Such as x86-64-v3 or native (default: a portable one)")
      ->type_name("NAME");
  command.add_option("--symbol", options->symbol, "The exported name, and the header's prefix")
      ->type_name("NAME");
  command.add_flag("--watch", options->watch, "Build again after each edit, until Ctrl-C")
      ->excludes("--depfile");
  add_tier(command, options->tier);
  add_confinement(command, options->folder);
  return [options] { return build_command(*options); };
}

Action describe_fmt(CLI::App& command) {
  const auto options = std::make_shared<FmtOptions>();
  add_paths(command, options->paths);
  command.add_flag("--check", options->check,
                   "Change nothing; list the files that would change, and fail if any");
  command.footer("The path `-` reads stdin and writes stdout.");
  return [options] { return fmt_command(*options); };
}

Action describe_graph(CLI::App& command) {
  const auto options = std::make_shared<GraphOptions>();
  command.add_option("FILE", options->file, "A script")->required()->type_name("");
  command.add_flag("--lazy", options->lazy, "Draw only what lazy vals and results depend on");
  command.add_flag("--brain", options->brain, "Draw only goals, choices, work and actions");
  command.add_option("--cell", options->cell, "Keep to one cell type or behaviour")->type_name("TYPE");
  return [options] { return graph_command(*options); };
}

Action describe_lsp(CLI::App& command) {
  command.add_flag("--stdio")->description("Changes nothing; some editors pass it");
  command.add_option("--clientProcessId")
      ->description("The same: the server ends when its input does")
      ->type_name("PID");
  return lsp_command;
}

struct Subcommand {
  const char* name;
  const char* summary;
  Action (*describe)(CLI::App& command);
};

constexpr Subcommand kSubcommands[] = {
    {"run", "Run a script and show its world", describe_run},
    {"replay", "Play what a game did to a world, without the game", describe_replay},
    {"repl", "Try code on a live world", describe_repl},
    {"test", "Run the tests in scripts", describe_test},
    {"explore", "Play many seeds, and look for broken rules and faults", describe_explore},
    {"check", "Report the errors in scripts", describe_check},
    {"build", "Compile a script ahead of time, for a game to ship", describe_build},
    {"fmt", "Rewrite scripts in the one style", describe_fmt},
    {"graph", "Write Graphviz for a script's lazy vals and brains", describe_graph},
    {"lsp", "Serve an editor over stdin and stdout", describe_lsp},
};

Exit parse_and_run(int argc, const char* const* argv) {
  CLI::App app("GAI, a declarative language for game AI", "gai");
  app.set_version_flag("--version", "gai " GAI_VERSION);
  app.require_subcommand(0, 1);
  Action chosen;
  for (const Subcommand& subcommand : kSubcommands) {
    CLI::App& command = *app.add_subcommand(subcommand.name, subcommand.summary);
    command.callback([&chosen, action = subcommand.describe(command)] { chosen = action; });
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return Exit::Fine;
  } catch (const CLI::ParseError& error) {
    if (app.get_subcommands().empty() && argc > 1 && *argv[1] != '-') {
      throw UsageError(std::string("there is no command `") + argv[1] + "`");
    }
    throw UsageError(error.what());
  }
  if (chosen) return chosen();
  write_err(app.help());
  return Exit::WrongUsage;
}

}  // namespace

int run_command_line(int argc, const char* const* argv) {
  Exit exit = Exit::Failed;
  try {
    exit = parse_and_run(argc, argv);
    finish_output();
  } catch (const UsageError& error) {
    report_error(error.what());
    write_err("`gai --help` and `gai COMMAND --help` show the usage.\n");
    exit = Exit::WrongUsage;
  } catch (const std::bad_alloc&) {
    report_error("out of memory");
    exit = Exit::Failed;
  } catch (const std::exception& error) {
    report_error(error.what());
    exit = Exit::Failed;
  }
  return static_cast<int>(exit);
}

}  // namespace gai::tools
