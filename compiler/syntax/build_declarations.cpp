// Builds the declarations of a file and the members of cells.
#include "compiler/syntax/literals.h"
#include "compiler/syntax/tree_builder.h"

namespace gai::syntax {
namespace {

ast::Lazy to_lazy(ast::Var parts, bool is_result) {
  return {is_result, std::move(parts.name), std::move(parts.type), std::move(parts.value)};
}

ast::Const to_const(ast::Var parts) {
  return {std::move(parts.name), std::move(parts.type), std::move(parts.value)};
}

std::string_view without_indent(std::string_view line) {
  return line.substr(std::min(line.find_first_not_of(" \t"), line.size()));
}

}  // namespace

ast::Entry TreeBuilder::script(const Grammar::ScriptContext* context) {
  const source::Span whole{input_.file, 0, static_cast<std::uint32_t>(input_.text.size())};
  return {{input_.file, each(context->declarations, &TreeBuilder::declaration)},
          {whole, each(context->statements, &TreeBuilder::statement)}};
}

ast::Decl TreeBuilder::declaration(const Grammar::DeclarationContext* context) {
  return {span(context), doc_comment(context), declaration_node(context), is_private(context)};
}

decltype(ast::Decl::node) TreeBuilder::declaration_node(const Grammar::DeclarationContext* context) {
  if (context->exception) return broken_item(context);
  const Lexeme& keyword = keyword_of(context);
  if (context->routine != nullptr) return function(context->routine, keyword.type == Tok::Extern);
  if (context->held != nullptr) {
    ast::Var parts = variable(context->held, keyword);
    if (keyword.type == Tok::Lazy) return to_lazy(std::move(parts), false);
    if (keyword.type == Tok::Const) return to_const(std::move(parts));
    return ast::Global{std::move(parts.name), std::move(parts.was), std::move(parts.type),
                       std::move(parts.value)};
  }
  switch (keyword.type) {
    case Tok::Import: return imported(context);
    case Tok::Module: return ast::Module{name(context->name)};
    case Tok::Removed: return ast::Removed{qualified(context->subject)};
    case Tok::Signal: {
      ast::Struct parts = record(context);
      return ast::Signal{std::move(parts.name), std::move(parts.fields), std::move(parts.was),
                         std::move(parts.removed)};
    }
    case Tok::Enum:
      return ast::Enum{name(context->name), each(context->cases, &TreeBuilder::enum_case),
                       former_names(context->history)};
    case Tok::Struct: return record(context);
    case Tok::Cell:
    case Tok::Behaviour: return cell(context);
    case Tok::Extend: return ast::Extension{cell(context)};
    case Tok::Spawn:
      return ast::NamedSpawn{qualified(context->subject), name(context->name),
                             each(context->values->items, &TreeBuilder::field_value),
                             former_names(context->history)};
    case Tok::Setup: return ast::Setup{block(context->body)};
    case Tok::Explore: return ast::Explore{block(context->body)};
    case Tok::Always: return ast::Always{{string(context->name), span(context->name)}, block(context->body)};
    case Tok::Test:
      return ast::Test{
          {string(context->name), span(context->name)}, block(context->body), test_seed(context->seed)};
    default: return graph(context);
  }
}

/// A cell type, a behaviour, or what an extension adds to one.
ast::Cell TreeBuilder::cell(const Grammar::DeclarationContext* context) {
  const bool extends = context->kind != nullptr;
  return {(extends ? lexeme(context->kind) : keyword_of(context)).type == Tok::Behaviour,
          extends ? qualified(context->subject) : name(context->name),
          each(context->bases, &TreeBuilder::qualified), each(context->contents, &TreeBuilder::member),
          former_names(context->history)};
}

ast::Member TreeBuilder::member(const Grammar::MemberContext* context) {
  return {span(context), doc_comment(context), member_node(context), modifier(context)};
}

decltype(ast::Member::node) TreeBuilder::member_node(const Grammar::MemberContext* context) {
  if (context->exception) return broken_item(context);
  const Lexeme& keyword = keyword_of(context);
  const auto action = [&](ast::ActionKind kind, TokenType owner) {
    return ast::Action{kind, name(context->name), parameters(context->takes), action_clauses(context, owner),
                       former_names(context->history)};
  };
  const auto option = [&](ast::OptionKind kind) {
    return ast::Option{kind, name(context->name), clauses(context->rules, keyword.type),
                       former_names(context->history)};
  };
  switch (keyword.type) {
    case Tok::Var: return variable(context->held, keyword);
    case Tok::Const: return to_const(variable(context->held, keyword, is_abstract(context)));
    case Tok::Lazy:
    case Tok::Result:
      return to_lazy(variable(context->held, keyword, is_abstract(context)), keyword.type == Tok::Result);
    case Tok::Fn: return function(context->routine, false, is_abstract(context));
    case Tok::Graph: return graph_member(context);
    case Tok::Without: return without(context);
    case Tok::Seed: return ast::Seed{expression(context->value)};
    case Tok::Update: return ast::Update{expression(context->value), block(context->body)};
    case Tok::On:
      return ast::Handler{qualified(context->subject), each(context->received, &TreeBuilder::receiver),
                          block(context->body)};
    case Tok::Action: return action(ast::ActionKind::Plain, Tok::Action);
    case Tok::Extern: return action(ast::ActionKind::Extern, Tok::Action);
    case Tok::Offer: return action(ast::ActionKind::Offer, Tok::Offer);
    case Tok::Goal: return option(ast::OptionKind::Goal);
    case Tok::Choice: return option(ast::OptionKind::Choice);
    case Tok::Work: return option(ast::OptionKind::Work);
    case Tok::Fact: return ast::Fact{name(context->name)};
    case Tok::Removed: return ast::Removed{name(context->name)};
    case Tok::Think: return ast::Think{expression(context->value)};
    default: return pick(context);
  }
}

ast::Import TreeBuilder::imported(const Grammar::DeclarationContext* context) {
  if (context->file != nullptr) return {true, {string(context->file), span(context->file)}};
  return {false, qualified(context->subject)};
}

ast::Name TreeBuilder::qualified(const Grammar::QualifiedContext* context) const {
  std::string text;
  for (const antlr4::Token* part : context->parts)
    text += (text.empty() ? "" : ".") + std::string(spelling(part));
  return {text, span(context)};
}

ast::Graph TreeBuilder::graph(const Grammar::DeclarationContext* context) {
  ast::Graph built{
      keyword_of(context).type == Tok::Extern, name(context->name), expression(context->value), {}, {}};
  for (const Grammar::GraphLineContext* line : context->lines) {
    if (line->exception) {
      // Its nodes are unknown, so the graph cannot be taken as listed.
      return {false, name(context->name), make(span(line), ast::Error{}), {}, {}};
    }
    for (const Grammar::GraphNodeContext* node : line->nodes) {
      built.nodes.push_back({span(node), expression(node->id), expression(node->position)});
    }
    for (const Grammar::GraphEdgeContext* edge : line->edges) {
      built.edges.push_back({span(edge), expression(edge->source), expression(edge->target),
                             edge->way->getType() == Tok::Arrow, expression(edge->price)});
    }
  }
  return built;
}

/// A `var` can have every part that any kind of variable has, so it carries the others' too.
ast::Var TreeBuilder::variable(const Grammar::VariableContext* context, const Lexeme& keyword,
                               bool is_abstract) {
  ast::Var built{name(context->name), former_names(context->history, context->afterType), nullptr,
                 std::nullopt, expression(context->value)};
  if (context->tracked != nullptr) built.tracks = qualified(context->tracked);
  if (keyword.type == Tok::Var) {
    built.type = type_or_error(context->declared, built.value != nullptr, built.name);
    return built;
  }
  built.type = type(context->declared);
  const std::string kind(input_.spelling(keyword));
  if (built.tracks) {
    input_.diagnostics.report(diag::MisplacedModifier, built.tracks->span, "tracks", kind)
        .hint("only a cell's `var` can track a graph");
  }
  if (!built.was.empty() && keyword.type != Tok::Global) {
    input_.diagnostics.report(diag::MisplacedModifier, built.was[0].span, "was", kind)
        .hint("only a `var` or a `global` is saved, so only those need their old name");
  }
  if (is_abstract) {
    check_abstract_value(built, keyword);
  } else if (!built.value) {
    input_.diagnostics.report(diag::MissingValue, built.name.span, built.name.text)
        .hint("write `" + kind + " " + built.name.text + " = ...`");
    built.value = make(built.name.span, ast::Error{});
  }
  return built;
}

ast::TypePtr TreeBuilder::type_or_error(const Grammar::TypeContext* context, bool has_value,
                                        const ast::Name& owner) {
  if (context != nullptr || has_value) return type(context);
  input_.diagnostics.report(diag::MissingType, owner.span, owner.text)
      .hint("write `" + owner.text + ": int` or `" + owner.text + " = 0`, for example");
  return std::make_unique<ast::Type>(ast::Type{owner.span, ast::Error{}});
}

ast::Function TreeBuilder::function(const Grammar::FunctionContext* context, bool is_extern,
                                    bool is_abstract) {
  ast::Function built{
      is_extern, name(context->name), parameters(context->takes), type(context->gives),
      context->body != nullptr ? block_expression(context->body) : expression(context->value)};
  if (built.body && is_abstract) {
    input_.diagnostics.report(diag::AbstractWithBody, built.body->span, built.name.text, "body")
        .hint("leave out `abstract`: a function with a body can be overridden too");
  } else if (!built.body && !is_extern && !is_abstract) {
    input_.diagnostics.report(diag::MissingBody, built.name.span, built.name.text)
        .hint("add `{ ... }` or `= ...`; a function that the host supplies is an `extern fn`");
    built.body = make(built.name.span, ast::Error{});
  }
  return built;
}

std::vector<ast::Parameter> TreeBuilder::parameters(const Grammar::ParametersContext* context) {
  if (context == nullptr) return {};
  return each(context->items, &TreeBuilder::parameter);
}

ast::Parameter TreeBuilder::parameter(const Grammar::ParameterContext* context) {
  return {span(context), name(context->name),
          type_or_error(context->declared, context->value != nullptr, name(context->name)),
          expression(context->value), doc_comment(context)};
}

/// A struct, or the same parts of a signal.
ast::Struct TreeBuilder::record(const Grammar::DeclarationContext* context) {
  ast::Struct built{name(context->name), {}, former_names(context->history), {}};
  for (const Grammar::FieldContext* field : context->fields) {
    if (field->gone != nullptr) {
      built.removed.push_back(name(field->gone));
      continue;
    }
    built.fields.push_back({span(field), name(field->name),
                            type_or_error(field->declared, field->value != nullptr, name(field->name)),
                            expression(field->value), doc_comment(field),
                            former_names(field->history, field->afterType)});
  }
  return built;
}

ast::Case TreeBuilder::enum_case(const Grammar::EnumCaseContext* context) {
  return {name(context->name), former_names(context->history)};
}

ast::FormerNames TreeBuilder::former_names(const Grammar::FormerNamesContext* after_name,
                                           const Grammar::FormerNamesContext* after_type) {
  ast::FormerNames names;
  for (const Grammar::FormerNamesContext* context : {after_name, after_type}) {
    if (context == nullptr) continue;
    for (const Grammar::QualifiedContext* former : context->names) names.push_back(qualified(former));
  }
  return names;
}

ast::HandlerParameter TreeBuilder::receiver(const Grammar::ReceiverContext* context) {
  return {name(context->name), type(context->declared)};
}

std::string TreeBuilder::doc_comment(const Context* context) const {
  std::string_view above = input_.text.substr(0, span(context).begin);
  above = above.substr(0, above.find_last_not_of(" \t") + 1);

  std::vector<std::string_view> lines;
  while (above.ends_with('\n')) {
    above.remove_suffix(1);
    const std::size_t line_start = above.rfind('\n') + 1;
    std::string_view line = without_indent(above.substr(line_start));
    if (!line.starts_with("//")) break;
    line.remove_prefix(std::min(line.find_first_not_of('/'), line.size()));
    lines.push_back(line.starts_with(' ') ? line.substr(1) : line);
    above = above.substr(0, line_start);
  }

  std::string doc;
  for (std::size_t index = lines.size(); index-- > 0;) doc.append(lines[index]).append(index > 0 ? "\n" : "");
  return doc;
}

/// Keeps the name that follows the keyword of a declaration.
ast::Error TreeBuilder::broken_item(const Context* item) const {
  std::size_t at = keyword_index(item);
  const TokenType keyword = lexemes_[at].type;
  if (is_one_of(keyword, Tok::Extern, Tok::Spawn) && lexemes_[at + 1].type != Tok::End) ++at;
  if (keyword == Tok::Let && input_.spelling(lexemes_[at + 1]) == "mut") ++at;
  const bool declares = is_one_of(keyword, Tok::Name, Tok::Let, Tok::Var, Tok::Const, Tok::Global, Tok::Lazy,
                                  Tok::Result, Tok::Fn, Tok::Extern, Tok::Signal, Tok::Enum, Tok::Struct,
                                  Tok::Cell, Tok::Behaviour, Tok::Graph, Tok::Spawn, Tok::Action, Tok::Offer,
                                  Tok::Goal, Tok::Choice, Tok::Work, Tok::Fact);
  if (!declares || lexemes_[at + 1].type != Tok::Name) return {};
  const Lexeme& declared = lexemes_[at + 1];
  return {ast::Name{std::string(input_.spelling(declared)), input_.span(declared)}};
}

ast::ExprPtr TreeBuilder::test_seed(const antlr4::Token* number) {
  if (number == nullptr) return nullptr;
  return std::make_unique<ast::Expr>(read_number(spelling(number), false, span(number), input_.diagnostics));
}

}  // namespace gai::syntax
