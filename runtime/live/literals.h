// Reads a value of a known type from text, in the form in which `print` shows it. The name of a struct, an
// enum or a point may be left out.
#pragma once

#include <deque>

#include "runtime/live/lookup.h"
#include "runtime/live/scanner.h"

namespace gai::live {

// The values that it gives last as long as it does.
class LiteralReader {
 public:
  LiteralReader(gai_world& world, Scanner& scanner) : world_(world), scanner_(scanner) {}

  const void* read(const abi::Type& type);
  // The fields of a Struct, by position or by name, up to and with `closer`. Those with defaults may be
  // missing.
  const void* read_arguments(const abi::Type& type, std::string_view closer);

 private:
  void* allocate(size_t size);
  void fill(const abi::Type& type, void* value);
  void fill_fields(const abi::Type& type, void* value, std::string_view closer);
  void fill_elements(const abi::Type& type, void* value);
  void fill_optional(const abi::Type& type, void* value);
  double read_whole_number(double largest);
  float read_float();
  int64_t read_instant();
  int32_t read_case(const abi::Type& type);
  abi::Ref read_cell();
  abi::Symbol intern(std::string_view text);

  gai_world& world_;
  Scanner& scanner_;
  std::deque<std::vector<uint64_t>> blocks_;
  int depth_ = 0;
};

}  // namespace gai::live
