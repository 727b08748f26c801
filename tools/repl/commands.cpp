// The table of commands, and what each does.
#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <filesystem>

#include <fmt/core.h>

#include "tools/outputs.h"
#include "tools/repl/display.h"
#include "tools/repl/input.h"
#include "tools/repl/session.h"
#include "tools/script.h"
#include "tools/terminal.h"
#include "tools/world_view.h"

namespace gai::tools::repl {
namespace {

std::optional<int64_t> count_in(std::string_view text) {
  int64_t count = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), count);
  return failure == std::errc() && end == text.data() + text.size() && count >= 0 ? std::optional(count)
                                                                                  : std::nullopt;
}

// A path as typed at the prompt, where no shell has expanded it.
std::string path_in(std::string text) {
  if (text.size() > 2 && text.starts_with('"') && text.ends_with('"')) text = text.substr(1, text.size() - 2);
  const char* home = std::getenv("HOME");
  return text.starts_with("~/") && home != nullptr ? home + text.substr(1) : text;
}

const gai_cell_type_info* cell_type_named(const World& world, std::string_view name) {
  const std::span types(world.schema().cell_types, world.schema().cell_type_count);
  const auto found = std::ranges::find(types, name, &gai_cell_type_info::name);
  return found != types.end() ? &*found : nullptr;
}

std::string duration_text(std::chrono::duration<double> duration) {
  const double seconds = duration.count();
  if (seconds >= 1) return fmt::format("{:.2f} s", seconds);
  return seconds >= 1e-3 ? fmt::format("{:.1f} ms", seconds * 1e3) : fmt::format("{:.1f} µs", seconds * 1e6);
}

}  // namespace

std::span<const Command> all_commands() {
  static constexpr Command kCommands[] = {
      {"help", "", Takes::Nothing, &Session::help, "Show this"},
      {"cells", "[TYPE]", Takes::CellType, &Session::cells,
       "Show the globals and the cells, or all cells of one type"},
      {"why", "CELL", Takes::Code, &Session::why, "Explain what a cell's brain does, and why"},
      {"type", "EXPR", Takes::Code, &Session::type, "Show the type of an expression, without running it"},
      {"vars", "", Takes::Nothing, &Session::vars, "List the names from `let` and `var`"},
      {"watch", "[EXPR]", Takes::Code, &Session::watch,
       "Show a value after each step or change; alone, list the watches"},
      {"unwatch", "[N]", Takes::Number, &Session::unwatch, "End the Nth watch, or all"},
      {"back", "[N]", Takes::Number, &Session::back, "Go back N iterations, or one"},
      {"save", "FILE", Takes::Path, &Session::save, "Save the world"},
      {"load", "FILE", Takes::Path, &Session::load, "Replace the world with a save"},
      {"reload", "", Takes::Nothing, &Session::reload, "Read the script again, and keep the world"},
      {"inspect", "", Takes::Nothing, &Session::inspect, "Show the world in the inspector, in a browser"},
      {"time", "[CODE]", Takes::Code, &Session::time,
       "Run code and time it; alone, show the clock and the last entry's time"},
      {"quit", "", Takes::Nothing, &Session::quit, "Leave, as Ctrl-D does"},
  };
  return kCommands;
}

const Command* find_command(std::string_view name) {
  const auto begins_so = [&](const Command& command) { return command.name.starts_with(name); };
  const std::span commands = all_commands();
  return std::ranges::count_if(commands, begins_so) == 1 ? &*std::ranges::find_if(commands, begins_so)
                                                         : nullptr;
}

std::string why_no_command(std::string_view name) {
  std::string meant;
  for (const Command& command : all_commands()) {
    if (!name.empty() && command.name.starts_with(name))
      meant += fmt::format("{}`:{}`", meant.empty() ? "" : " or ", command.name);
  }
  if (!meant.empty()) return fmt::format("`:{}` could mean {}", name, meant);
  return fmt::format("there is no command `:{}`; `:help` lists them", name);
}

std::pair<std::string_view, std::string_view> split_command(std::string_view entry) {
  const size_t end = std::min(entry.find_first_of(" \t\n"), entry.size());
  return {entry.substr(1, end - 1), trimmed(entry.substr(end))};
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): the table holds methods
void Session::help(const std::string& /*argument*/) {
  write_out(
      "Type an expression, statements or declarations. `step(10)` runs ten iterations.\n"
      "Tab completes a name. Ctrl-C stops what is running, or clears the line.\n\n");
  for (const Command& command : all_commands())
    write_out(
        fmt::format("  {:15}{}\n", fmt::format(":{} {}", command.name, command.argument), command.help));
}

void Session::cells(const std::string& argument) {
  if (argument.empty()) return write_out(world_table(world_));
  const gai_cell_type_info* type = cell_type_named(world_, argument);
  if (type == nullptr) return fail(fmt::format("there is no cell type `{}`", argument));
  const std::string table = type_table(world_, *type, SIZE_MAX);
  write_out(table.empty() ? fmt::format("{} (0)\n", type->name) : table);
}

// A cell may also be given as it is shown, as in `Guard#12`.
void Session::why(const std::string& argument) {
  std::string cell = argument;
  const size_t mark = argument.find('#');
  const gai_cell_type_info* type = cell_type_named(world_, argument.substr(0, mark));
  if (type != nullptr && mark != std::string::npos) {
    const std::vector<gai_cell> all = world_.cells(type->handle);
    const auto found = std::ranges::find(all, argument, [&](gai_cell one) { return world_.format(one); });
    if (found == all.end()) return fail(fmt::format("there is no cell {}", argument));
    cell = fmt::format("all({})[{}]", type->name, found - all.begin());
  }
  const char* type_name = nullptr;
  if (!settle(gai_console_type(console_.get(), snippet(cell), &type_name))) return;
  run_code(std::string_view(type_name).ends_with('?') ? fmt::format("explain(({})!)", cell)
                                                      : fmt::format("explain({})", cell));
}

void Session::type(const std::string& argument) {
  const char* name = nullptr;
  if (settle(gai_console_type(console_.get(), snippet(argument), &name)))
    write_out(fmt::format("{}\n", name));
}

void Session::vars(const std::string& /*argument*/) {
  const gai_variables all = gai_console_variables(console_.get());
  if (all.count == 0) write_out("no names yet; `let` and `var` make them\n");
  for (const gai_variable& variable : std::span(all.items, all.count)) {
    show_value(fmt::format("{} {}: {} = {}", variable.is_mutable ? "var" : "let", variable.name,
                           variable.value.type->name, world_.format(variable.value, GAI_FORMAT_CODE)));
  }
}

void Session::watch(const std::string& argument) {
  if (argument.empty()) {
    if (watches_.empty()) write_out("nothing is watched\n");
    for (size_t index = 0; index < watches_.size(); ++index)
      show_value(fmt::format("{}: {} = {}", index + 1, watches_[index].expression, watches_[index].shown));
    return;
  }
  const gai_status status = gai_console_peek(console_.get(), snippet(argument), nullptr);
  if (status != GAI_ERROR_FAULT && !settle(status)) return;
  std::erase_if(watches_, [&](const Watch& watch) { return watch.expression == argument; });
  watches_.push_back({argument});
}

void Session::unwatch(const std::string& argument) {
  if (argument.empty()) return watches_.clear();
  const auto named = std::ranges::find(watches_, argument, &Watch::expression);
  const int64_t number = count_in(argument).value_or(named - watches_.begin() + 1);
  if (number < 1 || number > std::ssize(watches_))
    return fail(fmt::format("there is no watch `{}`; `:watch` lists them", argument));
  watches_.erase(watches_.begin() + (number - 1));
}

void Session::back(const std::string& argument) {
  const std::optional<int64_t> count = argument.empty() ? 1 : count_in(argument);
  if (!count) return fail(fmt::format("`:back` takes a number of iterations, not `{}`", argument));
  const int64_t reach = timeline_.reach(world_.iteration());
  if (*count > reach) {
    return fail(reach == 0
                    ? "there is no iteration to go back to"
                    : "the world can go back only " + counted(static_cast<size_t>(reach), "iteration"));
  }
  const auto target = static_cast<int32_t>(world_.iteration() - *count);
  if (*count > 0) {
    const std::string past = timeline_.save_before(target);
    if (!settle(gai_console_load(console_.get(), past.data(), past.size()))) return;
    timeline_.forget_from(target);
  }
  write_err(fmt::format("back before iteration {}\n", target));
}

void Session::save(const std::string& argument) {
  const std::string path = path_in(argument);
  try {
    check_outputs({{":save", path}}, {{"the script", options_.file}});
    if (!options_.file.empty() && std::filesystem::exists(path))
      check_outputs_against(read_script(options_.file, options_.folder, Tests::Compile).get(),
                            {{":save", path}});
  } catch (const std::runtime_error& error) {
    return fail(error.what());
  }
  world_.save_file(path.c_str());
  write_err(fmt::format("saved {} before iteration {}\n", path, world_.iteration()));
}

void Session::load(const std::string& argument) {
  const std::string path = path_in(argument);
  if (path.ends_with(".gai"))
    return fail(fmt::format("`:load` takes a save; for a script, write `import \"{}\"`", path));
  if (!settle(gai_console_load_file(console_.get(), path.c_str()))) return;
  timeline_.clear();
  write_err(fmt::format("loaded {} before iteration {}\n", path, world_.iteration()));
}

void Session::reload(const std::string& /*argument*/) {
  if (settle(gai_console_reload(console_.get()), true))
    write_err(fmt::format("reloaded{}{}\n", options_.file.empty() ? "" : " ", options_.file));
}

void Session::time(const std::string& argument) {
  if (argument.empty()) {
    write_out(clock_text(world_) + "\n");
    if (running_time_.count() > 0)
      write_out(fmt::format("The last entry took {}\n", duration_text(running_time_)));
    return;
  }
  const int64_t first = world_.iteration();
  run_code(argument);
  std::string text = duration_text(running_time_);
  if (const int64_t steps = world_.iteration() - first; steps > 0) {
    text += fmt::format(
        " in all; {} at {} each{}", counted(static_cast<size_t>(steps), "iteration"),
        duration_text(std::chrono::duration<double>(gai_console_stepping_seconds(console_.get())) / steps),
        gai_console_tier(console_.get()) == GAI_TIER_UNOPTIMISED ? " (unoptimised)" : "");
  }
  write_out(text + "\n");
}

void Session::quit(const std::string& /*argument*/) { has_ended_ = true; }

}  // namespace gai::tools::repl
