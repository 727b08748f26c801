#include "runtime/planner/masks.h"

namespace gai::runtime::planning {

namespace {

bool needs_no_code(const abi::Rule& rule) {
  const auto is_input = [](const abi::Clause& clause) { return clause.run == nullptr; };
  return rule.effects.size == 0 && std::ranges::all_of(rule.conditions, is_input) &&
         (rule.cost == nullptr || is_input(*rule.cost));
}

}  // namespace

Masks::Masks(const abi::Domain& domain, std::pmr::memory_resource& memory)
    : masks_(&memory),
      starts_(1, 0, &memory),
      is_small_(domain.bits <= 64 && domain.actions.size <= 64 && needs_no_code(*domain.goal) &&
                std::ranges::all_of(domain.actions, needs_no_code)),
      passed_by_byte_(&memory) {
  for (const abi::Rule& action : domain.actions) {
    add_part(action.tests);
    add_part(action.flips);
  }
  add_part(domain.goal->tests);
  if (is_small_) tabulate(domain);
}

void Masks::add_part(const abi::Array<abi::Literal>& literals) {
  masks_.emplace_back();
  for (const abi::Literal& literal : literals) {
    const auto first = masks_.begin() + static_cast<std::ptrdiff_t>(starts_.back());
    auto mask = std::ranges::find(first, masks_.end(), literal.bit / 64, &Mask::word);
    if (mask == masks_.end()) mask = masks_.insert(mask, {.word = literal.bit / 64});
    mask->bits |= uint64_t{1} << (literal.bit % 64);
    mask->values |= uint64_t{literal.value} << (literal.bit % 64);
  }
  starts_.push_back(masks_.size());
}

void Masks::tabulate(const abi::Domain& domain) {
  for (uint32_t shift = 0; shift < domain.bits; shift += 8) {
    auto& by_value = passed_by_byte_.emplace_back();
    for (size_t action = 0; action < domain.actions.size; ++action) {
      const Mask& test = tests(action).front();
      const Mask of_byte{(test.bits >> shift) & 0xff, (test.values >> shift) & 0xff};
      for (uint64_t value = 0; value < by_value.size(); ++value) {
        if (of_byte.matches(value)) by_value[value] |= uint64_t{1} << action;
      }
    }
  }
}

}  // namespace gai::runtime::planning
