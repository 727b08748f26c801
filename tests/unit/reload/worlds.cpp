#include "tests/unit/reload/worlds.h"

#include "runtime/snapshot/envelope.h"
#include "tests/support/files.h"
#include "tests/support/paths.h"

namespace gai::test {

Module compiled(const std::string& text, const std::vector<std::string>& snippets, gai_tier tier) {
  std::vector<gai_snippet> codes;
  codes.reserve(snippets.size());
  for (const std::string& snippet : snippets) codes.push_back({"snippet", snippet.c_str()});
  gai_program_def def = gai_default_program_def();
  def.path = "test.gai";
  def.text = text.c_str();
  def.snippets = codes.data();
  def.snippet_count = static_cast<uint32_t>(codes.size());
  return Program(def).jit(tier);
}

World stepped(const Module& module, int steps, const gai_world_def& def) {
  World world(module, def);
  world.start();
  advance(world, steps);
  return world;
}

void advance(World& world, int steps) {
  for (int done = 0; done < steps; ++done) {
    world.step(kStep);
    if (!world.faults().empty()) throw std::runtime_error(world.faults()[0].message);
  }
}

std::string answer(World& world, uint32_t snippet) {
  gai_value value{};
  world.check(gai_run_snippet(world.get(), snippet, &value));
  if (!world.faults().empty()) throw std::runtime_error(world.faults()[0].message);
  return value.type != nullptr ? world.format(value) : "";
}

std::string changes_of(const World& world) {
  std::string text;
  for (const gai_change& change : world.changes())
    text += (text.empty() ? "" : "; ") + std::string(change.message);
  return text;
}

std::string village() { return read_file(source_dir() + "/tests/fixtures/saves/village.gai"); }

std::string replaced(std::string text, const std::string& part, const std::string& replacement) {
  const size_t place = text.find(part);
  if (place == std::string::npos) throw std::logic_error("the script has no `" + part + "`");
  return text.replace(place, part.size(), replacement);
}

std::string resealed(const std::string& save) {
  runtime::Bytes bytes(save.begin(), save.end() - sizeof(uint32_t));
  runtime::seal(bytes);
  return {bytes.begin(), bytes.end()};
}

}  // namespace gai::test
