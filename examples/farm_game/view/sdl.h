// SDL's objects with owners, and its failures as exceptions.
#pragma once

#include <memory>
#include <stdexcept>

#include <SDL_error.h>

namespace farm_game {

template <typename Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

template <typename Object>
Object* checked(Object* made) {
  if (made == nullptr) throw std::runtime_error(SDL_GetError());
  return made;
}

}  // namespace farm_game
