#include "runtime/brain/score_ahead.h"

#include <atomic>

#include "runtime/brain/instant.h"
#include "runtime/world/nearby_rows.h"

namespace gai::runtime {
namespace {

void score_nearby(Worker& worker, uint32_t type, const NearbyRows& rows, uint64_t* table) {
  const Turn::Batch batch(worker, type);
  for (const abi::Option& option : batch.brain.options) {
    if (option.score_ahead == nullptr) continue;
    {
      // Lanes give up at a top-level lazy val that nobody has read yet, so one cell goes before them.
      Turn turn(batch, rows.originals.front());
      score_alone(turn, option, turn.new_record(*option.record));
    }
    const size_t words = words_scored_ahead(option);
    auto* scored = worker.scratch.take_array<uint64_t>(words * kNearbyRows);
    option.score_ahead(&worker, rows.first, rows.end(), scored);
    scatter_rows(rows, scored, words * sizeof(uint64_t), table);
    table += words * worker.state.cells.count(type);
  }
}

}  // namespace

bool score_ahead(State& state, uint32_t type, std::pmr::vector<uint64_t>& scored) noexcept {
  size_t words = 0;
  for (const abi::Option& option : state.module.cell_types[type].brain->options)
    words += option.score_ahead != nullptr ? words_scored_ahead(option) : 0;
  const std::span<const int32_t> order = words != 0 ? prepare_nearby_rows(state, type) : std::span<int32_t>();
  const size_t size = words * order.size();
  if (size == 0 || (size > scored.capacity() && !state.memory.can_spare(2 * size * sizeof(uint64_t))) ||
      guarded([&] { scored.resize(size); }) != abi::Problem::None)
    return false;
  std::atomic<bool> is_whole = true;
  for_each_nearby_rows(state, type, order, [&](Worker& worker, const NearbyRows& rows) {
    const Stopwatch stopwatch = state.stopwatch(worker, ProfileArea::Brain, type);
    if (guarded([&] { score_nearby(worker, type, rows, scored.data()); }) != abi::Problem::None)
      is_whole = false;
  });
  return is_whole;
}

}  // namespace gai::runtime
