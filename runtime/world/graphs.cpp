#include "runtime/world/graphs.h"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "runtime/graph/derive.h"

namespace gai::runtime {
namespace {

abi::Problem problem_from(GraphError error) {
  switch (error) {
    case GraphError::None: return abi::Problem::None;
    case GraphError::UnknownNode: return abi::Problem::UnknownNode;
    case GraphError::BadCost: return abi::Problem::BadCost;
    default: return abi::Problem::BadGraph;
  }
}

GraphError set_tile_costs(GraphBuilder& builder, std::span<const abi::TileCost> tiles) {
  for (int32_t node = 0; node < std::ssize(tiles); ++node) {
    const auto [factor, is_open] = tiles[node];
    const GraphError error = builder.set_terrain(node, is_open != 0 ? std::optional(factor) : std::nullopt);
    if (error != GraphError::None) return error;
  }
  return GraphError::None;
}

GraphError apply_edit(Graph& graph, abi::GraphEdit edit, int32_t a, int32_t b, GraphOptions options) {
  using enum abi::GraphEdit;
  if (edit == RemoveEdge) return graph.remove_edge(a, b);
  if (edit == SetCost) return graph.set_factor(a, options.cost);
  if (edit != AddEdge) return graph.set_blocked(a, edit == Block);
  std::optional<float> cost;
  std::optional<bool> one_way;
  if ((options.given & abi::kGivesCost) != 0) cost = options.cost;
  if ((options.given & abi::kGivesDirection) != 0) one_way = (options.given & abi::kOneWay) != 0;
  return graph.add_edge(a, b, cost, one_way);
}

GraphError take_graph_step(GraphBuilder& builder, const abi::GraphStep& step, const Graphs& graphs) {
  using enum abi::GraphStep::Kind;
  std::optional<float> cost;
  std::optional<Position> position;
  if (step.has_numbers != 0) {
    cost = step.numbers[0];
    position = Position{step.numbers[0], step.numbers[1], step.numbers[2]};
  }
  switch (step.kind) {
    case Node: return builder.add_node(step.a, position);
    case Edge: return builder.add_edge(step.a, step.b, cost);
    case Arc: return builder.add_arc(step.a, step.b, cost);
    case Grid: return builder.grid(step.a, step.b, step.diagonal != 0, step.wrap != 0);
    case Costs: return set_tile_costs(builder, {step.costs, static_cast<size_t>(step.a)});
    case Map: {
      const size_t tiles =
          static_cast<size_t>(std::max(step.a, 0)) * static_cast<size_t>(std::max(step.b, 0));
      return builder.tile_map(step.a, step.b, {reinterpret_cast<const uint8_t*>(step.open), tiles});
    }
    case Copy: builder.copy(graphs.graph(step.a)); break;
    case Invert: builder.invert(); break;
    case WithoutEdge: return builder.without_edge(step.a, step.b);
    case WithoutNode: return builder.without_node(step.a);
  }
  return GraphError::None;
}

constexpr int32_t kStays = kNoNode - 1;  // in place of a new node

int32_t tracked_node(const Graph& graph, const abi::Type& type, const void* value, int64_t& effort) {
  if (type.kind == abi::Kind::Optional) {
    return is_present(type, value) ? tracked_node(graph, *type.element, value, effort) : kNoNode;
  }
  if (type.kind == abi::Kind::Int)
    return graph.is_open(load<int32_t>(value)) ? load<int32_t>(value) : kNoNode;
  Position position{};
  std::memcpy(position.data(), value, std::min<size_t>(type.size, sizeof(position)));
  return graph.nearest(position, &effort);
}

// Finds the node for each value of a tracking var, and returns the work that this took in loop steps.
int64_t find_tracked_nodes(const Graph& graph, const abi::Type& type, const void* values,
                           std::span<int32_t> nodes) {
  int64_t effort = 0;
  if (type.kind == abi::Kind::Point || type.kind == abi::Kind::Point3) {
    const auto* x = static_cast<const float*>(values);
    const float* z = type.kind == abi::Kind::Point3 ? x + 2 : nullptr;
    graph.nearest({x, x + 1, z, nodes.size(), type.size / sizeof(float)}, nodes.data(), &effort);
    return effort;
  }
  for (size_t i = 0; i < nodes.size(); ++i)
    nodes[i] = tracked_node(graph, type, offset_by(values, i * type.size), effort);
  return effort;
}

}  // namespace

Graphs::Graphs(const abi::Module& module, abi::View& view, const Cells& cells,
               std::pmr::memory_resource& memory)
    : cells_(cells),
      memory_(memory),
      entries_(&memory),
      views_(module.graphs.size, &memory),
      trackers_(&memory),
      new_nodes_(&memory) {
  entries_.reserve(module.graphs.size);
  for (uint32_t index = 0; index < module.graphs.size; ++index) {
    entries_.push_back({module.graphs[index].build == nullptr,
                        module.graphs[index].is_unlisted != 0,
                        GraphBuilder(&memory).finish(),
                        {Additions(&memory)},
                        GraphRefs(&memory),
                        std::pmr::vector<abi::List>(&memory)});
    publish(index);
  }
  cover_slots();
  view.graphs = views_.data();

  for (uint32_t type = 0; type < module.cell_types.size; ++type) {
    for (uint32_t column = cells.first_column(type); column < cells.end_column(type); ++column) {
      const abi::Column& var = cells.schema(column);
      if (var.role != abi::Role::Var || var.tracks < 0) continue;
      trackers_.push_back({type, column, static_cast<uint32_t>(var.tracks), 0});
    }
  }
}

uint64_t Graphs::version(uint32_t index) const {
  const Entry& entry = entries_[index];
  return entry.builds + entry.graph.version() + entry.refs.version();
}

// Runs `change(Graph&)`, counts its work, and takes what it may make stale out of the View.
template <typename Change>
auto Graphs::change_graph(uint32_t index, Change change) {
  Graph& graph = entries_[index].graph;
  stale_ = true;
  views_[index].side = 0;
  views_[index].nodes.length = -1;
  const int64_t effort = graph.effort();
  const auto result = change(graph);
  effort_ += graph.effort() - effort;
  return result;
}

// Has the same result as the builder would. It is quicker for a few edges, and slower for very many.
GraphError Graphs::add_in_place(uint32_t index, const abi::GraphStep& step) {
  Entry& entry = entries_[index];
  const GraphShape& shape = entry.graph.shape();
  const int32_t a = step.a;
  const int32_t b = step.b;
  if (!entry.graph.has_node(a) || !entry.graph.has_node(b)) return GraphError::UnknownNode;
  const std::optional<RouteCost> cost = step.has_numbers != 0
                                            ? cost_from_float(step.numbers[0])
                                            : default_cost(entry.graph.position(a), entry.graph.position(b));
  if (!cost) return GraphError::BadCost;
  const PairCosts before = entry.graph.built_costs(a, b);
  PairCosts after{std::min(cost_between(shape, a, b), *cost), cost_between(shape, b, a)};
  if (step.kind == abi::GraphStep::Kind::Edge || a == b) after.back = std::min(after.back, *cost);

  HostPart& host = entry.host;
  if (after != before && !host.base) host.base = copy_of_base(index);
  host.additions.make_room();
  change_graph(index, [&](Graph& graph) { return graph.apply(EdgeEdit{a, b, after.forward, after.back}); });
  entry.graph.forget_edit(a, b);
  const auto note = [&](ChangedArc arc, RouteCost old_cost) {
    if (arc.cost == old_cost) return;
    host.additions.set_arc(arc, cost_between(*host.base, arc.from, arc.to));
    host.digest += digest_of(arc) - digest_of(ChangedArc{arc.from, arc.to, old_cost});
  };
  note({a, b, after.forward}, before.forward);
  if (a != b) note({b, a, after.back}, before.back);
  if (after != before) ++entry.added_in_place;
  return GraphError::None;
}

abi::Problem Graphs::build(uint32_t index, const abi::GraphStep& step) {
  Entry& entry = entries_[index];
  constexpr int32_t kMostAddedInPlace = 1024;
  const bool joins = step.kind == abi::GraphStep::Kind::Edge || step.kind == abi::GraphStep::Kind::Arc;
  if (joins && entry.is_extern && has_started_ && !entry.builder && entry.added_in_place < kMostAddedInPlace)
    return problem_from(add_in_place(index, step));
  if (!entry.builder) {
    if (entry.is_extern && has_started_ && !entry.host.base) entry.host.base = copy_of_base(index);
    Owned<GraphBuilder> builder = make_owned<GraphBuilder>(memory_, &memory_);
    if (entry.graph.shape().nodes.size() != 0) builder->copy(entry.graph);
    entry.builder = std::move(builder);
    stale_ = true;
  }
  constexpr int64_t kStepsPerPart = 3;
  const int64_t made = entry.builder->made();
  const GraphError error = take_graph_step(*entry.builder, step, *this);
  effort_ += (entry.builder->made() - made) * kStepsPerPart;
  if (joins && error == GraphError::None) entry.graph.forget_edit(step.a, step.b);
  return problem_from(error);
}

void Graphs::start() {
  refresh();
  for (Entry& entry : entries_) {
    if (entry.is_extern) entry.graph.prepare_routes();
  }
  has_started_ = true;
}

abi::Problem Graphs::edit(uint32_t index, abi::GraphEdit edit, int32_t a, int32_t b, GraphOptions options) {
  Entry& entry = entries_[index];
  if (entry.builder) refresh();
  const GraphError error =
      change_graph(index, [&](Graph& graph) { return apply_edit(graph, edit, a, b, options); });
  while (edit == abi::GraphEdit::Block && entry.refs.is_taken(a))
    entry.refs.clear(slot_of(entry.refs.cells_at(a).back()));
  if (entry.is_extern && !has_started_) {  // the host is still building the base, so this is no edit
    entry.graph.forget_edit(a, b);
    entry.graph.forget_edit(a);
    entry.is_digest_stale = true;
  }
  return problem_from(error);
}

abi::Problem Graphs::edit_ref(uint32_t index, abi::GraphEdit edit, abi::Ref cell, int32_t node) {
  Entry& entry = entries_[index];
  if (entry.builder) refresh();
  stale_ = true;
  if (!cells_.is_alive(cell)) return abi::Problem::None;
  if (edit == abi::GraphEdit::ClearRef) {
    entry.refs.clear(slot_of(cell));
  } else if (entry.graph.is_open(node) && edit == abi::GraphEdit::AddRef) {
    entry.refs.place(graph_cell(cell), node);
  } else if (entry.graph.is_open(node)) {
    entry.refs.claim(graph_cell(cell), node);
  }
  return abi::Problem::None;
}

void Graphs::remove_cell(abi::Ref cell) {
  for (Entry& entry : entries_) {
    entry.refs.clear(slot_of(cell));
    stale_ = true;
  }
}

void Graphs::trade(uint32_t index, Graphs& other, uint32_t other_index) noexcept {
  Entry& mine = entries_[index];
  Entry& theirs = other.entries_[other_index];
  mine.builds += mine.graph.version() + 1;
  theirs.builds += theirs.graph.version() + 1;
  std::swap(mine.graph, theirs.graph);
  std::swap(mine.host, theirs.host);
  publish(index);
  other.publish(other_index);
  stale_ = other.stale_ = true;
}

GraphShape Graphs::copy_of_base(uint32_t index) const {
  const Entry& entry = entries_[index];
  return entry.host.base ? copied_shape(*entry.host.base, &memory_) : entry.graph.unedited_shape(&memory_);
}

size_t Graphs::rebuild(uint32_t index, GraphShape base, AdditionsView additions) {
  GraphBuilder builder(&memory_);
  builder.copy(base);
  const size_t misfits = builder.add_all(additions);
  Entry& entry = entries_[index];
  replace_graph(entry, builder.finish(), &base);
  entry.host.base = std::move(base);
  publish(index);
  stale_ = true;
  return misfits;
}

// `base` is null before the start. If memory runs out, nothing changes.
void Graphs::replace_graph(Entry& entry, Graph graph, const GraphShape* base) {
  if (entry.is_extern) {
    std::optional<GraphShape> unedited;
    if (graph.edge_edit_count() + graph.node_edit_count() != 0) unedited = graph.unedited_shape(&memory_);
    const GraphShape& shape = unedited ? *unedited : graph.shape();
    Additions additions(&memory_);
    if (base != nullptr) additions.assign_difference(*base, shape);
    entry.host.additions = std::move(additions);
    entry.host.digest = digest_of(shape);
    entry.is_digest_stale = false;
  }
  entry.builds += entry.graph.version() + 1;
  entry.graph = std::move(graph);
}

size_t Graphs::set_edits(uint32_t index, EditsView edits) {
  const Graph& present = entries_[index].graph;
  bool is_same =
      present.edge_edit_count() == edits.edges.size() && present.node_edit_count() == edits.nodes.size();
  auto edge = edits.edges.begin();
  auto node = edits.nodes.begin();
  present.for_each_edge_edit([&](const EdgeEdit& edit) { is_same = is_same && edit == *edge++; });
  present.for_each_node_edit([&](const NodeEdit& edit) { is_same = is_same && edit == *node++; });
  return is_same ? 0 : change_graph(index, [&](Graph& graph) { return graph.set_edits(edits); });
}

void Graphs::set_refs(uint32_t index, const GraphRefs& refs) {
  entries_[index].refs.copy_from(refs);
  views_[index].node_of = entries_[index].refs.node_of_slots();
  stale_ = true;
}

void Graphs::cover_slots() {
  if (slots_covered_ == cells_.slot_capacity()) return;
  for (uint32_t index = 0; index < size(); ++index) {
    entries_[index].refs.reserve_slots(cells_.slot_capacity());
    views_[index].node_of = entries_[index].refs.node_of_slots();
  }
  slots_covered_ = cells_.slot_capacity();
}

uint64_t Graphs::version_of(const Tracker& tracker) const {
  return cells_.rows_version(tracker.cell_type) + cells_.column_version(tracker.column) +
         version(tracker.graph);
}

void Graphs::prepare_for_lookup(uint32_t index) {
  if (entries_[index].builder) refresh();
  publish_tables(index);
}

void Graphs::prepare_for_listing() {
  refresh();
  for (Entry& entry : entries_) entry.refs.refresh();
}

void Graphs::prepare_for_route(uint32_t index) {
  prepare_for_lookup(index);
  Graph& graph = entries_[index].graph;
  const int64_t effort = graph.effort();
  graph.refresh();
  graph.tune_routes();
  effort_ += graph.effort() - effort;
}

std::span<const int32_t> Graphs::listed_nodes(uint32_t index) {
  entries_[index].graph.list_nodes();
  return entries_[index].graph.nodes();
}

void Graphs::track(int64_t& steps_allowed, const Jobs& jobs) {
  refresh();
  for (uint32_t index = 0; index < size(); ++index) prepare_for_route(index);
  for (const Tracker& tracker : trackers_) {
    if (tracker.version != version_of(tracker)) place_cells(tracker, steps_allowed, jobs);
  }
  // The versions are noted after all trackers have run, so that one's moves do not make another run again.
  for (Tracker& tracker : trackers_) tracker.version = steps_allowed > 0 ? version_of(tracker) : 0;
  refresh();
}

void Graphs::show_occupants() {
  for (uint32_t index = 0; index < size(); ++index) {
    Entry& entry = entries_[index];
    if (entry.is_unlisted) continue;
    const int32_t side = entry.graph.tables().side;
    if (entry.listed_version != version(index) || std::ssize(entry.occupants) != side) {
      entry.occupants.resize(side);
      for (int32_t node = 0; node < side; ++node) entry.occupants[node] = view_of(entry.refs.cells_at(node));
      entry.listed_version = version(index);
    }
    views_[index].occupants = entry.occupants.data();
    views_[index].occupied_side = side;
  }
}

void Graphs::hide_occupants() {
  for (abi::GraphView& view : views_) view.occupied_side = 0;
}

// Fills `new_nodes_`. Once the steps are used up, the remaining cells stay where they are.
void Graphs::find_nodes(const Tracker& tracker, int64_t& steps_allowed, const Jobs& jobs) {
  constexpr size_t kRowsPerTask = 32 * kNearestBatch;
  const Entry& entry = entries_[tracker.graph];
  const abi::Type& type = *cells_.schema(tracker.column).type;
  const std::span<const abi::Ref> cells = cells_.refs(tracker.cell_type);
  const int32_t* node_of = entry.refs.node_of_slots();  // which `cover_slots` has made long enough
  new_nodes_.resize(cells.size());
  std::atomic<int64_t> steps = steps_allowed;
  run_tasks(jobs, (cells.size() + kRowsPerTask - 1) / kRowsPerTask, [&](size_t task) {
    const size_t end = std::min(cells.size(), (task + 1) * kRowsPerTask);
    int64_t effort = 0;
    for (size_t first = task * kRowsPerTask; first < end; first += kNearestBatch) {
      const std::span nodes(&new_nodes_[first], std::min(kNearestBatch, end - first));
      if (effort >= steps.load(std::memory_order_relaxed)) {
        std::ranges::fill(nodes, kStays);
        continue;
      }
      effort += find_tracked_nodes(entry.graph, type, cells_.at(tracker.column, static_cast<int32_t>(first)),
                                   nodes);
      for (size_t i = 0; i < nodes.size(); ++i)
        nodes[i] = nodes[i] == node_of[slot_of(cells[first + i])] ? kStays : nodes[i];
    }
    steps -= effort;
  });
  steps_allowed = steps;
}

void Graphs::place_cells(const Tracker& tracker, int64_t& steps_allowed, const Jobs& jobs) {
  stale_ = true;
  find_nodes(tracker, steps_allowed, jobs);
  GraphRefs& refs = entries_[tracker.graph].refs;
  const std::span<const abi::Ref> cells = cells_.refs(tracker.cell_type);
  const auto moves = [](int32_t node) { return node != kStays; };
  for (auto node = new_nodes_.begin();
       (node = std::find_if(node, new_nodes_.end(), moves)) != new_nodes_.end(); ++node) {
    const abi::Ref cell = cells[node - new_nodes_.begin()];
    if (*node == kNoNode) {
      refs.clear(slot_of(cell));
    } else {
      refs.place(graph_cell(cell), *node);
    }
  }
}

void Graphs::refresh_all() {
  for (uint32_t index = 0; index < size(); ++index) {
    Entry& entry = entries_[index];
    if (const Owned<GraphBuilder> builder = std::move(entry.builder)) {
      Graph built = builder->finish();
      built.inherit_edits(entry.graph);
      replace_graph(entry, std::move(built), entry.host.base ? &*entry.host.base : nullptr);
      effort_ += entry.graph.effort();
    }
    change_graph(index, [](Graph& graph) {
      graph.refresh();
      graph.list_nodes();
      return true;
    });
    if (std::exchange(entry.is_digest_stale, false)) entry.host.digest = digest_of(entry.graph.shape());
    entry.added_in_place = 0;
    if (!entry.is_unlisted) entry.refs.refresh();
    publish(index);
  }
  stale_ = false;
}

void Graphs::publish(uint32_t index) {
  const Entry& entry = entries_[index];
  const RouteTables& tables = entry.graph.tables();
  views_[index] = {
      .nodes = entry.graph.are_nodes_listed() ? view_of(entry.graph.nodes()) : abi::List{nullptr, -1, 0},
      .node_of = entry.refs.node_of_slots(),
      .side = tables.are_current() ? tables.side : 0,
      .adjacent = tables.adjacent.data(),
      .distances = tables.distances.data(),
      .next = tables.next.data(),
      .ranks = tables.ranks.data(),
      .positions = tables.positions.data()};
}

// A query may have rebuilt them.
void Graphs::publish_tables(uint32_t index) {
  const RouteTables& tables = entries_[index].graph.tables();
  if (tables.are_current()) views_[index].side = tables.side;
}

}  // namespace gai::runtime
