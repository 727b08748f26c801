// Turns the keyboard and the mouse into moves in the game.
#pragma once

#include <set>

#include <SDL_events.h>

#include "play/game.h"

namespace farm_game {

class Controls {
 public:
  explicit Controls(Game& game) : game_(game) {}

  void handle(const SDL_Event& event);
  // Pans for the keys that are held.
  void update(float seconds);

 private:
  enum class Drag { None, Undecided, Panning, Placing };

  void press_key(const SDL_Keysym& key);
  void move_pointer(Vec pixel);
  void press_button(int button);
  void release_button(int button);
  void click_interface();
  void toggle_tool(int tool);
  void place_under_pointer();

  Game& game_;
  std::set<SDL_Scancode> held_keys_;
  Vec mouse_;
  Drag drag_ = Drag::None;
  Vec drag_start_;
  Tile latest_placed_;
};

}  // namespace farm_game
