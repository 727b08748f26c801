#include "tests/unit/world/sample_world.h"

namespace gai::runtime {
namespace {

using Host = SampleWorld;

TEST_F(Host, LoadingFillsGlobalsAndNamedCells) {
  EXPECT_EQ(pot(), 7);
  EXPECT_EQ(show(world->named_cell(0), Turn::N), "99");
}

TEST_F(Host, ADespawnKeepsSpawnOrderAndScrubsReferences) {
  const abi::Ref first = spawn(kAnt, {.n = 1});
  const abi::Ref second = spawn(kAnt, {.n = 2, .mate = first});
  const abi::Ref third = spawn(kAnt, {.n = 3, .mate = second});
  EXPECT_EQ(world->despawn(first), abi::Problem::None);
  EXPECT_EQ(world->despawn(first), abi::Problem::CellGone);
  EXPECT_EQ(show(second, Turn::Mate), "none");
  EXPECT_EQ(show(third, Turn::Mate), "Ant#3");
  const abi::Ref fourth = spawn(kAnt);
  EXPECT_FALSE(world->exists(first));
  const std::span<const abi::Ref> ants = world->cells(kAnt);
  EXPECT_EQ(std::vector(ants.begin(), ants.end()), (std::vector{second, third, fourth}));
}

TEST_F(Host, ARefThatWasNeverGivenOutDoesNotExist) {
  const abi::Ref ant = spawn(kAnt);
  world->despawn(ant);
  for (const abi::Ref made_up : {abi::Ref{0}, abi::Ref{1} << 32, ant + (abi::Ref{1} << 32), ~abi::Ref{0}}) {
    EXPECT_FALSE(world->exists(made_up));
    EXPECT_EQ(world->member(made_up, Turn::N), nullptr);
  }
}

TEST_F(Host, TheHashDoesNotDependOnSlots) {
  const auto hash_when = [&](bool slot_is_reused) {
    start();
    const abi::Ref early = spawn(kAnt);
    world->despawn(early);
    if (slot_is_reused) world->cells(kAnt);
    spawn(kAnt, {.mate = spawn(kBee)});
    return world->hash();
  };
  const uint64_t hash = hash_when(true);
  EXPECT_EQ(hash_when(false), hash);
  send(1, world->named_cell(0));
  EXPECT_NE(world->hash(), hash);
}

TEST_F(Host, AQueryDoesNotChangeTheHash) {
  world->add_node(1, 0, nullptr);
  const uint64_t hash = world->hash();
  run([](abi::Context* context) { return context->services->has_edge(context, 1, 0, 0); });
  EXPECT_EQ(world->hash(), hash);
}

TEST_F(Host, LimitsHoldOnBothSides) {
  start({.limits = {.cells = 2, .effects = 3, .signals = 1}});
  const abi::Ref ant = spawn(kAnt);
  const Insect record;
  EXPECT_EQ(world->spawn(kAnt, &record, nullptr), abi::Problem::TooManyCells);
  send(1, ant);
  EXPECT_EQ(world->send(0, &record.n, {&ant, 1}), abi::Problem::TooManyEffects);

  on_paid = [&](const Turn& turn, int32_t amount) {
    for (int i = 0; i < 3; ++i)
      EXPECT_EQ(turn.services().emit(turn.context, 0, &amount, 0), abi::Problem::None);
    EXPECT_EQ(turn.services().emit(turn.context, 0, &amount, 0), abi::Problem::TooManyEffects);
    return 0;
  };
  step();
  ASSERT_EQ(world->events().size(), 3U);
  EXPECT_EQ(world->events()[2].cell, ant);
  EXPECT_EQ(load<int32_t>(world->events()[2].arguments), 1);
}

TEST_F(Host, AnEntryThatStepsForEverIsStopped) {
  start({.limits = {.host_steps = 10'000}});
  const abi::Fault fault = run([](abi::Context* context) {
    abi::Problem problem = abi::Problem::None;
    while (problem == abi::Problem::None) problem = context->services->step(context, 1, 0.1F);
    return abi::fault_at(1, problem);
  });
  EXPECT_EQ(abi::problem_of(fault), abi::Problem::TooManySteps);
  EXPECT_GT(world->iteration(), 0);
}

TEST_F(Host, AFailedExpectKeepsItsValues) {
  run([&](abi::Context* context) {
    const int32_t value = 4;
    context->services->note_value(context, "earlier", types.integer, &value);
    context->services->begin_expect(context);
    context->services->note_value(context, "a.n", types.integer, &value);
    return abi::fault_at(1, abi::Problem::ExpectFailed);
  });
  ASSERT_EQ(world->noted_values().size(), 1U);
  EXPECT_EQ(world->noted_values()[0].source, "a.n");
  EXPECT_EQ(world->noted_values()[0].value, "4");
}

TEST_F(Host, ASnippetHasItsOwnLiterals) {
  const std::vector<const char*> literals{"hello"};
  abi::Module snippet = module;
  snippet.literals = test::array_of(literals);
  const abi::Entry entry{.run = [](abi::Context* context, void*, void* result) {
    const abi::Problem problem = context->services->step(context, 2, 1);
    store(result, context->literals[0]);
    return abi::fault_at(0, problem);
  }};
  abi::Symbol result = 0;
  EXPECT_EQ(world->run(snippet, entry, nullptr, &result), 0U);
  EXPECT_EQ(world->text_of(result), "hello");
  EXPECT_EQ(world->time(), 2'000'000);
}

TEST_F(Host, AnExternCanBeKeptToTheSteppingThread) {
  start({.jobs = {[](void*, int32_t, Jobs::Task, void*) { ADD_FAILURE(); }, nullptr, 4}});
  for (int i = 0; i < 2000; ++i) spawn(kAnt, {.n = 1});
  const auto twice = [](void*, const void* arguments, void* result) {
    store(result, 2 * load<int32_t>(arguments));
    return abi::Problem::None;
  };
  world->bind_extern(0, {twice, nullptr, true});
  update = [](const Turn& turn) {
    int32_t n = 0;
    const abi::Problem problem =
        turn.services().call_extern(turn.context, 0, &turn.get<int32_t>(Turn::N), &n);
    turn.set_next_n(n);
    return abi::fault_at(0, problem);
  };
  step(3);
  EXPECT_EQ(show(world->cells(kAnt).back(), Turn::N), "8");
}

}  // namespace
}  // namespace gai::runtime
