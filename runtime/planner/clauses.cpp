// Runs a domain's native code, and answers its reads.
#include <cstring>

#include "runtime/planner/imagined.h"
#include "runtime/world/guard.h"

namespace gai::runtime::planning {

namespace {

constexpr abi::Fault kRefusedRead = abi::fault_at(0, abi::Problem::Interrupted);

template <typename T>
abi::Fault read_input(const abi::Clause& clause, const void* record, T& value) {
  const auto* input = static_cast<const uint8_t*>(record) + clause.input;
  abi::Fault fault = 0;
  std::memcpy(&fault, input, sizeof(fault));
  std::memcpy(&value, input + sizeof(fault), sizeof(value));
  return fault;
}

}  // namespace

void Imagined::mark_scratch() { scratch_mark_ = context_->services->mark_scratch(context_); }

void Imagined::look_at(const uint64_t* state) {
  state_ = state;
  ++look_;
  const abi::Services& services = *context_->services;
  if (services.mark_scratch(context_) != scratch_mark_) services.release_scratch(context_, scratch_mark_);
}

// Each run has full budgets; a search as a whole is bounded by its work.
abi::Fault Imagined::run(const abi::Clause& clause, const void* record, void* value) {
  const abi::View& view = *context_->view;
  frame.steps_left = view.step_limit;
  frame.depth_left = view.depth_limit;
  const abi::Fault fault = clause.run(context_, this, record, value);
  work_ += static_cast<uint64_t>(int64_t{view.step_limit} - frame.steps_left) + 1;
  return fault;
}

abi::Fault Imagined::test(const abi::Clause& condition, const void* record, bool& holds) {
  return condition.run == nullptr ? read_input(condition, record, holds) : run(condition, record, &holds);
}

abi::Fault Imagined::price(const abi::Clause& cost, const void* record, float& amount) {
  const abi::Fault fault =
      cost.run == nullptr ? read_input(cost, record, amount) : run(cost, record, &amount);
  return fault != 0 || amount >= 0 ? fault : abi::fault_at(cost.site, abi::Problem::BadCost);
}

abi::Fault Imagined::apply(const abi::Clause& effect, const void* record, uint32_t target, uint64_t* after) {
  const abi::Type& type = *domain_->variables[effect.target.variable].type;
  changed_value_.assign(words_for(type.size + 1), 0);
  auto* value = reinterpret_cast<uint8_t*>(changed_value_.data());
  if (effect.reads_target != 0) {
    // As with `next x += 1`, it changes what the earlier effects have left.
    const void* old = nullptr;
    if (const abi::Fault fault = read_place(target, after, &old)) return fault;
    std::memcpy(value, old, type.size);
  }
  if (const abi::Fault fault = run(effect, record, value)) return fault;
  if (is_bit(target)) {
    set_bit(after, target, *value != 0);
    return 0;
  }
  intern(type, effect.target.variable, value);
  value[type.size] = 1;
  std::memcpy(reinterpret_cast<uint8_t*>(after) + places_[target].offset, value, places_[target].size);
  return 0;
}

abi::Fault Imagined::read_place(uint32_t index, const uint64_t* state, const void** value) {
  static constexpr uint8_t kTruths[] = {0, 1};
  Place& place = places_[index];
  if (is_bit(index) || place.offset != kNone) {
    if (watcher_ != nullptr && !watcher_->permits(index)) return kRefusedRead;
    if (is_bit(index)) {
      *value = &kTruths[bit_of(state, index) ? 1 : 0];
      return 0;
    }
    const uint8_t* packed = reinterpret_cast<const uint8_t*>(state) + place.offset;
    const uint32_t size = variable_of(place).type->size;
    *value = packed;
    if (place.size == size || packed[size] != 0) return 0;
  }
  if (place.origin == nullptr) observe(place, observations_);
  *value = place.value;
  return place.origin->kind == abi::Origin::Kind::Derived && place.look != look_ ? derive(index)
                                                                                 : place.fault;
}

abi::Fault Imagined::derive(uint32_t index) {
  const Place place = places_[index];
  const abi::Frame outer = frame;
  const abi::Fault fault = place.origin->derive(context_, this, place.row, place.value);
  work_ += static_cast<uint64_t>(int64_t{context_->view->step_limit} - frame.steps_left) + 1;
  frame = outer;
  places_[index].look = look_;
  return places_[index].fault = fault;
}

abi::Fault Imagined::serve_read(abi::Imagination* self, uint32_t variable, abi::Ref cell,
                                const void** value) {
  auto& imagined = *static_cast<Imagined*>(self);
  return guarded([&] {
    const uint32_t place = imagined.is_own(variable, cell) ? variable : imagined.add_place(variable, cell);
    return imagined.read_place(place, imagined.state_, value);
  });
}

uint32_t Imagined::serve_changes_others(abi::Imagination* self, uint32_t variable, abi::Ref cell) {
  const auto& imagined = *static_cast<Imagined*>(self);
  const auto is_another = [&](uint32_t index) {
    const Place& place = imagined.places_[index];
    return place.variable == variable && place.offset != kNone && place.cell != cell;
  };
  return is_another(variable) || std::ranges::any_of(imagined.foreign_in_state_, is_another) ? 1 : 0;
}

}  // namespace gai::runtime::planning
