#include "tests/unit/soak/scenario.h"

#include <regex>

#include "tests/support/files.h"
#include "tests/support/paths.h"

namespace gai::test {
namespace {

constexpr const char* kMishap = "\nfn mishap() -> int = 1 / random(0, 100)\n";

struct Rewriter {
  gai_file load(const std::string& path) {
    text = read_file(path);
    replace(R"(\b(update|start|tick|finish|do|try|on \w+\([\w, ]*\)) \{)", "$& mishap();");
    replace(std::string("action ") + scenario.hosted_action + "\\b", "extern $&");
    // Two options that want the same cell contend for it.
    replace(R"(do strike\()", "claims target for #melee slots 2; $&");
    if (version == Version::Edited) {
      replace(std::string("(choice|work) ") + scenario.renamed_option + "\\b", "$&_anew");
      replace(R"(\ncell \w+: \w+ \{)", "$& var keepsakes = [[1], [2, 3]];");
    }
    if (path.ends_with(scenario.script)) text += kMishap;
    return {text.data(), text.size(), nullptr};
  }

  void replace(const std::string& pattern, const char* replacement) {
    text = std::regex_replace(text, std::regex(pattern), replacement);
  }

  const Scenario& scenario;
  Version version;
  std::string text{};
};

}  // namespace

Module compile(const Scenario& scenario, Version version, gai_tier tier) {
  std::vector<gai_snippet> snippets;
  snippets.reserve(scenario.spawns.size());
  for (const char* code : scenario.spawns) snippets.push_back({"spawn", code});
  const std::string path = source_dir() + "/" + scenario.script;
  Rewriter rewriter{scenario, version};
  gai_program_def def = gai_default_program_def();
  def.path = path.c_str();
  def.loader = {[](void* self, const char* file) { return static_cast<Rewriter*>(self)->load(file); },
                &rewriter};
  def.snippets = snippets.data();
  def.snippet_count = static_cast<uint32_t>(snippets.size());
  return Program(def).jit(tier);
}

}  // namespace gai::test
