// Making lists in scratch memory, and reading single elements.
#include <llvm-c/Core.h>

#include "compiler/codegen/emit.h"

namespace gai::codegen {

namespace {

uint32_t stride_of(const Body& body, TypeRef list) { return body.plan.layout(list->element).size; }

bool is_constant(const Value& value) {
  return std::ranges::all_of(value.parts, [](Val part) { return LLVMIsConstant(part.raw) != 0; });
}

}  // namespace

ListBuilder::ListBuilder(Body& body, const Value& initial, source::Span span, Val owned)
    : body_(body), span_(span) {
  Value list = initial;
  list.parts[2] =
      owned.raw == nullptr ? body.llvm.i32(0) : body.llvm.select(owned, list.capacity(), body.llvm.i32(0));
  list_ = body.variable(list);
}

void ListBuilder::reserve(Val more) {
  LlvmBuilder& llvm = body_.llvm;
  const Value list = body_.get(list_);
  const Val needed = list.length() + more;
  const auto grow = [&] {
    const Val address = body_.spill(list);
    // Copying is work too: without this, a loop that copies a long list in each round would run for hours.
    body_.charge(list.length() >> 4, span_);
    body_.request(span_, &abi::Services::reserve, address, llvm.i32(stride_of(body_, list.type)), needed);
    body_.set(list_, body_.load(list.type, address));
  };
  llvm.when(needed > list.capacity(), grow, {}, Likely::False);
}

void ListBuilder::add(const Value& element) {
  reserve(body_.llvm.i32(1));
  Value list = body_.get(list_);
  body_.store(element, element_address(body_, list, list.length()), region::kLists);
  list.parts[1] = list.length() + body_.llvm.i32(1);
  body_.set(list_, list);
}

void ListBuilder::add_all(const Value& list) {
  LlvmBuilder& llvm = body_.llvm;
  reserve(list.length());
  body_.charge(list.length() >> 4, span_);
  Value whole = body_.get(list_);
  llvm.copy(element_address(body_, whole, whole.length()), list.data(),
            llvm.widen_unsigned(list.length()) * llvm.i64(stride_of(body_, whole.type)));
  whole.parts[1] = whole.length() + list.length();
  body_.set(list_, whole);
}

Value ListBuilder::finish() const { return body_.get(list_); }

Val element_address(Body& body, const Value& list, Val index) {
  return body.llvm.element(list.data(), index, stride_of(body, list.type));
}

Value element_if_any(Body& body, const Value& list, Val index, TypeRef optional) {
  const TypeRef type = list.type->element;
  const Val inside = body.llvm.below(index, list.length());
  const auto element = [&] {
    const Value found = body.load(type, element_address(body, list, index), region::kLists, inside);
    return some(body.llvm, optional, convert(body, found, optional->element, {}));
  };
  return body.choose(inside, optional, element, [&] { return body.zero(optional); });
}

Value emit_list_literal(Body& body, const Expr& expr) {
  if (expr.operands.empty()) return body.zero(expr.type);
  const std::vector<Value> elements = emit_operands(body, expr);
  if (std::ranges::all_of(elements, is_constant)) return constant_collection(body, expr.type, elements);

  const Val length = body.llvm.i32(std::ssize(elements));
  ListBuilder builder(body, body.zero(expr.type), expr.span);
  builder.reserve(length);
  Value list = builder.finish();
  for (size_t i = 0; i < elements.size(); ++i) {
    body.store(elements[i], element_address(body, list, body.llvm.i32(static_cast<int64_t>(i))),
               region::kLists);
  }
  list.parts[1] = length;
  return list;
}

Value emit_index(Body& body, const Expr& expr) {
  const Value list = borrow_receiver(body, expr);
  const Val index = *emit(body, expr[1]);
  const Val inside = body.llvm.below(index, list.length());
  body.require(inside, abi::Problem::IndexOutOfRange, expr.span);
  return body.load(expr.type, element_address(body, list, index), region::kLists, inside);
}

}  // namespace gai::codegen
