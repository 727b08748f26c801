// Spreads a recording's size limit over its frames. Explanations of decisions take most of the space and can
// best be spared. So while the recording grows faster than its share, fewer are kept: first fewer of the
// decisions that change nothing, and then fewer of all.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace gai::runtime::trace {

class Throttle {
 public:
  // Call this after each frame. `frames_left` is a guess if the end is not known.
  void adjust(size_t size, size_t room, int64_t frames_left) {
    const size_t taken = size - size_;
    const bool is_first = size_ == 0;  // the first frame holds much that never comes again
    size_ = size;
    if (is_first) return;
    const double left = std::max((kTargetFill * static_cast<double>(room)) - static_cast<double>(size), 1.0);
    const double share = left / static_cast<double>(std::max<int64_t>(frames_left, 1));
    excess_ = std::max(excess_ + static_cast<double>(taken) - share, 0.0);
    // A burst is tolerated while it is small beside the room that is left.
    const double pressure = excess_ / (kBurst * left);
    level_ = static_cast<uint32_t>(std::min(pressure, double{kHighestLevel}));
    keeps_candidates_ &= level_ == 0;
  }

  // Whether this cell's decision is explained in this frame, whatever it decides. Cells take turns evenly.
  bool is_turn_of(uint32_t serial, int32_t frame) const {
    return level_ < kHighestLevel && (serial + static_cast<uint32_t>(frame)) % (1U << level_) == 0;
  }
  // The candidates of options go first, and for good.
  bool keeps_candidates() const { return keeps_candidates_; }
  bool keeps_changes() const { return level_ < kChangesLevel; }

 private:
  static constexpr double kTargetFill = 0.95;  // of the room; the rest is for what cannot be spared
  static constexpr double kBurst = 0.01;
  static constexpr uint32_t kChangesLevel = 7;
  static constexpr uint32_t kHighestLevel = 9;

  size_t size_ = 0;
  double excess_ = 0;  // bytes beyond the share
  uint32_t level_ = 0;
  bool keeps_candidates_ = true;
};

}  // namespace gai::runtime::trace
