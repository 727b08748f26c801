#include "runtime/planner/numeric/features.h"

#include <array>
#include <utility>

#include "runtime/values/equal.h"
#include "runtime/values/layout.h"
#include "runtime/values/map.h"

namespace gai::runtime::planning {

double number_at(const abi::Type& type, const void* value) {
  if (type.kind == abi::Kind::Bool) return load<uint8_t>(value);
  if (type.kind == abi::Kind::Int || type.kind == abi::Kind::Enum) return load<int32_t>(value);
  return load<float>(value);
}

void Features::begin(const Problem& problem) {
  problem_ = &problem;
  features_.clear();
  index_.clear();
}

uint32_t Features::intern(const Feature& feature) {
  const uint32_t hash = hash_words(std::array<uint64_t, 2>{feature.parent, feature.key});
  const uint32_t number = index_.find_or_add(hash, size(), [&](uint32_t known) {
    const Feature& other = features_[known];
    return other.parent == feature.parent && other.key == feature.key && other.kind == feature.kind;
  });
  if (number < size()) return number;
  features_.push_back(feature);
  if (feature.parent != kNone) {
    features_.back().next_sibling = std::exchange(features_[feature.parent].first_child, number);
    ++features_[feature.parent].children;
  }
  return number;
}

uint32_t Features::of_place(uint32_t place) {
  const abi::Type* type = problem_->domain().variables[problem_->places()[place].variable].type;
  return intern({.key = place, .type = type, .place = place});
}

uint32_t Features::part_of(uint32_t parent, Feature::Kind kind, uint64_t key) {
  const abi::Type* type = features_[parent].type;
  if (kind == Feature::Kind::Field) type = type->fields[key].type;
  if (kind == Feature::Kind::Element) type = type->element;
  if (kind == Feature::Kind::Entry) type = value_field(*type).type;
  return intern({.kind = kind, .parent = parent, .key = key, .type = type, .place = features_[parent].place});
}

bool Features::is_within(uint32_t part, uint32_t whole) const {
  while (part != kNone && part != whole) part = features_[part].parent;
  return part == whole;
}

const void* Features::locate(const uint64_t* state, const Feature& feature) const {
  if (feature.kind == Feature::Kind::Place) return offset_by(state, problem_->places()[feature.place].offset);
  const Feature& parent = features_[feature.parent];
  const void* whole = locate(state, parent);
  if (whole == nullptr || feature.kind == Feature::Kind::Equals) return whole;
  if (feature.kind == Feature::Kind::Field) return offset_by(whole, parent.type->fields[feature.key].offset);
  const auto list = load<abi::List>(whole);
  if (feature.kind == Feature::Kind::Entry || feature.kind == Feature::Kind::Has)
    return find_value(*parent.type, list, &feature.key);
  const auto index = static_cast<int32_t>(feature.key);
  return index >= 0 && index < list.length ? element_at(*parent.type, list, index) : nullptr;
}

double Features::value_in(const uint64_t* state, uint32_t number) const {
  static constexpr uint64_t kZero = 0;
  const Feature& feature = features_[number];
  if (problem_->is_bit(feature.place)) return bit_of(state, feature.place) ? 1 : 0;
  const void* value = locate(state, feature);
  if (feature.kind == Feature::Kind::Has) return value != nullptr ? 1 : 0;
  if (value == nullptr) value = &kZero;
  if (feature.kind == Feature::Kind::Equals) return equal(*feature.type, value, &feature.key) ? 1 : 0;
  return number_at(*feature.type, value);
}

}  // namespace gai::runtime::planning
