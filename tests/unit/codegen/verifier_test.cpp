// The verifier is given functions that a faulty pass might leave. What it must accept, every other test
// shows.
#include <algorithm>

#include <gmock/gmock.h>

#include "compiler/ir/builder.h"
#include "compiler/ir/verify.h"
#include "tests/unit/codegen/compiled.h"

namespace gai::codegen {
namespace {

using check::Op;
using check::TypeKind;
using testing::HasSubstr;

class Verifier : public testing::Test {
 protected:
  std::string complaint(const ir::Expr* body, ir::Mode mode = ir::Mode::Cell,
                        ir::Stage stage = ir::Stage::Lowering) {
    try {
      ir::verify(compiled_.code().module, {.name = "f", .mode = mode, .body = body}, stage, "faulty");
    } catch (const ir::InvalidFunction& error) {
      return error.what();
    }
    return "";
  }

  Compiled compiled_{"fn one() -> int = 1"};
  const ir::Builder build_{compiled_.code().module, {}};
  const ir::TypeRef int_ = build_.type(TypeKind::Int);
  const check::LocalId local_ = build_.declare("n", int_);
};

TEST_F(Verifier, NamesThePassAndShowsTheFunction) {
  const std::string text = complaint(build_.when(build_.literal(1), build_.block({})));
  EXPECT_THAT(text, HasSubstr("after the pass `faulty`, a node `if` has an operand of the wrong type"));
  EXPECT_THAT(text, HasSubstr("fn f() {\n  if 1 {}\n}"));
}

TEST_F(Verifier, WantsALocalDeclaredBeforeItIsRead) {
  const ir::Expr* let = build_.let(local_, build_.literal(1));
  EXPECT_EQ(complaint(build_.block({let, build_.read(local_)})), "");
  EXPECT_THAT(complaint(build_.block({build_.read(local_), let})), HasSubstr("not declared"));
}

TEST_F(Verifier, RefusesAJumpOrAFieldThatLeadsNowhere) {
  EXPECT_THAT(complaint(build_.statement(Op::Break)), HasSubstr("is in no loop"));
  EXPECT_THAT(complaint(build_.input(0, int_)), HasSubstr("names no field"));
}

TEST_F(Verifier, KeepsLanesAndScalarCodeApart) {
  EXPECT_THAT(complaint(build_.statement(Op::GiveUp)), HasSubstr("is not in lanes"));
  EXPECT_THAT(complaint(build_.statement(Op::Print), ir::Mode::Lanes, ir::Stage::Final),
              HasSubstr("cannot run in lanes"));
  const ir::Expr* let = build_.let(local_, build_.literal(1));
  const ir::Expr* read = build_.read(local_);
  EXPECT_EQ(complaint(build_.make(Op::PerLane, int_, {let, read}), ir::Mode::Lanes), "");
  EXPECT_THAT(complaint(build_.block({let, build_.make(Op::PerLane, int_, {read})}), ir::Mode::Lanes),
              HasSubstr("not declared"));
}

TEST_F(Verifier, WantsCallsResolvedInTheEnd) {
  const auto& functions = compiled_.code().module.program.functions;
  const auto one = std::ranges::find(functions, "one", &check::Function::name) - functions.begin();
  const ir::Expr* call = build_.make(Op::Call, int_, {}, static_cast<check::FunctionId>(one));
  EXPECT_EQ(complaint(call), "");
  EXPECT_THAT(complaint(call, ir::Mode::Cell, ir::Stage::Final), HasSubstr("is not resolved"));
}

}  // namespace
}  // namespace gai::codegen
