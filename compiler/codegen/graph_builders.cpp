// Builds a graph when a world is loaded, by handing the runtime one step after another. Steps that are
// constant lie in a table.
#include "compiler/codegen/abi_enums.h"
#include "compiler/codegen/emit.h"

namespace gai::codegen {
namespace {

class GraphBuilder {
 public:
  GraphBuilder(Body& body, check::GraphId id)
      : body_(body),
        llvm_(body.llvm),
        graph_(body.program.graphs[id]),
        number_(llvm_.i32(index_of(id))),
        room_(llvm_.stack_bytes(llvm_.size_of<abi::GraphStep>())) {}

  void add(const Expr& step) {
    const bool is_constant = is_marked(step, ir::kConstant);
    if (!is_constant) flush();
    std::vector<Value> operands;
    for (const Expr* operand : step.operands)
      operands.push_back(is_constant ? lay_out(body_, *operand) : emit(body_, *operand));
    Record<abi::GraphStep> record = describe(graph_.steps[step.as<int32_t>()].kind, operands);
    if (is_constant) {
      steps_.push_back(std::move(record));
      sites_.push_back(body_.generator.fault(step.span, abi::Problem::None));
      return;
    }
    llvm_.clear(room_, llvm_.size_of<abi::GraphStep>());
    for (const auto& [offset, value] : record.bytes()) llvm_.store(value, llvm_.offset(room_, offset));
    body_.request(step.span, &abi::Services::build_graph, number_, room_);
  }

  void flush() {
    if (steps_.empty()) return;
    const Val steps = record_table(llvm_, steps_).data;
    const Val sites = constant_table(llvm_, "sites", sites_).data;
    llvm_.count(llvm_.i32(0), llvm_.i32(std::ssize(steps_)), [&](Val index, Block /*next*/) {
      const Val problem = body_.service(&abi::Services::build_graph, number_,
                                        llvm_.element(steps, index, llvm_.size_of<abi::GraphStep>()));
      body_.raise_problem(problem, llvm_.load(Scalar::I32, llvm_.element(sites, index, sizeof(abi::Fault))));
    });
    steps_.clear();
    sites_.clear();
  }

 private:
  // A step's operands go to the fields of their type, in order.
  Record<abi::GraphStep> describe(check::GraphStep::Kind kind, const std::vector<Value>& operands) const {
    Record<abi::GraphStep> record(llvm_);
    if (kind == check::GraphStep::Kind::Costs) {
      return record.set(&abi::GraphStep::kind, to_abi(kind))
          .set(&abi::GraphStep::a, operands[0].length())
          .set(&abi::GraphStep::costs, operands[0].data());
    }
    std::vector<Val> ints;
    std::vector<Val> floats;
    std::vector<Val> flags;
    if (kind == check::GraphStep::Kind::Map) {
      ints = {llvm_.i32(graph_.map.width), llvm_.i32(graph_.map.height)};
      record.set(&abi::GraphStep::open, llvm_.text(graph_.map.open));
    }
    if (kind == check::GraphStep::Kind::Copy && graph_.base) ints = {llvm_.i32(index_of(*graph_.base))};
    for (const Value& operand : operands) {
      for (const Val part : operand.parts) {
        if (part.type() == Scalar::F32) {
          floats.push_back(part);
        } else {
          (part.type() == Scalar::Bool ? flags : ints).push_back(part);
        }
      }
    }
    return record.set(&abi::GraphStep::kind, to_abi(kind))
        .set(&abi::GraphStep::has_numbers, !floats.empty())
        .set_from(&abi::GraphStep::a, ints)
        .set_from(&abi::GraphStep::numbers, floats)
        .set_from(&abi::GraphStep::diagonal, flags);
  }

  Body& body_;
  LlvmBuilder& llvm_;
  const check::Graph& graph_;
  Val number_;
  Val room_;
  // The constant steps that are still to be handed over, and the Fault of each, without its Problem
  std::vector<Record<abi::GraphStep>> steps_;
  std::vector<Val> sites_;
};

}  // namespace

void build_graph(Body& body, const Expr& expr) {
  GraphBuilder builder(body, expr.as<check::GraphId>());
  for (const Expr* step : expr.operands) builder.add(*step);
  builder.flush();
}

}  // namespace gai::codegen
