// The checker's enums as those of runtime/abi. The two sides share names but not numbers, so either may be
// reordered, and the C++ compiler reports a case that is missing here.
#pragma once

#include "compiler/check/program.h"
#include "runtime/abi/brain.h"
#include "runtime/abi/module.h"
#include "runtime/abi/services.h"

namespace gai::codegen {

constexpr abi::Operation to_abi(check::Assignment value) {
  switch (value) {
    case check::Assignment::Set: break;
    case check::Assignment::Add: return abi::Operation::Add;
    case check::Assignment::Subtract: return abi::Operation::Subtract;
    case check::Assignment::Multiply: return abi::Operation::Multiply;
    case check::Assignment::Divide: return abi::Operation::Divide;
    case check::Assignment::Prepend: return abi::Operation::Prepend;
  }
  return abi::Operation::Set;
}

constexpr abi::EntryKind to_abi(check::EntryKind value) {
  switch (value) {
    case check::EntryKind::Setup: break;
    case check::EntryKind::Test: return abi::EntryKind::Test;
    case check::EntryKind::Snippet: return abi::EntryKind::Snippet;
  }
  return abi::EntryKind::Setup;
}

constexpr abi::GraphStep::Kind to_abi(check::GraphStep::Kind value) {
  switch (value) {
    case check::GraphStep::Kind::Node: break;
    case check::GraphStep::Kind::Edge: return abi::GraphStep::Kind::Edge;
    case check::GraphStep::Kind::Arc: return abi::GraphStep::Kind::Arc;
    case check::GraphStep::Kind::Grid: return abi::GraphStep::Kind::Grid;
    case check::GraphStep::Kind::Costs: return abi::GraphStep::Kind::Costs;
    case check::GraphStep::Kind::Map: return abi::GraphStep::Kind::Map;
    case check::GraphStep::Kind::Copy: return abi::GraphStep::Kind::Copy;
    case check::GraphStep::Kind::Invert: return abi::GraphStep::Kind::Invert;
    case check::GraphStep::Kind::WithoutEdge: return abi::GraphStep::Kind::WithoutEdge;
    case check::GraphStep::Kind::WithoutNode: return abi::GraphStep::Kind::WithoutNode;
  }
  return abi::GraphStep::Kind::Node;
}

constexpr abi::Interruptible to_abi(check::Interruptible value) {
  switch (value) {
    case check::Interruptible::Always: break;
    case check::Interruptible::Higher: return abi::Interruptible::Higher;
    case check::Interruptible::Never: return abi::Interruptible::Never;
  }
  return abi::Interruptible::Always;
}

constexpr abi::OptionKind to_abi(check::OptionKind value) {
  switch (value) {
    case check::OptionKind::Goal: break;
    case check::OptionKind::Choice: return abi::OptionKind::Choice;
    case check::OptionKind::Work: return abi::OptionKind::Work;
  }
  return abi::OptionKind::Goal;
}

constexpr abi::Pick to_abi(check::PickMethod value) {
  switch (value) {
    case check::PickMethod::Highest: break;
    case check::PickMethod::Weighted: return abi::Pick::Weighted;
    case check::PickMethod::Top: return abi::Pick::Top;
    case check::PickMethod::Within: return abi::Pick::Within;
  }
  return abi::Pick::Highest;
}

constexpr abi::Tuning to_abi(check::Tuning value) {
  switch (value) {
    case check::Tuning::None: break;
    case check::Tuning::Computed: return abi::Tuning::Computed;
    case check::Tuning::Constant: return abi::Tuning::Constant;
  }
  return abi::Tuning::None;
}

}  // namespace gai::codegen
