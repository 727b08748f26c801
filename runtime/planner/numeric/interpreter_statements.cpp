// The interpreter's blocks, loops and writes.
#include <utility>

#include "runtime/planner/numeric/interpreter.h"
#include "runtime/values/layout.h"

namespace gai::runtime::planning {

namespace {

bool is_part(const abi::Term& term) {
  return term.op == abi::Term::Op::Field || term.op == abi::Term::Op::Index ||
         term.op == abi::Term::Op::Lookup;
}

}  // namespace

Symbolic TermInterpreter::abandon_if(bool has_effects) {
  if (has_effects && exit_ == Exit::None) exit_ = Exit::Abandoned;
  return {};
}

Symbolic TermInterpreter::block(const abi::Term& term) {
  Symbolic last;
  for (uint32_t i = 0; i < term.count; ++i) last = value_of(term, i);
  return last;
}

Symbolic TermInterpreter::scope(const abi::Term& term) {
  const Symbolic outer_guards = std::exchange(guards_, Symbolic::number(1));
  Symbolic value = block(term);
  if (exit_ != Exit::None) value = exit_ == Exit::Returned ? returned_ : Symbolic{};
  exit_ = Exit::None;
  return algebra_.conjunction(std::exchange(guards_, outer_guards), value);
}

// An All or a Sum over the values of a map in the state. A missing entry counts as 0, which must then make no
// difference. The cases of an enum are all the keys that there can be; others are only those of the start.
Symbolic TermInterpreter::reduce_values(const abi::Term& term, const Symbolic& map) {
  constexpr size_t kMostKeys = 256;
  const abi::Type& type = *features_[map.feature].type;
  const abi::Type& key_type = *key_field(type).type;
  const bool has_all_keys = key_type.kind == abi::Kind::Enum;
  const abi::Kind values = value_field(type).type->kind;
  Symbolic total = Symbolic::number(term.op == Op::All ? 1 : 0);
  local(term.value) = Symbolic::number(0);
  if ((values != abi::Kind::Int && values != abi::Kind::Float) || (!has_all_keys && term.op == Op::Sum) ||
      !value_of(term, 1).is(total.constant.low)) {
    return {};
  }
  const void* first = features_.locate(problem_->start().data(), features_[map.feature]);
  const abi::List entries = first != nullptr ? load<abi::List>(first) : abi::List{};
  const size_t count = has_all_keys ? key_type.cases.size : static_cast<size_t>(entries.length);
  if (count > kMostKeys) return {};
  for (int32_t i = 0; i < static_cast<int32_t>(count) && exit_ == Exit::None; ++i) {
    const Symbolic key =
        has_all_keys ? Symbolic::number(i)
                     : known(key_type, offset_by(element_at(type, entries, i), key_field(type).offset));
    local(term.value) = unwrapped(part_under(Op::Lookup, map, key));
    const Symbolic value = value_of(term, 1);
    total = term.op == Op::All ? algebra_.conjunction(total, value) : algebra_.sum(total, value);
  }
  return has_all_keys ? total : algebra_.conjunction(total, {});
}

Symbolic TermInterpreter::loop(const abi::Term& term) {
  if (const abi::Term& source = operand(term, 0);
      source.op == Op::Values && term.op != Op::For && term.has_effects == 0) {
    const Symbolic map = value_of(source, 0);
    if (map.kind == Symbolic::Kind::State && !map.may_be_missing) return reduce_values(term, map);
  }
  const Symbolic list = value_of(term, 0);
  const std::optional<uint32_t> length = length_of(list);
  if (!length) return abandon_if(term.has_effects != 0);
  Symbolic total = Symbolic::number(term.op == Op::All ? 1 : 0);
  for (uint32_t i = 0; i < *length && exit_ == Exit::None; ++i) {
    local(term.value) = element_of(list, i);
    const Symbolic value = value_of(term, 1);
    if (term.op == Op::All) total = algebra_.conjunction(total, value);
    if (term.op == Op::Sum) total = algebra_.sum(total, value);
    if (term.op == Op::Sum && term.number != abi::Term::Number::Int && total.is_constant())
      total = Symbolic::number(static_cast<float>(total.constant.low));
  }
  return total;
}

// As `evaluate`, but a State stays one.
Symbolic TermInterpreter::place_of(const abi::Term& term) {
  if (term.op == Op::Variable) return variable(term);
  if (term.op == Op::Local) return local(term.value);
  if (!is_part(term)) return {};
  return part(term, place_of(operand(term, 0)));
}

// A percent is clamped as it lands, which the analysis of its range takes into account.
Symbolic TermInterpreter::assigned_value(const abi::Term& term) {
  const abi::Term& value = operand(term, 1);
  const bool clamps =
      value.op == Op::Convert && term.number == abi::Term::Number::Percent && term.op == Op::Set;
  return clamps ? value_of(value, 0) : evaluate(value);
}

// Adds to a list of writes, which other values may share.
void TermInterpreter::write(Slice& writes, uint32_t feature, const Symbolic& value) {
  const auto append = [&](SymbolicWrite added) {
    if (writes.first + writes.count != writes_.size()) {
      const size_t first = writes_.size();
      for (uint32_t i = 0; i < writes.count; ++i) writes_.push_back(SymbolicWrite{writes_[writes.first + i]});
      writes.first = static_cast<uint32_t>(first);
      fuel_ -= static_cast<int32_t>(writes.count);
    }
    writes_.push_back(added);
    ++writes.count;
  };
  if (value.kind == Symbolic::Kind::Tuple && features_[feature].type->kind == abi::Kind::Struct) {
    for (uint32_t field = 0; field < value.items.count; ++field)
      write(writes, features_.part_of(feature, Feature::Kind::Field, field), element_of(value, field));
    return;
  }
  const auto overlaps = [&](const SymbolicWrite& other) {
    return features_.is_within(other.feature, feature) || features_.is_within(feature, other.feature);
  };
  if (value.kind != Symbolic::Kind::State) return append({feature, value});
  if (value.feature != feature || std::ranges::any_of(writes.of(writes_), overlaps))
    return append({feature, {}});
  // It is a changed copy of itself, as in `stock = after_crafting(stock, recipe)`.
  for (uint32_t i = 0; i < value.items.count; ++i) {
    const SymbolicWrite change = writes_[value.items.first + i];
    if (features_.is_within(change.feature, feature)) {
      append(change);
    } else if (overlaps(change)) {
      append({feature, {}});
    }
  }
}

void TermInterpreter::remove_keys(Slice& writes, const Symbolic& map, const Symbolic& keys) {
  const std::optional<uint32_t> count = length_of(keys);
  if (!count || features_[map.feature].type->kind != abi::Kind::Map) return write(writes, map.feature, {});
  fuel_ -= static_cast<int32_t>(*count);
  for (uint32_t i = 0; i < *count; ++i) {
    const Symbolic entry = part_under(Op::Lookup, map, element_of(keys, i));
    if (entry.kind != Symbolic::Kind::State || fuel_ < 0) return write(writes, map.feature, {});
    write(writes, entry.feature, features_[entry.feature].is_number() ? Symbolic::number(0) : Symbolic{});
    write(writes, features_.presence_of(entry.feature), Symbolic::number(0));
  }
}

void TermInterpreter::write_part(Slice& writes, const abi::Term& term, Symbolic place,
                                 const Symbolic& value) {
  place.items = writes;
  if (term.op == Op::Remove) {
    remove_keys(writes, place, value);
  } else {
    write(writes, place.feature, term.op == Op::Increase ? algebra_.sum(unwrapped(place), value) : value);
  }
  // Each key on the way to the place is there afterwards.
  for (const abi::Term* path = &operand(term, 0); is_part(*path); path = &operand(*path, 0)) {
    if (path->op == Op::Lookup) write(writes, features_.presence_of(place.feature), Symbolic::number(1));
    place.feature = features_[place.feature].parent;
  }
}

void TermInterpreter::assign_local(const abi::Term& term) {
  const abi::Term* root = &operand(term, 0);
  while (is_part(*root)) root = &operand(*root, 0);
  if (root->op != Op::Local) {
    abandon_if(true);
    return;
  }
  const Symbolic place = place_of(operand(term, 0));
  const Symbolic value = value_of(term, 1);
  Symbolic whole = local(root->value);
  if (root == &operand(term, 0) && term.op != Op::Remove) {
    const bool is_exact =
        term.number == abi::Term::Number::Int || !whole.is_constant() || !value.is_constant();
    if (term.op == Op::Set) {
      whole = value;
    } else if (term.number == abi::Term::Number::Percent) {
      whole = Symbolic::number(Interval{0, 100});
    } else {
      whole = is_exact ? algebra_.sum(whole, value)
                       : Symbolic::number(static_cast<float>(whole.constant.low + value.constant.low));
    }
  } else if (whole.kind == Symbolic::Kind::State && place.kind == Symbolic::Kind::State) {
    write_part(whole.items, term, place, value);
  } else {
    whole = {};
  }
  local(root->value) = whole;
}

std::span<const SymbolicWrite> TermInterpreter::effects() {
  Slice writes;
  for (const abi::Literal& flip : variant_->rule->flips)
    write(writes, features_.of_place(flip.bit), Symbolic::number(flip.value));
  const std::span<const uint32_t> targets = problem_->targets(*variant_);
  for (size_t i = 0; i < targets.size(); ++i) {
    if (targets[i] == kNone) continue;
    const abi::Term& term = start_clause(variant_->rule->effects[i]);
    const bool is_write = term.op == Op::Set || term.op == Op::Increase || term.op == Op::Remove;
    const Symbolic place = is_write ? place_of(operand(term, 0)) : Symbolic{};
    const Symbolic value = is_write ? assigned_value(term) : Symbolic{};
    if (place.kind == Symbolic::Kind::State && exit_ == Exit::None) {
      write_part(writes, term, place, value);
    } else {
      write(writes, features_.of_place(targets[i]), {});
    }
  }
  return writes.of(writes_);
}

}  // namespace gai::runtime::planning
