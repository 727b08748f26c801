// The methods of lists and maps.
#include <algorithm>

#include "compiler/check/code/builtins.h"
#include "compiler/check/code/code.h"
#include "compiler/check/typing/conversions.h"
#include "compiler/check/wording.h"

namespace gai::check {
namespace {

enum class Receiver : uint8_t { List, Map, Either, Tags };

struct CollectionMethod {
  Builtin builtin;
  Receiver receiver = Receiver::List;
  const char* parameter = nullptr;
};

constexpr CollectionMethod kCollectionMethods[] = {
    {Builtin::Len, Receiver::Either},
    {Builtin::IsEmpty, Receiver::Either},
    {Builtin::Contains, Receiver::List, "x"},
    {Builtin::Contains, Receiver::Map, "k"},
    {Builtin::Without, Receiver::List, "x"},
    {Builtin::Without, Receiver::Map, "k"},
    {Builtin::First},
    {Builtin::Last},
    {Builtin::Pick},
    {Builtin::Filter, Receiver::List, "f"},
    {Builtin::Map, Receiver::List, "f"},
    {Builtin::Any, Receiver::List, "f"},
    {Builtin::All, Receiver::List, "f"},
    {Builtin::Count, Receiver::List, "f"},
    {Builtin::Sum},
    {Builtin::Least},
    {Builtin::Greatest},
    {Builtin::MinBy, Receiver::List, "f"},
    {Builtin::MaxBy, Receiver::List, "f"},
    {Builtin::SortBy, Receiver::List, "f"},
    {Builtin::Take, Receiver::List, "n"},
    {Builtin::Skip, Receiver::List, "n"},
    {Builtin::FlatMap, Receiver::List, "f"},
    {Builtin::Reversed},
    {Builtin::IndexOf, Receiver::List, "x"},
    {Builtin::Keys, Receiver::Map},
    {Builtin::Values, Receiver::Map},
    {Builtin::Has, Receiver::Tags, "t"},
    {Builtin::HasAll, Receiver::Tags, "ts"},
    {Builtin::HasAny, Receiver::Tags, "ts"},
};

bool applies_to(const Context& cx, const CollectionMethod& method, TypeRef type) {
  switch (method.receiver) {
    case Receiver::List: return type->is(TypeKind::List);
    case Receiver::Map: return type->is(TypeKind::Map);
    case Receiver::Tags: return widens(cx, type, cx.types.list(cx.tag_type));
    case Receiver::Either: break;
  }
  return true;
}

bool is_ordered(TypeRef type) {
  return is_number(type) || type->is(TypeKind::Instant) || type->is(TypeKind::Enum);
}

// A list can be asked for a value of a wider type than its own, as `==` could compare them.
void check_searched_value(Context& cx, Expr& call, const ast::Expr& argument) {
  const ExprRef collection = call.operands[0];
  TypeRef type = collection->type->is(TypeKind::Map) ? collection->type->key : collection->type->element;
  const ExprRef sought = check_value(cx, argument, without_percents(cx, type));
  if (collection->type->is(TypeKind::Map)) type = without_percents(cx, type);
  if (collection->type->is(TypeKind::List)) {
    check_brain_names(cx, collection, sought);
    if (const TypeRef wider = common_type(cx, type, sought->type)) type = wider;
    if (!call.is(Builtin::Without)) call.operands[0] = coerce(cx, collection, cx.types.list(type));
  }
  call.operands.push_back(coerce(cx, sought, type));
}

// Gives the type of the list's elements as numbers, or an error.
TypeRef check_reduction(Context& cx, Expr& call, std::string_view name) {
  const ExprRef written = call.operands[0];
  const TypeRef element =
      written->type->element == cx.never_type ? cx.int_type : without_percents(cx, written->type->element);
  const bool is_sum = call.is(Builtin::Sum);
  if (is_sum ? !is_number(element) && !is_arrow(element) : !is_ordered(element)) {
    return unsuitable(cx, written, backticked(name),
                      is_sum ? "a list of numbers or arrows" : "a list of numbers, instants or enum cases")
        ->type;
  }
  call.operands[0] = coerce(cx, written, cx.types.list(element));
  return element;
}

TypeRef check_flat_map(Context& cx, ExprRef lambda) {
  if (failed(lambda) || lambda->type->is(TypeKind::List)) return lambda->type;
  return unsuitable(cx, lambda->operands[0], "`flat_map`", "a function that gives a list")->type;
}

// Adds the argument to a call that holds its receiver, and gives the call's type.
TypeRef complete_call(Context& cx, Expr& call, std::string_view name, const ast::Expr* argument) {
  const TypeRef type = call[0].type;
  const auto add = [&](ExprRef operand) { return call.operands.emplace_back(operand); };
  const auto add_test = [&] { add(check_lambda(cx, *argument, name, type->element, cx.bool_type)); };
  const auto add_key = [&] {
    const ExprRef key = add(check_lambda(cx, *argument, name, type->element));
    if (!failed(key) && !is_ordered(key->type))
      unsuitable(cx, key->operands[0], backticked(name), "a number, an instant or an enum case as its key");
  };
  const auto add_tags = [&](TypeRef wanted) {
    call.operands[0] = coerce(cx, call.operands[0], cx.types.list(cx.tag_type));
    add(check_as(cx, *argument, wanted));
  };
  switch (call.as<Builtin>()) {
    case Builtin::Len: return cx.int_type;
    case Builtin::IsEmpty: return cx.bool_type;
    case Builtin::Contains: check_searched_value(cx, call, *argument); return cx.bool_type;
    case Builtin::Without: check_searched_value(cx, call, *argument); return type;
    case Builtin::Filter: add_test(); return type;
    case Builtin::Any:
    case Builtin::All: add_test(); return cx.bool_type;
    case Builtin::Count: add_test(); return cx.int_type;
    case Builtin::Map: return cx.types.list(add(check_lambda(cx, *argument, name, type->element))->type);
    case Builtin::Sum: return check_reduction(cx, call, name);
    case Builtin::Least:
    case Builtin::Greatest: return cx.types.optional(check_reduction(cx, call, name));
    case Builtin::MinBy:
    case Builtin::MaxBy: add_key(); return cx.types.optional(type->element);
    case Builtin::SortBy: add_key(); return type;
    case Builtin::FlatMap: return check_flat_map(cx, add(check_lambda(cx, *argument, name, type->element)));
    case Builtin::Reversed: return type;
    case Builtin::IndexOf: check_searched_value(cx, call, *argument); return cx.types.optional(cx.int_type);
    case Builtin::Skip:
    case Builtin::Take: add(check_as(cx, *argument, cx.int_type)); return type;
    case Builtin::Keys: return cx.types.list(type->key);
    case Builtin::Values: return cx.types.list(type->element);
    case Builtin::Has: add_tags(cx.tag_type); return cx.bool_type;
    case Builtin::HasAll:
    case Builtin::HasAny: add_tags(cx.types.list(cx.tag_type)); return cx.bool_type;
    default: return cx.types.optional(type->element);  // `first`, `last` and `pick`
  }
}

}  // namespace

ExprRef call_collection_method(Context& cx, ExprRef collection, const CallSite& site) {
  const auto* method = std::ranges::find_if(kCollectionMethods, [&](const CollectionMethod& one) {
    return operation_of(one.builtin).name == site.name && applies_to(cx, one, collection->type);
  });
  if (method == std::end(kCollectionMethods)) {
    std::vector<std::string> known;
    for (const CollectionMethod& one : kCollectionMethods) {
      if (applies_to(cx, one, collection->type)) known.emplace_back(operation_of(one.builtin).name);
    }
    return unknown_method(cx, cx.name_of(collection->type), site, known);
  }
  const auto bound =
      bind_arguments(cx, site, method->parameter != nullptr ? Slots{method->parameter} : Slots{});
  if (!bound) return cx.error(site.span);
  Expr* call = cx.make(Op::Builtin, nullptr, site.span, {collection}, method->builtin);
  call->type = complete_call(cx, *call, site.name, bound->empty() ? nullptr : bound->front());
  return flatten(cx, call);
}

}  // namespace gai::check
