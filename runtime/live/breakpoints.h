// Breakpoints. An iteration always runs to its end, so a hit pauses the world before the next one. They hold
// only names, and so outlast a reload.
#pragma once

#include <list>
#include <mutex>
#include <set>
#include <tuple>

#include "runtime/live/lookup.h"
#include "runtime/trace/selection.h"

namespace gai::live {

struct Breakpoint {
  enum class Kind : uint8_t { Starts, Faults, Meets };

  uint32_t id;
  Kind kind;
  std::string who;      // empty for any cell
  std::string subject;  // the name of an option or an action, or a condition
  std::string title;
  runtime::trace::Selection cells{*std::pmr::new_delete_resource()};
  // The serials of the cells that met the condition when it was last checked. Only another one is a hit.
  std::set<uint64_t> meeting{};
  std::string problem{};  // why the condition fits no cell type since an edit
};

struct Hit {
  std::tuple<int32_t, uint64_t, uint32_t> order;  // iteration, serial and breakpoint; the least is shown
  std::string cell;
  std::string text;
};

// The names of all options and actions, sorted.
std::set<std::string> startable_names(const abi::Module& module);
// Which of the breakpoint's cells, option or action the script lacks, as it may after an edit. Empty if none.
std::string missing_name(const Breakpoint& breakpoint, const abi::Module& module);

class Breakpoints {
 public:
  // `kind` is "starts", "faults" or "meets", and `who` a cell, a cell type, a behaviour or empty for any.
  void add(gai_world& world, std::string_view kind, const std::string& who, const std::string& subject);
  void remove(std::string_view id);
  const std::list<Breakpoint>& all() const { return all_; }

  // During an iteration, from any thread.
  void note_start(const runtime::State& state, abi::Ref cell, std::string_view name);
  void note_fault(const runtime::State& state, const runtime::FaultReport& fault);
  // Between iterations.
  void check_conditions(gai_world& world);
  std::optional<Hit> take_hit() { return std::exchange(hit_, std::nullopt); }

 private:
  std::set<uint64_t> find_meeting(gai_world& world, Breakpoint& breakpoint, bool reports);
  void report(const Breakpoint& breakpoint, const runtime::CellIdentity& cell, int32_t iteration,
              const std::string& what);

  std::list<Breakpoint> all_;
  uint32_t last_id_ = 0;
  std::mutex mutex_;  // of `hit_`, during an iteration
  std::optional<Hit> hit_;
};

}  // namespace gai::live
