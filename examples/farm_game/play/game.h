// A farm being played: the world, its clock, and what the player has chosen. It neither draws nor reads
// input.
#pragma once

#include <array>
#include <deque>
#include <memory>
#include <optional>
#include <string>

#include "farm/inspection.h"
#include "farm/scene.h"
#include "farm/scripts.h"
#include "play/camera.h"

namespace farm_game {

inline constexpr float kStepSeconds = 0.05F;
inline constexpr int kSlotCount = 3;

// A line of the journal, or a remark that floats over a tile.
struct Notice {
  static constexpr float kSeconds = 6;

  std::string text;
  bool is_bad = false;
  std::optional<Tile> tile;
  bool is_print = false;
  float age = 0;
};

// The blueprint in the player's hand, over a tile.
struct Preview {
  Tile tile;
  std::string objection;  // empty if it can go there
};

class Game {
 public:
  Game(std::unique_ptr<Scripts> scripts, std::string save_folder);

  // Lets real time pass, and brings all that is shown up to date.
  void update(float seconds);

  void place(Tile tile);
  // These two act on what is selected, or else on what is under the pointer.
  void upgrade();
  void remove();
  void save(int slot);
  void load(int slot);

  gai::World& world() { return world_; }
  const Scripts& scripts() const { return *scripts_; }
  const Scene& scene() const { return scene_; }
  // How far the picture is on its way from the step before to the latest, from 0 to 1.
  float blend() const { return lag_ / kStepSeconds; }
  gai_cell hovered() const;
  const std::optional<Preview>& preview() const { return preview_; }
  const std::optional<Inspection>& inspection() const { return inspection_; }
  const std::deque<Notice>& notices() const { return notices_; }
  bool has_save(int slot) const { return has_save_.at(slot); }
  // Why the latest edit is not running, or why the game cannot work with what is. Usually empty.
  const std::string& script_error() const { return edit_error_.empty() ? misfit_ : edit_error_; }
  bool is_halted() const { return !misfit_.empty(); }

  Camera camera;
  std::optional<Vec> pointer;  // in pixels, while it is over the farm
  std::optional<int> tool;     // a blueprint's number
  gai_cell selected{};
  bool is_paused = false;
  int speed = 1;

 private:
  template <typename Work>
  void attempt(const Work& work);
  void follow_edits();
  void advance(float seconds);
  void step(float dt);
  void look();
  void note(Notice notice);
  void note_losses();
  gai_cell target() const { return selected.id != 0 ? selected : hovered(); }
  std::string path_of(int slot) const;

  std::unique_ptr<Scripts> scripts_;
  gai::World world_;
  std::string save_folder_;
  std::array<bool, kSlotCount> has_save_{};
  float lag_ = 0;  // game time that no step has covered yet
  bool has_orders_ = false;

  Scene scene_;
  std::optional<Preview> preview_;
  std::optional<Inspection> inspection_;
  std::deque<Notice> notices_;
  std::string edit_error_;
  std::string misfit_;
};

}  // namespace farm_game
