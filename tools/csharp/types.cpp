#include "tools/csharp/types.h"

#include <array>
#include <span>

#include <fmt/core.h>

namespace gai::tools::csharp {

std::string Facade::from_memory(const std::string& value) const {
  return fmt::format(fmt::runtime(read), value);
}

std::string Facade::to_memory(const std::string& value) const {
  return fmt::format(fmt::runtime(write), value);
}

std::string Types::spell(const gai_type& type) {
  if (type.size == 0) return "global::Gai.Empty";
  if (const auto known = spellings_.find(&type); known != spellings_.end()) return known->second;
  switch (type.kind) {
    case GAI_BOOL: return "bool";
    case GAI_INT: return "int";
    case GAI_FLOAT: return "float";
    case GAI_INSTANT: return "long";
    case GAI_STRING: return "global::Gai.ScriptString";
    case GAI_VEC2: return "global::System.Numerics.Vector2";
    case GAI_VEC3: return "global::System.Numerics.Vector3";
    case GAI_CELL: return "global::Gai.Cell";
    case GAI_ENUM: return spellings_[&type] = declare_enum(type);
    case GAI_STRUCT: return spellings_[&type] = declare_record(type.name, type).type;
    // Of an optional empty struct, only the flag is left.
    case GAI_OPTIONAL:
      return type.element->size == 0 ? "bool" : "global::Gai.Optional<" + spell(*type.element) + ">";
    case GAI_MAP:
      if (type.element->size != 0 && !spellings_.contains(type.element))
        spellings_[type.element] = declare_record(type.name + std::string(" Entry"), *type.element).type;
      break;
    case GAI_LIST: break;
  }
  return "global::Gai.ScriptList<" + spell(*type.element) + ">";
}

Facade Types::facade(const gai_type& type) {
  if (type.kind == GAI_CELL) return cell_facade(type.name);
  if (type.kind == GAI_STRING) return {"string", "World.TextOf({})", "World.Intern({})"};
  if (type.kind != GAI_OPTIONAL || type.element->size == 0) return {spell(type)};
  const std::string plain = spell(*type.element) + "?";
  if (type.element->kind != GAI_STRING) return {plain, "(" + plain + "){}"};
  return {"string?", "World.TextOrNull({})", "World.InternOrNone({})"};
}

Facade Types::cell_facade(const std::string& script_name) const {
  const bool is_optional = script_name.ends_with('?');
  const auto known = cell_types_.find(script_name.substr(0, script_name.size() - (is_optional ? 1 : 0)));
  if (known == cell_types_.end()) return {"global::Gai.Cell"};
  const std::string type = qualified(known->second);
  if (is_optional) return {type + "?", type + ".OrNull(World, {})", "{}.GetValueOrDefault().Cell"};
  return {type, "new " + type + "(World, {})", "{}.Cell"};
}

Record Types::declare_record(std::string_view name, const gai_type& record) {
  if (record.size == 0) return {spell(record)};
  return unwritten_.emplace_back(name_record(name, record));
}

std::string Types::finish() {
  for (; !unwritten_.empty(); unwritten_.pop_front()) write_record(unwritten_.front());
  return declarations_;
}

std::string Types::declare_enum(const gai_type& type) {
  const std::string name = claim(type.name);
  Scope scope;
  declarations_ += fmt::format("\npublic enum {} {{\n", name);
  for (const char* written : std::span(type.cases, type.case_count))
    declarations_ += fmt::format("  {},\n", scope.claim(written));
  declarations_ += "}\n";
  return qualified(name);
}

Record Types::name_record(std::string_view name, const gai_type& record) {
  const std::string own = claim(name);
  Scope scope{own};
  Record named{qualified(own)};
  for (const gai_field& field : std::span(record.fields, record.field_count)) {
    if (field.type->size != 0) named.fields.push_back({scope.claim(field.name), field.name, field.type});
  }
  return named;
}

void Types::write_record(const Record& record) {
  std::string fields;
  for (const Field& field : record.fields) {
    // The runtimes cannot load structs that name each other in the type arguments of their fields.
    if (field.type->kind == GAI_LIST || field.type->kind == GAI_MAP) {
      fields += fmt::format(
          "  private global::Gai.UntypedList _{0};\n"
          "  public {1} {0} {{ readonly get => _{0}; set => _{0} = value; }}\n",
          field.name, spell(*field.type));
    } else {
      fields += fmt::format("  public {} {};\n", spell(*field.type), field.name);
    }
  }
  declarations_ +=
      fmt::format("\npublic struct {} {{\n{}}}\n", record.type.substr(record.type.rfind('.') + 1), fields);
}

std::string kind_of(const gai_type& type) {
  constexpr std::array kNames = {"Bool", "Int",  "Float",  "Instant",  "String", "Vector2", "Vector3",
                                 "Enum", "Cell", "Struct", "Optional", "List",   "Map"};
  return std::string("global::Gai.Kind.") + kNames.at(type.kind);
}

}  // namespace gai::tools::csharp
