#include "bench/workloads/games/economy.h"

#include <algorithm>

namespace gai::bench::games {
namespace {

constexpr int kArmful = 8;
constexpr size_t kSourcesForASink = 3;
constexpr float kFarthestJob = 500;
constexpr int kRegrowthTime = 120 * kSecond;
constexpr int kNever = INT32_MAX;

}  // namespace

int Economy::add_stack(const Stack& stack) {
  const auto index = static_cast<int>(stacks_.size());
  stacks_.push_back(stack);
  if (stack.rank != kNeeded) sources_[stack.item].push_back(index);
  if (stack.rank != kLoose) sinks_[stack.item].push_back(index);
  is_stale_[stack.item] = true;
  return index;
}

Stack& Economy::edit_stack(int index) {
  is_stale_[stacks_[index].item] = true;
  return stacks_[index];
}

void Economy::drop(Item item, int count, Vec place) {
  add_stack({.pos = place, .item = item, .rank = kLoose, .count = count});
}

void Economy::list_hauls(Item item) {
  std::erase_if(sources_[item],
                [&](int from) { return stacks_[from].rank == kLoose && stacks_[from].count == 0; });
  board_[item].clear();
  for (const int to : sinks_[item]) {
    const Stack& sink = stacks_[to];
    if (sink.free_room() <= 0) continue;
    ranking_.clear();
    for (const int from : sources_[item]) {
      const Stack& source = stacks_[from];
      if (source.spare() > 0 && source.rank < sink.rank && has_route(source.pos, sink.pos))
        ranking_.emplace_back(dot(source.pos - sink.pos, source.pos - sink.pos), from);
    }
    const auto last = ranking_.begin() + static_cast<int>(std::min(ranking_.size(), kSourcesForASink));
    std::ranges::partial_sort(ranking_, last);
    for (auto at = ranking_.begin(); at != last; ++at) board_[item].push_back({at->second, to});
  }
  is_stale_[item] = false;
}

std::optional<Haul> Economy::best_haul(Vec place) {
  std::optional<Haul> best;
  float best_score = 0;
  for (int item = 0; item < kItemCount; ++item) {
    if (is_stale_[item]) list_hauls(static_cast<Item>(item));
    for (const Haul haul : board_[item]) {
      const Vec source = stacks_[haul.from].pos;
      const float score =
          (stacks_[haul.to].rank == kNeeded ? 2.0F : 1.0F) * (kFarthestJob - distance(place, source));
      if (score <= best_score || !map_.connected(map_.tile_near(place), map_.tile_at(source))) continue;
      best = haul;
      best_score = score;
    }
  }
  return best;
}

int Economy::amount_for(Haul haul) const {
  return std::min({kArmful, stacks_[haul.from].spare(), stacks_[haul.to].free_room()});
}

std::optional<int> Economy::nearest_source(Item item, Vec place) const {
  std::optional<int> nearest;
  float least = INFINITY;
  for (const int from : sources_[item]) {
    const Stack& source = stacks_[from];
    if (source.spare() <= 0 || distance(place, source.pos) >= least || !has_route(place, source.pos))
      continue;
    nearest = from;
    least = distance(place, source.pos);
  }
  return nearest;
}

bool Economy::is_open(const Site& site, int now) const {
  return now >= site.open_from && produced_[site.output] - used_[site.output] < site.stock_limit &&
         (site.input < 0 || stacks_[site.input].count >= site.input_amount);
}

void Economy::finish(Job job, Site& site, Vec worker, int now) {
  ++finished_[job];
  if (site.input >= 0) {
    Stack& input = edit_stack(site.input);
    input.count -= site.input_amount;
    used_[input.item] += site.input_amount;
    if (job == kBuild) input.capacity = 0;
  }
  if (site.amount > 0) drop(site.output, site.amount, job == kCraft ? worker : site.pos);
  produced_[site.output] += site.amount;
  if (job == kGather) site.open_from = now + kRegrowthTime;
  if (job != kDig && job != kBuild) return;
  site.open_from = kNever;
  if (job == kDig) map_.unblock(map_.tile_at(site.pos));
  if (job == kBuild) map_.block(map_.tile_at(site.pos));
  note_map_edit();
}

// A wall that goes up over a pile pushes it out.
void Economy::note_map_edit() {
  is_stale_.fill(true);
  for (const std::vector<int>& sources : sources_) {
    for (const int from : sources) {
      Vec& pos = stacks_[from].pos;
      if (!map_.is_open(pos)) pos = map_.position(map_.tile_near(pos));
    }
  }
}

}  // namespace gai::bench::games
