// Collects what the game's extern fns give during one start, step or spawn: one result for each different
// call, in the form in which the file has them. Any number of threads may add to it.
#pragma once

#include <array>
#include <atomic>
#include <mutex>

#include "runtime/abi/module.h"
#include "runtime/replay/encoder.h"
#include "runtime/values/memory.h"

namespace gai::replay {

class ExternResults {
 public:
  explicit ExternResults(std::pmr::memory_resource& memory);

  // `result` is null if the call failed.
  void add(const abi::Extern& called, const void* arguments, const void* result,
           const runtime::Names& names) noexcept;

  // Call it once the last has been added, and before any of those below.
  void finish();

  bool is_empty() const;
  void append_to(Encoder& out);
  void clear();

  // The name of an extern fn that gave two results for one call, or null.
  const char* inconsistent() const { return inconsistent_.load(std::memory_order_relaxed); }
  // Whether a result is missing, for want of memory or as its arguments were too large.
  bool is_incomplete() const { return is_incomplete_.load(std::memory_order_relaxed); }

 private:
  // The calls are shared out by their keys, so that threads seldom wait for each other.
  static constexpr int kShardBits = 4;

  struct Slot {
    uint64_t key;
    uint32_t begin;  // of its bytes in `encoded`
    uint32_t size;   // 0 if the slot is free
  };
  struct Shard {
    explicit Shard(std::pmr::memory_resource& memory) : slots(&memory), encoded(memory) {}

    Slot& slot_for(uint64_t key);
    void make_room();

    std::mutex mutex;
    std::pmr::vector<Slot> slots;  // a hash table with linear probing
    size_t count = 0;
    Encoder encoded;
    // The latest call is at the end of `encoded`, but is looked up only as the next one comes. By then its
    // slot has been prefetched, and waiting for it would be most of a call's cost.
    Slot latest{};
    const char* latest_name = nullptr;
  };

  void settle(Shard& shard);

  std::array<runtime::Owned<Shard>, 1 << kShardBits> shards_;
  std::atomic<const char*> inconsistent_ = nullptr;
  std::atomic<bool> is_incomplete_ = false;
};

}  // namespace gai::replay
