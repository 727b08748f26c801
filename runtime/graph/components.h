// The connected components of a RouteNetwork, with every link taken as going both ways. A route can only
// exist within one.
//
// After an edit that joins two components, the smaller is relabelled. After one that cuts links, the loose
// ends are flooded at the same pace until they have met or all but one have run out. So mending costs about
// as much as the detour, or as the smaller part.
#pragma once

#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>

#include "runtime/graph/network.h"

namespace gai::runtime {

class Components {
 public:
  Components(const RouteNetwork& network, std::pmr::memory_resource* memory);

  // Returns how many waypoints it visited.
  int64_t mend(const RouteNetwork& network, const RouteNetwork::Changes& changes);

  [[nodiscard]] int32_t label(int32_t id) const { return labels_[id]; }
  [[nodiscard]] int32_t largest() const;

 private:
  static constexpr int32_t kNone = -1;

  // One of the floods that `split` runs. Floods that have met are united under a root.
  struct Flood {
    int32_t parent;
    int32_t waiting;  // waypoints in the queue
    int32_t label;
  };

  int32_t new_label();
  void set_label(int32_t id, int32_t label);
  void relabel(const RouteNetwork& network, int32_t first, int32_t label);
  void split(const RouteNetwork& network, std::span<const int32_t> ends);
  int32_t root_of(int32_t flood);

  std::pmr::vector<int32_t> labels_;  // by id
  std::pmr::vector<int32_t> sizes_;   // by label
  std::pmr::vector<int32_t> free_labels_;
  int64_t visits_ = 0;
  // Working space
  std::pmr::vector<int32_t> queue_;
  std::pmr::vector<int32_t> ends_;
  std::pmr::vector<int32_t> flood_of_;  // by id
  std::pmr::vector<Flood> floods_;
};

}  // namespace gai::runtime
