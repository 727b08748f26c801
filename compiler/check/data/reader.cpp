// Records and maps in data files: which name gives which field, what fills a gap, and keys that repeat.
#include "compiler/check/data/reader.h"

#include <algorithm>
#include <bit>

#include "compiler/check/code/arguments.h"
#include "compiler/check/wording.h"
#include "compiler/data/limits.h"

namespace gai::check {
namespace {

// A wrong column has an error in every row, and a few of them say all.
constexpr size_t kMostDataErrors = 10;

// The same text for two literals just if they are equal as keys.
std::string identity_of_key(const Expr& key) {
  std::string text = std::to_string(static_cast<int>(key.op)) + "(";
  if (const auto* string = std::get_if<std::string>(&key.detail))
    text += std::to_string(string->size()) + ":" + *string;
  if (const auto* truth = std::get_if<bool>(&key.detail)) text += *truth ? "1" : "0";
  if (const auto* whole = std::get_if<int32_t>(&key.detail)) text += std::to_string(*whole);
  if (const auto* real = std::get_if<float>(&key.detail))
    text += std::to_string(*real == 0 ? 0 : std::bit_cast<uint32_t>(*real));
  for (const ExprRef operand : key.operands) text += identity_of_key(*operand);
  return text + ")";
}

// The values that each use of a default adds. A list in it is laid out once.
size_t values_in(const Expr& value) {
  if (value.op != Op::Construct && value.op != Op::Some) return 1;
  size_t count = 1;
  for (const ExprRef operand : value.operands) count += values_in(*operand);
  return count;
}

}  // namespace

void DataReader::spend(size_t values) {
  const bool was_within = values_ <= data::kMaxValues;
  values_ += values;
  if (was_within && values_ > data::kMaxValues)
    cx.report(data::diag::TooMuchData, call_, "a file", data::kMaxValues, "values, with their defaults");
}

bool DataReader::has_given_up() const {
  return values_ > data::kMaxValues || cx.diagnostics.error_count() >= errors_before_ + kMostDataErrors;
}

ExprRef DataReader::make(Op op, TypeRef type, std::vector<ExprRef> operands, Expr::Detail detail) {
  if (op == Op::Literal || operands.empty()) spend(1);
  if (has_given_up() || std::ranges::any_of(operands, [](ExprRef one) { return failed(one); }))
    return error();
  return cx.make(op, type, call_, std::move(operands), std::move(detail));
}

ExprRef DataReader::make_list(TypeRef type, std::vector<ExprRef> elements) {
  return with_computed_defaults_apart(cx, make(Op::MakeList, type, std::move(elements)));
}

ExprRef DataReader::make_map(TypeRef type, std::vector<ExprRef> entries, std::span<const data::Text> keys) {
  std::unordered_map<std::string, size_t> seen;
  bool are_distinct = true;
  for (size_t i = 0; i < keys.size() && !has_given_up(); ++i) {
    if (failed(entries[2 * i])) continue;
    const auto [first, is_new] = seen.try_emplace(identity_of_key(*entries[2 * i]), i);
    if (is_new) continue;
    cx.report(data::diag::DuplicateKey, keys[i].span, keys[i].text)
        .label(keys[first->second].span, "first given here");
    are_distinct = false;
  }
  return are_distinct ? with_computed_defaults_apart(cx, make(Op::MakeMap, type, std::move(entries)))
                      : error();
}

Report DataReader::report_bad_value(Span span, std::string_view field, std::string_view wanted,
                                    std::string_view given) {
  return cx.report(data::diag::BadValue, span, field, wanted, given);
}

// A field also answers to the names that it had, so that a rename does not quietly leave it its default.
const data::Names& DataReader::field_names(StructId record) {
  const auto [names, is_new] = field_names_.try_emplace(record);
  const Signature& fields = cx.struct_fields[record];
  for (size_t i = 0; is_new && i < fields.size(); ++i) names->second.add(fields[i].field.name, i);
  for (size_t i = 0; is_new && i < fields.size(); ++i) {
    for (const std::string& former : fields[i].field.was) names->second.add(former, i);
  }
  return names->second;
}

std::optional<DataReader::Givers> DataReader::match_fields(StructId record, std::span<const data::Text> names,
                                                           std::string_view noun, std::optional<size_t> key) {
  const Signature& fields = cx.struct_fields[record];
  const size_t errors = cx.diagnostics.error_count();
  Givers givers(fields.size());
  std::vector<size_t> unused;
  for (size_t i = 0; i < names.size() && !has_given_up(); ++i) {
    const std::vector<size_t> found = field_names(record).find(names[i].text);
    if (found.empty()) {
      if (i != key && !names[i].text.empty()) unused.push_back(i);
    } else if (found.size() > 1) {
      cx.report(data::diag::AmbiguousValue, names[i].span, cx.program.structs[record].name, names[i].text,
                backticked(fields[found[0]].field.name) + " or " + backticked(fields[found[1]].field.name))
          .hint("spell it as the script does");
    } else if (const auto earlier = std::exchange(givers[found[0]], i)) {
      cx.report(data::diag::FieldGivenTwice, names[i].span, fields[found[0]].field.name, noun)
          .label(names[*earlier].span, "first given here");
    } else if (cx.index != nullptr) {
      cx.index->loaded_fields.emplace(record, found[0]);
    }
  }
  const bool is_misspelt = report_misspellings(record, names, unused, givers, noun);
  if (is_misspelt || has_given_up() || cx.diagnostics.error_count() > errors) return std::nullopt;
  return givers;
}

bool DataReader::report_misspellings(StructId record, std::span<const data::Text> names,
                                     std::span<const size_t> unused, const Givers& givers,
                                     std::string_view noun) {
  bool found_any = false;
  for (size_t i = 0; i < givers.size() && !has_given_up(); ++i) {
    if (givers[i]) continue;
    const Field& field = cx.struct_fields[record][i].field;
    spend(unused.size());
    const auto near = std::ranges::find_if(
        unused, [&](size_t one) { return data::is_misspelling(names[one].text, field.name); });
    if (near == unused.end()) continue;
    cx.report(data::diag::MisspeltField, names[*near].span, noun, names[*near].text, field.name)
        .label(field.span, "the field")
        .hint("rename it, or if it is something else, add the " + std::string(noun) + " " +
              backticked(field.name));
    found_any = true;
  }
  return found_any;
}

TypeRef DataReader::type_of(const Parameter& field) { return parameter_type(cx, field, call_); }

ExprRef DataReader::fill_gap(const Parameter& field, Span span, std::string_view why) {
  if (field.task) {
    if (!demand(cx, *field.task, call_)) return error();
    spend(values_in(*field.field.default_value));
    return field.field.default_value;
  }
  const TypeRef type = type_of(field);
  if (type->is(TypeKind::Optional)) return make(Op::None, type);
  if (failed(type) || has_given_up()) return error();
  const bool is_collection = type->is(TypeKind::List) || type->is(TypeKind::Map);
  const std::string declared = field.field.name + ": " + cx.name_of(type);
  cx.report(data::diag::FieldNotGiven, span, why, field.field.name)
      .label(field.field.span, "the field")
      .hint("to allow that, " +
            (is_collection ? "write " + backticked(declared + (type->key != nullptr ? " = [:]" : " = []"))
                           : "give it a default, or write " + backticked(declared + "?")));
  return error();
}

}  // namespace gai::check
