// A script gets diagnostics, or becomes code that LLVM's verifier accepts.
#include "compiler/codegen/generate.h"
#include "compiler/driver/deep_stack.h"
#include "compiler/driver/program.h"
#include "compiler/link/optimise.h"
#include "tests/fuzz/scripts.h"

namespace gai::fuzz {
namespace {

void compile(std::string_view input) {
  Program program = program_of(input);
  require(program.report().empty() == program.diagnostics().empty(), "diagnostics are reported");
  if (program.has_errors()) return;

  static const link::Target kTarget = link::Target::host(link::Tier::Optimised);
  const lower::Code code = lower::specialise(driver::plan_of(*program.get()), {.uses_lanes = true});
  const codegen::Unit unit = codegen::generate(code, program.get()->sources,
                                               {.symbol = "table", .lane_count = kTarget.lane_count()});
  link::prepare(unit.module(), kTarget, "table");
}

void compile_on_deep_stack(std::string_view input) {
  driver::on_deep_stack([input] { compile(input); });
}

Inputs seeds_with_other_files() {
  Inputs seeds = script_seeds();
  const std::string then(1, kSeparator);
  seeds.push_back("import \"a.gai\"\ncell B: A { }\n" + then + "behaviour A { var n = 1 }\n" + then +
                  "let b = spawn B { }\nb.n + 1");
  seeds.push_back("graph g = load_map(\"a.map\")\n" + then + "height 1\nwidth 2\nmap\n..\n" + then +
                  "g.path(0, 1)");
  return seeds;
}

}  // namespace

const Fuzzer kCompilerFuzzer{"compiler", compile_on_deep_stack, seeds_with_other_files, mutate_script};

}  // namespace gai::fuzz
