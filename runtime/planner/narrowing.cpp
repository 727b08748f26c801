#include "runtime/planner/narrowing.h"

#include <cmath>
#include <tuple>

#include "runtime/values/layout.h"

namespace gai::runtime::planning {
namespace {

constexpr size_t kFewestVariantsKept = 16;

struct RankedVariant {
  float cost;
  float distance;
  uint32_t variant;

  bool operator<(const RankedVariant& other) const {
    return std::tie(cost, distance, variant) < std::tie(other.cost, other.distance, other.variant);
  }
};

// To the first cell in its record.
float distance_of(Problem& problem, const Variant& variant) {
  if (variant.record == nullptr) return 0;
  for (const abi::Field& field : variant.rule->record->fields) {
    if (field.type->kind != abi::Kind::Cell) continue;
    const auto cell = load<abi::Ref>(offset_by(variant.record, field.offset));
    const float distance = problem.is_alive(cell) ? problem.distance_to(cell) : NAN;
    return std::isnan(distance) ? std::numeric_limits<float>::infinity() : distance;
  }
  return 0;
}

}  // namespace

bool narrow(Problem& problem, Successors& successors, uint32_t degree, std::pmr::memory_resource& memory) {
  constexpr uint32_t kHighestDegree = 15;
  const std::span<const Variant> variants = problem.variants();
  Vector<uint8_t> is_kept(variants.size(), 1, &memory);
  Vector<RankedVariant> ranked(&memory);
  for (size_t first = 0, end = 0; first < variants.size(); first = end) {
    while (end < variants.size() && variants[end].index == variants[first].index) ++end;
    const size_t kept =
        std::max((end - first) >> (2 * std::min(degree, kHighestDegree)), kFewestVariantsKept);
    if (kept >= end - first) continue;
    ranked.clear();
    for (size_t i = first; i < end; ++i) {
      ranked.push_back(
          {successors.cost_of(variants[i]), distance_of(problem, variants[i]), static_cast<uint32_t>(i)});
    }
    std::nth_element(ranked.begin(), ranked.begin() + static_cast<ptrdiff_t>(kept), ranked.end());
    for (const RankedVariant& dropped : std::span(ranked).subspan(kept)) is_kept[dropped.variant] = 0;
  }
  problem.keep_variants(is_kept);
  return problem.variants().size() < is_kept.size();
}

}  // namespace gai::runtime::planning
