// Builds expressions and types. The parser gives operators as a flat chain; precedence is here.
#include <algorithm>
#include <array>

#include "compiler/syntax/literals.h"
#include "compiler/syntax/parse.h"
#include "compiler/syntax/tree_builder.h"

namespace gai::syntax {
namespace {

constexpr int kComparisonLevel = 3;

struct Operator {
  TokenType token;
  ast::BinaryOp op;
  int level;  // A higher one binds tighter.
};

constexpr auto kOperators = std::to_array<Operator>({
    {Tok::Or, ast::BinaryOp::Or, 1},
    {Tok::And, ast::BinaryOp::And, 2},
    {Tok::Equal, ast::BinaryOp::Equal, kComparisonLevel},
    {Tok::NotEqual, ast::BinaryOp::NotEqual, kComparisonLevel},
    {Tok::Less, ast::BinaryOp::Less, kComparisonLevel},
    {Tok::LessEqual, ast::BinaryOp::LessEqual, kComparisonLevel},
    {Tok::Greater, ast::BinaryOp::Greater, kComparisonLevel},
    {Tok::GreaterEqual, ast::BinaryOp::GreaterEqual, kComparisonLevel},
    {Tok::Is, {}, kComparisonLevel},
    {Tok::Coalesce, ast::BinaryOp::Coalesce, 4},
    {Tok::DotDot, ast::BinaryOp::Range, 5},
    {Tok::Plus, ast::BinaryOp::Add, 6},
    {Tok::Minus, ast::BinaryOp::Subtract, 6},
    {Tok::Star, ast::BinaryOp::Multiply, 7},
    {Tok::Slash, ast::BinaryOp::Divide, 7},
    {Tok::Percent, ast::BinaryOp::Remainder, 7},
});

Operator operator_of(const Grammar::OperationContext* operation) {
  return *std::ranges::find(kOperators, operation->start->getType(), &Operator::token);
}

bool is_ordering(TokenType type) {
  return is_one_of(type, Tok::Less, Tok::LessEqual, Tok::Greater, Tok::GreaterEqual);
}

}  // namespace

bool TreeBuilder::has_room_for(std::size_t levels, const Context* context) {
  if (depth_ + levels <= kMaxDepth) return true;
  if (!std::exchange(reported_depth_, true)) {
    input_.diagnostics.report(diag::ExpressionTooDeep, span(context), kMaxDepth)
        .hint("split it with `let`, or put the values in a list");
  }
  return false;
}

ast::ExprPtr TreeBuilder::expression(const Grammar::ExpressionContext* context) {
  if (context == nullptr) return nullptr;
  return descend(context->operations.size(), context, [&] {
    std::size_t next = 0;
    return climb(operand(context->first), context, next, 0);
  });
}

/// Extends `left`, the operand before `next`, over the operations of level `loosest` or tighter.
ast::ExprPtr TreeBuilder::climb(ast::ExprPtr left, const Grammar::ExpressionContext* chain, std::size_t& next,
                                int loosest) {
  const auto& operations = chain->operations;
  // Taken from the tokens, so that the span includes any parentheses round the outer operands.
  const source::Span start = span(next == 0 ? chain->first : operations[next - 1]->right);
  TokenType previous = kNoToken;
  while (next < operations.size() && operator_of(operations[next]).level >= loosest) {
    const Grammar::OperationContext* operation = operations[next++];
    const Operator current = operator_of(operation);
    if (current.token == Tok::Is) {
      left = make(join(start, span(operation)), ast::Is{std::move(left), type(operation->tested)});
      continue;
    }
    // Only `??` groups to the right.
    const int right_level = current.token == Tok::Coalesce ? current.level : current.level + 1;
    ast::ExprPtr right = climb(operand(operation->right), chain, next, right_level);
    const source::Span whole = join(start, span(operations[next - 1]));
    if (is_ordering(previous) && is_ordering(current.token)) {
      input_.diagnostics.report(diag::ChainedComparison, span(operation->start))
          .hint("write `a < b && b < c`");
      left = make(whole, ast::Error{});
    } else {
      left = make(whole, ast::Binary{current.op, span(operation->start), std::move(left), std::move(right)});
    }
    previous = current.token;
  }
  return left;
}

ast::ExprPtr TreeBuilder::operand(const Grammar::OperandContext* context) {
  return descend(context->prefixes.size() + context->suffixes.size() + context->casts.size(), context, [&] {
    const antlr4::Token* first = context->base->start;
    std::size_t prefixes = context->prefixes.size();
    source::Span whole = span(context->base);

    ast::ExprPtr built;
    if (first->getType() == Tok::Number) {
      // The magnitude of the least int does not fit an int, so the sign must be read with the digits.
      const bool negated =
          prefixes > 0 && context->prefixes.back()->getType() == Tok::Minus && context->suffixes.empty();
      built = std::make_unique<ast::Expr>(read_number(spelling(first), negated, whole, input_.diagnostics));
      if (negated && std::holds_alternative<ast::IntLiteral>(built->node)) {
        built->span = whole = join(span(context->prefixes[--prefixes]), whole);
      }
    } else {
      built = primary(context->base);
    }

    for (const Grammar::SuffixContext* suffix : context->suffixes) {
      whole = join(whole, span(suffix));
      built = apply_suffix(std::move(built), suffix, whole);
    }
    while (prefixes > 0) {
      const antlr4::Token* prefix = context->prefixes[--prefixes];
      const ast::UnaryOp op = prefix->getType() == Tok::Minus ? ast::UnaryOp::Negate : ast::UnaryOp::Not;
      whole = join(span(prefix), whole);
      built = make(whole, ast::Unary{op, span(prefix), std::move(built)});
    }
    for (const Grammar::TypeContext* cast : context->casts) {
      built = make(join(whole, span(cast)), ast::As{std::move(built), type(cast)});
    }
    return built;
  });
}

ast::ExprPtr TreeBuilder::apply_suffix(ast::ExprPtr object, const Grammar::SuffixContext* suffix,
                                       source::Span whole) {
  const TokenType first = suffix->start->getType();
  switch (first) {
    case Tok::OpenParen: return make(whole, ast::Call{std::move(object), arguments(suffix->passed)});
    case Tok::OpenSquare: return make(whole, ast::Index{std::move(object), expression(suffix->subscript)});
    case Tok::Bang: return make(whole, ast::Unary{ast::UnaryOp::Unwrap, span(suffix), std::move(object)});
    default: break;
  }
  if (suffix->values == nullptr)
    return make(whole, ast::Field{std::move(object), name(suffix->name), first == Tok::QuestionDot});
  const auto* module = std::get_if<ast::Identifier>(&object->node);
  if (module == nullptr || first != Tok::Dot) {
    input_.diagnostics.report(diag::UnexpectedToken, span(suffix->values->start), "an operator", "`{`")
        .hint("fields follow only the name of a struct, as in `Comb { }` or `bees.Comb { }`");
    return make(whole, ast::Error{});
  }
  const ast::Name type{module->name.text + "." + std::string(spelling(suffix->name)),
                       join(object->span, span(suffix->name))};
  return make(whole, ast::StructLiteral{type, each(suffix->values->items, &TreeBuilder::field_value)});
}

ast::ExprPtr TreeBuilder::primary(const Grammar::PrimaryContext* context) {
  const source::Span where = span(context);
  const auto fields = [&] { return each(context->values->items, &TreeBuilder::field_value); };
  switch (context->start->getType()) {
    case Tok::Name:
      if (context->values == nullptr) return make(where, ast::Identifier{name(context->name)});
      return make(where, ast::StructLiteral{name(context->name), fields()});
    case Tok::String: return make(where, ast::StringLiteral{string(context->start)});
    case Tok::Tag: return make(where, ast::TagLiteral{std::string(spelling(context->start).substr(1))});
    case Tok::True: return make(where, ast::BoolLiteral{true});
    case Tok::False: return make(where, ast::BoolLiteral{false});
    case Tok::None: return make(where, ast::NoneLiteral{});
    case Tok::Self: return make(where, ast::Self{});
    case Tok::Spawn: return make(where, ast::Spawn{qualified(context->spawned), fields()});
    case Tok::OpenParen: return expression(context->inner);
    case Tok::OpenSquare: return collection(context);
    case Tok::If: return descend(context->branches.size(), context, [&] { return if_chain(context); });
    case Tok::Match:
      return make(where, ast::Match{expression(context->inner), each(context->arms, &TreeBuilder::arm)});
    default: return block_expression(context->body);
  }
}

ast::ExprPtr TreeBuilder::collection(const Grammar::PrimaryContext* context) {
  const auto& elements = context->elements;
  const bool is_map = context->emptyMap != nullptr || (!elements.empty() && elements[0]->second != nullptr);
  ast::ListLiteral list;
  ast::MapLiteral map;
  for (const Grammar::ListElementContext* element : elements) {
    if ((element->second != nullptr) != is_map) {
      input_.diagnostics.report(diag::ListMixedWithMap, span(element))
          .label(span(elements[0]), is_map ? "this makes it a map, so each entry is `key: value`"
                                           : "this makes it a list, which has no keys");
      return make(span(context), ast::Error{});
    }
    if (is_map) {
      map.entries.push_back({expression(element->first), expression(element->second)});
    } else {
      list.elements.push_back(expression(element->first));
    }
  }
  return is_map ? make(span(context), std::move(map)) : make(span(context), std::move(list));
}

ast::FieldValue TreeBuilder::field_value(const Grammar::FieldValueContext* context) {
  if (context->value != nullptr) return {name(context->name), expression(context->value)};
  return {name(context->name), make(span(context), ast::Identifier{name(context->name)})};
}

std::vector<ast::Argument> TreeBuilder::arguments(const Grammar::ArgumentsContext* context) {
  if (context == nullptr) return {};
  return each(context->items, &TreeBuilder::argument);
}

ast::Argument TreeBuilder::argument(const Grammar::ArgumentContext* context) {
  ast::ExprPtr value = expression(context->value);
  if (const antlr4::Token* parameter = context->lambdaParameter) {
    value = make(join(span(parameter), span(context)), ast::Lambda{name(parameter), std::move(value)});
  }
  return {optional_name(context->name), std::move(value)};
}

ast::TypePtr TreeBuilder::type(const Grammar::TypeContext* context) {
  if (context == nullptr) return nullptr;
  auto built = std::make_unique<ast::Type>();
  built->span = join(span(context), context->name != nullptr ? span(context->name) : span(context->close));
  if (context->name != nullptr) {
    built->node = ast::NamedType{qualified(context->name)};
  } else if (context->mapped != nullptr) {
    built->node = ast::MapType{type(context->element), type(context->mapped)};
  } else {
    built->node = ast::ListType{type(context->element)};
  }
  if (context->question == nullptr) return built;
  return std::make_unique<ast::Type>(ast::Type{span(context), ast::OptionalType{std::move(built)}});
}

std::string TreeBuilder::string(const antlr4::Token* token) {
  return read_string(spelling(token), span(token), input_.diagnostics);
}

}  // namespace gai::syntax
