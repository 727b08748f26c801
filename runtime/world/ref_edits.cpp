#include "runtime/world/ref_edits.h"

#include <algorithm>
#include <bit>

#include "runtime/values/sort.h"
#include "runtime/world/guard.h"
#include "runtime/world/state.h"

namespace gai::runtime {
namespace {

RefEdit edit_of_lane(const RefEdit& edits, int lane) {
  const RefBlock& block = *edits.block;
  const uint64_t phase = edits.rank % 2;
  return {(block.serials[lane] * 2) + phase, block.cells[lane], block.nodes[lane], edits.graph, edits.edit};
}

uint64_t last_rank(const RefEdit& edit) {
  return edit.lanes == 0 ? edit.rank
                         : edit_of_lane(edit, static_cast<int>(std::bit_width(edit.lanes)) - 1).rank;
}

// A block lands as a whole, unless it overlaps another edit in spawn order. Then it is taken apart.
void sort_ref_edits(std::pmr::vector<RefEdit>& edits, std::pmr::vector<RefEdit>& spare) {
  const auto by_rank = [](const RefEdit& a, const RefEdit& b) { return a.rank < b.rank; };
  const auto overlap = [](const RefEdit& a, const RefEdit& b) { return b.rank < last_rank(a); };
  merge_sort(edits, spare, by_rank);
  if (std::ranges::adjacent_find(edits, overlap) == edits.end()) return;
  spare.clear();
  uint64_t reached = 0;
  for (auto edit = edits.begin(); edit != edits.end(); ++edit) {
    const bool overlaps = edit->rank < reached || (edit + 1 != edits.end() && overlap(edit[0], edit[1]));
    reached = std::max(reached, last_rank(*edit));
    if (edit->lanes == 0 || !overlaps) {
      spare.push_back(*edit);
      continue;
    }
    for (uint32_t left = edit->lanes; left != 0; left &= left - 1)
      spare.push_back(edit_of_lane(*edit, std::countr_zero(left)));
  }
  edits.assign(spare.begin(), spare.end());
  merge_sort(edits, spare, by_rank);
}

void land_ref_edit(State& state, const RefEdit& edit) {
  const abi::Problem problem =
      guarded([&] { return state.graphs.edit_ref(edit.graph, edit.edit, edit.cell, edit.node); });
  if (problem != abi::Problem::None && state.cells.is_alive(edit.cell))
    state.workers.first().report(edit.cell, abi::fault_at(state.module.graphs[edit.graph].site, problem));
}

// Most claims of a crowd are on nodes that are taken, and change nothing.
void land_ref_block(State& state, const RefEdit& edits) {
  const GraphRefs& refs = state.graphs.refs(edits.graph);
  for (uint32_t left = edits.lanes; left != 0; left &= left - 1) {
    if (edits.edit == abi::GraphEdit::Claim) left = refs.from_first_free(edits.block->nodes, left);
    if (left == 0) return;
    land_ref_edit(state, edit_of_lane(edits, std::countr_zero(left)));
  }
}

}  // namespace

void land_ref_edits(State& state, std::pmr::vector<RefEdit>& spare) {
  std::pmr::vector<RefEdit>& edits = state.workers.first().log.refs;
  for (const Owned<Worker>& worker : state.workers.active().subspan(1))
    edits.insert(edits.end(), worker->log.refs.begin(), worker->log.refs.end());
  sort_ref_edits(edits, spare);
  for (const RefEdit& edit : edits) {
    if (edit.lanes != 0) {
      land_ref_block(state, edit);
    } else if (edit.edit != abi::GraphEdit::Claim || !state.graphs.refs(edit.graph).is_taken(edit.node)) {
      land_ref_edit(state, edit);
    }
  }
}

}  // namespace gai::runtime
