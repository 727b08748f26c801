// The host's side of `extern action`s: which it has taken over, the events that it gets, and its answers.
#pragma once

#include <memory_resource>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/brain/mind.h"
#include "runtime/brain/reports.h"
#include "runtime/values/arena.h"

namespace gai::runtime {

struct State;

class HostActions {
 public:
  // All that it knows between iterations, besides what is bound.
  struct Pending {
    explicit Pending(std::pmr::memory_resource& memory) : waiting(&memory) {}

    std::pmr::vector<ActionEvent> waiting;  // cancels
    uint32_t calls = 0;                     // a token is this count, and its cell's slot
    bool must_restart = false;
  };

  explicit HostActions(State& state);

  // Every extern action of that name, from its next start on.
  void bind(std::string_view name, bool is_hosted);
  bool runs(uint32_t cell_type, uint32_t action) const {
    return is_hosted_[first_action_[cell_type] + action] != 0;
  }

  // Whether the token's action was still waiting for it.
  bool answer(uint64_t token, bool succeeded);

  // After a load: the next iteration tells the host again of each action that waits for it.
  void restart_calls();
  // From the world that this one replaces: its ledger.
  void inherit(const HostActions& old);
  // Of an action of the module that this world's has replaced.
  void cancel_lost_call(ActionEvent event);
  const Pending& pending() const { return pending_; }
  void set_pending(const Pending& pending) { pending_ = pending; }

  // Those of the iterations since `clear_events`.
  std::span<const ActionEvent> events() const { return events_; }
  void clear_events();

  // Between iterations, events wait for the next one, as the host may be reading those of the last.
  void open();
  void close() { is_open_ = false; }
  // Tells the host what has changed since it last heard of this mind. Without memory, the action fails.
  void settle(Mind& mind, const abi::Brain& brain, abi::Ref cell) noexcept;

 private:
  void post(const ActionEvent& event) { (is_open_ ? events_ : pending_.waiting).push_back(event); }

  State& state_;
  std::pmr::vector<uint32_t> first_action_;  // by cell type
  std::pmr::vector<uint8_t> is_hosted_;
  std::pmr::vector<ActionEvent> events_;
  Pending pending_;
  Arena arguments_;
  Arena lost_actions_;
  bool is_open_ = false;
};

}  // namespace gai::runtime
