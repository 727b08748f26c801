// The services that find cells.
#include <algorithm>
#include <cstring>
#include <utility>

#include "runtime/values/prefetch.h"
#include "runtime/world/guard.h"
#include "runtime/world/query_answers.h"
#include "runtime/world/services.h"
#include "runtime/world/state.h"

namespace gai::runtime {
namespace {

CellSet& cell_set_of(abi::Context* context, uint32_t index) {
  return *Worker::of(context).linkage->cell_sets[index];
}

// Only the host can move cells between two queries, and so have the index made again and again.
abi::Problem charge_host_for_index(Worker& worker, CellSet& set) {
  if (!worker.is_host()) return abi::Problem::None;
  const int64_t before = set.indexed();
  set.index();
  return worker.charge(set.indexed() - before);
}

abi::Problem serve_all_cells(abi::Context* context, uint32_t set, abi::List* cells) {
  return guarded([&] {
    *cells = stable_list(Worker::of(context), cell_set_of(context, set).members());
    return charge_host_for(Worker::of(context), *cells);
  });
}

[[gnu::noinline]] FoundItems ask_index(Worker& worker, CellSet& set, const float* centre, float radius,
                                       abi::Ref asker, bool is_placed) {
  constexpr size_t kColumns = 4;
  const SpatialIndex& index = set.index();
  const size_t room = index.buffer_size() * (is_placed ? kColumns : 1);
  if (worker.found.size() < room) worker.found.resize(room);
  const auto query = is_placed ? &SpatialIndex::within_placed : &SpatialIndex::within;
  const size_t count = (index.*query)(position_at(centre), radius, set.item_of(asker), worker.found.data());
  return {worker.found.data(), static_cast<uint32_t>(count), static_cast<uint32_t>(index.buffer_size())};
}

[[gnu::always_inline]] inline FoundItems find_within(Worker& worker, uint32_t set, const float* centre,
                                                     float radius, abi::Ref asker, bool is_placed,
                                                     bool& lasts) {
  const Wanted wanted = is_placed ? Wanted::PlacedItems : Wanted::Items;
  const FoundItems found =
      worker.lookahead.find(worker, {worker.view->epoch, set, radius, wanted}, centre, asker, lasts);
  return found.items != nullptr
             ? found
             : ask_index(worker, cell_set_of(&worker, set), centre, radius, asker, is_placed);
}

// Hits are padded, so they are copied in whole blocks, which takes no call and few branches.
[[gnu::always_inline]] inline abi::List copy_of_rows(Worker& worker, std::span<const int32_t> rows) {
  if (rows.empty()) return {};
  auto* copy = worker.scratch.take_array<int32_t>((rows.size() + kScanLanes - 1) / kScanLanes * kScanLanes);
  std::memcpy(copy, rows.data(), kScanLanes * sizeof(int32_t));
  for (size_t done = kScanLanes; done < rows.size(); done += kScanLanes)
    std::memcpy(copy + done, rows.data() + done, kScanLanes * sizeof(int32_t));
  return view_of<int32_t>({copy, rows.size()});
}

abi::Problem serve_within_placed(abi::Context* context, uint32_t set_index, const float* centre, float radius,
                                 abi::Ref asker, abi::Neighbours* found) {
  return guarded([&] {
    bool lasts = false;
    const auto [rows, count, spacing] =
        find_within(Worker::of(context), set_index, centre, radius, asker, true, lasts);
    found->rows = rows;
    for (size_t axis = 0; axis < std::size(found->coordinates); ++axis)
      found->coordinates[axis] = reinterpret_cast<const float*>(rows + ((axis + 1) * spacing));
    found->count = static_cast<int32_t>(count);
  });
}

abi::Problem serve_within(abi::Context* context, uint32_t set_index, const float* centre, float radius,
                          abi::Ref asker, abi::List* cells) {
  return guarded([&] {
    Worker& worker = Worker::of(context);
    CellSet& set = cell_set_of(context, set_index);
    if (const abi::Problem problem = charge_host_for_index(worker, set); problem != abi::Problem::None)
      return problem;
    bool lasts = false;
    const FoundItems found = find_within(worker, set_index, centre, radius, asker, false, lasts);
    const std::span items(found.items, found.count);
    if (!set.by_row() || set.gains_by_prefetching()) worker.far_hits += found.count;
    if (!lasts && !worker.has_nearby_rows() && set.gains_by_prefetching()) set.prefetch_items(items);
    if (set.by_row()) {
      *cells = lasts ? view_of(items) : copy_of_rows(worker, items);
      return charge_for(worker, *cells);
    }
    const std::span<const abi::Ref> members = set.members();
    auto* refs = worker.scratch.take_array<abi::Ref>(items.size());
    std::ranges::transform(items, refs, [&](int32_t item) { return members[item]; });
    for (const abi::Ref cell : std::span(refs, items.size())) prefetch(&worker.state.cells.slot(cell));
    *cells = view_of<abi::Ref>({refs, items.size()});
    return charge_for(worker, *cells);
  });
}

abi::Problem serve_nearest(abi::Context* context, uint32_t set_index, const float* centre, abi::Ref asker,
                           abi::Ref* cell) {
  return guarded([&] {
    Worker& worker = Worker::of(context);
    CellSet& set = cell_set_of(context, set_index);
    const abi::Problem problem = charge_host_for_index(worker, set);
    const SpatialIndex::Nearest found = worker.lookahead.find_nearest(worker, set_index, centre, asker);
    *cell = found.item == kNoItem ? 0 : set.members()[found.item];
    return problem != abi::Problem::None ? problem : charge_for_nearest(worker, found.effort);
  });
}

}  // namespace

void add_query_services(abi::Services& services) {
  services.all_cells = serve_all_cells;
  services.within = serve_within;
  services.within_placed = serve_within_placed;
  services.nearest = serve_nearest;
}

}  // namespace gai::runtime
