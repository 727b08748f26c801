#include "runtime/replay/encoder.h"

#include <algorithm>

#include "runtime/api/errors.h"
#include "runtime/replay/format.h"
#include "runtime/values/visit.h"

namespace gai::replay {
namespace {

namespace kind = runtime::kind;

struct ValueEncoder {
  Encoder& out;
  const abi::Type& type;
  const void* value;
  const runtime::Names& names;

  void write_parts() const {
    for (const auto part : runtime::Parts(type, value)) out.value(part.type, part.value, names);
  }

  void operator()(kind::Leaf) const { out.raw(value, type.size); }
  void operator()(kind::Interned) const { out.text(names.text_of(runtime::load<abi::Symbol>(value))); }
  void operator()(kind::Cell) const { out.number(names.identify(runtime::load<abi::Ref>(value)).serial); }
  // Every value takes a byte, so a reader can check a list's length against the bytes that are left.
  void operator()(kind::Struct) const { type.fields.size == 0 ? out.flag(false) : write_parts(); }
  void operator()(kind::Optional) const {
    out.flag(runtime::is_present(type, value));
    write_parts();
  }
  void operator()(kind::Sequence) const {
    out.number(runtime::as_list(value).length);
    write_parts();
  }
};

}  // namespace

void Encoder::value(const abi::Type& type, const void* value, const runtime::Names& names) {
  runtime::visit_kind(type, ValueEncoder{*this, type, value, names});
}

void Encoder::grow(size_t more) {
  if (more > kLargestChunk - size_) api::refuse(GAI_ERROR_LIMIT, "one of its frames would pass 1 GiB");
  room_.resize(std::min(std::max(size_ + more, 2 * room_.size()), kLargestChunk));
}

// One byte was left for the size, which is enough for most entries.
void Encoder::put_size_before(size_t begin) {
  const size_t length = size_ - begin;
  if (length < kMoreFollows) {
    room_[begin - 1] = static_cast<uint8_t>(length);
    return;
  }
  const size_t more = (static_cast<size_t>(std::bit_width(length)) - 1) / 7;
  extend(more);
  std::memmove(&room_[begin + more], &room_[begin], length);
  size_ = begin - 1;
  number(length);
  size_ += length;
}

}  // namespace gai::replay
