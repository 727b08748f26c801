// References to cells, and the members behind them. A reference that came from `self` or from a query knows
// its row; any other asks its slot, which also says whether the cell is gone.
#include "compiler/codegen/emit.h"

namespace gai::codegen {

namespace {

// A constant int32_t for each cell type, looked up by the type of the cell in a slot.
Val by_cell_type(Body& body, Val slot, const std::string& name,
                 const std::function<uint32_t(const lower::CellType&)>& entry) {
  LlvmBuilder& llvm = body.llvm;
  const Val table = body.generator.shared_data(name, [&] {
    std::vector<Val> entries;
    for (const lower::CellType& type : body.plan.cell_types) entries.push_back(llvm.i32(entry(type)));
    entries.push_back(llvm.i32(0));
    return constant_table(llvm, name, entries).data;
  });
  // A free slot may name any type, or none.
  const Val type = load_field(slot, &abi::Slot::cell_type, body.fixed());
  const Val count = llvm.i32(std::ssize(body.plan.cell_types));
  return llvm.load(Scalar::I32, llvm.element(table, llvm.select(llvm.below(type, count), type, count), 4),
                   body.fixed());
}

Val column_start(Body& body, Val column) {
  return body.llvm.load(Scalar::Pointer, body.view_entry(&abi::View::columns, column), body.fixed());
}

Location locate_row(Body& body, const Value& cell, source::Span span) {
  if (!body.function.expects_target) return locate_by_slot(body, cell, span);
  LlvmBuilder& llvm = body.llvm;
  const Val row = llvm.stack(Scalar::I32);
  const Val target = load_field(body.context, &abi::Context::target, region::kTurn);
  llvm.when((*cell == target) & (target != llvm.i64(0)),
            [&] { llvm.store(load_field(body.context, &abi::Context::target_row, region::kTurn), row); },
            [&] { llvm.store(locate_by_slot(body, cell, span).row, row); });
  return {.row = llvm.load(Scalar::I32, row)};
}

}  // namespace

Val slot_of(Body& body, Val ref) {
  return body.view_entry(&abi::View::slots, body.llvm.convert(ref, Scalar::I32));
}

Val is_alive(Body& body, Val ref) {
  return load_field(slot_of(body, ref), &abi::Slot::generation, body.fixed()) ==
         body.llvm.convert(ref >> 32, Scalar::I32);
}

Location locate_by_slot(Body& body, const Value& cell, source::Span span) {
  const Val alive = is_alive(body, *cell);
  body.require(alive, abi::Problem::CellGone, span);
  return {.row = load_field(slot_of(body, *cell), &abi::Slot::row, body.fixed()),
          .present = body.in_lanes() ? alive : Val{}};
}

Val is_of(Body& body, const Value& cell, std::optional<check::ClassId> id) {
  LlvmBuilder& llvm = body.llvm;
  const auto fits = [&](const lower::CellType& type) {
    return !id || lower::includes(body.program, type.id, *id);
  };
  if (cell.location) return llvm.boolean(fits(*cell.location->type));
  const Val ref = cell.type->is_cell() || cell.type->element->is_cell() ? *cell : llvm.i64(0);
  const Val alive = is_alive(body, ref);
  if (!id) return alive;
  const Val slot = slot_of(body, ref);
  if (!body.program.classes[*id].is_behaviour) {
    return alive & (load_field(slot, &abi::Slot::cell_type, body.fixed()) ==
                    llvm.i32(body.plan.cell_type(*id).index));
  }
  return alive & (by_cell_type(body, slot, "is." + std::to_string(index_of(*id)), fits) != llvm.i32(0));
}

Val column_entry(Body& body, uint32_t column, const Location& location, uint32_t size) {
  return body.llvm.element(column_start(body, body.llvm.i32(column)), location.row, size);
}

Value load_column(Body& body, Val column, const Location& location, TypeRef type, Access access) {
  const uint32_t size = body.plan.layout(type).size;
  const Val entry = body.llvm.element(column_start(body, column), location.row, size);
  if (!location.is_block) return body.load(type, entry, access, location.present);
  Value value{type};
  for (const Part& part : body.generator.shapes.of(type)) {
    value.parts.push_back(body.llvm.load_block(part.scalar, entry, part.offset, size, access));
  }
  return value;
}

Value cell_at(Body& body, const Location& location) {
  const TypeRef type = body.program.types.of(location.type->id);
  return {type,
          load_column(body, body.llvm.i32(location.type->self_column()), location, type, body.fixed()).parts,
          location};
}

Val serial_at(Body& body, const Location& location) {
  const TypeRef wide = body.generator.type(TypeKind::Instant);
  return *load_column(body, body.llvm.i32(location.type->serial_column()), location, wide, body.fixed());
}

Val column_of(Body& body, const Value& cell, check::MemberId member) {
  const auto column_in = [&](const lower::CellType& type) {
    const auto found = type.value_columns.find(member);
    return found == type.value_columns.end() ? 0 : found->second;
  };
  if (cell.location) return body.llvm.i32(column_in(*cell.location->type));
  const auto types = body.plan.types_in(lower::class_of(cell.type));
  if (types.size() == 1) return body.llvm.i32(column_in(*types.front()));
  return by_cell_type(body, slot_of(body, *cell), "columns." + std::to_string(index_of(member)), column_in);
}

Value with_location(Body& body, const Value& cell, TypeRef result, source::Span span,
                    const std::function<Value(const Location&)>& use) {
  if (cell.location) return use(*cell.location);
  Location location = locate_row(body, cell, span);
  const auto types = body.plan.types_in(lower::class_of(cell.type));
  const Val actual = load_field(slot_of(body, *cell), &abi::Slot::cell_type, body.fixed());
  const std::function<Value(size_t, size_t)> among = [&](size_t first, size_t end) {
    if (end - first == 1) {
      location.type = types[first];
      return use(location);
    }
    const size_t middle = (first + end) / 2;
    return body.choose(
        actual < body.llvm.i32(types[middle]->index), result, [&] { return among(first, middle); },
        [&] { return among(middle, end); });
  };
  return types.empty() ? body.zero(result) : among(0, types.size());
}

Value emit_receiver(Body& body, const Expr& cell) { return emit(body, lower::narrowest(cell)); }

Value read_stored(Body& body, const Value& cell, check::MemberId member, source::Span span) {
  const TypeRef type = body.program.members[member].type;
  if (body.plan.layouts->holds_cells(type)) body.settle();
  const Location location = cell.location ? *cell.location : locate_row(body, cell, span);
  if (!location.position.empty() && lower::position_of(body.program, location.type->id) == member)
    return {type, location.position};

  const Access access =
      body.in_host() ? Access{} : region::column(member, !body.plan.changed_in_place.contains(member));
  return load_column(body, column_of(body, cell, member), location, type, access);
}

Value scrubbed(Body& body, const Value& value) {
  const TypeRef type = value.type;
  if (type->is_cell() || !body.plan.layouts->holds_cells(type)) return value;
  if (type->is(TypeKind::Optional)) {
    if (type->element->is_cell()) return select(is_alive(body, *value), value, body.zero(type));
    Value inner = scrubbed(body, payload(value));
    inner.parts.push_back(value.parts.back());
    return {type, inner.parts};
  }
  Shapes& shapes = body.generator.shapes;
  Value whole = value;
  for (size_t i = 0; i < body.plan.layout(type).fields.size(); ++i) {
    whole = shapes.with_field(whole, i, scrubbed(body, shapes.field(value, i)));
  }
  return whole;
}

}  // namespace gai::codegen
