#include "runtime/trace/runners_up.h"

#include <algorithm>

namespace gai::runtime::trace {
namespace {

constexpr size_t kWordsOfKey = 2;

size_t words_of_runner_up(const abi::Option& option) {
  return kWordsOfKey + 2 + (size_t{2} * option.considerations.size);
}

}  // namespace

Blob RunnersUp::recall(Recording& recording, const abi::Option& option, uint64_t key) const {
  const size_t width = words_of_runner_up(option);
  for (size_t first = 0; first + width <= words_.size(); first += width) {
    if (words_[first] == static_cast<Word>(key) && words_[first + 1] == static_cast<Word>(key >> 32))
      return recording.tuple(std::span(words_).subspan(first + kWordsOfKey, width - kWordsOfKey));
  }
  return 0;
}

void RunnersUp::remember(const OptionReport& report, size_t& room) {
  const size_t width = words_of_runner_up(*report.option);
  room += words_.capacity();
  const size_t count = std::min(report.runners_up.size(), room / width);
  words_.clear();
  words_.reserve(count * width);
  room -= std::min(room, words_.capacity());
  for (const CombinationReport& one : report.runners_up.first(count)) {
    const size_t end = words_.size() + width;
    words_.insert(words_.end(), {static_cast<Word>(one.key), static_cast<Word>(one.key >> 32),
                                 one.is_scored ? 1U : 0U, rounded(one.score)});
    for (const abi::Reading& reading : one.readings)
      words_.insert(words_.end(), {rounded(reading.input), rounded(reading.output)});
    words_.resize(end);
  }
}

}  // namespace gai::runtime::trace
