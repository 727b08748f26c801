// The control-flow graph of a `do`. Statements without a step stay whole, as the code of one node. Only the
// ifs and loops around steps become edges. runtime/abi/block.h explains the kinds of node.
#pragma once

#include <optional>
#include <vector>

#include "compiler/ir/builder.h"
#include "runtime/abi/block.h"

namespace gai::lower {

struct FlowNode {
  abi::NodeKind kind = abi::NodeKind::Pass;
  source::Span span{};
  const check::Expr* step = nullptr;     // the checked step that it stands for
  const check::Expr* control = nullptr;  // the condition or the list of the innermost `if` or loop around it
  // Statements, which leave by a Return of an abi::Outcome; or the operands of a step.
  ir::Nodes code{};
  // Those of `abi::Node::targets`. For the End of a branch, those that its Sequel may use.
  std::vector<check::LocalId> locals{};
  std::vector<uint32_t> branches{};        // of a Together or a Race
  std::optional<check::LocalId> object{};  // stands for an offer's object, if the code needs that
  uint32_t fork = abi::kNoNode;            // of a Branch

  uint32_t next = abi::kNoNode;
  uint32_t otherwise = abi::kNoNode;
  uint32_t on_break = abi::kNoNode;
  uint32_t on_continue = abi::kNoNode;
  uint32_t on_failure = abi::kNoNode;
  uint32_t branch = abi::kNoNode;
  uint32_t loop_end = 0;
  uint32_t defers = 0;

  bool has_statements() const { return kind == abi::NodeKind::Code || kind == abi::NodeKind::BeginFor; }
  // Where control goes, or kNoNode if it leaves the branch or the block.
  uint32_t successor(abi::Outcome outcome) const;
};

struct FlowDefer {
  ir::Nodes code;
  uint32_t earlier = 0;
};

struct Flow {
  std::vector<FlowNode> nodes;
  std::vector<FlowDefer> defers;
};

Flow flow_of(ir::Module& module, const check::Expr& body);

// The ways in which a statement of a node may leave it early.
std::vector<abi::Outcome> exits_of(const check::Expr& statement);

}  // namespace gai::lower
