// Which parts of the world the clauses of a brain read and write, through all the functions and lazy vals
// that they use. The runtime needs this to let a clause see what an earlier hook of the same turn wrote, and
// to keep two cells from taking the same thing through `effects`.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "compiler/lower/lower.h"
#include "runtime/abi/brain.h"

namespace gai::lower {

class BrainAccesses {
 public:
  explicit BrainAccesses(const Plan& plan);

  // The tables of abi::Action and abi::Option. An option's depends on the actions of `type`.
  std::vector<abi::Read> reads_of(const check::Action& action);
  std::vector<abi::Read> reads_of(const check::Option& option, check::ClassId type);
  // That of a part of a `do`, with its code as ClauseKind::Entry and as ClauseKind::Until.
  // With `planner`, `until` is that of an `achieve`, which also searches for a plan for that type.
  std::vector<abi::Read> reads_of(const std::vector<const check::Expr*>& entry,
                                  const std::vector<const check::Expr*>& until, const check::Action* offer,
                                  std::optional<check::ClassId> planner = std::nullopt);

  // See abi::Action for these two.
  bool is_contended(const check::Action& action);
  bool duration_follows_reached(const check::Action& action);
  // Whether one of `start`, `reached` and `finish` writes what a later one, or `effects`, reads.
  bool hooks_depend_on_each_other(const check::Action& action);

 private:
  using Code = std::vector<const check::Expr*>;
  // By abi::world_part: whether it may be that of a cell other than the brain's own.
  using Parts = std::map<uint32_t, bool>;
  struct Accesses {
    Parts reads;
    Parts writes;
    // Whether the code can get at the brain's own cell through a reference. One that is bound, or stands in a
    // plain var of that cell, does not count, as the runtime can look at it.
    bool may_meet_own_cell = false;
  };
  // Whose code it is.
  enum class Self : uint8_t { Brain, Other, Unborn };
  struct Unit {
    const check::Expr* code;
    Self self;
    const check::Action* offer;  // if the code is written in one, where the worker is the brain's cell

    friend auto operator<=>(const Unit&, const Unit&) = default;
  };
  struct Summary {
    Accesses direct;
    std::vector<Unit> callees;
  };
  class Collector;

  const Summary& summary_of(const Unit& unit);
  Accesses accesses_of(const Code& code, const check::Action* action);
  bool feeds(const Code& writer, const Code& reader, const check::Action& action);
  void add_reads(std::map<uint32_t, abi::Read>& table, abi::ClauseKind clause, const Code& code,
                 const check::Action* action);
  const std::set<uint32_t>& shared_stock();
  Parts protected_writes(const check::Action& action);
  const Parts& search_reads(check::OptionKind kind, check::ClassId type);

  const Plan& plan_;
  std::map<Unit, Summary> summaries_;
  Parts written_by_hooks_;
  std::multimap<const check::Action*, const check::Action*> callers_;  // by step
  std::optional<std::set<uint32_t>> shared_stock_;
  std::map<std::pair<check::OptionKind, check::ClassId>, Parts> search_reads_;
};

}  // namespace gai::lower
