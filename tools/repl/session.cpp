#include "tools/repl/session.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "tools/repl/display.h"
#include "tools/repl/interrupt.h"
#include "tools/terminal.h"
#include "tools/world_view.h"

namespace gai::tools::repl {
namespace {

constexpr size_t kEventsShown = 20;
constexpr size_t kLinesOfValue = 40;

}  // namespace

Session::Session(const ReplOptions& options, Program& program)
    : options_(options),
      jobs_(options.world.threads),
      world_(program.jit(options.world.tier), printing_def()),
      timeline_(world_def(options.world, jobs_)),
      console_(nullptr, gai_console_destroy) {
  const gai_status started = gai_world_start(world_.get());
  show_output(program.get());
  if (started != GAI_OK) {
    write_err(render_failure(world_, &program, has_colour(Stream::Err)));
    has_failed_ = true;
  }

  gai_console_def def = gai_default_console_def();
  def.program = program.get();
  def.world = world_.get();
  def.optimise = options.world.tier == GAI_TIER_OPTIMISED;
  def.before_step = [](void* user, const gai_console_step* step) {
    Session& self = *static_cast<Session*>(user);
    self.timeline_.record(self.world_, gai_console_module(self.console_.get()), *step);
  };
  def.user = this;
  gai_console* console = nullptr;
  gai_error_info error;
  if (gai_console_create(&def, &console, &error) != GAI_OK)
    throw Error(error.status, error.status == GAI_ERROR_STATE ? "the world did not start" : error.message);
  console_.reset(console);
  if (options.serve.is_wanted) inspect("");
}

gai_world_def Session::printing_def() {
  gai_world_def def = world_def(options_.world, jobs_);
  def.on_print = [](void* /*user*/, const gai_print* print) { write_out(std::string(print->text) + "\n"); };
  return def;
}

void Session::enter(const std::string& entry) {
  const std::scoped_lock lock(mutex_);
  entry_name_ = fmt::format("<input {}>", ++entries_);
  const InterruptScope interrupts(world_.get());
  const int32_t iteration = world_.iteration();
  try {
    if (entry.find('\0') != std::string::npos) return fail("the input holds a NUL byte");
    entry.starts_with(':') ? run_command(entry) : run_code(entry);
  } catch (const Error& error) {
    fail(error.status() == GAI_ERROR_INTERRUPTED ? "interrupted" : error.what());
  }
  if (!has_ended_) show_watches(world_.iteration() != iteration);
}

void Session::run_command(const std::string& entry) {
  const auto [name, argument] = split_command(entry);
  const Command* command = find_command(name);
  if (command == nullptr) return fail(why_no_command(name));
  const bool is_needed = command->takes != Takes::Nothing && !command->argument.starts_with('[');
  if (is_needed && argument.empty())
    return fail(fmt::format("`:{0}` needs more: write `:{0} {1}`", command->name, command->argument));
  if (command->takes == Takes::Nothing && !argument.empty())
    return fail(fmt::format("`:{}` takes nothing after it", command->name));
  (this->*command->run)(std::string(argument));
}

void Session::run_code(const std::string& code) {
  const auto start = std::chrono::steady_clock::now();
  gai_value value{};
  const gai_status status = gai_console_run(console_.get(), snippet(code), &value);
  running_time_ = std::chrono::steady_clock::now() - start;
  if (settle(status) && value.type != nullptr) show_value(value_text(world_, value));
  if (status != GAI_ERROR_SCRIPT) return;
  const Command* meant = find_command(code == "exit" ? "quit" : code);
  if (meant != nullptr && (meant->name == code || code == "exit"))
    write_err(fmt::format("  hint: the command is `:{}`\n", meant->name));
}

// Shows what came of a call on the console, and tells whether it succeeded.
bool Session::settle(gai_status status, bool shows_all_warnings) {
  const std::string message = status != GAI_OK ? gai_world_error(world_.get()) : "";
  gai_program* program = gai_console_program(console_.get());
  // A terminal has echoed `^C`.
  if (status == GAI_ERROR_INTERRUPTED && isatty(STDERR_FILENO) != 0) write_err("\n");
  show_diagnostics(shows_all_warnings);
  const gai_changes changes = gai_console_changes(console_.get());
  for (const gai_change& change : std::span(changes.items, changes.count))
    write_err(
        fmt::format("{}: {}\n", change.kind == GAI_CHANGE_DROPPED ? "warning" : "note", change.message));
  show_output(program);
  if (status == GAI_OK) return true;

  has_failed_ = true;
  if (status == GAI_ERROR_FAULT) {
    write_err(render_fault(*gai_world_failure(world_.get()), program, has_colour(Stream::Err)));
  } else if (status == GAI_ERROR_INTERRUPTED) {
    write_err(fmt::format("interrupted before iteration {}\n", world_.iteration()));
  } else if (status != GAI_ERROR_SCRIPT) {
    fail(status == GAI_ERROR_MISMATCH ? message + "; nothing has changed" : message);
  }
  return false;
}

// The warnings of the script and of earlier entries have been shown before.
void Session::show_diagnostics(bool shows_all_warnings) {
  gai_program* program = gai_console_program(console_.get());
  const gai_diagnostics all = gai_program_diagnostics(program);
  for (const gai_diagnostic& diagnostic : std::span(all.items, all.count)) {
    if (diagnostic.severity != GAI_SEVERITY_ERROR && !shows_all_warnings &&
        diagnostic.location.file != entry_name_)
      continue;
    if (const char* text = gai_program_render(program, &diagnostic, has_colour(Stream::Err))) write_err(text);
  }
}

void Session::show_output(gai_program* program) {
  const Items<gai_event> events = world_.events();
  for (const gai_event& event : std::span(events.begin(), std::min(events.size(), kEventsShown)))
    write_out(event_text(world_, event) + "\n");
  if (events.size() > kEventsShown)
    write_out("and " + counted(events.size() - kEventsShown, "more event") + "\n");

  FaultTally tally;
  for (const gai_fault& fault : tally.add(gai_world_faults(world_.get())))
    write_err(render_fault(fault, program, has_colour(Stream::Err)));
  write_err(tally.summary());
  has_failed_ |= tally.total() > 0;
}

void Session::show_value(const std::string& text) const {
  winsize screen{};
  const bool is_on_screen = ioctl(STDOUT_FILENO, TIOCGWINSZ, &screen) == 0 && screen.ws_col > 0;
  write_out((is_on_screen ? folded(text, screen.ws_col, kLinesOfValue) : text) + "\n");
}

// A watch that has no value now, say because its cell is gone, may have one again later.
void Session::show_watches(bool even_unchanged) {
  for (Watch& watch : watches_) {
    gai_value value{};
    const gai_status status = gai_console_peek(console_.get(), {"<watch>", watch.expression.c_str()}, &value);
    std::string text = "(does not compile now)";
    if (status == GAI_OK) {
      text = value_text(world_, value);
    } else if (status != GAI_ERROR_SCRIPT) {
      const gai_fault* fault = gai_world_failure(world_.get());
      text = fmt::format("({})", fault != nullptr ? fault->message : gai_world_error(world_.get()));
    }
    if (even_unchanged || text != watch.shown) show_value(watch.expression + " = " + text);
    watch.shown = std::move(text);
  }
}

void Session::fail(std::string_view message) {
  has_failed_ = true;
  write_err(fmt::format("{} {}\n", styled("error:", TextStyle::Red, Stream::Err), message));
}

bool Session::has_failed() const {
  const std::scoped_lock lock(mutex_);
  return has_failed_;
}

Scope Session::scope() const {
  const std::scoped_lock lock(mutex_);
  Scope scope{.file = options_.file, .declarations = gai_console_declarations(console_.get())};
  const gai_variables variables = gai_console_variables(console_.get());
  for (const gai_variable& variable : std::span(variables.items, variables.count))
    scope.variables += fmt::format("let {}: {} = 0\n", variable.name, variable.value.type->name);
  const gai_schema& schema = world_.schema();
  for (const gai_cell_type_info& type : std::span(schema.cell_types, schema.cell_type_count))
    scope.cell_types.emplace_back(type.name);
  return scope;
}

}  // namespace gai::tools::repl
