// Tarjan's algorithm, with its own stack.
#include "compiler/check/digraph.h"

#include <algorithm>

#include "compiler/check/wording.h"

namespace gai::check {
namespace {

constexpr size_t kUnvisited = SIZE_MAX;
constexpr size_t kPlaced = SIZE_MAX - 1;

// The strongly connected components, each after those that it depends on.
std::vector<std::vector<size_t>> strong_components_of(const Digraph& graph) {
  struct Visit {
    size_t node;
    size_t position;  // in `open`
    size_t next_edge = 0;
  };
  std::vector<std::vector<size_t>> components;
  std::vector<size_t> lowest(graph.size(), kUnvisited);
  std::vector<size_t> open;
  std::vector<Visit> path;
  const auto enter = [&](size_t node) {
    lowest[node] = open.size();
    path.push_back({node, open.size()});
    open.push_back(node);
  };
  for (size_t start = 0; start < graph.size(); ++start) {
    if (lowest[start] == kUnvisited) enter(start);
    while (!path.empty()) {
      Visit& visit = path.back();
      if (visit.next_edge < graph[visit.node].size()) {
        const size_t next = graph[visit.node][visit.next_edge].on;
        if (lowest[next] == kUnvisited) {
          enter(next);
        } else {
          lowest[visit.node] = std::min(lowest[visit.node], lowest[next]);
          ++visit.next_edge;
        }
        continue;
      }
      if (lowest[visit.node] == visit.position) {
        components.emplace_back(open.begin() + static_cast<ptrdiff_t>(visit.position), open.end());
        open.resize(visit.position);
        for (const size_t node : components.back()) lowest[node] = kPlaced;
      }
      path.pop_back();
    }
  }
  return components;
}

// Empty if `start` does not depend on itself. `component` is sorted.
std::vector<CycleStep> shortest_cycle(const Digraph& graph, const std::vector<size_t>& component,
                                      size_t start, const CycleRule& rule) {
  std::map<size_t, Dependency> reached_from;
  std::vector<size_t> queue{start};
  for (size_t i = 0; i < queue.size() && !reached_from.contains(start); ++i) {
    for (const auto& [next, use] : graph[queue[i]]) {
      if (std::ranges::binary_search(component, next) &&
          reached_from.try_emplace(next, Dependency{queue[i], use}).second) {
        queue.push_back(next);
      }
    }
  }
  std::vector<CycleStep> steps;
  if (!reached_from.contains(start)) return steps;
  for (size_t node = start; steps.empty() || node != start;) {
    const Dependency back = reached_from.at(node);
    steps.push_back({rule.name(back.on), back.use});
    node = back.on;
  }
  std::ranges::reverse(steps);
  return steps;
}

}  // namespace

std::vector<size_t> dependency_order(Context& cx, const Digraph& graph, const CycleRule& rule) {
  std::vector<size_t> order;
  for (std::vector<size_t>& component : strong_components_of(graph)) {
    std::ranges::sort(component);
    order.insert(order.end(), component.begin(), component.end());
    const auto start =
        std::ranges::find_if(component, [&](size_t node) { return rule.diagnostic(node) != nullptr; });
    if (start == component.end()) continue;
    const std::vector<CycleStep> cycle = shortest_cycle(graph, component, *start, rule);
    if (cycle.empty()) continue;
    Report report = report_cycle(cx, *rule.diagnostic(*start), cycle);
    if (!rule.hint.empty()) report.hint(std::string(rule.hint));
  }
  return order;
}

}  // namespace gai::check
