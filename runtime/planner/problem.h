// One request, grounded: the variants that the real world allows, the places that the goal can depend on, and
// a cache key that encodes all of that.
#pragma once

#include "runtime/planner/evaluator.h"

namespace gai::runtime::planning {

struct Variant {
  const abi::Rule* rule = nullptr;
  const void* record = nullptr;
  uint32_t index = 0;  // of the rule, in the domain
  uint32_t first_target = 0;
};

// A rule's conditions are numbered with its tests first.
inline size_t condition_count(const abi::Rule& rule) { return rule.tests.size + rule.conditions.size; }

class Problem : public Evaluator {
 public:
  explicit Problem(std::pmr::memory_resource& memory);

  // Finds the variants. It gives up, with a fault, once that has taken more than the request's allowance.
  abi::Fault ground(abi::Context& context, const PlanRequest& request, uint32_t domain_number);
  // These two write what `ground` has found, for `replay`. The first comes before `lay_out`.
  void write_start(Transcript& transcript) const;
  void write_variants(Transcript& transcript, bool is_narrowed) const;
  // Stands in for `ground`. The problem then owns all its values, and can outlast the turn.
  void replay(abi::Context& context, const PlanRequest& request, Transcript& transcript);
  // Makes the places. A search over bits alone can do without them.
  void lay_out();
  void complete_key();
  PlanningWork grounding_work() const { return grounding_work_; }
  // Like the key, but the same in every process.
  uint64_t fingerprint() const;

  // A fault in a variant's clause rules out that variant, in the state at hand. The first is kept.
  void note_fault(abi::Fault fault) { first_fault_ = first_fault_ != 0 ? first_fault_ : fault; }
  abi::Fault first_fault() const { return first_fault_; }
  // Why the filter last refused a variant of the domain's action, if it did.
  Exclusion refusal_of(uint32_t rule) const {
    return rule < refusals_.size() ? refusals_[rule] : Exclusion::None;
  }

  const Variant& goal() const { return goal_; }
  std::span<const Variant> variants() const { return variants_; }
  // The goal counts as the last.
  const Variant& variant_or_goal(size_t index) const {
    return index < variants_.size() ? variants_[index] : goal_;
  }
  void keep_variants(std::span<const uint8_t> is_kept);
  // Of a replayed problem: whether some variants are missing, so that a search can prove nothing.
  bool is_narrowed() const { return is_narrowed_; }
  WordSpan key() const { return key_; }

  // The place that each effect changes, or kNone where that cannot matter.
  std::span<const uint32_t> targets(const Variant& variant) const {
    return {targets_.data() + variant.first_target, variant.rule->effects.size};
  }
  // Of an access to one cell; kNone if there is no such place.
  uint32_t place_of(abi::Access access, const void* record) const;

 private:
  static abi::Problem serve_add_variant(abi::PlanState* self, const void* record);
  static abi::Problem serve_offer_objects(abi::PlanState* self, uint32_t action, abi::List* objects);
  abi::Fault ground_rule(abi::Context& context, const abi::Rule& rule, uint32_t index);
  void add(const void* record);
  void clear();
  void find_targets();
  void drop_irrelevant();
  bool is_needed(uint32_t place) const;
  void need(const abi::Clause& clause, const void* record);

  const PlanRequest* request_ = nullptr;
  Variant next_;  // of the rule that is being ground
  Variant goal_;
  Vector<Variant> variants_;
  Arena records_;
  Words key_;
  Vector<Exclusion> refusals_;
  PlanningWork grounding_work_ = 0;
  abi::Fault first_fault_ = 0;

  bool is_narrowed_ = false;
  bool is_laid_out_ = false;
  Vector<uint32_t> targets_;
  Vector<uint8_t> needed_places_;
  Vector<uint8_t> needed_variables_;  // in every cell
  Vector<uint8_t> relevant_;
  bool needs_more_ = false;
};

}  // namespace gai::runtime::planning
