// Converts between an Image and a save: bytes that every platform and every later release can read. A save
// carries its own schema, so it can be read without the script that wrote it. docs/saves.md gives the format.
#pragma once

#include "runtime/snapshot/bytes.h"
#include "runtime/snapshot/image.h"
#include "runtime/values/symbols.h"

namespace gai::runtime {

// Overwrites `bytes` with the save.
void write_save(const Image& image, const Symbols& symbols, Bytes& bytes);

// Throws a Rejection unless the bytes are a consistent save. Time and memory are in proportion to the save's
// size. The Image is allocated in `arena`.
Image read_save(std::span<const uint8_t> bytes, Symbols& symbols, Arena& arena);

}  // namespace gai::runtime
