// Finds the table in a file that a spreadsheet has saved. The names of the wanted fields tell which character
// separates the cells and which row is the header, so neither is guessed from the look of the data.
#pragma once

#include "compiler/data/csv.h"

namespace gai::data {

struct Table {
  char separator = ',';
  Row header;
  std::vector<Row> rows;  // those below the header, each as wide as it
};

// `record` is the name of the struct that has the fields. Nothing after an error.
std::optional<Table> read_table(const File& file, const Names& fields, std::string_view record);

}  // namespace gai::data
