// `gai replay`: plays a game's replay under a script, and says whether it went as in the game.
#include <algorithm>
#include <filesystem>
#include <fstream>
#include <system_error>

#include <fmt/format.h>

#include "tools/commands/commands.h"
#include "tools/files.h"
#include "tools/outputs.h"
#include "tools/replay/comparison.h"
#include "tools/replay/scripts.h"
#include "tools/replay/standalone_save.h"
#include "tools/script.h"
#include "tools/terminal.h"
#include "tools/trace.h"
#include "tools/world_view.h"

namespace gai::tools {
namespace {

replay::Source replay_file(const std::string& path) {
  std::error_code failure;
  const std::filesystem::file_status status = std::filesystem::status(path, failure);
  if (failure) throw std::runtime_error(failure.message());
  // It is read more than once, and a pipe or a device may never end.
  if (!std::filesystem::is_regular_file(status)) throw std::runtime_error("it is not a plain file");
  return [path] {
    auto stream = std::make_unique<std::ifstream>(path, std::ios::binary);
    if (!*stream) throw std::runtime_error(std::generic_category().message(errno));
    return stream;
  };
}

// A script or a built library that the command line names.
struct NamedScript {
  std::optional<Program> program;
  std::optional<Module> module;  // nothing if it has errors
};

std::vector<Argument> outputs_of(const ReplayOptions& options) {
  return {{"--save", options.save}, {"--trace", options.trace.page}};
}

NamedScript load_named_script(const std::string& path, const ReplayOptions& options) {
  if (is_library(path)) {
    if (!options.folder.empty())
      throw UsageError("--confine needs the script, as a built library is native code and can do anything");
    return {std::nullopt, Module::from_library(path.c_str(), options.symbol.c_str())};
  }
  NamedScript script{read_script(path, options.folder, Tests::LeaveOut), std::nullopt};
  check_outputs_against(script.program->get(), outputs_of(options));
  if (report_diagnostics(*script.program)) script.module = script.program->jit(options.world.tier);
  return script;
}

std::string indented(std::string_view lines) {
  std::string text;
  for (const char letter : lines) text.append(text.empty() || text.back() == '\n' ? "    " : "") += letter;
  return text;
}

// Any text may hold a part of the file, so all goes through `printable`.
class Replay {
 public:
  Replay(const ReplayOptions& options, NamedScript& script, gai_module* old_module)
      : options_(options),
        script_(script),
        old_module_(old_module),
        jobs_(options.world.threads),
        source_(replay_file(options.replay)),
        outline_(replay::outline_of(source_, options.world.limits.memory_bytes, module().script.get())),
        progress_(outline_.steps),
        player_(shown_settings()) {}

  Exit to_end() {
    if (!outline_.header.label.empty())
      write_note(fmt::format("the replay's label is `{}`", outline_.header.label));
    play();
    progress_.clear();
    write_err(tally_.summary());
    if (saves_ > kSavesShown) write_note(fmt::format("it took the game's state {} times in all", saves_));
    if (!options_.trace.page.empty() && !tracing_) start_tracing();
    if (tracing_) tracing_->write_page();
    if (player_.has_started() && !options_.save.empty())
      replace_file(options_.save, replay::standalone_save(player_.world()));
    const bool is_same = report_outcome();
    const bool is_through = report_ending();
    if (!is_same || !is_through) suggest_causes();
    if (player_.has_started() && options_.hash)
      show_line(fmt::format("hash {:016x}", player_.world().hash()));
    return is_same && is_through ? Exit::Fine : Exit::Failed;
  }

 private:
  static constexpr size_t kSavesShown = 5;

  gai_module& module() const { return *script_.module->get(); }

  void show_line(std::string_view line) {
    progress_.clear();
    write_out(printable(line) + "\n");
  }
  void write_note(std::string_view note) {
    progress_.clear();
    write_err(fmt::format("note: {}\n", printable(note)));
  }

  // Playing

  replay::PlayerSettings settings_under(gai_module* chosen) const {
    return {.source = source_,
            .module_for = replay::choose_modules(outline_, chosen),
            .def = world_def(options_.world, jobs_),
            .planning = options_.planning};
  }

  replay::PlayerSettings shown_settings() {
    replay::PlayerSettings settings = settings_under(&module());
    settings.def.on_print = [](void* self, const gai_print* print) {
      static_cast<Replay*>(self)->show_line(print->text);
    };
    settings.def.user = this;
    settings.on_world = [this](World& world) {
      const auto show_log = [](void* self, const gai_log_line* line) {
        static_cast<Replay*>(self)->show_line(fmt::format("iteration {}: {}", line->iteration, line->text));
      };
      gai_set_log(world.get(), log_channels(options_.logs), show_log, this);
    };
    settings.on_save = [this](std::string_view cause) {
      if (++saves_ > kSavesShown) return;
      write_note(fmt::format("before iteration {} the world takes the game's state, as {}",
                             player_.world().iteration(), cause));
    };
    return settings;
  }

  void start_tracing() {
    if (!player_.has_started()) return;
    const auto read_source = [this](const char* file) { return replay::text_of_file(player_.world(), file); };
    tracing_.emplace(
        options_.trace,
        TracedRun{options_.replay, std::min(outline_.last_iteration, options_.until - 1), read_source},
        player_.world());
  }

  void play() {
    while (player_.prepare()) {
      World& world = player_.world();
      if (player_.next_is_step()) {
        if (world.iteration() >= options_.until) return;
        if (!options_.trace.page.empty() && !tracing_) start_tracing();
      }
      const int32_t iteration = world.iteration();
      const gai_status status = player_.perform();
      if (player_.ending())
        ended_in_ = player_.next_is_step() ? fmt::format("in iteration {}", iteration) : "at the start";
      show_output(status);
      if (player_.steps() > 0) progress_.update(player_.steps());
    }
  }

  void show_output(gai_status status) {
    World& world = player_.world();
    if (options_.events) {
      for (const gai_event& event : world.events()) show_line(event_text(world, event));
    }
    gai_faults faults = gai_world_faults(world.get());
    // The ending tells of these.
    if (std::any_of(faults.items, faults.items + faults.count, replay::is_missing_result)) faults = {};
    const bool is_own = gai_world_module(world.get()) == &module() && script_.program;
    Program* program = is_own ? &*script_.program : nullptr;
    for (const gai_fault& fault : tally_.add(faults)) {
      progress_.clear();
      write_err(printable(render_fault(fault, program, false)));
    }
    if (status != GAI_OK && !player_.ending()) write_err(printable(render_failure(world, program, false)));
  }

  // The verdict

  void show_difference(const replay::DecisionDifference& difference) {
    std::string heading = fmt::format("iteration {}: {} is the first to decide differently",
                                      difference.iteration, difference.cell);
    if (difference.other_cells > 0)
      heading +=
          fmt::format(", with {} in the same iteration", counted(difference.other_cells, "other cell"));
    write_out(styled(printable(heading), TextStyle::Bold, Stream::Out) + "\n");
    const auto show_side = [&](const std::string& name, const replay::DecisionDifference::Side& side) {
      show_line(fmt::format("\n  {}, it {}:\n{}", name,
                            side.decisions.empty() ? "goes on as before" : side.decisions,
                            indented(side.explanation.substr(0, side.explanation.size() - 1))));
    };
    show_side("In the game", difference.old_side);
    show_side("Under " + options_.file, difference.new_side);
    show_line("");
  }

  void show_mismatch(const replay::HashMismatch& mismatch) {
    const std::string since =
        mismatch.last_match ? fmt::format("; it was the same before iteration {}", *mismatch.last_match) : "";
    show_line(fmt::format("the hash before iteration {} is not the game's{}", mismatch.iteration, since));
  }

  // Gives whether the two scripts have decided alike.
  bool report_comparison() {
    const replay::Comparison comparison =
        compare_scripts(settings_under(old_module_), settings_under(&module()), player_.steps());
    if (!comparison.old_script_problem.empty()) {
      show_line(fmt::format("{} does not play as the game did, so the decisions cannot be compared: {}",
                            old_module_ != nullptr ? options_.old_file : "the replay's own script",
                            comparison.old_script_problem));
      if (player_.mismatch()) show_mismatch(*player_.mismatch());
      return false;
    }
    if (comparison.difference) {
      show_difference(*comparison.difference);
      return false;
    }
    if (comparison.states_part_before) {
      show_line(fmt::format("no decision differs in {}, but the state does from before iteration {} on",
                            counted(player_.steps(), "step"), *comparison.states_part_before));
      return false;
    }
    if (player_.mismatch()) show_mismatch(*player_.mismatch());
    return !player_.mismatch();
  }

  std::string summary() {
    const int64_t hashes = player_.hashes_checked();
    std::string text = fmt::format("played {}; {} the game's", counted(player_.steps(), "step"),
                                   hashes == 1 ? "1 hash is" : fmt::format("{} hashes are", hashes));
    const std::optional<int32_t> last = player_.last_match();
    if (last && *last != player_.world().iteration())
      text += fmt::format(", the last before iteration {}", *last);
    return text;
  }

  bool can_compare() const { return old_module_ != nullptr || (outline_.has_files && !outline_.has_wanted); }

  bool report_outcome() {
    if (can_compare() && player_.has_started()) {
      if (!report_comparison()) return false;
    } else if (player_.mismatch()) {
      show_mismatch(*player_.mismatch());
      return false;
    }
    if (player_.ending() && player_.ending()->kind == replay::Ending::Kind::Misfit) return true;
    show_line(summary());
    return true;
  }

  // Gives whether all was played that there is, or that was asked for.
  bool report_ending() {
    if (!player_.ending()) return true;
    const auto& [kind, reason] = *player_.ending();
    if (ended_in_.empty()) {
      ended_in_ = player_.has_started() ? fmt::format("before iteration {}", player_.world().iteration())
                                        : "before the start";
    }
    switch (kind) {
      case replay::Ending::Kind::Whole:
        if (!reason.empty()) write_note(fmt::format("the replay had to end {}: {}", ended_in_, reason));
        return true;
      case replay::Ending::Kind::CutShort:
        write_note(
            fmt::format("the replay breaks off {}: the game has crashed, or is still running", ended_in_));
        return true;
      case replay::Ending::Kind::Damaged:
        report_error(printable(fmt::format("{} is damaged {}: {}", options_.replay, ended_in_, reason)));
        return false;
      case replay::Ending::Kind::Misfit: break;
    }
    report_error(printable(fmt::format("the replay stops applying {}: {}", ended_in_, reason)));
    return false;
  }

  void suggest_causes() {
    if (player_.ending() && player_.ending()->kind == replay::Ending::Kind::Damaged && !player_.mismatch())
      return;
    for (const std::string& limit : player_.lowered_limits()) {
      write_note(
          limit == "planning"
              ? "the game had a larger planning budget than --planning allows"
              : fmt::format("the game had a higher `{0}` than is allowed here: see --limit {0}=N", limit));
    }
    if (outline_.header.release != GAI_VERSION)
      write_note(fmt::format("the game had GAI {}, and this is " GAI_VERSION, outline_.header.release));
    if (!outline_.has_files && old_module_ == nullptr) {
      write_note(
          "the replay holds no script. If this one has been edited, name the game's script or library with "
          "--old to see the first decision that differs");
    }
  }

  const ReplayOptions& options_;
  NamedScript& script_;
  gai_module* old_module_;  // or null
  Jobs jobs_;
  replay::Source source_;
  replay::Outline outline_;
  Progress progress_;
  FaultTally tally_;
  size_t saves_ = 0;
  std::string ended_in_;
  replay::Player player_;
  std::optional<Tracing> tracing_;
};

}  // namespace

Exit replay_command(const ReplayOptions& options) {
  check_outputs(outputs_of(options),
                {{"FILE", options.file}, {"REPLAY", options.replay}, {"--old", options.old_file}});
  NamedScript script = load_named_script(options.file, options);
  if (!script.module) return Exit::Failed;
  NamedScript old_script;
  if (!options.old_file.empty()) {
    old_script = load_named_script(options.old_file, options);
    if (!old_script.module) return Exit::Failed;
  }
  std::optional<Replay> replay;
  try {
    replay.emplace(options, script, old_script.module ? old_script.module->get() : nullptr);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("cannot play `{}`: {}", options.replay, error.what()));
  }
  return replay->to_end();
}

}  // namespace gai::tools
