// `gai build`: compiles a script ahead of time, for a game that ships only the runtime.
#include <filesystem>
#include <system_error>

#include "compiler/link/error.h"
#include "tools/commands/commands.h"
#include "tools/csharp/csharp.h"
#include "tools/depfile.h"
#include "tools/files.h"
#include "tools/header/header.h"
#include "tools/linker.h"
#include "tools/outputs.h"
#include "tools/script.h"
#include "tools/terminal.h"
#include "tools/trial.h"
#include "tools/watch.h"

namespace gai::tools {
namespace {

namespace fs = std::filesystem;

link::Triple checked_target(const BuildOptions& options) {
  try {
    return link::Triple::parse(options.target);
  } catch (const link::Error& error) {
    throw UsageError(error.what());
  }
}

std::string_view object_of(gai_program* program, const BuildOptions& options) {
  gai_emit_def def = gai_default_emit_def();
  def.tier = options.tier;
  def.target = options.target.c_str();
  def.cpu = options.cpu.c_str();
  def.symbol = options.symbol.c_str();
  try {
    const auto bytes = detail::checked<gai_bytes>(gai_program_emit, program, &def);
    return {bytes.data, bytes.size};
  } catch (const Error& error) {
    if (error.status() == GAI_ERROR_ARGUMENT) throw UsageError(error.what());
    throw;
  }
}

// The path of a file that a flag asks for, or nothing.
std::string companion(const BuildOptions& options, const std::optional<std::string>& given,
                      const char* extension) {
  if (!given) return "";
  return given->empty() ? fs::path(options.output).replace_extension(extension).string() : *given;
}

std::vector<Argument> outputs_of(const BuildOptions& options) {
  return {{"--output", options.output},
          {"--header", companion(options, options.header, ".h")},
          {"--csharp", companion(options, options.csharp, ".cs")},
          {"--depfile", options.depfile}};
}

// An engine compiles the game again whenever one of its sources is written.
void write_if_changed(const std::string& path, const std::string& text) {
  if (source::read_file(path).bytes != text) write_file(path, text);
}

void write_declarations(const Module& module, const BuildOptions& options) {
  const std::string name =
      options.symbol != GAI_DEFAULT_SYMBOL ? options.symbol : fs::path(options.file).stem().string();
  if (options.header)
    write_file(companion(options, options.header, ".h"), c_header(module, name, options.symbol));
  if (options.csharp)
    write_if_changed(companion(options, options.csharp, ".cs"), csharp_source(module, name));
}

// For a program without errors. False after a report of a fault at its start.
bool write_outputs(gai_program* program, const BuildOptions& options) {
  const TrialStart trial(program);
  if (trial.fault() != nullptr) {
    write_err(render_fault(*trial.fault(), program, has_colour(Stream::Err)));
    return false;
  }
  const std::string_view object = object_of(program, options);
  if (is_library(options.output)) {
    link_library(object, checked_target(options), options.symbol, options.output);
  } else {
    write_file(options.output, object);
  }
  write_declarations(trial.module(), options);
  return true;
}

Exit build_once(const BuildOptions& options) {
  Depfile depfile(options.folder);
  gai_program_def def = gai_default_program_def();
  def.path = options.file.c_str();
  def.loader = depfile.loader();
  Program program(def);
  check_outputs_against(program.get(), outputs_of(options));
  if (!report_diagnostics(program)) return Exit::Failed;
  // If the rule is refused, no output may be left that a build system would take for up to date.
  const std::string rule =
      options.depfile.empty() ? "" : depfile.rule_for(options.output, options.depfile_syntax);
  if (!write_outputs(program.get(), options)) return Exit::Failed;
  if (!options.depfile.empty()) write_file(options.depfile, rule);
  return Exit::Fine;
}

// Builds one version of a watched script. Gives why its files could not be written, or nothing.
std::string build_version(const gai_update& version, const BuildOptions& options) {
  check_outputs_against(version.program, outputs_of(options));
  try {
    const bool is_built = version.kind == GAI_UPDATE_EDIT && write_outputs(version.program, options);
    write_err(is_built ? "built " + options.output + "\n" : options.output + " stays as it is\n");
  } catch (const std::system_error& error) {
    return error.what();
  } catch (const Error& error) {
    report_error(error.what());
  }
  return "";
}

Exit build_each_edit(const BuildOptions& options) {
  constexpr uint32_t kPollMs = 200;  // before Ctrl-C is noticed, or a failed write is tried again
  gai_watcher_def def = gai_default_watcher_def();
  def.program.path = options.file.c_str();
  if (!options.folder.empty()) def.program.folder = options.folder.c_str();
  def.optimise = false;
  Watcher watcher(def);
  const StopRequest stop;
  const gai_update* version = watcher.poll(UINT32_MAX);
  report_update(*version);
  if (version->program == nullptr) return Exit::Failed;  // There is no such script.

  // A write is repeated, as Windows refuses to replace a file while a game or a virus scanner reads it.
  for (std::string reported; !stop.is_made();) {
    const std::string failure = version != nullptr ? build_version(*version, options) : "";
    if (!failure.empty() && failure != reported) report_error(failure + "; trying again");
    reported = failure;
    if (failure.empty()) version = nullptr;
    if (const gai_update* edit = watcher.poll(kPollMs)) {
      report_update(*edit);
      version = edit;
    }
  }
  return Exit::Fine;
}

}  // namespace

Exit build_command(const BuildOptions& options) {
  if (!is_library(options.output) && !is_object(options.output)) {
    throw UsageError(
        "the output must end in .o or .obj for an object, or in .so, .dylib, .dll or .wasm for a library");
  }
  const link::Triple target = checked_target(options);
  if (is_library(options.output)) check_library_name(options.output, target);
  check_outputs(outputs_of(options), {{"FILE", options.file}});
  return options.watch ? build_each_edit(options) : build_once(options);
}

}  // namespace gai::tools
