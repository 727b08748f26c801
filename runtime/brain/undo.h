// What a brain's turn has overwritten in the staged columns, so that a fault can take it back.
#pragma once

#include <array>
#include <memory_resource>
#include <vector>

#include "runtime/abi/module.h"
#include "runtime/values/layout.h"

namespace gai::runtime {

class Undo {
 public:
  explicit Undo(std::pmr::memory_resource& memory) : entries_(&memory) {}

  void keep(void* place, uint32_t size) {
    Entry& entry = entries_.emplace_back();
    entry.place = place;
    entry.size = size;
    copy_bytes(entry.bytes.data(), place, size);
  }
  void restore() {
    for (; !entries_.empty(); entries_.pop_back())
      copy_bytes(entries_.back().place, entries_.back().bytes.data(), entries_.back().size);
  }
  void forget() { entries_.clear(); }

 private:
  struct Entry {
    void* place;
    uint32_t size;
    std::array<std::byte, abi::Column::kLargestStaged> bytes;
  };

  std::pmr::vector<Entry> entries_;
};

}  // namespace gai::runtime
