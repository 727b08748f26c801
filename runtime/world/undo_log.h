// What a brain's turn has overwritten in the staged columns, so that a fault can take it back.
#pragma once

#include <array>
#include <memory_resource>
#include <span>
#include <vector>

#include "runtime/abi/module.h"
#include "runtime/values/layout.h"

namespace gai::runtime {

class UndoLog {
 public:
  struct Entry {
    void* place;
    uint32_t size;
    uint32_t column;
    std::array<std::byte, abi::Column::kLargestStaged> bytes;
  };

  explicit UndoLog(std::pmr::memory_resource& memory) : entries_(&memory) {}

  void keep(void* place, uint32_t size, uint32_t column) {
    Entry& entry = entries_.emplace_back();
    entry.place = place;
    entry.size = size;
    entry.column = column;
    copy_bytes(entry.bytes.data(), place, size);
  }
  // Takes back all writes but the first `kept`.
  void restore(size_t kept = 0) {
    for (; entries_.size() > kept; entries_.pop_back())
      copy_bytes(entries_.back().place, entries_.back().bytes.data(), entries_.back().size);
  }
  void forget() { entries_.clear(); }
  std::span<const Entry> entries() const { return entries_; }

 private:
  std::pmr::vector<Entry> entries_;
};

}  // namespace gai::runtime
