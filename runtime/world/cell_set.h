// The cells of a type, a behaviour or `Cell`, as queries need them: as a list and as a spatial index. Both
// are caches, which the first thread that asks after a change rebuilds. A script therefore pays only for the
// queries that it reaches.
#pragma once

#include <atomic>
#include <memory_resource>
#include <mutex>
#include <span>
#include <vector>

#include "runtime/space/spatial_index.h"
#include "runtime/world/cells.h"

namespace gai::runtime {

// About so many cells stay in the cache, and gain nothing from being prefetched or reordered.
inline constexpr int32_t kCellsInCache = 4096;

class CellSet {
 public:
  CellSet(const abi::CellSet& schema, const Cells& cells, const abi::View& view,
          std::pmr::memory_resource& memory);

  bool by_row() const { return schema_.by_row != 0; }
  bool includes(uint32_t cell_type) const { return includes_[cell_type] != 0; }
  int64_t count() const;
  uint64_t rows_version() const;

  std::span<const abi::Ref> members();  // in spawn order
  // The items of the index are positions in `members()`.
  const SpatialIndex& index() {
    if (index_freshness_.epoch.load(std::memory_order_acquire) != view_.epoch) freshen_index();
    return index_;
  }
  // Builds the index now, with the jobs' help, if the last two iterations have asked for it. A query would
  // build it on one thread, while the others wait. Call this once in each iteration.
  void anticipate_queries(const Jobs& jobs) noexcept;
  // Fetches what a loop over the items is likely to wait for: their slots, and one list of each.
  void prefetch_items(std::span<const int32_t> items);
  bool gains_by_prefetching() const { return has_prefetched_list_ && index_.buffer_size() >= kCellsInCache; }
  int32_t item_of(abi::Ref cell);  // or kNoItem
  // The type is one of the set's, and `members` or `index` has been called in this epoch.
  int32_t item_at(uint32_t type, int32_t row) const {
    return is_one_table() ? row : items_[first_rows_[type] + row];
  }
  PointColumns points() const;                  // by item, once `index` has been called in this epoch
  int64_t indexed() const { return indexed_; }  // the cells of all rebuilds so far, as a measure of work

 private:
  struct Freshness {
    std::atomic<uint64_t> epoch = 0;  // the last epoch in which the cache was checked
    uint64_t version = UINT64_MAX;
    std::mutex mutex;
  };

  // The next row of a table that is to be merged into the members.
  struct Cursor {
    uint64_t serial;
    uint32_t type;
    int32_t row;
  };

  template <typename Version, typename Rebuild>
  void freshen(Freshness& freshness, Version version, Rebuild rebuild);
  bool is_one_table() const { return schema_.cell_types.size == 1; }
  uint64_t positions_version() const;
  void merge_members();
  void freshen_index();
  void gather_positions(const Jobs& jobs);
  void rebuild_index(const Jobs& jobs);

  const abi::CellSet& schema_;
  const Cells& cells_;
  const abi::View& view_;
  std::pmr::vector<uint8_t> includes_;
  std::pmr::vector<int32_t> first_rows_;         // by cell type, where its rows begin in `items_`
  std::pmr::vector<uint32_t> prefetched_lists_;  // by cell type, a column or 0
  bool has_prefetched_list_ = false;
  Freshness members_freshness_;
  std::pmr::vector<abi::Ref> members_;
  std::pmr::vector<int32_t> items_;  // the place in `members_` of each row of each type
  std::pmr::vector<Cursor> cursors_;
  Freshness index_freshness_;
  std::pmr::vector<float> positions_;
  SpatialIndex index_;
  int64_t indexed_ = 0;
  std::atomic<bool> is_asked_ = false;  // for the index, since `anticipate_queries`
  bool was_asked_ = false;              // in the iteration before
};

}  // namespace gai::runtime
