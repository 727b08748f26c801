// The value that a table's cell, or a string in JSON, spells for a given type.
#include <algorithm>
#include <charconv>
#include <cmath>

#include "compiler/check/data/reader.h"
#include "compiler/check/data/tag_spellings.h"
#include "compiler/check/typing/conversions.h"
#include "compiler/check/wording.h"
#include "compiler/data/limits.h"
#include "compiler/syntax/literals.h"

namespace gai::check {
namespace {

// As a literal in a script, without its sign.
std::optional<double> value_of_literal(const std::string& spelling) {
  source::Diagnostics ignored;
  const ast::Expr literal = syntax::read_number(spelling, false, {}, ignored);
  if (const auto* real = std::get_if<ast::FloatLiteral>(&literal.node)) return real->value;
  if (const auto* whole = std::get_if<ast::IntLiteral>(&literal.node)) return whole->value;
  return std::nullopt;
}

std::optional<double> magnitude_of(const data::Number& number, TypeRef type) {
  const bool has_base = number.digits == "0" && number.unit.find_first_of("xb") == 0;
  if (has_base) return value_of_literal(number.digits + number.unit);
  if (type->is(TypeKind::Int)) {
    // Spreadsheets write `60.0` and `1E+06`, and a float would round a large one.
    double value = 0;
    const char* digits = number.digits.data();
    const bool fits = std::from_chars(digits, digits + number.digits.size(), value).ec == std::errc();
    return fits && number.unit.empty() ? std::optional(value) : std::nullopt;
  }
  const std::string unit = type->is(TypeKind::Percent) && number.unit == "%" ? "" : number.unit;
  if (unit.find_first_not_of("smdeg") != std::string::npos) return std::nullopt;
  const bool is_whole = number.digits.find_first_of(".eE") == std::string::npos;
  return value_of_literal(number.digits + (is_whole ? ".0" : "") + unit);
}

std::string advice_on_number(std::string_view text, const std::optional<data::Number>& number, TypeRef type) {
  if (text.starts_with('=') || text.starts_with('#')) return "the spreadsheet must save a formula's value";
  if (!number || number->unit.empty()) return {};
  if (number->unit == "%") return "only a field of the type `percent` takes `%`";
  return type->is(TypeKind::Int) ? "" : "the units are `s`, `ms` and `deg`";
}

bool is_tag_path(std::string_view path) {
  const auto is_letter = [](char one) {
    return (one >= 'a' && one <= 'z') || (one >= 'A' && one <= 'Z') || one == '_';
  };
  const auto fits = [&](char one) { return is_letter(one) || (one >= '0' && one <= '9') || one == '.'; };
  return !path.empty() && is_letter(path.front()) && path.back() != '.' && std::ranges::all_of(path, fits) &&
         path.find("..") == std::string_view::npos;
}

// Whether `0,5` in a list is one number, where it may also be a list that was written with commas.
bool commas_are_decimal(const data::Notation& notation) {
  return notation.has_decimal_comma || (notation.separator == ';' && !notation.has_decimal_point);
}

}  // namespace

size_t dimensions_of(TypeRef type) {
  if (type->is(TypeKind::Point) || type->is(TypeKind::Arrow)) return 2;
  return is_point(type) || is_arrow(type) ? 3 : 0;
}

std::string DataReader::describe(TypeRef type) const {
  if (const size_t count = dimensions_of(type)) return std::to_string(count) + " numbers";
  switch (type->kind) {
    case TypeKind::Bool: return "`true` or `false`";
    case TypeKind::Int: return "a whole number";
    case TypeKind::Float: return "a number";
    case TypeKind::Percent: return "a number from 0 to 100";
    case TypeKind::Instant: return "a number of seconds";
    case TypeKind::String: return "a string";
    case TypeKind::Tag: return "a tag";
    case TypeKind::Enum: return "a case of " + backticked(cx.name_of(type));
    default: return backticked(cx.name_of(type));
  }
}

ExprRef DataReader::refuse(const data::Text& text, TypeRef type, std::string_view field, std::string hint) {
  report_bad_value(text.span, field, describe(type), text.text.empty() ? "empty" : data::shown(text.text))
      .hint(std::move(hint));
  return error();
}

ExprRef DataReader::from_text(const data::Text& text, TypeRef type, std::string_view field) {
  if (failed(type) || has_given_up()) return error();
  if (dimensions_of(type) > 0) return vector_from(text, type, field);
  switch (type->kind) {
    case TypeKind::Bool: return bool_from(text, field);
    case TypeKind::Int:
    case TypeKind::Float:
    case TypeKind::Percent:
    case TypeKind::Instant: return number_from(text, type, field);
    case TypeKind::String:
      if (text.text.find('\0') != std::string::npos) return refuse({"\\u0000", text.span}, type, field);
      return make(Op::Literal, type, {}, text.text);
    case TypeKind::Tag: return tag_from(text, field);
    case TypeKind::Enum: return case_from(text, type, field);
    case TypeKind::List: return list_from(text, type, field);
    case TypeKind::Map: return map_from(text, type, field);
    case TypeKind::Optional: {
      const TypeRef inner = type->element;
      const bool may_be_a_value =
          inner->is(TypeKind::String) ||
          (inner->is(TypeKind::Enum) && !case_names(inner->enum_id()).find("none").empty());
      if (text.text.empty() || (!may_be_a_value && data::folded(text.text) == "none"))
        return make(Op::None, type);
      return make(Op::Some, type, {from_text(text, inner, field)});
    }
    default:
      return refuse(text, type, field,
                    type->is_cell()
                        ? "a file cannot name a cell"
                        : "a cell cannot hold a struct: give each part a field, or use `load_json`");
  }
}

ExprRef DataReader::bool_from(const data::Text& text, std::string_view field) {
  const std::string word = text.text.starts_with('-') ? "" : data::folded(text.text);
  const bool is_true = word == "true" || word == "yes" || word == "1";
  if (!is_true && word != "false" && word != "no" && word != "0") return refuse(text, cx.bool_type, field);
  return make(Op::Literal, cx.bool_type, {}, is_true);
}

ExprRef DataReader::number_from(const data::Text& text, TypeRef type, std::string_view field) {
  const std::optional<data::Number> number = data::read_number(text.text, notation, type->is(TypeKind::Int));
  const std::optional<double> magnitude = number ? magnitude_of(*number, type) : std::nullopt;
  if (!magnitude) return refuse(text, type, field, advice_on_number(text.text, number, type));
  if (!number->other_digits.empty()) {
    cx.report(data::diag::AmbiguousValue, text.span, field, text.text,
              "a fraction or " + number->other_digits)
        .hint("write `" + number->other_digits + "` without a mark, or the fraction with one more digit");
    return error();
  }
  return number_as(number->is_negative ? -*magnitude : *magnitude, text, type, field);
}

ExprRef DataReader::number_as(double number, const data::Text& text, TypeRef type, std::string_view field) {
  if (type->is(TypeKind::Int)) {
    if (number != std::trunc(number)) return refuse(text, type, field, "a `float` field takes fractions");
    if (number < INT32_MIN || number > INT32_MAX)
      return refuse(text, type, field, "an `int` lies in -2147483648 to 2147483647");
    return make(Op::Literal, type, {}, static_cast<int32_t>(number));
  }
  if (type->is(TypeKind::Percent) && (number < 0 || number > 100)) return refuse(text, type, field);
  const ExprRef real = make(Op::Literal, cx.float_type, {}, static_cast<float>(number));
  if (type->is(TypeKind::Instant)) return make(Op::Builtin, type, {real}, Builtin::ToInstant);
  return type->is(TypeKind::Percent) ? make(Op::Convert, type, {real}) : real;
}

ExprRef DataReader::tag_from(const data::Text& text, std::string_view field) {
  const std::string path = text.text.substr(text.text.starts_with('#') ? 1 : 0);
  if (!is_tag_path(path)) {
    return refuse(text, cx.tag_type, field,
                  "a tag is names between dots, and a list has `|` between its elements");
  }
  spend(static_cast<size_t>(std::ranges::count(path, '.')));
  if (has_given_up()) return error();
  if (cx.tag_spellings == nullptr) cx.tag_spellings = std::make_shared<TagSpellings>(cx);
  const std::vector<std::string> found = cx.tag_spellings->find(path);
  if (found.size() == 1) return make(Op::Literal, cx.tag_type, {}, found[0]);
  cx.report(data::diag::AmbiguousValue, text.span, field, text.text,
            backticked("#" + found[0]) + " or " + backticked("#" + found[1]))
      .hint("spell it as the script does");
  return error();
}

const data::Names& DataReader::case_names(EnumId id) {
  const auto [names, is_new] = case_names_.try_emplace(id);
  const Enum& declared = cx.program.enums[id];
  for (size_t i = 0; is_new && i < declared.cases.size(); ++i) names->second.add(declared.cases[i], i);
  for (size_t i = 0; is_new && i < declared.cases.size(); ++i) {
    for (const std::string& former : declared.cases_were[i]) names->second.add(former, i);
  }
  return names->second;
}

ExprRef DataReader::case_from(const data::Text& text, TypeRef type, std::string_view field) {
  const Enum& declared = cx.program.enums[type->enum_id()];
  std::string_view name = text.text;
  if (const size_t dot = name.rfind('.'); dot != std::string_view::npos) {
    const std::string owner = "." + data::folded(name.substr(0, dot));
    if (("." + data::folded(declared.name)).ends_with(owner)) name.remove_prefix(dot + 1);
  }
  const std::vector<size_t> found = case_names(type->enum_id()).find(name);
  if (found.size() == 1) return make(Op::Literal, type, {}, static_cast<int32_t>(found[0]));
  if (found.size() > 1) {
    cx.report(data::diag::AmbiguousValue, text.span, field, text.text,
              backticked(declared.cases[found[0]]) + " or " + backticked(declared.cases[found[1]]))
        .hint("spell it as the script does");
    return error();
  }
  if (const auto near = source::nearest_name(name, declared.cases))
    return refuse(text, type, field, "did you mean " + backticked(*near) + "?");
  return refuse(text, type, field, "its cases are " + listed(declared.cases));
}

// `3|4`, `(3, 4)` or `point(3, 4)`.
ExprRef DataReader::vector_from(const data::Text& text, TypeRef type, std::string_view field) {
  std::string_view inner = text.text;
  if (const std::string maker = cx.name_of(type); inner.starts_with(maker + "("))
    inner.remove_prefix(maker.size());
  const bool is_bracketed = inner.starts_with('(') && inner.ends_with(')');
  if (is_bracketed) inner = inner.substr(1, inner.size() - 2);
  const char separator = is_bracketed ? ',' : '|';
  if (static_cast<size_t>(std::ranges::count(inner, separator)) + 1 != dimensions_of(type))
    return refuse(text, type, field,
                  dimensions_of(type) == 2 ? "write `3|4` or `(3, 4)`" : "write `3|4|5` or `(3, 4, 5)`");
  const Override as_in_a_script(notation, is_bracketed ? data::Notation{} : notation);
  std::vector<ExprRef> coordinates;
  for (const data::Text& part : text.part(inner).split(separator))
    coordinates.push_back(from_text(part, cx.float_type, field));
  return make(Op::Construct, type, std::move(coordinates));
}

std::vector<data::Text> DataReader::elements_of(const data::Text& text) {
  if (text.text == "[]" || text.text == "[:]") return {};
  if (const auto count = static_cast<size_t>(std::ranges::count(text.text, '|')); count > data::kMaxValues) {
    spend(count);
    return {};
  }
  std::vector<data::Text> elements = text.split('|');
  if (elements.size() > 1 && elements.back().text.empty()) elements.pop_back();
  return elements;
}

ExprRef DataReader::list_from(const data::Text& text, TypeRef type, std::string_view field) {
  const TypeRef element = without_optional(type->element);
  if (element->element != nullptr)
    return refuse(text, type, field, "a cell cannot hold lists in a list: use `load_json`");
  const bool has_only_commas =
      text.text.find(',') != std::string::npos && text.text.find('|') == std::string::npos;
  if (has_only_commas && is_number(element) &&
      (element->is(TypeKind::Int) || !commas_are_decimal(notation))) {
    cx.report(data::diag::AmbiguousValue, text.span, field, text.text, "one number or several")
        .hint("put `|` between the elements of a list, or after its only one");
    return error();
  }
  std::vector<ExprRef> elements;
  for (const data::Text& part : elements_of(text)) elements.push_back(from_text(part, type->element, field));
  return make_list(type, std::move(elements));
}

// `wood: 2 | stone: 1`
ExprRef DataReader::map_from(const data::Text& text, TypeRef type, std::string_view field) {
  std::vector<ExprRef> entries;
  std::vector<data::Text> keys;
  for (const data::Text& part : elements_of(text)) {
    const std::string_view entry = part.text;
    const size_t colon = entry.find(':');
    if (colon == std::string_view::npos)
      return refuse(part, type, field, "write a map as `wood: 2 | stone: 1`");
    entries.push_back(from_text(keys.emplace_back(part.part(entry.substr(0, colon))), type->key, field));
    entries.push_back(from_text(part.part(entry.substr(colon + 1)), type->element, field));
  }
  return make_map(type, std::move(entries), keys);
}

}  // namespace gai::check
