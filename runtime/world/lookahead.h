// Speeds up `within` by answering it in batches. When consecutive rows ask around their own `pos` with the
// same radius, the rest of their block of rows is answered in advance. A wrong guess costs only time, because
// a prepared answer is used only for exactly the same query.
#pragma once

#include <array>
#include <memory_resource>

#include "runtime/abi/values.h"
#include "runtime/space/range_batch.h"

namespace gai::runtime {

class CellSet;
struct Worker;

// The result of a `within`. If coordinates were asked for, each axis is an array that starts `spacing`
// entries after the previous one, following the items.
struct FoundItems {
  const int32_t* items = nullptr;
  uint32_t count = 0;
  uint32_t spacing = 0;
};

class Lookahead {
 public:
  // The part of a query that the rows of a batch have in common.
  struct Question {
    uint64_t epoch = 0;
    uint32_t cell_set = 0;
    float radius = 0;
    bool is_placed = false;

    friend bool operator==(const Question&, const Question&) = default;
  };

  explicit Lookahead(std::pmr::memory_resource* memory)
      : series_{Series(memory), Series(memory), Series(memory)} {}

  // Gives the prepared answer, which is valid until the next call. Its items are null if there is none, and
  // the caller must then ask the spatial index.
  FoundItems find(const Worker& worker, const Question& question, const float* centre, abi::Ref asker) {
    for (Series& series : series_) {
      if (series.question != question) continue;
      if (series.next >= series.count || series.askers[series.next] != asker)
        series.catch_up(worker, centre, asker);
      return series.take(centre);
    }
    series_[oldest_].begin(question);
    oldest_ = (oldest_ + 1) % series_.size();
    return {};
  }

 private:
  struct Series {
    explicit Series(std::pmr::memory_resource* memory) : batch(memory) {}

    void begin(const Question& new_question) {
      question = new_question;
      count = 0;
    }
    // Moves `next` to the asker, and answers a new batch from its row on if that is likely to pay.
    void catch_up(const Worker& worker, const float* centre, abi::Ref asker);
    void answer_from(const Worker& worker, int32_t row);
    FoundItems take(const float* centre) {
      const uint32_t number = next++;
      if (number >= count || !is_at(centres[number].place, centre)) return {};
      return {batch.hits(number).data(), static_cast<uint32_t>(batch.hits(number).size()),
              RangeBatch::kSpacing};
    }
    static bool is_at(const Position& place, const float* centre) {
      return place[0] == centre[0] && place[1] == centre[1] && place[2] == centre[2];
    }

    Question question;
    const abi::Ref* askers = nullptr;  // the rows from `first_row` on
    int32_t first_row = 0;
    uint32_t count = 0;  // how many of them have an answer
    uint32_t next = 0;   // the one after the last that asked
    std::array<ScanCentre, RangeBatch::kSize> centres{};
    RangeBatch batch;
  };

  std::array<Series, 3> series_;  // several, since one cell may make several different queries
  size_t oldest_ = 0;
};

}  // namespace gai::runtime
