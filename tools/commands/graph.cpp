// `gai graph`: writes Graphviz for a script's lazy vals and brains.
#include "compiler/check/check.h"
#include "compiler/driver/deep_stack.h"
#include "tools/commands/commands.h"
#include "tools/graphviz/draw.h"
#include "tools/terminal.h"

namespace gai::tools {
namespace {

check::ClassId class_to_draw(const check::Program& program, const GraphOptions& options) {
  std::vector<std::string> names;
  for (const check::ClassId id : program.classes.ids()) {
    if (program.classes[id].name == options.cell) return id;
    names.push_back(program.classes[id].name);
  }
  const std::optional<std::string> near = source::nearest_name(options.cell, names);
  throw std::runtime_error("`" + options.file + "` has no cell type or behaviour `" + options.cell + "`" +
                           (near ? "; did you mean `" + *near + "`?" : ""));
}

Exit draw_script(const GraphOptions& options) {
  const source::LoadResult file = source::read_stream(options.file);
  if (!file.bytes) throw std::runtime_error("cannot read `" + options.file + "`: " + file.error);
  source::Sources sources;
  source::Diagnostics diagnostics;
  const auto program =
      check::check(sources, source::read_file, {sources.add(options.file, *file.bytes)}, diagnostics);
  write_err(render(diagnostics, sources, has_colour(Stream::Err) ? source::Colour::On : source::Colour::Off));
  if (!program) return Exit::Failed;

  const auto only = options.cell.empty() ? std::nullopt : std::optional(class_to_draw(*program, options));
  graphviz::Dot dot;
  if (options.lazy || !options.brain) graphviz::draw_lazy_vals(*program, only, dot);
  if (options.brain || !options.lazy) graphviz::draw_brains(*program, sources, only, dot);
  if (dot.is_empty()) write_err("There is nothing of that kind to draw, so the picture is empty.\n");
  write_out(dot.text());
  return Exit::Fine;
}

}  // namespace

Exit graph_command(const GraphOptions& options) {
  Exit exit = Exit::Failed;
  driver::on_deep_stack([&] { exit = draw_script(options); });
  return exit;
}

}  // namespace gai::tools
