// The table of types by which a save describes its values. It records each type's name and parts, but no
// layout. The reader works out sizes and offsets for itself, so a save does not depend on the platform that
// wrote it.
#pragma once

#include <unordered_map>

#include "runtime/abi/values.h"
#include "runtime/snapshot/bytes.h"
#include "runtime/values/arena.h"

namespace gai::runtime {

// How deep structs, optionals, lists and maps may nest in a save. This bounds the stack of every walk.
inline constexpr int kDeepestSavedValue = 512;

class TypeTableWriter {
 public:
  explicit TypeTableWriter(std::pmr::memory_resource& memory) : numbers_(&memory), types_(&memory) {}

  // A type's number in the table, to which it is added if it is new.
  uint32_t number_of(const abi::Type& type);
  // Writes the types that were added, and the types of their parts.
  void write(ByteWriter& out);

 private:
  void write_type(ByteWriter& out, const abi::Type& type);

  std::pmr::unordered_map<const abi::Type*, uint32_t> numbers_;
  std::pmr::vector<const abi::Type*> types_;
};

struct SavedType : abi::Type {
  uint64_t least_bytes;  // that a value takes in a save; never 0, nor less than a 16th of `size`
  int height;            // the nesting depth outside lists; 0 until the type is laid out
};

inline uint64_t least_bytes_of(const abi::Type& saved) {
  return static_cast<const SavedType&>(saved).least_bytes;
}

std::span<const SavedType> read_type_table(ByteReader& in, Arena& arena);

// Reads a number of declarations. It is limited, so that comparing two schemas stays quick.
uint32_t read_declaration_count(ByteReader& in);

// The length of a name is limited for the same reason.
void write_name(ByteWriter& out, std::string_view name);
const char* read_name(ByteReader& in, Arena& arena);
void write_names(ByteWriter& out, abi::Array<const char*> names);
abi::Array<const char*> read_names(ByteReader& in, Arena& arena);

// Version 1 has former names only for vars, globals and fields, and at most one of each.
abi::FormerNames read_former_names(ByteReader& in, Arena& arena);
abi::FormerNames read_former_names_of_value(ByteReader& in, Arena& arena);

template <typename T>
abi::Array<T> as_array(std::span<T> items) {
  return {items.data(), items.size()};
}

}  // namespace gai::runtime
