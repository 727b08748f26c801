#include "tools/header/c_types.h"

#include <span>

#include <fmt/core.h>

namespace gai::tools {
namespace {

// `[Crop?]` gives "optional_Crop_list".
std::string type_word(const gai_type& type) {
  switch (type.kind) {
    case GAI_OPTIONAL: return "optional_" + type_word(*type.element);
    case GAI_LIST: return type_word(*type.element) + "_list";
    case GAI_MAP:
      return type_word(*type.element->fields[0].type) + "_" + type_word(*type.element->fields[1].type);
    default: break;
  }
  const std::string name = type.name;
  return name.substr(0, name.find('?'));
}

}  // namespace

const char* kind_constant(gai_kind kind) {
  static constexpr const char* kConstants[] = {
      "GAI_BOOL", "GAI_INT",  "GAI_FLOAT",  "GAI_INSTANT",  "GAI_STRING", "GAI_VEC2", "GAI_VEC3",
      "GAI_ENUM", "GAI_CELL", "GAI_STRUCT", "GAI_OPTIONAL", "GAI_LIST",   "GAI_MAP"};
  return kConstants[kind];
}

std::string CTypes::spell(const gai_type& type) {
  if (const auto known = spellings_.find(&type); known != spellings_.end()) return known->second;
  return spellings_.emplace(&type, declare(type)).first->second;
}

std::string CTypes::declare(const gai_type& type) {
  switch (type.kind) {
    case GAI_BOOL: return "bool";
    case GAI_INT: return "int32_t";
    case GAI_FLOAT: return "float";
    case GAI_INSTANT: return "int64_t";
    case GAI_STRING: return "gai_string";
    case GAI_VEC2: return "gai_vec2";
    case GAI_VEC3: return "gai_vec3";
    case GAI_CELL: return "gai_cell";
    case GAI_ENUM: return declare_enum(type);
    case GAI_STRUCT: return declare_struct(type.name, type);
    case GAI_OPTIONAL:
      if (type.element->size == 0) return declare_fields(type_word(type), {{"bool", "present"}});
      return declare_fields(type_word(type), {{spell(*type.element), "value"}, {"bool", "present"}});
    case GAI_LIST:
    case GAI_MAP: break;
  }
  lists_.push_back(&type);
  return "gai_list";
}

std::vector<CField> CTypes::fields_of(const gai_type& record) {
  NameScope names;
  std::vector<CField> fields;
  for (const gai_field& field : std::span(record.fields, record.field_count)) {
    if (field.type->size != 0) fields.push_back({spell(*field.type), names.claim(field.name)});
  }
  return fields;
}

std::string CTypes::declare_struct(const std::string& name, const gai_type& record) {
  return declare_fields(name, fields_of(record));
}

std::string CTypes::declare_fields(const std::string& name, const std::vector<CField>& fields) {
  std::string spelling = names_.claim(prefix_ + name);
  declarations_ += fmt::format("\ntypedef struct {} {{\n", spelling);
  for (const CField& field : fields) declarations_ += fmt::format("  {} {};\n", field.type, field.name);
  declarations_ += fmt::format("}} {};\n", spelling);
  return spelling;
}

// An int32_t with constants, as the size of a C enum is the compiler's choice.
std::string CTypes::declare_enum(const gai_type& type) {
  std::string spelling = names_.claim(prefix_ + type.name);
  declarations_ += fmt::format("\ntypedef int32_t {};\n", spelling);
  if (type.case_count == 0) return spelling;
  declarations_ += "enum {\n";
  for (uint32_t index = 0; index < type.case_count; ++index) {
    declarations_ += fmt::format("  {} = {},\n", names_.claim(spelling + "_" + type.cases[index]), index);
  }
  declarations_ += "};\n";
  return spelling;
}

std::string CTypes::finish() {
  for (; !lists_.empty(); lists_.pop_front()) {
    const gai_type& list = *lists_.front();
    if (list.element->size == 0) continue;
    if (list.kind == GAI_MAP) {
      declare_struct(type_word(list) + "_entry", *list.element);
    } else {
      spell(*list.element);
    }
  }
  return declarations_;
}

}  // namespace gai::tools
