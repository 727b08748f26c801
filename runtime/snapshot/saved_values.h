// Writes and reads script values in a save, part by part, without padding or addresses. A string's text is
// written where it is first used, and only its number after that, so the bytes do not depend on what else the
// world has interned.
#pragma once

#include "runtime/abi/context.h"
#include "runtime/snapshot/bytes.h"
#include "runtime/values/arena.h"
#include "runtime/values/symbols.h"

namespace gai::runtime {

class ValueWriter {
 public:
  ValueWriter(ByteWriter& out, const Symbols& symbols, std::pmr::memory_resource& memory)
      : out_(out), symbols_(symbols), numbers_(symbols.size(), 0, &memory) {}

  void write(const abi::Type& type, const void* value, int depth = 0);

  void write_symbol(abi::Symbol symbol);

 private:
  struct Visitor;

  ByteWriter& out_;
  const Symbols& symbols_;
  std::pmr::vector<uint32_t> numbers_;  // by symbol; 0 until it is written
  uint32_t texts_ = 1;                  // the first is the empty one
};

// Accepts only values that a running world could hold. The types that it is given must be SavedTypes.
class ValueReader {
 public:
  // A slot that holds no cell has a negative row.
  ValueReader(ByteReader& in, Symbols& symbols, std::span<const abi::Slot> slots, Arena& arena)
      : in_(in), symbols_(symbols), slots_(slots), arena_(arena), texts_(1, 0, &arena) {}

  // `value` starts as zeros.
  void read(const abi::Type& type, void* value, int depth = 0);
  // Reads a reference, which must be none, a cell that is gone, or a cell of one of these types.
  abi::Ref read_ref(abi::Array<uint32_t> cell_types);

  abi::Ref read_any_ref();
  abi::Symbol read_symbol();

 private:
  struct Visitor;

  void read_optional(const abi::Type& type, void* value, int depth);
  abi::List read_list(const abi::Type& type, int depth);

  ByteReader& in_;
  Symbols& symbols_;
  std::span<const abi::Slot> slots_;
  Arena& arena_;
  std::pmr::vector<abi::Symbol> texts_;
};

}  // namespace gai::runtime
