// `gai test`: runs each test in a world of its own.
#include <chrono>
#include <string_view>

#include <fmt/core.h>

#include "tools/code.h"
#include "tools/commands/commands.h"
#include "tools/files.h"
#include "tools/junit.h"
#include "tools/outputs.h"
#include "tools/script.h"
#include "tools/terminal.h"

namespace gai::tools {
namespace {

// Faults come first, as they often are why an `expect` failed.
std::string why_it_failed(const World& world, gai_status status, Program& program, bool colour) {
  FaultTally tally;
  std::string text;
  for (const gai_fault& fault : tally.add(gai_world_faults(world.get()))) {
    text += render_fault(fault, &program, colour);
  }
  text += tally.summary();
  if (status == GAI_ERROR_FAULT && gai_world_failure(world.get()) == nullptr) {
    return text + fmt::format("{}; a test that expects faults reads them with `faults()`\n",
                              gai_world_error(world.get()));
  }
  return text + render_failure(world, &program, colour);
}

TestResult run_test(Program& program, ScriptCode& code, uint32_t index, gai_world_def def) {
  const gai_test_info& test = gai_module_schema(code.module())->tests[index];
  if (test.seed >= 0) def.seed = static_cast<uint64_t>(test.seed);
  const auto start = std::chrono::steady_clock::now();
  const World world(code.module(), def);
  code.follow(world);
  gai_status status = gai_world_start(world.get());
  if (status == GAI_OK) status = gai_run_test(world.get(), index);
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;

  TestResult result{test.name, test.location.line, taken.count()};
  if (status == GAI_OK) {
    write_out(fmt::format("{}    {}\n", styled("ok", TextStyle::Green, Stream::Out), test.name));
  } else {
    write_out(fmt::format("{}  {}\n{}", styled("FAIL", TextStyle::Red, Stream::Out), test.name,
                          why_it_failed(world, status, program, has_colour(Stream::Out))));
    result.failure = why_it_failed(world, status, program, false);
  }
  return result;
}

SuiteResult run_suite(const std::string& file, const TestOptions& options, const gai_world_def& def,
                      bool with_heading) {
  SuiteResult suite{file};
  try {
    const auto program = std::make_shared<Program>(read_script(file, options.folder, Tests::Compile));
    check_outputs_against(program->get(), {{"--junit", options.junit}});
    if (!report_diagnostics(*program)) return {file, program->report()};
    ScriptCode code(program, options.world);
    const gai_schema& schema = *gai_module_schema(code.module());
    for (uint32_t index = 0; index < schema.test_count; ++index) {
      if (std::string_view(schema.tests[index].name).find(options.filter) == std::string::npos) continue;
      if (with_heading && suite.tests.empty()) write_out(styled(file, TextStyle::Bold, Stream::Out) + "\n");
      suite.tests.push_back(run_test(*program, code, index, def));
    }
  } catch (const Error& error) {
    report_error(error.what());
    suite.error = error.what();
  }
  return suite;
}

Exit show_totals(const std::vector<SuiteResult>& suites, const std::string& filter) {
  size_t passed = 0;
  size_t failed = 0;
  size_t broken = 0;
  for (const SuiteResult& suite : suites) {
    if (!suite.error.empty()) ++broken;
    for (const TestResult& test : suite.tests) ++(test.failure.empty() ? passed : failed);
  }
  std::string line = fmt::format("{} passed", passed);
  if (failed > 0) line += fmt::format(", {} failed", failed);
  if (broken > 0) line += fmt::format(", {} did not compile", counted(broken, "script"));
  if (passed + failed + broken == 0)
    line = filter.empty() ? "no tests" : "no tests have `" + filter + "` in their name";
  write_out(line + "\n");
  return failed + broken == 0 ? Exit::Fine : Exit::Failed;
}

}  // namespace

Exit test_command(const TestOptions& options) {
  const std::vector<std::string> files = find_scripts(options.paths);
  std::vector<Argument> inputs;
  inputs.reserve(files.size());
  for (const std::string& file : files) inputs.push_back({"PATH", file});
  check_outputs({{"--junit", options.junit}}, inputs);
  const Jobs jobs(options.world.threads);
  gai_world_def def = world_def(options.world, jobs);
  def.on_print = [](void*, const gai_print* print) { write_out(std::string(print->text) + "\n"); };

  std::vector<SuiteResult> suites;
  suites.reserve(files.size());
  for (const std::string& file : files) suites.push_back(run_suite(file, options, def, files.size() > 1));
  const Exit exit = show_totals(suites, options.filter);
  if (!options.junit.empty()) write_file(options.junit, junit_xml(suites));
  return exit;
}

}  // namespace gai::tools
