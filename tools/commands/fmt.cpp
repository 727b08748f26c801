// `gai fmt`: rewrites scripts in the one style, or lists those that are not in it.
#include "compiler/driver/deep_stack.h"
#include "tools/commands/commands.h"
#include "tools/files.h"
#include "tools/format/format.h"
#include "tools/terminal.h"

namespace gai::tools {
namespace {

bool format_file(const std::string& path, bool only_check) {
  const bool is_piped = path == "-";
  const std::string name = is_piped ? "<stdin>" : path;
  const source::LoadResult file = is_piped ? source::read_stream("/dev/stdin") : source::read_file(path);
  if (!file.bytes) throw std::runtime_error("cannot read `" + name + "`: " + file.error);

  source::Sources sources;
  source::Diagnostics diagnostics;
  const std::optional<std::string> text =
      format::format_script(sources, sources.add(name, *file.bytes), diagnostics);
  if (!text) {
    write_err(
        render(diagnostics, sources, has_colour(Stream::Err) ? source::Colour::On : source::Colour::Off));
    return false;
  }

  const std::string bytes = format::encode_like(*file.bytes, *text);
  const bool differs = bytes != *file.bytes;
  if (only_check) {
    if (differs) write_out(name + "\n");
    return !differs;
  }
  if (is_piped) {
    write_out(bytes);
  } else if (differs) {
    replace_file(path, bytes);
  }
  return true;
}

}  // namespace

Exit fmt_command(const FmtOptions& options) {
  Exit exit = Exit::Fine;
  for (const std::string& path : find_scripts(options.paths)) {
    try {
      driver::on_deep_stack([&] {
        if (!format_file(path, options.check)) exit = Exit::Failed;
      });
    } catch (const std::exception& error) {
      report_error(error.what());
      exit = Exit::Failed;
    }
  }
  return exit;
}

}  // namespace gai::tools
