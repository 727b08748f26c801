// `gai build`: compiles a script ahead of time, for a game that ships only the runtime.
#include <filesystem>

#include "tools/commands/commands.h"
#include "tools/depfile.h"
#include "tools/files.h"
#include "tools/header/header.h"
#include "tools/linker.h"
#include "tools/outputs.h"
#include "tools/script.h"
#include "tools/terminal.h"
#include "tools/trial.h"

namespace gai::tools {
namespace {

namespace fs = std::filesystem;

Program read_noting_files(const std::string& path, Depfile& depfile) {
  gai_program_def def = gai_default_program_def();
  def.path = path.c_str();
  def.loader = depfile.loader();
  return Program(def);
}

std::string_view object_of(Program& program, const BuildOptions& options) {
  gai_emit_def def = gai_default_emit_def();
  def.tier = options.tier;
  def.target = options.target.c_str();
  def.cpu = options.cpu.c_str();
  def.symbol = options.symbol.c_str();
  try {
    return program.emit(def);
  } catch (const Error& error) {
    if (error.status() == GAI_ERROR_ARGUMENT) throw UsageError(error.what());
    throw;
  }
}

std::string header_path(const BuildOptions& options) {
  if (!options.header) return "";
  return options.header->empty() ? fs::path(options.output).replace_extension(".h").string()
                                 : *options.header;
}

void write_header(const Module& module, const BuildOptions& options) {
  const std::string prefix =
      options.symbol != GAI_DEFAULT_SYMBOL ? options.symbol : fs::path(options.file).stem().string();
  write_file(header_path(options), c_header(module, prefix, options.symbol));
}

}  // namespace

Exit build_command(const BuildOptions& options) {
  if (!is_library(options.output) && !is_object(options.output)) {
    throw UsageError(
        "the output must end in .o or .obj for an object, or in .so, .dylib or .dll for a library");
  }
  check_outputs(
      {{"--output", options.output}, {"--header", header_path(options)}, {"--depfile", options.depfile}},
      {{"FILE", options.file}});
  Depfile depfile(options.folder);
  Program program = read_noting_files(options.file, depfile);
  if (!report_diagnostics(program)) return Exit::Failed;
  const TrialStart trial(program);
  if (trial.fault() != nullptr) {
    write_err(render_fault(*trial.fault(), &program, has_colour(Stream::Err)));
    return Exit::Failed;
  }

  const std::string_view object = object_of(program, options);
  if (is_library(options.output)) {
    link_library(object, options.symbol, options.output);
  } else {
    write_file(options.output, object);
  }
  if (options.header) write_header(trial.module(), options);
  if (!options.depfile.empty()) write_file(options.depfile, depfile.rule_for(options.output));
  return Exit::Fine;
}

}  // namespace gai::tools
