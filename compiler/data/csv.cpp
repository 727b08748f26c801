#include "compiler/data/csv.h"

#include <algorithm>
#include <limits>

#include <csv.h>

#include "compiler/data/limits.h"

namespace gai::data {
namespace {

// libcsv tells no positions, so it is given one byte at a time. It calls back at the byte that ends a cell.
class RowReader {
 public:
  RowReader(const File& file, char separator, size_t lenient_rows)
      : file_(file), separator_(separator), lenient_rows_(lenient_rows) {
    start_parser();
  }
  ~RowReader() { csv_free(&parser_); }
  RowReader(const RowReader&) = delete;
  RowReader& operator=(const RowReader&) = delete;

  bool read(size_t most_rows, size_t most_cells) {
    for (; at_ <= file_.text.size() && rows.size() < most_rows; ++at_) {
      const bool is_at_end = at_ == file_.text.size();
      if (!begin_ && !is_at_end) look_for_cell();
      const bool is_sound = is_at_end
                                ? csv_fini(&parser_, end_cell, end_row, this) == 0
                                : csv_parse(&parser_, &file_.text[at_], 1, end_cell, end_row, this) == 1;
      if (!is_sound && !skip_line())
        return refuse_quote(is_at_end ? "is never closed" : "is closed before its cell ends");
      if (!within_limits(most_cells)) return false;
    }
    return true;
  }

  std::vector<Row> rows;

 private:
  void start_parser() {
    csv_init(&parser_, 0);
    csv_set_delim(&parser_, static_cast<unsigned char>(separator_));
    csv_set_blk_size(&parser_, size_t{1} << 20);  // Its buffer grows by this much, not by a factor.
  }

  // Goes on after the line in which a bad quote opens, if that may be a title.
  bool skip_line() {
    if (rows.size() >= lenient_rows_ || ++skipped_lines_ > kMaxHeaderRow) return false;
    at_ = std::min(file_.text.find('\n', begin_.value_or(at_)), file_.text.size());
    begin_.reset();
    row_.clear();
    csv_free(&parser_);
    start_parser();
    return true;
  }

  // A quoted cell must be well formed, or it would swallow rows. Any other may hold a quote, as `6" nail`
  // does.
  void look_for_cell() {
    const char letter = file_.text[at_];
    if (letter == ' ' || letter == '\t' || letter == '\n' || letter == separator_) return;
    begin_ = at_;
    csv_set_opts(&parser_, letter == '"' ? CSV_STRICT | CSV_STRICT_FINI : 0);
  }

  static void end_cell(void* bytes, size_t size, void* reader) {
    static_cast<RowReader*>(reader)->add_cell({static_cast<const char*>(bytes), size});
  }

  void add_cell(std::string_view content) {
    const std::string_view text = trimmed(content);
    const size_t begin = begin_.value_or(at_);
    std::string_view written = file_.text.substr(begin, at_ - begin);
    if (text.find('"') == std::string_view::npos) written = written.substr(written.find(text), text.size());
    row_.push_back({std::string(text), file_.span_of(written)});
    begin_.reset();
  }

  static void end_row(int /*terminator*/, void* reader) { static_cast<RowReader*>(reader)->add_row(); }

  void add_row() {
    if (std::ranges::any_of(row_, [](const Text& cell) { return !cell.text.empty(); })) {
      cells_ += row_.size();
      rows.push_back(std::move(row_));
    }
    row_.clear();
  }

  bool within_limits(size_t most_cells) const {
    if (row_.size() > kMaxColumns) {
      file_.report(diag::TooMuchData, file_.span(at_, at_), "a table", kMaxColumns, "columns");
    } else if (cells_ > most_cells) {
      file_.report(diag::TooMuchData, span_of(rows.back()), "this file", most_cells, "cells");
    }
    return row_.size() <= kMaxColumns && cells_ <= most_cells;
  }

  bool refuse_quote(std::string_view why) const {
    const size_t begin = begin_.value_or(0);
    file_.report(diag::BadQuote, file_.span(begin, begin + 1), why)
        .hint("inside a quoted cell, write each quote twice");
    return false;
  }

  const File& file_;
  char separator_;
  size_t lenient_rows_;
  size_t skipped_lines_ = 0;
  csv_parser parser_{};
  size_t at_ = 0;
  std::optional<size_t> begin_;  // of the cell that is being read
  Row row_;
  size_t cells_ = 0;
};

}  // namespace

std::optional<std::vector<Row>> read_rows(const File& file, char separator, size_t most_cells,
                                          size_t lenient_rows) {
  RowReader reader(file, separator, lenient_rows);
  if (!reader.read(std::numeric_limits<size_t>::max(), most_cells)) return std::nullopt;
  return std::move(reader.rows);
}

std::vector<Row> peek_rows(const File& file, char separator, size_t count) {
  source::Diagnostics ignored;
  const File quiet{file.id, file.text, ignored};
  RowReader reader(quiet, separator, count);
  reader.read(count, kMaxValues);
  return std::move(reader.rows);
}

}  // namespace gai::data
