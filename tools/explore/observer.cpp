#include "tools/explore/observer.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <tuple>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace gai::tools::explore {
namespace {

// A cell is stuck if it has waited, or only failed, for so long when a run ends.
constexpr float kSecondsStuck = 60;
constexpr size_t kFailuresStuck = 5;
constexpr float kSecondsBetweenLooksAtWaits = 10;
// It dithers if it gives an option up so soon, so many times in quick succession, for one that never
// completes.
constexpr float kSecondsCutShort = 1;
constexpr int32_t kTimesCutShort = 5;
// Cells that never do anything are not in the log, so now and then all are looked at.
constexpr int32_t kIterationsBetweenCensuses = 100;

constexpr std::string_view kVerbs[] = {"pursues", "completes", "gives up", "fails at",
                                       "starts",  "finishes",  "cancels",  "begins"};

// The channel that a `pursues` line names, which is none for `main`.
std::string_view channel_in(std::string_view line) {
  constexpr std::string_view kLead = " in the channel ";
  const size_t lead = line.rfind(kLead);
  if (lead == std::string_view::npos) return {};
  line.remove_prefix(lead + kLead.size());
  return line.substr(0, line.find(','));
}

using Sightings = std::map<Observations::Key, Observations::Sighting>;

// The longest stays, and then the lowest seed, so that the notes do not depend on which thread ran what.
void keep_first(Sightings& all, const Observations::Key& key, const Observations::Sighting& sighting) {
  Observations::Sighting& kept = all.try_emplace(key, sighting).first->second;
  if (std::tie(kept.length, sighting.seed, sighting.iteration, sighting.cell) <
      std::tie(sighting.length, kept.seed, kept.iteration, kept.cell))
    kept = sighting;
}

// The cell types of which the same can be said, by the words before and after them. An option of the standard
// library that some type has a use for is not the script's to mend.
std::map<std::pair<std::string, std::string>, std::vector<std::string>> types_by_note(
    const Observations& seen) {
  std::set<std::string> used_places;
  for (const auto& [key, option] : seen.options) {
    if (option.has_won && option.place.starts_with("std.")) used_places.insert(option.place);
  }
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> types;
  for (const auto& [key, option] : seen.options) {
    if (option.has_won || used_places.contains(option.place)) continue;
    types[{fmt::format("{}: note: the {} `{}`", option.place, option.kind, key.second), "never won"}]
        .push_back("`" + key.first + "`");
  }
  for (const auto& [key, has_finished] : seen.finished) {
    if (!has_finished)
      types[{"note: the action `" + key.second + "`", "never finished"}].push_back("`" + key.first + "`");
  }
  return types;
}

}  // namespace

void Observations::note_length(const Key& step, int32_t length) {
  int32_t& known = longest[step];
  known = std::max(known, length);
}

void Observations::merge(const Observations& other) {
  for (const auto& [key, option] : other.options) {
    Option& own = options[key];
    own = {std::max(own.kind, option.kind), std::max(own.place, option.place), own.has_won || option.has_won};
  }
  for (const auto& [key, has_finished] : other.finished) finished[key] |= has_finished;
  for (const auto& [key, length] : other.longest) note_length(key, length);
  for (const auto kind : {&Observations::waiting, &Observations::failing, &Observations::dithering}) {
    for (const auto& [key, sighting] : other.*kind) keep_first(this->*kind, key, sighting);
  }
}

std::vector<std::string> Observations::notes() const {
  std::vector<std::string> lines;
  for (const auto& [line, types] : types_by_note(*this))
    lines.push_back(fmt::format("{} of {} {}", line.first, fmt::join(types, ", "), line.second));
  const auto add = [&](const Sighting& at, const std::string& what) {
    lines.push_back(
        fmt::format("note: {} {} (seed {}, from iteration {})", at.cell, what, at.seed, at.iteration));
  };
  for (const auto& [key, at] : waiting) {
    // A step that is known to last about so long is no sign of trouble.
    if (!longest.contains(key) || at.length > 2 * longest.at(key))
      add(at, "is stuck in `" + key.second + "`");
  }
  for (const auto& [key, at] : failing) add(at, "is stuck: it keeps failing at `" + key.second + "`");
  for (const auto& [key, at] : dithering) add(at, "dithers between " + key.second);
  return lines;
}

Observer::Observer(World& world, uint32_t seed, float dt, const std::set<Observations::Key>& lasting,
                   Observations& observations)
    : world_(world), seed_(seed), dt_(dt), lasting_(lasting), seen_(observations) {
  const auto log = [](void* observer, const gai_log_line* line) {
    static_cast<Observer*>(observer)->read(*line);
  };
  world.check(gai_set_log(world.get(), GAI_LOG_BRAIN, log, this));
}

int32_t Observer::iterations_in(float seconds) const {
  return std::max(2, static_cast<int32_t>(std::lround(seconds / dt_)));
}

// A line is the cell, a verb and a name, and then perhaps more: "ada starts walk_to(place: ...)". A step that
// is no action has its text in place of a name: "ada begins `wait until open`".
void Observer::read(const gai_log_line& line) {
  const std::string_view text = line.text;
  const std::string_view rest = text.substr(text.find(' ') + 1);
  const auto* verb =
      std::ranges::find_if(kVerbs, [&](std::string_view one) { return rest.starts_with(one); });
  if (verb == std::end(kVerbs)) return;
  const std::string_view object = rest.substr(std::min(verb->size() + 1, rest.size()));
  const std::string name(object.substr(0, object.find_first_of("(:, ")));

  const auto [known, is_new] = cells_.try_emplace(line.cell.id);
  History& cell = known->second;
  if (is_new) {
    const gai_cell_type_info* type = gai_cell_type_of(world_.get(), line.cell);
    cell = {.type = type != nullptr ? type->name : "",
            .name = std::string(text.substr(0, text.find(' '))),
            .last_success = line.iteration};
    newcomers_.push_back(line.cell);
  }
  if (cell.type.empty()) return;
  if (*verb == "begins")
    return begin_wait(cell, std::string(object.substr(1, object.size() - 2)), line.iteration);
  if (*verb == "starts") starting_.emplace_back(line.cell, name);
  if (*verb == "pursues") cell.options[name].channel = channel_in(object);
  read_option_line(cell, *verb, name, line.iteration);
  read_action_line(cell, *verb, name, line.iteration);
}

void Observer::read_option_line(History& cell, std::string_view verb, const std::string& name, int32_t now) {
  const int32_t soon = iterations_in(kSecondsCutShort);
  if (verb == "pursues") {
    seen_.options[{cell.type, name}].has_won = true;
    Pursuit& pursuit = cell.options[name];
    if (now - std::exchange(pursuit.began, now) > 3 * soon) pursuit.times_cut_short = 0;
    const std::string other = std::exchange(cell.given_up[pursuit.channel], "");
    if (other.empty()) return;
    cell.options[other].successor = name;
    if (cell.options[other].times_cut_short < kTimesCutShort) return;
    const std::string pair = other == name
                                 ? "the combinations of `" + name + "`"
                                 : "`" + std::min(name, other) + "` and `" + std::max(name, other) + "`";
    keep_first(seen_.dithering, {cell.type, pair}, {seed_, now, 0, cell.name});
  } else if (verb == "gives up") {
    Pursuit& pursuit = cell.options[name];
    pursuit.times_cut_short = now - pursuit.began <= soon ? pursuit.times_cut_short + 1 : 0;
    cell.given_up[pursuit.channel] = name;
  } else if (verb == "completes") {
    for (auto& [other, pursuit] : cell.options) {
      if (other == name || pursuit.successor == name) pursuit.times_cut_short = 0;
    }
  }
}

void Observer::read_action_line(History& cell, std::string_view verb, const std::string& name, int32_t now) {
  if (verb == "starts") {
    if (lasting_.contains({cell.type, name})) return;
    seen_.finished.try_emplace({cell.type, name});
    cell.actions[name] = now;
  } else if (verb == "fails at") {
    cell.failed = name;
    cell.failures.push_back(now);
    if (cell.failures.size() > kFailuresStuck) cell.failures.pop_front();
  } else if (verb == "completes") {
    cell.last_success = now;
  } else if (const auto running = cell.actions.find(name);
             running != cell.actions.end() && (verb == "finishes" || verb == "cancels")) {
    seen_.finished[{cell.type, name}] |= verb == "finishes";
    seen_.note_length({cell.type, name}, now - running->second);
    cell.actions.erase(running);
  }
}

void Observer::begin_wait(History& cell, const std::string& title, int32_t now) {
  const Wait former = std::exchange(cell.waits[title], {now, now});
  if (former.length() > 0) seen_.note_length({cell.type, title}, former.length());
}

// An explanation takes long, and the length of a wait matters only from half the time that counts as stuck.
void Observer::follow_waits(gai_cell id, History& cell) {
  const int32_t now = world_.iteration();
  const auto is_old = [&](const auto& entry) {
    return now - entry.second.began >= iterations_in(kSecondsStuck / 2);
  };
  if (std::ranges::none_of(cell.waits, is_old)) return;
  if (world_.exists(id)) {
    for (const std::vector<RunningStep>& channel : innermost_steps(world_, id)) {
      for (const RunningStep& step : channel) {
        if (const auto wait = cell.waits.find(step.name); wait != cell.waits.end())
          wait->second.last_seen = now;
      }
    }
  }
  for (auto wait = cell.waits.begin(); wait != cell.waits.end();) {
    const bool has_ended = wait->second.last_seen != now;
    if (has_ended) seen_.note_length({cell.type, wait->first}, wait->second.length());
    wait = has_ended ? cell.waits.erase(wait) : std::next(wait);
  }
}

// A channel is not stuck while any of its branches gets on, as beside a `wait until` in a `race`.
void Observer::note_if_stuck(const History& cell, const std::vector<RunningStep>& steps) {
  const int32_t now = world_.iteration();
  const auto length_of = [&](const RunningStep& step) {
    if (step.kind == RunningStep::Kind::Action) return iterations_in(step.elapsed);
    const auto wait = cell.waits.find(step.name);
    return step.kind == RunningStep::Kind::Wait && wait != cell.waits.end() ? now - wait->second.began : 0;
  };
  const auto gets_on = [&](const RunningStep& step) {
    return length_of(step) < iterations_in(kSecondsStuck);
  };
  if (std::ranges::any_of(steps, gets_on)) return;
  for (const RunningStep& step : steps) {
    if (lasting_.contains({cell.type, step.name})) continue;
    keep_first(seen_.waiting, {cell.type, step.name},
               {seed_, now - length_of(step), length_of(step), cell.name});
  }
}

// The schema has no options, but an explanation lists them all.
void Observer::list_options(gai_cell cell) {
  const gai_cell_type_info* type = gai_cell_type_of(world_.get(), cell);
  if (type == nullptr || !seen_.listed_types.insert(type->name).second) return;
  const nlohmann::json explanation = nlohmann::json::parse(world_.explain(cell, GAI_FORMAT_JSON));
  for (const nlohmann::json& listed : explanation.at("options")) {
    const nlohmann::json& source = listed.at("source");
    Observations::Option& option = seen_.options[{type->name, listed.at("name").get<std::string>()}];
    option.kind = listed.at("kind").get<std::string>();
    option.place = fmt::format("{}:{}:{}", source.at("file").get<std::string>(), source.at("line").get<int>(),
                               source.at("column").get<int>());
  }
}

void Observer::after_step() {
  started_ = std::exchange(starting_, {});
  if (world_.iteration() % kIterationsBetweenCensuses == 1) newcomers_ = world_.cells();
  for (const gai_cell cell : std::exchange(newcomers_, {})) list_options(cell);
  if (world_.iteration() % iterations_in(kSecondsBetweenLooksAtWaits) != 0) return;
  for (auto& [id, cell] : cells_) follow_waits({id}, cell);
}

void Observer::after_run() {
  const int32_t now = world_.iteration();
  const int32_t long_ago = now - iterations_in(kSecondsStuck);
  for (const auto& [id, cell] : cells_) {
    if (!world_.exists({id}) || excused_until_[id] > long_ago) continue;
    const auto is_old = [&](const gai_channel_status& channel) {
      const auto option = cell.options.find(channel.pursuing);
      return option != cell.options.end() && option->second.began <= long_ago;
    };
    const gai_brain_status status = world_.brain_status({id});
    if (std::ranges::any_of(std::span(status.channels, status.channel_count), is_old)) {
      for (const std::vector<RunningStep>& channel : innermost_steps(world_, {id}))
        note_if_stuck(cell, channel);
    }
    if (cell.failures.size() == kFailuresStuck && cell.failures.front() > long_ago &&
        cell.last_success <= long_ago)
      keep_first(seen_.failing, {cell.type, cell.failed}, {seed_, cell.last_success, 0, cell.name});
  }
}

}  // namespace gai::tools::explore
