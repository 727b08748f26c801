// A small module written by hand, whose code each test supplies. It stands for this script:
//
//   global pot = 7
//   signal paid(amount: int)
//   graph board = grid(4, 4)
//   extern graph nav
//   cell Ant { var n: int; var log: [int]; var mate: Cell?; var at: int tracks board; var pos: point }
//   cell Bee { the same }
//   spawn Bee queen { n: 99 }
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "runtime/abi/services.h"
#include "runtime/values/text.h"
#include "runtime/world/world.h"
#include "tests/unit/values/sample_types.h"

namespace gai::runtime {

struct Insect {
  int32_t n = 0;
  abi::List log{};
  abi::Ref mate = 0;
  int32_t at = -1;
  std::array<float, 2> pos{};
};

// The running cell, as its code sees it.
struct Turn {
  enum Column : uint32_t { Self, Serial, N, Log, Mate, At, Pos, Timer, Count };

  abi::Context* context;
  uint32_t type;
  int32_t row;

  uint32_t column(Column which) const { return (type * Count) + which; }
  template <typename T>
  T& get(Column which) const {
    return static_cast<T*>(context->view->columns[column(which)])[row];
  }
  abi::Ref self() const { return get<abi::Ref>(Self); }
  int32_t n() const { return get<int32_t>(N); }
  void set_next_n(int32_t value) const {
    static_cast<int32_t*>(context->view->next_columns[column(N)])[row] = value;
  }
  const abi::Services& services() const { return *context->services; }
};

class SampleWorld : public testing::Test {
 protected:
  static constexpr uint32_t kAnt = 0;
  static constexpr uint32_t kBee = 1;
  static constexpr uint32_t kAnts = 0;  // cell sets
  static constexpr uint32_t kInsects = 1;
  static constexpr uint32_t kWriteSite = 5;

  SampleWorld();

  void start(const Settings& settings = {});
  abi::Ref spawn(uint32_t type, const Insect& record = {});
  void send(int32_t amount, abi::Ref cell) {
    ASSERT_EQ(world->send(0, &amount, {&cell, 1}), abi::Problem::None);
  }
  void step(int32_t count = 1) { ASSERT_EQ(world->step(count, 0.1F), abi::Problem::None); }
  abi::Fault run(const std::function<abi::Fault(abi::Context*)>& code);
  std::string show(abi::Ref cell, Turn::Column column);
  int32_t pot() { return load<int32_t>(world->global(0)); }
  std::string printed() const;

  // Effects, as compiled code would ask for them.
  void print(const Turn& turn, int32_t value) const {
    turn.services().print(turn.context, one_int, &value, 0);
  }
  void add_to_pot(const Turn& turn, int32_t value) const {
    turn.services().write_global(turn.context, &add, 0, &value);
  }
  void log_own(const Turn& turn, int32_t value) const;

  test::SampleTypes types;
  const abi::Type* ints = types.list(types.integer);
  const abi::Type* one_int = types.record("", {{"amount", types.integer}});
  const abi::Write& add = types.write(abi::Operation::Add, {}, {types.integer}, kWriteSite);
  const abi::Write& extend = types.write(abi::Operation::Add, {}, {ints}, kWriteSite);

  std::function<abi::Fault(const Turn&)> update;
  std::function<abi::Fault(const Turn&, int32_t amount)> on_paid;

  abi::Module module{};
  Memory memory;
  std::optional<World> world;

 private:
  template <uint32_t Type>
  static uint32_t kernel(abi::Context* context, int32_t begin, int32_t end, abi::Fault* faults);
  template <uint32_t Type>
  static abi::Fault handler(abi::Context* context, int32_t row, const void* arguments);
  template <typename T>
  abi::Array<T> table(std::vector<T> items);

  static inline SampleWorld* current = nullptr;  // as a module's functions are plain pointers
  std::vector<std::shared_ptr<void>> tables_;
};

// Runs each worker on a thread of its own, and the tasks backwards.
Jobs threaded_jobs(int32_t& workers);

}  // namespace gai::runtime
