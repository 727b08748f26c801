// Modules and worlds from the text of a script.
#pragma once

#include <stdexcept>
#include <vector>

#include "gai/jit.hpp"

namespace gai::test {

inline Program program_of(const char* text, const std::vector<gai_snippet>& snippets = {}) {
  gai_program_def def = gai_default_program_def();
  def.path = "test.gai";
  def.text = text;
  def.tests = true;
  def.snippets = snippets.data();
  def.snippet_count = static_cast<uint32_t>(snippets.size());
  return Program(def);
}

inline Module module_of(const char* text, const std::vector<gai_snippet>& snippets = {}) {
  return program_of(text, snippets).jit(GAI_TIER_UNOPTIMISED);
}

inline World started(const Module& module, const gai_world_def& def = gai_default_world_def()) {
  World world(module, def);
  world.start();
  return world;
}

}  // namespace gai::test
