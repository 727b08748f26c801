// Modules and worlds from the text of a script, and ways to ask them things.
#pragma once

#include <string>
#include <vector>

#include "gai/jit.hpp"

namespace gai::test {

inline constexpr float kStep = 0.1F;

// Throws if the script has errors.
Module compiled(const std::string& text, const std::vector<std::string>& snippets = {},
                gai_tier tier = GAI_TIER_UNOPTIMISED);
World stepped(const Module& module, int steps, const gai_world_def& def = gai_default_world_def());
// Throws at a fault.
void advance(World& world, int steps);

// What a snippet gives, as `print` shows it.
std::string answer(World& world, uint32_t snippet = 0);
// The messages of the latest load or reload, with "; " between them.
std::string changes_of(const World& world);

// The text of tests/fixtures/saves/village.gai.
std::string village();
std::string replaced(std::string text, const std::string& part, const std::string& replacement);

// Gives a save whose contents were changed the right length and checksum.
std::string resealed(const std::string& save);

}  // namespace gai::test
