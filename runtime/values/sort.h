// A stable natural merge sort, whose spare memory the caller provides. It merges the sorted runs that it
// finds, so input made of a few such runs, like the effects of a few cell types, takes only a pass or two.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "runtime/abi/values.h"
#include "runtime/values/arena.h"

namespace gai::runtime {

// `spare` is at least as long as `items`.
template <typename T, typename Less>
void merge_sort(std::span<T> items, T* spare, Less less) {
  T* from = items.data();
  T* to = spare;
  while (!std::is_sorted(from, from + items.size(), less)) {
    T* const end = from + items.size();
    T* out = to;
    for (T* first = from; first != end;) {
      T* const middle = std::is_sorted_until(first, end, less);
      T* const last = std::is_sorted_until(middle, end, less);
      out = std::merge(first, middle, middle, last, out, less);
      first = last;
    }
    std::swap(from, to);
  }
  if (from != items.data()) std::copy_n(from, items.size(), items.data());
}

template <typename T, typename Less>
void merge_sort(std::pmr::vector<T>& items, std::pmr::vector<T>& spare, Less less) {
  if (std::is_sorted(items.begin(), items.end(), less)) return;
  if (spare.size() < items.size()) spare.resize(items.capacity());
  merge_sort(std::span<T>(items), spare.data(), less);
}

// Sorts a list in place. `keys` has an int, a float or an instant for each element. NaNs come last.
void sort_by_keys(const abi::List& list, size_t element_size, const void* keys, abi::Kind key_kind,
                  Arena& scratch);

}  // namespace gai::runtime
