#include "compiler/driver/console/draft.h"

#include <algorithm>

#include "compiler/driver/deep_stack.h"

namespace gai::driver {

SharedProgram Draft::check(const std::vector<Snippet>& snippets) {
  auto program = std::make_shared<gai_program>();
  source::Sources& sources = program->sources;
  on_deep_stack([&] {
    check::Request request{.root = origin.add_script(sources)};
    for (const Line& line : amendments) request.amendments.push_back(sources.add(line.name, line.text));
    for (const Snippet& snippet : snippets) {
      const bool is_latest = !amendments.empty() && amendments.back().name == snippet.line.name &&
                             amendments.back().text == snippet.line.text;
      const source::FileId file =
          is_latest ? request.amendments.back() : sources.add(snippet.line.name, snippet.line.text);
      request.snippets.push_back({file, snippet.variables});
    }
    check_program(*program, origin, request);
  });
  if (amendments.empty()) program->origin = origin;
  return program;
}

void Draft::amend(const Line& line) {
  for (const Line::Declaration& declaration : line.declarations) retract(declaration.name);
  amendments.push_back(line);
}

bool Draft::retract(std::string_view name) {
  const bool was_declared = std::ranges::any_of(amendments, [&](Line& line) { return line.erase(name); });
  std::erase_if(amendments, [](const Line& line) { return line.declarations.empty(); });
  return was_declared;
}

std::string Draft::declarations() const {
  std::string text;
  for (const Line& line : amendments) {
    for (const Line::Declaration& declaration : line.declarations)
      text.append(line.text, declaration.begin, declaration.end - declaration.begin).append("\n");
  }
  return text;
}

}  // namespace gai::driver
