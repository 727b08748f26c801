#include "runtime/trace/selection.h"

#include <algorithm>
#include <charconv>

namespace gai::runtime::trace {
namespace {

bool answers_to(const abi::CellType& type, std::string_view name) {
  return name == type.name || name == "Cell" ||
         std::ranges::any_of(type.behaviours, [&](const char* behaviour) { return name == behaviour; });
}

}  // namespace

void Selection::add_serial(uint64_t serial) {
  serials_.insert(std::ranges::lower_bound(serials_, serial), serial);
}

bool Selection::add_name(std::string_view name, const abi::Module& module) {
  const size_t mark = name.find('#');
  const bool names_type = std::ranges::any_of(
      module.cell_types, [&](const abi::CellType& type) { return answers_to(type, name.substr(0, mark)); });
  if (mark != std::string_view::npos) {
    uint64_t serial = 0;
    const char* end = name.data() + name.size();
    const auto [stop, failure] = std::from_chars(name.data() + mark + 1, end, serial);
    if (!names_type || failure != std::errc() || stop != end) return false;
    add_serial(serial);
    return true;
  }
  const auto is_named = [&](const abi::NamedCell& cell) { return name == cell.name; };
  if (!names_type && std::ranges::none_of(module.named_cells, is_named)) return false;
  names_.emplace_back(name);
  return true;
}

bool Selection::has_name(std::string_view name) const {
  return std::ranges::find(names_, name) != names_.end();
}

bool Selection::has_all_of(const abi::CellType& type) const {
  return is_everything() ||
         std::ranges::any_of(names_, [&](std::string_view name) { return answers_to(type, name); });
}

bool Selection::has(const CellIdentity& cell) const {
  return std::ranges::binary_search(serials_, cell.serial) || has_name(cell.name);
}

}  // namespace gai::runtime::trace
