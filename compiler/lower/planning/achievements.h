// Each `achieve` is planned as a goal of its own, whose bindings are what its condition takes from the block
// around it: see abi::Brain::achievements.
#pragma once

#include "compiler/lower/lowering.h"

namespace gai::lower {

class Achievements {
 public:
  struct Added {
    uint32_t number;
    ir::Nodes arguments;  // code of the block, for each binding but the last
  };

  Achievements(Lowering& lowering, const CellType& type, const ActionIndex& actions)
      : lowering_(lowering), type_(type), actions_(actions) {}

  // `offer` is null in both its parts, unless the step is written in one.
  Added add(const check::Expr& step, TakenOffer offer);
  std::vector<AchievementCode> take() && { return std::move(code_); }

 private:
  Lowering& lowering_;
  const CellType& type_;
  const ActionIndex& actions_;
  std::vector<AchievementCode> code_;
};

}  // namespace gai::lower
