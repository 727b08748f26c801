// A Conversion is a recipe, as plain data, for turning a value of an old type into one of a new type. A
// Converter carries it out. Whether that succeeds can depend on the value: an enum may have lost a case that
// no value has.
#pragma once

#include <map>

#include "runtime/snapshot/losses.h"
#include "runtime/snapshot/matching.h"
#include "runtime/snapshot/report.h"

namespace gai::runtime {

struct Conversion {
  enum class Kind : uint8_t {
    Impossible,
    Same,  // the old bytes are a value of the new type
    IntToFloat,
    Clamp,  // a float to a percent
    Enum,
    Cell,  // some of the old type's cells do not fit the new one
    Struct,
    Wrap,  // into an optional
    Optional,
    Elements,  // of a list or a map
  };

  Kind kind;
  const abi::Type* from;
  const abi::Type* to;
  const Conversion* element;
  std::span<const int32_t> cases;             // the new case of each old one
  Matching parts;                             // of a struct's fields
  std::span<const Conversion*> fields;        // by new field; null for one that takes its default
  std::optional<SuspectedRename> lost_field;  // refuses any value of the struct
};

// Plans each pair of types once, and reports what becomes of fields and cases.
class Conversions {
 public:
  Conversions(Matching cell_types, Report& report, Arena& arena)
      : cell_types_(cell_types), report_(report), arena_(arena), known_(&arena) {}

  const Conversion* between(const abi::Type& from, const abi::Type& to, int depth = 0);

  // A dropped var, field or global beside a new one that `was` could give its value to. One of the same type
  // is suggested before a wider one. `is_stored` tells which declarations have a value to lose.
  template <typename Declaration, typename IsStored>
  std::optional<SuspectedRename> find_lost_value(abi::Array<Declaration> old_items,
                                                 abi::Array<Declaration> new_items, const Matching& matching,
                                                 abi::Array<const char*> removed, IsStored is_stored) const {
    for (const bool may_widen : {false, true}) {
      const auto could_replace = [&](const Declaration& was, const Declaration& now) {
        return is_stored(was) && is_stored(now) &&
               (may_widen ? widens(*was.type, *now.type) : looks_like_same_type(*was.type, *now.type));
      };
      if (const auto rename = find_suspected_rename(old_items, new_items, matching, removed, could_replace))
        return SuspectedRename{rename->dropped, rename->added, may_widen};
    }
    return std::nullopt;
  }
  // Among the fields of a struct, or the vars in a cell type's record.
  std::optional<SuspectedRename> find_lost_field(const abi::Type& was, const abi::Type& now,
                                                 const Matching& fields,
                                                 abi::Array<const char*> removed) const;

 private:
  bool widens(const abi::Type& from, const abi::Type& to) const;
  Conversion::Kind plan(Conversion& conversion, int depth);
  bool follow_type(const Conversion& conversion);
  Conversion::Kind plan_enum(Conversion& conversion);
  Conversion::Kind plan_cell(const Conversion& conversion) const;
  Conversion::Kind plan_struct(Conversion& conversion, int depth);

  Matching cell_types_;
  Report& report_;
  Arena& arena_;
  std::pmr::map<std::pair<const abi::Type*, const abi::Type*>, Conversion> known_;
};

// Reports whether a var, a field or a global is added, dropped, renamed or converted. Either side may be
// null.
template <typename Declaration>
void report_declaration(Report& report, const char* owner, const Declaration* was, const Declaration* now) {
  using enum Change::Kind;
  const char* name = (now != nullptr ? now : was)->name;
  const QualifiedName subject = owner != nullptr ? QualifiedName(owner, name) : QualifiedName(name);
  if (now == nullptr) return report.add(Dropped, subject, "dropped `%s`");
  if (was == nullptr) return report.add(Added, subject, "added `%s`");
  report.add_if_renamed(subject, was->name, name);
  if (!is_same_type(*was->type, *now->type)) {
    report.add(Converted, subject, "converted `%s` from `%.200s` to `%.200s`", was->type->name,
               now->type->name);
  }
}

// Calls `report_declaration` for all the fields of a struct, or the vars of a cell type.
void report_fields(Report& report, const char* owner, abi::Array<abi::Field> old_fields,
                   abi::Array<abi::Field> new_fields, const Matching& matching);

}  // namespace gai::runtime
