#include "runtime/values/text.h"

#include "runtime/values/layout.h"
#include "runtime/values/number_text.h"
#include "runtime/values/visit.h"
#include "runtime/values/weight.h"

namespace gai::runtime {
namespace {

void append_quoted(std::pmr::string& out, std::string_view text) {
  out += '"';
  for (const char letter : text) {
    switch (letter) {
      case '"': out += "\\\""; break;
      case '\\': out += "\\\\"; break;
      case '\n': out += "\\n"; break;
      case '\t': out += "\\t"; break;
      default: out += letter;
    }
  }
  out += '"';
}

void append_coordinates(std::pmr::string& out, const abi::Type& type, const void* value) {
  out += type.name;
  for (size_t i = 0; i < float_count(type); ++i) {
    out += i == 0 ? "(" : ", ";
    append_float(out, float_at(value, i));
  }
  out += ')';
}

void append_struct(std::pmr::string& out, const abi::Type& type, const void* value, const Names& names) {
  out += type.name;
  out += " {";
  for (const abi::Field& field : type.fields) {
    out += &field == type.fields.begin() ? " " : ", ";
    out += field.name;
    out += ": ";
    append_source(out, *field.type, offset_by(value, field.offset), names);
  }
  out += " }";
}

void append_elements(std::pmr::string& out, const abi::Type& type, const abi::List& list,
                     const Names& names) {
  out += '[';
  for (int32_t i = 0; i < list.length; ++i) {
    if (i != 0) out += ", ";
    const void* element = element_at(type, list, i);
    if (type.kind == abi::Kind::List) {
      append_source(out, *type.element, element, names);
      continue;
    }
    append_source(out, *key_field(type).type, offset_by(element, key_field(type).offset), names);
    out += ": ";
    append_source(out, *value_field(type).type, offset_by(element, value_field(type).offset), names);
  }
  out += type.kind == abi::Kind::Map && list.length == 0 ? ":]" : "]";
}

// The visitor behind `append_source`.
struct SourceFormatter {
  std::pmr::string& out;
  const abi::Type& type;
  const void* value;
  const Names& names;

  void operator()(kind::Bool) const { out += load<uint8_t>(value) != 0 ? "true" : "false"; }
  void operator()(kind::Int) const { append_integer(out, load<int32_t>(value)); }
  void operator()(kind::Real) const { append_float(out, load<float>(value)); }
  void operator()(kind::Instant) const {
    out += "instant(";
    append_seconds(out, load<int64_t>(value));
    out += ')';
  }
  void operator()(kind::String) const { append_quoted(out, names.text_of(load<abi::Symbol>(value))); }
  void operator()(kind::Tag) const { out.append("#").append(names.text_of(load<abi::Symbol>(value))); }
  void operator()(kind::Vector) const { append_coordinates(out, type, value); }
  void operator()(kind::Enum) const {
    out.append(type.name).append(".").append(type.cases[load<uint32_t>(value)]);
  }
  void operator()(kind::Cell) const { append_cell(out, names.identify(load<abi::Ref>(value))); }
  void operator()(kind::Struct) const { append_struct(out, type, value, names); }
  void operator()(kind::Optional) const {
    if (is_present(type, value)) {
      append_source(out, *type.element, value, names);
    } else {
      out += "none";
    }
  }
  void operator()(kind::Sequence) const { append_elements(out, type, as_list(value), names); }
};

}  // namespace

void append_text(std::pmr::string& out, const abi::Type& type, const void* value, const Names& names) {
  if (type.kind == abi::Kind::String) {
    out += names.text_of(load<abi::Symbol>(value));
  } else if (type.kind == abi::Kind::Optional && is_present(type, value)) {
    append_text(out, *type.element, value, names);
  } else {
    append_source(out, type, value, names);
  }
}

void append_source(std::pmr::string& out, const abi::Type& type, const void* value, const Names& names) {
  visit_kind(type, SourceFormatter{out, type, value, names});
}

void append_brief_source(std::pmr::string& out, const abi::Type& type, const void* value,
                         const Names& names) {
  constexpr int64_t kHeaviestShown = 1'000'000;
  if (weigh(type, value, kHeaviestShown)) {
    append_source(out, type, value, names);
  } else {
    out += "too large to show";
  }
}

void append_cell(std::pmr::string& out, const CellIdentity& cell) {
  if (cell.serial == 0) {
    out += "<gone>";
  } else if (!cell.name.empty()) {
    out += cell.name;
  } else {
    out.append(cell.type).append("#");
    append_integer(out, cell.serial);
  }
}

}  // namespace gai::runtime
