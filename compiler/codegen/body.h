// The writer of one function, or of a region of one. It knows how control flows, how faults leave and how
// values lie in memory. What each operation means is in the files that emit.h lists.
//
// A Body keeps one Mode for life. In lanes a mask stands in for control flow, and a fault makes the lane give
// up; most operations need not know, as long as they branch through this class. Scalar code among lanes, and
// lanes in scalar code, are regions with a Body of their own.
#pragma once

#include <functional>
#include <map>
#include <set>

#include "compiler/codegen/generator.h"
#include "runtime/abi/services.h"

namespace gai::codegen {

// What the optimiser is told about memory: two regions never overlap.
namespace region {
inline constexpr Access kTables{1, true};  // the View, the module's data and what else a phase leaves alone
inline constexpr Access kLists{2};
inline constexpr Access kFrame{3};
inline constexpr Access kMemos{4};
inline constexpr Access kRoutes{5, true, true};
inline constexpr Access kTimers{6};
inline constexpr Access kTurn{7};
constexpr Access column(check::MemberId id, bool invariant = false) {
  return {8 + (2 * index_of(id)), invariant, true};
}
constexpr Access next_column(check::MemberId id) { return {9 + (2 * index_of(id))}; }
}  // namespace region

// A mutable value, on the stack. The optimiser turns it into registers.
struct Variable {
  TypeRef type = nullptr;
  std::vector<Val> places{};
  bool is_varying = false;
};

struct Local {
  Value value{};
  std::optional<Variable> variable{};  // instead, for a `var`
  // For a `var` that is a list or a map: nothing else sees its block, so it may change in place.
  Val owned{};
  Val is_filled{};  // for a cache: the address of a flag
  Val gave_up{};    // for a value that lanes have speculated on: those that could not compute it
};

// A place further on that code may jump to. In lanes those that jump there wait, masked off, until it is
// reached.
struct Exit {
  Block block = nullptr;
  Val waiting{};
};

struct Loop {
  Exit next;
  Exit end;
};

// Where `return` leads.
struct ReturnPoint {
  Variable value;
  bool is_used = false;
  Block block = nullptr;
};

// Whose code is at hand. Code that was inlined has a scope of its own.
struct Scope {
  Value self{};
  Val asker{};  // the Ref that `within` and `nearest` leave out
  Val frame{};
  std::vector<Loop> loops{};
  ReturnPoint* returns = nullptr;
};

// The inputs or the outputs of a function.
struct FunctionRecord {
  Val field(size_t index) const { return address.llvm->offset(address, layout.offsets[index]); }

  lower::Layout layout{};
  Val address{};
};

struct LaneStream {
  Val key;
  Variable draws;
};

// An effect that waits until its rows are known to get through.
struct LaneEffect {
  const Expr* deferred = nullptr;
  std::vector<Value> inputs{};  // each part is the address of an array, by lane
};

struct Lanes {
  Location rows{};
  Val active{};   // the address of a mask: the lanes whose control flow is here
  Val gave_up{};  // another: the lanes whose rows must run again by themselves
  int jumps = 0;  // emitted so far

  bool share_budget = false;                     // the lanes are the work of one cell, and not one cell each
  std::map<LLVMValueRef, LaneStream> streams{};  // by Frame
  Val lazy_cache{};                              // see lane_lazies.cpp
  std::vector<LaneEffect> effects{};
  Variable effects_reached{};  // a bit for each
};

// An angle is that of the arrow (run, rise), whose rise is not negative.
struct Slope {
  Val rise;
  Val run;
};

struct Scores;

class Body {
 public:
  Body(Generator& owner, const ir::Function& written, Heat chosen_heat);
  // A region of `outer`, which sees none of its locals. A region in lanes begins with all of them active.
  Body(const Body& outer, Mode chosen, Scope inner);

  Generator& generator;
  LlvmBuilder& llvm;
  const lower::Plan& plan;
  const check::Program& program;
  const ir::Function& function;
  const Mode mode;
  const Heat heat;
  const Val context;

  Scope scope;
  std::map<check::LocalId, Local> locals;
  FunctionRecord inputs;
  FunctionRecord outputs;
  Lanes lanes;
  Scores* scores = nullptr;              // in a scoring function
  std::map<LLVMValueRef, Val> squares;   // of the lengths that were computed
  std::map<LLVMValueRef, Slope> slopes;  // of the angles

  bool in_lanes() const { return mode == Mode::Lanes; }
  bool in_host() const { return mode == Mode::Host; }
  Val parameter(unsigned index) { return llvm.parameter(index + 1); }
  TypeRef type_of(check::LocalId id) const { return generator.code.module.locals[id].type; }

  // Values
  Value zero(TypeRef type);
  Value unit() { return {generator.type(TypeKind::Unit)}; }
  // In lanes, where a read cannot be skipped, it gives zeros unless `valid`.
  Value load(TypeRef type, Val address, Access access = {}, Val valid = {});
  void store(const Value& value, Val address, Access access = {});
  Val room_for(TypeRef type) { return llvm.stack_bytes(plan.layout(type).size); }
  Val spill(const Value& value);
  std::vector<Value> load_record(std::span<const TypeRef> fields, Val address);
  void store_record(std::span<const Value> fields, Val address);
  Val spill_record(std::span<const Value> fields);

  Variable variable(const Value& initial);
  Value get(const Variable& variable);
  void set(const Variable& variable, const Value& value);
  void overwrite(const Variable& variable, const Value& value);  // also in the lanes that are not active

  // Control
  void when(Val condition, const std::function<void()>& then, const std::function<void()>& otherwise = {},
            Likely likely = Likely::Unknown);
  Value choose(Val condition, TypeRef type, const std::function<Value()>& then,
               const std::function<Value()>& otherwise, Likely likely = Likely::Unknown);
  // In lanes: runs `code` only if some lane is active, and otherwise gives zeros.
  Value unless_idle(TypeRef type, const std::function<Value()>& code);
  Exit new_exit(const char* name);
  void leave(const Exit& exit);
  void arrive(const Exit& exit);
  // An endless loop of `round`, which code leaves through an Exit. In lanes it ends when all have left.
  void repeat(const std::function<void()>& round);
  Value in_scope(Scope inner, const std::function<Value()>& code);
  // Runs `code`, which `return_with` may end.
  Value returnable(TypeRef result, const std::function<Value()>& code);
  void return_with(const Value& value);

  // Faults
  void require(Val condition, abi::Problem problem, source::Span span);
  void raise_if_any(Val fault);
  // Unless `problem` is none. `site` is a Fault without a Problem.
  void raise_problem(Val problem, Val site) { raise_if(problem != llvm.i32(0), problem | site); }
  // Runs `code`, and goes on with the Fault that ended it, or 0.
  Val attempt(const std::function<void()>& code);
  void charge(Val steps, source::Span span);

  // Lanes

  Val active() { return llvm.load_lanes(Scalar::Bool, lanes.active); }
  void set_active(Val mask) { llvm.store_lanes(mask, lanes.active); }
  Val gave_up() { return llvm.load_lanes(Scalar::Bool, lanes.gave_up); }
  void give_up_if(Val condition);
  Val any_at_work() { return llvm.lane_bits(active() & !gave_up()) != llvm.i32(0); }

  // The world
  Access fixed() const { return in_host() ? Access{} : region::kTables; }
  template <typename Field>
  Val view(Field abi::View::* field) {
    return load_field(view_, field, fixed());
  }
  // An element of one of the View's tables.
  template <typename Element>
  Val view_entry(Element* abi::View::* table, Val index) {
    return llvm.element(view(table), index, llvm.size_of<Element>());
  }
  // Has the runtime drop the references to despawned cells, if there are any. Host code calls this before it
  // reads stored references.
  void settle();

  // Calls a service. The Context is passed for those that take one.
  template <typename Result, typename First, typename... Rest, typename... Arguments>
  Val service(Result (*abi::Services::*which)(First, Rest...), Arguments... arguments) {
    constexpr bool kTakesContext = std::is_same_v<First, abi::Context*>;
    static_assert(sizeof...(Arguments) + kTakesContext == 1 + sizeof...(Rest));
    std::vector<Val> all{arguments...};
    if (kTakesContext) all.insert(all.begin(), context);
    const Val callee = load_field(load_field(context, &abi::Context::services, fixed()), which, fixed());
    if constexpr (std::is_void_v<Result>) {
      llvm.call_void(callee, all);
      return {};
    } else {
      return llvm.call(callee, scalar_of<Result>(), all);
    }
  }
  // Calls a service that returns a Problem, and faults with it.
  template <typename Service, typename... Arguments>
  void request(source::Span span, Service which, Arguments... arguments) {
    const Val problem = service(which, arguments...);
    raise_problem(problem, generator.fault(span, abi::Problem::None));
  }
  // The same, for one whose last parameter is where it puts a value.
  template <typename Service, typename... Arguments>
  Value ask(source::Span span, TypeRef type, Service which, Arguments... arguments) {
    const Val answer = room_for(type);
    request(span, which, arguments..., answer);
    return load(type, answer);
  }
  // Calls a function of this module, and gives its Fault.
  Val call(Function callee, std::vector<Val> arguments);
  Val call(check::InstanceId callee, std::vector<Val> arguments) {
    return call(generator.function(callee, heat), std::move(arguments));
  }

 private:
  struct Catch {
    Val fault;
    Block block;
  };

  lower::Layout record_layout(std::span<const Value> fields) const;
  void raise_if(Val condition, Val fault);
  void begin_lanes();
  bool branches_on(Val condition) const;
  Value choose_by_branch(Val condition, TypeRef type, const std::function<Value()>& then,
                         const std::function<Value()>& otherwise, Likely likely);

  Val view_;
  std::vector<Catch> catches_;
};

}  // namespace gai::codegen
