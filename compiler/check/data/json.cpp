// `load_json`: objects become structs and maps, and arrays become lists and points.
#include "compiler/data/json.h"

#include "compiler/check/data/reader.h"
#include "compiler/check/typing/conversions.h"
#include "compiler/check/wording.h"
#include "compiler/data/limits.h"

namespace gai::check {
namespace {

using data::Json;

std::vector<data::Text> member_names(const Json& object) {
  std::vector<data::Text> names;
  for (size_t i = 0; i < object.items.size(); i += 2) names.push_back(object.items[i].token);
  return names;
}

std::string describe_json(const Json& value) {
  switch (value.kind) {
    case Json::Kind::String: return "the string " + data::shown(value.token.text);
    case Json::Kind::Array: return "an array of " + counted(value.items.size(), "value");
    case Json::Kind::Object: return "an object";
    default: return data::shown(value.token.text);
  }
}

// A string may spell any value that is not made of others, so that a time can have its unit.
bool can_spell(const Json& value, TypeRef type) {
  const bool is_numeric = is_number(type) || type->is(TypeKind::Instant);
  if (value.is(Json::Kind::Number)) return is_numeric;
  if (value.is(Json::Kind::Bool)) return type->is(TypeKind::Bool);
  return value.is(Json::Kind::String) &&
         (is_numeric || type->is(TypeKind::Bool) || type->is(TypeKind::String) || type->is(TypeKind::Tag) ||
          type->is(TypeKind::Enum));
}

class JsonReader {
 public:
  explicit JsonReader(DataReader& reader) : reader_(reader) {}

  ExprRef read(const Json& value, TypeRef type, std::string_view field) {
    if (failed(type) || reader_.has_given_up()) return reader_.error();
    if (type->is(TypeKind::Optional)) {
      if (value.is(Json::Kind::Null)) return reader_.make(Op::None, type);
      return reader_.make(Op::Some, type, {read(value, type->element, field)});
    }
    if (can_spell(value, type)) {
      const Override notation(reader_.notation,
                              data::Notation{.has_decimal_point = value.is(Json::Kind::Number)});
      return reader_.from_text(value.token, type, field);
    }
    if (value.is(Json::Kind::Object) && type->is(TypeKind::Struct)) return read_struct(value, type);
    if (value.is(Json::Kind::Object) && type->is(TypeKind::Map)) return read_map(value, type, field);
    if (value.is(Json::Kind::Array) && type->is(TypeKind::List))
      return reader_.make_list(type, read_elements(value, type->element, field));
    if (value.is(Json::Kind::Array) && dimensions_of(type) > 0 && value.items.size() == dimensions_of(type))
      return reader_.make(Op::Construct, type, read_elements(value, reader_.cx.float_type, field));
    reader_.report_bad_value(value.token.span, field, describe_wanted(type), describe_json(value));
    return reader_.error();
  }

 private:
  std::string describe_wanted(TypeRef type) const {
    if (dimensions_of(type) > 0) return "an array of " + reader_.describe(type);
    if (type->is(TypeKind::List)) return "an array";
    return type->is(TypeKind::Struct) || type->is(TypeKind::Map) ? "an object" : reader_.describe(type);
  }

  std::vector<ExprRef> read_elements(const Json& array, TypeRef type, std::string_view field) {
    std::vector<ExprRef> elements;
    for (const Json& element : array.items) elements.push_back(read(element, type, field));
    return elements;
  }

  ExprRef read_map(const Json& object, TypeRef type, std::string_view field) {
    std::vector<ExprRef> entries;
    for (size_t i = 0; i < object.items.size(); i += 2) {
      entries.push_back(reader_.from_text(object.items[i].token, type->key, field));
      entries.push_back(read(object.items[i + 1], type->element, field));
    }
    return reader_.make_map(type, std::move(entries), member_names(object));
  }

  // The objects of an array mostly have the same names, which are matched once.
  const std::optional<DataReader::Givers>& match_members(const Json& object, StructId record) {
    const std::vector<data::Text> names = member_names(object);
    std::vector<std::string> spellings;
    for (const data::Text& name : names) spellings.push_back(name.text);
    const auto [known, is_new] = matches_.try_emplace({record, std::move(spellings)});
    if (is_new) known->second = reader_.match_fields(record, names, "member");
    return known->second;
  }

  ExprRef read_struct(const Json& object, TypeRef type) {
    const auto& members = match_members(object, type->struct_id());
    if (!members) return reader_.error();
    std::vector<ExprRef> values;
    for (const Parameter& field : reader_.cx.struct_fields[type->struct_id()]) {
      const std::optional<size_t> member = (*members)[values.size()];
      values.push_back(member ? read_field(object.items[(2 * *member) + 1], field)
                              : reader_.fill_gap(field, object.token.span, "this object lacks a member"));
    }
    return reader_.make(Op::Construct, type, std::move(values));
  }

  // `null` is `none` where the type has that, and otherwise a gap.
  ExprRef read_field(const Json& value, const Parameter& field) {
    const TypeRef type = reader_.type_of(field);
    if (value.is(Json::Kind::Null) && !type->is(TypeKind::Optional))
      return reader_.fill_gap(field, value.token.span, "this is `null`");
    return read(value, type, field.field.name);
  }

  DataReader& reader_;
  std::map<std::pair<StructId, std::vector<std::string>>, std::optional<DataReader::Givers>> matches_;
};

}  // namespace

ExprRef read_json_as(DataReader& reader, TypeRef type) {
  const std::optional<Json> root = data::read_json(reader.file, data::kMaxValues);
  return root ? JsonReader(reader).read(*root, type, reader.cx.name_of(type)) : reader.error();
}

}  // namespace gai::check
