// Makes the IR function for each declaration of a script, by the file that has it. The script's code goes
// into the body as it is, among the operations that say how it is entered and what becomes of its value.
//
// An `add_` function is called once for its declaration. The others give the same function whenever they are
// asked.
#pragma once

#include <map>
#include <optional>

#include "compiler/ir/rewrite.h"
#include "compiler/lower/lowering.h"
#include "compiler/lower/tree.h"

namespace gai::lower {

// callees.cpp
check::InstanceId function_instance(Lowering& lowering, const InstanceKey& key);
check::InstanceId lazy_instance(Lowering& lowering, const CellType& type, check::MemberId id);
check::InstanceId lazy_instance(Lowering& lowering, check::GlobalId id);
// What a call runs once its parameters are bound.
const check::Expr* function_body(Lowering& lowering, const check::Function& function);
// The Isolate that computes the lazy val which a Member or a Global reads.
const check::Expr* isolated(Lowering& lowering, const check::Expr& read, ir::Mode mode);

// kernels.cpp
check::InstanceId add_kernel(Lowering& lowering, const CellType& type);
// Adds nothing where lanes do not pay.
void add_lane_kernel(Lowering& lowering, const CellType& type, CellCode& code);
check::InstanceId add_handler(Lowering& lowering, const CellType& type, size_t index);

// host_code.cpp
check::InstanceId add_entry(Lowering& lowering, const check::Entry& entry);
check::InstanceId add_initialiser(Lowering& lowering, check::GlobalId id);
check::InstanceId add_initialiser(Lowering& lowering, check::NamedCellId id);
check::InstanceId add_graph_builder(Lowering& lowering, check::GraphId id);
check::InstanceId cell_defaults(Lowering& lowering, check::ClassId id);
// Of a struct or a signal; none if no field has a default.
std::optional<check::InstanceId> add_defaults(Lowering& lowering, const std::string& name,
                                              const std::vector<check::Field>& fields);
// A var's default, with these nodes in place of its reads of the cell, which does not exist yet.
const check::Expr* with_vars(ir::Module& module, const check::Expr* default_value,
                             const std::map<check::MemberId, const check::Expr*>& vars);

// brain/brain_code.cpp
BrainCode add_brain(Lowering& lowering, const CellType& type);

}  // namespace gai::lower
