// `gai check`: reports errors and warnings, and shows the generated code on request.
#include "tools/commands/commands.h"
#include "tools/files.h"
#include "tools/json.h"
#include "tools/script.h"
#include "tools/terminal.h"
#include "tools/trial.h"

namespace gai::tools {
namespace {

class Check {
 public:
  explicit Check(const CheckOptions& options) : options_(options) {}

  Exit all() {
    bool is_fine = true;
    for (const std::string& path : options_.paths) is_fine = all_in(path) && is_fine;
    if (options_.json) write_out(json_text(json_, 1) + "\n");
    return is_fine ? Exit::Fine : Exit::Failed;
  }

 private:
  bool all_in(const std::string& path) {
    std::vector<std::string> files;
    try {
      files = find_scripts({path});
    } catch (const std::runtime_error& error) {
      report_unreadable(path, error);
    }
    bool is_fine = !files.empty();
    for (const std::string& file : files) is_fine = one(file) && is_fine;
    return is_fine;
  }

  void report_unreadable(const std::string& path, const std::exception& error) {
    if (!options_.json) return report_error(error.what());
    json_.push_back(
        json_of(gai_diagnostic{.name = "Unreadable", .message = error.what(), .location = {path.c_str()}}));
  }

  bool one(const std::string& file) {
    try {
      Program program = read_script(file, options_.folder, options_.emit ? Tests::LeaveOut : Tests::Compile);
      if (options_.json) {
        for (const gai_diagnostic& diagnostic : program.diagnostics()) json_.push_back(json_of(diagnostic));
      } else {
        report_diagnostics(program);
      }
      if (program.has_errors() || !loads(program)) return false;
      if (options_.emit) emit(program);
      return true;
    } catch (const Error& error) {
      report_unreadable(file, error);
      return false;
    }
  }

  bool loads(Program& program) {
    const TrialStart trial(program.get());
    const gai_fault* fault = trial.fault();
    if (fault == nullptr) return true;
    if (options_.json) {
      json_.push_back(
          json_of(gai_diagnostic{.name = "Fault", .message = fault->message, .location = fault->location}));
    } else {
      write_err(render_fault(*fault, &program, has_colour(Stream::Err)));
    }
    return false;
  }

  void emit(Program& program) const {
    gai_emit_def def = gai_default_emit_def();
    def.artifact = *options_.emit;
    def.tier = options_.tier;
    def.cpu = "native";
    write_out(program.emit(def));
  }

  const CheckOptions& options_;
  Json json_ = Json::array();
};

}  // namespace

Exit check_command(const CheckOptions& options) { return Check(options).all(); }

}  // namespace gai::tools
