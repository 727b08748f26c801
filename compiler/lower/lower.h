// The first half of lowering: the storage plan. It says where each member is stored, which lazy vals keep a
// memo, and what each type's kernel can hold in registers. Nothing in it depends on the tier or on host code,
// so code that is compiled later fits a world that already runs. code.h has the second half.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "compiler/check/program.h"
#include "compiler/ir/module.h"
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

using ir::Memo;

struct Kernel {
  // Vars whose new values gather in registers and are stored once, unconditionally.
  std::vector<check::MemberId> gathered;
  bool has_effects = false;   // it writes to the effect log
  bool draws_shapes = false;  // so the runtime must know each row, but only while a recorder looks on
  bool needs_turn = false;    // it calls the runtime, which must be told the row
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
  uint32_t sleep_column = 0;
  Kernel kernel{};
  std::set<check::MemberId> staged{};  // see abi::Column::kStaged

  uint32_t self_column() const { return first_column; }
  uint32_t serial_column() const { return first_column + 1; }
  const Column& column(uint32_t number) const { return columns[number - first_column]; }
  uint32_t add(Column column);
};

struct Plan {
  Plan(const check::Program& checked, DataModel model);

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
  std::set<check::GlobalId> folded_consts;  // inlined wherever they are read, for LLVM to fold
  std::vector<abi::Around> arounds;
  std::set<check::GraphId> listed_graphs;  // those of which some code asks `cells_at` or `around`
  uint32_t globals_size = 0;
  uint32_t memos_size = 0;
  uint32_t turn_memos_size = 0;
  bool asks_about_brains = false;  // so what they do must be shown only as the writes land
  bool asks_is_doing = false;      // so brains must show others all their actions

  const Layout& layout(check::TypeRef type) const { return layouts->of(type); }
  const CellType& cell_type(check::ClassId id) const { return cell_types[type_indices.at(id)]; }
  // The types whose cells are of this type or behaviour; all of them for none, which stands for `Cell`.
  std::vector<const CellType*> types_in(std::optional<check::ClassId> id) const;
  uint32_t cell_set(std::optional<check::ClassId> id) const;
  // The memo of a lazy val in a cell type, which has none if its version is cheap.
  Memo memo_of(check::ClassId type, check::MemberId lazy) const;

  bool is_cheap(const check::Expr& value) const { return analysis.of(value).is_cheap(); }
  // Whether a kernel inlines the call, so that the callee's writes to its cell gather too.
  bool expands_in_kernel(const check::Expr& call) const;
};

// Runs the passes over definitions, which rewrite the program in place. They are the same for every target.
void rewrite_program(check::Program& program);
// Of a program that has been rewritten.
Plan plan_storage(const check::Program& program, DataModel model);

}  // namespace gai::lower
