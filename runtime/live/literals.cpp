#include "runtime/live/literals.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "runtime/values/visit.h"

namespace gai::live {
namespace {

constexpr int kDeepestLiteral = 32;

size_t words_for(size_t bytes) { return (bytes / sizeof(uint64_t)) + 1; }

}  // namespace

void* LiteralReader::allocate(size_t size) { return blocks_.emplace_back(words_for(size)).data(); }

const void* LiteralReader::read(const abi::Type& type) {
  void* value = allocate(type.size);
  fill(type, value);
  return value;
}

const void* LiteralReader::read_arguments(const abi::Type& type, std::string_view closer) {
  void* value = allocate(type.size);
  fill_fields(type, value, closer);
  return value;
}

void LiteralReader::fill(const abi::Type& type, void* value) {
  namespace kind = runtime::kind;
  using runtime::store;
  if (++depth_ > kDeepestLiteral) api::refuse(GAI_ERROR_LIMIT, "a value may nest %d deep", kDeepestLiteral);
  const auto fill_record = [&](std::string_view opener, std::string_view closer) {
    scanner_.take_word(type.name);
    scanner_.expect(opener);
    fill_fields(type, value, closer);
  };
  runtime::visit_kind(
      type, runtime::Overloaded{
                [&](kind::Bool) {
                  store(value, scanner_.take_word("true"));
                  if (!runtime::load<bool>(value) && !scanner_.take_word("false"))
                    scanner_.refuse_next("`true` or `false`");
                },
                [&](kind::Int) { store(value, static_cast<int32_t>(read_whole_number(INT32_MAX))); },
                [&](kind::Real) { store(value, read_float()); },
                [&](kind::Instant) { store(value, read_instant()); },
                [&](kind::String) { store(value, intern(scanner_.quoted())); },
                [&](kind::Tag) {
                  scanner_.expect("#");
                  store(value, intern(scanner_.name()));
                },
                [&](kind::Enum) { store(value, read_case(type)); },
                [&](kind::Cell) { store(value, read_cell()); },
                [&](kind::Vector) { fill_record("(", ")"); },
                [&](kind::Struct) { fill_record("{", "}"); },
                [&](kind::Optional) { fill_optional(type, value); },
                [&](kind::Sequence) { fill_elements(type, value); },
            });
  --depth_;
}

void LiteralReader::fill_optional(const abi::Type& type, void* value) {
  if (scanner_.take_word("none")) return;
  fill(*type.element, value);
  if (type.element->kind != abi::Kind::Cell)
    runtime::store(runtime::offset_by(value, type.element->size), true);
}

void LiteralReader::fill_fields(const abi::Type& type, void* value, std::string_view closer) {
  std::vector<uint8_t> given(type.fields.size);
  for (size_t index = 0; !scanner_.take(closer); ++index) {
    Scanner ahead = scanner_;
    const std::string_view name = ahead.name();
    if (!name.empty() && ahead.take(":")) {
      const auto is_named = [&](const abi::Field& field) { return name == field.name; };
      index = static_cast<size_t>(std::ranges::find_if(type.fields, is_named) - type.fields.begin());
      if (index == given.size()) scanner_.refuse_next("the name of a field");
      scanner_ = ahead;
    }
    if (index >= given.size()) scanner_.refuse_next("`" + std::string(closer) + "`");
    if (given[index] != 0) api::refuse(GAI_ERROR_ARGUMENT, "`%s` is given twice", type.fields[index].name);
    given[index] = 1;
    fill(*type.fields[index].type, runtime::offset_by(value, type.fields[index].offset));
    if (scanner_.take(",")) continue;
    scanner_.expect(closer);
    break;
  }
  for (size_t index = 0; index < given.size(); ++index) {
    const abi::Field& field = type.fields[index];
    // A default that holds lists would lie in the world's scratch memory, which the next one reuses.
    if (given[index] == 0 && (field.has_default == 0 || runtime::holds_lists(*field.type)))
      api::refuse(GAI_ERROR_ARGUMENT, "`%s` needs a value of the type `%s`", field.name, field.type->name);
  }
  if (std::ranges::count(given, 0) > 0)
    api::expect_no_fault(world_, world_.core.fill_defaults(type, value, given.data()));
}

void LiteralReader::fill_elements(const abi::Type& type, void* value) {
  const bool is_map = type.kind == abi::Kind::Map;
  std::vector<uint64_t>& block = blocks_.emplace_back();
  abi::List list{};
  scanner_.expect("[");
  if (is_map) scanner_.take(":");
  while (!scanner_.take("]")) {
    block.resize(words_for((static_cast<size_t>(list.length) + 1) * type.element->size));
    list.data = block.data();
    void* element = runtime::element_at(type, list, list.length++);
    if (is_map) {
      fill(*runtime::key_field(type).type, runtime::offset_by(element, runtime::key_field(type).offset));
      scanner_.expect(":");
      fill(*runtime::value_field(type).type, runtime::offset_by(element, runtime::value_field(type).offset));
    } else {
      fill(*type.element, element);
    }
    if (scanner_.take(",")) continue;
    scanner_.expect("]");
    break;
  }
  runtime::store(value, list);
}

double LiteralReader::read_whole_number(double largest) {
  Scanner start = scanner_;
  const double number = scanner_.number();
  if (number != std::floor(number) || number > largest || number < -largest - 1)
    start.refuse_next("a whole number that fits an `int`");
  return number;
}

float LiteralReader::read_float() {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  if (scanner_.take_word("inf")) return kInfinity;
  if (scanner_.take("-inf")) return -kInfinity;
  Scanner start = scanner_;
  const double number = scanner_.number();
  if (std::abs(number) > std::numeric_limits<float>::max()) start.refuse_next("a number that fits a `float`");
  return static_cast<float>(number);
}

int64_t LiteralReader::read_instant() {
  constexpr double kLatestSecond = 1e12;
  const bool is_call = scanner_.take_word("instant") && scanner_.take("(");
  const double seconds = std::clamp(scanner_.number(), -kLatestSecond, kLatestSecond);
  if (is_call) scanner_.expect(")");
  return std::llround(seconds * 1e6);
}

int32_t LiteralReader::read_case(const abi::Type& type) {
  std::string cases;
  for (uint32_t index = 0; index < type.cases.size; ++index) {
    const std::string name = type.cases[index];
    if (scanner_.take_word(name) || scanner_.take_word(type.name + ("." + name)))
      return static_cast<int32_t>(index);
    cases += (index == 0 ? "one of `" : ", `") + name + "`";
  }
  scanner_.refuse_next(cases);
}

abi::Ref LiteralReader::read_cell() {
  std::string name(scanner_.name());
  if (name.empty()) scanner_.refuse_next("a cell, such as `Guard#12`,");
  if (scanner_.take("#")) name += "#" + std::to_string(static_cast<int64_t>(read_whole_number(1e15)));
  return required_cell(world_, name);
}

abi::Symbol LiteralReader::intern(std::string_view text) {
  if (text.find('\0') != std::string_view::npos)
    api::refuse(GAI_ERROR_ARGUMENT, "a string cannot hold a NUL");
  const std::optional<abi::Symbol> symbol = world_.core.intern(text);
  if (!symbol) throw std::bad_alloc();
  return *symbol;
}

}  // namespace gai::live
