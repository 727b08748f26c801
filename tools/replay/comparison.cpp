#include "tools/replay/comparison.h"

#include <algorithm>

#include "runtime/brain/explanation.h"
#include "runtime/brain/log.h"

namespace gai::replay {
namespace {

struct Decided {
  std::string text;
  std::string channel;
  bool follows_miss = false;                // it may be due only to an extern call that had no result
  std::vector<std::string> former_texts{};  // with each name that it `was`

  bool operator==(const Decided& other) const {
    return text == other.text || std::ranges::count(former_texts, other.text) != 0 ||
           std::ranges::count(other.former_texts, text) != 0;
  }
};

using DecidedByCell = std::map<uint64_t, std::vector<Decided>>;  // by the serial in the game

template <typename Declared>
abi::FormerNames former_names_in(abi::Array<Declared> all, std::string_view name) {
  const auto found = std::ranges::find_if(all, [&](const Declared& one) { return name == one.name; });
  return found != all.end() ? found->was : abi::FormerNames{};
}

// Where the two scripts part.
struct Parting {
  int64_t step;
  uint64_t cell;
  size_t index;  // among the cell's decisions in that iteration
  std::string channel;
  size_t other_cells;
};

// One of the two worlds, which runs on one thread, with a probe that notes its decisions.
class Side final : runtime::Probe {
 public:
  explicit Side(PlayerSettings settings) : player(on_one_thread(std::move(settings))) {}

  // Plays up to the next step.
  bool prepare() {
    while (player.prepare() && !player.next_is_step()) player.perform();
    return !player.ending();
  }

  void step() {
    decided.clear();
    note_cells();
    player.world().get()->core.persistent().probe = this;
    player.perform();
    player.world().get()->core.persistent().probe = nullptr;
  }

  // Plays up to the parting, and through it.
  DecisionDifference::Side explain(const Parting& parting) {
    while (prepare() && player.steps() < parting.step) player.perform();
    parting_ = &parting;
    const gai_cell cell = player.cells().cell_of(parting.cell);
    cell_name = player.world().format(cell);
    iteration = player.world().iteration();
    explanation_ = player.world().explain(cell);  // in case it makes no decision
    step();
    std::string decisions;
    for (const Decided& one : decided[parting.cell])
      decisions.append(decisions.empty() ? "" : ", ").append(one.text);
    return {decisions, explanation_};
  }

  // Whether the game's cell was here as the latest step began.
  bool existed(uint64_t serial) const { return std::ranges::binary_search(serials_, serial); }

  bool lacked_result(uint64_t serial) {
    const Items<gai_fault> faults = player.world().faults();
    return std::ranges::any_of(faults, [&](const gai_fault& fault) {
      return is_missing_result(fault) && player.cells().identify(fault.cell.id).serial == serial;
    });
  }

  Player player;
  DecidedByCell decided;
  std::string cell_name;
  int32_t iteration = 0;

 private:
  static PlayerSettings on_one_thread(PlayerSettings settings) {
    settings.def.jobs = {};
    return settings;
  }

  void note_cells() {
    serials_.clear();
    for (const gai_cell cell : player.world().cells()) {
      if (player.cells().is_in_game(cell)) serials_.push_back(player.cells().identify(cell.id).serial);
    }
    std::ranges::sort(serials_);
  }

  uint64_t serial_of(const runtime::Turn& turn) const { return player.cells().identify(turn.self()).serial; }
  static const char* channel_of(const runtime::Turn& turn) {
    return turn.brain.channels[turn.channel_index].name;
  }

  void explain_decision(runtime::Turn& turn) {
    runtime::Explanation explanation(turn, turn.state.memory, runtime::Explanation::Wanted::Always);
    std::vector<runtime::ProgressReport> channels;
    for (uint32_t index = 0; index < turn.brain.channels.size; ++index)
      channels.push_back(report_progress(turn.state, turn.mind, turn.brain, index, explanation.storage));
    explanation.cell = cell_name;
    explanation.channels = channels;
    std::pmr::string text;
    append_explanation_text(text, explanation);
    explanation_ = text;
  }

  void decision_begins(runtime::Turn& turn) noexcept override try {
    misses_before_ = player.missed_calls();
    if (parting_ == nullptr || serial_of(turn) != parting_->cell || turn.fault != 0) return;
    if (channel_of(turn) == parting_->channel && decided[parting_->cell].size() <= parting_->index)
      explain_decision(turn);
  } catch (const std::bad_alloc&) {
    return;  // The explanation from before the step stays.
  }

  void passed(runtime::Turn& turn, const runtime::BrainEvent& event) noexcept override {
    using enum runtime::BrainEventKind;
    const bool gives_up = event.kind == OptionEnds && std::string_view(event.verb) == "gives up";
    if (event.kind != OptionBegins && event.kind != ActionBegins && !gives_up) return;
    // Cells are compared by their serials in the game, and shown by their own.
    const runtime::Names& own_names = turn.state;
    const auto text_with = [&](const char* name) {
      std::pmr::string text(event.verb);
      runtime::append_call(text += ' ', name, event.type, event.record,
                           parting_ != nullptr ? own_names : player.cells());
      return std::string(text);
    };
    Decided& added = decided[serial_of(turn)].emplace_back(
        Decided{text_with(event.name), channel_of(turn), player.missed_calls() != misses_before_});
    for (const char* name : event.kind == ActionBegins ? former_names_in(turn.brain.actions, event.name)
                                                       : former_names_in(turn.brain.options, event.name))
      added.former_texts.push_back(text_with(name));
  }

  void state_replaced() noexcept override {}
  bool watches(runtime::State& /*state*/) noexcept override { return true; }
  void iteration_begins(runtime::State& /*state*/) noexcept override { misses_before_ = 0; }
  void effect_lands(const runtime::Effect& /*effect*/) noexcept override {}
  void iteration_ends(runtime::State& /*state*/) noexcept override {}
  void drew(abi::Ref /*cell*/, const runtime::Drawing& /*drawing*/) noexcept override {}
  int64_t nanoseconds() const noexcept override { return 0; }
  void spent(runtime::ProfileArea /*area*/, uint32_t /*cell_type*/, int64_t /*time*/) noexcept override {}

  std::vector<uint64_t> serials_;
  const Parting* parting_ = nullptr;
  std::string explanation_;
  uint64_t misses_before_ = 0;
};

std::optional<Parting> find_parting(Side& old_side, Side& new_side) {
  for (const auto& [serial, unused] : new_side.decided) old_side.decided.try_emplace(serial);
  std::optional<Parting> first;
  for (const auto& [serial, before] : old_side.decided) {
    const std::vector<Decided>& now = new_side.decided[serial];
    const auto [was, is] = std::ranges::mismatch(before, now);
    if (was == before.end() && is == now.end()) continue;
    if (!old_side.existed(serial) || !new_side.existed(serial)) continue;
    // The replay stops there in any case, and what the cell would have decided is not known.
    if ((is == now.end() || is->follows_miss) && new_side.lacked_result(serial)) continue;
    if (first) {
      ++first->other_cells;
    } else {
      first = {old_side.player.steps() - 1, serial, static_cast<size_t>(is - now.begin()),
               is != now.end() ? is->channel : was->channel, 0};
    }
  }
  return first;
}

std::string problem_of(const Player& player) {
  if (player.mismatch())
    return "its hash differs before iteration " + std::to_string(player.mismatch()->iteration);
  return player.ending() && player.ending()->kind == Ending::Kind::Misfit ? player.ending()->reason : "";
}

}  // namespace

Comparison compare_scripts(const PlayerSettings& old_script, const PlayerSettings& new_script,
                           int64_t steps) {
  Comparison comparison;
  std::optional<Parting> parting;
  {
    Side old_side(old_script);
    Side new_side(new_script);
    while (!parting && old_side.prepare() && new_side.prepare() && !old_side.player.mismatch()) {
      World& world = new_side.player.world();
      if (!comparison.states_part_before && old_side.player.world().hash() != world.hash())
        comparison.states_part_before = world.iteration();
      if (old_side.player.steps() == steps) break;
      old_side.step();
      new_side.step();
      parting = find_parting(old_side, new_side);
    }
    // Only the next hash shows that the game has decided as the old script did.
    Player& old_player = old_side.player;
    for (const int64_t checked = old_player.hashes_checked();
         parting && old_player.hashes_checked() == checked;) {
      if (!old_side.prepare()) break;
      old_player.perform();
    }
    comparison.old_script_problem = problem_of(old_player);
  }
  if (!parting || !comparison.old_script_problem.empty()) return comparison;
  const DecisionDifference::Side before = Side(old_script).explain(*parting);
  Side new_side(new_script);
  const DecisionDifference::Side now = new_side.explain(*parting);
  comparison.difference = {new_side.iteration, new_side.cell_name, parting->other_cells, before, now};
  return comparison;
}

}  // namespace gai::replay
