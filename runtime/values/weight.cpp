#include "runtime/values/weight.h"

#include <algorithm>

#include "runtime/values/layout.h"

namespace gai::runtime {
namespace {

constexpr int64_t kInnerListWeight = 8;

// Takes the weight out of `left`, and gives up as soon as that is spent.
bool weighs_within(const abi::Type& type, const void* value, int depth, bool is_inner, int64_t& left) {
  if (!holds_lists(type)) return true;
  if (type.kind >= abi::Kind::List && as_list(value).length == 0) return true;
  if (depth >= kDeepestNest) return false;
  if (type.kind == abi::Kind::Struct) {
    return std::all_of(type.fields.begin(), type.fields.end(), [&](const abi::Field& field) {
      return weighs_within(*field.type, offset_by(value, field.offset), depth + 1, is_inner, left);
    });
  }
  if (type.kind == abi::Kind::Optional) {
    return !is_present(type, value) || weighs_within(*type.element, value, depth + 1, is_inner, left);
  }
  const abi::List& list = as_list(value);
  left -= list.length + (is_inner ? kInnerListWeight : 0);
  if (left < 0) return false;
  if (!holds_lists(*type.element)) return true;
  for (int32_t i = 0; i < list.length; ++i) {
    if (!weighs_within(*type.element, element_at(type, list, i), depth + 1, true, left)) return false;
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
