// Runs a domain's clauses in the states that a plan would lead to. A place is a variable in one cell. A state
// packs the places that a plan can change: the domain's bits, and then the others' bytes. Clauses read any
// other place as it really is.
#pragma once

#include "runtime/abi/services.h"
#include "runtime/planner/request.h"
#include "runtime/planner/transcript.h"

namespace gai::runtime::planning {

struct Place {
  uint32_t variable = 0;
  abi::Ref cell = 0;
  const abi::Origin* origin = nullptr;  // null until it is first read
  // In a state. A lazy val has one byte more, which says whether it is set.
  uint32_t offset = kNone;
  uint32_t size = 0;
  // Outside a state: its real value, or the one that was derived in the state that had `state_version`.
  void* value = nullptr;
  abi::Fault fault = 0;
  bool is_read = false;  // `value` or `fault` holds for the rest of the search
  uint64_t state_version = 0;
};

// Sees each read of the state before it happens, and may refuse it, which ends the clause with a fault.
class ReadWatcher {
 public:
  virtual bool permits(uint32_t place) = 0;

 protected:
  ~ReadWatcher() = default;
};

class Evaluator : public abi::PlanState {
 public:
  explicit Evaluator(std::pmr::memory_resource& memory);

  // Starts a problem, and reads its bits.
  void begin(abi::Context& context, const PlanRequest& request);
  // Goes on with it in a later turn of the same cell.
  void resume(abi::Context& context, const PlanRequest& request);
  const abi::Domain& domain() const { return *domain_; }
  abi::Ref self() const;
  uint32_t cell_type_of(abi::Ref cell) const { return slot_of(cell).cell_type; }
  bool is_alive(abi::Ref cell) const { return planning::is_alive(context_->view->slots, cell); }

  // Places. The first ones are those of the planning cell, numbered like the variables.
  uint32_t find_place(uint32_t variable, abi::Ref cell) const;
  uint32_t add_place(uint32_t variable, abi::Ref cell);  // kNone for a cell that is gone
  std::span<const Place> places() const { return places_; }
  bool is_bit(uint32_t place) const { return place < domain_->bits; }
  bool is_in_state(uint32_t place) const { return is_bit(place) || places_[place].offset != kNone; }
  // Of a place that no plan changes. Null if it faults or is derived.
  const void* real_value(uint32_t place);
  WordSpan start() const { return start_; }
  // From the planning cell. It is no part of the problem's key.
  float distance_to(abi::Ref cell);
  bool has_asked_distances() const { return has_asked_distances_; }

  // The places that were read without being loaded, each as its variable, its cell, a fault and its value.
  WordSpan observations() const { return observations_; }
  bool still_holds(WordSpan observed);

  // Clauses read the state that was selected last, which must stay put.
  void select_state(const uint64_t* state);
  void watch(ReadWatcher* watcher) { watcher_ = watcher; }
  abi::Fault test(const abi::Clause& condition, const void* record, bool& holds);
  // Stops at the first that fails. `holds` must be true.
  abi::Fault test_all(const abi::Array<abi::Clause>& conditions, const void* record, bool& holds) {
    for (const abi::Clause& condition : conditions) {
      if (const abi::Fault fault = test(condition, record, holds); fault != 0 || !holds) return fault;
    }
    return 0;
  }
  abi::Fault price(const abi::Clause& cost, const void* record, float& amount);
  abi::Fault apply(const abi::Clause& effect, const void* record, uint32_t target, uint64_t* after);
  // Once a problem's own values are in scratch memory, what clauses add there lasts only for one state.
  void mark_scratch();

  // Work counts clauses, their loop steps and what else a search charges, from the end of grounding.
  void charge(size_t work) { work_ += static_cast<PlanningWork>(work); }
  PlanningWork work() const { return work_; }
  bool is_exhausted() const { return work_ > most_work_; }
  // Allows just so much more work, and a little more of the transcript, whatever has been used up.
  void renew_limits(PlanningWork work) {
    most_work_ = work_ + work;
    transcribed_words_ = std::min(transcribed_words_, kLongestTranscript / 8 * 7);
  }
  size_t interned_bytes() const { return encodings_.words() * 2 * sizeof(uint64_t); }
  bool has_broken_transcript() const { return transcript_ != nullptr && reader_.is_broken(); }

 protected:
  void add_own_places();
  // Reads the real value and adds it to `key`. If it `changes`, it becomes a part of the state.
  void load_place(uint32_t place, bool changes, Words& key);
  void hash_loaded_places(Hasher& hasher) const;
  const abi::Slot* slots() const { return context_->view->slots; }
  const Names& names() const { return world_->names(); }
  abi::Fault replay_fault();

  Words start_;
  PlanningWork work_ = 0;
  // With a transcript, each read of the world is replayed from it, or made and appended once it has run out.
  Transcript* transcript_ = nullptr;
  TranscriptReader reader_;

 private:
  static constexpr PlanningWork kMostWork = 500'000'000;
  static constexpr size_t kLongestTranscript = size_t{1} << 20;  // beyond what grounding wrote

  static abi::Fault serve_read(abi::PlanState* self, uint32_t variable, abi::Ref cell, const void** value);
  static uint32_t serve_changes_others(abi::PlanState* self, uint32_t variable, abi::Ref cell);

  const abi::Variable& variable_of(const Place& place) const { return domain_->variables[place.variable]; }
  const abi::Slot& slot_of(abi::Ref cell) const { return slots()[static_cast<uint32_t>(cell)]; }
  // The planning cell's row may be a copy, with the writes of its turn.
  int32_t row_of(const Place& place) const {
    if (place.cell == 0) return 0;
    return place.cell == self_ ? row : slot_of(place.cell).row;
  }
  bool is_own(uint32_t variable, abi::Ref cell) const {
    return (domain_->variables[variable].flags & abi::Variable::kOwn) != 0 && cell == places_[variable].cell;
  }
  void read_world(Place& place);
  void read_real(Place& place);
  void encode(const Place& place, Words& words) const;
  void observe(Place& place, Words& words);
  abi::Fault read_place(uint32_t index, const uint64_t* state, const void** value);
  abi::Fault derive(uint32_t index);
  abi::Fault run(const abi::Clause& clause, const void* record, void* value);
  template <typename Run>
  abi::Fault transcribe(const abi::Type& type, void* value, const Run& run);
  void intern(const abi::Type& type, uint32_t variable, void* value);

  abi::Context* context_ = nullptr;
  const PlanningWorld* world_ = nullptr;
  const abi::Domain* domain_ = nullptr;
  abi::Ref self_ = 0;
  Vector<Place> places_;
  HashIndex place_index_;
  Vector<uint32_t> loaded_;
  Vector<uint32_t> foreign_in_state_;
  size_t state_bytes_ = 0;
  Words observations_;
  bool has_asked_distances_ = false;
  Arena values_;

  // A state holds a list as the address of its one copy, so equal states have equal bytes.
  WordTable encodings_;
  Vector<const void*> interned_;
  Words encoding_;

  const uint64_t* state_ = nullptr;
  uint64_t state_version_ = 0;
  ReadWatcher* watcher_ = nullptr;
  Words changed_value_;
  uint64_t scratch_mark_ = 0;
  PlanningWork most_work_ = kMostWork;

  // A clause that asks the world is not run in a replay, so it must leave no trace but in the transcript.
  bool is_transcribing_ = false;
  size_t transcribed_words_ = 0;
  Vector<uint32_t> watched_reads_;
};

}  // namespace gai::runtime::planning
