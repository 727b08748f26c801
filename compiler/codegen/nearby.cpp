// `within` in lanes whose cells are near each other. They get one list of candidates, and each candidate is
// a scalar that is tested against all lanes at once. So the loop reads other cells without a gather.
#include "compiler/codegen/emit.h"

namespace gai::codegen {
namespace {

constexpr int64_t kColumnBytes = abi::LaneQuery::kColumnSize * sizeof(int32_t);

Val lane_array(Body& body, Val values) {
  const Val array = body.llvm.stack_lines(sizeof(float) * body.llvm.lane_count());
  body.llvm.store_block({{0, values}}, array, sizeof(float));
  return array;
}

// An abi::LaneQuery for the lanes that are at work.
Val lane_query(Body& body, const Value& centre, Val radius) {
  LlvmBuilder& llvm = body.llvm;
  const Val query = llvm.stack_bytes(llvm.size_of<abi::LaneQuery>());
  const Val axes = address_of(query, &abi::LaneQuery::centres);
  for (int64_t axis = 0; axis < std::ssize(centre.parts); ++axis)
    llvm.store(lane_array(body, centre.parts[axis]), llvm.offset(axes, axis * llvm.size_of(Scalar::Pointer)));
  store_field(query, &abi::LaneQuery::radii, lane_array(body, radius));
  store_field(query, &abi::LaneQuery::squares, lane_array(body, radius));
  store_field(query, &abi::LaneQuery::candidates, llvm.stack_lines((1 + centre.parts.size()) * kColumnBytes));
  store_field(query, &abi::LaneQuery::lane_count, llvm.i32(llvm.lane_count()));
  store_field(query, &abi::LaneQuery::waiting, llvm.lane_bits(body.active() & !body.gave_up()));
  return query;
}

// The square is added up in the order of the runtime's scan, so that both round alike.
void walk_candidates(Body& body, const Expr& query, const Value& centre, Val asked, Walk walk,
                     const Visit& visit) {
  LlvmBuilder& llvm = body.llvm;
  const lower::CellType& type = body.plan.cell_type(lower::queried_class(query).value());
  const Val greatest_square =
      llvm.load_block(Scalar::F32, load_field(asked, &abi::LaneQuery::squares), 0, sizeof(float));
  const Val candidates = load_field(asked, &abi::LaneQuery::candidates);
  count_up(body, llvm.i32(0), load_field(asked, &abi::LaneQuery::count), walk, query.span, [&](Val place) {
    const Val entry = llvm.element(candidates, place, sizeof(int32_t));
    Location other{&type, llvm.load(Scalar::I32, entry)};
    Val square;
    for (int64_t axis = 0; axis < std::ssize(centre.parts); ++axis) {
      other.position.push_back(llvm.load(Scalar::F32, llvm.offset(entry, (axis + 1) * kColumnBytes)));
      const Val offset = other.position.back() - centre.parts[axis];
      square = axis == 0 ? offset * offset : square + (offset * offset);
    }
    const Value cell = cell_at(body, other);
    // Two cells that are alive differ in their slots, which take half as many vectors as their Refs.
    const Val is_other = llvm.convert(*cell, Scalar::I32) != llvm.convert(body.scope.asker, Scalar::I32);
    body.when((square <= greatest_square) & is_other, [&] { visit(cell); });
  });
}

}  // namespace

void walk_within_in_lanes(Body& body, const Expr& query, Walk walk, const Visit& visit) {
  LlvmBuilder& llvm = body.llvm;
  const std::vector<Value> in = emit_operands(body, query);
  const Val asked = lane_query(body, in[0], *in[1]);
  const Block next_group = llvm.block("next_group");
  llvm.jump(next_group);
  llvm.enter(next_group);
  llvm.when(load_field(asked, &abi::LaneQuery::waiting) != llvm.i32(0), [&] {
    const Val set = llvm.i32(body.plan.cell_set(lower::queried_class(query)));
    body.service(&abi::Services::within_lanes, set, asked);
    body.give_up_if(llvm.lane_mask(load_field(asked, &abi::LaneQuery::refused)));
    walk_candidates(body, query, in[0], asked, walk, visit);
    llvm.jump(next_group);
  });
}

}  // namespace gai::codegen
