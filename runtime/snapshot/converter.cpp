#include "runtime/snapshot/converter.h"

#include "runtime/snapshot/image.h"
#include "runtime/values/map.h"
#include "runtime/values/ownership.h"
#include "runtime/values/write.h"
#include "runtime/world/host_call.h"

namespace gai::runtime {

namespace {

void store_real(const abi::Type& type, void* place, float value) {
  store(place, value);
  clamp_percents(type, place);
}

}  // namespace

Converter::Converter(State& state) : state_(state), scratch_(state.memory) {}

const void* Converter::convert(const Conversion& conversion, const void* value, const QualifiedName& subject,
                               Defaults defaults) {
  if (conversion.kind == Conversion::Kind::Same) return value;
  subject_ = &subject;
  defaults_ = defaults;
  scratch_.reset();
  void* converted = take_zeros(scratch_, conversion.to->size);
  convert_part(conversion, value, converted);
  return converted;
}

void Converter::convert_part(const Conversion& conversion, const void* from, void* to) {
  using enum Conversion::Kind;
  switch (conversion.kind) {
    case Impossible: refuse_type(*conversion.from, *conversion.to);
    case Cell: check_cell(conversion, load<abi::Ref>(from)); [[fallthrough]];
    case Same: copy_bytes(to, from, conversion.to->size); break;
    case IntToFloat: store_real(*conversion.to, to, static_cast<float>(load<int32_t>(from))); break;
    case Clamp: store_real(*conversion.to, to, load<float>(from)); break;
    case Enum: convert_case(conversion, from, to); break;
    case Struct: convert_struct(conversion, from, to); break;
    case Wrap: convert_into_optional(conversion, from, to); break;
    case Optional:
      if (is_present(*conversion.from, from)) convert_into_optional(conversion, from, to);
      break;
    case Elements: as_list(to) = convert_elements(conversion, as_list(from)); break;
  }
}

void Converter::refuse_type(const abi::Type& from, const abi::Type& to) const {
  if (from.kind != to.kind) refuse("`%.200s` does not widen to `%.200s`", from.name, to.name);
  refuse("`%.100s` does not widen to `%.100s`; if the type was renamed, write `%.100s was %.100s`", from.name,
         to.name, as_declared(to.name), from.name);
}

void Converter::convert_case(const Conversion& conversion, const void* from, void* to) {
  const auto old_case = load<uint32_t>(from);
  const char* old_name = conversion.from->cases[old_case];
  const int32_t new_case = conversion.cases[old_case];
  if (new_case == kNoMatch) {
    refuse(
        "`%.200s` no longer has the case `%.100s`; write `was %.100s` after the case that takes its values",
        conversion.to->name, old_name, old_name);
  }
  renamed_case_ |= !is_same_name(old_name, conversion.to->cases[new_case]);
  store(to, new_case);
}

void Converter::check_cell(const Conversion& conversion, abi::Ref cell) const {
  if (!state_.cells.is_alive(cell)) return;
  const uint32_t type = state_.cells.slot(cell).cell_type;
  if (std::ranges::binary_search(conversion.to->cell_types, type)) return;
  refuse("it refers to a `%.200s`, which is no `%.200s`", state_.module.cell_types[type].name,
         conversion.to->name);
}

void Converter::convert_struct(const Conversion& conversion, const void* from, void* to) {
  const abi::Type& type = *conversion.to;
  if (conversion.lost_field) reject_lost_value(*conversion.lost_field, type.name);
  bool has_new_fields = false;
  for (size_t index = 0; index < type.fields.size; ++index) {
    const abi::Field& field = type.fields[index];
    if (const Conversion* part = conversion.fields[index]) {
      const abi::Field& old_field = conversion.from->fields[conversion.parts.old_of[index]];
      convert_part(*part, offset_by(from, old_field.offset), offset_by(to, field.offset));
    } else if (field.has_default == 0 || type.fill_defaults == nullptr) {
      refuse("`%.200s.%.200s` is new and has no default", type.name, field.name);
    } else {
      has_new_fields = true;
    }
  }
  if (has_new_fields) fill_new_fields(conversion, to);
}

void Converter::fill_new_fields(const Conversion& conversion, void* value) {
  if (defaults_ == Defaults::LeaveZero) {
    left_out_ = true;
    return;
  }
  const abi::Type& type = *conversion.to;
  const std::span given = take_zeros<uint8_t>(scratch_, type.fields.size);
  std::ranges::transform(conversion.fields, given.begin(),
                         [](const Conversion* part) { return part != nullptr; });
  const HostCall call(state_);
  const abi::Fault fault = type.fill_defaults(&state_.host, value, given.data());
  if (fault_ == 0) fault_ = fault;
  for (size_t index = 0; index < given.size(); ++index) {
    const abi::Field& field = type.fields[index];
    if (given[index] == 0) own_lists(*field.type, offset_by(value, field.offset), scratch_);
  }
}

void Converter::convert_into_optional(const Conversion& conversion, const void* from, void* to) {
  convert_part(*conversion.element, from, to);
  const abi::Type& element = *conversion.to->element;
  if (element.kind != abi::Kind::Cell) store(offset_by(to, element.size), true);
}

abi::List Converter::convert_elements(const Conversion& conversion, const abi::List& from) {
  if (from.length == 0) return {};
  const abi::Type& type = *conversion.to;
  abi::List list = moved_to_block(type, {}, from.length, scratch_);
  for (; list.length < from.length; ++list.length) {
    convert_part(*conversion.element, element_at(*conversion.from, from, list.length),
                 std::memset(element_at(type, list, list.length), 0, type.element->size));
  }
  if (type.kind == abi::Kind::Map && !index_foreign_map(type, list)) {
    refuse("two keys of a `%.200s` would become one", type.name);
  }
  return list;
}

void expect_faultless(const abi::Module& module, abi::Fault fault) {
  if (fault == 0) return;
  if (abi::problem_of(fault) == abi::Problem::OutOfMemory) throw std::bad_alloc();
  const abi::Site& site = module.sites[abi::site_of(fault)];
  reject(Rejection::Reason::Mismatch, "%.600s:%u:%u: %s", site.file, site.line, site.column,
         describe(abi::problem_of(fault)));
}

}  // namespace gai::runtime
