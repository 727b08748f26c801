// Splits CSV and its kin into rows of cells, by way of libcsv.
#pragma once

#include <optional>
#include <vector>

#include "compiler/data/text.h"

namespace gai::data {

// Its cells are trimmed, and at least one is not empty.
using Row = std::vector<Text>;

// All rows but the empty ones. Nothing after an error. Until it has `lenient_rows`, a line with a bad quote
// is left out, since a title is free text.
std::optional<std::vector<Row>> read_rows(const File& file, char separator, size_t most_cells,
                                          size_t lenient_rows = 0);
// The first `count` of them, read leniently, or those before an error, which is not reported.
std::vector<Row> peek_rows(const File& file, char separator, size_t count);

inline Span span_of(const Row& row) { return join(row.front().span, row.back().span); }

}  // namespace gai::data
