#include "runtime/values/weight.h"

#include "runtime/values/layout.h"
#include "runtime/values/visit.h"

namespace gai::runtime {
namespace {

constexpr int64_t kInnerListWeight = 8;

// Subtracts the value's weight from `left`, and returns false as soon as that is negative.
bool weighs_within(const abi::Type& type, const void* value, int depth, bool is_inner, int64_t& left) {
  if (!holds_lists(type)) return true;
  if (is_sequence(type) && as_list(value).length == 0) return true;
  if (depth >= kDeepestNest) return false;
  if (is_sequence(type)) {
    left -= as_list(value).length + (is_inner ? kInnerListWeight : 0);
    if (left < 0) return false;
    if (!holds_lists(*type.element)) return true;
    is_inner = true;
  }
  for (const auto part : Parts(type, value)) {
    if (!weighs_within(part.type, part.value, depth + 1, is_inner, left)) return false;
  }
  return true;
}

}  // namespace

std::optional<int64_t> weigh(const abi::Type& type, const void* value, int64_t most, int depth) {
  int64_t left = most;
  if (!weighs_within(type, value, depth, false, left)) return std::nullopt;
  return most - left;
}

}  // namespace gai::runtime
