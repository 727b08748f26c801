// The abi::Type tables, through which the runtime copies, compares, prints and saves values.
#include "compiler/codegen/emit.h"

namespace gai::codegen {

namespace {

abi::Kind kind_of(TypeRef type) {
  switch (type->kind) {
    case TypeKind::Bool: return abi::Kind::Bool;
    case TypeKind::Int: return abi::Kind::Int;
    case TypeKind::Float: return abi::Kind::Float;
    case TypeKind::Percent: return abi::Kind::Percent;
    case TypeKind::Instant: return abi::Kind::Instant;
    case TypeKind::String: return abi::Kind::String;
    case TypeKind::Tag: return abi::Kind::Tag;
    case TypeKind::Point: return abi::Kind::Point;
    case TypeKind::Arrow: return abi::Kind::Arrow;
    case TypeKind::Point3: return abi::Kind::Point3;
    case TypeKind::Arrow3: return abi::Kind::Arrow3;
    case TypeKind::Enum: return abi::Kind::Enum;
    case TypeKind::Optional: return abi::Kind::Optional;
    case TypeKind::List: return abi::Kind::List;
    case TypeKind::Map: return abi::Kind::Map;
    case TypeKind::Class:
    case TypeKind::AnyCell: return abi::Kind::Cell;
    default: return abi::Kind::Struct;  // one without fields stands for Never and Unit
  }
}

void set_layout(Record<abi::Type>& record, const lower::Layout& layout, bool holds_cells) {
  record.set(&abi::Type::size, layout.size)
      .set(&abi::Type::alignment, layout.alignment)
      .set(&abi::Type::flags,
           (layout.holds_lists ? abi::Type::kHoldsLists : 0) | (holds_cells ? abi::Type::kHoldsCells : 0));
}

std::vector<FieldInfo> fields_of(const lower::Plan& plan, TypeRef type) {
  if (type->is(TypeKind::Struct)) return field_infos(plan.program.structs[type->struct_id()].fields);
  std::vector<FieldInfo> coordinates;
  for (const TypeRef coordinate : plan.layout(type).fields) {
    coordinates.push_back({std::string(1, "xyz"[coordinates.size()]), coordinate});
  }
  return coordinates;
}

}  // namespace

std::vector<FieldInfo> field_infos(const std::vector<check::Field>& fields) {
  std::vector<FieldInfo> infos;
  infos.reserve(fields.size());
  for (const check::Field& field : fields)
    infos.push_back({field.name, field.type, field.default_value != nullptr, field.was});
  return infos;
}

Val Generator::descriptor(TypeRef type) {
  const auto [found, is_new] = descriptors_.try_emplace(type);
  if (is_new) {
    found->second = llvm.reserve_data("type");
    describe(type).define(found->second);
  }
  return found->second;
}

Record<abi::Type> Generator::describe_record(const std::string& name, const std::vector<FieldInfo>& fields) {
  std::vector<TypeRef> types;
  bool holds_cells = false;
  for (const FieldInfo& field : fields) {
    types.push_back(field.type);
    holds_cells |= plan.layouts->holds_cells(field.type);
  }
  const lower::Layout layout = plan.layouts->record(types);
  std::vector<Record<abi::Field>> records;
  for (size_t i = 0; i < fields.size(); ++i) {
    records.emplace_back(llvm)
        .set(&abi::Field::name, fields[i].name)
        .set(&abi::Field::was, fields[i].was)
        .set(&abi::Field::type, descriptor(fields[i].type))
        .set(&abi::Field::offset, layout.offsets[i])
        .set(&abi::Field::has_default, fields[i].has_default);
  }
  Record<abi::Type> record(llvm);
  record.set(&abi::Type::name, name)
      .set(&abi::Type::kind, abi::Kind::Struct)
      .set(&abi::Type::fields, records);
  set_layout(record, layout, holds_cells);
  return record;
}

Val Generator::record_descriptor(const std::vector<FieldInfo>& fields) {
  std::string key = "record";
  for (const FieldInfo& field : fields) {
    key += " " + field.name + ":" + std::to_string(reinterpret_cast<uintptr_t>(field.type));
  }
  return shared_data(key, [&] { return describe_record("", fields).emit("record"); });
}

Val Generator::locals_descriptor(const std::vector<check::LocalId>& locals) {
  std::vector<FieldInfo> fields;
  fields.reserve(locals.size());
  for (const check::LocalId id : locals) fields.push_back({program.locals[id].name, program.locals[id].type});
  return record_descriptor(fields);
}

Table Generator::type_numbers(std::optional<check::ClassId> cells) {
  std::vector<Val> numbers;
  for (const lower::CellType* type : plan.types_in(cells)) numbers.push_back(llvm.i32(type->index));
  return constant_table(llvm, "cell_types", numbers);
}

Record<abi::Type> Generator::describe(TypeRef type) {
  Record<abi::Type> record = describe_record(check::type_name(program, type), fields_of(plan, type));
  record.set(&abi::Type::kind, kind_of(type));
  set_layout(record, plan.layout(type), plan.layouts->holds_cells(type));
  if (type->is(TypeKind::Map)) {
    record.set(&abi::Type::element,
               describe_record("", {{"key", type->key}, {"value", type->element}}).emit("entry"));
  } else if (type->element != nullptr) {
    record.set(&abi::Type::element, descriptor(type->element));
  } else if (type->is_cell()) {
    record.set(&abi::Type::cell_types, type_numbers(lower::class_of(type)));
    if (type->is(TypeKind::Class)) record.set(&abi::Type::was, program.classes[type->class_id()].was);
  } else if (type->is(TypeKind::Enum)) {
    const check::Enum& declared = program.enums[type->enum_id()];
    std::vector<Record<abi::FormerNames>> cases_were;
    for (const check::FormerNames& names : declared.cases_were) {
      cases_were.emplace_back(llvm)
          .set(&abi::FormerNames::data, text_table(llvm, names).data)
          .set(&abi::FormerNames::size, llvm.i64(names.size()));
    }
    record.set(&abi::Type::cases, declared.cases)
        .set(&abi::Type::was, declared.was)
        .set(&abi::Type::cases_were, cases_were);
  } else if (type->is(TypeKind::Struct)) {
    const check::Struct& declared = program.structs[type->struct_id()];
    record.set(&abi::Type::was, declared.was).set(&abi::Type::removed, declared.removed);
    if (const auto defaults = code.struct_defaults.find(type->struct_id());
        defaults != code.struct_defaults.end())
      record.set(&abi::Type::fill_defaults, function(defaults->second));
  }
  return record;
}

}  // namespace gai::codegen
