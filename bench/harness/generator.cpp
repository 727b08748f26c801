#include "bench/harness/generator.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <random>
#include <stdexcept>

#include <fmt/core.h>
#include <unistd.h>

#include "bench/harness/paths.h"

namespace gai::bench {
namespace {

constexpr const char* kParts[] = {"animal", "guard", "fighter", "shop", "villager"};

class Generator {
 public:
  explicit Generator(int difficulty) : difficulty_(difficulty) {}

  std::string part(const char* name) {
    const std::string pattern = read_text(fmt::format("{}/templates/{}.gai.in", bench_folder(), name));
    std::string text;
    for (size_t i = 0; i < pattern.size(); ++i)
      text += pattern[i] == '$' ? filling(pattern[++i]) : std::string{pattern[i]};
    ++number_;
    return text;
  }

 private:
  std::string filling(char placeholder) {
    switch (placeholder) {
      case 'N': return std::to_string(number_);
      case 'D': return std::to_string(difficulty_);
      case 'I': return std::to_string(1 + chance_() % 9);
      case 'F': return fmt::format("{:.2f}", static_cast<double>(100 + chance_() % 600) / 100);
      default:
        throw std::runtime_error(fmt::format("a template has the unknown placeholder ${}", placeholder));
    }
  }

  int difficulty_;
  int number_ = 0;
  std::minstd_rand chance_;
};

}  // namespace

std::string generate_script(int lines, int difficulty) {
  Generator generator(difficulty);
  std::string script = generator.part("common");
  auto length = std::ranges::count(script, '\n');
  for (size_t turn = 0; length < lines; ++turn) {
    const std::string part = "\n" + generator.part(kParts[turn % std::size(kParts)]);
    length += std::ranges::count(part, '\n');
    script += part;
  }
  return script;
}

std::string generate_types(int count) {
  std::string script = "import std.awareness\nimport std.damage\nimport std.threat\n";
  for (int number = 1; number <= count; ++number) {
    script += fmt::format(
        "cell Kind{0}: Aware, DamageResponse, ThreatResponse {{ var mood = {0} }}\n"
        "spawn Kind{0} one_{0} {{ pos: point({0}, 1) }}\n",
        number);
  }
  return script;
}

ScriptFile::ScriptFile(const std::string& text) {
  constexpr std::string_view kSuffix = ".gai";
  const char* folder = std::getenv("TMPDIR");
  path_ = fmt::format("{}/bench-XXXXXX{}", folder != nullptr ? folder : "/tmp", kSuffix);
  const int file = mkstemps(path_.data(), kSuffix.size());
  if (file < 0) throw std::runtime_error("cannot create " + path_);
  close(file);
  write(text);
}

ScriptFile::~ScriptFile() { std::remove(path_.c_str()); }

void ScriptFile::write(const std::string& text) const {
  if (!(std::ofstream(path_) << text << std::flush)) throw std::runtime_error("cannot write " + path_);
}

}  // namespace gai::bench
