// Shares out a recording's room over its frames. Explanations take most of it and are what can be spared, so
// fewer are kept while the recording is ahead of its share: first of the decisions that change nothing, then
// of all.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace gai::runtime::trace {

class Pacer {
 public:
  // After each frame. `frames_left` is a guess if the end is not known.
  void adjust(size_t size, size_t room, int64_t frames_left) {
    const size_t taken = size - size_;
    const bool is_first = size_ == 0;  // and holds much that never comes again
    size_ = size;
    if (is_first) return;
    const double left = std::max((kAim * static_cast<double>(room)) - static_cast<double>(size), 1.0);
    const double share = left / static_cast<double>(std::max<int64_t>(frames_left, 1));
    lead_ = std::max(lead_ + static_cast<double>(taken) - share, 0.0);
    // A burst is forgiven while it is small beside the room that is left.
    const double strain = lead_ / (kBurst * left);
    level_ = static_cast<uint32_t>(std::min(strain, double{kHighestLevel}));
  }

  // Whether it is this cell's turn to be explained, whatever it decides. Cells take turns evenly.
  bool is_turn_of(uint32_t serial, int32_t frame) const {
    return level_ < kHighestLevel && (serial + static_cast<uint32_t>(frame)) % (1U << level_) == 0;
  }
  bool keeps_changes() const { return level_ < kChangesLevel; }

 private:
  static constexpr double kAim = 0.95;  // of the room; the rest is for what cannot be spared
  static constexpr double kBurst = 0.01;
  static constexpr uint32_t kChangesLevel = 7;
  static constexpr uint32_t kHighestLevel = 9;

  size_t size_ = 0;
  double lead_ = 0;  // bytes beyond the share
  uint32_t level_ = 0;
};

}  // namespace gai::runtime::trace
