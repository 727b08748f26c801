#include "runtime/planner/problem.h"

#include <bit>
#include <cstring>
#include <utility>

#include "runtime/world/guard.h"

namespace gai::runtime::planning {

namespace {

// About two million variants with two bindings.
constexpr size_t kMostKeyBytes = size_t{64} << 20;

constexpr PlanningWork kWorkPerProblem = 20;
constexpr PlanningWork kWorkPerVariant = 8;
constexpr PlanningWork kWorkPerPlace = 24;

abi::Ref cell_in(const void* record, abi::Access access) {
  abi::Ref cell = 0;
  std::memcpy(&cell, static_cast<const uint8_t*>(record) + access.cell, sizeof(cell));
  return cell;
}

}  // namespace

Problem::Problem(std::pmr::memory_resource& memory)
    : Evaluator(memory),
      variants_(&memory),
      records_(memory),
      key_(&memory),
      refusals_(&memory),
      targets_(&memory),
      needed_places_(&memory),
      needed_variables_(&memory),
      relevant_(&memory) {
  add_variant = serve_add_variant;
  offer_objects = serve_offer_objects;
}

void Problem::clear() {
  is_narrowed_ = is_laid_out_ = false;
  variants_.clear();
  records_.reset();
  refusals_.clear();
  grounding_work_ = kWorkPerProblem;
  first_fault_ = 0;
}

abi::Fault Problem::ground(abi::Context& context, const PlanRequest& request, uint32_t domain_number) {
  begin(context, request);
  request_ = &request;
  clear();
  // A clause that runs out of these steps has used at least half, so it is known to be over the allowance.
  frame.steps_left =
      static_cast<int32_t>(std::min<PlanningWork>(frame.steps_left, 2 * (request.allowance + 1)));
  const abi::Domain& rules = domain();
  const abi::View& view = *context.view;
  key_.assign(
      {uint64_t{request.expects_failure ? 1U : 0U} << 32 | domain_number,
       (rules.flags & abi::Domain::kKnowsSelf) != 0 ? self() : 0,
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
  return 0;
}

// Places add to the key only if there are others than the cell's own bits.
void Problem::complete_key() {
  if (domain().variables.size > domain().bits || (domain().flags & abi::Domain::kKnowsSelf) != 0) {
    lay_out();
    grounding_work_ += std::ssize(places()) * kWorkPerPlace;
  }
  grounding_work_ += std::exchange(work_, 0);
}

abi::Fault Problem::ground_rule(abi::Context& context, const abi::Rule& rule, uint32_t index) {
  next_ = {&rule, nullptr, index};
  if (rule.ground == nullptr) {
    add(&next_);
    return 0;
  }
  when_fault = 0;
  const int32_t steps = frame.steps_left;
  const abi::Fault fault = rule.ground(&context, this, request_->bindings);
  // A loop that is charged in advance fails with its steps unspent.
  if (abi::problem_of(fault) == abi::Problem::TooManySteps) frame.steps_left = 0;
  grounding_work_ += steps - frame.steps_left;
  note_fault(when_fault);
  return fault;
}

void Problem::write_start(Transcript& transcript) const {
  transcript.add(self(), Transcript::Kind::Cell);
  for (const uint64_t word :
       {frame.random_key, uint64_t{frame.draws}, uint64_t{std::bit_cast<uint32_t>(frame.dt)},
        uint64_t{running}, uint64_t{first_fault_}, static_cast<uint64_t>(grounding_work_)}) {
    transcript.add(word);
  }
  for (const uint64_t word : start_) transcript.add(word);
}

void Problem::write_variants(Transcript& transcript, bool is_narrowed) const {
  transcript.add(is_narrowed ? 1 : 0);
  transcript.add(variants_.size());
  for (size_t i = 0; i <= variants_.size(); ++i) {
    const Variant& variant = variant_or_goal(i);
    transcript.add(variant.index);
    if (variant.record != nullptr) transcript.add_value(*variant.rule->record, variant.record, slots());
  }
}

void Problem::replay(abi::Context& context, const PlanRequest& request, Transcript& transcript) {
  begin(context, request);
  clear();
  key_.clear();
  transcript_ = &transcript;
  reader_ = TranscriptReader(transcript);
  reader_.next(Transcript::Kind::Cell);
  frame.random_key = reader_.next();
  frame.draws = static_cast<uint32_t>(reader_.next());
  frame.dt = std::bit_cast<float>(static_cast<uint32_t>(reader_.next()));
  running = static_cast<uint32_t>(reader_.next_below(2));
  first_fault_ = replay_fault();
  // Writing and reading the variants takes about as long again as finding them.
  grounding_work_ = 2 * static_cast<PlanningWork>(reader_.next_below(UINT32_MAX));
  for (uint64_t& word : start_) word = reader_.next();
  is_narrowed_ = reader_.next_below(2) != 0;

  const auto read_variant = [&](const abi::Rule& rule, uint32_t index) {
    if (rule.ground == nullptr) return Variant{&rule, nullptr, index};
    void* record = std::memset(records_.take(rule.record->size), 0, rule.record->size);
    reader_.read_value(*rule.record, record, slots(), records_);
    return Variant{&rule, record, index};
  };
  const auto actions = static_cast<uint32_t>(domain().actions.size);
  for (uint64_t left = reader_.next_below(reader_.words_left()); left > 0; --left) {
    const auto index = static_cast<uint32_t>(reader_.next_below(actions));
    if (!reader_.is_broken()) variants_.push_back(read_variant(domain().actions[index], index));
  }
  reader_.next();
  goal_ = read_variant(*domain().goal, actions);
}

uint64_t Problem::fingerprint() const {
  Hasher hasher;
  hash_loaded_places(hasher);
  hasher.add(running);
  for (size_t i = 0; i <= variants_.size(); ++i) {
    const Variant& variant = variant_or_goal(i);
    hasher.add(variant.index);
    if (variant.record != nullptr) hasher.add_value(*variant.rule->record, variant.record, names());
  }
  return hasher.digest() | 1;
}

abi::Problem Problem::serve_add_variant(abi::PlanState* self, const void* record) {
  auto& problem = *static_cast<Problem*>(self);
  if (problem.key_.size() * sizeof(uint64_t) > std::min(kMostKeyBytes, problem.request_->most_bytes))
    return abi::Problem::OutOfMemory;
  if (problem.grounding_work_ > problem.request_->allowance) return abi::Problem::Interrupted;
  return guarded([&] { problem.add(record); });
}

abi::Problem Problem::serve_offer_objects(abi::PlanState* self, uint32_t action, abi::List* objects) {
  return guarded([&] { *objects = static_cast<Problem*>(self)->request_->filter->offer_objects(action); });
}

// The key lists the variants that are there, but of the rules that always have one, those that are not.
void Problem::add(const void* record) {
  const abi::Rule& rule = *next_.rule;
  const bool is_goal = &rule == domain().goal;
  const bool is_filtered = !is_goal && request_->filter != nullptr;
  const Exclusion refusal =
      is_filtered ? request_->filter->exclusion_of(rule.action, record) : Exclusion::None;
  const bool is_allowed = refusal == Exclusion::None;
  const size_t key_size = key_.size();
  grounding_work_ += is_filtered ? 2 * kWorkPerVariant : kWorkPerVariant;
  if (is_allowed == (rule.ground != nullptr)) key_.push_back(next_.index);
  if (!is_allowed) {
    refusals_.resize(domain().actions.size);
    refusals_[next_.index] = refusal;
    return;
  }
  if (rule.ground != nullptr) {
    const abi::Type& type = *rule.record;
    next_.record = records_.copy(record, type.size);
    if ((type.flags & abi::Type::kHoldsLists) != 0) {
      append_value(key_, type, record);
    } else {
      append_bytes(key_, record, type.size);
    }
  }
  grounding_work_ += static_cast<PlanningWork>(key_.size() - key_size);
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
  keep_variants(relevant_);
}

void Problem::keep_variants(std::span<const uint8_t> is_kept) {
  size_t kept = 0;
  for (size_t i = 0; i < variants_.size(); ++i) {
    if (is_kept[i] != 0) variants_[kept++] = variants_[i];
  }
  variants_.resize(kept);
}

}  // namespace gai::runtime::planning
