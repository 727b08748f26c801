// One route query on a RouteNetwork.
//
// A* runs backwards, from the target towards the start, and finds what the cheapest route costs. A walk then
// goes forwards, and at each waypoint takes the first link that can still meet that cost. With an estimate of
// 0 the same search is Dijkstra's, and its tree can be kept and grown further for other starts.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "runtime/graph/network.h"
#include "runtime/graph/router_scratch.h"

namespace gai::runtime {

// A `Guide` gives lower bounds on the costs of routes, for a waypoint's id:
//   estimate(id)    from the start to there. It is consistent.
//   rough(id)       the same by geometry alone. It is part of `estimate` if `uses_geometry()`.
//   remaining(id)   from there to the target
template <typename Guide>
class NetworkSearch {
 public:
  using Choices = std::pmr::vector<RouterScratch::Choice>;

  NetworkSearch(const GraphShape& shape, const RouteNetwork& network, SearchTree& tree, const Guide& guide)
      : shape_(shape), network_(network), tree_(tree), guide_(guide) {}

  // Starts a new tree from its exits.
  void plant() {
    if (tree_.epoch > UINT32_MAX - (2 * MarkCount)) {
      tree_.labels.clear();
      tree_.epoch = 0;
    }
    tree_.epoch += MarkCount;
    if (std::ssize(tree_.labels) < network_.id_limit()) tree_.labels.resize(network_.id_limit());
    tree_.open.clear();
    for (const Link& exit : tree_.exits) reach(exit.id, exit.cost);
  }

  // Grows the tree until the cheapest route through `access` is known. Returns its cost, or `limit` if none
  // is cheaper than that.
  RouteCost grow(std::span<const Link> access, RouteCost limit) {
    RouteCost best = limit;
    for (uint32_t place = 0; place < access.size(); ++place) {
      Label& label = tree_.labels[access[place].id];
      label.access = place;
      if (is(label, Settled)) best = std::min(best, label.cost + access[place].cost);
    }
    while (!tree_.open.empty() && tree_.open.top().bound < best) {
      const auto [bound, tie, id] = tree_.open.pop();
      Label& label = tree_.labels[id];
      if (tie != kResumed) {
        if (!is(label, Reached)) continue;
        label.mark = tree_.epoch + Settled;
        ++visits_;
        if (label.access < access.size() && access[label.access].id == id)
          best = std::min(best, label.cost + access[label.access].cost);
      }
      expand(id, label, bound);
    }
    return best;
  }

  // Puts the waypoints of the route that costs `total` in `choices`. With `first_only` it may stop early, but
  // not before it has left the start. Returns whether it has gone all the way.
  bool walk(std::span<Link> access, RouteCost total, bool first_only, Choices& choices) {
    choices.clear();
    const auto is_hopeless = [&](const Link& link) { return !may_lie_on_route(link.id, link.cost, total); };
    access = access.first(std::ranges::remove_if(access, is_hopeless).begin() - access.begin());
    std::ranges::sort(access, {}, &Link::node);
    for (auto entrance = access.begin();;) {
      if (choices.empty()) {
        if (!is_hopeless(*entrance)) enter(choices, entrance->id, entrance->cost);
        ++entrance;
        continue;
      }
      const RouterScratch::Choice& last = choices.back();
      const Label& label = tree_.labels[last.id];
      if (last.tried == 0 && can_exit(last.id, total - last.spent)) return true;
      if (first_only && last.spent != 0 && is(label, Settled)) return false;
      if (!choose_link(choices, total)) choices.pop_back();
    }
  }

  [[nodiscard]] int64_t visits() const { return visits_; }

 private:
  using Label = SearchTree::Label;
  static constexpr size_t kBatch = 64;
  static constexpr uint32_t kResumed = UINT32_MAX;  // as the tie of an entry: see `expand`
  enum Mark : uint32_t { Reached, Settled, Walked, MarkCount };

  [[nodiscard]] bool is(const Label& label, Mark mark) const { return label.mark == tree_.epoch + mark; }

  // On open ground a waypoint has dozens of links, and most lead away from the start. Those are put off: the
  // waypoint goes back into the open list with the least of their bounds. Each time, more are let through.
  void expand(int32_t id, const Label& label, RouteCost bound) {
    constexpr size_t kManyLinks = 12;
    const RouteCost here = label.cost;
    const auto [others, costs] = network_.links_into(id);
    const RouteCost most = bound + (2 * std::min(bound - here - label.estimate, kMaxArcCost / 8)) + kUnitCost;
    const bool puts_off = guide_.uses_geometry() && others.size() > kManyLinks;
    RouteCost put_off = kNoRoute;
    for (size_t first = 0; first < others.size(); first += kBatch) {
      // The first loop has no branch that is hard to predict, and starts all reads from memory at once.
      std::array<uint32_t, kBatch> chosen;  // NOLINT(*-member-init): filled before it is read
      size_t count = 0;
      for (size_t i = first; i < std::min(first + kBatch, others.size()); ++i) {
        if (costs[i] > kMaxRouteCost - here) continue;
        const RouteCost rough = puts_off ? here + costs[i] + guide_.rough(others[i]) : 0;
        put_off = std::min(put_off, rough > most ? rough : kNoRoute);
        const Label& next = tree_.labels[others[i]];
        chosen[count] = static_cast<uint32_t>(i);
        count += static_cast<size_t>(rough <= most) & (static_cast<size_t>(next.mark < tree_.epoch) |
                                                       static_cast<size_t>(here + costs[i] < next.cost));
      }
      for (const uint32_t i : std::span(chosen).first(count)) reach(others[i], here + costs[i]);
    }
    if (put_off != kNoRoute) tree_.open.push({put_off, kResumed, id});
  }

  // Among equal bounds the waypoint nearest the start comes first, which makes the search cross open ground
  // in a line.
  void reach(int32_t id, RouteCost cost) {
    Label& label = tree_.labels[id];
    if (label.mark < tree_.epoch) {
      label.mark = tree_.epoch + Reached;
      label.estimate = guide_.estimate(id);
      network_.prefetch_links(id);
    }
    label.cost = cost;
    constexpr int kCoarseBits = 20;
    tree_.open.push({cost + label.estimate, static_cast<uint32_t>(label.estimate >> kCoarseBits) / 2, id});
  }

  [[nodiscard]] bool can_exit(int32_t id, RouteCost left) const {
    // The exits are not many, and only near the target is one cheap enough to look for.
    return left <= dearest_exit_ && std::ranges::any_of(tree_.exits, [&](const Link& exit) {
             return exit.id == id && exit.cost == left;
           });
  }

  // A settled waypoint knows its cost to the target. Any other can only be on a cheapest route if its
  // estimate is exact, or it would have been settled. It is then tried once, and may turn out to be a dead
  // end.
  bool may_lie_on_route(int32_t id, RouteCost spent, RouteCost total) const {
    const Label& label = tree_.labels[id];
    if (is(label, Settled)) return spent + label.cost == total;
    if (is(label, Walked) || (is(label, Reached) && spent != label.estimate)) return false;
    return spent + guide_.remaining(id) <= total && spent == guide_.estimate(id);
  }

  void enter(Choices& choices, int32_t id, RouteCost spent) {
    choices.push_back({id, 0, spent});
    if (is(tree_.labels[id], Settled)) return;
    tree_.labels[id].mark = tree_.epoch + Walked;
    ++visits_;
  }

  bool choose_link(Choices& choices, RouteCost total) {
    auto& [id, tried, spent] = choices.back();
    const auto [others, costs] = network_.links_into(id);
    while (tried < others.size()) {
      const int32_t other = others[tried];
      const RouteCost cost = network_.cost_out(shape_, id, other, costs[tried++]);
      if (cost == kNoRoute || !may_lie_on_route(other, spent + cost, total)) continue;
      enter(choices, other, spent + cost);
      return true;
    }
    return false;
  }

  const GraphShape& shape_;
  const RouteNetwork& network_;
  SearchTree& tree_;
  const Guide& guide_;
  RouteCost dearest_exit_ = std::ranges::max(tree_.exits, {}, &Link::cost).cost;
  int64_t visits_ = 0;
};

}  // namespace gai::runtime
