// Speeds up `within` and `nearest` by answering them in batches. When consecutive rows ask the same about
// their own `pos`, the rest of their block of rows is answered in advance. A wrong guess costs only time,
// because a prepared answer is used only for exactly the same query. Where the Forecast has all answers
// already, they are only looked up.
#pragma once

#include <array>
#include <memory_resource>

#include "runtime/abi/values.h"
#include "runtime/space/range_batch.h"

namespace gai::runtime {

class CellSet;
class Neighbourhoods;
struct Worker;

class Lookahead {
 public:
  static constexpr size_t kMostSeries = 3;  // several, since one cell may make several different queries

  // The part of a query that the rows of a batch have in common.
  struct Question {
    uint64_t epoch = 0;
    uint32_t cell_set = 0;
    float radius = 0;  // 0 for Wanted::Nearest
    Wanted wanted = Wanted::Items;

    friend bool operator==(const Question&, const Question&) = default;
  };

  // How many cells of the set have asked round their own `pos`, and the sum of their numbers of hits. For
  // `nearest` it is the sum of the radii that a batch would have taken.
  struct Tally {
    int64_t askers = 0;
    double sum = 0;
  };

  explicit Lookahead(std::pmr::memory_resource* memory)
      : series_{Series(memory), Series(memory), Series(memory)} {}

  // The answer's items are null if none is prepared, and the caller must then ask the spatial index. It is
  // valid until the next call, or if this sets `lasts`, for the epoch.
  [[gnu::always_inline]] FoundItems find(const Worker& worker, const Question& question, const float* centre,
                                         abi::Ref asker, bool& lasts) {
    Series& series = series_for(worker, question);
    if (series.forecast != nullptr) {
      const FoundItems found = series.look_up(worker, centre, asker);
      lasts = found.items != nullptr;
      if (lasts) return found;
    }
    const int32_t number = series.take(worker, centre, asker);
    return number >= 0 ? series.batch.hits(number) : FoundItems{};
  }

  template <typename Visit>
  void for_each_tally(Visit visit) const {
    for (const Series& series : series_) visit(series.question, series.tally);
  }

  // Always has an answer, as it asks the spatial index itself if need be.
  SpatialIndex::Nearest find_nearest(const Worker& worker, uint32_t cell_set, const float* centre,
                                     abi::Ref asker);

 private:
  struct Series {
    explicit Series(std::pmr::memory_resource* memory) : batch(memory) {}

    void count_in(int64_t cells, double sum) { tally = {tally.askers + cells, tally.sum + sum}; }
    int32_t item_at_centre(const Worker& worker, const float* centre, abi::Ref asker) const;
    void prefetch_block(int32_t first_item) const;
    FoundItems look_up(const Worker& worker, const float* centre, abi::Ref asker);
    SpatialIndex::Nearest look_up_nearest(const Worker& worker, const float* centre, abi::Ref asker);
    // The number of the asker's answer in the batch, or -1.
    int32_t take(const Worker& worker, const float* centre, abi::Ref asker) {
      if (next >= count || askers[next] != asker) catch_up(worker, centre, asker);
      const uint32_t number = next++;
      return number < count && is_at(centres[number].place, centre) ? static_cast<int32_t>(number) : -1;
    }
    // Moves `next` to the asker, and answers a new batch from its row on if that is likely to pay.
    void catch_up(const Worker& worker, const float* centre, abi::Ref asker);
    void answer_block(const Worker& worker);
    static bool is_at(const Position& place, const float* centre) {
      return place[0] == centre[0] && place[1] == centre[1] && place[2] == centre[2];
    }

    Question question;
    Tally tally;
    const Neighbourhoods* forecast = nullptr;
    CellSet* set = nullptr;
    PointColumns points;                               // of the set, if there is a forecast
    std::array<abi::Ref, RangeBatch::kSize> askers{};  // the rows from `first_row` on
    int32_t first_row = 0;
    uint32_t count = 0;        // how many of them have an answer
    uint32_t next = 0;         // the one after the last that asked
    int32_t rest = 0;          // how many queries to pass over, after a batch that did not pay
    float usual_distance = 0;  // of the recent answers to `nearest`
    std::array<ScanCentre, RangeBatch::kSize> centres{};
    RangeBatch batch;
  };

  Series& series_for(const Worker& worker, const Question& question) {
    for (Series& series : series_) {
      if (series.question == question) return series;
    }
    return begin_series(worker, question);
  }
  Series& begin_series(const Worker& worker, const Question& question);

  std::array<Series, kMostSeries> series_;
  size_t oldest_ = 0;
};

}  // namespace gai::runtime
