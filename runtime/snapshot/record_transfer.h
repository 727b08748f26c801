// Converts the bindings and the locals of what a brain runs. Unlike a var, one that does not fit is no reason
// to refuse a migration: the option ends instead.
#pragma once

#include <optional>

#include "runtime/brain/pool_vector.h"
#include "runtime/snapshot/converter.h"
#include "runtime/snapshot/image.h"

namespace gai::runtime {

class RecordTransfer {
 public:
  RecordTransfer(const Image& image, State& state, Converter& converter, const char* cell_type)
      : image_(image), state_(state), converter_(converter), subject_(cell_type) {}

  // Each gives null or nothing if there is no conversion, or if the value does not fit. A converted value is
  // valid until the next call.
  const void* convert(const Conversion* conversion, const void* old);
  const void* convert_record(const Conversion* conversion, const void* old);
  std::optional<uint32_t> move_record(const Conversion* conversion, const void* old, Records& records);

  bool is_of_dropped_type(abi::Ref cell) const;

 private:
  const Image& image_;
  State& state_;
  Converter& converter_;
  const QualifiedName subject_;
};

}  // namespace gai::runtime
