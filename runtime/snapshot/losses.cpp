#include "runtime/snapshot/losses.h"

namespace gai::runtime {
namespace {

// The new type that shares the most vars with the dropped one.
const char* likeliest_new_name(const abi::CellType& was, const abi::Module& module,
                               const Matching& cell_types) {
  const char* name = "NewName";
  int64_t most_shared = -1;
  for (size_t index = 0; index < module.cell_types.size; ++index) {
    if (cell_types.old_of[index] != kNoMatch) continue;
    const abi::CellType& now = module.cell_types[index];
    const int64_t shared = std::ranges::count_if(now.record->fields, [&](const abi::Field& var) {
      return std::ranges::any_of(was.record->fields, [&](const abi::Field& old_var) {
        return is_same_name(old_var.name, var.name);
      });
    });
    if (shared <= most_shared) continue;
    most_shared = shared;
    name = now.name;
  }
  return name;
}

bool is_in_module(std::string_view name, std::string_view module) {
  return name.size() > module.size() && name.starts_with(module) && name[module.size()] == '.';
}

}  // namespace

bool is_removed(abi::Array<const char*> removed, std::string_view name) {
  return std::ranges::any_of(removed,
                             [&](const char* gone) { return name == gone || is_in_module(name, gone); });
}

void report_missing_modules(Report& report, const abi::Module& old, const abi::Module& module) {
  for (const char* name : old.modules) {
    if (!has_name(module.modules, name))
      report.add(Change::Kind::Dropped, QualifiedName(name), "the module `%s` is missing");
  }
}

void reject_with_missing_module(const Rejection& rejection, const abi::Module& old,
                                const abi::Module& module) {
  Rejection named{rejection.reason, {}};
  size_t length = 0;
  for (const char* name : old.modules) {
    if (has_name(module.modules, name) || has_name(module.removed, name) || length > named.message.size() / 2)
      continue;
    length +=
        std::snprintf(&named.message[length], named.message.size() - length,
                      "the module `%.60s` is missing (import it, or write `removed %.60s` to go on without "
                      "it); ",
                      name, name);
  }
  const std::string_view cause = rejection.message.data();
  cause.copy(&named.message[length], named.message.size() - length - 1);
  throw Rejection(named);
}

void reject_lost_value(const SuspectedRename& rename, const char* owner) {
  const auto [dropped, added, is_widened] = rename;
  const char* type = is_widened ? "a wider" : "the same";
  if (owner == nullptr) {
    reject(Rejection::Reason::Mismatch,
           "the value of `%.100s` would be lost, and `%.100s` is new and of %s type: write `%.100s was "
           "%.100s` to keep it, or `removed %.100s` at the top level to drop it",
           dropped, added, type, as_declared(added), dropped, dropped);
  }
  reject(Rejection::Reason::Mismatch,
         "the values of `%s` would be lost, and `%.100s` is new and of %s type: write `%.100s was "
         "%.100s` to keep them, or `removed %.100s` in `%.100s` to drop them",
         QualifiedName(owner, dropped).text(), added, type, added, dropped, dropped, owner);
}

void reject_lost_name(const SuspectedRename& rename) {
  const char* dropped = rename.dropped;
  const char* added = rename.added;
  reject(Rejection::Reason::Mismatch,
         "the cell `%.100s` would lose its name, and `%.100s` is new and of the same type: write `%.100s was "
         "%.100s` to rename it, or `removed %.100s` at the top level to spawn a second cell",
         dropped, added, as_declared(added), dropped, dropped);
}

void reject_lost_cells(const abi::CellType& was, int32_t cells, const abi::Module& module,
                       const Matching& cell_types) {
  const char* them = cells == 1 ? "it" : "them";
  reject(Rejection::Reason::Mismatch,
         "%d cell%s would be lost with the type `%.100s`: write `cell %.100s was %.100s` to keep %s, or "
         "`removed %.100s` at the top level to drop %s",
         cells, plural_s(cells), was.name, as_declared(likeliest_new_name(was, module, cell_types)), was.name,
         them, was.name, them);
}

}  // namespace gai::runtime
