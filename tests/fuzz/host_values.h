// Turns a fuzzer's bytes into the choices of a careless host, and into the values that it passes.
#pragma once

#include <cstdint>
#include <deque>
#include <string_view>
#include <vector>

#include "gai/gai.h"

namespace gai::fuzz {

// Gives zeros once the bytes are used up.
class Choices {
 public:
  explicit Choices(std::string_view bytes) : bytes_(bytes) {}

  bool are_left() const { return !bytes_.empty(); }
  uint32_t below(size_t bound);  // at most 256
  bool flag() { return below(2) == 1; }
  bool rarely() { return below(16) == 15; }
  template <typename Items>
  auto one_of(const Items& items) {
    return items[below(std::size(items))];
  }
  int32_t integer();
  float number();

 private:
  std::string_view bytes_;
};

// Mostly valid, but also with stale cells, unknown strings and cases, and bad flags and lengths. Every
// pointer is null or good, as no API can check that. They last as long as this does.
class HostValues {
 public:
  // `cells` are all that the host has ever seen.
  HostValues(Choices& choices, const std::vector<gai_cell>& cells) : choices_(choices), cells_(cells) {}

  gai_cell cell();
  // Room for `count` values, in a block of just their size.
  void* zeros(const gai_type& type, size_t count = 1);
  void* make(const gai_type& type, size_t count = 1);

 private:
  void fill(const gai_type& type, char* value);
  gai_list list_of(const gai_type& element);

  Choices& choices_;
  const std::vector<gai_cell>& cells_;
  std::deque<std::vector<char>> blocks_;
};

}  // namespace gai::fuzz
