#include "runtime/snapshot/conversion.h"

#include "runtime/snapshot/image.h"
#include "runtime/snapshot/saved_types.h"
#include "runtime/values/visit.h"

namespace gai::runtime {
namespace {

bool is_real(abi::Kind kind) { return kind == abi::Kind::Float || kind == abi::Kind::Percent; }

// The bindings of an action or an option may be renamed while it runs, without `was`. So those that found no
// namesake are matched by position, unless their number has changed too.
void match_rest_by_place(const Matching& fields) {
  if (fields.old_of.size() != fields.new_of.size()) return;
  for (int32_t index = 0; index < std::ssize(fields.old_of); ++index) {
    if (fields.old_of[index] != kNoMatch || fields.new_of[index] != kNoMatch) continue;
    fields.old_of[index] = fields.new_of[index] = index;
  }
}

int optional_depth(const abi::Type& type) {
  return type.kind == abi::Kind::Optional ? 1 + optional_depth(*type.element) : 0;
}

}  // namespace

const Conversion* Conversions::between(const abi::Type& from, const abi::Type& to, int depth) {
  const auto [entry, is_new] = known_.try_emplace({&from, &to});
  Conversion& conversion = entry->second;
  if (!is_new) return &conversion;
  // The entry is Impossible while it is being planned. A struct that holds a list of itself thus never counts
  // as Same, and is converted part by part.
  conversion = {.kind = Conversion::Kind::Impossible, .from = &from, .to = &to};
  if (depth < kDeepestSavedValue / 2) conversion.kind = plan(conversion, depth + 1);
  return &conversion;
}

Conversion::Kind Conversions::plan(Conversion& conversion, int depth) {
  using enum Conversion::Kind;
  const abi::Type& from = *conversion.from;
  const abi::Type& to = *conversion.to;
  if (optional_depth(to) > optional_depth(from)) {
    conversion.element = between(from, *to.element, depth);
    return Wrap;
  }
  if (from.kind == abi::Kind::Int && is_real(to.kind)) return IntToFloat;
  if (from.kind == abi::Kind::Percent && to.kind == abi::Kind::Float) return Same;
  if (from.kind == abi::Kind::Float && to.kind == abi::Kind::Percent) return Clamp;
  if (from.kind != to.kind) return Impossible;
  const auto plan_element = [&](Conversion::Kind if_it_changes) {
    conversion.element = between(*from.element, *to.element, depth);
    return conversion.element->kind == Same ? Same : if_it_changes;
  };
  return visit_kind(to, Overloaded{
                            [](kind::Leaf) { return Same; },
                            [&](kind::Enum) { return plan_enum(conversion); },
                            [&](kind::Cell) { return plan_cell(conversion); },
                            [&](kind::Struct) { return plan_struct(conversion, depth); },
                            [&](kind::Optional) { return plan_element(Optional); },
                            [&](kind::Sequence) { return plan_element(Elements); },
                        });
}

// Unlike `between`, it reports nothing, as the two types may have nothing to do with each other.
bool Conversions::widens(const abi::Type& from, const abi::Type& to) const {
  if (optional_depth(to) > optional_depth(from)) return widens(from, *to.element);
  if (is_real(to.kind)) return is_real(from.kind) || from.kind == abi::Kind::Int;
  if (from.kind != to.kind) return false;
  if (to.kind == abi::Kind::Map) {
    return widens(*key_field(from).type, *key_field(to).type) &&
           widens(*value_field(from).type, *value_field(to).type);
  }
  if (to.element != nullptr) return widens(*from.element, *to.element);
  if (looks_like_same_type(from, to)) return true;
  const auto lives_on = [&](uint32_t old_type) { return cell_types_.new_of[old_type] != kNoMatch; };
  return to.kind == abi::Kind::Cell && std::ranges::any_of(from.cell_types, lives_on) &&
         plan_cell({.from = &from, .to = &to}) == Conversion::Kind::Same;
}

std::optional<SuspectedRename> Conversions::find_lost_field(const abi::Type& was, const abi::Type& now,
                                                            const Matching& fields,
                                                            abi::Array<const char*> removed) const {
  return find_lost_value(was.fields, now.fields, fields, removed, [](const abi::Field&) { return true; });
}

// Whether the new enum or struct is the old one, under the same name or another.
bool Conversions::follow_type(const Conversion& conversion) {
  if (!has_or_had_name(*conversion.to, *conversion.from)) return false;
  report_.add_if_renamed(QualifiedName(conversion.to->name), conversion.from->name, conversion.to->name);
  return true;
}

Conversion::Kind Conversions::plan_enum(Conversion& conversion) {
  const abi::Type& from = *conversion.from;
  const abi::Type& to = *conversion.to;
  if (!follow_type(conversion)) return Conversion::Kind::Impossible;
  conversion.cases = match_cases(from, to, arena_);
  bool is_same = true;
  for (int32_t index = 0; index < std::ssize(conversion.cases); ++index) {
    const char* name = from.cases[index];
    const int32_t now = conversion.cases[index];
    is_same = is_same && now == index && is_same_name(name, to.cases[now]);
    if (now == kNoMatch) {
      report_.add(Change::Kind::Dropped, {from.name, name}, "dropped the case `%s`");
    } else {
      report_.add_if_renamed({to.name, to.cases[now]}, name, to.cases[now]);
    }
  }
  return is_same ? Conversion::Kind::Same : Conversion::Kind::Enum;
}

// The cells of a dropped type are gone, and a reference to a gone cell fits any cell type.
Conversion::Kind Conversions::plan_cell(const Conversion& conversion) const {
  const bool all_fit = std::ranges::all_of(conversion.from->cell_types, [&](uint32_t old_type) {
    const int32_t type = cell_types_.new_of[old_type];
    return type == kNoMatch ||
           std::ranges::binary_search(conversion.to->cell_types, static_cast<uint32_t>(type));
  });
  return all_fit ? Conversion::Kind::Same : Conversion::Kind::Cell;
}

Conversion::Kind Conversions::plan_struct(Conversion& conversion, int depth) {
  const abi::Type& from = *conversion.from;
  const abi::Type& to = *conversion.to;
  if (!follow_type(conversion)) return Conversion::Kind::Impossible;
  conversion.parts = match(from.fields, to.fields, arena_);
  conversion.fields = take_zeros<const Conversion*>(arena_, to.fields.size);
  if (*to.name != '\0') {
    report_fields(report_, to.name, from.fields, to.fields, conversion.parts);
    conversion.lost_field = find_lost_field(from, to, conversion.parts, to.removed);
  } else {
    match_rest_by_place(conversion.parts);
  }

  bool is_same = from.fields.size == to.fields.size && from.size == to.size;
  for (size_t index = 0; index < to.fields.size; ++index) {
    const abi::Field* old_field = matched(from.fields, conversion.parts.old_of[index]);
    if (old_field != nullptr)
      conversion.fields[index] = between(*old_field->type, *to.fields[index].type, depth);
    is_same = is_same && old_field == &from.fields[index] && old_field->offset == to.fields[index].offset &&
              conversion.fields[index]->kind == Conversion::Kind::Same;
  }
  return is_same ? Conversion::Kind::Same : Conversion::Kind::Struct;
}

void report_fields(Report& report, const char* owner, abi::Array<abi::Field> old_fields,
                   abi::Array<abi::Field> new_fields, const Matching& matching) {
  for (size_t index = 0; index < old_fields.size; ++index) {
    report_declaration(report, owner, &old_fields[index], matched(new_fields, matching.new_of[index]));
  }
  for (size_t index = 0; index < new_fields.size; ++index) {
    if (matching.old_of[index] == kNoMatch)
      report_declaration<abi::Field>(report, owner, nullptr, &new_fields[index]);
  }
}

}  // namespace gai::runtime
