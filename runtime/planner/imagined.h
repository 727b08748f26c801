// The world as a plan imagines it. A place is a variable in one cell. A state packs the places that a plan
// can change: the domain's bits, and then the others' bytes. Code reads any other place as it really is.
#pragma once

#include "runtime/abi/services.h"
#include "runtime/planner/planner.h"
#include "runtime/planner/words.h"
#include "runtime/values/arena.h"

namespace gai::runtime::planning {

struct Place {
  uint32_t variable = 0;
  abi::Ref cell = 0;
  const abi::Origin* origin = nullptr;  // null until it is first looked at
  int32_t row = 0;
  // In a state. A lazy val has one byte more, which says whether it is set.
  uint32_t offset = kNone;
  uint32_t size = 0;
  // Outside a state: its real value, or the one that was derived for `look`.
  void* value = nullptr;
  abi::Fault fault = 0;
  uint64_t look = 0;
};

// Sees each read of the state before it happens, and may refuse it, which ends the clause with a fault.
class ReadWatcher {
 public:
  virtual bool permits(uint32_t place) = 0;

 protected:
  ~ReadWatcher() = default;
};

class Imagined : public abi::Imagination {
 public:
  explicit Imagined(std::pmr::memory_resource& memory);

  // Starts a problem, and reads its bits.
  void begin(abi::Context& context, const PlanRequest& request);
  abi::Ref self() const;

  // Places. The first ones are those of the planning cell, numbered like the variables.
  void add_own_places();
  uint32_t find_place(uint32_t variable, abi::Ref cell) const;
  uint32_t add_place(uint32_t variable, abi::Ref cell);  // kNone for a cell that is gone
  // Reads the real value and spells it into `key`. If it `changes`, it becomes a part of the state.
  void load_place(uint32_t place, bool changes, Words& key);
  std::span<const Place> places() const { return places_; }
  bool is_bit(uint32_t place) const { return place < domain_->bits; }
  WordSpan start() const { return start_; }

  // The places that were read without being loaded, each as its variable, its cell, a fault and its value.
  WordSpan observations() const { return observations_; }
  bool still_holds(WordSpan observed);

  // Clauses. They read the state that was last looked at, which must stay put.
  void look_at(const uint64_t* state);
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
  // Once a problem's own values are in scratch memory, what clauses add there lasts only for one look.
  void mark_scratch();

  // Work counts clauses, their loop steps and what else a search charges. It bounds a search's time.
  void charge(uint64_t work) { work_ += work; }
  uint64_t work() const { return work_; }
  bool is_exhausted() const { return work_ > kMostWork; }
  size_t interned_bytes() const { return spellings_.words() * 2 * sizeof(uint64_t); }

 private:
  static constexpr uint64_t kMostWork = 200'000'000;

  static abi::Fault serve_read(abi::Imagination* self, uint32_t variable, abi::Ref cell, const void** value);
  static uint32_t serve_changes_others(abi::Imagination* self, uint32_t variable, abi::Ref cell);

  const abi::Variable& variable_of(const Place& place) const { return domain_->variables[place.variable]; }
  bool is_own(uint32_t variable, abi::Ref cell) const {
    return (domain_->variables[variable].flags & abi::Variable::kOwn) != 0 && cell == places_[variable].cell;
  }
  bool is_alive(abi::Ref cell) const;
  const uint8_t* stored_value(const Place& place) const;
  void read_real(Place& place);
  void spell(const Place& place, Words& words) const;
  void observe(Place& place, Words& words);
  abi::Fault read_place(uint32_t index, const uint64_t* state, const void** value);
  abi::Fault derive(uint32_t index);
  abi::Fault run(const abi::Clause& clause, const void* record, void* value);
  void intern(const abi::Type& type, uint32_t variable, void* value);

  abi::Context* context_ = nullptr;
  const abi::Domain* domain_ = nullptr;
  const uint64_t* facts_ = nullptr;
  abi::Ref self_ = 0;
  Vector<Place> places_;
  HashIndex place_index_;
  Vector<uint32_t> foreign_in_state_;
  Words start_;
  size_t state_bytes_ = 0;
  Words observations_;
  Arena values_;

  // A state holds a list as the address of its one copy, so equal states have equal bytes.
  WordTable spellings_;
  Vector<const void*> interned_;
  Words spelling_;

  const uint64_t* state_ = nullptr;
  uint64_t look_ = 0;
  ReadWatcher* watcher_ = nullptr;
  Words changed_value_;
  uint64_t scratch_mark_ = 0;
  uint64_t work_ = 0;
};

}  // namespace gai::runtime::planning
