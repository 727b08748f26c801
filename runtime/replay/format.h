// What the writer and the reader of a replay agree on. docs/replay.md gives the format.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace gai::replay {

inline constexpr std::array<uint8_t, 8> kSignature = {'G', 'A', 'I', 'P', 'L', 'A', 'Y', 0};
// The version that this runtime writes. `gai replay` reads this one and every earlier one.
inline constexpr uint32_t kVersion = 1;

// A chunk is the size of its entries, the complement of that size, the entries and their CRC-32. The
// complement tells a damaged size from a file that ends within the chunk.
inline constexpr size_t kChunkHeaderSize = 8;
inline constexpr size_t kLargestChunk = size_t{1} << 30;

// A replay knows so many snapshots at once, which bounds the memory that playing it takes.
inline constexpr size_t kSnapshotSlots = 64;

// The numbers belong to the format.
enum class Entry : uint8_t {
  World = 0,
  Script = 1,
  Name = 2,
  Bindings = 3,
  Budgets = 4,
  Graph = 5,
  Save = 6,
  Results = 7,
  Start = 8,
  Step = 9,
  Hash = 10,
  Spawn = 11,
  Despawn = 12,
  Write = 13,
  WriteGlobal = 14,
  Send = 15,
  Answer = 16,
  Pause = 17,
  AddNode = 18,
  AddEdge = 19,
  RemoveEdge = 20,
  Block = 21,
  Unblock = 22,
  SetCost = 23,
  Snapshot = 24,
  Restore = 25,
  End = 26,
};

}  // namespace gai::replay
