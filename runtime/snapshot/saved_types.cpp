#include "runtime/snapshot/saved_types.h"

#include <algorithm>

#include "runtime/snapshot/image.h"
#include "runtime/values/visit.h"

namespace gai::runtime {
namespace {

constexpr size_t kLongestSavedName = 4096;

struct SavedKind {
  abi::Kind kind;
  uint32_t size;  // or 0 if it depends on its parts
  uint32_t alignment;
  uint32_t least_bytes;  // without its parts
};

// A kind's number in a save is its place here, whatever becomes of abi::Kind. Only ever append.
constexpr std::array<SavedKind, 17> kSavedKinds = {{
    {abi::Kind::Bool, 1, 1, 1},
    {abi::Kind::Int, 4, 4, 4},
    {abi::Kind::Float, 4, 4, 4},
    {abi::Kind::Percent, 4, 4, 4},
    {abi::Kind::Instant, 8, 8, 8},
    {abi::Kind::String, 4, 4, 4},
    {abi::Kind::Tag, 4, 4, 4},
    {abi::Kind::Point, 8, 4, 8},
    {abi::Kind::Arrow, 8, 4, 8},
    {abi::Kind::Point3, 12, 4, 12},
    {abi::Kind::Arrow3, 12, 4, 12},
    {abi::Kind::Enum, 4, 4, 4},
    {abi::Kind::Struct, 0, 1, 1},
    {abi::Kind::Optional, 0, 1, 1},
    {abi::Kind::List, sizeof(abi::List), alignof(abi::List), 4},
    {abi::Kind::Map, sizeof(abi::List), alignof(abi::List), 4},
    {abi::Kind::Cell, 8, 8, 8},
}};

uint32_t rounded_up(uint32_t size, uint32_t alignment) { return (size + alignment - 1) & ~(alignment - 1); }

class TypeTableReader {
 public:
  TypeTableReader(ByteReader& in, Arena& arena)
      : in_(in), arena_(arena), types_(take_zeros<SavedType>(arena, read_declaration_count(in))) {}

  std::span<const SavedType> read() {
    for (SavedType& type : types_) read_type(type);
    for (SavedType& type : types_) lay_out(type, 0);
    return types_;
  }

 private:
  const abi::Type* read_part() { return &types_[in_.index_below(types_.size())]; }
  SavedType& own(const abi::Type* part) {
    return types_[static_cast<const SavedType*>(part) - types_.data()];
  }

  void read_type(SavedType& type) {
    const SavedKind& kind = in_.one_of(kSavedKinds);
    type.kind = kind.kind;
    type.size = kind.size;
    type.alignment = kind.alignment;
    type.least_bytes = kind.least_bytes;
    type.name = read_name(in_, arena_);
    visit_kind(type, Overloaded{
                         [](kind::Leaf) {},
                         [&](kind::Enum) { read_cases(type); },
                         [&](kind::Cell) { read_cell_types(type); },
                         [&](kind::Struct) { read_fields(type); },
                         [&](kind::Optional) { type.element = read_part(); },
                         [&](kind::Sequence) {
                           // Assuming that it holds cells is safe, and avoids a walk round a struct that
                           // holds a list of itself.
                           type.flags = abi::Type::kHoldsLists | abi::Type::kHoldsCells;
                           type.element = read_part();
                         },
                     });
  }

  void read_cases(SavedType& type) {
    type.cases = read_names(in_, arena_);
    const std::span cases_were = take_zeros<abi::FormerNames>(arena_, type.cases.size);
    for (abi::FormerNames& names : cases_were) names = read_former_names(in_, arena_);
    type.cases_were = as_array(cases_were);
  }

  void read_fields(SavedType& type) {
    const std::span fields = take_zeros<abi::Field>(arena_, read_declaration_count(in_));
    for (abi::Field& field : fields) {
      field = {.name = read_name(in_, arena_),
               .was = read_former_names_of_value(in_, arena_),
               .type = read_part()};
    }
    type.fields = as_array(fields);
  }

  void read_cell_types(SavedType& type) {
    const std::span numbers = take_zeros<uint32_t>(arena_, read_declaration_count(in_));
    for (uint32_t& number : numbers) number = in_.u32();
    expect_valid(std::ranges::is_sorted(numbers), "a list of cell types is out of order");
    type.cell_types = as_array(numbers);
    type.flags = abi::Type::kHoldsCells;
  }

  // Computes the type's size, alignment and offsets. The depth limit also stops a type that contains itself.
  void lay_out(SavedType& type, int depth) {
    if (type.height != 0) return;
    expect_valid(depth < kDeepestSavedValue, "a type is nested too deeply");
    int height = 1;
    // Adds a part at the end of the type, and returns its offset.
    const auto add_part = [&](SavedType& part) {
      constexpr uint64_t kLargestValue = uint64_t{1} << 26;
      lay_out(part, depth + 1);
      height = std::max(height, part.height + 1);
      type.least_bytes += part.least_bytes;
      expect_valid(height <= kDeepestSavedValue && type.least_bytes <= kLargestValue, "a type is too large");
      type.flags |= part.flags;
      type.alignment = std::max(type.alignment, part.alignment);
      type.size = rounded_up(type.size, part.alignment) + part.size;
      return type.size - part.size;
    };
    for (const abi::Field& field : type.fields) {
      const_cast<abi::Field&>(field).offset = add_part(own(field.type));  // it lies in `arena_`
    }
    if (type.kind == abi::Kind::Optional) {
      add_part(own(type.element));
      if (type.element->kind != abi::Kind::Cell) ++type.size;
    } else if (type.kind == abi::Kind::Map) {
      expect_valid(type.element->fields.size == 2, "a map's entry is not a key and a value");
    }
    type.size = rounded_up(type.size, type.alignment);
    type.height = height;
  }

  ByteReader& in_;
  Arena& arena_;
  std::span<SavedType> types_;
};

}  // namespace

uint32_t TypeTableWriter::number_of(const abi::Type& type) {
  const auto [entry, is_new] = numbers_.try_emplace(&type, static_cast<uint32_t>(types_.size()));
  if (is_new) types_.push_back(&type);
  return entry->second;
}

void TypeTableWriter::write(ByteWriter& out) {
  for (size_t done = 0; done < types_.size(); ++done) {  // NOLINT(modernize-loop-convert): it grows
    const abi::Type& type = *types_[done];
    if (type.element != nullptr) number_of(*type.element);
    if (type.kind != abi::Kind::Struct) continue;
    for (const abi::Field& field : type.fields) number_of(*field.type);
  }
  out.count(types_.size());
  for (const abi::Type* type : types_) write_type(out, *type);
}

void TypeTableWriter::write_type(ByteWriter& out, const abi::Type& type) {
  out.u8(static_cast<uint8_t>(std::ranges::find(kSavedKinds, type.kind, &SavedKind::kind) -
                              kSavedKinds.begin()));
  write_name(out, type.name);
  visit_kind(type, Overloaded{
                       [](kind::Leaf) {},
                       [&](kind::Enum) {
                         write_names(out, type.cases);
                         for (const abi::FormerNames names : type.cases_were) write_names(out, names);
                       },
                       [&](kind::Cell) {
                         out.count(type.cell_types.size);
                         for (const uint32_t cell_type : type.cell_types) out.u32(cell_type);
                       },
                       [&](kind::Struct) {
                         out.count(type.fields.size);
                         for (const abi::Field& field : type.fields) {
                           write_name(out, field.name);
                           write_names(out, field.was);
                           out.u32(number_of(*field.type));
                         }
                       },
                       [&](kind::Optional) { out.u32(number_of(*type.element)); },
                       [&](kind::Sequence) { out.u32(number_of(*type.element)); },
                   });
}

std::span<const SavedType> read_type_table(ByteReader& in, Arena& arena) {
  return TypeTableReader(in, arena).read();
}

void write_name(ByteWriter& out, std::string_view name) {
  if (name.size() > kLongestSavedName) {
    reject(Rejection::Reason::Limit, "the name `%.40s...` is too long to be saved", name.data());
  }
  out.text(name);
}

const char* read_name(ByteReader& in, Arena& arena) {
  const std::string_view name = in.text();
  expect_valid(name.size() <= kLongestSavedName, "a name is too long");
  return arena.copy_text(name).data();
}

void write_names(ByteWriter& out, abi::Array<const char*> names) {
  out.count(names.size);
  for (const char* name : names) write_name(out, name);
}

abi::Array<const char*> read_names(ByteReader& in, Arena& arena) {
  const std::span names = take_zeros<const char*>(arena, read_declaration_count(in));
  for (const char*& name : names) name = read_name(in, arena);
  return as_array(names);
}

abi::FormerNames read_former_names(ByteReader& in, Arena& arena) {
  return in.version() >= 2 ? read_names(in, arena) : abi::FormerNames{};
}

abi::FormerNames read_former_names_of_value(ByteReader& in, Arena& arena) {
  if (in.version() >= 2) return read_names(in, arena);
  const char* name = read_name(in, arena);
  if (*name == '\0') return {};
  return {static_cast<const char* const*>(arena.copy(static_cast<const void*>(&name), sizeof name)), 1};
}

uint32_t read_declaration_count(ByteReader& in) {
  constexpr uint32_t kMostDeclarations = 1 << 20;
  const uint32_t count = in.count(sizeof(uint32_t));
  expect_valid(count <= kMostDeclarations, "it declares too much");
  return count;
}

}  // namespace gai::runtime
