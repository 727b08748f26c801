// Splits CSV and its kin into rows of cells, by way of libcsv.
#pragma once

#include <optional>
#include <vector>

#include "compiler/data/text.h"

namespace gai::data {

// Its cells are trimmed, and at least one is not empty.
using Row = std::vector<Text>;

// All rows but the empty ones. Nothing after an error.
std::optional<std::vector<Row>> read_rows(const File& file, char separator, size_t most_cells);
// The first `count` of them, or those before an error, which is not reported.
std::vector<Row> peek_rows(const File& file, char separator, size_t count);

inline Span span_of(const Row& row) { return join(row.front().span, row.back().span); }

}  // namespace gai::data
