// Sizes and offsets of values in memory, as runtime/abi/values.h lays them down.
#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "compiler/check/program.h"

namespace gai::lower {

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
  explicit Layouts(const check::Program& program) : program_(&program) {}

  const Layout& of(check::TypeRef type) const;
  // Of a struct that has these fields.
  Layout record(std::span<const check::TypeRef> fields) const;
  // Of one entry of a map.
  Layout entry(check::TypeRef map) const;
  bool holds_cells(check::TypeRef type) const;

 private:
  Layout compute(check::TypeRef type) const;

  const check::Program* program_;
  mutable std::unordered_map<check::TypeRef, Layout> known_;
  mutable std::unordered_map<check::TypeRef, bool> holds_cells_;
};

}  // namespace gai::lower
