#include "runtime/replay/extern_results.h"

#include <algorithm>

#include "runtime/replay/keys.h"
#include "runtime/values/prefetch.h"
#include "runtime/values/weight.h"

namespace gai::replay {

ExternResults::ExternResults(std::pmr::memory_resource& memory) {
  for (runtime::Owned<Shard>& shard : shards_) shard = runtime::make_owned<Shard>(memory, memory);
}

ExternResults::Slot& ExternResults::Shard::slot_for(uint64_t key) {
  const size_t mask = slots.size() - 1;
  size_t index = key & mask;
  while (slots[index].size != 0 && slots[index].key != key) index = (index + 1) & mask;
  return slots[index];
}

void ExternResults::Shard::make_room() {
  constexpr size_t kFirstSlots = 16;
  if (2 * count < slots.size()) return;
  std::pmr::vector<Slot> old(std::max(2 * slots.size(), kFirstSlots), slots.get_allocator());
  slots.swap(old);
  for (const Slot& slot : old) {
    if (slot.size != 0) slot_for(slot.key) = slot;
  }
}

void ExternResults::settle(Shard& shard) {
  const Slot latest = std::exchange(shard.latest, {});
  if (latest.size == 0) return;
  Slot& slot = shard.slot_for(latest.key);
  if (slot.size == 0) {
    slot = latest;
    ++shard.count;
    return;
  }
  const std::span bytes = shard.encoded.bytes();
  if (!std::ranges::equal(bytes.subspan(latest.begin, latest.size), bytes.subspan(slot.begin, slot.size)))
    inconsistent_ = shard.latest_name;
  shard.encoded.truncate(latest.begin);
}

void ExternResults::add(const abi::Extern& called, const void* arguments, const void* result,
                        const runtime::Names& names) noexcept try {
  if (runtime::holds_lists(*called.arguments) && !runtime::weigh(*called.arguments, arguments)) {
    is_incomplete_ = true;
    return;
  }
  const uint64_t key = key_of_call(called, arguments, names);
  Shard& shard = *shards_[key >> (64 - kShardBits)];
  const std::scoped_lock lock(shard.mutex);
  settle(shard);
  shard.make_room();
  runtime::prefetch(&shard.slots[key & (shard.slots.size() - 1)]);
  Encoder& out = shard.encoded;
  const size_t begin = out.size();
  out.fixed(key);
  out.sized([&] {
    if (result != nullptr) out.value(*called.result, result, names);
  });
  shard.latest = {key, static_cast<uint32_t>(begin), static_cast<uint32_t>(out.size() - begin)};
  shard.latest_name = called.name;
} catch (...) {
  is_incomplete_ = true;
}

void ExternResults::finish() {
  for (const runtime::Owned<Shard>& shard : shards_) settle(*shard);
}

bool ExternResults::is_empty() const {
  return std::ranges::all_of(shards_, [](const runtime::Owned<Shard>& shard) { return shard->count == 0; });
}

void ExternResults::append_to(Encoder& out) {
  for (const runtime::Owned<Shard>& shard : shards_)
    out.raw(shard->encoded.bytes().data(), shard->encoded.size());
}

void ExternResults::clear() {
  for (const runtime::Owned<Shard>& shard : shards_) {
    if (std::exchange(shard->count, 0) != 0) std::ranges::fill(shard->slots, Slot{});
    shard->encoded.truncate(0);
  }
  inconsistent_ = nullptr;
  is_incomplete_ = false;
}

}  // namespace gai::replay
