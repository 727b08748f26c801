// Does to a world of its own what a replay says that the game did, and checks the game's hashes on the way.
// Inputs go in through the C API, which checks them as it does a game's.
#pragma once

#include <deque>
#include <map>
#include <set>

#include "gai/gai.hpp"
#include "tools/replay/reader.h"
#include "tools/replay/stand_ins.h"

namespace gai::replay {

struct PlayerSettings {
  Source source;
  // Gives the module for the replay's script of this number, from 0. It throws a Misfit if there is none.
  std::function<api::SharedModule(size_t number, const api::Script& script)> module_for;
  // Its limits, and the planning budget, are the most that the file may ask for.
  gai_world_def def = gai_default_world_def();
  int64_t planning = GAI_DEFAULT_PLANNING_BUDGET;  // 0 is no limit
  // Optional. It is called once the world exists, and before anything happens to it.
  std::function<void(World& world)> on_world{};
  // Optional. It hears why the world's state has been replaced with the game's.
  std::function<void(std::string_view cause)> on_save{};
};

struct Ending {
  enum class Kind : uint8_t {
    Whole,     // `reason` is set if the game's writer had to end early
    CutShort,  // as by a crash of the game
    Damaged,
    Misfit,  // the inputs no longer apply
  };

  Kind kind;
  std::string reason{};
};

// The first of the game's hashes that the world did not have.
struct HashMismatch {
  int32_t iteration;
  std::optional<int32_t> last_match;
};

class Player {
 public:
  // Throws if the source is no replay that can be read.
  explicit Player(PlayerSettings settings);

  // Plays all that comes before the next start or step. Gives false once the replay has ended.
  bool prepare();
  bool next_is_step() const { return next_.is_step; }
  // Runs that start or step. If the game's answers do not fit it, the replay ends there.
  gai_status perform();

  const std::optional<Ending>& ending() const { return ending_; }
  const std::optional<HashMismatch>& mismatch() const { return mismatch_; }
  int64_t hashes_checked() const { return hashes_checked_; }
  std::optional<int32_t> last_match() const { return last_match_; }  // the iteration that it came before
  int64_t steps() const { return steps_; }
  // The names of the limits that were higher in the game than the settings allow.
  const std::set<std::string>& lowered_limits() const { return lowered_limits_; }

  bool has_started() const { return world_ && world_->get()->stage == api::Stage::Started; }
  // These need a world, which exists once `prepare` has given true.
  World& world() { return *world_; }
  const CellMap& cells() const { return *cells_; }
  uint64_t missed_calls() const { return stand_ins_->misses(); }

 private:
  struct Name {
    std::string text;
    std::string signature;
  };
  // A start or a step.
  struct Run {
    bool is_step = false;
    float dt = 0;
    bool is_repeatable = true;  // otherwise a save follows it
    uint64_t spawns = 0;
    std::vector<uint64_t> starts{};  // the keys of the actions that the game was told to start, ascending
    std::vector<std::pair<std::string, uint64_t>> named_cells{};
  };
  struct Kept {
    Snapshot snapshot;
    std::optional<CellMap> cells;
    size_t bytes = 0;
  };

  template <typename Work>
  void ending_on_failure(const Work& work);
  gai_world* raw() { return world_->get(); }
  // Gives true for a start or a step.
  bool play(Entry kind, Decoder& in);
  template <typename Number>
  Number at_most(Number wanted, Number most, const char* name);

  void take_script(Decoder& in);
  void take_name(Decoder& in);
  void take_budgets(Decoder& in);
  void take_graph(Decoder& in);
  void take_save(Decoder& in);
  void take_run(Decoder& in, bool is_step);
  void check_hash(uint64_t hash);
  void take_snapshot(Kept& kept);
  void restore(const Kept& kept);
  void link_named_cells();
  void expect_results();
  void expect_known_starts();

  // These are in player_inputs.cpp.
  void play_input(Entry kind, Decoder& in);
  void play_spawn(Decoder& in);
  void play_write(Decoder& in);
  void play_global_write(Decoder& in);
  void play_send(Decoder& in);
  void play_answer(Decoder& in);
  void play_graph_edit(Entry kind, Decoder& in);
  const Name& read_name(Decoder& in) const;
  gai_cell read_cell(Decoder& in) const { return cells_->cell_of(in.number()); }
  void* read_value(Decoder& in, const gai_type& type);
  const gai_member_info& member_named(const gai_cell_type_info& owner, const Name& name);
  void expect_taken(gai_status status, const char* verb, std::string_view subject);

  PlayerSettings settings_;
  Reader reader_;
  runtime::Memory memory_;  // of all that is decoded
  runtime::Arena values_;   // of the entry that is being played
  std::optional<World> world_;
  std::optional<CellMap> cells_;
  std::optional<StandIns> stand_ins_;
  api::SharedModule reloaded_;  // takes over with the next save
  std::deque<Name> names_;
  size_t name_bytes_ = 0;
  std::map<std::pair<const gai_cell_type_info*, const Name*>, const gai_member_info*> members_;
  std::array<Kept, kSnapshotSlots> snapshots_;
  Run next_;

  std::optional<Ending> ending_;
  std::optional<HashMismatch> mismatch_;
  std::optional<int32_t> last_match_;
  std::set<std::string> lowered_limits_;
  int64_t hashes_checked_ = 0;
  int64_t steps_ = 0;
  size_t scripts_ = 0;
};

// Whether the fault is that of an extern call which the game never got.
bool is_missing_result(const gai_fault& fault);

}  // namespace gai::replay
