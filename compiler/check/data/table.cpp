// `load_table`: each row becomes a struct, in a list or under the key in its first column.
#include "compiler/data/table.h"

#include <algorithm>
#include <set>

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
    if (key_) learn_from_column(*key_, type_->key);
    for (size_t i = 0; i < fields_.size(); ++i) {
      if (columns_[i]) learn_from_column(*columns_[i], without_optional(reader_.type_of(fields_[i])));
    }
  }

  void learn_from_column(size_t column, TypeRef type) {
    const bool is_single = is_number(type) || type->is(TypeKind::Instant);
    const bool is_collection = type->is(TypeKind::List) || type->is(TypeKind::Map);
    const bool has_several = dimensions_of(type) != 0 || (is_collection && is_number(type->element));
    for (const data::Row& row : table_.rows) {
      const std::string& cell = row[column].text;
      if (is_single) reader_.notation.learn_from(cell);
      if (has_several) learn_from_elements(cell);
      if (is_single && !cell.empty() && cell.find_first_of(".,") == std::string::npos)
        unpadded_.insert(column);
    }
  }

  // Only their points count, since a comma may be meant to part elements.
  void learn_from_elements(std::string_view cell) {
    for (size_t begin = 0; begin < cell.size();) {
      const size_t end = std::min(cell.find_first_of("|:()[] ", begin), cell.size());
      std::string_view element = cell.substr(begin, end - begin);
      if (element.ends_with(',')) element.remove_suffix(1);
      if (element.find(',') == std::string_view::npos) reader_.notation.learn_from(element);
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
    reader_.notation.is_unpadded = unpadded_.contains(*key_);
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
        reader_.notation.is_unpadded = unpadded_.contains(*columns_[i]);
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
  std::set<size_t> unpadded_;  // columns, as in data::Notation
};

}  // namespace

ExprRef read_table_as(DataReader& reader, TypeRef type) {
  const std::optional<data::Table> table = data::read_table(
      reader.file, reader.field_names(type->element->struct_id()), reader.cx.name_of(type->element));
  return table ? TableReader(reader, *table, type).read() : reader.error();
}

}  // namespace gai::check
