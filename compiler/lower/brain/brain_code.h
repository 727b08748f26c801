// The functions of one cell type's brain, and what is known of its actions and options before the script
// runs. It mirrors runtime/abi/brain.h, which explains each field.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/lower/brain/flow.h"
#include "compiler/lower/planning/goal_code.h"
#include "runtime/abi/brain.h"

namespace gai::lower {

// None where the script leaves the clause out.
using Routine = std::optional<check::InstanceId>;

struct CellPath {
  uint32_t variable = 0;
  std::vector<uint32_t> fields{};
};

struct LivenessCode {
  std::vector<CellPath> cells{};
  std::vector<uint32_t> locals{};
};

struct NodeCode {
  FlowNode flow;
  uint32_t subject = 0;
  Routine code{};
  std::vector<uint32_t> targets{};
  Routine arguments{};
  std::vector<abi::Read> reads{};
  uint32_t length_digest = 0;
  LivenessCode while_waiting{};
  LivenessCode once_ended{};
};

struct DeferCode {
  Routine code{};
  bool needs_object = false;
  uint32_t earlier = 0;
  std::vector<abi::Read> reads{};
};

struct BlockCode {
  source::Span span{};
  std::vector<NodeCode> nodes{};
  std::vector<DeferCode> defers{};
  std::vector<check::Field> locals{};
  uint32_t opening = 0;
};

// What actions and options have in common.
struct ActivityCode {
  std::vector<check::Field> record{};  // the parameters, then the bindings
  Routine variants{};
  Routine when{};
  Routine claims{};
  Routine start{};
  Routine tick{};
  Routine until{};
  Routine finish{};
  Routine cancel{};
  Routine retry{};
  Routine rate{};  // of an offer or work
  BlockCode block{};
  std::vector<CellPath> needed_cells{};
  std::vector<abi::Read> reads{};
};

// An offer is lowered anew for each type of worker that it fits, so that there it is just one more action.
struct ActionCode : ActivityCode {
  check::ActionId id{};
  Routine requirement{};
  Routine reached{};
  Routine duration{};
  Routine effects{};
  bool is_contended = false;
  bool duration_follows_reached = false;

  // An offer
  const CellType* object = nullptr;
  Routine slots{};
  bool ignores_worker = false;
};

struct OptionCode : ActivityCode {
  check::OptionId id{};
  Routine score{};
  Routine score_best{};
  Routine score_ahead{};
  Routine survey{};
  Routine penalty{};
  Routine penalty_time{};
  Routine rest{};
  Routine terms{};
  Routine computed_group{};
  bool group_varies = false;
  std::vector<const check::Expr*> conditions{};  // the parts of `when`
  bool is_instant = false;
  bool is_guarded = false;
  bool passes_bindings = false;
  bool always_wins = false;
  bool wins_once_committed = false;

  // A goal
  Routine wants{};
  std::shared_ptr<const GoalCode> goal{};
};

struct AchievementCode {
  std::vector<check::Field> record;
  std::shared_ptr<const GoalCode> goal;
};

struct BrainCode {
  std::vector<ActionCode> actions{};  // the type's own, then the offers that it can take
  std::vector<OptionCode> options{};
  std::vector<AchievementCode> achievements{};
  Routine think_every{};
  Routine longest_think_interval{};
};

}  // namespace gai::lower
