#include "tools/replay/cell_map.h"

#include <algorithm>

#include <fmt/core.h>

#include "runtime/api/world.h"
#include "runtime/world/state.h"
#include "tools/replay/decoder.h"

namespace gai::replay {

void CellMap::compare_spawns(uint64_t spawns) {
  have_parted_ = have_parted_ || spawns != world_->core.state().cells.spawns();
  if (!have_parted_) last_agreed_ = spawns;
}

void CellMap::link(uint64_t serial, gai_cell cell) {
  const runtime::Cells& cells = world_->core.state().cells;
  have_parted_ = have_parted_ || serial != cells.serial_of(cell.id);
  if (!have_parted_) {
    last_agreed_ = std::max(last_agreed_, serial);
    return;
  }
  // The links of cells that are gone would otherwise pile up.
  constexpr size_t kSpareLinks = 1024;
  if (serials_.size() > (2 * static_cast<size_t>(cells.living())) + kSpareLinks) {
    std::erase_if(cells_, [&](const auto& link) { return !cells.exists(link.second); });
    std::erase_if(serials_, [&](const auto& link) { return !cells.exists(link.first); });
  }
  cells_[serial] = cell.id;
  serials_[cell.id] = serial;
}

void CellMap::reset(uint64_t spawns) {
  *this = CellMap(*world_);
  last_agreed_ = spawns;
  compare_spawns(spawns);
}

// It changes nothing, as the stand-ins for extern fns call it in the middle of a step.
abi::Ref CellMap::find(uint64_t serial) const {
  if (const auto link = cells_.find(serial); link != cells_.end()) return link->second;
  const runtime::Cells& cells = world_->core.state().cells;
  for (uint32_t type = 0; type < cells.type_count(); ++type) {
    const std::span serials(cells.serials(type), static_cast<size_t>(cells.count(type)));
    const auto row = std::ranges::lower_bound(serials, serial);
    if (row != serials.end() && *row == serial) return cells.refs(type)[row - serials.begin()];
  }
  return 0;
}

gai_cell CellMap::cell_of(uint64_t serial) const {
  if (serial == 0) return {};
  if (!knows(serial)) {
    throw Misfit(fmt::format(
        "the game uses cell #{}, and this script has spawned other cells than the game's", serial));
  }
  const abi::Ref cell = find(serial);
  if (!world_->core.exists(cell))
    throw Misfit(fmt::format("the game uses cell #{}, which is gone here", serial));
  return {cell};
}

bool CellMap::is_in_game(gai_cell cell) const {
  if (!have_parted_) return true;
  const uint64_t serial = identify(cell.id).serial;
  return serial != 0 && knows(serial) && find(serial) == cell.id;
}

size_t CellMap::bytes() const {
  constexpr size_t kBytesPerLink = 48;
  return (cells_.size() + serials_.size()) * kBytesPerLink;
}

std::string_view CellMap::text_of(abi::Symbol symbol) const { return world_->core.text_of(symbol); }

runtime::CellIdentity CellMap::identify(abi::Ref cell) const {
  constexpr uint64_t kNotInTheGame = uint64_t{1} << 62;
  runtime::CellIdentity identity = world_->core.names().identify(cell);
  if (!have_parted_ || identity.serial <= last_agreed_) return identity;
  const auto link = serials_.find(cell);
  identity.serial = link != serials_.end() ? link->second : identity.serial | kNotInTheGame;
  return identity;
}

}  // namespace gai::replay
