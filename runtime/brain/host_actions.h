// The host can take over an `extern action`, such as walking by the game's own navigation. It then gets an
// event with a token when the action starts or is cancelled, and answers with that token when it is done.
// This class keeps which actions the host has taken over, the events, and the tokens.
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
  // The state that lasts between iterations, apart from which actions are bound.
  struct Pending {
    explicit Pending(std::pmr::memory_resource& memory) : waiting(&memory) {}

    std::pmr::vector<ActionEvent> waiting;  // cancel events for the next iteration
    uint32_t calls = 0;                     // a token is this count, and its cell's slot
    bool must_restart = false;
  };

  explicit HostActions(State& state);

  // Binds or unbinds every extern action of that name, from its next start on.
  void bind(std::string_view name, bool is_hosted);
  bool runs(uint32_t cell_type, uint32_t action) const {
    return is_hosted_[first_action_[cell_type] + action] != 0;
  }

  // Takes the host's answer. Gives whether the token's action was still waiting for it.
  bool answer(uint64_t token, bool succeeded);

  // After a load: the next iteration tells the host again of each action that waits for it.
  void restart_calls();
  // Takes over the pending state of the State that this one replaces.
  void inherit(const HostActions& old);
  // Cancels a call that a reload has ended. The event's action belongs to the old module.
  void cancel_lost_call(ActionEvent event);
  const Pending& pending() const { return pending_; }
  void set_pending(const Pending& pending) { pending_ = pending; }

  // The events of the iterations since `clear_events`.
  std::span<const ActionEvent> events() const { return events_; }
  void clear_events();

  // Between iterations, events wait for the next one, as the host may be reading those of the last.
  void open();
  void close() { is_open_ = false; }
  // Tells the host what has changed since it last heard of this mind. Without memory, the action fails.
  void settle(Mind& mind, const abi::Brain& brain, abi::Ref cell) noexcept;

 private:
  void start_call(Branch& branch, const abi::Brain& brain, abi::Ref cell) noexcept;
  const void* copy_bindings(const abi::Action& action, const void* record);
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
