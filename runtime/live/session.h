// The world's side of the live inspector. All of it runs on the world's thread, between iterations.
//
// A request's field `do` names it. `view` asks for what the page shows, and is held back until that differs
// from the version `seen`. The others are commands: `pause`, `resume`, `step`, `set`, `send`, `break`,
// `unbreak`, and `refresh`, which only releases the views that wait.
#pragma once

#include "gai/live.h"
#include "runtime/live/history.h"
#include "runtime/live/server.h"
#include "runtime/live/tipping_points.h"

namespace gai::live {

class Session {
 public:
  Session(gai_world& world, const gai_live_def& def);

  const std::string& address() const { return server_.address(); }
  void show_message(std::string_view text);
  // Tells whether the world should take a step.
  bool poll() noexcept;

 private:
  // Whatever changes the world changes one of these: its State, its epoch and its signals.
  using ChangeCounters = std::tuple<uint64_t, uint64_t, size_t>;

  static const char* read_from_folder(void* session, const char* file) noexcept;
  void serve();
  void follow_world();
  void drop_viewer();
  ChangeCounters change_counters() const;
  void answer_all(const Mailbox::Requests& requests, Reply (Session::*answer)(Request&));
  Reply run_command(Request& request);
  Reply show_view(Request& request);
  std::string describe_present(const std::string& cell_name);
  const TippingPoints& search_tipping_points(abi::Ref cell);

  gai_world& world_;
  const bool rests_paused_;
  const std::chrono::milliseconds timeout_;
  const std::string source_folder_;
  std::string source_;  // the latest that was read from there
  HistorySettings settings_;

  bool is_paused_;
  uint64_t steps_due_ = 0;  // during a pause
  Breakpoints breakpoints_;
  std::optional<Hit> hit_;  // that has caused the pause
  std::string message_;

  uint64_t generation_ = 0;
  std::optional<History> history_;  // while there is a viewer
  uint64_t iterations_seen_ = 0;
  ChangeCounters changes_seen_;
  uint64_t version_ = 1;
  Clock::time_point next_view_;
  std::map<abi::Ref, TippingPoints> tipping_points_;
  std::pair<uint64_t, uint64_t> searched_world_;  // the State and the hash that those belong to

  Mailbox mailbox_;
  Server server_;  // last, so that its threads end first
};

}  // namespace gai::live
