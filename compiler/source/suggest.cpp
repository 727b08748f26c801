// Finds the name that a misspelling was meant to be.
#include <algorithm>
#include <numeric>

#include "compiler/source/diagnostics.h"

namespace gai::source {
namespace {

/// Comparing takes the product of the lengths, and nobody types a longer name by hand.
constexpr std::size_t kLongestCompared = 64;

std::string folded(std::string_view name) {
  std::string result(name);
  for (char& letter : result) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return result;
}

/// How many letters must be added, dropped, changed or swapped with their neighbour.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  std::vector<std::size_t> above = row;
  std::vector<std::size_t> two_above = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::optional<std::string> nearest_name(std::string_view name, std::span<const std::string> candidates) {
  if (name.size() > kLongestCompared) return std::nullopt;
  const std::string wanted = folded(name);
  std::optional<std::string> nearest;
  std::size_t to_beat = (name.size() / 3) + 1;  // One slip in three letters; case is free.
  for (const std::string& candidate : candidates) {
    if (candidate == name || candidate.size() >= name.size() + to_beat) continue;
    const std::size_t distance = edit_distance(wanted, folded(candidate));
    if (distance < to_beat) {
      to_beat = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

}  // namespace gai::source
