// A brain writes its own staged columns directly and not through the effect log (abi::Column::kStaged). The
// undo log keeps the values that the turn has overwritten, so that a fault can restore them.
#pragma once

#include <array>
#include <memory_resource>
#include <span>
#include <vector>

#include "runtime/abi/assert.h"
#include "runtime/abi/services.h"
#include "runtime/values/layout.h"

namespace gai::runtime {

class UndoLog {
 public:
  using Value = std::array<std::byte, abi::Column::kLargestStaged>;
  struct Entry {
    Entry() {}  // NOLINT(*-member-init, *-equals-default): `keep` fills what is read

    void* place;
    const abi::Write* write;
    uint32_t size;
    uint32_t column;
    alignas(int64_t) Value bytes;    // the value before the write
    alignas(int64_t) Value operand;  // kept so that the write can be repeated on a spare row
  };

  explicit UndoLog(std::pmr::memory_resource& memory) : entries_(&memory) {}

  void keep(void* place, uint32_t size, uint32_t column, const abi::Write& write, const void* operand) {
    GAI_ASSERT(size <= sizeof(Value) && write.operands->size <= sizeof(Value));
    Entry& entry = entries_.emplace_back();
    entry.place = place;
    entry.size = size;
    entry.column = column;
    copy_bytes(entry.bytes.data(), place, size);
    if (!keeps_operands_) return;
    entry.write = &write;
    copy_bytes(entry.operand.data(), operand, write.operands->size);
  }
  // Most brains never read what they have just written, and need not pay for `write` and `operand`.
  void keep_operands(bool wanted) { keeps_operands_ = wanted; }
  // Takes back all writes but the first `kept`.
  void restore(size_t kept = 0) {
    for (; entries_.size() > kept; entries_.pop_back())
      copy_bytes(entries_.back().place, entries_.back().bytes.data(), entries_.back().size);
  }
  void forget() { entries_.clear(); }
  std::span<const Entry> entries() const { return entries_; }

 private:
  std::pmr::vector<Entry> entries_;
  bool keeps_operands_ = false;
};

}  // namespace gai::runtime
