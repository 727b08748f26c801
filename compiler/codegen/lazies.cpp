// Lazy vals. One is pure and has its own random stream and budgets, so a memo is only ever a saving: whoever
// computes it, and however often, it comes out the same.
#include "compiler/codegen/emit.h"

namespace gai::codegen {
namespace {

// FNV-1a
uint64_t stream_named(const std::string& name) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const char letter : name) hash = (hash ^ static_cast<uint8_t>(letter)) * 0x100000001b3;
  return hash;
}

// For the lazy val that an Isolate or a ResetFrame names.
Val lazy_frame(Body& body, const Expr& expr, const std::optional<Location>& cell) {
  const std::string& name = cell ? body.program.members[expr.as<check::MemberId>()].name
                                 : body.program.globals[expr.as<check::GlobalId>()].name;
  return new_frame(body, stream_named(name), cell, is_marked(expr, ir::kHasStream));
}

Value compute_isolated(Body& body, const Expr& expr, const std::optional<Location>& cell) {
  Scope scope = cell ? scope_of(body, *cell) : Scope{.asker = body.llvm.i64(0)};
  const Val frame = scope.frame = lazy_frame(body, expr, cell);
  const auto run = [&] { return emit_in(body, std::move(scope), *expr.operands.back()); };
  if (!is_marked(expr, ir::kMetered)) return run();
  if (body.in_lanes()) {
    Value value = run();
    end_frame(body, frame);
    return value;
  }
  const Variable value = body.variable(body.zero(expr.type));
  const Val fault = body.attempt([&] { body.set(value, run()); });
  end_frame(body, frame);
  body.raise_if_any(fault);
  return body.get(value);
}

Value emit_isolate(Body& body, const Expr& expr) {
  if (expr.operands.size() == 1) return compute_isolated(body, expr, std::nullopt);
  return with_location(body, emit_receiver(body, expr[0]), expr.type, expr.span,
                       [&](const Location& cell) { return compute_isolated(body, expr, cell); });
}

Val value_in(Val memo) { return memo.llvm->offset(memo, memo.llvm->size_of<abi::MemoHeader>()); }

Val global_memo(Body& body, uint32_t offset) {
  return body.llvm.offset(body.view(&abi::View::memos), offset);
}

// Reads zeros from a memo that is empty, so that it takes no branch.
Value emit_memo(Body& body, const Expr& expr) {
  LlvmBuilder& llvm = body.llvm;
  const Val memo = global_memo(body, body.plan.global_memos.at(expr.as<check::GlobalId>()).offset);
  const Val is_filled = llvm.load_acquire(memo) == body.view(&abi::View::epoch);
  const Val source = llvm.select(
      is_filled, memo,
      body.generator.zeros(body.llvm.size_of<abi::MemoHeader>() + body.plan.layout(expr.type).size));
  const Val faulted = load_field(source, &abi::MemoHeader::fault, region::kMemos) != llvm.i32(0);
  Value value = body.load(expr.type, value_in(source), region::kMemos);
  const Val is_missing = (!is_filled) | faulted;
  if (!expr.operands.empty())
    return body.choose(is_missing, expr.type, [&] { return emit(body, expr[0]); }, [&] { return value; });
  body.give_up_if(is_missing);
  return value;
}

Value emit_cached(Body& body, const Expr& expr) {
  const Local cache = body.locals.at(expr.as<check::LocalId>());
  body.llvm.when(!body.llvm.load(Scalar::Bool, cache.is_filled), [&] {
    body.set(*cache.variable, emit(body, expr[0]));
    body.llvm.store(body.llvm.boolean(true), cache.is_filled);
  });
  return body.get(*cache.variable);
}

// A function of kind Lazy takes a row, and the address for the value.
class LazyFunction {
 public:
  explicit LazyFunction(Body& body)
      : body_(body),
        llvm_(body.llvm),
        function_(body.function),
        row_(body.parameter(0)),
        out_(body.parameter(1)) {}

  void write() {
    const ir::Memo& memo = function_.memo;
    if (memo.kind == ir::Memo::Kind::None) return compute();
    if (memo.kind == ir::Memo::Kind::Turn) return use_turn_memo(memo.offset);
    if (!function_.self) return use_shared_memo(global_memo(body_, memo.offset));
    use_shared_memo(column_entry(body_, memo.offset, cell(), cell().type->column(memo.offset).size));
  }

 private:
  Location cell() const { return {&body_.plan.cell_type(*function_.self), row_}; }

  void compute() {
    if (function_.self) body_.scope = scope_of(body_, cell());
    body_.store(emit(body_, *function_.body), out_);
  }

  // Computes the value, and gives the Fault.
  Val attempt(bool outlives_turn) {
    const TypeRef type = function_.result;
    body_.store(body_.zero(type), out_);
    return body_.attempt([&] {
      // A read of a top-level one counts for no stack, as it is nearly always found in its memo.
      if (!function_.self) require_stack(body_, function_.span);
      compute();
      if (!outlives_turn || !body_.plan.layout(type).holds_lists) return;
      body_.request(function_.span, &abi::Services::keep, body_.generator.descriptor(type), out_,
                    llvm_.i32(static_cast<int64_t>(abi::Lifetime::Epoch)));
    });
  }

  void return_memo(Val memo) {
    body_.store(body_.load(function_.result, value_in(memo), region::kMemos), out_);
    llvm_.ret(load_field(memo, &abi::MemoHeader::fault, region::kMemos));
  }

  void fill_memo(Val memo, Val fault) {
    body_.store(body_.load(function_.result, out_), value_in(memo), region::kMemos);
    store_field(memo, &abi::MemoHeader::fault, fault, region::kMemos);
  }

  void use_turn_memo(uint32_t offset) {
    const Val memo =
        llvm_.offset(load_field(body_.context, &abi::Context::turn_memos, body_.fixed()), offset);
    // The types that include a behaviour share its memos, and host code may ask the same row of each in one
    // turn.
    constexpr int kTurnBits = 48;
    const Val turn = load_field(body_.context, &abi::Context::turn, region::kTurn) +
                     llvm_.i64(int64_t{cell().type->index} << kTurnBits);
    const Val holds = (load_field(memo, &abi::MemoHeader::stamp, region::kMemos) == turn) &
                      (load_field(memo, &abi::MemoHeader::row, region::kMemos) == row_);
    llvm_.when(holds, [&] { return_memo(memo); });
    const Val fault = attempt(false);
    fill_memo(memo, fault);
    store_field(memo, &abi::MemoHeader::stamp, turn, region::kMemos);
    store_field(memo, &abi::MemoHeader::row, row_, region::kMemos);
    llvm_.ret(fault);
  }

  // Threads that race both compute it and neither waits. The one that turns the stamp odd fills the memo.
  void use_shared_memo(Val memo) {
    const Val epoch = body_.view(&abi::View::epoch);
    const Val being_filled = epoch + llvm_.i64(1);
    const Val stamp = llvm_.load_acquire(memo);
    llvm_.when(stamp == epoch, [&] { return_memo(memo); });
    const Val fault = attempt(true);
    llvm_.when(stamp != being_filled, [&] {
      llvm_.when(llvm_.compare_and_swap(memo, stamp, being_filled), [&] {
        fill_memo(memo, fault);
        llvm_.store_release(epoch, memo);
      });
    });
    llvm_.ret(fault);
  }

  Body& body_;
  LlvmBuilder& llvm_;
  const ir::Function& function_;
  Val row_;
  Val out_;
};

}  // namespace

void write_lazy(Body& body) { LazyFunction(body).write(); }

Value emit_lazy(Body& body, const Expr& expr) {
  LlvmBuilder& llvm = body.llvm;
  switch (expr.op) {
    case Op::Isolate: return emit_isolate(body, expr);
    case Op::Memo: return emit_memo(body, expr);
    case Op::Cached: return emit_cached(body, expr);
    case Op::DeclareCache: {
      const auto id = expr.as<check::LocalId>();
      const Val is_filled = llvm.stack(Scalar::Bool);
      llvm.store(llvm.boolean(false), is_filled);
      body.locals[id] = {.variable = body.variable(body.zero(body.type_of(id))), .is_filled = is_filled};
      return body.unit();
    }
    case Op::ResetFrame:
      llvm.copy(body.scope.frame, lazy_frame(body, expr, body.scope.self.location),
                llvm.i64(body.llvm.size_of<abi::Frame>()));
      return body.unit();
    default: untranslatable(expr);
  }
}

}  // namespace gai::codegen
