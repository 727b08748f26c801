#include "runtime/live/session.h"

#include <filesystem>
#include <fstream>

#include "runtime/brain/brains.h"
#include "runtime/live/edits.h"
#include "runtime/live/view.h"

namespace gai::live {
namespace {

constexpr std::chrono::milliseconds kShortestViewInterval{40};
constexpr int kViewIntervalPerCost = 9;  // so views take a tenth of a running game's time at most
constexpr std::chrono::milliseconds kSearchSlice{20};

std::string or_empty(const char* text) { return text != nullptr ? text : ""; }

std::vector<std::string> checked_names(const gai_live_def& def, const abi::Module& module) {
  if (def.name_count > 0) api::required(def.names, "names");
  std::vector<std::string> names;
  runtime::trace::Selection selection(*std::pmr::new_delete_resource());
  for (const char* name : std::span(def.names, def.name_count)) {
    if (!selection.add_name(api::required(name, "a name"), module))
      api::refuse(GAI_ERROR_NOT_FOUND, "the script has no cell, cell type or behaviour `%s`", name);
    names.emplace_back(name);
  }
  return names;
}

}  // namespace

Session::Session(gai_world& world, const gai_live_def& def)
    : world_(world),
      rests_paused_(def.paused),
      timeout_(def.timeout_ms),
      source_folder_(or_empty(def.source_folder)),
      settings_{or_empty(def.title),
                checked_names(def, world.core.module()),
                def.max_bytes,
                {def.read_source, def.user}},
      is_paused_(def.paused),
      server_(mailbox_, def.port) {
  if (def.read_source == nullptr && def.source_folder != nullptr)
    settings_.sources = {read_from_folder, this};
}

const char* Session::read_from_folder(void* session, const char* file) noexcept try {
  Session& self = *static_cast<Session*>(session);
  const auto to_path = [](std::string_view text) {
    return std::filesystem::path(std::u8string(text.begin(), text.end()));
  };
  const std::filesystem::path path = to_path(self.source_folder_) / to_path(file);
  if (!std::filesystem::is_regular_file(path)) return nullptr;
  std::ifstream stream(path, std::ios::binary);
  return self.source_.assign(std::istreambuf_iterator<char>(stream), {}).c_str();
} catch (const std::exception&) {
  return nullptr;
}

void Session::show_message(std::string_view text) {
  if (text == message_) return;
  message_ = text;
  ++version_;
}

bool Session::poll() noexcept {
  // Without a viewer, this test is all that serving costs.
  if ((history_ || mailbox_.has_requests()) && !world_.busy) {
    if (runtime::guarded([&] { serve(); }) != abi::Problem::None) drop_viewer();
  }
  return !is_paused_ || steps_due_ > 0;
}

void Session::serve() {
  const runtime::StandardFloats floats;
  if (mailbox_.silence() > timeout_) return drop_viewer();
  if (!history_) {
    history_.emplace(world_, settings_, breakpoints_, generation_);
    iterations_seen_ = 0;
    ++version_;
  }
  follow_world();
  answer_all(mailbox_.take([](Request& request) { return request["do"] != "view"; }), &Session::run_command);

  const Clock::time_point start = Clock::now();
  if (start < next_view_) return;
  const std::string version = std::to_string(version_);
  const Mailbox::Requests views =
      mailbox_.take([&](Request& request) { return request["do"] == "view" && request["seen"] != version; });
  if (views.empty()) return;
  answer_all(views, &Session::show_view);
  changes_seen_ = change_counters();  // Looking begins new epochs.
  const Clock::duration rest = (Clock::now() - start) * (is_paused_ ? 1 : kViewIntervalPerCost);
  next_view_ = Clock::now() + std::max<Clock::duration>(kShortestViewInterval, rest);
}

Session::ChangeCounters Session::change_counters() const {
  const runtime::State& state = world_.core.state();
  return {history_->states(), state.view.epoch, state.signals.queued().size()};
}

void Session::follow_world() {
  if (const uint64_t iterations = history_->iterations() - iterations_seen_; iterations > 0) {
    iterations_seen_ += iterations;
    steps_due_ -= std::min(steps_due_, iterations);
    api::with_started_world(&world_, [&] { breakpoints_.check_conditions(world_); });
    hit_ = breakpoints_.take_hit();
    if (hit_) {
      is_paused_ = true;
      steps_due_ = 0;
    }
  }
  const ChangeCounters changes = change_counters();
  if (std::exchange(changes_seen_, changes) != changes) ++version_;
}

// The breakpoints stay for the viewer's return, but nothing checks them meanwhile.
void Session::drop_viewer() {
  history_.reset();
  tipping_points_.clear();
  breakpoints_.take_hit();
  hit_.reset();
  is_paused_ = rests_paused_;
  steps_due_ = 0;
}

void Session::answer_all(const Mailbox::Requests& requests, Reply (Session::*answer)(Request&)) {
  for (const std::shared_ptr<Request>& request : requests) {
    Reply reply{400};
    gai_error_info error;
    if (api::at_api_boundary(&error, [&] { reply = (this->*answer)(*request); }) != GAI_OK)
      runtime::guarded([&] { reply.body = error.message; });
    request->reply.set_value(std::move(reply));
  }
}

Reply Session::run_command(Request& request) {
  const std::string& command = request["do"];
  if (command == "pause" || command == "resume" || command == "step") {
    is_paused_ = command != "resume";
    steps_due_ = command == "step" ? steps_due_ + 1 : 0;
    if (command != "pause") hit_.reset();
  } else if (command == "set") {
    set_variable(world_, request["cell"], request["name"], request["value"]);
  } else if (command == "send") {
    send_signal(world_, request["cell"], request["name"], request["value"]);
  } else if (command == "break") {
    within_call(world_,
                [&] { breakpoints_.add(world_, request["kind"], request["cell"], request["value"]); });
  } else if (command == "unbreak") {
    breakpoints_.remove(request["id"]);
  } else if (command != "refresh") {
    api::refuse(GAI_ERROR_ARGUMENT, "there is no request `%.200s`", command.c_str());
  }
  ++version_;
  if (is_paused_) next_view_ = {};
  return {};
}

// A line of JSON, and then the recording if the request has `recording`.
Reply Session::show_view(Request& request) {
  Reply reply;
  within_call(world_, [&] {
    if (!request["recording"].empty()) history_->write(reply.body);  // which may begin a generation
    reply.body.insert(0, describe_present(request["cell"]) + "\n");
  });
  return reply;
}

std::string Session::describe_present(const std::string& cell_name) {
  runtime::State& state = world_.core.state();
  const abi::Ref cell = find_cell(world_, cell_name);
  history_->focus_on(state.identify(cell).serial);
  JsonList view;
  view.number("version", version_)
      .number("generation", generation_)
      .number("iteration", static_cast<uint32_t>(state.view.iteration))
      .flag("isPaused", is_paused_)
      .text("message", message_)
      .add("hit", hit_ ? JsonList().text("cell", hit_->cell).text("text", hit_->text).object() : "null")
      .add("breakpoints", describe_breakpoints(breakpoints_, state.module))
      .add("startable", describe_startable_names(state.module))
      .text("cell", cell_name)
      .add("variables", cell != 0 || cell_name.empty() ? describe_variables(world_, cell) : "[]")
      .add("signals", describe_signals(world_, cell));

  // The search takes thousands of dry runs, which a running game cannot spare.
  const abi::Brain* brain = cell != 0 ? state.module.cell_types[world_.core.type_of(cell)].brain : nullptr;
  if (brain == nullptr || !is_paused_ || steps_due_ > 0) return view.object();
  const TippingPoints& points = search_tipping_points(cell);
  return view.add("losers", describe_tipping_points(points, *brain))
      .flag("isSearching", !points.is_complete())
      .object();
}

// A paused game may well write the same values in each frame, so only the hash tells whether to begin again.
const TippingPoints& Session::search_tipping_points(abi::Ref cell) {
  const std::pair world(history_->states(), world_.core.hash());
  if (std::exchange(searched_world_, world) != world) tipping_points_.clear();
  TippingPoints& points = tipping_points_[cell];
  points.search(world_, cell, Clock::now() + kSearchSlice);
  return points;
}

}  // namespace gai::live
