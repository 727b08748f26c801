// Gathers a replay's entries, and hands them to its file or to the host in chunks that each have a checksum.
// A chunk leaves the process at once, so a crash loses only the one that was being gathered.
#pragma once

#include <optional>

#include "gai/replay.h"
#include "runtime/api/files.h"
#include "runtime/replay/encoder.h"
#include "runtime/replay/format.h"

namespace gai::replay {

// A failure throws a Refusal.
class ChunkWriter {
 public:
  // Writes the file's header. `path` is null if `def` has `write`.
  ChunkWriter(const char* path, const gai_replay_def& def, std::pmr::memory_resource& memory);

  // Adds an entry whose contents are what `write(Encoder&)` appends.
  template <typename Write>
  void add(Entry kind, const Write& write) {
    out_.fixed(kind);
    out_.sized([&] { write(out_); });
    // A game that is paused may go on writing without a step.
    if (out_.size() >= kLongChunk) flush();
  }
  void flush();
  // Drops what has not been flushed, writes the last entry if it can, and closes the file.
  void close(const char* problem);

  uint64_t bytes_written() const { return written_; }

 private:
  static constexpr size_t kLongChunk = size_t{1} << 20;

  void begin_chunk();
  void deliver(std::span<const uint8_t> bytes);

  gai_replay_def def_;
  std::optional<api::OutputFile> file_;
  Encoder out_;
  uint64_t written_ = 0;
  bool has_failed_ = false;  // a part of a chunk may have been written
};

}  // namespace gai::replay
