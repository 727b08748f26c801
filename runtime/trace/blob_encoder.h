// Encodes the source sites, cells and values of one State as blobs of a recording, in the form in which the
// inspector shows them.
#pragma once

#include <string>

#include "runtime/trace/recording.h"
#include "runtime/world/state.h"

namespace gai::runtime::trace {

// The host's callback that gives the text of a script's file.
struct Sources {
  const char* (*read)(void* user, const char* file) = nullptr;
  void* user = nullptr;
};

class BlobEncoder {
 public:
  BlobEncoder(Recording& target, State& world, const Sources& sources);

  // A site, as a tuple of the file's name, its text, and the line.
  Blob site(uint32_t index);
  // A value as a script would write it, cut short if it is long.
  Blob value(const abi::Type& type, const void* value);
  Blob cell(abi::Ref cell);
  // As in `to ann, bob, cy and 4 more`.
  Blob cells(const char* preposition, std::span<const abi::Ref> refs);
  // What `print` makes of the fields of a Struct.
  Blob line(const abi::Type& type, const void* values);
  // A tuple of the coordinates in a list of points.
  Blob points(const abi::Type& type, const void* list);
  // An action or an option with its arguments, as in `strike(target: Guard#2)`.
  Blob call(const char* name, const abi::Type& type, const void* record, size_t fields = SIZE_MAX);

  Recording& recording;
  State& state;

 private:
  struct File {
    std::string_view name;
    Blob text;
  };

  Blob take_text();

  std::pmr::vector<File> files_;
  Words sites_;  // 0 until one is asked for
  std::pmr::string text_;
};

}  // namespace gai::runtime::trace
