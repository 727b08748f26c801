#include "runtime/world/lookahead.h"

#include <algorithm>
#include <cmath>

#include "runtime/values/prefetch.h"
#include "runtime/world/state.h"

namespace gai::runtime {
namespace {

constexpr auto kBlockRows = static_cast<int32_t>(RangeBatch::kSize);
// How many rows may lie between two that ask. With sparser queries, too much of a batch would go unused.
constexpr uint32_t kMostSkipped = 1;
constexpr int32_t kRestAfterFailure = 256;
constexpr size_t kItemsAhead = 16;

// Among evenly spread cells, 99% have their nearest within this many times the mean distance.
constexpr float kNearestReach = 2.6F;
// With more candidates than this for each answer, a search of its own finds the nearest sooner.
constexpr int64_t kMostCandidatesForNearest = 96;

// A running mean that one far outlier does not upset.
float follow(float usual, float distance) {
  if (!std::isfinite(distance)) return usual;
  return usual > 0 ? usual + ((std::min(distance, 8 * usual) - usual) / 16) : distance;
}

// Where the worker's own block of nearby rows has a copy of the cell, or else 0, which is in no such block.
int32_t spare_row_of(const Worker& worker, abi::Ref cell) {
  const abi::Ref* cells = worker.state.cells.refs(worker.cell_type).data();
  const int32_t first = worker.row - (worker.row % kBlockRows);
  const abi::Ref* end = cells + std::min(first + kBlockRows, worker.nearby_end);
  const abi::Ref* found = std::find(cells + first, end, cell);
  return found != end ? static_cast<int32_t>(found - cells) : 0;
}

}  // namespace

Lookahead::Series& Lookahead::begin_series(const Worker& worker, const Question& question) {
  Series& series = series_[oldest_];
  oldest_ = (oldest_ + 1) % series_.size();
  series.question = question;
  series.count = 0;
  series.rest = 1;  // one query makes no series yet
  series.usual_distance = 0;
  series.tally = {};
  // Nearby rows search faster than they would look up: their part of the index is in the cache, and the
  // forecast's answers are not.
  series.forecast = worker.has_nearby_rows() ? nullptr : worker.state.forecast.answers_to(question);
  series.set = worker.linkage->cell_sets[question.cell_set].get();
  if (series.forecast != nullptr) series.points = series.set->points();
  return series;
}

// The asker's item, if it has one and asks round its own position.
[[gnu::always_inline]] inline int32_t Lookahead::Series::item_at_centre(const Worker& worker,
                                                                        const float* centre,
                                                                        abi::Ref asker) const {
  const Cells& cells = worker.state.cells;
  const abi::Slot& slot = cells.slot(asker);
  if (!cells.is_alive(asker) || !set->includes(slot.cell_type)) return kNoItem;
  const int32_t item = set->item_at(slot.cell_type, slot.row);
  return is_at(points.at(item), centre) ? item : kNoItem;
}

// What the cells of a block will read is fetched in one go, so that the waits overlap.
[[gnu::noinline]] void Lookahead::Series::prefetch_block(int32_t first_item) const {
  constexpr size_t kMostItems = 512;
  std::array<int32_t, kMostItems> items;  // NOLINT(*-member-init): only the first `filled` are read
  size_t filled = 0;
  for (int32_t item = first_item; item < first_item + kBlockRows; ++item) {
    const FoundItems found = forecast->of(item);
    if (found.items == nullptr || filled + found.count > kMostItems) continue;
    std::copy_n(found.items, found.count, items.data() + filled);
    filled += found.count;
  }
  set->prefetch_items({items.data(), filled});
}

// The answers lie in the order of space, so each is fetched a few rows ahead.
FoundItems Lookahead::Series::look_up(const Worker& worker, const float* centre, abi::Ref asker) {
  const int32_t item = item_at_centre(worker, centre, asker);
  if (item == kNoItem) return {};
  if (const FoundItems later = forecast->of(item + kItemsAhead); later.items != nullptr) {
    prefetch(later.items);
    prefetch(later.items + later.count);
  }
  if (item % kBlockRows == 0 && set->gains_by_prefetching()) prefetch_block(item);
  const FoundItems found = forecast->of(item);
  if (found.items != nullptr) count_in(1, found.count);
  return found;
}

SpatialIndex::Nearest Lookahead::Series::look_up_nearest(const Worker& worker, const float* centre,
                                                         abi::Ref asker) {
  const int32_t item = item_at_centre(worker, centre, asker);
  if (item == kNoItem) return {};
  if (const int32_t later = forecast->nearest_to(item + kItemsAhead).item; later != kNoItem)
    prefetch(&set->members()[later]);
  count_in(1, kNearestReach * usual_distance);
  return forecast->nearest_to(item);
}

// A batch looks only as far as the nearest cell usually is. That radius changes no answer, only how many of
// them need a search of their own.
SpatialIndex::Nearest Lookahead::find_nearest(const Worker& worker, uint32_t cell_set, const float* centre,
                                              abi::Ref asker) {
  Series& series = series_for(worker, {worker.view->epoch, cell_set, 0, Wanted::Nearest});
  SpatialIndex::Nearest found;
  if (series.forecast != nullptr) {
    found = series.look_up_nearest(worker, centre, asker);
  } else if (const int32_t number = series.take(worker, centre, asker); number >= 0) {
    found = series.batch.nearest(number);
    if (found.effort > kMostCandidatesForNearest) series.rest = kRestAfterFailure;
  }
  if (found.item == kNoItem)
    found = series.set->index().nearest({centre[0], centre[1], centre[2]}, series.set->item_of(asker));
  series.usual_distance = follow(series.usual_distance, found.distance);
  return found;
}

void Lookahead::Series::catch_up(const Worker& worker, const float* centre, abi::Ref asker) {
  const Cells& cells = worker.state.cells;
  const abi::Slot& slot = cells.slot(asker);
  const int32_t row = worker.has_nearby_rows() ? spare_row_of(worker, asker) : slot.row;
  const auto number = static_cast<uint32_t>(row - first_row);
  if (number < count && askers[number] == asker) {
    next = number;
    return;
  }
  const bool is_soon = number - next <= kMostSkipped;
  first_row = row;
  count = next = 0;
  // Only rows of the worker's own block are safe to read, since another thread may be moving the others.
  const bool is_in_own_block = worker.phase == Phase::Updates && cells.is_alive(asker) &&
                               slot.cell_type == worker.cell_type &&
                               row / kBlockRows == worker.row / kBlockRows;
  if (rest > 0) {
    --rest;
  } else if (is_soon && is_in_own_block && is_at(cells.position_of(asker), centre)) {
    answer_block(worker);
  }
}

void Lookahead::Series::answer_block(const Worker& worker) {
  const Cells& cells = worker.state.cells;
  const SpatialIndex& index = set->index();
  const uint32_t type = worker.cell_type;
  const int32_t end = worker.has_nearby_rows() ? worker.nearby_end : cells.count(type);
  const std::span block(centres.data(), std::min(kBlockRows - (first_row % kBlockRows), end - first_row));
  std::copy_n(cells.refs(type).data() + first_row, block.size(), askers.begin());
  const PointColumns places = cells.positions(type);
  const bool is_member = set->includes(type);
  for (size_t i = 0; i < block.size(); ++i) {
    const int32_t row = first_row + static_cast<int32_t>(i);
    const int32_t original = worker.has_nearby_rows() ? cells.slot(askers[i]).row : row;
    block[i] = {places.at(row), is_member ? set->item_at(type, original) : kNoItem};
  }
  const bool is_counted = is_member && !worker.has_nearby_rows();
  if (question.wanted == Wanted::Nearest) {
    count = batch.answer_nearest(index, block, kNearestReach * usual_distance);
    const abi::Ref* members = set->members().data();
    for (size_t i = 0; i < count; ++i) prefetch(members + std::max(batch.nearest(i).item, 0));
    if (is_counted) count_in(count, double{kNearestReach} * usual_distance * count);
  } else {
    count = batch.answer(index, block, question.radius, question.wanted == Wanted::PlacedItems);
    if (count != 0 && set->gains_by_prefetching())
      set->prefetch_items({batch.hits(0).items, batch.count_hits(count)});
    if (is_counted && question.wanted == Wanted::Items)
      count_in(count, static_cast<double>(batch.count_hits(count)));
  }
  if (count == 0) rest = kRestAfterFailure;
}

}  // namespace gai::runtime
