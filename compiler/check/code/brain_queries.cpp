// `doing(c)` and its kin. They speak of actions and options by name, so a literal that they are given or
// compared with has to name one that the cell could have.
#include <algorithm>

#include "compiler/check/code/builtins.h"
#include "compiler/check/code/code.h"
#include "compiler/check/indexing.h"
#include "compiler/check/scope.h"
#include "compiler/check/typing/conversions.h"

namespace gai::check {
namespace {

enum class Names : uint8_t { Actions, ExternActions, Options, Goals };

const char* noun_for(Names names) {
  if (names == Names::Actions) return "action";
  if (names == Names::ExternActions) return "extern action";
  return names == Names::Options ? "option" : "goal";
}

bool is_of_actions(Names names) { return names == Names::Actions || names == Names::ExternActions; }

// Any cell may come to run any offer.
bool may_have_name(const Context& cx, TypeRef cell, ClassId owner, Symbol symbol, Names names) {
  if (names == Names::ExternActions && !cx.program.actions[symbol.as<ActionId>()].is_extern) return false;
  if (is_of_actions(names) && cx.program.actions[symbol.as<ActionId>()].offer) return true;
  if (names == Names::Goals && cx.program.options[symbol.as<OptionId>()].kind != OptionKind::Goal)
    return false;
  return widens(cx, cx.types.of(owner), cell);
}

void check_name(Context& cx, TypeRef cell, Names names, ExprRef literal) {
  if (literal->op != Op::Literal || literal->type != cx.string_type || failed(cell) || cx.is_incomplete)
    return;
  const auto& name = literal->as<std::string>();
  const auto declared_in = [&](ClassId id) -> const Namespace& {
    return is_of_actions(names) ? cx.classes[id].actions : cx.classes[id].options;
  };
  Index::Mention mention{{literal->span.file, literal->span.begin + 1, literal->span.end - 1}};
  const auto may_declare_it = [&](ClassId id) {
    const auto found = declared_in(id).find(name);
    if (found == declared_in(id).end() || !may_have_name(cx, cell, id, found->second, names))
      return cx.classes[id].is_incomplete;
    if (mention.declarations.empty()) note_use(cx, mention.span, found->second.span);
    mention.declarations.push_back(found->second.span);
    return true;
  };
  if (cell->is(TypeKind::Class) && may_declare_it(cell->class_id())) return;
  const std::vector<ClassId> classes = cx.classes.ids();
  if (std::ranges::count_if(classes, may_declare_it) != 0) {
    if (cx.index != nullptr) cx.index->mentions.push_back(std::move(mention));
    return;
  }
  std::vector<std::string> candidates;
  for (const ClassId id : classes) {
    for (const auto& [known, symbol] : declared_in(id)) {
      if (may_have_name(cx, cell, id, symbol, names)) candidates.push_back(known);
    }
  }
  cx.report(diag::UnknownMember, literal->span, cx.name_of(cell), noun_for(names), name)
      .suggest(name, candidates);
}

void check_names_in(Context& cx, TypeRef cell, Names names, ExprRef value) {
  if (value->op == Op::MakeList || value->op == Op::Some) {
    for (const ExprRef part : value->operands) check_names_in(cx, cell, names, part);
  } else if (value->op == Op::Literal && value->type == cx.string_type && !value->as<std::string>().empty()) {
    check_name(cx, cell, names, value);
  }
}

ExprRef check_any_cell(Context& cx, const ast::Expr& written) {
  const ExprRef cell = check_value(cx, written);
  return cell->type->is_cell() ? cell : coerce(cx, cell, cx.cell_type);
}

using ResultType = TypeRef (*)(const Context&);

BuiltinCheck query_of(Builtin query, ResultType result, std::optional<Names> takes = std::nullopt) {
  return [=](Context& cx, const CallSite& site) -> ExprRef {
    const auto bound = bind_arguments(cx, site, takes ? Slots{"c", noun_for(*takes)} : Slots{"c"});
    if (!bound) return cx.error(site.span);
    const ExprRef cell = check_any_cell(cx, *bound->front());
    Expr* call = cx.make(Op::Builtin, result(cx), site.span, {cell}, query);
    if (takes) {
      call->operands.push_back(check_as(cx, *bound->back(), cx.string_type));
      check_name(cx, cell->type, *takes, call->operands.back());
    }
    return call;
  };
}

ExprRef check_claimed(Context& cx, const CallSite& site) {
  const bool has_tag = site.arguments.size() > 1;
  const auto bound = bind_arguments(cx, site, has_tag ? Slots{"c", "tag"} : Slots{"c"});
  if (!bound) return cx.error(site.span);
  Expr* call =
      cx.make(Op::Builtin, cx.int_type, site.span, {check_any_cell(cx, *bound->front())}, Builtin::Claimed);
  if (has_tag) call->operands.push_back(check_as(cx, *bound->back(), cx.tag_type));
  return call;
}

void check_channel_name(Context& cx, TypeRef cell, ExprRef literal) {
  if (literal->op != Op::Literal || literal->type != cx.string_type || failed(cell) || cx.is_incomplete)
    return;
  std::vector<std::string> channels{kMainChannel};
  for (const ClassId id : cx.classes.ids()) {
    if (!widens(cx, cx.types.of(id), cell)) continue;
    if (cx.classes[id].is_incomplete) return;
    for (const auto& [name, symbol] : cx.classes[id].options)
      channels.push_back(cx.program.options[symbol.as<OptionId>()].channel);
  }
  const auto& name = literal->as<std::string>();
  if (std::ranges::count(channels, name) != 0)
    return note_channel(cx, {literal->span.file, literal->span.begin + 1, literal->span.end - 1});
  cx.report(diag::UnknownChannel, literal->span, cx.name_of(cell), name).suggest(name, channels);
}

// `doing` and `pursuing`
BuiltinCheck query_of_channel(Builtin query) {
  return [=](Context& cx, const CallSite& site) -> ExprRef {
    const auto bound = bind_arguments(cx, site, {"c", {"channel", true}});
    if (!bound) return cx.error(site.span);
    const ExprRef cell = check_any_cell(cx, *bound->front());
    Expr* call = cx.make(Op::Builtin, cx.string_type, site.span, {cell}, query);
    if (bound->back() != nullptr) {
      call->operands.push_back(check_as(cx, *bound->back(), cx.string_type));
      check_channel_name(cx, cell->type, call->operands.back());
    }
    return call;
  };
}

}  // namespace

void add_brain_queries(BuiltinTable& table) {
  const ResultType name = [](const Context& cx) { return cx.string_type; };
  table["doing"] = query_of_channel(Builtin::Doing);
  table["is_doing"] =
      query_of(Builtin::IsDoing, [](const Context& cx) { return cx.bool_type; }, Names::Actions);
  table["pursuing"] = query_of_channel(Builtin::Pursuing);
  table["claimed"] = check_claimed;
  table["last_action"] = query_of(Builtin::LastAction, name);
  table["plan"] = query_of(Builtin::Plan, [](const Context& cx) { return cx.types.list(cx.string_type); });
  table["plan_for"] = query_of(
      Builtin::PlanFor, [](const Context& cx) { return cx.types.optional(cx.types.list(cx.string_type)); },
      Names::Goals);
  table["cost_for"] = query_of(
      Builtin::CostFor, [](const Context& cx) { return cx.types.optional(cx.float_type); }, Names::Goals);
  table["score"] = query_of(Builtin::Score, [](const Context& cx) { return cx.float_type; }, Names::Options);
  table["explain"] = query_of(Builtin::Explain, [](const Context& cx) { return cx.unit_type; });
}

void check_extern_action_name(Context& cx, ExprRef cell, ExprRef name) {
  const bool is_widened = cell->op == Op::Convert && (*cell)[0].type->is_cell();
  check_name(cx, is_widened ? (*cell)[0].type : cell->type, Names::ExternActions, name);
}

void check_brain_names(Context& cx, ExprRef query, ExprRef other) {
  if (query->op == Op::Previous) {
    // A behaviour's action may interrupt one of any cell type that includes it, and an offer one of any
    // worker.
    const Class& owner = cx.program.classes[*cx.frame->owner];
    check_names_in(cx, owner.brain.offers.empty() ? cx.types.of(*cx.frame->owner) : cx.cell_type,
                   Names::Actions, other);
  } else if (query->is(Builtin::Pursuing)) {
    check_names_in(cx, (*query)[0].type, Names::Options, other);
  } else if (query->is(Builtin::Doing) || query->is(Builtin::LastAction) || query->is(Builtin::Plan) ||
             query->is(Builtin::PlanFor)) {
    check_names_in(cx, (*query)[0].type, Names::Actions, other);
  } else if (query->is(Builtin::Map)) {
    check_brain_names(cx, query->operands[1], other);
  } else if (query->op == Op::Lambda || query->op == Op::Unwrap || query->op == Op::Index ||
             query->is(Builtin::First) || query->is(Builtin::Last)) {
    check_brain_names(cx, query->operands[0], other);
  }
}

}  // namespace gai::check
