// The writer of one function. It knows how control flows, how faults leave and how values lie in memory; what
// each construct means is in the files that emit.h lists.
//
// A fault is a return path. In lanes, several cells run at once and a mask stands in for control flow. The
// constructs need not know which of the two they are in, as long as they branch through this class.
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

// A value that changes. The optimiser turns it into registers.
struct Variable {
  TypeRef type = nullptr;
  std::vector<Val> places{};
  bool is_varying = false;
};

struct Local {
  Value value{};
  std::optional<Variable> variable{};  // instead, for a `var`
  Val owned{};  // for a `var` that is a list or a map: nothing else sees its block, so it may change in place
};

// A lazy val that the code at hand reads more than once.
struct Remembered {
  Val is_known;
  Variable value;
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

// What the names in the code at hand mean. Code that is expanded in place gets a scope of its own.
struct Scope {
  Value self{};
  Val asker{};  // the Ref that `within` and `nearest` leave out
  Val frame{};
  std::map<check::LocalId, Local> locals{};
  std::map<check::MemberId, Value> unborn_vars{};  // what a default reads of the cell that it is for
  std::map<const Expr*, Remembered> remembered{};  // by definition
  std::map<const Expr*, Value> premises{};         // nodes whose values lanes have computed already
  std::vector<Loop> loops{};
  std::function<void(const Value&)> on_return{};
};

// A value that lanes computed once, and whether computing it gave up.
struct LaneValue {
  Value value;
  Val gave_up;
};

struct LaneStream {
  Val key;
  Variable draws;
};

// An effect that waits until its rows are known to get through.
struct LaneEffect {
  const Expr* effect = nullptr;
  std::map<const Expr*, Value> operands{};  // each part is the address of an array, by lane
};

struct Lanes {
  Location rows{};
  Val active{};   // the place of a mask: whether control would have got here
  Val gave_up{};  // another: whether the row must run again by itself
  int jumps = 0;  // emitted so far
  int loop_depth = 0;
  bool share_budget = false;                     // the lanes are the work of one cell, and not one cell each
  std::map<LLVMValueRef, LaneStream> streams{};  // by Frame
  std::map<check::MemberId, LaneValue> flat_lazies{};
  Val lazy_cache{};  // of the others
  std::vector<LaneEffect> effects{};
  Variable effects_reached{};  // a bit for each
};

// Makes the functions that some code calls see the world as that code does, through copies of their own.
struct Overlay {
  std::string name;
  std::function<bool(const Expr& code)> covers;  // whether the code could tell the difference
  std::function<void(Body& callee)> install;
};

// An angle is that of the arrow (run, rise), whose rise is not negative.
struct Slope {
  Val rise;
  Val run;
};

class Body {
 public:
  Body(Generator& owner, Mode chosen);

  Generator& generator;
  Ir& ir;
  const lower::Plan& plan;
  const check::Program& program;
  Mode mode;
  const Val context;
  Scope scope;
  Lanes lanes;
  std::map<check::MemberId, Variable> gathered;  // in a kernel: the running cell's vars as they will be
  bool in_kernel = false;
  bool may_know_target = false;          // from `Context::target`
  std::map<LLVMValueRef, Val> squares;   // of the lengths that were computed
  std::map<LLVMValueRef, Slope> slopes;  // of the angles
  std::set<const Expr*> shown;           // the parts of the `expect` at hand whose values a failure shows
  // Is asked about each node before it is emitted, and may give its value instead.
  std::function<std::optional<Value>(const Expr&)> intercept;
  std::optional<Overlay> overlay;

  bool in_lanes() const { return mode == Mode::Lanes; }
  bool in_host() const { return mode == Mode::Host; }
  Val parameter(unsigned index) { return ir.parameter(index + 1); }

  // Values
  Value zero(TypeRef type);
  Value unit() { return {generator.type(TypeKind::Unit)}; }
  // In lanes, where a read cannot be skipped, it gives zeros unless `valid`.
  Value load(TypeRef type, Val address, Access access = {}, Val valid = {});
  void store(const Value& value, Val address, Access access = {});
  Val room_for(TypeRef type) { return ir.stack_bytes(plan.layout(type).size); }
  Val spill(const Value& value);
  std::vector<Value> load_record(std::span<const TypeRef> fields, Val address);
  void store_record(std::span<const Value> fields, Val address);
  Val spill_record(std::span<const Value> fields);

  Variable variable(const Value& initial);
  Value get(const Variable& variable);
  void set(const Variable& variable, const Value& value);
  void overwrite(const Variable& variable, const Value& value);  // also in the lanes that are not active

  // Control
  void when(Val condition, const std::function<void()>& then, const std::function<void()>& otherwise = {});
  Value choose(Val condition, TypeRef type, const std::function<Value()>& then,
               const std::function<Value()>& otherwise);
  // For code that costs more than asking whether any lane needs it.
  Value unless_idle(TypeRef type, const std::function<Value()>& code);
  Exit new_exit(const char* name);
  void leave(const Exit& exit);
  void arrive(const Exit& exit);
  // Runs `round` until all have left it.
  void repeat(const std::function<void()>& round);
  // Runs `code` in `inner`, where `return` ends it with a value.
  Value expand(Scope inner, TypeRef result, const std::function<Value()>& code);

  // Faults
  void require(Val condition, abi::Problem problem, source::Span span);
  void raise_if_any(Val fault);
  // Runs `code`, and goes on with the Fault that ended it, or 0.
  Val attempt(const std::function<void()>& code);
  void charge(Val steps, source::Span span);

  // Lanes
  void begin_lanes();  // with all active
  Val active() { return ir.load_lanes(Scalar::Bool, lanes.active); }
  void set_active(Val mask) { ir.store_lanes(mask, lanes.active); }
  Val gave_up() { return ir.load_lanes(Scalar::Bool, lanes.gave_up); }
  void give_up_if(Val condition) { ir.store_lanes(gave_up() | (active() & condition), lanes.gave_up); }
  Val any_at_work() { return ir.lane_bits(active() & !gave_up()) != ir.i32(0); }

  // The world
  Access fixed() const { return in_host() ? Access{} : region::kTables; }
  template <typename Field>
  Val view(Field abi::View::* field) {
    return load_field(view_, field, fixed());
  }
  // An element of one of the View's tables.
  template <typename Element>
  Val view_entry(Element* abi::View::* table, Val index) {
    return ir.element(view(table), index, sizeof(Element));
  }
  // Host code calls this before it reads what a despawn may have left behind.
  void settle();

  // Calls a service. The Context is passed for those that take one.
  template <typename Result, typename First, typename... Rest, typename... Arguments>
  Val service(Result (*abi::Services::*which)(First, Rest...), Arguments... arguments) {
    constexpr bool kTakesContext = std::is_same_v<First, abi::Context*>;
    static_assert(sizeof...(Arguments) + kTakesContext == 1 + sizeof...(Rest));
    std::vector<Val> all{arguments...};
    if (kTakesContext) all.insert(all.begin(), context);
    const Val function = load_field(load_field(context, &abi::Context::services, fixed()), which, fixed());
    if constexpr (std::is_void_v<Result>) {
      ir.call_void(function, all);
      return {};
    } else {
      return ir.call(function, scalar_of<Result>(), all);
    }
  }
  // Calls a service that returns a Problem, and faults with it.
  template <typename Service, typename... Arguments>
  void request(source::Span span, Service which, Arguments... arguments) {
    const Val problem = service(which, arguments...);
    raise_if(problem != ir.i32(0), problem | ir.i32(abi::fault_at(generator.site(span), abi::Problem::None)));
  }
  // The same, for one whose last parameter is where it puts a value.
  template <typename Service, typename... Arguments>
  Value ask(source::Span span, TypeRef type, Service which, Arguments... arguments) {
    const Val answer = room_for(type);
    request(span, which, arguments..., answer);
    return load(type, answer);
  }
  // Calls a function of this module, and gives its Fault.
  Val call(Function function, std::vector<Val> arguments);

 private:
  struct Catch {
    Val fault;
    Block block;
  };

  lower::Layout record_layout(std::span<const Value> fields) const;
  void raise_if(Val condition, Val fault);

  Val view_;
  std::vector<Catch> catches_;
};

}  // namespace gai::codegen
