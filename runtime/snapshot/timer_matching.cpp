#include "runtime/snapshot/timer_matching.h"

#include "runtime/abi/clock.h"

namespace gai::runtime {
namespace {

bool has_same_owner(const abi::Column& was, const abi::Column& now) {
  return is_same_name(was.name, now.name) || has_name(now.block->owner_was, was.name);
}
bool has_same_interval(const abi::Column& was, const abi::Column& now) {
  return was.block->interval_digest == now.block->interval_digest;
}
bool has_same_body(const abi::Column& was, const abi::Column& now) {
  return was.block->body_digest == now.block->body_digest;
}
bool is_unchanged(const abi::Column& was, const abi::Column& now) {
  return has_same_interval(was, now) && has_same_body(was, now);
}

// An edited body is taken for the old one if it still writes something that that wrote, or if neither writes.
bool has_edited_body(const abi::Column& was, const abi::Column& now) {
  const abi::Array<const char*> writes = now.block->writes;
  const auto is_still_written = [&](const char* name) { return has_name(writes, name); };
  return has_same_interval(was, now) && (was.block->writes.size + writes.size == 0 ||
                                         std::ranges::any_of(was.block->writes, is_still_written));
}

class TimerMatcher {
 public:
  TimerMatcher(const Image& image, uint32_t old_type, const abi::CellType& now, Arena& arena)
      : image_(image),
        was_(image.schema->cell_types[old_type]),
        now_(now),
        rows_(image.counts[old_type]),
        old_timers_(timers_of(was_, arena)),
        new_timers_(timers_of(now, arena)),
        matching_(Matching::empty(was_.columns.size, now.columns.size, arena)),
        arena_(arena) {}

  Matching by_blocks() {
    pair_all(is_unchanged);
    pair_edited_intervals();
    pair_all(has_edited_body);
    return matching_;
  }

  // A version 1 save has only each timer's owner, in source order. That order is trusted if the owner has as
  // many blocks as before and their timers fit them. Otherwise a timer's values tell its interval.
  Matching by_timer_values() {
    for (const int32_t timer : new_timers_) pair_in_order(now_.columns[timer]);
    for (const int32_t timer : new_timers_) {
      for (const int32_t old_timer : old_timers_) {
        if (is_open(old_timer, timer) && has_run_at(old_timer, interval_of(timer)))
          matching_.pair_up(old_timer, timer);
      }
    }
    return matching_;
  }

 private:
  static std::pmr::vector<int32_t> timers_of(const abi::CellType& type, Arena& arena) {
    std::pmr::vector<int32_t> timers(&arena);
    for (int32_t column = 0; column < static_cast<int32_t>(type.columns.size); ++column) {
      if (type.columns[column].role == abi::Role::Timer) timers.push_back(column);
    }
    return timers;
  }

  bool is_open(int32_t old_timer, int32_t timer) const {
    return matching_.new_of[old_timer] == kNoMatch && matching_.old_of[timer] == kNoMatch;
  }

  // A block that has stayed in its cell type or behaviour goes before one that has moved.
  template <typename IsMatch>
  void pair_all(IsMatch is_match) {
    for (const bool may_have_moved : {false, true}) {
      for (const int32_t timer : new_timers_) {
        for (const int32_t old_timer : old_timers_) {
          const abi::Column& was = was_.columns[old_timer];
          const abi::Column& now = now_.columns[timer];
          if (is_open(old_timer, timer) && (may_have_moved || has_same_owner(was, now)) && is_match(was, now))
            matching_.pair_up(old_timer, timer);
        }
      }
    }
  }

  // Only where the body leaves no doubt, as the wrong timer would hand over another interval's `dt`.
  void pair_edited_intervals() {
    for (const int32_t timer : new_timers_) {
      const abi::Column& now = now_.columns[timer];
      const auto is_candidate = [&](int32_t old_timer) {
        return is_open(old_timer, timer) && has_same_body(was_.columns[old_timer], now);
      };
      const auto is_rival = [&](int32_t other) {
        return other != timer && matching_.old_of[other] == kNoMatch &&
               has_same_body(now_.columns[other], now);
      };
      if (std::ranges::count_if(old_timers_, is_candidate) == 1 &&
          std::ranges::none_of(new_timers_, is_rival))
        matching_.pair_up(*std::ranges::find_if(old_timers_, is_candidate), timer);
    }
  }

  // All the blocks of this one's owner.
  void pair_in_order(const abi::Column& block) {
    std::pmr::vector<int32_t> old_timers(&arena_);
    std::pmr::vector<int32_t> timers(&arena_);
    for (const int32_t timer : new_timers_) {
      if (is_same_name(now_.columns[timer].name, block.name)) timers.push_back(timer);
    }
    if (&now_.columns[timers.front()] != &block) return;
    const bool is_renamed = std::ranges::any_of(old_timers_, [&](int32_t timer) {
      return has_name(block.block->owner_was, was_.columns[timer].name);
    });
    for (const int32_t timer : old_timers_) {
      const char* owner = was_.columns[timer].name;
      if (is_renamed ? has_name(block.block->owner_was, owner) : is_same_name(block.name, owner))
        old_timers.push_back(timer);
    }
    const auto fits = [&](int32_t old_timer, int32_t timer) {
      return interval_of(timer) == 0 || is_due_within(old_timer, interval_of(timer));
    };
    if (!std::ranges::equal(old_timers, timers, fits)) return;
    for (size_t index = 0; index < timers.size(); ++index)
      matching_.pair_up(old_timers[index], timers[index]);
  }

  // In microseconds, or 0 if it is not known.
  int64_t interval_of(int32_t timer) const {
    return std::max<int64_t>(abi::microseconds(now_.columns[timer].block->seconds), 0);
  }

  std::span<const abi::Timer> values_of(int32_t old_timer) const {
    return {static_cast<const abi::Timer*>(image_.columns[was_.first_column + old_timer]),
            static_cast<size_t>(rows_)};
  }

  bool is_due_within(int32_t old_timer, int64_t interval) const {
    return std::ranges::all_of(values_of(old_timer), [&](const abi::Timer& timer) {
      return timer.due - image_.counters.time <= interval;
    });
  }

  // Once a block has run, its next run is due an interval later, give or take an iteration.
  bool has_run_at(int32_t old_timer, int64_t interval) const {
    int64_t longest_gap = 0;
    for (const abi::Timer& timer : values_of(old_timer))
      longest_gap = std::max(longest_gap, timer.due - timer.last_run);
    return interval != 0 && longest_gap >= interval && is_due_within(old_timer, interval) &&
           longest_gap - interval <= std::max(abi::microseconds(image_.counters.dt), interval / 4);
  }

  const Image& image_;
  const abi::CellType& was_;
  const abi::CellType& now_;
  int32_t rows_;
  std::pmr::vector<int32_t> old_timers_;
  std::pmr::vector<int32_t> new_timers_;
  Matching matching_;
  Arena& arena_;
};

}  // namespace

Matching match_timers(const Image& old, uint32_t old_type, const abi::CellType& now, Arena& arena) {
  TimerMatcher matcher(old, old_type, now, arena);
  return old.save_version == 1 ? matcher.by_timer_values() : matcher.by_blocks();
}

}  // namespace gai::runtime
