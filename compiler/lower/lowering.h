// The work list of specialisation. A function is added with the script's own code as its body. The passes
// then rewrite it, and the last of them adds the functions that it calls, until there are no new ones.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <string>
#include <tuple>

#include "compiler/ir/builder.h"
#include "compiler/lower/brain/accesses.h"
#include "compiler/lower/code.h"

namespace gai::lower {

struct ImaginedState;

// Tells apart the copies of one declaration, so that each is made once.
struct InstanceKey {
  std::variant<check::FunctionId, check::MemberId, check::GlobalId, check::ClassId> declaration;
  const CellType* type = nullptr;  // of `self`, if the code is specialised for it
  bool in_host = false;
  bool self_is_running = false;
  const ImaginedState* imagined = nullptr;

  friend bool operator<(const InstanceKey& a, const InstanceKey& b) {
    return std::tie(a.declaration, a.type, a.in_host, a.self_is_running, a.imagined) <
           std::tie(b.declaration, b.type, b.in_host, b.self_is_running, b.imagined);
  }
};

class Lowering {
 public:
  explicit Lowering(Code& code);

  // With `imagined`, the function reads a state of the planner's in place of the world.
  check::InstanceId add(ir::Function function, const ImaginedState* imagined = nullptr);
  // Calls `make` only the first time.
  check::InstanceId add_once(const InstanceKey& key, const std::function<ir::Function()>& make);
  // A function in lanes, whose body has been through every pass but the last.
  check::InstanceId add_vectorised(ir::Function function);
  void run_passes();

  ir::Builder at(source::Span span) const { return {module, span}; }
  const std::string& name_of(const CellType& type) const { return program.classes[type.id].name; }
  // Whether `code`, with all that it calls and reads, is large enough to take much of the stack.
  bool needs_stack_check(const check::Expr& code) const;

  const Plan& plan;
  const check::Program& program;
  const CodeOptions options;
  ir::Module& module;
  // A copy of the plan's, since it remembers nodes of the module, and the plan outlives those.
  const Analysis analysis;
  BrainAccesses accesses;
  CodeSize size;  // of the code that passes have walked
  CodeSize& planning_size;

 private:
  struct Job {
    check::InstanceId function;
    const ImaginedState* imagined = nullptr;
    bool is_vectorised = false;
  };

  std::deque<Job> jobs_;
  std::map<InstanceKey, check::InstanceId> instances_;
  std::map<std::string, int> name_counts_;
  uint64_t largest_value_;  // in bytes
};

}  // namespace gai::lower
