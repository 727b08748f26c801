#include "runtime/graph/components.h"

#include <algorithm>
#include <utility>

namespace gai::runtime {

Components::Components(const RouteNetwork& network, std::pmr::memory_resource* memory)
    : labels_(network.id_limit(), kNone, memory),
      sizes_(memory),
      free_labels_(memory),
      queue_(memory),
      ends_(memory),
      flood_of_(memory),
      floods_(memory) {
  for (int32_t id = 0; id < network.id_limit(); ++id) {
    if (labels_[id] == kNone) relabel(network, id, new_label());
  }
}

int32_t Components::largest() const {
  return static_cast<int32_t>(std::ranges::max_element(sizes_) - sizes_.begin());
}

int64_t Components::mend(const RouteNetwork& network, const RouteNetwork::Changes& changes) {
  visits_ = 0;
  labels_.resize(network.id_limit(), kNone);
  flood_of_.resize(network.id_limit(), kNone);
  for (const int32_t id : changes.removed) set_label(id, kNone);
  for (const int32_t id : changes.relinked) {
    if (labels_[id] == kNone) set_label(id, new_label());
  }
  for (const int32_t id : changes.relinked) {
    for (const int32_t other : network.links_into(id).targets) {
      if (labels_[id] == labels_[other]) continue;
      const bool is_smaller = sizes_[labels_[id]] < sizes_[labels_[other]];
      relabel(network, is_smaller ? id : other, labels_[is_smaller ? other : id]);
    }
  }

  ends_.assign(changes.cut.begin(), changes.cut.end());
  for (std::span<int32_t> rest = ends_; !rest.empty();) {
    const int32_t label = labels_[rest.front()];
    const std::span<int32_t> others =
        std::ranges::partition(rest, [&](int32_t id) { return labels_[id] == label; });
    split(network, rest.first(rest.size() - others.size()));
    rest = others;
  }
  return visits_;
}

int32_t Components::new_label() {
  if (free_labels_.empty()) {
    sizes_.push_back(0);
    return static_cast<int32_t>(sizes_.size() - 1);
  }
  const int32_t label = free_labels_.back();
  free_labels_.pop_back();
  return label;
}

void Components::set_label(int32_t id, int32_t label) {
  const int32_t old = std::exchange(labels_[id], label);
  if (label != kNone) ++sizes_[label];
  if (old != kNone && --sizes_[old] == 0) free_labels_.push_back(old);
}

// Gives the label to `first`, and to all that is joined to it and has the label that it had.
void Components::relabel(const RouteNetwork& network, int32_t first, int32_t label) {
  const int32_t old = labels_[first];
  set_label(first, label);
  queue_.assign(1, first);
  for (size_t next = 0; next < queue_.size(); ++next, ++visits_) {
    for (const int32_t other : network.links_into(queue_[next]).targets) {
      if (labels_[other] != old) continue;
      set_label(other, label);
      queue_.push_back(other);
    }
  }
}

int32_t Components::root_of(int32_t flood) {
  while (floods_[flood].parent != flood)
    flood = floods_[flood].parent = floods_[floods_[flood].parent].parent;
  return flood;
}

// The ends have one label, and each part into which that component has fallen holds one of them.
void Components::split(const RouteNetwork& network, std::span<const int32_t> ends) {
  queue_.assign(ends.begin(), ends.end());
  floods_.clear();
  for (const int32_t id : ends) {
    flood_of_[id] = static_cast<int32_t>(floods_.size());
    floods_.push_back({flood_of_[id], 1, kNone});
  }
  for (size_t next = 0, running = ends.size(); running > 1; ++next, ++visits_) {
    const int32_t root = root_of(flood_of_[queue_[next]]);
    for (const int32_t other : network.links_into(queue_[next]).targets) {
      if (flood_of_[other] == kNone) {
        flood_of_[other] = root;
        queue_.push_back(other);
        ++floods_[root].waiting;
      } else if (const int32_t met = root_of(flood_of_[other]); met != root) {
        floods_[met].parent = root;
        floods_[root].waiting += floods_[met].waiting;
        --running;
      }
    }
    if (--floods_[root].waiting == 0) --running;
  }
  for (const int32_t id : queue_) {
    Flood& flood = floods_[root_of(std::exchange(flood_of_[id], kNone))];
    if (flood.waiting != 0) continue;
    if (flood.label == kNone) flood.label = new_label();
    set_label(id, flood.label);
  }
}

}  // namespace gai::runtime
