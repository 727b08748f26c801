// Which cell of a world stands for which of the game's. A replay names cells by their serials, and those
// agree for as long as the world has spawned as many cells as the game had. Once an edited script has spawned
// more or fewer, a later cell is known only if the game has spawned it or the script has named it.
#pragma once

#include <unordered_map>

#include "gai/values.h"
#include "runtime/values/names.h"

namespace gai::replay {

// As `Names`, it gives each cell the serial that it had in the game.
class CellMap final : public runtime::Names {
 public:
  explicit CellMap(const gai_world& world) : world_(&world) {}

  // After a start, a step or a load: the game had spawned so many cells by now.
  void compare_spawns(uint64_t spawns);
  // Notes that a cell which the game has spawned or the script has named had that serial in the game.
  void link(uint64_t serial, gai_cell cell);
  // A load gives the world the game's cells again.
  void reset(uint64_t spawns);

  // The serial 0 gives no cell. Throws a Misfit if the cell is gone or unknown.
  gai_cell cell_of(uint64_t serial) const;
  // Whether `cell_of` leads to this cell.
  bool is_in_game(gai_cell cell) const;
  size_t bytes() const;

  std::string_view text_of(abi::Symbol symbol) const override;
  runtime::CellIdentity identify(abi::Ref cell) const override;

 private:
  bool knows(uint64_t serial) const {
    return serial <= last_agreed_ || !have_parted_ || cells_.contains(serial);
  }
  abi::Ref find(uint64_t serial) const;

  const gai_world* world_;
  uint64_t last_agreed_ = 0;
  bool have_parted_ = false;
  std::unordered_map<uint64_t, abi::Ref> cells_;
  std::unordered_map<abi::Ref, uint64_t> serials_;
};

}  // namespace gai::replay
