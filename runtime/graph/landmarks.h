// Lower bounds on the cost of routes in a RouteNetwork, from each waypoint's distance from a few landmarks:
// by the triangle inequality, a route from a to b costs at least what b is further from a landmark than a is.
// This is the ALT heuristic of Goldberg and Harrelson.
//
// The bounds hold as long as no distance grows by more than a link costs along that link. So a removed or
// dearer link needs no mending, and only loosens the bounds. After a new or cheaper link, the distances
// behind it are lowered. If that goes far, the landmark is out of use until later searches have paid for the
// rest. Landmarks are a cache: they change how long a search takes, and never what it finds.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <memory_resource>
#include <span>
#include <vector>

#include "runtime/graph/components.h"
#include "runtime/graph/network.h"
#include "runtime/graph/open_list.h"

namespace gai::runtime {

class Landmarks {
 public:
  static constexpr size_t kCount = 32;

  // Bounds the costs of one route and its parts, by the few landmarks that suit it best.
  class Bounds {
   public:
    // `access` joins the start to the network, and `exits` the target.
    Bounds(const Landmarks& landmarks, const RouteNetwork& network, std::span<const Link> access,
           std::span<const Link> exits);

    Bounds(const Bounds&) = delete;
    Bounds& operator=(const Bounds&) = delete;

    [[nodiscard]] RouteCost from_start(int32_t id) const {
      RouteCost bound = 0;
      for (const Active& one : active_)
        bound = std::max(bound, one.gain(one.start, one.distances[id], is_even_));
      return bound;
    }
    [[nodiscard]] RouteCost to_target(int32_t id) const {
      RouteCost bound = 0;
      for (const Active& one : active_)
        bound = std::max(bound, one.gain(one.distances[id], one.target, is_even_));
      return bound;
    }
    [[nodiscard]] RouteCost of_route() const {
      return active_.empty() ? 0 : active_[0].target - active_[0].start;
    }

   private:
    struct Active {
      static RouteCost gain(RouteCost from, RouteCost to, bool is_even) {
        return is_even ? std::abs(to - from) : to - from;
      }

      const RouteCost* distances;
      RouteCost start;
      RouteCost target;
    };

    std::array<Active, 4> room_{};
    std::span<Active> active_;
    bool is_even_;  // whether all links cost the same both ways, so that the bounds hold both ways too
  };

  explicit Landmarks(std::pmr::memory_resource* memory);

  // Returns how many waypoints it visited.
  int64_t mend(const GraphShape& shape, const RouteNetwork& network, const RouteNetwork::Changes& changes);
  // Visits about `allowance` waypoints: to finish mending, to add the landmarks that are missing, and now and
  // then to renew one that edits have loosened.
  void improve(const GraphShape& shape, const RouteNetwork& network, const Components& components,
               int64_t allowance);
  void drop() noexcept;

 private:
  static constexpr RouteCost kFarthest = kMaxArcCost;  // no distance counts as more

  struct Landmark {
    std::pmr::vector<RouteCost> distances;  // by id
    OpenList open;                          // the waypoints whose distance has yet to be passed on
    bool exists = false;
    int64_t edits = 0;  // since it was started; each may have loosened it
    [[nodiscard]] bool is_usable() const { return exists && open.empty(); }
  };

  void start(const RouteNetwork& network, const Components& components, size_t index);
  int64_t spread(const GraphShape& shape, const RouteNetwork& network, size_t index, int64_t allowance);

  std::pmr::vector<Landmark> landmarks_;
  int64_t savings_ = 0;  // allowance that was not needed at once
};

}  // namespace gai::runtime
