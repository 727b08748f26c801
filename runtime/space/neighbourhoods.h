// The answers of `within` or `nearest` round every point of an index, for one radius, all found in advance.
//
// Points that lie side by side in the index are near each other, so a group of them shares one search, and
// each then picks its hits from what that has found. The index is read once and in order, so the time for a
// point depends neither on how many there are nor on how they are spread.
#pragma once

#include <bit>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>

#include "runtime/space/spatial_index.h"

namespace gai::runtime {

class Neighbourhoods {
 public:
  struct Request {
    Wanted wanted = Wanted::Items;  // or Nearest
    float radius = 0;
    float usual_hits = 0;  // of one point; an estimate, by which memory is set aside
  };

  explicit Neighbourhoods(std::pmr::memory_resource* memory) : answers_(memory), hits_(memory) {}

  // The bytes that `find_all` would allocate.
  [[nodiscard]] uint64_t growth_for(const SpatialIndex& index, const Request& request,
                                    const Jobs& jobs) const;
  // If memory runs out, no item has an answer.
  void find_all(const SpatialIndex& index, const Request& request, const Jobs& jobs);

  // What `SpatialIndex::within` gives round the item's own point, leaving the item out. An
  // item has no answer, and gets null, where far more points are near than expected. Any number may be
  // passed.
  [[nodiscard]] FoundItems of(size_t item) const {
    if (item >= answers_.size() || answers_[item].first == kNone) return {};
    return {hits_.data() + answers_[item].first, answers_[item].second};
  }
  // The same for `SpatialIndex::nearest`, but also with no answer, and kNoItem, if that lies beyond the
  // radius.
  [[nodiscard]] SpatialIndex::Nearest nearest_to(size_t item) const {
    if (item >= answers_.size() || answers_[item].first == kNone) return {};
    return {static_cast<int32_t>(answers_[item].first), std::bit_cast<float>(answers_[item].second), 1};
  }

 private:
  class Task;

  static constexpr uint32_t kNone = UINT32_MAX;

  // Where the hits begin and how many they are, or the nearest item and the bits of its distance.
  struct Answer {
    uint32_t first = kNone;
    uint32_t second = 0;
  };

  std::pmr::vector<Answer> answers_;  // by item
  std::pmr::vector<int32_t> hits_;
};

}  // namespace gai::runtime
