// Keeps the texts and lists of an Explanation. Each is built in working memory, and then copied to the
// explanation's arena.
#pragma once

#include <memory>
#include <memory_resource>
#include <span>
#include <string>
#include <vector>

#include "runtime/values/arena.h"
#include "runtime/values/text.h"
#include "runtime/world/state.h"

namespace gai::runtime {

class ReportStore {
 public:
  ReportStore(Arena& storage, std::pmr::memory_resource& working) : text(&working), storage_(storage) {}

  template <typename T>
  std::pmr::vector<T> new_list() const {
    return std::pmr::vector<T>(text.get_allocator().resource());
  }

  template <typename T>
  std::span<const T> keep(std::span<const T> items) {
    T* copy = storage_.take_array<T>(items.size());
    std::uninitialized_copy(items.begin(), items.end(), copy);
    return {copy, items.size()};
  }

  // Keeps `text`, and empties it for the next.
  std::string_view keep_text() {
    const std::string_view kept = storage_.copy_text(text);
    text.clear();
    return kept;
  }

  std::string_view keep_name(const State& state, abi::Ref cell) {
    append_cell(text, state.identify(cell));
    return keep_text();
  }

  std::pmr::string text;  // the one that is being built

 private:
  Arena& storage_;
};

}  // namespace gai::runtime
