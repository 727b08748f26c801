// Maps are lists of entries. Generated code walks them itself, and leaves the index of a large map to the
// runtime.
#include "compiler/codegen/emit.h"

namespace gai::codegen {
namespace {

// Finding a key walks its lists as comparing it does, so it has the same price and the same limit.
void charge_for_key(Body& body, const Value& key, source::Span span) {
  if (body.plan.layout(key.type).holds_lists) equals(body, key, key, span);
}

bool is_one_integer(const Value& key) {
  return key.parts.size() == 1 && ((*key).type() == Scalar::I32 || (*key).type() == Scalar::I64);
}

// It visits every entry, since a branch on each key would be mispredicted.
Val scan_for_key(Body& body, const Value& map, const Value& key) {
  LlvmBuilder& llvm = body.llvm;
  const lower::Layout layout = body.plan.layouts->entry(map.type);
  const Val found = llvm.stack(Scalar::Pointer);
  llvm.store(llvm.zero(Scalar::Pointer), found);
  llvm.count(llvm.i32(0), map.length(), [&](Val index, Block /*next*/) {
    const Val entry = llvm.element(map.data(), index, layout.size);
    const Val matches = *body.load(map.type->key, entry, region::kLists) == *key;
    llvm.store(llvm.select_unpredictably(matches, llvm.offset(entry, layout.offsets[1]),
                                         llvm.load(Scalar::Pointer, found)),
               found);
  });
  return llvm.load(Scalar::Pointer, found);
}

}  // namespace

// Most maps are so short that a scan takes less time than a call of the runtime.
Val find_in_map(Body& body, const Value& map, const Value& key, source::Span span) {
  constexpr int kLongestScanned = 8;
  LlvmBuilder& llvm = body.llvm;
  charge_for_key(body, key, span);
  const auto ask_runtime = [&] {
    return body.service(&abi::Services::map_find, body.generator.descriptor(map.type), body.spill(map),
                        body.spill(key));
  };
  if (body.in_host() || body.in_lanes() || !is_one_integer(key) || key.type != map.type->key)
    return ask_runtime();
  const Val found = llvm.stack(Scalar::Pointer);
  llvm.when(
      map.length() <= llvm.i32(kLongestScanned), [&] { llvm.store(scan_for_key(body, map, key), found); },
      [&] { llvm.store(ask_runtime(), found); });
  return llvm.load(Scalar::Pointer, found);
}

Val make_map_slot(Body& body, Value& map, Val owned, const Value& key, source::Span span) {
  LlvmBuilder& llvm = body.llvm;
  const Val address = body.spill(map);
  const Val slot = llvm.stack(Scalar::Pointer);
  constexpr int kStepsForEntry = 8;
  charge_for_key(body, key, span);
  body.charge(llvm.select(owned, llvm.i32(0), map.length()) + llvm.i32(kStepsForEntry), span);
  body.request(span, &abi::Services::map_slot, body.generator.descriptor(map.type), address,
               llvm.convert(owned, Scalar::I32), body.spill(key), slot);
  map = body.load(map.type, address);
  return llvm.load(Scalar::Pointer, slot);
}

Value map_without(Body& body, const Value& map, const Value& key, source::Span span) {
  const Val address = body.spill(map);
  charge_for_key(body, key, span);
  body.charge(map.length(), span);
  body.request(span, &abi::Services::map_without, body.generator.descriptor(map.type), address,
               body.spill(key));
  return body.load(map.type, address);
}

void for_each_entry(Body& body, const Value& map, Walk walk, source::Span span,
                    const std::function<void(const Value&, const Value&)>& visit) {
  if (map.type->element->is(TypeKind::Never)) return;
  const lower::Layout layout = body.plan.layouts->entry(map.type);
  count_up(body, body.llvm.i32(0), map.length(), walk, span, [&](Val index) {
    const Val entry = body.llvm.element(map.data(), index, layout.size);
    const Value key = body.load(map.type->key, entry, region::kLists);
    visit(key, body.load(map.type->element, body.llvm.offset(entry, layout.offsets[1]), region::kLists));
  });
}

Value emit_map_literal(Body& body, const Expr& expr) {
  const std::vector<Value> in = emit_operands(body, expr);
  Value map = body.zero(expr.type);
  for (size_t i = 0; i < in.size(); i += 2) {
    body.store(in[i + 1], make_map_slot(body, map, body.llvm.boolean(i > 0), in[i], expr.span),
               region::kLists);
  }
  return map;
}

Value emit_lookup(Body& body, const Expr& expr) {
  const Value map = borrow_receiver(body, expr);
  const Val found = find_in_map(body, map, emit(body, expr[1]), expr.span);
  const auto value = [&] {
    return some(body.llvm, expr.type, body.load(map.type->element, found, region::kLists));
  };
  return body.choose(found != body.llvm.zero(Scalar::Pointer), expr.type, value,
                     [&] { return body.zero(expr.type); });
}

}  // namespace gai::codegen
