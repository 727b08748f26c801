#include "runtime/planner/problem.h"

#include <cstring>
#include <utility>

#include "runtime/world/guard.h"

namespace gai::runtime::planning {

namespace {

// 64 MB, which is about two million variants with two bindings.
constexpr size_t kLongestKey = size_t{8} << 20;

abi::Ref cell_in(const void* record, abi::Access access) {
  abi::Ref cell = 0;
  std::memcpy(&cell, static_cast<const uint8_t*>(record) + access.cell, sizeof(cell));
  return cell;
}

}  // namespace

Problem::Problem(std::pmr::memory_resource& memory)
    : Imagined(memory),
      variants_(&memory),
      records_(memory),
      key_(&memory),
      targets_(&memory),
      needed_places_(&memory),
      needed_variables_(&memory),
      relevant_(&memory) {
  add_variant = serve_add_variant;
}

abi::Fault Problem::ground(abi::Context& context, const PlanRequest& request, uint32_t domain_number) {
  begin(context, request);
  request_ = &request;
  is_laid_out_ = false;
  variants_.clear();
  records_.reset();
  const abi::Domain& rules = domain();
  const abi::View& view = *context.view;
  key_.assign(
      {domain_number, (rules.flags & abi::Domain::kKnowsSelf) != 0 ? self() : 0,
       uint64_t{static_cast<uint32_t>(view.step_limit)} << 32 | static_cast<uint32_t>(view.depth_limit)});
  key_.insert(key_.end(), start().begin(), start().end());

  const auto count = static_cast<uint32_t>(rules.actions.size);
  if (const abi::Fault fault = ground_rule(context, *rules.goal, count)) return fault;
  for (uint32_t i = 0; i < count; ++i) {
    const abi::Rule& action = rules.actions[i];
    if (action.ground == nullptr && request.filter == nullptr) {
      variants_.push_back({&action, nullptr, i});
    } else if (const abi::Fault fault = ground_rule(context, action, i)) {
      return fault;
    }
  }
  // Places add to the key only if there are others than the cell's own bits.
  if (rules.variables.size > rules.bits || (rules.flags & abi::Domain::kKnowsSelf) != 0) lay_out();
  return 0;
}

abi::Fault Problem::ground_rule(abi::Context& context, const abi::Rule& rule, uint32_t index) {
  next_ = {&rule, nullptr, index};
  when_fault = 0;
  if (rule.ground != nullptr) {
    const abi::Fault fault = rule.ground(&context, this, request_->bindings);
    return fault != 0 ? fault : when_fault;
  }
  add(&next_);
  return 0;
}

abi::Problem Problem::serve_add_variant(abi::Imagination* self, const void* record) {
  auto& problem = *static_cast<Problem*>(self);
  if (problem.key_.size() > kLongestKey) return abi::Problem::OutOfMemory;
  return guarded([&] { problem.add(record); });
}

// The key lists the variants that are there, but of the rules that always have one, those that are not.
void Problem::add(const void* record) {
  const abi::Rule& rule = *next_.rule;
  const bool is_goal = &rule == domain().goal;
  const bool is_allowed =
      is_goal || request_->filter == nullptr || request_->filter->allows(rule.action, record);
  if (is_allowed == (rule.ground != nullptr)) key_.push_back(next_.index);
  if (!is_allowed) return;
  if (rule.ground != nullptr) {
    const abi::Type& type = *rule.record;
    next_.record = records_.copy(record, type.size);
    if ((type.flags & abi::Type::kHoldsLists) != 0) {
      append_value(key_, type, record);
    } else {
      append_bytes(key_, record, type.size);
    }
  }
  if (is_goal) {
    goal_ = next_;
  } else {
    variants_.push_back(next_);
  }
}

void Problem::lay_out() {
  if (std::exchange(is_laid_out_, true)) return;
  add_own_places();
  find_targets();
  const auto own_places = static_cast<uint32_t>(domain().variables.size);
  if (places().size() > own_places) drop_irrelevant();
  if (places().size() > domain().bits) key_.push_back(kNone);
  for (uint32_t place = domain().bits; place < own_places; ++place) {
    const uint32_t flags = domain().variables[place].flags;
    if ((flags & abi::Variable::kOwn) != 0) load_place(place, (flags & abi::Variable::kPlanned) != 0, key_);
  }
  for (uint32_t place = own_places; place < places().size(); ++place) {
    if (is_needed(place)) load_place(place, true, key_);
  }
}

uint32_t Problem::place_of(abi::Access access, const void* record) const {
  return access.cell == abi::Access::kOwn ? access.variable
                                          : find_place(access.variable, cell_in(record, access));
}

void Problem::find_targets() {
  targets_.clear();
  for (Variant& variant : variants_) {
    variant.first_target = static_cast<uint32_t>(targets_.size());
    for (const abi::Clause& effect : variant.rule->effects) {
      const abi::Access target = effect.target;
      targets_.push_back(target.cell == abi::Access::kOwn
                             ? target.variable
                             : add_place(target.variable, cell_in(variant.record, target)));
    }
  }
}

bool Problem::is_needed(uint32_t place) const {
  return place != kNone && (needed_places_[place] != 0 || needed_variables_[places()[place].variable] != 0);
}

void Problem::need(const abi::Clause& clause, const void* record) {
  for (const abi::Access access : clause.reads) {
    const bool is_wide = access.cell == abi::Access::kAnyCell;
    const uint32_t index = is_wide ? access.variable : place_of(access, record);
    if (index != kNone)
      needs_more_ |= std::exchange((is_wide ? needed_variables_ : needed_places_)[index], 1) == 0;
  }
}

// The compiler has dropped what cannot matter by name. This does the same by cell: a goal about one crate
// needs none of the variants that fill the others.
void Problem::drop_irrelevant() {
  needed_places_.assign(places().size(), 0);
  needed_variables_.assign(domain().variables.size, 0);
  relevant_.assign(variants_.size(), 0);
  const auto need_conditions = [&](const Variant& variant) {
    for (const abi::Literal& test : variant.rule->tests)
      needs_more_ |= std::exchange(needed_places_[test.bit], 1) == 0;
    for (const abi::Clause& condition : variant.rule->conditions) need(condition, variant.record);
    if (variant.rule->cost != nullptr) need(*variant.rule->cost, variant.record);
  };
  need_conditions(goal_);
  while (std::exchange(needs_more_, false)) {
    for (size_t i = 0; i < variants_.size(); ++i) {
      const Variant& variant = variants_[i];
      bool matters = std::ranges::any_of(variant.rule->flips,
                                         [&](const abi::Literal& flip) { return is_needed(flip.bit); });
      for (size_t effect = 0; effect < variant.rule->effects.size; ++effect) {
        if (!is_needed(targets(variant)[effect])) continue;
        matters = true;
        need(variant.rule->effects[effect], variant.record);
      }
      if (matters && std::exchange(relevant_[i], 1) == 0) need_conditions(variant);
    }
  }
  std::ranges::replace_if(targets_, [&](uint32_t target) { return !is_needed(target); }, kNone);
  size_t kept = 0;
  for (size_t i = 0; i < variants_.size(); ++i) {
    if (relevant_[i] != 0) variants_[kept++] = variants_[i];
  }
  variants_.resize(kept);
}

}  // namespace gai::runtime::planning
