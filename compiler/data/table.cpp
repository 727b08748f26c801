#include "compiler/data/table.h"

#include <algorithm>
#include <functional>
#include <set>
#include <span>
#include <tuple>

#include "compiler/data/limits.h"

namespace gai::data {
namespace {

struct HeaderPlace {
  char separator = ',';
  size_t row = 0;
};

bool is_filled(const Text& cell) { return !cell.text.empty(); }

// The row that `count_fields` rates highest. A lone cell is a title rather than a header, and after that the
// first wins a tie.
std::optional<HeaderPlace> find_header(const File& file, size_t rows_searched,
                                       const std::function<size_t(const Row&)>& count_fields) {
  std::optional<HeaderPlace> best;
  std::tuple<size_t, bool> best_rating{0, true};
  for (const char separator : {',', ';', '\t', '|'}) {
    const std::vector<Row> rows = peek_rows(file, separator, rows_searched);
    for (size_t index = 0; index < rows.size(); ++index) {
      const std::tuple rating{count_fields(rows[index]), std::ranges::count_if(rows[index], is_filled) > 1};
      if (rating <= best_rating) continue;
      best_rating = rating;
      best = HeaderPlace{separator, index};
    }
  }
  return best;
}

size_t count_named_fields(const Row& row, const Names& fields) {
  std::set<size_t> named;
  for (const Text& cell : row) {
    for (const size_t field : fields.find(cell.text)) named.insert(field);
  }
  return named.size();
}

size_t count_misspelt_fields(const Row& row, const Names& fields) {
  constexpr size_t kMostCompared = 32;
  const std::span cells = std::span(row).first(std::min(row.size(), kMostCompared));
  return static_cast<size_t>(std::ranges::count_if(fields.all(), [&](const std::string& name) {
    return std::ranges::any_of(cells, [&](const Text& cell) { return is_misspelling(cell.text, name); });
  }));
}

void report_no_header(const File& file, const Names& fields, std::string_view record) {
  const std::string_view text = trimmed(file.text);
  const std::string example = fields.all().empty() ? "" : ", such as " + shown(fields.all().front());
  file.report(diag::NoHeader, file.span_of(text.substr(0, text.find('\n'))), record)
      .hint("a table starts with a row of headings" + example + ", between commas, semicolons or tabs");
}

// As `2,5` would be, in a table whose separator is the comma.
bool may_have_split_number(const Row& row) {
  const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
  return std::ranges::adjacent_find(row, [&](const Text& left, const Text& right) {
           return is_filled(left) && is_filled(right) && is_digit(left.text.back()) &&
                  is_digit(right.text.front());
         }) != row.end();
}

// Empty cells may be left out at the end of a row, or added. But a row with no separator at all probably
// uses another, and a value past the last heading has probably been split. So may one in a row that is longer
// than the others, if its last field is empty.
bool fit_to_header(const File& file, const Row& header, Row& row, bool may_be_split) {
  const size_t width = header.size();
  while (row.size() > width && !is_filled(row.back()) && !may_be_split) row.pop_back();
  const bool is_unsplit = row.size() == 1 && std::ranges::count_if(header, is_filled) > 1;
  if (row.size() > width || is_unsplit) {
    file.report(diag::RaggedRow, row[is_unsplit ? 0 : width].span,
                is_unsplit ? "1 cell" : std::to_string(row.size()) + " cells", "the header", width)
        .label(span_of(header), "the header")
        .hint(is_unsplit ? "use the header's separator, and put remarks above the header or in a column"
                         : "put quotes round a cell that holds the separator");
    return false;
  }
  const uint32_t end = row.back().span.end;
  row.resize(width, {"", file.span(end, end)});
  return true;
}

// Sorted, so that they compare in any order.
std::vector<std::string> headings_in(const Row& row) {
  std::vector<std::string> headings;
  for (const Text& cell : row) {
    if (is_filled(cell)) headings.push_back(folded(cell.text));
  }
  std::ranges::sort(headings);
  return headings;
}

// Whether it has the header's words in the column of each field, and in two columns at least.
bool repeats_in_place(const Row& row, const Row& header, const Names& fields) {
  size_t same = 0;
  for (size_t column = 0; column < header.size(); ++column) {
    if (!is_filled(header[column])) continue;
    if (folded(row[column].text) == folded(header[column].text)) {
      ++same;
    } else if (!fields.find(header[column].text).empty()) {
      return false;
    }
  }
  return same > 1;
}

// Removes the rows that repeat the header, as when two sheets are pasted together. False after an error.
bool drop_repeated_headers(const File& file, Table& table, const Names& fields) {
  std::erase_if(table.rows, [&](const Row& row) { return repeats_in_place(row, table.header, fields); });
  const std::vector<std::string> headings = headings_in(table.header);
  const auto is_heading = [&](const Text& cell) {
    return !is_filled(cell) || std::ranges::binary_search(headings, folded(cell.text));
  };
  const auto repeats = [&](const Row& row) {
    // A column of words may well have its heading among them, and the case then tells the two apart.
    if (headings.size() == 1) return std::ranges::equal(row, table.header, {}, &Text::text, &Text::text);
    return std::ranges::all_of(row, is_heading) && headings_in(row) == headings;
  };
  const auto row = std::ranges::find_if(table.rows, repeats);
  if (row == table.rows.end()) return true;
  file.report(diag::RepeatedHeader, span_of(*row),
              headings.size() > 1 ? "but in another order" : "or is a value")
      .label(span_of(table.header), "the header")
      .hint(headings.size() > 1 ? "give all rows one order of columns, or make this a table of its own"
                                : "delete the row, or write the heading in another case");
  return false;
}

}  // namespace

std::optional<Table> read_table(const File& file, const Names& fields, std::string_view record) {
  constexpr size_t kRowsSearchedForSlips = 10;
  auto place =
      find_header(file, kMaxHeaderRow, [&](const Row& row) { return count_named_fields(row, fields); });
  if (!place) {
    place = find_header(file, kRowsSearchedForSlips,
                        [&](const Row& row) { return count_misspelt_fields(row, fields); });
  }
  if (!place) {
    report_no_header(file, fields, record);
    return std::nullopt;
  }
  std::optional<std::vector<Row>> rows = read_rows(file, place->separator, kMaxValues, place->row + 1);
  if (!rows) return std::nullopt;
  Table table{place->separator, std::move((*rows)[place->row]), {}};
  const std::span body = std::span(*rows).subspan(place->row + 1);
  const bool has_exact_row =
      std::ranges::any_of(body, [&](const Row& row) { return row.size() == table.header.size(); });
  for (Row& row : body) {
    if ((table.rows.size() + 2) * table.header.size() > kMaxValues) {
      file.report(diag::TooMuchData, span_of(row), "this file", kMaxValues, "cells");
      return std::nullopt;
    }
    const bool may_be_split = table.separator == ',' && has_exact_row && may_have_split_number(row);
    if (!fit_to_header(file, table.header, row, may_be_split)) return std::nullopt;
    table.rows.push_back(std::move(row));
  }
  if (!drop_repeated_headers(file, table, fields)) return std::nullopt;
  return table;
}

}  // namespace gai::data
