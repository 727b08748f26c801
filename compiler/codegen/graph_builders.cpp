// The functions that build graphs when a world is loaded.
#include "compiler/codegen/emit.h"

namespace gai::codegen {

namespace {

// A step's operands go to the fields of their type, in order.
void fill_graph_step(Body& body, const check::Graph& graph, const check::GraphStep& step, Val target) {
  Ir& ir = body.ir;
  std::vector<Val> ints;
  std::vector<Val> floats;
  std::vector<Val> flags;
  if (step.kind == check::GraphStep::Kind::Map) ints = {ir.i32(graph.map.width), ir.i32(graph.map.height)};
  if (step.kind == check::GraphStep::Kind::Copy && graph.base) ints = {ir.i32(index_of(*graph.base))};
  for (const Expr* operand : step.operands) {
    for (const Val part : emit(body, *operand).parts) {
      if (part.type() == Scalar::F32) {
        floats.push_back(part);
      } else {
        (part.type() == Scalar::Bool ? flags : ints).push_back(part);
      }
    }
  }
  const auto store_all = [&](const std::vector<Val>& values, Val first, uint32_t stride) {
    for (uint32_t i = 0; i < values.size(); ++i) ir.store(values[i], ir.offset(first, int64_t{i} * stride));
  };
  ir.clear(target, sizeof(abi::GraphStep));
  static_assert(static_cast<int>(check::GraphStep::Kind::WithoutNode) ==
                static_cast<int>(abi::GraphStep::Kind::WithoutNode));
  store_field(target, &abi::GraphStep::kind, ir.i32(static_cast<int64_t>(step.kind)));
  store_field(target, &abi::GraphStep::has_numbers, ir.i32(floats.empty() ? 0 : 1));
  store_all(ints, address_of(target, &abi::GraphStep::a), sizeof(int32_t));
  store_all(floats, address_of(target, &abi::GraphStep::numbers), sizeof(float));
  store_all(flags, address_of(target, &abi::GraphStep::diagonal), 1);
  if (step.kind == check::GraphStep::Kind::Map)
    store_field(target, &abi::GraphStep::open, ir.text(graph.map.open));
}

}  // namespace

Function graph_builder_function(Generator& generator, check::GraphId id) {
  return generator.function({"graph." + std::to_string(index_of(id)), {}, Mode::Host}, [id](Body& body) {
    const check::Graph& graph = body.program.graphs[id];
    const Val target = body.ir.stack_bytes(sizeof(abi::GraphStep));
    for (const check::GraphStep& step : graph.steps) {
      fill_graph_step(body, graph, step, target);
      body.request(step.span, &abi::Services::build_graph, body.ir.i32(index_of(id)), target);
    }
  });
}

}  // namespace gai::codegen
