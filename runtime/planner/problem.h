// One request, made ground: the variants that the real world allows, the places that the goal can depend on,
// and a key that spells out all of that.
#pragma once

#include "runtime/planner/imagined.h"

namespace gai::runtime::planning {

struct Variant {
  const abi::Rule* rule = nullptr;
  const void* record = nullptr;
  uint32_t index = 0;  // of the rule, in the domain
  uint32_t first_target = 0;
};

class Problem : public Imagined {
 public:
  explicit Problem(std::pmr::memory_resource& memory);

  abi::Fault ground(abi::Context& context, const PlanRequest& request, uint32_t domain_number);
  // Makes the places, which a search over bits alone can do without.
  void lay_out();

  const abi::Domain& domain() const { return *request_->domain; }
  const Variant& goal() const { return goal_; }
  std::span<const Variant> variants() const { return variants_; }
  WordSpan key() const { return key_; }

  // The place that each effect changes, or kNone where that cannot matter.
  std::span<const uint32_t> targets(const Variant& variant) const {
    return {targets_.data() + variant.first_target, variant.rule->effects.size};
  }
  // Of an access to one cell; kNone if there is no such place.
  uint32_t place_of(abi::Access access, const void* record) const;

 private:
  static abi::Problem serve_add_variant(abi::Imagination* self, const void* record);
  abi::Fault ground_rule(abi::Context& context, const abi::Rule& rule, uint32_t index);
  void add(const void* record);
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

  bool is_laid_out_ = false;
  Vector<uint32_t> targets_;
  Vector<uint8_t> needed_places_;
  Vector<uint8_t> needed_variables_;  // in every cell
  Vector<uint8_t> relevant_;
  bool needs_more_ = false;
};

}  // namespace gai::runtime::planning
