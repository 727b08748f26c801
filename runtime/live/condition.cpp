#include "runtime/live/condition.h"

#include <algorithm>
#include <array>

namespace gai::live {
namespace {

struct Relation {
  std::string_view mark;
  bool (*accepts)(std::partial_ordering);
  bool needs_numbers;
};

constexpr std::array<Relation, 6> kRelations{{
    {"==", [](std::partial_ordering order) { return std::is_eq(order); }, false},
    {"!=", [](std::partial_ordering order) { return std::is_neq(order); }, false},
    {"<=", [](std::partial_ordering order) { return std::is_lteq(order); }, true},
    {">=", [](std::partial_ordering order) { return std::is_gteq(order); }, true},
    {"<", [](std::partial_ordering order) { return std::is_lt(order); }, true},
    {">", [](std::partial_ordering order) { return std::is_gt(order); }, true},
}};

// A list's length, which lies in it like a field.
constexpr abi::Type kLengthType{.name = "int", .kind = abi::Kind::Int, .size = 4, .alignment = 4};

bool is_ordered(const abi::Type& type) {
  constexpr int64_t kZero = 0;
  return number_in(type.kind == abi::Kind::Optional ? *type.element : type, &kZero).has_value();
}

}  // namespace

Condition::Condition(gai_world& world, uint32_t cell_type, std::string_view text)
    : world_(world), variables_(members_of(world, cell_type)) {
  const std::vector<Variable> globals = globals_of(world);
  variables_.insert(variables_.end(), globals.begin(), globals.end());
  Scanner scanner(text);
  bool is_alternative = false;
  do {
    comparisons_.push_back(read_comparison(scanner));
    comparisons_.back().begins_alternative = is_alternative;
    is_alternative = scanner.take("||");
  } while (is_alternative || scanner.take("&&"));
  scanner.expect_end();
}

Condition::Comparison Condition::read_comparison(Scanner& scanner) const {
  const bool is_negated = scanner.take("!");
  const std::optional<Operand> left = read_path(scanner);
  if (!left && scanner.peek_name().empty()) scanner.refuse_next("a var, a result, a lazy val or a global");
  if (!left)
    api::refuse(GAI_ERROR_NOT_FOUND, "there is no member or global `%.200s`",
                std::string(scanner.name()).c_str());
  const auto relation =
      is_negated
          ? kRelations.end()
          : std::ranges::find_if(kRelations, [&](const Relation& one) { return scanner.take(one.mark); });
  if (relation == kRelations.end()) {
    if (left->type->kind != abi::Kind::Bool) scanner.refuse_next("a comparison, such as `< 30`,");
    return {*left, {.constant = {is_negated ? 0 : 1}}, kRelations.front().accepts};
  }
  std::optional<Operand> right = read_path(scanner);
  if (!right) {
    LiteralReader reader(world_, scanner);
    right = {.type = left->type, .constant = value_of(*left->type, reader.read(*left->type))};
  }
  if (relation->needs_numbers && !(is_ordered(*left->type) && is_ordered(*right->type)))
    api::refuse(GAI_ERROR_WRONG_TYPE, "only numbers can be compared with `%s`", relation->mark.data());
  return {*left, *right, relation->accepts};
}

// A name, then any fields, then perhaps `.len()`. It takes nothing unless the name is known.
std::optional<Condition::Operand> Condition::read_path(Scanner& scanner) const {
  std::string_view path = scanner.peek_name();
  const auto take_part = [&](std::string_view name) {
    if (!path.starts_with(name) || (path.size() > name.size() && path[name.size()] != '.')) return false;
    path.remove_prefix(std::min(name.size() + 1, path.size()));
    return true;
  };
  const auto found =
      std::ranges::find_if(variables_, [&](const Variable& one) { return take_part(one.place->name); });
  if (found == variables_.end()) return std::nullopt;
  scanner.name();
  Operand operand{*found, &found->type()};
  while (!path.empty()) {
    const abi::Type& type = *operand.type;
    if ((type.kind == abi::Kind::List || type.kind == abi::Kind::Map) && path == "len" && scanner.take("()"))
      return Operand{*found, &kLengthType, operand.offset + offsetof(abi::List, length)};
    const abi::Field* field =
        std::ranges::find_if(type.fields, [&](const abi::Field& one) { return take_part(one.name); });
    if (field == type.fields.end()) {
      api::refuse(GAI_ERROR_ARGUMENT,
                  "a condition cannot read `%.200s` of a `%s`; a lazy val in the script can",
                  std::string(path).c_str(), type.name);
    }
    operand.type = field->type;
    operand.offset += field->offset;
  }
  return operand;
}

Condition::Value Condition::value_of(const abi::Type& type, const void* value) const {
  if (type.kind == abi::Kind::Optional && runtime::is_present(type, value))
    return value_of(*type.element, value);
  if (const std::optional<double> number = number_in(type, value)) return {number};
  return {.text = source_text(world_, type, value)};
}

std::optional<Condition::Value> Condition::evaluate(const Operand& operand, abi::Ref cell) const {
  if (!operand.variable) return operand.constant;
  abi::Fault fault = 0;
  const void* value = read_variable(world_, *operand.variable, cell, fault);
  if (value == nullptr) return std::nullopt;
  return value_of(*operand.type, runtime::offset_by(value, operand.offset));
}

bool Condition::compare(const Comparison& comparison, abi::Ref cell) const {
  const std::optional<Value> left = evaluate(comparison.left, cell);
  const std::optional<Value> right = evaluate(comparison.right, cell);
  if (!left || !right) return false;
  if (left->number && right->number) return comparison.accepts(*left->number <=> *right->number);
  return comparison.accepts(left->text == right->text ? std::partial_ordering::equivalent
                                                      : std::partial_ordering::unordered);
}

bool Condition::holds(abi::Ref cell) const {
  bool is_true = true;
  for (const Comparison& comparison : comparisons_) {
    if (comparison.begins_alternative && is_true) return true;
    is_true = (is_true || comparison.begins_alternative) && compare(comparison, cell);
  }
  return is_true;
}

}  // namespace gai::live
