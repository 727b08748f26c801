#include "runtime/values/symbols.h"

#include <algorithm>
#include <bit>

namespace gai::runtime {

Symbols::Symbols(std::pmr::memory_resource& memory) : storage_(memory), by_text_(&memory) { intern(""); }

abi::Symbol Symbols::intern(std::string_view text) {
  const std::scoped_lock lock(mutex_);
  if (const auto found = by_text_.find(text); found != by_text_.end()) return found->second;

  const abi::Symbol symbol = size();
  const uint32_t first = std::bit_floor(symbol);
  std::string_view*& page = pages_[std::bit_width(symbol)];
  if (page == nullptr) page = storage_.take_array<std::string_view>(std::max(first, 1U));
  page[symbol - first] = storage_.copy_text(text);
  by_text_.emplace(page[symbol - first], symbol);
  size_.store(symbol + 1, std::memory_order_release);
  return symbol;
}

std::optional<abi::Symbol> Symbols::find(std::string_view text) {
  const std::scoped_lock lock(mutex_);
  const auto found = by_text_.find(text);
  return found != by_text_.end() ? std::optional(found->second) : std::nullopt;
}

std::string_view Symbols::text_of(abi::Symbol symbol) const {
  return pages_[std::bit_width(symbol)][symbol - std::bit_floor(symbol)];
}

bool Symbols::matches(abi::Symbol tag, abi::Symbol wanted) const {
  if (tag == wanted) return true;
  const std::string_view text = text_of(tag);
  const std::string_view prefix = text_of(wanted);
  return text.size() > prefix.size() && text[prefix.size()] == '.' && text.starts_with(prefix);
}

}  // namespace gai::runtime
