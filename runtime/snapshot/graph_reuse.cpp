#include "runtime/snapshot/graph_reuse.h"

#include "runtime/brain/brains.h"
#include "runtime/snapshot/converter.h"
#include "runtime/world/guard.h"
#include "runtime/world/loading.h"
#include "runtime/world/state.h"

namespace gai::runtime {

ReadyGraphs make_graphs_ready(const abi::Module& module, Memory& memory, PersistentState& persistent,
                              uint64_t seed) {
  Owned<State> holder = make_owned<State>(memory, module, memory, persistent,
                                          Settings{.seed = seed, .make_brains = make_brains});
  if (compute_consts(*holder) != 0) return {};
  const uint64_t steps_digest = digest_graph_steps(*holder);
  if (steps_digest == persistent.graph_steps_digest || build_graphs(*holder) != 0) return {};
  return {std::move(holder), steps_digest};
}

GraphReuse::GraphReuse(State& old, State& state, Arena& arena)
    : old_(old),
      state_(state),
      as_borrowed_(images_of_graphs(old, arena)),
      graphs_(match(old.module.graphs, state.module.graphs, arena)),
      borrowed_(take_zeros<bool>(arena, state.module.graphs.size)) {}

GraphReuse::~GraphReuse() {
  for (uint32_t index = 0; index < borrowed_.size(); ++index) {
    if (!borrowed_[index]) continue;
    const int32_t old_index = graphs_.old_of[index];
    state_.graphs.trade(index, old_.graphs, old_index);
    // This cannot run out of memory, because the graph has had these edits before and has kept their memory.
    guarded([&] { old_.graphs.set_edits(old_index, as_borrowed_[old_index].edits); });
  }
}

void GraphReuse::report_lost(Report& report) const {
  for (uint32_t old_index = 0; old_index < old_.graphs.size(); ++old_index) {
    const int32_t index = graphs_.new_of[old_index];
    const size_t nodes = old_.graphs.graph(old_index).shape().nodes.numbers().size();
    if (old_.module.graphs[old_index].build != nullptr || nodes == 0) continue;
    if (index != kNoMatch && state_.module.graphs[index].build == nullptr) continue;
    report.add(Change::Kind::Dropped, QualifiedName(old_.module.graphs[old_index].name),
               "dropped the extern graph `%s`, with the %zu node%s that the host had added", nodes,
               plural_s(nodes));
  }
}

void GraphReuse::provide(const Image& image, const Matching& in_image, const ReadyGraphs* ready,
                         Report& report) {
  provide_extern(image, in_image, report);
  steps_digest_ = digest_graph_steps(state_);
  if (steps_digest_ == state_.persistent.graph_steps_digest) {
    for (uint32_t index = 0; index < borrowed_.size(); ++index) {
      if (can_borrow(index, /*is_extern=*/false)) borrow(index);
    }
    return;
  }

  if (ready == nullptr || ready->steps_digest != steps_digest_)
    return expect_faultless(state_.module, build_graphs(state_));
  for (uint32_t index = 0; index < state_.graphs.size(); ++index) {
    if (state_.module.graphs[index].build != nullptr)
      state_.graphs.trade(index, ready->holder->graphs, index);
  }
}

void GraphReuse::keep() noexcept {
  borrowed_ = {};
  state_.persistent.graph_steps_digest = steps_digest_;
}

// The base is always this host's. A save brings its own additions, unless it is too old to have any.
void GraphReuse::provide_extern(const Image& image, const Matching& in_image, Report& report) {
  const bool has_additions = image.save_version >= 2;
  for (uint32_t saved = 0; has_additions && saved < image.graphs.size(); ++saved) {
    const AdditionsView additions = image.graphs[saved].additions;
    const int32_t index = in_image.new_of[saved];
    size_t lost = additions.size();
    if (index != kNoMatch && can_borrow(index, /*is_extern=*/true)) {
      const int32_t old_index = graphs_.old_of[index];
      if (additions == old_.graphs.additions(old_index)) {
        borrow(index);
        continue;
      }
      lost = state_.graphs.rebuild(index, old_.graphs.copy_of_base(old_index), additions);
    }
    if (lost == 0) continue;
    report.add(Change::Kind::Dropped, QualifiedName(image.schema->graphs[saved].name),
               "the graph `%s` has no place for %zu of the nodes and arcs that the host had added", lost);
  }
  for (uint32_t index = 0; index < borrowed_.size(); ++index) {
    const bool is_done = has_additions && in_image.old_of[index] != kNoMatch;
    if (!is_done && can_borrow(index, /*is_extern=*/true)) borrow(index);
  }
}

bool GraphReuse::can_borrow(uint32_t index, bool is_extern) const {
  const abi::Graph* was = matched(old_.module.graphs, graphs_.old_of[index]);
  return was != nullptr && (was->build == nullptr) == is_extern &&
         (state_.module.graphs[index].build == nullptr) == is_extern;
}

void GraphReuse::borrow(uint32_t index) {
  state_.graphs.trade(index, old_.graphs, graphs_.old_of[index]);
  borrowed_[index] = true;
  state_.begin_epoch();
}

}  // namespace gai::runtime
