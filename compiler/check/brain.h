// The typed declarations of a brain: actions, and the options that compete to run them.
// A clause that the script left out is null.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/check/expr.h"

namespace gai::check {

// What a declaration was called in earlier versions of the script, the latest name first.
using FormerNames = std::vector<std::string>;

struct Binding {
  LocalId local;
  const Expr* values = nullptr;
};

struct Claim {
  source::Span span{};
  const Expr* cell = nullptr;
  const Expr* pool = nullptr;   // a tag
  const Expr* slots = nullptr;  // or the total that the holders' amounts share
  const Expr* amount = nullptr;
};

struct Hooks {
  const Expr* start = nullptr;
  const Expr* tick = nullptr;
  const Expr* reached = nullptr;
  const Expr* finish = nullptr;
  const Expr* cancel = nullptr;
};

enum class Interruptible : uint8_t { Always, Higher, Never };

struct Consideration {
  source::Span span{};
  std::string label{};  // empty if the script gives none
  const Expr* input = nullptr;
  const Expr* from = nullptr;
  const Expr* to = nullptr;
  LocalId normalised{};         // what `curve` calls the input, once it is mapped onto 0..1
  const Expr* curve = nullptr;  // a Call
};

// The clauses that are read for each job: an offer's score, or the parts of a work that use `site` or `job`.
struct Rating {
  std::vector<const Expr*> conditions{};
  const Expr* weight = nullptr;
  std::vector<Consideration> considerations{};
  uint32_t mean_of = 0;  // as in Option

  bool is_scored() const { return weight != nullptr || !considerations.empty(); }
  bool is_empty() const { return conditions.empty() && !is_scored(); }
};

// What makes an action an offer: `self` is then the object, and the action's one parameter is the worker.
struct Offer {
  std::vector<std::string> tags{};
  const Expr* slots = nullptr;
  Rating rating{};
};

struct Action {
  std::string name;
  source::Span span{};
  ClassId owner{};
  bool is_extern = false;
  std::optional<Offer> offer{};
  std::vector<LocalId> parameters{};
  std::vector<Binding> bindings{};
  // What `cancel` calls the parameters and then the bindings; there a cell is an optional (an offer's
  // worker is not).
  std::vector<LocalId> cancel_locals{};
  std::vector<Claim> claims{};
  std::vector<std::string> layers{};
  const Expr* when = nullptr;
  const Expr* requirement = nullptr;
  std::vector<const Expr*> effects{};   // Writes
  std::vector<const Expr*> predicts{};  // Writes, whose place may be a lazy val
  const Expr* cost = nullptr;
  Hooks hooks{};
  const Expr* until = nullptr;
  const Expr* body = nullptr;  // the `do`
  const Expr* duration = nullptr;
  const Expr* retry = nullptr;
  Interruptible interruptible = Interruptible::Always;
  FormerNames was{};
  uint32_t claims_digest = 0;  // see abi::Action::claims_digest
  bool is_replaced = false;    // by an override, so only `super` runs it
  // An offer as it runs for the cell types whose overrides change what its steps do.
  std::map<ClassId, ActionId> for_workers{};
};

// Whether a plan may use the action. An offer also needs a goal that takes offers.
inline bool is_plannable(const Action& action) {
  return !action.is_replaced && (action.parameters.empty() || action.offer) &&
         (!action.effects.empty() || !action.predicts.empty());
}

inline constexpr const char* kMainChannel = "main";

enum class OptionKind : uint8_t { Goal, Choice, Work };

struct Option {
  std::string name;
  source::Span span{};
  ClassId owner{};
  OptionKind kind = OptionKind::Goal;
  std::vector<Binding> bindings{};
  std::vector<LocalId> cancel_locals{};  // as for an action
  std::vector<Claim> claims{};
  const Expr* when = nullptr;
  std::optional<int32_t> group{};
  const Expr* computed_group = nullptr;  // in place of `group`, where the compiler cannot know it
  const Expr* weight = nullptr;          // a goal's `priority`
  std::vector<Consideration> considerations{};
  uint32_t mean_of = 0;  // under `combine mean`, how many considerations the script gives
  const Expr* inertia = nullptr;
  const Expr* hold = nullptr;
  const Expr* penalty = nullptr;
  const Expr* penalty_time = nullptr;
  const Expr* rest = nullptr;
  Hooks hooks{};               // a goal's; work has only `tick`
  const Expr* body = nullptr;  // the `do` of a choice or work
  std::string channel = kMainChannel;
  bool preempts = false;

  // A goal
  const Expr* wants = nullptr;
  std::vector<std::string> layers{};
  std::optional<int32_t> limit{};

  // A goal or work
  const Expr* accepts = nullptr;
  const Expr* range = nullptr;

  // Work
  const Expr* until = nullptr;
  const Expr* retry = nullptr;
  Rating rating{};  // its parts are left out of `when`, `weight` and `considerations`

  FormerNames was{};
  uint32_t claims_digest = 0;
};

inline bool takes_offers(const Option& option) {
  return option.kind == OptionKind::Work || option.accepts != nullptr || option.range != nullptr;
}

enum class PickMethod : uint8_t { Highest, Weighted, Top, Within };

struct Pick {
  source::Span span{};
  PickMethod method = PickMethod::Highest;
  float amount = 0;  // how many for Top, how many percent for Within
  std::optional<int32_t> group{};
};

struct Brain {
  std::vector<ActionId> actions{};
  std::vector<ActionId> offers{};
  std::vector<OptionId> options{};
  std::vector<Pick> picks{};
  const Expr* think_every = nullptr;
  const Expr* longest_think_interval = nullptr;  // as `Update::longest`, but null if it is constant
};

}  // namespace gai::check
