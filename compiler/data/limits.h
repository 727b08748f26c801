// Bounds on data files, set far above real use. docs/guarantees.md lists them.
#pragma once

#include <cstddef>

namespace gai::data {

// Of a table or a JSON file, as UTF-8.
inline constexpr size_t kMaxDataBytes = size_t{16} << 20;
// The cells of a table, the values of a JSON file, and the values that either becomes with its defaults.
inline constexpr size_t kMaxValues = 1'000'000;
// As many as a spreadsheet can have.
inline constexpr size_t kMaxColumns = 16'384;
// The header is looked for among so many rows that are not empty.
inline constexpr size_t kMaxHeaderRow = 100;
inline constexpr size_t kMaxJsonDepth = 64;
// Of one layer.
inline constexpr size_t kMaxTiles = size_t{1} << 20;
// The JSON values or XML elements of a level file, with all its layers.
inline constexpr size_t kMaxLevelValues = 5'000'000;

}  // namespace gai::data
