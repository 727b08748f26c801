// Turns the parser's contexts into the syntax tree, and reports what the grammar lets through in
// order that it can be explained better. The methods are in build_*.cpp.
//
// A method that gives a pointer or an optional accepts null, for a part that was left out.
#pragma once

#include <optional>
#include <utility>

#include "compiler/syntax/ast.h"
#include "compiler/syntax/lexeme.h"
#include "grammar/GaiParser.h"

namespace gai::syntax {

using Grammar = gai_grammar::GaiParser;

class TreeBuilder {
 public:
  TreeBuilder(const Lexemes& lexemes, const Input& input) : lexemes_(lexemes), input_(input) {}

  ast::Entry script(const Grammar::ScriptContext* context);

 private:
  using Context = antlr4::ParserRuleContext;

  // build_declarations.cpp
  ast::Decl declaration(const Grammar::DeclarationContext* context);
  decltype(ast::Decl::node) declaration_node(const Grammar::DeclarationContext* context);
  ast::Member member(const Grammar::MemberContext* context);
  decltype(ast::Member::node) member_node(const Grammar::MemberContext* context);
  ast::Import imported(const Grammar::DeclarationContext* context);
  ast::Cell cell(const Grammar::DeclarationContext* context);
  ast::Graph graph(const Grammar::DeclarationContext* context);
  ast::Var variable(const Grammar::VariableContext* context, const Lexeme& keyword, bool is_abstract = false);
  ast::Function function(const Grammar::FunctionContext* context, bool is_extern, bool is_abstract = false);
  std::vector<ast::Parameter> parameters(const Grammar::ParametersContext* context);
  ast::Parameter parameter(const Grammar::ParameterContext* context);
  ast::Struct record(const Grammar::DeclarationContext* context);
  ast::Case enum_case(const Grammar::EnumCaseContext* context);
  ast::FormerNames former_names(const Grammar::FormerNamesContext* after_name,
                                const Grammar::FormerNamesContext* after_type = nullptr);
  ast::HandlerParameter receiver(const Grammar::ReceiverContext* context);
  ast::TypePtr type_or_error(const Grammar::TypeContext* context, bool has_value, const ast::Name& owner);
  [[nodiscard]] std::string doc_comment(const Context* context) const;
  [[nodiscard]] ast::Error broken_item(const Context* item) const;

  ast::Name qualified(const Grammar::QualifiedContext* context) const;

  // build_modifiers.cpp
  bool is_private(const Grammar::DeclarationContext* context);
  ast::Modifier modifier(const Grammar::MemberContext* context);
  static bool is_abstract(const Grammar::MemberContext* context);
  void check_abstract_value(ast::Var& parts, const Lexeme& keyword);
  std::unique_ptr<ast::Clauses> action_clauses(const Grammar::MemberContext* context, TokenType owner);
  decltype(ast::Member::node) graph_member(const Grammar::MemberContext* context);
  ast::Without without(const Grammar::MemberContext* context) const;
  ast::ExprPtr test_seed(const antlr4::Token* number);

  // build_brain.cpp
  std::unique_ptr<ast::Clauses> clauses(const Grammar::ClausesContext* context, TokenType owner);
  void add_clause(const Grammar::ClauseContext* context, ast::Clauses& into);
  ast::Consideration consideration(const Grammar::ClauseContext* context);
  ast::Binding binding(const Grammar::BindingContext* context);
  ast::Claim claim(const Grammar::ClaimContext* context);
  ast::Effect effect(const Grammar::EffectContext* context);
  ast::Stmt step(const Grammar::StepContext* context);
  std::optional<ast::Interruptible> interruptible(const antlr4::Token* mode);
  decltype(ast::Member::node) pick(const Grammar::MemberContext* context);

  // build_statements.cpp
  ast::Block block(const Grammar::BlockContext* context);
  ast::Stmt statement(const Grammar::StatementContext* context);
  decltype(ast::Stmt::node) command(const Grammar::CommandContext* context);
  ast::Fork fork(const Grammar::CommandContext* context);
  ast::Block as_block(const Grammar::CommandContext* context);
  static ast::AssignOp assign_op(const Grammar::AssignmentContext* context);
  ast::ExprPtr block_expression(const Grammar::BlockContext* context);
  ast::Condition condition(const Grammar::GuardContext* context);
  ast::ExprPtr if_chain(const Grammar::PrimaryContext* context);
  ast::MatchArm arm(const Grammar::ArmContext* context);

  // build_expressions.cpp
  ast::ExprPtr expression(const Grammar::ExpressionContext* context);
  ast::ExprPtr climb(ast::ExprPtr left, const Grammar::ExpressionContext* chain, std::size_t& next,
                     int loosest);
  ast::ExprPtr operand(const Grammar::OperandContext* context);
  ast::ExprPtr apply_suffix(ast::ExprPtr object, const Grammar::SuffixContext* suffix, source::Span whole);
  ast::ExprPtr primary(const Grammar::PrimaryContext* context);
  ast::ExprPtr collection(const Grammar::PrimaryContext* context);
  ast::FieldValue field_value(const Grammar::FieldValueContext* context);
  std::vector<ast::Argument> arguments(const Grammar::ArgumentsContext* context);
  ast::Argument argument(const Grammar::ArgumentContext* context);
  ast::TypePtr type(const Grammar::TypeContext* context);
  std::string string(const antlr4::Token* token);

  /// Gives `build()`, or an error if a tree that is `levels` deeper than here would be too deep.
  template <typename Build>
  ast::ExprPtr descend(std::size_t levels, const Context* context, Build build) {
    if (!has_room_for(levels, context)) return make(span(context), ast::Error{});
    depth_ += levels;
    ast::ExprPtr built = build();
    depth_ -= levels;
    return built;
  }
  bool has_room_for(std::size_t levels, const Context* context);

  template <typename Node>
  static ast::ExprPtr make(source::Span where, Node node) {
    return std::make_unique<ast::Expr>(ast::Expr{where, std::move(node)});
  }

  /// Applies one of the methods above to each of `parts`.
  template <typename Part, typename Method>
  auto each(const std::vector<Part*>& parts, Method method) {
    std::vector<decltype((this->*method)(parts[0]))> built;
    built.reserve(parts.size());
    for (const Part* part : parts) built.push_back((this->*method)(part));
    return built;
  }

  [[nodiscard]] const Lexeme& lexeme(const antlr4::Token* token) const {
    return lexemes_[token->getTokenIndex()];
  }
  /// The first written token of a declaration, member or clause, after any modifier.
  [[nodiscard]] const Lexeme& keyword_of(const Context* item) const { return lexemes_[keyword_index(item)]; }
  [[nodiscard]] std::size_t keyword_index(const Context* item) const {
    const std::size_t first = item->start->getTokenIndex() + 1;
    return is_modifier(lexemes_[first].type) ? first + 1 : first;
  }
  [[nodiscard]] source::Span span(const antlr4::Token* token) const { return input_.span(lexeme(token)); }
  [[nodiscard]] source::Span span(const Context* context) const {
    return join(span(context->start), span(context->stop));
  }
  [[nodiscard]] std::string_view spelling(const antlr4::Token* token) const {
    return input_.spelling(lexeme(token));
  }
  [[nodiscard]] ast::Name name(const antlr4::Token* token) const {
    return {std::string(spelling(token)), span(token)};
  }
  [[nodiscard]] std::optional<ast::Name> optional_name(const antlr4::Token* token) const {
    return token == nullptr ? std::nullopt : std::optional(name(token));
  }

  const Lexemes& lexemes_;
  const Input& input_;
  std::size_t depth_ = 0;
  bool reported_depth_ = false;
};

}  // namespace gai::syntax
