// The stage's entry point. Lowering settles all that does not depend on LLVM: where each member is stored,
// which lazy vals keep a memo, and what each type's kernel can hold in registers. Nothing in the plan depends
// on the tier or on host code, so code that is compiled later fits a world that already runs.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "compiler/check/program.h"
#include "compiler/lower/layout.h"
#include "compiler/lower/traits.h"
#include "runtime/abi/module.h"

namespace gai::lower {

struct Column {
  std::string name;
  abi::Role role = abi::Role::Var;
  uint32_t size = 0;
  uint32_t flags = 0;
  std::optional<check::MemberId> member{};
};

// How a lazy val avoids being computed twice.
struct Memo {
  enum class Kind : uint8_t {
    None,   // it is cheap, or has one reader
    Turn,   // only its own cell reads it, so each thread remembers the latest
    Shared  // a column; for a top-level one, a place in the world
  };
  Kind kind = Kind::None;
  uint32_t offset = 0;  // in `Context::turn_memos` or `View::memos`
};

// How a node runs when several rows do at once.
enum class LaneFit : uint8_t {
  Together,
  OneByOne,  // its operands together, and then itself for each lane
  Deferred,  // the same, but after the rest: it is an effect
  Never,     // a row that gets here runs by itself
};

struct Kernel {
  // Vars whose new values gather in registers and are stored once, unconditionally.
  std::vector<check::MemberId> gathered;
  bool has_effects = false;  // that go to the log
  bool needs_turn = false;
  // Most rows can run in lanes, side by side.
  bool has_lanes = false;
  std::set<check::MemberId> lane_lazies;  // those of its lazy vals that lanes read and that are not flat
};

// A cell type with its behaviours flattened into it. Its columns have their numbers in the whole module.
struct CellType {
  check::ClassId id{};
  uint32_t index = 0;
  uint32_t first_column = 0;
  std::vector<Column> columns{};
  std::map<check::MemberId, uint32_t> value_columns{};  // of vars and results
  std::map<check::MemberId, uint32_t> memo_columns{};
  std::map<size_t, uint32_t> timer_columns{};  // by the number of the `update`
  std::vector<check::MemberId> results{};
  std::optional<uint32_t> mind_column{};  // if it has options
  Kernel kernel{};
  std::set<check::MemberId> staged{};  // see abi::Column::kStaged

  uint32_t self_column() const { return first_column; }
  uint32_t serial_column() const { return first_column + 1; }
  const Column& column(uint32_t number) const { return columns[number - first_column]; }
  uint32_t add(Column column);
};

struct Plan {
  explicit Plan(const check::Program& checked);

  const check::Program& program;
  std::unique_ptr<Layouts> layouts;  // on the heap, since `analysis` points to it and a Plan moves
  Analysis analysis;

  std::vector<CellType> cell_types;
  std::map<check::ClassId, uint32_t> type_indices;
  std::set<check::MemberId> changed_in_place;  // by some type's kernel
  std::map<check::MemberId, Memo> member_memos;
  std::map<check::GlobalId, Memo> global_memos;
  std::map<check::GlobalId, uint32_t> global_indices;  // of consts and vars
  std::vector<uint32_t> global_offsets;
  std::set<check::GlobalId> folded_consts;  // written out wherever they are read, for LLVM to fold
  std::vector<abi::Around> arounds;
  uint32_t globals_size = 0;
  uint32_t memos_size = 0;
  uint32_t turn_memos_size = 0;

  const Layout& layout(check::TypeRef type) const { return layouts->of(type); }
  const CellType& cell_type(check::ClassId id) const { return cell_types[type_indices.at(id)]; }
  // The types whose cells are of this type or behaviour; all of them for none, which stands for `Cell`.
  std::vector<const CellType*> types_in(std::optional<check::ClassId> id) const;
  uint32_t cell_set(std::optional<check::ClassId> id) const;

  bool is_cheap(const check::Expr& value) const { return analysis.of(value).is_cheap(); }
  // A call that a kernel expands in place, so that the callee's writes to its cell gather too.
  bool expands_in_kernel(const check::Expr& call) const;
  // `is_walked` if the node is a list that its reader only loops over.
  LaneFit lane_fit(const check::Expr& expr, const Kernel& kernel, bool is_walked) const;
};

Plan lower(check::Program& program);

}  // namespace gai::lower
