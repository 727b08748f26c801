// What a console needs of a world beyond the C API. The console is part of the compiler, and this keeps the
// insides of a world out of its sight.
#pragma once

#include <chrono>
#include <optional>
#include <tuple>

#include "gai/console.h"
#include "runtime/abi/snippet.h"

namespace gai::runtime {
class Converter;
struct State;
}  // namespace gai::runtime

namespace gai::api {

// While one lives, host code on the console's world has the services that a snippet needs. Its `step` tells
// the console's host of each iteration, and has no limit on its length, because the user can interrupt it.
class SnippetStepper {
 public:
  // Adds the time that iterations take to `spent`.
  SnippetStepper(const gai_console_def& def, std::chrono::nanoseconds& spent);
  SnippetStepper(const SnippetStepper&) = delete;
  SnippetStepper& operator=(const SnippetStepper&) = delete;
  ~SnippetStepper();

 private:
  struct Table {
    abi::SnippetServices services;
    SnippetStepper* owner;
  };
  // Whatever host code does to a world changes one of these: its epoch, its signals or its random stream.
  using ChangeCounters = std::tuple<uint64_t, size_t, uint32_t>;

  abi::Problem step(int32_t count, float dt);
  void announce(float dt);
  ChangeCounters change_counters() const;

  const gai_console_def& def_;
  runtime::State& state_;
  const abi::Services& plain_;
  Table table_;
  std::chrono::nanoseconds& spent_;
  std::optional<ChangeCounters> after_iteration_;
};

// Puts the host's random stream back as it ends, so that a look at the world does not change what comes next.
class HostRandomGuard {
 public:
  explicit HostRandomGuard(gai_world& world);
  HostRandomGuard(const HostRandomGuard&) = delete;
  HostRandomGuard& operator=(const HostRandomGuard&) = delete;
  ~HostRandomGuard() { draws_ = before_; }

 private:
  uint32_t& draws_;
  uint32_t before_;
};

// It converts values for the world as it is now, whose cells and defaults they may need.
runtime::Converter converter_for(gai_world& world);

// The living cell of a type that has this spawn number, or 0.
abi::Ref cell_with_serial(gai_world& world, uint32_t cell_type, uint64_t serial);
// Whether the cell has been despawned, so that the world will never give out its Ref again.
bool has_been_despawned(gai_world& world, abi::Ref cell);

}  // namespace gai::api
