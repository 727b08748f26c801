// `gai run`: steps one world, and shows what became of it.
#include <algorithm>
#include <chrono>
#include <optional>

#include <fmt/core.h>

#include "tools/code.h"
#include "tools/commands/commands.h"
#include "tools/files.h"
#include "tools/json.h"
#include "tools/outputs.h"
#include "tools/script.h"
#include "tools/serial_share.h"
#include "tools/serving.h"
#include "tools/terminal.h"
#include "tools/trace.h"
#include "tools/watch.h"
#include "tools/world_view.h"

namespace gai::tools {
namespace {

constexpr size_t kMostHeldBytes = size_t{256} << 20;

// A world that has grown to a limit stays there, and each further iteration may take seconds.
bool has_hit_growth_limit(const gai_faults& faults) {
  return std::any_of(faults.items, faults.items + faults.count, [](const gai_fault& fault) {
    return fault.kind == GAI_FAULT_TOO_MANY_CELLS || fault.kind == GAI_FAULT_TOO_MANY_EFFECTS;
  });
}

double seconds_now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

class Run {
 public:
  // `program` is null for a built library and for a script that is watched.
  Run(const RunOptions& options, gai_module* module, Program* program, std::unique_ptr<Watch> watch = nullptr)
      : options_(options),
        program_(program),
        jobs_(options.world.threads),
        world_(module, printing_def()),
        watch_(std::move(watch)),
        progress_(options.steps) {}

  const World& world() const { return world_; }

  Exit to_end() {
    set_up_brains();
    if (!options_.replay.empty()) world_.begin_replay(options_.replay.c_str());
    const bool has_begun = begin();
    std::optional<Tracing> tracing;
    if (has_begun && !options_.trace.page.empty()) tracing.emplace(options_.trace, traced_run(), world_);
    bool is_whole = has_begun && take_steps();
    progress_.clear();
    if (is_whole && !options_.save.empty()) world_.save_file(options_.save.c_str());
    if (tracing) tracing->write_page();
    world_.end_replay();
    is_whole = is_whole && evaluate();
    if (options_.json) {
      show_json(is_whole);
    } else if (is_whole) {
      show_world();
    }
    show_profile();
    write_err(tally_.summary());
    return failure_.is_null() && tally_.total() == 0 ? Exit::Fine : Exit::Failed;
  }

 private:
  gai_world_def printing_def() {
    gai_world_def def = world_def(options_.world, jobs_);
    def.on_print = [](void* run, const gai_print* print) { static_cast<Run*>(run)->show_print(print->text); };
    def.user = this;
    if (options_.profile) def.jobs = profile_.jobs();
    return def;
  }

  TracedRun traced_run() const {
    const bool is_endless = options_.steps == INT32_MAX;
    const int64_t last = is_endless ? INT32_MAX : int64_t{world_.iteration()} + options_.steps - 1;
    // The files that a library was built from may have changed since.
    return {options_.file, last, is_library(options_.file) ? nullptr : text_on_disk};
  }

  void set_up_brains() {
    gai_set_log(
        world_.get(), log_channels(options_.logs),
        [](void* run, const gai_log_line* line) { static_cast<Run*>(run)->show_log(*line); }, this);
    world_.set_decision_budget(options_.decisions);
    world_.set_planning_budget(options_.planning);
  }

  void show_log(const gai_log_line& line) {
    const std::string text = fmt::format("iteration {}: {}", line.iteration, line.text);
    if (!options_.json) return show_line(text);
    hold(log_, text);
  }

  void hold(Json& list, const Json& item) {
    const std::string text = json_text(item);
    held_bytes_ += sizeof(Json) + sizeof(Json::binary_t) + text.size();
    if (held_bytes_ <= kMostHeldBytes) list.push_back(verbatim(text));
  }

  void show_line(const std::string& line) {
    progress_.clear();
    write_out(line + "\n");
  }

  void show_print(const char* text) {
    if (!options_.json) return show_line(text);
    hold(prints_, text);
  }

  void show_event(const gai_event& event) {
    const bool has_cell = world_.exists(event.cell);
    if (options_.json) {
      hold(events_, {{"iteration", event.iteration},
                     {"cell", has_cell ? Json(world_.format(event.cell)) : Json()},
                     {"signal", event.name},
                     {"arguments", verbatim(world_.format(event.arguments, GAI_FORMAT_JSON))}});
      return;
    }
    show_line(event_text(world_, event));
  }

  // Shows what came of a call that ran script code, and tells whether the run can go on.
  bool settle(gai_status status) {
    if (options_.events) {
      for (const gai_event& event : world_.events()) show_event(event);
    }
    for (const gai_fault& fault : tally_.add(gai_world_faults(world_.get()))) {
      progress_.clear();
      write_err(render_fault(fault, program_, has_colour(Stream::Err)));
      faults_.push_back(json_of(fault));
    }
    if (held_bytes_ > kMostHeldBytes) {
      throw std::runtime_error(
          fmt::format("--json holds at most {} MiB of prints, events and log lines", kMostHeldBytes >> 20U));
    }
    if (status == GAI_OK) return true;
    progress_.clear();
    const gai_fault* fault = gai_world_failure(world_.get());
    failure_ = fault != nullptr ? json_of(*fault) : Json{{"message", gai_world_error(world_.get())}};
    write_err(render_failure(world_, program_, has_colour(Stream::Err)));
    return false;
  }

  bool begin() {
    if (options_.load.empty()) return settle(gai_world_start(world_.get()));
    if (!options_.json) {
      world_.load_file(options_.load.c_str());
    } else if (const gai_status status = gai_world_load_file(world_.get(), options_.load.c_str())) {
      return settle(status);
    }
    report_changes(world_);
    for (const gai_change& change : world_.changes()) changes_.push_back(json_of(change));
    return true;
  }

  // A step that fails leaves a valid world, so the edit that caused it can be mended.
  void take_watched_steps() {
    std::optional<Serving> serving;
    if (options_.serve.is_wanted) serving.emplace(options_.serve, options_.file, world_);
    for (int32_t done = 0; done < options_.steps && watch_->await_iteration(world_, tally_); ++done) {
      if (!watch_->is_paused() && !settle(gai_step(world_.get(), options_.dt))) watch_->pause(world_);
    }
  }

  gai_status take_timed_step() {
    if (!options_.profile) return gai_step(world_.get(), options_.dt);
    gai_status status = GAI_OK;
    profile_.time([&] { status = gai_step(world_.get(), options_.dt); });
    return status;
  }

  void show_profile() const {
    if (profile_.steps() == 0) return;
    write_err(fmt::format("a step takes {:.3f} ms on one thread, of which {:.1f}% is serial\n",
                          1000 * profile_.seconds() / profile_.steps(), profile_.percent()));
  }

  bool take_steps() {
    if (watch_ != nullptr) {
      take_watched_steps();
      return true;
    }
    for (int32_t done = 0; done < options_.steps; ++done) {
      if (!settle(take_timed_step())) return false;
      progress_.update(done + 1);
      if (done + 1 < options_.steps && has_hit_growth_limit(gai_world_faults(world_.get()))) {
        progress_.clear();
        write_err(fmt::format("stopped after {}, as the world has reached a limit\n",
                              counted(static_cast<size_t>(done) + 1, "iteration")));
        break;
      }
    }
    return true;
  }

  bool evaluate() {
    for (uint32_t index = 0; index < options_.evals.size(); ++index) {
      gai_value value{};
      if (!settle(gai_run_snippet(world_.get(), index, &value))) return false;
      if (options_.json) {
        values_.push_back(value.type != nullptr ? verbatim(world_.format(value, GAI_FORMAT_JSON)) : Json());
      } else if (value.type != nullptr) {
        show_line(world_.format(value));
      }
    }
    return true;
  }

  std::string hash_text() { return fmt::format("{:016x}", world_.hash()); }

  void show_world() {
    if (options_.hash) {
      show_line("hash " + hash_text());
    } else if (options_.evals.empty()) {
      write_out(world_table(world_));
    }
  }

  void show_json(bool is_whole) {
    Json json = is_whole ? world_json(world_) : Json::object();
    if (!failure_.is_null()) json["error"] = verbatim(json_text(failure_));
    if (!options_.load.empty()) json["changes"] = std::move(changes_);
    json["prints"] = std::move(prints_);
    if (options_.events) json["events"] = std::move(events_);
    if (!options_.logs.empty()) json["log"] = std::move(log_);
    json["faults"] = std::move(faults_);
    json["fault_count"] = tally_.total();
    if (!options_.evals.empty()) json["eval"] = std::move(values_);
    if (options_.hash && is_whole) json["hash"] = hash_text();
    show_line(json_text(json, 2));
  }

  const RunOptions& options_;
  Program* program_;
  Jobs jobs_;
  SerialShare profile_{seconds_now};
  World world_;
  std::unique_ptr<Watch> watch_;  // or null; its thread uses the world, so it ends first
  Progress progress_;
  FaultTally tally_;
  // What --json prints at the end.
  Json changes_ = Json::array();
  Json prints_ = Json::array();
  Json events_ = Json::array();
  Json log_ = Json::array();
  Json faults_ = Json::array();
  Json values_ = Json::array();
  Json failure_;  // of the latest call that failed
  size_t held_bytes_ = 0;
};

std::vector<Argument> outputs_of(const RunOptions& options) {
  return {{"--save", options.save}, {"--trace", options.trace.page}, {"--save-replay", options.replay}};
}

Exit run_library(const RunOptions& options) {
  const Module module = Module::from_library(options.file.c_str(), options.symbol.c_str());
  return Run(options, module.get(), nullptr).to_end();
}

Exit run_watched(const RunOptions& options, std::span<const gai_snippet> snippets) {
  auto watch = std::make_unique<Watch>(options, snippets, outputs_of(options));
  gai_module* module = watch->first_module();
  return module != nullptr ? Run(options, module, nullptr, std::move(watch)).to_end() : Exit::Failed;
}

Exit run_script(const RunOptions& options, std::span<const gai_snippet> snippets) {
  const auto program =
      std::make_shared<Program>(read_script(options.file, options.folder, Tests::LeaveOut, snippets));
  check_outputs_against(program->get(), outputs_of(options));
  if (!report_diagnostics(*program)) return Exit::Failed;
  WorldOptions world = options.world;
  // A trace tells where the time went, which should be what a game would see.
  world.is_tier_chosen |= !options.trace.page.empty();
  ScriptCode code(program, world);
  Run run(options, code.module(), program.get());
  code.follow(run.world());
  return run.to_end();
}

}  // namespace

Exit run_command(const RunOptions& options) {
  if (is_library(options.file) && !options.evals.empty()) {
    throw UsageError("--eval needs the script, as a built library has no source");
  }
  if (is_library(options.file) && !options.folder.empty()) {
    throw UsageError("--confine needs the script, as a built library is native code and can do anything");
  }
  // A save may replace the one that was loaded.
  check_outputs({{"--trace", options.trace.page}, {"--save-replay", options.replay}},
                {{"--load", options.load}});
  check_outputs(outputs_of(options), {{"FILE", options.file}});
  std::vector<std::string> names(options.evals.size());
  std::vector<gai_snippet> snippets;
  for (size_t index = 0; index < names.size(); ++index) {
    names[index] = names.size() == 1 ? "<eval>" : fmt::format("<eval {}>", index + 1);
    snippets.push_back({names[index].c_str(), options.evals[index].c_str()});
  }
  if (options.watch) return run_watched(options, snippets);
  if (is_library(options.file)) return run_library(options);

  return run_script(options, snippets);
}

}  // namespace gai::tools
