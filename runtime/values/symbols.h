// The world's table of interned strings and tags. A value holds only a number from it, so `==` compares
// numbers. Any thread may intern while others read, because neither a text nor its entry ever moves.
#pragma once

#include <array>
#include <atomic>
#include <memory_resource>
#include <mutex>
#include <optional>
#include <string_view>
#include <unordered_map>

#include "runtime/abi/values.h"
#include "runtime/values/arena.h"

namespace gai::runtime {

class Symbols {
 public:
  explicit Symbols(std::pmr::memory_resource& memory);

  abi::Symbol intern(std::string_view text);
  std::optional<abi::Symbol> find(std::string_view text);  // without interning it
  std::string_view text_of(abi::Symbol symbol) const;      // followed by a NUL
  uint32_t size() const { return size_.load(std::memory_order_acquire); }

  // Whether `tag` is `wanted` or lies under it, as `a.b` does under `a`.
  bool matches(abi::Symbol tag, abi::Symbol wanted) const;

 private:
  std::mutex mutex_;
  Arena storage_;
  std::pmr::unordered_map<std::string_view, abi::Symbol> by_text_;
  std::array<std::string_view*, 33> pages_{};  // page n holds the symbols of n bits
  std::atomic<uint32_t> size_ = 0;
};

}  // namespace gai::runtime
