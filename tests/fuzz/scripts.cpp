#include "tests/fuzz/scripts.h"

#include "tests/support/files.h"
#include "tests/support/paths.h"
#include "tests/support/random_blocks.h"

namespace gai::fuzz {

std::vector<std::string_view> parts_of(std::string_view input) {
  std::vector<std::string_view> parts;
  for (size_t end = 0; (end = input.find(kSeparator)) != std::string_view::npos;
       input.remove_prefix(end + 1)) {
    parts.push_back(input.substr(0, end));
  }
  parts.push_back(input);
  return parts;
}

Inputs script_seeds() {
  constexpr size_t kLongest = 3000;  // Small inputs run many times as often.
  Inputs seeds;
  for (const char* folder :
       {"tests/scripts", "tests/acceptance", "tests/fixtures/blocks", "examples", "stdlib", "bench"}) {
    const std::string path = test::source_dir() + "/" + folder + "/";
    for (const std::string& file : test::find_files(path, ".gai")) {
      std::string script;
      for (const std::string& line : test::split_lines(test::read_file(path + file))) {
        if (!line.empty() && !line.starts_with("//")) script += line + "\n";
      }
      if (!script.empty() && script.size() <= kLongest) seeds.push_back(script);
    }
  }
  for (uint32_t seed = 0; seed < 4; ++seed) seeds.push_back(test::random_blocks(seed, 4));
  return seeds;
}

Program program_of(std::string_view input) {
  std::vector<std::string_view> parts = parts_of(input);
  if (parts.size() < 2) parts.emplace_back();
  const Inputs texts(parts.begin() + 2, parts.end());
  std::vector<gai_snippet> snippets;
  for (const std::string& text : texts) snippets.push_back({"snippet", text.c_str()});

  gai_program_def def = gai_default_program_def();
  def.path = "main.gai";
  def.tests = true;
  def.snippets = snippets.data();
  def.snippet_count = static_cast<uint32_t>(snippets.size());
  def.loader.user = parts.data();
  def.loader.load = [](void* user, const char* path) {
    const std::string_view file =
        static_cast<std::string_view*>(user)[path == std::string_view("main.gai") ? 0 : 1];
    return gai_file{file.data(), file.size(), nullptr};
  };
  return Program(def);
}

}  // namespace gai::fuzz
