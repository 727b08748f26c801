// While it lives, host code on a world has the services that a snippet needs. Its `step` tells the console's
// host of each iteration, and may be as long as it likes, as there is someone to interrupt it.
#pragma once

#include <chrono>
#include <optional>
#include <tuple>

#include "gai/console.h"
#include "runtime/abi/snippet.h"

namespace gai::runtime {
struct State;
}

namespace gai::driver {

class Stepper {
 public:
  // Adds the time that iterations take to `spent`.
  Stepper(const gai_console_def& def, std::chrono::nanoseconds& spent);
  Stepper(const Stepper&) = delete;
  Stepper& operator=(const Stepper&) = delete;
  ~Stepper();

 private:
  struct Table {
    abi::SnippetServices services;
    Stepper* owner;
  };
  // Whatever host code does to a world changes one of these: its epoch, its signals or its random stream.
  using Traces = std::tuple<uint64_t, size_t, uint32_t>;

  abi::Problem step(int32_t count, float dt);
  void announce(float dt);
  Traces traces() const;

  const gai_console_def& def_;
  runtime::State& state_;
  const abi::Services& plain_;
  Table table_;
  std::chrono::nanoseconds& spent_;
  std::optional<Traces> after_iteration_;
};

}  // namespace gai::driver
