// The interpreter's expressions. The rest is in interpreter_statements.cpp and interpreter_branches.cpp.
#include "runtime/planner/numeric/interpreter.h"

#include <bit>
#include <cmath>
#include <iterator>

#include "runtime/values/equal.h"
#include "runtime/values/layout.h"
#include "runtime/values/map.h"

namespace gai::runtime::planning {

namespace {

using Kind = Symbolic::Kind;
using Number = abi::Term::Number;

constexpr uint32_t kLongestTuple = 512;
// Each write to a feature changes all the comparisons with it, so more would take quadratic time.
constexpr uint32_t kMostComparedValues = 40;

// A map's keys are told apart by their bytes, which floats are not.
bool is_plain_key(const abi::Type& type) {
  return type.kind == abi::Kind::Int || type.kind == abi::Kind::Enum || type.kind == abi::Kind::Bool ||
         type.kind == abi::Kind::String || type.kind == abi::Kind::Tag || type.kind == abi::Kind::Cell;
}

// A constant as the machine would have it. An int that would wrap around is unknown.
Symbolic rounded(const Symbolic& value, Number number) {
  if (number == Number::Percent) {
    if (value.kind != Kind::Number || value.items.count != 0) return Symbolic::number(Interval{0, 100});
    return Symbolic::number(
        Interval{std::clamp(value.constant.low, 0.0, 100.0), std::clamp(value.constant.high, 0.0, 100.0)});
  }
  if (!value.is_constant()) return value;
  const double exact = value.constant.low;
  if (number == Number::Int) return std::abs(exact) <= INT32_MAX ? value : Symbolic{};
  return std::abs(exact) <= std::numeric_limits<float>::max() ? Symbolic::number(static_cast<float>(exact))
                                                              : Symbolic{};
}

}  // namespace

TermInterpreter::TermInterpreter(Features& features, Algebra& algebra, std::pmr::memory_resource& memory)
    : features_(features),
      algebra_(algebra),
      required_(&memory),
      locals_(&memory),
      other_locals_(&memory),
      tuples_(&memory),
      writes_(&memory) {}

void TermInterpreter::begin(Problem& problem) {
  problem_ = &problem;
  terms_ = problem.domain().terms.data;
  self_ = problem.self();
}

void TermInterpreter::select_variant(const Variant& variant) {
  variant_ = &variant;
  required_.clear();
  tuples_.clear();
  writes_.clear();
}

Symbolic& TermInterpreter::local(uint32_t slot) {
  if (slot >= locals_.size()) locals_.resize(slot + 1);
  return locals_[slot];
}

const abi::Term& TermInterpreter::start_clause(const abi::Clause& clause) {
  constexpr int32_t kFuel = 8192;  // in terms, which loops repeat
  fuel_ = kFuel;
  locals_.clear();
  exit_ = Exit::None;
  guards_ = Symbolic::number(1);
  return terms_[clause.term];
}

Symbolic TermInterpreter::condition(const abi::Clause& clause) {
  const Symbolic truth = evaluate(start_clause(clause));
  if (exit_ != Exit::None) return {};
  std::ranges::copy(algebra_.necessary_for(truth), std::back_inserter(required_));
  return truth;
}

Symbolic TermInterpreter::evaluate(const abi::Term& term) {
  static constexpr abi::Type kCell = [] {
    abi::Type type{};
    type.kind = abi::Kind::Cell;
    type.size = sizeof(abi::Ref);
    return type;
  }();
  constexpr size_t kWorkPerTerm = 6;
  if (exit_ != Exit::None) return {};
  if (--fuel_ < 0) return abandon_if(true);
  problem_->charge(kWorkPerTerm);
  switch (term.op) {
    case Op::Unknown: return {};
    case Op::Abandon: return abandon_if(true);
    case Op::Constant:
      if (term.number == Number::Int) return Symbolic::number(static_cast<int32_t>(term.value));
      return rounded(Symbolic::number(std::bit_cast<float>(term.value)), Number::Float);
    case Op::None: return {.kind = Kind::None};
    case Op::Self: return known(kCell, &self_);
    case Op::Input: return input(*variant_, term.value);
    case Op::GoalInput: return input(problem_->goal(), term.value);
    case Op::Local: return local(term.value);
    case Op::Variable: return settled(variable(term));
    case Op::Field:
    case Op::Index:
    case Op::Lookup: return settled(part(term, value_of(term, 0)));
    case Op::Some: return value_of(term, 0);
    case Op::Unwrap: return unwrapped(value_of(term, 0));
    case Op::Tuple:
    case Op::Range:
    case Op::Len:
    case Op::Keys:
    case Op::Values:
    case Op::Contains: return collection(term);
    case Op::Add:
    case Op::Subtract:
    case Op::Multiply:
    case Op::Divide:
    case Op::Negate:
    case Op::Min:
    case Op::Max:
    case Op::Convert: return rounded(arithmetic(term), term.number);
    case Op::Not:
    case Op::And:
    case Op::Or:
    case Op::Equal:
    case Op::Less:
    case Op::LessEqual: return logic(term);
    case Op::All:
    case Op::Sum:
    case Op::For: return loop(term);
    case Op::Block: return block(term);
    case Op::Scope: return scope(term);
    case Op::If: return branch(term);
    case Op::IfLet:
    case Op::Coalesce: return optional_branch(term);
    case Op::Return:
      returned_ = value_of(term, 0);
      if (exit_ == Exit::None) exit_ = Exit::Returned;
      break;
    case Op::Guard: {
      const Symbolic truth = value_of(term, 0);
      guards_ = algebra_.conjunction(guards_, truth);
      break;
    }
    case Op::Let: {
      const Symbolic value = value_of(term, 0);
      local(term.value) = value;
      break;
    }
    case Op::Set:
    case Op::Increase:
    case Op::Remove: assign_local(term);
  }
  return {};
}

Symbolic TermInterpreter::known(const abi::Type& type, const void* value) {
  switch (type.kind) {
    case abi::Kind::Bool:
    case abi::Kind::Int:
    case abi::Kind::Enum:
    case abi::Kind::Float:
    case abi::Kind::Percent: {
      const double number = number_at(type, value);
      return std::isfinite(number) ? Symbolic::number(number) : Symbolic{};
    }
    case abi::Kind::Optional:
      return is_present(type, value) ? known(*type.element, value) : Symbolic{.kind = Kind::None};
    default: return {.kind = Kind::Data, .type = &type, .data = value};
  }
}

// An input that faulted is zeros. That is safe, as a clause that reads it rules its variant out.
Symbolic TermInterpreter::input(const Variant& variant, uint32_t field) {
  const abi::Field& found = variant.rule->record->fields[field];
  return known(*found.type, offset_by(variant.record, found.offset));
}

std::optional<uint64_t> TermInterpreter::bytes_of(const Symbolic& value, const abi::Type& type) {
  uint64_t word = 0;
  if (type.size > sizeof(word) || type.kind == abi::Kind::Struct) return std::nullopt;
  if (type.kind == abi::Kind::Optional) {
    if (value.kind == Kind::None) return word;
    const std::optional<uint64_t> present = bytes_of(value, *type.element);
    if (!present || type.element->kind == abi::Kind::Cell) return present;
    word = *present;
    store(offset_by(&word, type.element->size), uint8_t{1});
  } else if (value.kind == Kind::Data && value.type->kind == type.kind) {
    std::memcpy(&word, value.data, type.size);
  } else if (value.is_constant() && type.kind == abi::Kind::Bool) {
    store(&word, static_cast<uint8_t>(value.constant.low));
  } else if (value.is_constant() && (type.kind == abi::Kind::Int || type.kind == abi::Kind::Enum) &&
             std::abs(value.constant.low) <= INT32_MAX) {
    store(&word, static_cast<int32_t>(value.constant.low));
  } else {
    return std::nullopt;
  }
  return word;
}

Symbolic TermInterpreter::variable(const abi::Term& term) {
  const abi::Variable& declared = problem_->domain().variables[term.value];
  uint32_t place = term.value;
  if (term.count != 0) {
    const Symbolic cell = value_of(term, 0);
    if (cell.kind != Kind::Data || cell.type->kind != abi::Kind::Cell) return {};
    place = problem_->add_place(term.value, load<abi::Ref>(cell.data));
    if (place == kNone) return {};
  }
  if (!problem_->is_in_state(place)) {
    const void* value = problem_->real_value(place);
    return value == nullptr ? Symbolic{} : known(*declared.type, value);
  }
  if (state_ == nullptr) return {.kind = Kind::State, .feature = features_.of_place(place)};
  if (problem_->is_bit(place)) return Symbolic::number(bit_of(state_, place) ? 1 : 0);
  return known(*declared.type, offset_by(state_, problem_->places()[place].offset));
}

// A field, an element or an entry.
Symbolic TermInterpreter::part(const abi::Term& term, const Symbolic& whole) {
  return part_under(term.op, whole, term.op == Op::Field ? Symbolic::number(term.value) : value_of(term, 1));
}

Symbolic TermInterpreter::part_under(Op op, const Symbolic& whole, const Symbolic& key) {
  if (whole.kind != Kind::State && whole.kind != Kind::Data && whole.kind != Kind::Tuple) return {};
  const abi::Type* type = whole.kind == Kind::State ? features_[whole.feature].type : whole.type;
  if (type != nullptr && type->kind == abi::Kind::Optional) return {};
  std::optional<uint64_t> word;
  if (op != Op::Lookup) {
    if (key.is_constant() && key.constant.low >= 0) word = static_cast<uint64_t>(key.constant.low);
  } else if (type != nullptr && is_plain_key(*key_field(*type).type)) {
    word = bytes_of(key, *key_field(*type).type);
  }
  if (!word) return {};

  if (whole.kind == Kind::State) {
    Symbolic inner = whole;
    inner.may_be_missing = op == Op::Lookup;
    const Feature::Kind kind = op == Op::Index ? Feature::Kind::Element : Feature::Kind::Entry;
    inner.feature = features_.part_of(whole.feature, op == Op::Field ? Feature::Kind::Field : kind, *word);
    return inner;
  }
  if (op == Op::Lookup) {
    const void* value = find_value(*type, as_list(whole.data), &*word);
    return value == nullptr ? Symbolic{.kind = Kind::None} : known(*value_field(*type).type, value);
  }
  if (op == Op::Field && whole.kind == Kind::Data)
    return known(*type->fields[*word].type, offset_by(whole.data, type->fields[*word].offset));
  return *word < length_of(whole).value_or(0) ? element_of(whole, static_cast<uint32_t>(*word)) : Symbolic{};
}

// A State that is a number becomes one, with the latest write to it.
Symbolic TermInterpreter::settled(Symbolic value) {
  if (value.kind != Kind::State || value.may_be_missing || !features_[value.feature].is_number())
    return value;
  for (uint32_t i = value.items.count; i-- > 0;) {
    const SymbolicWrite& latest = writes_[value.items.first + i];
    if (!features_.is_within(value.feature, latest.feature)) continue;
    if (features_[value.feature].is_percent()) return rounded(latest.value, Number::Percent);
    return latest.feature == value.feature ? latest.value : Symbolic{};
  }
  return algebra_.variable(value.feature);
}

Symbolic TermInterpreter::unwrapped(Symbolic optional) {
  if (optional.kind == Kind::None) return {};
  optional.may_be_missing = false;
  return settled(optional);
}

// Whether the map has the entry, after the writes.
Symbolic TermInterpreter::presence_of(const Symbolic& entry) {
  if (entry.kind != Kind::State) return {};
  return settled(
      {.kind = Kind::State, .feature = features_.presence_of(entry.feature), .items = entry.items});
}

std::optional<uint32_t> TermInterpreter::length_of(const Symbolic& list) {
  if (list.kind == Kind::Tuple) return list.items.count;
  if (list.kind != Kind::Data || (list.type->kind != abi::Kind::List && list.type->kind != abi::Kind::Map))
    return std::nullopt;
  return static_cast<uint32_t>(as_list(list.data).length);
}

Symbolic TermInterpreter::element_of(const Symbolic& list, uint32_t index) const {
  if (list.kind == Kind::Tuple) return tuples_[list.items.first + index];
  return known(*list.type->element, element_at(*list.type, as_list(list.data), static_cast<int32_t>(index)));
}

template <typename Make>
Symbolic TermInterpreter::tuple(size_t count, const Make& make) {
  if (count > kLongestTuple) return {};
  fuel_ -= static_cast<int32_t>(count);
  problem_->charge(2 * count);
  const Slice items{static_cast<uint32_t>(tuples_.size()), static_cast<uint32_t>(count)};
  tuples_.resize(tuples_.size() + count);
  for (uint32_t i = 0; i < count; ++i) {
    const Symbolic value = make(i);
    tuples_[items.first + i] = value;
  }
  return {.kind = Kind::Tuple, .items = items};
}

Symbolic TermInterpreter::collection(const abi::Term& term) {
  if (term.op == Op::Tuple) return tuple(term.count, [&](uint32_t i) { return value_of(term, i); });
  const Symbolic first = value_of(term, 0);
  const Symbolic second = term.count > 1 ? value_of(term, 1) : Symbolic{};
  if (term.op == Op::Range) {
    if (!first.is_constant() || !second.is_constant()) return {};
    const auto count = static_cast<size_t>(std::max(0.0, second.constant.low - first.constant.low));
    return tuple(count, [&](uint32_t i) { return Symbolic::number(first.constant.low + i); });
  }
  if (term.op == Op::Contains && first.kind == Kind::State &&
      features_[first.feature].type->kind == abi::Kind::Map)
    return presence_of(part_under(Op::Lookup, first, second));
  const std::optional<uint32_t> length = length_of(first);
  if (!length) return {};
  if (term.op == Op::Len) return Symbolic::number(*length);
  const bool is_map = first.kind == Kind::Data && first.type->kind == abi::Kind::Map;
  const Symbolic items = !is_map ? first : tuple(*length, [&](uint32_t i) {
    const abi::Field& field = term.op == Op::Values ? value_field(*first.type) : key_field(*first.type);
    return known(*field.type, offset_by(element_of(first, i).data, field.offset));
  });
  if (term.op != Op::Contains) return items;
  if (!length_of(items) || *length > kLongestTuple) return {};
  for (uint32_t i = 0; i < *length; ++i) {
    const Symbolic is_same = equality(element_of(items, i), second);
    if (!is_same.is(0)) return is_same.is(1) ? is_same : Symbolic{};
  }
  return Symbolic::number(0);
}

Symbolic TermInterpreter::arithmetic(const abi::Term& term) {
  const Symbolic a = value_of(term, 0);
  const Symbolic b = term.count > 1 ? value_of(term, 1) : Symbolic{};
  switch (term.op) {
    case Op::Add: return algebra_.sum(a, b);
    case Op::Subtract: return algebra_.difference(a, b);
    case Op::Negate: return algebra_.scaled(a, -1);
    case Op::Min: return algebra_.minimum(a, b);
    case Op::Max:
      return algebra_.scaled(algebra_.minimum(algebra_.scaled(a, -1), algebra_.scaled(b, -1)), -1);
    case Op::Multiply:
      if (a.is_constant()) return algebra_.scaled(b, a.constant.low);
      return b.is_constant() ? algebra_.scaled(a, b.constant.low) : Symbolic{};
    case Op::Divide: {
      if (!b.is_constant() || b.is(0)) return {};
      if (!a.is_constant())
        return term.number == Number::Int ? Symbolic{} : algebra_.scaled(a, 1 / b.constant.low);
      const double quotient = a.constant.low / b.constant.low;
      if (term.number != Number::Int) return Symbolic::number(quotient);
      return quotient >= 0 ? Symbolic::number(std::floor(quotient)) : Symbolic{};
    }
    default: return a;
  }
}

Symbolic TermInterpreter::logic(const abi::Term& term) {
  const Symbolic a = value_of(term, 0);
  if (term.op == Op::Not) return algebra_.negation(a);
  if (term.op == Op::And || term.op == Op::Or) {
    // In a given state, the second operand adds to the margin even where the first decides.
    if (a.is(term.op == Op::And ? 0 : 1) && (state_ == nullptr || operand(term, 1).has_effects != 0))
      return a;
    if (!a.is_constant() && operand(term, 1).has_effects != 0) return abandon_if(true);
  }
  const Symbolic b = value_of(term, 1);
  if (term.op == Op::And) return algebra_.conjunction(a, b);
  if (term.op == Op::Equal) return equality(a, b);
  if (term.op != Op::Or) return algebra_.less(a, b, term.op == Op::Less);
  const Symbolic not_a = algebra_.negation(a);
  return algebra_.negation(algebra_.conjunction(not_a, algebra_.negation(b)));
}

// Whether the feature equals a known value, as a feature of its own.
Symbolic TermInterpreter::indicator(uint32_t feature, const Symbolic& value) {
  const std::optional<uint64_t> word = bytes_of(value, *features_[feature].type);
  if (!word || features_[feature].is_boolean()) return {};
  const size_t known = features_.size();
  if (features_[feature].children >= kMostComparedValues) {
    for (uint32_t child = features_[feature].first_child; child < known;
         child = features_[child].next_sibling) {
      if (features_[child].kind == Feature::Kind::Equals && features_[child].key == *word)
        return algebra_.variable(child);
    }
    return {};
  }
  return algebra_.variable(features_.part_of(feature, Feature::Kind::Equals, *word));
}

// Of an entry that may be missing, in which case it counts as 0.
Symbolic TermInterpreter::equality_of_entry(const Symbolic& entry, const Symbolic& value) {
  if (features_[entry.feature].type->kind == abi::Kind::Optional) return {};
  if (value.kind == Kind::None) return algebra_.negation(presence_of(entry));
  if (value.kind != Kind::Number && value.kind != Kind::Data) return {};
  const Symbolic is_equal = equality(unwrapped(entry), value);
  return value.is_constant() && !value.is(0) ? is_equal : algebra_.conjunction(is_equal, presence_of(entry));
}

Symbolic TermInterpreter::equality(const Symbolic& a, const Symbolic& b) {
  const auto varies = [](const Symbolic& side) {
    return side.kind == Kind::State || (side.kind == Kind::Number && side.items.count != 0);
  };
  if (varies(b) && !varies(a)) return equality(b, a);
  if (a.may_be_missing) return equality_of_entry(a, b);
  if (a.kind == Kind::State) return a.items.count != 0 ? Symbolic{} : indicator(a.feature, b);
  if (a.kind == Kind::Data && b.kind == Kind::Data && a.type->kind == b.type->kind && !holds_lists(*a.type) &&
      (a.type == b.type || a.type->kind != abi::Kind::Struct)) {
    return Symbolic::number(equal(*a.type, a.data, b.data) ? 1 : 0);
  }
  if (a.kind == Kind::None || b.kind == Kind::None) {
    const Kind other = a.kind == Kind::None ? b.kind : a.kind;
    if (other == Kind::None || other == Kind::Data || a.is_constant() || b.is_constant())
      return Symbolic::number(other == Kind::None ? 1 : 0);
  }
  if (a.kind != Kind::Number || b.kind != Kind::Number) return {};
  const Symbolic at_most = algebra_.less(a, b, false);
  const Symbolic both = algebra_.conjunction(at_most, algebra_.less(b, a, false));
  if (a.items.count != 1 || !a.constant.is_point() || a.constant.low != 0 || !b.is_constant()) return both;
  // An int that is assigned rather than counted, such as a room's number, is better known by its value.
  const Addend only = algebra_.addends(a.items).front();
  if (only.weight != 1 || b.constant.low != std::floor(b.constant.low)) return both;
  const Symbolic is_equal = indicator(only.feature, b);
  return is_equal.kind == Kind::Unknown ? both : algebra_.conjunction(both, is_equal);
}

}  // namespace gai::runtime::planning
