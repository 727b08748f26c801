// Runs a line's statements.
#include "compiler/driver/console/console.h"

#include <algorithm>
#include <span>

#include "compiler/driver/deep_stack.h"
#include "compiler/lower/tree.h"
#include "runtime/api/console_support.h"
#include "runtime/api/world.h"

using namespace gai;

namespace gai::driver {
namespace {

constexpr size_t kMostPeeksKept = 32;

bool may_change_anything(const check::Program& program, const check::Entry& entry) {
  const auto given = std::span(entry.variables).first(entry.given);
  return lower::any_node(*entry.body, [&](const check::Expr& node) {
    switch (node.op) {
      case check::Op::Assign:
        return std::ranges::count(given, lower::root_of(node[0]).as<check::LocalId>()) > 0;
      case check::Op::Call:
        return program.functions[node.as<check::FunctionId>()].purity != check::Purity::Pure;
      default: return node.has(check::kMutates);
    }
  });
}

bool has_value(const check::Entry& entry) {
  return !entry.body->type->is(check::TypeKind::Unit) && !entry.body->type->is(check::TypeKind::Never);
}

}  // namespace
}  // namespace gai::driver

gai_console::gai_console(const gai_console_def& def)
    : def_(def), world_(*def.world), draft_{def.program->origin}, tier_(def.program->jitted_tier) {}

gai_module* gai_console::module() const { return world_.module.get(); }

gai_status gai_console::attempt(const std::function<void()>& call) noexcept {
  const runtime::StandardFloats floats;
  const gai_status ready = api::with_started_world(&world_, [&] { world_.output.clear(); });
  if (ready != GAI_OK) return ready;
  world_.core.interrupt(false);
  latest_.reset();
  changes_.clear();
  texts_.clear();
  stepping_time_ = {};
  gai_status status = GAI_OK;
  const auto at_api_boundary = [&](const auto& work) {
    try {
      work();
    } catch (...) {
      status = api::report_exception(&world_.error);
      if (status != GAI_ERROR_FAULT) world_.output.clear_failure();
    }
  };
  at_api_boundary([&] {
    adopt_optimised_code();
    call();
  });
  at_api_boundary([&] {
    publish();
    if (def_.optimise && tier_ == GAI_TIER_UNOPTIMISED) optimiser_.offer(draft_, stepping_time_);
  });
  world_.core.interrupt(false);
  return status;
}

gai_value gai_console::run(const Line& line) {
  if (!line.declarations.empty()) declare(line);
  if (!line.has_statements) return {};
  gai_program& program = check(line);
  const Compiled code{latest_, api::SharedModule(driver::load_snippets(program))};
  const gai_value result = execute(code, /*may_change=*/true);

  std::vector<bool> mutables;
  for (const check::LocalId id : program.checked->entries.back().variables)
    mutables.push_back(program.checked->locals[id].is_mutable);
  variables_.take_from(world_.staged.data(), *code.module->catalogue.snippet(0).variables, mutables,
                       *code.module, world_);
  return result;
}

gai_value gai_console::peek(const Line& expression) {
  std::string key = expression.name + '\0' + expression.text;
  for (const check::Variable& variable : variables_.described_for(expression.text))
    key += '\0' + variable.name + ':' + variable.type;
  auto known = peeks_.find(key);
  if (known == peeks_.end()) {
    gai_program& program = check(expression);
    const check::Entry& entry = program.checked->entries.back();
    driver::on_deep_stack([&] {
      if (driver::may_change_anything(*program.checked, entry))
        api::refuse(GAI_ERROR_READ_ONLY, "`%.200s` could change something", expression.text.c_str());
    });
    if (!driver::has_value(entry))
      api::refuse(GAI_ERROR_WRONG_TYPE, "`%.200s` has no value", expression.text.c_str());
    if (peeks_.size() == driver::kMostPeeksKept) peeks_.clear();
    known = peeks_.emplace(key, Compiled{latest_, api::SharedModule(driver::load_snippets(program))}).first;
  }

  const api::HostRandomGuard guard(world_);
  return execute(known->second, /*may_change=*/false);
}

const char* gai_console::type_of(const Line& expression) {
  const check::Program& program = *check(expression).checked;
  return texts_.emplace_back(check::type_name(program, program.entries.back().body->type)).c_str();
}

gai_program& gai_console::check(const Line& line) {
  latest_ = draft_.check({{line, variables_.described_for(line.text)}});
  // Check again with every variable in scope, so that an error can suggest the one that was meant.
  if (latest_->checked == nullptr) latest_ = draft_.check({{line, variables_.described()}});
  driver::expect_no_errors(*latest_);
  return *latest_;
}

// The snippet's variables are left in `world_.staged`.
gai_value gai_console::execute(const Compiled& code, bool may_change) {
  latest_ = code.program;
  latest_code_ = api::share(*code.module);
  const api::Catalogue& catalogue = code.module->catalogue;
  const abi::Entry& entry = catalogue.snippet(0);
  expect_ok(api::with_started_world(&world_, [&] {
    if (may_change && world_.inputs != nullptr) world_.inputs->call_is(api::Call::HostCode);
    void* record = world_.stage_value(entry.variables->size);
    variables_.copy_to(record, *entry.variables, code.program->checked->entries.back().given);
    world_.snippet_result.assign((entry.result != nullptr ? entry.result->size / sizeof(uint64_t) : 0) + 1,
                                 0);

    const api::SnippetStepper stepper(def_, stepping_time_);
    const abi::Fault fault = world_.core.run(catalogue.table(), entry, record, world_.snippet_result.data());
    world_.output.gather(world_.core, world_.catalogue(), world_.core.faults(), world_.core.faults().size());
    api::expect_no_fault(world_, catalogue, fault);
  }));
  return {catalogue.types().get(entry.result), world_.snippet_result.data()};
}

void gai_console::adopt_optimised_code() {
  const api::SharedModule optimised = optimiser_.take();
  if (optimised != nullptr && gai_world_reload(&world_, optimised.get()) == GAI_OK)
    tier_ = GAI_TIER_OPTIMISED;
}

void gai_console::publish() {
  shown_variables_.clear();
  shown_types_.reset();
  type_arena_.release();
  api::Types& types = shown_types_.emplace(type_arena_);
  for (const driver::Variables::Variable& variable : variables_.all())
    shown_variables_.push_back(
        {variable.name.c_str(), variable.is_mutable, {types.add(variable.type), variable.value}});
  declarations_ = draft_.declarations();
}

void gai_console::expect_ok(gai_status status) const {
  if (status != GAI_OK) throw api::Refusal{world_.error};
}
