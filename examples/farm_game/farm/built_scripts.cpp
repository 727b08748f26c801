// Code that `gai build` compiled, and the linker put in the game.
#include "farm/scripts.h"
#include "farm_script.h"

namespace farm_game {
namespace {

class BuiltScripts final : public Scripts {
 public:
  const gai::Module& first_version() const override { return module_; }
  std::optional<Edit> follow_edits(gai::World& /*world*/) override { return std::nullopt; }
  std::string description() const override { return "scripts built in"; }

 private:
  gai::Module module_ = gai::Module::from_table(farm);
};

}  // namespace

std::unique_ptr<Scripts> built_scripts() { return std::make_unique<BuiltScripts>(); }

}  // namespace farm_game
