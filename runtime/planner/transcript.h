// Everything that a search has read from the world, in the order in which it read it. A search that spans
// iterations is a pure function of its transcript. The transcript is therefore world state, which is hashed
// and saved, while the search's own memory is a cache that a replay can rebuild.
#pragma once

#include "runtime/abi/context.h"
#include "runtime/planner/words.h"
#include "runtime/values/arena.h"
#include "runtime/values/hash.h"

namespace gai::runtime {

struct Transcript {
  // Cells and symbols have other numbers in another world, so a save must know where they are.
  enum class Kind : uint8_t { Plain, Cell, Symbol };

  explicit Transcript(std::pmr::memory_resource& memory) : words(&memory), kinds(&memory) {}

  void clear();
  void add(uint64_t word, Kind kind = Kind::Plain);
  // A reference to a cell that is gone is written as none.
  void add_value(const abi::Type& type, const void* value, const abi::Slot* slots, int depth = 0);

  // If so it cannot be replayed, as clauses would no longer see what they saw.
  bool mentions_gone_cell(const abi::Slot* slots) const;
  void add_to(Hasher& hasher, const Names& names) const;

  friend bool operator==(const Transcript&, const Transcript&) = default;

  planning::Words words;
  planning::Vector<Kind> kinds;
};

namespace planning {

inline bool is_alive(const abi::Slot* slots, abi::Ref cell) {
  return cell != 0 && slots[static_cast<uint32_t>(cell)].generation == cell >> 32;
}

// A transcript may come from a damaged save. What does not fit reads as zero, which is valid for every type.
class TranscriptReader {
 public:
  TranscriptReader() = default;
  explicit TranscriptReader(const Transcript& transcript) : transcript_(&transcript) {}

  size_t words_left() const { return transcript_->words.size() - position_; }
  void skip_to_end() { position_ = transcript_->words.size(); }
  bool is_broken() const { return is_broken_; }

  uint64_t next(Transcript::Kind kind = Transcript::Kind::Plain);
  uint64_t next_below(uint64_t bound);
  // `value` is all zeros. Its lists are put in `arena`.
  void read_value(const abi::Type& type, void* value, const abi::Slot* slots, Arena& arena);

 private:
  void read_part(const abi::Type& type, void* value, const abi::Slot* slots, Arena& arena, int depth);
  abi::Ref read_cell(const abi::Type& type, const abi::Slot* slots);

  const Transcript* transcript_ = nullptr;
  size_t position_ = 0;
  bool is_broken_ = false;
};

}  // namespace planning
}  // namespace gai::runtime
