// An Image as bytes that every platform and every later release reads. docs/saves.md gives the format.
#pragma once

#include "runtime/snapshot/bytes.h"
#include "runtime/snapshot/image.h"
#include "runtime/values/symbols.h"

namespace gai::runtime {

// Replaces `bytes`.
void write_save(const Image& image, const Symbols& symbols, Bytes& bytes);

// Throws a Rejection unless the bytes are a save in which everything fits together. Its time and memory are
// in proportion to their number. The Image lies in `arena`.
Image read_save(std::span<const uint8_t> bytes, Symbols& symbols, Arena& arena);

}  // namespace gai::runtime
