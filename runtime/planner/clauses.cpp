// Runs a domain's native code, and answers its reads.
#include <cstring>

#include "runtime/planner/evaluator.h"
#include "runtime/world/guard.h"

namespace gai::runtime::planning {

namespace {

constexpr abi::Fault kRefusedRead = abi::fault_at(0, abi::Problem::Interrupted);
// Besides its loop steps. What a query of the world takes depends on caches, so it has a flat price.
constexpr PlanningWork kWorkPerClause = 4;
constexpr PlanningWork kWorkPerWorldClause = 25;

constexpr abi::Type scalar_type(abi::Kind kind, uint32_t size) {
  abi::Type type{};
  type.kind = kind;
  type.size = type.alignment = size;
  return type;
}
constexpr abi::Type kBool = scalar_type(abi::Kind::Bool, sizeof(bool));
constexpr abi::Type kFloat = scalar_type(abi::Kind::Float, sizeof(float));

template <typename T>
abi::Fault read_input(const abi::Clause& clause, const void* record, T& value) {
  const auto* input = static_cast<const uint8_t*>(record) + clause.input;
  abi::Fault fault = 0;
  std::memcpy(&fault, input, sizeof(fault));
  std::memcpy(&value, input + sizeof(fault), sizeof(value));
  return fault;
}

}  // namespace

void Evaluator::mark_scratch() { scratch_mark_ = context_->services->mark_scratch(context_); }

void Evaluator::select_state(const uint64_t* state) {
  state_ = state;
  ++state_version_;
  const abi::Services& services = *context_->services;
  if (services.mark_scratch(context_) != scratch_mark_) services.release_scratch(context_, scratch_mark_);
}

// Each run has full budgets; a search as a whole is bounded by its work.
abi::Fault Evaluator::run(const abi::Clause& clause, const void* record, void* value) {
  const abi::View& view = *context_->view;
  frame.steps_left = view.step_limit;
  frame.depth_left = view.depth_limit;
  const abi::Fault fault = clause.run(context_, this, record, value);
  work_ += int64_t{view.step_limit} - frame.steps_left +
           (clause.asks_world != 0 ? kWorkPerWorldClause : kWorkPerClause);
  return fault;
}

// Does what `run` does, for a clause that asks the world, through the transcript.
template <typename Run>
abi::Fault Evaluator::transcribe(const abi::Type& type, void* value, const Run& run) {
  const PlanningWork work_before = work_;
  const size_t words_before = reader_.words_left();
  size_t words = 0;
  ++state_version_;  // so that no other clause shares derived values with it
  if (words_before == 0) {
    watched_reads_.clear();
    is_transcribing_ = true;
    const abi::Fault fault = run();
    is_transcribing_ = false;
    transcript_->add(static_cast<uint64_t>(std::min(work_ - work_before, kMostWork)) << 32 | frame.draws);
    transcript_->add(fault);
    if (watcher_ != nullptr) transcript_->add(watched_reads_.size());
    for (const uint32_t place : watched_reads_) transcript_->add(place);
    if (fault == 0) transcript_->add_value(type, value, slots());
    words = reader_.words_left();
  }
  const uint64_t head = reader_.next();
  work_ = work_before + std::max(static_cast<PlanningWork>(head >> 32), kWorkPerWorldClause);
  frame.draws = static_cast<uint32_t>(head);
  const abi::Fault fault = replay_fault();
  for (size_t reads = watcher_ == nullptr ? 0 : reader_.next_below(reader_.words_left()); reads > 0;
       --reads) {
    const uint64_t place = reader_.next_below(places_.size());
    if (words_before != 0 && is_in_state(static_cast<uint32_t>(place)))
      watcher_->permits(static_cast<uint32_t>(place));
  }
  std::memset(value, 0, type.size);
  if (fault == 0) reader_.read_value(type, value, slots(), values_);
  ++state_version_;
  transcribed_words_ += words_before == 0 ? words : words_before - reader_.words_left();
  if (transcribed_words_ > kLongestTranscript) most_work_ = 0;
  return fault;
}

abi::Fault Evaluator::test(const abi::Clause& condition, const void* record, bool& holds) {
  if (condition.run == nullptr) return read_input(condition, record, holds);
  const auto evaluate = [&] { return run(condition, record, &holds); };
  return condition.asks_world != 0 && transcript_ != nullptr ? transcribe(kBool, &holds, evaluate)
                                                             : evaluate();
}

abi::Fault Evaluator::price(const abi::Clause& cost, const void* record, float& amount) {
  const auto evaluate = [&] {
    return cost.run == nullptr ? read_input(cost, record, amount) : run(cost, record, &amount);
  };
  const abi::Fault fault =
      cost.asks_world != 0 && transcript_ != nullptr ? transcribe(kFloat, &amount, evaluate) : evaluate();
  return fault != 0 || amount >= 0 ? fault : abi::fault_at(cost.site, abi::Problem::BadCost);
}

abi::Fault Evaluator::apply(const abi::Clause& effect, const void* record, uint32_t target, uint64_t* after) {
  const abi::Type& type = *domain_->variables[effect.target.variable].type;
  changed_value_.assign(words_for(type.size + 1), 0);
  auto* value = reinterpret_cast<uint8_t*>(changed_value_.data());
  const auto evaluate = [&] {
    if (effect.reads_target != 0) {
      // As with `next x += 1`, it changes what the earlier effects have left.
      const void* old = nullptr;
      if (const abi::Fault fault = read_place(target, after, &old)) return fault;
      std::memcpy(value, old, type.size);
    }
    return run(effect, record, value);
  };
  if (const abi::Fault fault =
          effect.asks_world != 0 && transcript_ != nullptr ? transcribe(type, value, evaluate) : evaluate()) {
    return fault;
  }
  if (is_bit(target)) {
    set_bit(after, target, *value != 0);
    return 0;
  }
  intern(type, effect.target.variable, value);
  value[type.size] = 1;
  std::memcpy(reinterpret_cast<uint8_t*>(after) + places_[target].offset, value, places_[target].size);
  return 0;
}

abi::Fault Evaluator::read_place(uint32_t index, const uint64_t* state, const void** value) {
  static constexpr uint8_t kTruths[] = {0, 1};
  Place& place = places_[index];
  if (is_bit(index) || place.offset != kNone) {
    if (watcher_ != nullptr) {
      if (is_transcribing_) watched_reads_.push_back(index);
      if (!watcher_->permits(index)) return kRefusedRead;
    }
    if (is_bit(index)) {
      *value = &kTruths[bit_of(state, index) ? 1 : 0];
      return 0;
    }
    const uint8_t* packed = reinterpret_cast<const uint8_t*>(state) + place.offset;
    const uint32_t size = variable_of(place).type->size;
    *value = packed;
    if (place.size == size || packed[size] != 0) return 0;
  }
  if (!place.is_read) observe(place, observations_);
  *value = place.value;
  return place.origin->kind == abi::Origin::Kind::Derived && place.state_version != state_version_
             ? derive(index)
             : place.fault;
}

abi::Fault Evaluator::derive(uint32_t index) {
  const Place place = places_[index];
  const abi::Frame outer = frame;
  const abi::Fault fault = place.origin->derive(context_, this, row_of(place), place.value);
  work_ += int64_t{context_->view->step_limit} - frame.steps_left + kWorkPerClause;
  frame = outer;
  places_[index].state_version = state_version_;
  return places_[index].fault = fault;
}

abi::Fault Evaluator::serve_read(abi::PlanState* self, uint32_t variable, abi::Ref cell, const void** value) {
  auto& evaluator = *static_cast<Evaluator*>(self);
  return guarded([&] {
    const uint32_t place = evaluator.is_own(variable, cell) ? variable : evaluator.add_place(variable, cell);
    return evaluator.read_place(place, evaluator.state_, value);
  });
}

uint32_t Evaluator::serve_changes_others(abi::PlanState* self, uint32_t variable, abi::Ref cell) {
  const auto& evaluator = *static_cast<Evaluator*>(self);
  const auto is_another = [&](uint32_t index) {
    const Place& place = evaluator.places_[index];
    return place.variable == variable && place.offset != kNone && place.cell != cell;
  };
  return is_another(variable) || std::ranges::any_of(evaluator.foreign_in_state_, is_another) ? 1 : 0;
}

}  // namespace gai::runtime::planning
