// The envelope is what surrounds a save's contents: a signature, the format version, the length and a
// checksum. It is the same in every version, so any release can tell a newer save from a damaged one.
#pragma once

#include "runtime/snapshot/bytes.h"

namespace gai::runtime {

inline constexpr size_t kSaveHeaderSize = 20;

// The CRC-32 of zip and PNG, so that any tool can check a save.
uint32_t crc32(std::span<const uint8_t> bytes);

// Replaces `bytes` with a header, after which the caller writes the contents and then calls `seal`.
void begin_envelope(Bytes& bytes);
// Sets the header's length and appends the checksum.
void seal(Bytes& bytes);

// The size of the whole save, read from its header. `start` needs only the first `kSaveHeaderSize` bytes.
uint64_t announced_size(std::span<const uint8_t> start);

struct SaveContents {
  std::span<const uint8_t> bytes;
  uint32_t version;
};

// Rejects what is not a whole save of a known version, as `announced_size` does.
SaveContents open_envelope(std::span<const uint8_t> save);

}  // namespace gai::runtime
