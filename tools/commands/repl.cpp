// `gai repl`: a prompt on a live world, in a terminal or from a pipe.
#include <unistd.h>

#include "tools/commands/commands.h"
#include "tools/files.h"
#include "tools/repl/completion.h"
#include "tools/repl/editor.h"
#include "tools/repl/input.h"
#include "tools/repl/session.h"
#include "tools/terminal.h"

namespace gai::tools {
namespace {

Program program_for(const std::string& file, const std::string& folder) {
  if (is_library(file)) throw UsageError("the prompt needs the script, as a built library has no source");
  if (!file.empty()) return read_script(file, folder, Tests::LeaveOut);
  gai_program_def def = gai_default_program_def();
  def.text = "";
  if (!folder.empty()) def.folder = folder.c_str();
  return Program(def);
}

void run_prompt_loop(repl::Session& session, repl::Input& input) {
  while (!session.has_ended()) {
    finish_output();
    const std::optional<std::string> entry = repl::read_entry(input);
    if (!entry) return;
    session.enter(*entry);
  }
}

}  // namespace

Exit repl_command(const ReplOptions& options) {
  Program program = program_for(options.file, options.folder);
  if (!report_diagnostics(program)) return Exit::Failed;
  repl::Session session(options, program);
  if (isatty(STDIN_FILENO) == 0) {
    repl::Pipe pipe;
    run_prompt_loop(session, pipe);
    return session.has_failed() ? Exit::Failed : Exit::Fine;
  }
  write_err("GAI " GAI_VERSION ". `:help` lists the commands, and Ctrl-D leaves.\n");
  repl::Editor editor([&](std::string_view typed) { return repl::complete(session.scope(), typed); });
  run_prompt_loop(session, editor);
  return Exit::Fine;
}

}  // namespace gai::tools
