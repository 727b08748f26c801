#include <cmath>

#include "tests/unit/world/sample_world.h"

namespace gai::runtime {
namespace {

class Iteration : public SampleWorld {
 protected:
  // Cells that pay, write to and replace each other, and sometimes fault.
  void start_bustle(const Settings& settings, int32_t cells) {
    start(settings);
    abi::Ref previous = 0;
    for (int32_t i = 0; i < cells; ++i) previous = spawn(i % 2, {.n = i, .mate = previous, .at = i % 16});
    update = [&](const Turn& turn) -> abi::Fault {
      const int32_t n = turn.n();
      const auto mate = turn.get<abi::Ref>(Turn::Mate);
      turn.set_next_n((n + 1) % 1000);
      turn.services().write_global(turn.context, &triple, 0, &kThree);
      add_to_pot(turn, n);
      turn.services().send(turn.context, 0, &n, &mate, 1, 0);
      if (n % 50 == 0) {
        const Insect heir{.n = n + 1, .mate = mate, .at = n % 16};
        turn.services().despawn(turn.context, turn.self());
        turn.services().spawn(turn.context, turn.type, &heir, 0, nullptr);
      }
      return 0;
    };
    on_paid = [&](const Turn& turn, int32_t amount) -> abi::Fault {
      log_own(turn, amount);
      add_to_pot(turn, amount);
      return amount % 97 == 0 ? abi::fault_at(1, abi::Problem::DivisionByZero) : 0;
    };
  }

  static constexpr int32_t kThree = 3;
  const abi::Write& triple = types.write(abi::Operation::Multiply, {}, {types.integer});
};

TEST_F(Iteration, EffectsLandInSpawnOrderAcrossTypesWithHandlersFirst) {
  spawn(kAnt, {.n = 1});
  const abi::Ref bee = spawn(kBee, {.n = 2});
  spawn(kAnt, {.n = 3});
  update = [&](const Turn& turn) { return print(turn, turn.n()), 0; };
  on_paid = [&](const Turn& turn, int32_t amount) { return print(turn, amount), 0; };
  send(20, bee);
  send(21, bee);
  step();
  EXPECT_EQ(printed(), "99 1 20 21 2 3");
}

TEST_F(Iteration, OwnWritesLandBeforeThoseOfOthers) {
  const abi::Ref ant = spawn(kAnt);
  update = [&](const Turn& turn) {
    const int32_t one = 1;
    if (turn.type == kAnt) turn.set_next_n(100);
    turn.services().write_cell(turn.context, &add, ant, Turn::N, &one);
    return 0;
  };
  step();
  EXPECT_EQ(show(ant, Turn::N), "102");
}

TEST_F(Iteration, HandlersSeeTheirOwnWritesAndOthersDoNot) {
  const abi::Ref ant = spawn(kAnt);
  on_paid = [&](const Turn& turn, int32_t amount) -> abi::Fault {
    const Turn real{turn.context, kAnt, 0};
    print(turn, (100 * real.n()) + (10 * turn.n()) + turn.get<abi::List>(Turn::Log).length);
    turn.services().write_own(turn.context, &add, Turn::N, &amount);
    log_own(turn, amount);
    return amount == 2 ? abi::fault_at(3, abi::Problem::DivisionByZero) : 0;
  };
  for (const int32_t amount : {1, 2, 3, 4}) send(amount, ant);
  step();
  EXPECT_EQ(printed(), "0 11 42");
  EXPECT_EQ(show(ant, Turn::N), "8");
  EXPECT_EQ(show(ant, Turn::Log), "[1, 3, 4]");
  EXPECT_EQ(world->take_faults(), 1);
}

TEST_F(Iteration, ACellReportsOnlyItsFirstFault) {
  const abi::Ref ant = spawn(kAnt);
  on_paid = [](const Turn&, int32_t) { return abi::fault_at(1, abi::Problem::UnwrappedNone); };
  update = [&](const Turn& turn) { return add_to_pot(turn, 1), abi::fault_at(2, abi::Problem::TooDeep); };
  send(0, ant);
  step();
  ASSERT_EQ(world->faults().size(), 2U);
  EXPECT_EQ(world->faults()[0].identity.name, "queen");
  EXPECT_EQ(world->faults()[1].cell, ant);
  EXPECT_EQ(world->faults()[1].fault, abi::fault_at(1, abi::Problem::UnwrappedNone));
  EXPECT_EQ(pot(), 7);
  EXPECT_EQ(world->unread_faults().size(), 2U);
  EXPECT_EQ(world->take_faults(), 2);
  EXPECT_EQ(world->take_faults(), 0);
}

TEST_F(Iteration, AWriteThatCannotLandFaultsAlone) {
  const abi::Write& set = types.write(abi::Operation::Set, {{0}}, {types.integer, types.integer}, kWriteSite);
  const abi::Write& clear = types.write(abi::Operation::Set, {}, {ints}, kWriteSite);
  update = [&](const Turn& turn) {
    const abi::List empty{};
    turn.services().write_own(turn.context, &clear, turn.column(Turn::Log), &empty);
    const std::array operands{4, 4};
    turn.services().write_own(turn.context, &set, turn.column(Turn::Log), &operands);
    add_to_pot(turn, 1);
    turn.services().despawn(turn.context, turn.self());
    return 0;
  };
  step();
  ASSERT_EQ(world->faults().size(), 1U);
  EXPECT_EQ(world->faults()[0].fault, abi::fault_at(kWriteSite, abi::Problem::IndexOutOfRange));
  EXPECT_EQ(world->faults()[0].identity.name, "queen");
  EXPECT_EQ(pot(), 8);
}

TEST_F(Iteration, TimersAreSpreadAndDoNotDrift) {
  for (int i = 1; i < 1000; ++i) spawn(kAnt);
  update = [&](const Turn& turn) {
    auto& timer = turn.get<abi::Timer>(Turn::Timer);
    const abi::View& view = *turn.context->view;
    float dt = 0;
    if (timer.due >= view.time + view.dt_microseconds ||
        turn.services().timer_due(turn.context, &timer, turn.get<uint64_t>(Turn::Serial), 0.5F, &dt) == 0) {
      return 0;
    }
    EXPECT_FLOAT_EQ(dt, 0.1F * static_cast<float>(std::min(view.iteration + 1, 5)));
    return add_to_pot(turn, 1), 0;
  };
  step();
  EXPECT_NEAR(pot() - 7, 200, 3);
  step(99);
  EXPECT_EQ(pot() - 7, 20 * 1000);
}

TEST_F(Iteration, BadStepsAndInterruptsChangeNothing) {
  EXPECT_EQ(world->step(1, -1), abi::Problem::BadTime);
  EXPECT_EQ(world->step(1, NAN), abi::Problem::BadTime);
  EXPECT_EQ(world->step(1, INFINITY), abi::Problem::BadTime);
  world->interrupt();
  EXPECT_EQ(world->step(1, 1), abi::Problem::Interrupted);
  step(36'000);
  EXPECT_EQ(world->time(), 3'600'000'000);
}

TEST_F(Iteration, TheThreadCountChangesNothing) {
  std::vector<std::pair<uint64_t, int64_t>> outcomes;
  for (int32_t workers : {1, 2, 8}) {
    start_bustle({.jobs = threaded_jobs(workers)}, 3000);
    step(10);
    outcomes.emplace_back(world->hash(), world->take_faults());
  }
  EXPECT_GT(outcomes[0].second, 0);
  EXPECT_EQ(outcomes[1], outcomes[0]);
  EXPECT_EQ(outcomes[2], outcomes[0]);
}

TEST_F(Iteration, ASteadyWorldAllocatesNothing) {
  start_bustle({}, 200);
  step(300);
  const uint64_t allocations = memory.allocations();
  step(200);
  EXPECT_EQ(memory.allocations(), allocations);
}

TEST_F(Iteration, RunningOutOfMemoryLeavesAValidWorld) {
  for (size_t room = 0; room < 150'000; room += 2500) {
    memory.set_limit(Memory::kDefaultLimit);
    start_bustle({}, 200);
    memory.set_limit(memory.bytes_in_use() + room);
    const abi::Problem problem = world->step(5, 0.1F);
    EXPECT_TRUE(problem == abi::Problem::None || problem == abi::Problem::OutOfMemory);
    memory.set_limit(Memory::kDefaultLimit);
    step(5);
    for (const abi::Ref cell : world->cells(kAnt)) ASSERT_TRUE(world->exists(cell));
    world.reset();
    EXPECT_EQ(memory.bytes_in_use(), 0U);
  }
}

}  // namespace
}  // namespace gai::runtime
