// The JSON half of text.h.
#include <array>
#include <bit>
#include <cmath>

#include "runtime/values/layout.h"
#include "runtime/values/number_text.h"
#include "runtime/values/text.h"
#include "runtime/values/visit.h"

namespace gai::runtime {
namespace {

void append_json_float(std::pmr::string& out, float value) {
  if (std::isfinite(value)) {
    append_float(out, value);
  } else {
    out += "null";
  }
}

void append_as_json_string(std::pmr::string& out, const abi::Type& type, const void* value,
                           const Names& names) {
  std::pmr::string text(out.get_allocator());
  if (type.kind == abi::Kind::Enum) {
    text = type.cases[load<uint32_t>(value)];
  } else {
    append_text(text, type, value, names);
  }
  append_json_string(out, text);
}

void append_json_struct(std::pmr::string& out, const abi::Type& type, const void* value, const Names& names) {
  out += '{';
  for (const abi::Field& field : type.fields) {
    if (&field != type.fields.begin()) out += ',';
    append_json_string(out, field.name);
    out += ':';
    append_json(out, *field.type, offset_by(value, field.offset), names);
  }
  out += '}';
}

void append_json_elements(std::pmr::string& out, const abi::Type& type, const abi::List& list,
                          const Names& names) {
  const bool is_map = type.kind == abi::Kind::Map;
  out += is_map ? '{' : '[';
  for (int32_t i = 0; i < list.length; ++i) {
    if (i != 0) out += ',';
    const void* element = element_at(type, list, i);
    if (!is_map) {
      append_json(out, *type.element, element, names);
      continue;
    }
    append_as_json_string(out, *key_field(type).type, offset_by(element, key_field(type).offset), names);
    out += ':';
    append_json(out, *value_field(type).type, offset_by(element, value_field(type).offset), names);
  }
  out += is_map ? '}' : ']';
}

// Of the UTF-8 sequence of several bytes that the text begins with, or 0.
size_t sequence_length(std::string_view text) {
  constexpr std::array<uint32_t, 5> kLeast = {0, 0, 0x80, 0x800, 0x10000};
  const auto length = static_cast<size_t>(std::countl_one(static_cast<uint8_t>(text[0])));
  if (length < 2 || length >= kLeast.size() || length > text.size()) return 0;
  uint32_t point = static_cast<uint8_t>(text[0]) & (0x7FU >> length);
  for (const char letter : text.substr(1, length - 1)) {
    if ((letter & 0xC0) != 0x80) return 0;
    point = point << 6 | (letter & 0x3F);
  }
  return point >= kLeast[length] && point <= 0x10FFFF && point >> 11 != 0xD800 >> 11 ? length : 0;
}

// The visitor behind `append_json`.
struct JsonFormatter {
  std::pmr::string& out;
  const abi::Type& type;
  const void* value;
  const Names& names;

  void operator()(kind::Bool) const { append_source(out, type, value, names); }
  void operator()(kind::Int) const { append_source(out, type, value, names); }
  void operator()(kind::Real) const { append_json_float(out, load<float>(value)); }
  void operator()(kind::Instant) const { append_seconds(out, load<int64_t>(value)); }
  void operator()(kind::Interned) const { append_as_json_string(out, type, value, names); }
  void operator()(kind::Enum) const { append_as_json_string(out, type, value, names); }
  void operator()(kind::Vector) const {
    for (size_t i = 0; i < float_count(type); ++i) {
      out += i == 0 ? '[' : ',';
      append_json_float(out, float_at(value, i));
    }
    out += ']';
  }
  void operator()(kind::Cell) const {
    if (names.identify(load<abi::Ref>(value)).serial != 0) {
      append_as_json_string(out, type, value, names);
    } else {
      out += "null";
    }
  }
  void operator()(kind::Struct) const { append_json_struct(out, type, value, names); }
  void operator()(kind::Optional) const {
    if (is_present(type, value)) {
      append_json(out, *type.element, value, names);
    } else {
      out += "null";
    }
  }
  void operator()(kind::Sequence) const { append_json_elements(out, type, as_list(value), names); }
};

}  // namespace

void append_json(std::pmr::string& out, const abi::Type& type, const void* value, const Names& names) {
  visit_kind(type, JsonFormatter{out, type, value, names});
}

void append_json_string(std::pmr::string& out, std::string_view text) {
  constexpr std::string_view kHexDigits = "0123456789abcdef";
  out += '"';
  for (size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    const auto code = static_cast<uint8_t>(letter);
    if (code >= 0x80) {
      // A game's own strings may be in any encoding.
      const size_t length = sequence_length(text.substr(at));
      out += length != 0 ? text.substr(at, length) : "\\ufffd";
      at += length != 0 ? length - 1 : 0;
    } else if (letter == '"' || letter == '\\') {
      out += {'\\', letter};
    } else if (letter == '\n') {
      out += "\\n";
    } else if (code < ' ') {
      out += {'\\', 'u', '0', '0', kHexDigits[code / 16], kHexDigits[code % 16]};
    } else {
      out += letter;
    }
  }
  out += '"';
}

}  // namespace gai::runtime
