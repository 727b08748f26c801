// Builds statements, and the expressions that hold them: blocks, `if` and `match`.
#include "compiler/syntax/tree_builder.h"

namespace gai::syntax {

ast::Block TreeBuilder::block(const Grammar::BlockContext* context) {
  return {span(context), each(context->items, &TreeBuilder::statement)};
}

ast::Stmt TreeBuilder::statement(const Grammar::StatementContext* context) {
  if (context->exception) return {span(context), broken_item(context)};
  return {span(context), command(context->body)};
}

decltype(ast::Stmt::node) TreeBuilder::command(const Grammar::CommandContext* context) {
  const TokenType keyword = context->start->getType();
  ast::ExprPtr value = expression(context->value);
  if (const Grammar::AssignmentContext* write = context->write) {
    return ast::Assign{keyword == Tok::Next, std::move(value), assign_op(write), span(write->op),
                       expression(write->value)};
  }
  switch (keyword) {
    case Tok::Let:
    case Tok::Var:
      return ast::Local{keyword == Tok::Var, name(context->name), type(context->declared), std::move(value)};
    case Tok::For: return ast::For{name(context->name), std::move(value), block(context->body)};
    case Tok::While: return ast::While{std::move(value), block(context->body)};
    case Tok::Return: return ast::Return{std::move(value)};
    case Tok::Despawn: return ast::Despawn{std::move(value)};
    case Tok::Expect: return ast::Expect{std::move(value)};
    case Tok::Send:
      return ast::Send{qualified(context->message->name), arguments(context->message->passed),
                       std::move(value)};
    case Tok::Emit: return ast::Emit{qualified(context->message->name), arguments(context->message->passed)};
    case Tok::Break: return ast::Break{};
    case Tok::Continue: return ast::Continue{};
    case Tok::Done: return ast::Done{};
    case Tok::Fail: return ast::Fail{};
    case Tok::Wait:
      if (value) return ast::Wait{context->isUntil != nullptr, std::move(value)};
      return ast::WaitOn{qualified(context->subject), each(context->received, &TreeBuilder::receiver)};
    case Tok::Achieve: return ast::Achieve{std::move(value)};
    case Tok::Together:
    case Tok::Race: return fork(context);
    case Tok::Try:
      if (context->otherwise == nullptr) return ast::Try{block(context->body), std::nullopt};
      return ast::Try{block(context->body), block(context->otherwise)};
    case Tok::Defer: return ast::Defer{block(context->body)};
    default: return ast::ExprStmt{std::move(value)};
  }
}

ast::Fork TreeBuilder::fork(const Grammar::CommandContext* context) {
  ast::Fork built{context->start->getType() == Tok::Race, {}};
  for (const Grammar::LegContext* leg : context->legs) {
    ast::Branch& branch = built.branches.emplace_back();
    if (leg->exception) {
      branch.body.span = span(leg);
      branch.body.statements.push_back({span(leg), ast::Error{}});
      continue;
    }
    branch.body = as_block(leg->body);
    if (leg->sequel != nullptr) branch.sequel = as_block(leg->sequel);
  }
  return built;
}

ast::Block TreeBuilder::as_block(const Grammar::CommandContext* context) {
  ast::Block wrapper{span(context), {}};
  wrapper.statements.push_back({span(context), command(context)});
  return wrapper;
}

ast::AssignOp TreeBuilder::assign_op(const Grammar::AssignmentContext* context) {
  switch (context->op->getType()) {
    case Tok::PlusAssign: return ast::AssignOp::Add;
    case Tok::MinusAssign: return ast::AssignOp::Subtract;
    case Tok::StarAssign: return ast::AssignOp::Multiply;
    case Tok::SlashAssign: return ast::AssignOp::Divide;
    default: return ast::AssignOp::Set;
  }
}

ast::ExprPtr TreeBuilder::block_expression(const Grammar::BlockContext* context) {
  return context == nullptr ? nullptr : make(span(context), block(context));
}

ast::Condition TreeBuilder::condition(const Grammar::GuardContext* context) {
  return {optional_name(context->name), expression(context->value)};
}

ast::ExprPtr TreeBuilder::if_chain(const Grammar::PrimaryContext* context) {
  ast::ExprPtr rest = block_expression(context->body);
  for (std::size_t index = context->branches.size(); index-- > 0;) {
    const Grammar::BranchContext* branch = context->branches[index];
    rest = make(join(span(branch), span(context)), ast::If{each(branch->guards, &TreeBuilder::condition),
                                                           block_expression(branch->body), std::move(rest)});
  }
  return rest;
}

ast::MatchArm TreeBuilder::arm(const Grammar::ArmContext* context) {
  if (context->exception) return {span(context), {}, make(span(context), ast::Error{})};

  ast::MatchArm built{span(context), each(context->patterns, &TreeBuilder::expression), nullptr};
  const auto is_wildcard = [](const ast::ExprPtr& pattern) {
    const auto* identifier = std::get_if<ast::Identifier>(&pattern->node);
    return identifier != nullptr && identifier->name.text == "_";
  };
  if (std::ranges::any_of(built.patterns, is_wildcard)) built.patterns.clear();

  ast::Stmt body{span(context->body), command(context->body)};
  if (auto* plain = std::get_if<ast::ExprStmt>(&body.node)) {
    built.body = std::move(plain->value);
  } else {
    ast::Block wrapper{body.span, {}};
    wrapper.statements.push_back(std::move(body));
    built.body = make(span(context->body), std::move(wrapper));
  }
  return built;
}

}  // namespace gai::syntax
