// `load_table`: each row becomes a struct, in a list or under the key in its first column.
#include "compiler/data/table.h"

#include <algorithm>

#include "compiler/check/data/reader.h"
#include "compiler/check/typing/conversions.h"
#include "compiler/check/wording.h"

namespace gai::check {
namespace {

class TableReader {
 public:
  TableReader(DataReader& reader, const data::Table& table, TypeRef type)
      : reader_(reader),
        table_(table),
        type_(type),
        fields_(reader.cx.struct_fields[type->element->struct_id()]) {}

  ExprRef read() {
    if (!match_columns()) return reader_.error();
    learn_notation();
    std::vector<ExprRef> items;
    std::vector<data::Text> keys;
    for (const data::Row& row : table_.rows) {
      if (reader_.has_given_up()) return reader_.error();
      if (!is_used(row)) continue;
      if (key_) items.push_back(read_key(keys.emplace_back(row[*key_])));
      items.push_back(read_row(row));
    }
    return key_ ? reader_.make_map(type_, std::move(items), keys)
                : reader_.make_list(type_, std::move(items));
  }

 private:
  bool match_columns() {
    if (type_->is(TypeKind::Map) && !find_key_column()) return false;
    auto givers = reader_.match_fields(type_->element->struct_id(), table_.header, "column", key_);
    if (!givers) return false;
    columns_ = std::move(*givers);
    bool are_enough = true;
    for (size_t i = 0; i < fields_.size(); ++i) {
      if (!columns_[i]) are_enough &= !failed(fill_column(fields_[i]));
    }
    return are_enough;
  }

  // Empty columns may stand before it.
  bool find_key_column() {
    const auto is_filled = [](const data::Text& cell) { return !cell.text.empty(); };
    const auto first_filled = [&](const data::Row& row) {
      return static_cast<size_t>(std::ranges::find_if(row, is_filled) - row.begin());
    };
    key_ = first_filled(table_.header);
    const auto stray =
        std::ranges::find_if(table_.rows, [&](const data::Row& row) { return first_filled(row) < *key_; });
    if (stray == table_.rows.end()) return true;
    reader_.cx.report(data::diag::MissingKey, table_.header[first_filled(*stray)].span, "it has no heading")
        .hint("give it one, or delete the column if it only numbers the rows");
    return false;
  }

  void learn_notation() {
    reader_.notation.separator = table_.separator;
    for (size_t i = 0; i < fields_.size(); ++i) {
      if (!columns_[i]) continue;
      const TypeRef type = without_optional(reader_.type_of(fields_[i]));
      for (const data::Row& row : table_.rows) learn_from(row[*columns_[i]].text, type);
    }
  }

  // A list counts only if it has no commas, since those may be meant to part elements.
  void learn_from(std::string_view cell, TypeRef type) {
    if (is_number(type) || type->is(TypeKind::Instant))
      return reader_.notation.learn_from(cell, type->is(TypeKind::Int));
    const bool is_list = type->is(TypeKind::List) && is_number(type->element);
    if ((!is_list && dimensions_of(type) == 0) || cell.find(',') != std::string_view::npos) return;
    for (size_t begin = 0; begin < cell.size();) {
      const size_t end = std::min(cell.find('|', begin), cell.size());
      learn_from(data::trimmed(cell.substr(begin, end - begin)),
                 is_list ? type->element : reader_.cx.float_type);
      begin = end + 1;
    }
  }

  // A map's row with no key, and text only in ignored columns, is a remark. In a list it may be a row of
  // defaults, and leaving it out would shift those after it.
  bool is_used(const data::Row& row) const {
    if (!key_) return true;
    const auto is_filled = [&](std::optional<size_t> column) { return column && !row[*column].text.empty(); };
    return is_filled(key_) || std::ranges::any_of(columns_, is_filled);
  }

  ExprRef read_key(const data::Text& cell) {
    if (!cell.text.empty()) return reader_.from_text(cell, type_->key, table_.header[*key_].text);
    reader_.cx.report(data::diag::MissingKey, cell.span, "this cell is empty");
    return reader_.error();
  }

  ExprRef fill_column(const Parameter& field) {
    return reader_.fill_gap(field, data::span_of(table_.header), "a column is missing");
  }

  ExprRef read_row(const data::Row& row) {
    std::vector<ExprRef> values;
    for (size_t i = 0; i < fields_.size(); ++i) {
      const Parameter& field = fields_[i];
      if (!columns_[i]) {
        values.push_back(fill_column(field));
      } else if (const data::Text& cell = row[*columns_[i]]; cell.text.empty()) {
        values.push_back(reader_.fill_gap(field, cell.span, "this cell is empty"));
      } else {
        values.push_back(reader_.from_text(cell, reader_.type_of(field), field.field.name));
      }
    }
    return reader_.make(Op::Construct, type_->element, std::move(values));
  }

  DataReader& reader_;
  const data::Table& table_;
  TypeRef type_;
  const Signature& fields_;
  DataReader::Givers columns_;
  std::optional<size_t> key_;
};

}  // namespace

ExprRef read_table_as(DataReader& reader, TypeRef type) {
  const std::optional<data::Table> table = data::read_table(
      reader.file, reader.field_names(type->element->struct_id()), reader.cx.name_of(type->element));
  return table ? TableReader(reader, *table, type).read() : reader.error();
}

}  // namespace gai::check
