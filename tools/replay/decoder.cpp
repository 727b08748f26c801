#include "tools/replay/decoder.h"

#include <string>

#include "runtime/snapshot/image.h"
#include "runtime/values/visit.h"
#include "runtime/values/weight.h"
#include "tools/replay/cell_map.h"

namespace gai::replay {

namespace kind = runtime::kind;

std::span<const uint8_t> Decoder::take(uint64_t size) {
  expect_intact(size <= rest_.size(), "an entry ends too early");
  const std::span taken = rest_.first(size);
  rest_ = rest_.subspan(size);
  return taken;
}

bool Decoder::flag() {
  const auto value = fixed<uint8_t>();
  expect_intact(value <= 1, "a flag is neither 0 nor 1");
  return value != 0;
}

uint64_t Decoder::number(uint64_t most) {
  uint64_t value = 0;
  for (int shift = 0; shift < 64; shift += 7) {
    const auto byte = fixed<uint8_t>();
    value |= uint64_t{byte & 0x7FU} << shift;
    if (byte >= 0x80) continue;
    expect_intact(value <= most, "a number is out of range");
    return value;
  }
  throw Damage("a number is too long");
}

uint64_t Decoder::difference() {
  const uint64_t folded = number();
  return (folded >> 1) ^ (0 - (folded & 1));
}

std::string_view Decoder::bytes() {
  const std::span taken = sized();
  return {reinterpret_cast<const char*>(taken.data()), taken.size()};
}

std::string_view Decoder::text() {
  const std::string_view value = bytes();
  expect_intact(value.find('\0') == std::string_view::npos, "a text holds a NUL");
  return value;
}

// `value` starts as zeros.
struct Decoder::ValueVisitor {
  Decoder& in;
  const ValueSpace& space;
  const abi::Type& type;
  void* value;
  int depth;

  void read(const abi::Type& part_type, void* part) const {
    expect_intact(depth < runtime::kDeepestWalk, "a value is nested too deeply");
    runtime::visit_kind(part_type, ValueVisitor{in, space, part_type, part, depth + 1});
  }
  void read_parts() const {
    for (const auto part : runtime::Parts(type, value)) read(part.type, part.value);
  }

  void operator()(kind::Leaf) const { runtime::copy_bytes(value, in.take(type.size).data(), type.size); }
  void operator()(kind::Cell) const { runtime::store(value, space.cells.cell_of(in.number()).id); }
  void operator()(kind::Interned) const {
    gai_string string{};
    if (gai_intern(space.world, std::string(in.text()).c_str(), &string) != GAI_OK) throw std::bad_alloc();
    runtime::store(value, string);
  }
  void operator()(kind::Struct) const {
    if (type.fields.size == 0) in.flag();
    read_parts();
  }
  void operator()(kind::Optional) const {
    if (!in.flag()) return;
    read(*type.element, value);
    if (type.element->kind != abi::Kind::Cell)
      runtime::store(runtime::offset_by(value, type.element->size), true);
  }
  void operator()(kind::Sequence) const {
    const uint64_t length = in.number(INT32_MAX);
    expect_intact(length <= in.rest_.size(), "a list counts more elements than it holds");
    if (length == 0) return;
    runtime::as_list(value) = {runtime::take_zeros(space.arena, (length * type.element->size) + 1),
                               static_cast<int32_t>(length), 0};
    read_parts();
  }
};

void* Decoder::value(const abi::Type& type, const ValueSpace& space) {
  void* value = runtime::take_zeros(space.arena, type.size + 1);
  runtime::visit_kind(type, ValueVisitor{*this, space, type, value, 0});
  return value;
}

}  // namespace gai::replay
