// Turns what a data file holds into literals of the type that the script asks for. Later stages see no
// difference from a literal in the script, and lay a long one out as constant data.
#pragma once

#include <span>

#include "compiler/check/context.h"
#include "compiler/data/numbers.h"
#include "compiler/data/tiles.h"

namespace gai::check {

// What tables and JSON share. A function that gives a node gives one of the error type after an error.
// `field` is the name that such an error gives for the value's place.
class DataReader {
 public:
  // For each field of a struct, the index of the column or member that gives it.
  using Givers = std::vector<std::optional<size_t>>;

  // The nodes all have the span of `call`, so a fault never points into the file.
  DataReader(Context& cx, const data::File& file, Span call)
      : cx(cx), file(file), call_(call), errors_before_(cx.diagnostics.error_count()) {}

  Context& cx;
  const data::File& file;
  data::Notation notation;

  // reader.cpp
  ExprRef make(Op op, TypeRef type, std::vector<ExprRef> operands = {}, Expr::Detail detail = {});
  ExprRef error() { return cx.error(call_); }
  // Whether there is no point in reading on: the file is past a limit, or has had errors enough.
  bool has_given_up() const;
  ExprRef make_list(TypeRef type, std::vector<ExprRef> elements);
  // `keys` holds the text of each key in `entries`, where keys and values take turns.
  ExprRef make_map(TypeRef type, std::vector<ExprRef> entries, std::span<const data::Text> keys);
  Report report_bad_value(Span span, std::string_view field, std::string_view wanted, std::string_view given);

  const data::Names& field_names(StructId record);
  // Reports names that clash or are misspelt. `noun` is "column" or "member". The name `key` is no
  // misspelling.
  std::optional<Givers> match_fields(StructId record, std::span<const data::Text> names,
                                     std::string_view noun, std::optional<size_t> key = {});
  TypeRef type_of(const Parameter& field);
  // What stands in for a field that is not given: its default or `none`. Without either, reports `why`.
  ExprRef fill_gap(const Parameter& field, Span span, std::string_view why);

  // text_values.cpp
  // The value that a cell or a string spells.
  ExprRef from_text(const data::Text& text, TypeRef type, std::string_view field);
  // How an error speaks of a type: "a whole number".
  std::string describe(TypeRef type) const;

 private:
  void spend(size_t values);
  bool report_misspellings(StructId record, std::span<const data::Text> names, std::span<const size_t> unused,
                           const Givers& givers, std::string_view noun);

  ExprRef refuse(const data::Text& text, TypeRef type, std::string_view field, std::string hint = {});
  ExprRef bool_from(const data::Text& text, std::string_view field);
  ExprRef number_from(const data::Text& text, TypeRef type, std::string_view field);
  ExprRef number_as(double number, const data::Text& text, TypeRef type, std::string_view field);
  ExprRef tag_from(const data::Text& text, std::string_view field);
  ExprRef case_from(const data::Text& text, TypeRef type, std::string_view field);
  ExprRef vector_from(const data::Text& text, TypeRef type, std::string_view field);
  ExprRef list_from(const data::Text& text, TypeRef type, std::string_view field);
  ExprRef map_from(const data::Text& text, TypeRef type, std::string_view field);
  std::vector<data::Text> elements_of(const data::Text& text);
  const data::Names& case_names(EnumId id);

  Span call_;
  size_t errors_before_;
  size_t values_ = 0;
  std::map<StructId, data::Names> field_names_;
  std::map<EnumId, data::Names> case_names_;
};

// Of a point or an arrow; 0 for any other type.
size_t dimensions_of(TypeRef type);

// table.cpp; `type` is a list or a map of structs.
ExprRef read_table_as(DataReader& reader, TypeRef type);
// json.cpp
ExprRef read_json_as(DataReader& reader, TypeRef type);
// tiles.cpp
ExprRef make_tiles(Context& cx, const data::Tiles& tiles, TypeRef expected, Span call);
// computed_defaults.cpp; gives code with the value of a list or map literal.
ExprRef with_computed_defaults_apart(Context& cx, ExprRef collection);

}  // namespace gai::check
