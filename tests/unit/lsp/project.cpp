#include "tests/unit/lsp/project.h"

namespace gai::tools::lsp {

Disk disk_of(const Files& files) {
  const auto read = [&files](const std::string& path) {
    return files.contains(path) ? source::LoadResult{files.at(path), {}}
                                : source::LoadResult{{}, "No such file"};
  };
  const auto find = [&files](const std::string& /*folder*/, bool /*is_deep*/) {
    std::vector<std::string> paths;
    for (const auto& file : files) paths.push_back(file.first);
    return paths;
  };
  return {read, find, [](std::string_view module) { return "/std/" + std::string(module) + ".gai"; }};
}

Project::Project(std::string main, const Files& others) {
  if (const size_t mark = main.find('$'); mark != std::string::npos) {
    cursor = static_cast<uint32_t>(mark);
    main.erase(mark, 1);
  }
  files["/w/main.gai"] = std::move(main);
  for (const auto& [name, text] : others) files["/w/" + name] = text;
  analysis = workspace.analyse("/w/main.gai");
}

}  // namespace gai::tools::lsp
