#include "compiler/lower/brain/factors.h"

#include <algorithm>
#include <span>

namespace gai::lower {

using namespace check;

namespace {

const Expr* clamped_to_unit(const ir::Builder& build, const Expr* value) {
  return build.number(Op::Builtin, {value, build.literal(0.0F), build.literal(1.0F)}, Builtin::Clamp);
}

const Expr* product_of(const ir::Builder& build, std::span<const Expr* const> factors) {
  const Expr* product = nullptr;
  for (const Expr* factor : factors) {
    if (factor != nullptr)
      product = product == nullptr ? factor : build.number(Op::Multiply, {product, factor});
  }
  return product;
}

}  // namespace

Factor factor_of(const ir::Builder& build, ir::Nodes& statements, const Consideration& declared,
                 const NumberClause& number) {
  const Expr* input = build.bind(statements, "input", number(declared.input, 0));
  const LocalId normalised = declared.curve != nullptr
                                 ? declared.normalised
                                 : build.declare("normalised", build.type(TypeKind::Float));
  statements.push_back(build.let(
      normalised, build.number(Op::Normalise, {input, number(declared.from, 0), number(declared.to, 1)})));
  return {
      input, normalised,
      declared.curve != nullptr ? clamped_to_unit(build, number(declared.curve, 0)) : build.read(normalised)};
}

const Expr* combine_factors(const ir::Builder& build, const ir::Nodes& factors, uint32_t mean_of) {
  if (mean_of < 2 || factors.size() == 1) return product_of(build, factors);
  // The product of many small factors would underflow, so the root is taken of a few at a time.
  constexpr size_t kFactorsPerRoot = 5;
  const Expr* score = factors.front();
  for (size_t first = 1; first < factors.size(); first += kFactorsPerRoot) {
    const Expr* product = product_of(
        build, std::span(factors).subspan(first, std::min(kFactorsPerRoot, factors.size() - first)));
    const Expr* exponent = build.literal(1 / static_cast<float>(mean_of));
    const Expr* root = mean_of == 2 ? build.number(Op::Builtin, {product}, Builtin::Sqrt)
                                    : build.number(Op::Builtin, {product, exponent}, Builtin::Pow);
    score = build.number(Op::Multiply, {score, clamped_to_unit(build, root)});
  }
  return score;
}

}  // namespace gai::lower
