// What a trace is made of. Time is counted in frames, one for each iteration and one for the end.
//
// A subject, such as a cell or a graph, has tracks. A track holds one 32-bit word, or one list of words, over
// time, and takes room only when that changes. Whatever is larger than a word is a blob: a text or a tuple of
// words, stored once and known by its number. Tracks lie one after another, so a reader decodes only those
// that it shows. runtime/inspector/page/recording.js is the reader.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <deque>
#include <memory_resource>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "runtime/values/arena.h"

namespace gai::runtime::trace {

using Word = uint32_t;
using Words = std::pmr::vector<Word>;
using Blob = Word;  // 0 is the empty text, and the empty tuple

// Scores are only displayed, so they are rounded to five digits, which saves a byte for each change.
inline Word rounded(float number) {
  constexpr int kDroppedBits = 7;
  const Word half = std::isfinite(number) ? 1U << (kDroppedBits - 1) : 0;
  return (std::bit_cast<Word>(number) + half) >> kDroppedBits;
}

// Thrown when the recording has no more room.
struct RecordingFull {};

// One word over time. Its value is 0 until it is set.
struct Track {
  explicit Track(std::pmr::memory_resource* memory) : bytes(memory) {}

  std::pmr::vector<uint8_t> bytes;
  int32_t frame = -1;        // of its latest entry
  uint32_t size_before = 0;  // of `bytes`, before that entry
  Word value = 0;
  Word slope = 0;  // its latest change, which the next frame's is likely to repeat
  // What these three were before that entry, so that it can be replaced while its frame is open
  int32_t frame_before = -1;
  Word value_before = 0;
  Word slope_before = 0;
};

struct ListTrack : Track {
  explicit ListTrack(std::pmr::memory_resource* memory) : Track(memory), words(memory) {}

  Words words;
};

enum class SubjectKind : uint8_t { Clock, Globals, Graph, Profile, Cell };

struct Subject {
  SubjectKind kind;
  Blob name;
  Blob layout;  // what its tracks mean, unless its kind tells
  Word serial;  // of a cell
  int32_t first_frame;
  int32_t last_frame;
  std::pmr::vector<Track> tracks;
  std::pmr::vector<ListTrack> lists;
};

// Receives the bytes of a recording, piece by piece.
class Sink {
 public:
  virtual void write(std::span<const uint8_t> bytes) = 0;

 protected:
  ~Sink() = default;
};

class Recording {
 public:
  // `write` gives at most `room` bytes.
  Recording(std::pmr::memory_resource& memory, size_t room);

  std::pmr::memory_resource& memory() const { return memory_; }
  int32_t frame() const { return frame_; }
  size_t size() const { return whole_.bytes; }
  size_t room() const { return room_; }

  // These add to the frame that is open. The last value that a track gets in it counts.
  Blob text(std::string_view text);
  Blob tuple(std::span<const Word> words);
  Blob tuple(std::initializer_list<Word> words) { return tuple(std::span(words)); }
  Subject& add_subject(SubjectKind kind, Blob name, Blob layout, size_t tracks, size_t lists = 0);
  void set(Track& track, Word value) {
    if (value != track.value) append(track, value);
  }
  void set(ListTrack& track, std::span<const Word> words);

  std::string_view bytes_of(Blob blob) const { return blobs_[blob]; }

  // Only closed frames are written, so a recording stays valid whatever interrupts the next one.
  void close_frame();
  void write(Sink& sink, std::span<const Word> header) const;
  // Also writes the open frame, which stays open. Its subjects must then be captured again.
  void write_with_open_frame(Sink& sink, std::span<const Word> header);

 private:
  struct Extent {
    size_t bytes = 0;
    size_t blobs = 1;
    size_t subjects = 0;
  };

  void charge(size_t bytes);
  Word begin_entry(Track& track);
  void append(Track& track, Word value);
  void retract(Track& track);
  void write_track(Sink& sink, const Track& track) const;

  std::pmr::memory_resource& memory_;
  size_t room_;
  size_t used_;
  int32_t frame_ = 0;
  Extent whole_;
  Arena blob_bytes_;
  std::pmr::deque<std::string_view> blobs_;
  std::pmr::unordered_map<std::string_view, Blob> blob_numbers_;
  std::pmr::deque<Subject> subjects_;
  std::pmr::vector<uint8_t> encoded_;
};

}  // namespace gai::runtime::trace
