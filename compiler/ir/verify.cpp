#include "compiler/ir/verify.h"

#include <algorithm>
#include <set>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "compiler/ir/print.h"

namespace gai::ir {

using namespace check;

namespace {

// Whether a value of type `given` has the parts that code expects of a `wanted`.
bool fits(TypeRef given, TypeRef wanted) {
  if (given == wanted || given->is(TypeKind::Never)) return true;
  return (given->is_cell() && wanted->is_cell()) ||
         (given->is(TypeKind::Percent) && wanted->is(TypeKind::Float));
}

class Verifier {
 public:
  Verifier(const Module& module, const Function& function, Stage stage, std::string_view pass)
      : module_(module), program_(module.program), function_(function), stage_(stage), pass_(pass) {}

  void run() {
    region_ = {.mode = function_.mode, .has_self = function_.self.has_value()};
    region_.locals.insert(function_.parameters.begin(), function_.parameters.end());
    if (function_.worker) region_.locals.insert(function_.worker->local);
    visit(*function_.body);
    if (function_.result != nullptr && function_.kind != Kind::Definition)
      expect(fits(function_.body->type, function_.result), *function_.body, "is not of the function's type");
  }

 private:
  // What code at one point of the tree may refer to.
  struct Region {
    Mode mode = Mode::Cell;
    bool has_self = false;
    bool in_loop = false;
    std::set<LocalId> locals{};  // declared so far, in the order in which the code runs
  };

  void expect(bool holds, const Expr& expr, std::string_view complaint) const {
    if (holds) return;
    throw InvalidFunction(fmt::format("internal error: after the pass `{}`, a node `{}` {}, in\n{}", pass_,
                                      expr.operation().name, complaint, print(module_, function_)));
  }

  void expect_type(const Expr& expr, size_t operand, TypeRef wanted) const {
    expect(operand < expr.operands.size(), expr, "lacks an operand");
    expect(fits(expr[operand].type, wanted), expr, "has an operand of the wrong type");
  }

  void expect_type(const Expr& expr, size_t operand, TypeKind wanted) const {
    expect_type(expr, operand, program_.types.basic(wanted));
  }

  void expect_arguments(const Expr& call, size_t first, const std::vector<LocalId>& parameters) const {
    for (size_t i = 0; i < parameters.size(); ++i)
      expect_type(call, first + i, module_.locals[parameters[i]].type);
  }

  TypeRef field(const Expr& expr, const std::vector<TypeRef>& record) const {
    const auto index = static_cast<size_t>(expr.as<int32_t>());
    expect(index < record.size(), expr, "names no field of the function's record");
    return record[index];
  }

  void check_types(const Expr& expr) const {
    switch (expr.op) {
      case Op::Local:
        expect(fits(module_.locals[expr.as<LocalId>()].type, expr.type), expr, "is not of its local's type");
        break;
      case Op::Let:
      case Op::Speculate: expect_type(expr, 0, module_.locals[expr.as<LocalId>()].type); break;
      case Op::If:
        if (!expr.type->is(TypeKind::Unit)) {
          expect_type(expr, 1, expr.type);
          expect_type(expr, 2, expr.type);
        }
        [[fallthrough]];
      case Op::Not:
      case Op::While: expect_type(expr, 0, TypeKind::Bool); break;
      case Op::And:
      case Op::Or:
        expect_type(expr, 0, TypeKind::Bool);
        expect_type(expr, 1, TypeKind::Bool);
        break;
      case Op::Raise: expect_type(expr, 0, TypeKind::Int); break;
      case Op::Input:
        expect(field(expr, function_.inputs) == expr.type, expr, "is not of its field's type");
        break;
      case Op::LoadLocal:
        expect(field(expr, function_.block_locals) == expr.type, expr, "is not of its field's type");
        break;
      case Op::StoreLocal: expect_type(expr, 0, field(expr, function_.block_locals)); break;
      case Op::Output: expect_type(expr, 0, field(expr, function_.outputs)); break;
      case Op::Call:
      case Op::Inline: {
        const check::Function& callee = program_.functions[expr.as<FunctionId>()];
        expect_arguments(expr, callee.owner ? 1 : 0, callee.parameters);
        break;
      }
      case Op::Invoke: {
        const Function& callee = module_.functions[expr.as<InstanceId>()];
        expect_arguments(expr, callee.self ? 1 : 0, callee.parameters);
        break;
      }
      case Op::Dispatch:
        for (const InstanceId id : expr.as<Callees>())
          expect_arguments(expr, 1, module_.functions[id].parameters);
        break;
      default: break;
    }
  }

  void check_context(const Expr& expr) const {
    if (expr.op == Op::Local || expr.op == Op::Cached || expr.op == Op::Speculated)
      expect(region_.locals.contains(expr.as<LocalId>()), expr, "reads a local that is not declared");
    if (expr.op == Op::Break || expr.op == Op::Continue) expect(region_.in_loop, expr, "is in no loop");
    if (expr.op == Op::Self) expect(region_.has_self, expr, "is in code that runs for no cell");
    if (expr.is(Family::Lanes)) expect(region_.mode == Mode::Lanes, expr, "is not in lanes");
    if (expr.is(Family::Kernel)) expect(function_.kind == Kind::Kernel, expr, "is not in a kernel");
    if (expr.is(Family::Scoring) && expr.op != Op::Normalise && expr.op != Op::CheckScore)
      expect(function_.kind == Kind::Score, expr, "is not in a scoring function");
    if (is_marked(expr, kStreamed)) expect(expr.has(kSource), expr, "cannot be streamed");
  }

  // What passes must have replaced
  void check_final(const Expr& expr) const {
    expect(expr.op != Op::Call && expr.op != Op::Error && !expr.is(Family::Step), expr, "is not resolved");
    if (expr.op == Op::Global)
      expect(program_.globals[expr.as<GlobalId>()].kind != GlobalKind::Lazy, expr, "reads a lazy val");
    if (expr.op == Op::Member) {
      const MemberKind kind = program_.members[expr.as<MemberId>()].kind;
      expect(kind == MemberKind::Var || (kind == MemberKind::Result && region_.mode == Mode::Host), expr,
             "reads what is not stored");
    }
    const bool is_plain =
        expr.op == Op::Assign || expr.op == Op::Given || (expr.op == Op::MakeMap && expr.operands.empty());
    // Lanes of nearby cells can walk a `within`, though they cannot make its list.
    const bool is_shared_query = expr.is(Builtin::Within) && is_marked(expr, kStreamed);
    if (region_.mode != Mode::Lanes || is_plain || is_shared_query) return;
    const LaneForm form = expr.operation().lanes;
    expect(form != LaneForm::Never && form != LaneForm::Deferred, expr, "cannot run in lanes");
  }

  void visit_all(std::span<const Expr* const> code) {
    for (const Expr* part : code) visit(*part);
  }

  void visit_in(const Expr& code, Region inner) {
    Region outer = std::exchange(region_, std::move(inner));
    visit(code);
    region_ = std::move(outer);
  }

  void visit_loop_body(const Expr& code) {
    const bool was_in_loop = std::exchange(region_.in_loop, true);
    visit(code);
    region_.in_loop = was_in_loop;
  }

  // An Inline or an Isolate, whose last operand is code of its own.
  void visit_expansion(const Expr& expr) {
    visit_all(std::span(expr.operands).first(expr.operands.size() - 1));
    bool has_self = expr.operands.size() > 1;
    if (expr.op == Op::Inline) {
      const check::Function& callee = program_.functions[expr.as<FunctionId>()];
      region_.locals.insert(callee.parameters.begin(), callee.parameters.end());
      has_self = callee.owner.has_value();
    }
    std::swap(has_self, region_.has_self);
    visit(*expr.operands.back());
    region_.has_self = has_self;
  }

  void visit_scalar_code(const Expr& expr) {
    Region scalar;
    for (const Expr* let : std::span(expr.operands).first(expr.operands.size() - 1)) {
      expect(let->op == Op::Let, expr, "has an input that is not a `let`");
      visit(*let);
      scalar.locals.insert(let->as<LocalId>());
    }
    visit_in(*expr.operands.back(), std::move(scalar));
  }

  void visit_operands(const Expr& expr) {
    const std::span operands(expr.operands);
    switch (expr.op) {
      case Op::Data: return visit_all(operands.subspan(1));
      case Op::Inline:
      case Op::Isolate: return visit_expansion(expr);
      case Op::PerLane:
      case Op::Defer: return visit_scalar_code(expr);
      case Op::While: visit_loop_body(expr[0]); return visit_loop_body(expr[1]);
      case Op::For:
        visit(expr[0]);
        region_.locals.insert(expr.as<LocalId>());
        return visit_loop_body(expr[1]);
      case Op::ScoreInLanes: {
        visit_all(operands.first(2));
        Region lanes{Mode::Lanes, true, false, region_.locals};
        lanes.locals.insert(expr.as<LocalId>());
        visit_in(expr[2], std::move(lanes));
        return visit_all(operands.subspan(3));
      }
      case Op::IfLet:
      case Op::Lambda:
      case Op::DeclareCache: region_.locals.insert(expr.as<LocalId>()); return visit_all(operands);
      case Op::Let:
      case Op::Speculate:
      case Op::Early:
        visit_all(operands);
        region_.locals.insert(expr.as<LocalId>());
        return;
      default: return visit_all(operands);
    }
  }

  void visit(const Expr& expr) {
    expect(expr.type != nullptr, expr, "has no type");
    check_types(expr);
    check_context(expr);
    if (stage_ == Stage::Final) check_final(expr);
    visit_operands(expr);
  }

  const Module& module_;
  const Program& program_;
  const Function& function_;
  Stage stage_;
  std::string_view pass_;
  Region region_;
};

}  // namespace

void verify(const Module& module, const Function& function, Stage stage, std::string_view pass) {
  Verifier(module, function, stage, pass).run();
}

}  // namespace gai::ir
