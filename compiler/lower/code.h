// The second half of lowering: from the plan to the IR. `specialise` makes every function that the runtime
// can call, and all that those call, runs the passes over each, and notes which function belongs in which of
// the module's tables. Code generation needs nothing else besides the plan's storage and the program's
// declarations.
#pragma once

#include <map>
#include <optional>
#include <stdexcept>
#include <vector>

#include "compiler/ir/module.h"
#include "compiler/lower/brain/brain_code.h"
#include "compiler/lower/lower.h"

namespace gai::lower {

enum class Contents : uint8_t {
  Everything,
  // Only the snippets and what they reach, without a schema. They run on a world of the same script, with
  // abi::SnippetServices, and must not be optimised.
  SnippetsOnly,
};

struct CodeOptions {
  Contents contents = Contents::Everything;
  bool uses_lanes = false;  // which pays only in code that will be optimised
};

// Operations on numbers, in all the versions that code is written in. LLVM needs some KB of memory for each.
inline constexpr size_t kMostCode = 1'000'000;

class TooLarge : public std::runtime_error {
 public:
  explicit TooLarge(source::Span where);
  TooLarge(source::Span where, const std::string& why);

  source::Span span;
};

// Counts operations, and throws TooLarge at kMostCode.
class CodeSize {
 public:
  void add(size_t operations, source::Span span) {
    if ((size_ += operations) > kMostCode) throw TooLarge(span);
  }

 private:
  size_t size_ = 0;
};

struct CellCode {
  check::InstanceId defaults{};
  std::optional<check::InstanceId> kernel{};       // of one row
  std::optional<check::InstanceId> lane_kernel{};  // of a block of rows
  abi::RowOrder row_order = abi::RowOrder::Spawn;
  std::set<check::MemberId> nearby_vars{};  // see nearby_rows.h
  std::map<check::MemberId, check::InstanceId> lane_lazies{};
  std::vector<check::InstanceId> handlers{};
  std::map<check::MemberId, check::InstanceId> lazies{};  // for the host to read
  std::optional<BrainCode> brain{};
};

struct Code {
  Code(const Plan& lowered, CodeOptions chosen) : plan(lowered), options(chosen), module(lowered.program) {}

  const Plan& plan;
  CodeOptions options;
  ir::Module module;

  std::vector<CellCode> cell_types;  // as in the plan
  std::map<check::GlobalId, check::InstanceId> initialisers;
  std::map<check::GlobalId, check::InstanceId> lazies;  // those that the script declares
  std::map<check::NamedCellId, check::InstanceId> named_cells;
  std::map<check::GraphId, check::InstanceId> graph_builders;
  std::map<check::StructId, check::InstanceId> struct_defaults;
  std::map<check::SignalId, check::InstanceId> signal_defaults;
  std::map<const check::Entry*, check::InstanceId> entries;
  // See abi::Module::early_read.
  std::optional<source::Span> early_read;
  // Of the goals' domains. They share the limit with the code, which code generation counts on top.
  CodeSize planning_size;
};

Code specialise(const Plan& plan, CodeOptions options);

}  // namespace gai::lower
