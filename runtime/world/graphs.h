// The graphs of a world, and the cells that stand on their nodes. An edit takes what it makes stale out of
// the View, and compiled code then asks the services until that has been made anew.
#pragma once

#include <memory_resource>
#include <optional>
#include <vector>

#include "runtime/abi/services.h"
#include "runtime/graph/builder.h"
#include "runtime/graph/refs.h"
#include "runtime/values/memory.h"
#include "runtime/world/cells.h"
#include "runtime/world/effect.h"

namespace gai::runtime {

class Graphs {
 public:
  Graphs(const abi::Module& module, abi::View& view, const Cells& cells, std::pmr::memory_resource& memory);

  uint32_t size() const { return static_cast<uint32_t>(entries_.size()); }
  const Graph& graph(uint32_t index) const { return entries_[index].graph; }
  const GraphRefs& refs(uint32_t index) const { return entries_[index].refs; }
  // The version grows whenever a node, an edge or a ref changes.
  uint64_t version(uint32_t index) const;
  // This number grows whenever the Graph is replaced by a newly built one.
  uint64_t builds(uint32_t index) const { return entries_[index].builds; }

  // Adds a building step to the graph. The result replaces the graph at the next `refresh`, and keeps the
  // edits of all pairs of nodes that no step has joined. After the start, an edge may be put in at once.
  abi::Problem build(uint32_t index, const abi::GraphStep& step);
  // Called as the world starts. What the host adds to an extern graph from then on is state that a save must
  // hold: see graph/additions.h.
  void start();
  // Edits an edge or a node. Blocking a node takes the cells off it.
  abi::Problem edit(uint32_t index, abi::GraphEdit edit, int32_t a, int32_t b, GraphOptions options);
  abi::Problem edit_ref(uint32_t index, abi::GraphEdit edit, abi::Ref cell, int32_t node);
  void remove_cell(abi::Ref cell);
  // Grows the tables by slot. It is called before a spawn, so that the View has a node for every slot.
  void cover_slots();
  // Moves the cells whose vars track a graph to their nodes. It stops when `steps_allowed` is used up.
  void track(int64_t& steps_allowed, const Jobs& jobs);
  // Puts the answers of `cells_at` in the View, where compiled code reads them once the cells are placed.
  void show_occupants();
  void hide_occupants();

  // The next methods serve migrations and snapshots. `trade` swaps two graphs, but not the refs on them.
  void trade(uint32_t index, Graphs& other, uint32_t other_index) noexcept;
  // These three describe an extern graph as of the last `refresh`. For other graphs they are empty.
  AdditionsView additions(uint32_t index) const { return entries_[index].host.additions.view(); }
  uint64_t host_digest(uint32_t index) const { return entries_[index].host.digest; }
  GraphShape copy_of_base(uint32_t index) const;
  // Builds an extern graph anew, without edits, and counts the additions that do not fit the base.
  size_t rebuild(uint32_t index, GraphShape base, AdditionsView additions);
  // Makes these the graph's only edits, and counts those that name an unknown node.
  size_t set_edits(uint32_t index, EditsView edits);
  void set_refs(uint32_t index, const GraphRefs& refs);

  void refresh() {
    if (stale_) refresh_all();
  }
  // Host code's edits land at once, so it calls one of these before a query. Each does less than `refresh`.
  void prepare_for_lookup(uint32_t index);
  void prepare_for_route(uint32_t index);
  std::span<const int32_t> listed_nodes(uint32_t index);
  // A `refresh` that also orders the cells of the graphs which the script itself never lists.
  void prepare_for_listing();
  // The total work of building and mending graphs so far, roughly in loop steps.
  int64_t effort() const { return effort_; }

 private:
  // What the host has built of an extern graph. It moves with the Graph.
  struct HostPart {
    Additions additions;
    std::optional<GraphShape> base{};  // kept only once there are additions; until then it is the Graph's
    uint64_t digest = 0;               // of the base with the additions
  };
  struct Entry {
    bool is_extern;
    bool is_unlisted;  // its cells are put in order only when a snippet asks for them
    Graph graph;
    HostPart host;
    GraphRefs refs;
    std::pmr::vector<abi::List> occupants;
    Owned<GraphBuilder> builder;  // null unless steps wait for `refresh`
    uint64_t builds = 0;          // more than the versions that earlier graphs reached
    uint64_t listed_version = 0;  // of the graph and its refs, when `occupants` was filled
    int32_t added_in_place = 0;   // edges, since the last `refresh`
    bool is_digest_stale = false;
  };
  struct Tracker {
    uint32_t cell_type;
    uint32_t column;
    uint32_t graph;
    uint64_t version;  // of all that it depends on, when it last ran
  };

  template <typename Change>
  auto change_graph(uint32_t index, Change change);
  GraphError add_in_place(uint32_t index, const abi::GraphStep& step);
  GraphCell graph_cell(abi::Ref cell) const { return {slot_of(cell), cell, cells_.serial_of(cell)}; }
  uint64_t version_of(const Tracker& tracker) const;
  void find_nodes(const Tracker& tracker, int64_t& steps_allowed, const Jobs& jobs);
  void place_cells(const Tracker& tracker, int64_t& steps_allowed, const Jobs& jobs);
  void replace_graph(Entry& entry, Graph graph, const GraphShape* base);
  void refresh_all();
  void publish(uint32_t index);
  void publish_tables(uint32_t index);

  const Cells& cells_;
  std::pmr::memory_resource& memory_;
  std::pmr::vector<Entry> entries_;
  std::pmr::vector<abi::GraphView> views_;
  std::pmr::vector<Tracker> trackers_;
  std::pmr::vector<int32_t> new_nodes_;  // by row, while a tracker runs
  size_t slots_covered_ = 0;
  int64_t effort_ = 0;
  bool stale_ = false;
  bool has_started_ = false;
};

}  // namespace gai::runtime
