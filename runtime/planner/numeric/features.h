// A feature is a part of the state that the numeric analysis treats as a variable of its own: a place, a
// field of a struct, an element of a list, the value under one key of a map, whether one of those equals a
// given value, or whether a map has a key. They form a tree under each place.
#pragma once

#include "runtime/planner/problem.h"

namespace gai::runtime::planning {

struct Feature {
  enum class Kind : uint8_t { Place, Field, Element, Entry, Equals, Has };

  Kind kind = Kind::Place;
  uint32_t parent = kNone;
  uint64_t key = 0;  // the place, the field, the index, or the bytes of the key or the compared value
  const abi::Type* type = nullptr;  // for Equals, of what is compared; for Has, of the map
  uint32_t place = 0;
  uint32_t first_child = kNone;
  uint32_t next_sibling = kNone;
  uint32_t children = 0;

  bool is_boolean() const {
    return kind == Kind::Equals || kind == Kind::Has || type->kind == abi::Kind::Bool;
  }
  bool is_number() const { return is_boolean() || type->kind == abi::Kind::Int || is_float(); }
  bool is_float() const { return !is_boolean() && (type->kind == abi::Kind::Float || is_percent()); }
  bool is_percent() const { return kind != Kind::Equals && type->kind == abi::Kind::Percent; }
};

class Features {
 public:
  explicit Features(std::pmr::memory_resource& memory) : features_(&memory), index_(memory) {}

  void begin(const Problem& problem);
  uint32_t of_place(uint32_t place);
  uint32_t part_of(uint32_t parent, Feature::Kind kind, uint64_t key);
  uint32_t presence_of(uint32_t entry) {
    return part_of(features_[entry].parent, Feature::Kind::Has, features_[entry].key);
  }

  size_t size() const { return features_.size(); }
  const Feature& operator[](uint32_t feature) const { return features_[feature]; }
  bool is_within(uint32_t part, uint32_t whole) const;
  // Of a number. What a map or a list lacks counts as its type's zero.
  double value_in(const uint64_t* state, uint32_t feature) const;
  // Null for what is missing.
  const void* locate(const uint64_t* state, const Feature& feature) const;

 private:
  uint32_t intern(const Feature& feature);

  const Problem* problem_ = nullptr;
  Vector<Feature> features_;
  HashIndex index_;
};

// Of a bool, an int, an enum, a float or a percent.
double number_at(const abi::Type& type, const void* value);

}  // namespace gai::runtime::planning
