#include "compiler/lower/brain/rating.h"

#include <utility>

#include "compiler/ir/rewrite.h"
#include "compiler/lower/brain/factors.h"

namespace gai::lower {

using namespace check;

namespace {

// The outputs are the fields of an abi::RatedJob, and then those of an abi::Reading for each consideration.
constexpr int32_t kJobField = 0;
constexpr size_t kFailedField = 1;
constexpr size_t kWeightField = 2;
constexpr size_t kScoreField = 3;

class RatingBuilder {
 public:
  RatingBuilder(Lowering& lowering, const Rating& rating, ir::Function& function)
      : module_(lowering.module), build_(lowering.at(function.span)), rating_(rating), function_(function) {}

  const Expr* build() {
    const TypeRef number = build_.type(TypeKind::Float);
    function_.outputs = {build_.type(TypeKind::Tag), build_.type(TypeKind::Int), number, number};
    const Expr* code = score();
    for (size_t index = rating_.conditions.size(); index-- > 0;) {
      const Expr* failed = build_.output(kFailedField, build_.literal(static_cast<int32_t>(index + 1)));
      code = build_.when(clause(rating_.conditions[index], TypeKind::Bool), code, failed);
    }
    return code;
  }

 private:
  const Expr* with_job(const Expr* code) const {
    if (code->op == Op::Job) return ir::replace(module_, *code, Op::OldOutput, kJobField);
    return ir::map_values(module_, code, [&](const Expr* operand) { return with_job(operand); });
  }

  const Expr* clause(const Expr* code, TypeKind kind) const {
    return build_.returnable(with_job(code), build_.type(kind));
  }

  const Expr* score() {
    const NumberClause number = [&](const Expr* code, float otherwise) {
      return code == nullptr ? build_.literal(otherwise) : clause(code, TypeKind::Float);
    };
    ir::Nodes statements;
    ir::Nodes factors{build_.bind(statements, "weight", number(rating_.weight, 1))};
    statements.push_back(build_.output(kWeightField, factors.front()));
    for (const Consideration& declared : rating_.considerations) {
      const Factor factor = factor_of(build_, statements, declared, number);
      factors.push_back(build_.bind(statements, "factor", factor.output));
      for (const Expr* value : {factor.input, build_.read(factor.normalised), factors.back()}) {
        statements.push_back(build_.output(function_.outputs.size(), value));
        function_.outputs.push_back(value->type);
      }
    }
    statements.push_back(build_.output(
        kScoreField, build_.number(Op::CheckScore, {combine_factors(build_, factors, rating_.mean_of)})));
    return build_.block(std::move(statements));
  }

  ir::Module& module_;
  const ir::Builder build_;
  const Rating& rating_;
  ir::Function& function_;
};

}  // namespace

Routine add_rating_function(const Clauses& clauses, const Rating& rating, Sees sees) {
  if (rating.is_empty()) return std::nullopt;
  ir::Function function = clauses.function("rate");
  const Expr* code = RatingBuilder(clauses.lowering(), rating, function).build();
  return clauses.add(std::move(function), sees, code);
}

}  // namespace gai::lower
