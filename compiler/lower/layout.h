// Sizes and offsets of values in memory, as runtime/abi/values.h lays them down, on the target.
#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "compiler/check/program.h"

namespace gai::lower {

// All that sets one target's layouts apart from another's. On each, a scalar is aligned to its size.
struct DataModel {
  uint32_t pointer_size = 8;  // or 4
};

struct Layout {
  uint32_t size = 0;
  uint32_t alignment = 1;
  bool holds_lists = false;
  std::vector<check::TypeRef> fields{};  // of a struct, a point or an arrow
  std::vector<uint32_t> offsets{};
};

constexpr uint32_t align_up(uint32_t offset, uint32_t alignment) {
  return (offset + alignment - 1) / alignment * alignment;
}

class Layouts {
 public:
  Layouts(const check::Program& program, DataModel model) : program_(&program), model_(model) {}

  DataModel model() const { return model_; }

  const Layout& of(check::TypeRef type) const;
  // The layout of a struct that has these fields.
  Layout record(std::span<const check::TypeRef> fields) const;
  // The layout of one entry of a map: its key and its value.
  Layout entry(check::TypeRef map) const;
  bool holds_cells(check::TypeRef type) const;

 private:
  Layout compute(check::TypeRef type) const;

  const check::Program* program_;
  DataModel model_;
  mutable std::unordered_map<check::TypeRef, Layout> known_;
  mutable std::unordered_map<check::TypeRef, bool> holds_cells_;
};

}  // namespace gai::lower
