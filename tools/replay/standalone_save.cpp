#include "tools/replay/standalone_save.h"

#include <deque>
#include <vector>

#include "runtime/api/world.h"
#include "runtime/snapshot/save.h"
#include "runtime/world/state.h"

namespace gai::replay {
namespace {

// Additions have no terrain, so that of the base becomes edits too.
std::span<const runtime::NodeEdit> all_terrain(const runtime::GraphShape& shape,
                                               std::span<const runtime::NodeEdit> edits,
                                               runtime::Arena& arena) {
  using runtime::NodeEdit;
  const std::span all = runtime::take_zeros<NodeEdit>(arena, static_cast<size_t>(shape.nodes.size()));
  size_t count = 0;
  for (int32_t index = 0; index < shape.nodes.size(); ++index) {
    const int32_t node = shape.nodes.number(index);
    if (shape.terrain(index) == runtime::Terrain{} &&
        !std::ranges::binary_search(edits, node, {}, &NodeEdit::node))
      continue;
    all[count++] = {node, shape.is_blocked(index) ? NodeEdit::Passage::Blocked : NodeEdit::Passage::Open,
                    shape.factor(index)};
  }
  return all.first(count);
}

std::string save_with_whole_graphs(gai_world& world) {
  const runtime::LimitExtension extension(world.memory);
  runtime::State& state = world.core.state();
  runtime::Memory& memory = world.continuity.unlimited;
  runtime::Arena arena(memory);
  runtime::Image image = image_of(state, arena);
  std::vector<runtime::GraphImage> graphs(image.graphs.begin(), image.graphs.end());
  std::deque<runtime::Additions> additions;
  for (uint32_t index = 0; index < graphs.size(); ++index) {
    if (state.module.graphs[index].build != nullptr) continue;
    const runtime::Graph& graph = state.graphs.graph(index);
    additions.emplace_back(&memory).assign_difference(runtime::GraphShape(&memory),
                                                      graph.unedited_shape(&memory));
    graphs[index].additions = additions.back().view();
    graphs[index].edits.nodes = all_terrain(graph.shape(), graphs[index].edits.nodes, arena);
  }
  image.graphs = graphs;
  runtime::Bytes bytes(&memory);
  write_save(image, state.persistent.symbols, bytes);
  return {bytes.begin(), bytes.end()};
}

}  // namespace

std::string standalone_save(World& world) {
  std::string save;
  world.check(api::with_started_world(world.get(), [&] {
    try {
      save = save_with_whole_graphs(*world.get());
    } catch (const runtime::Rejection& rejection) {
      api::refuse(GAI_ERROR_LIMIT, "%s", rejection.message.data());
    }
  }));
  return save;
}

}  // namespace gai::replay
