// Where the farm's code comes from. This is all that differs between the two builds of the game.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include <gai/gai.hpp>

namespace farm_game {

// What came of an edit to a script.
struct Edit {
  std::string error;  // if set, the old code runs on
};

class Scripts {
 public:
  virtual ~Scripts() = default;

  virtual const gai::Module& first_version() const = 0;
  // Between two steps, moves the world to the latest version. It never waits for the compiler.
  virtual std::optional<Edit> follow_edits(gai::World& world) = 0;
  // For the player to read.
  virtual std::string description() const = 0;
};

std::unique_ptr<Scripts> built_scripts();
// Throws if the script has errors to begin with.
std::unique_ptr<Scripts> live_scripts(const std::string& path);

}  // namespace farm_game
