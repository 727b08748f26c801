// Turns the names, places and values of one State into blobs.
#pragma once

#include <string>

#include "runtime/trace/recording.h"
#include "runtime/world/state.h"

namespace gai::runtime::trace {

// The host's way to the text of a script's files.
struct Sources {
  const char* (*read)(void* user, const char* file) = nullptr;
  void* user = nullptr;
};

class Scribe {
 public:
  Scribe(Recording& target, State& world, const Sources& sources);

  // A tuple of the file's name, its text, and the line.
  Blob site(uint32_t index);
  // As a script would write it, and cut short if it is long.
  Blob value(const abi::Type& type, const void* value);
  Blob cell(abi::Ref cell);
  // As in `strike(target: Guard#2)`.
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
