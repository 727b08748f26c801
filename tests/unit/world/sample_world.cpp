#include "tests/unit/world/sample_world.h"

#include <thread>

namespace gai::runtime {

template <typename T>
abi::Array<T> SampleWorld::table(std::vector<T> items) {
  const auto kept = std::make_shared<std::vector<T>>(std::move(items));
  tables_.push_back(kept);
  return test::array_of(*kept);
}

template <uint32_t Type>
uint32_t SampleWorld::kernel(abi::Context* context, int32_t begin, int32_t end, abi::Fault* faults) {
  uint32_t any = 0;
  for (int32_t row = begin; row < end; ++row) {
    const Turn turn{context, Type, row};
    context->services->begin_turn(context, row);
    turn.set_next_n(turn.n());
    faults[row - begin] = current->update ? current->update(turn) : 0;
    if (faults[row - begin] == 0) continue;
    turn.set_next_n(turn.n());
    context->services->drop_effects(context);
    any = 1;
  }
  return any;
}

template <uint32_t Type>
abi::Fault SampleWorld::handler(abi::Context* context, int32_t row, const void* arguments) {
  return current->on_paid({context, Type, row}, load<int32_t>(arguments));
}

SampleWorld::SampleWorld() {
  using abi::Role;
  current = this;
  const abi::Type* mate = types.optional(types.cell);
  const abi::Type* record = types.record(
      "", {{"n", types.integer}, {"log", ints}, {"mate", mate}, {"at", types.integer}, {"pos", types.point}});
  const auto columns =
      table<abi::Column>({{"", nullptr, Role::Self, 8, 0, 0, 0, -1},
                          {"", nullptr, Role::Serial, 8, 0, 0, 0, -1},
                          {"n", types.integer, Role::Var, 4, abi::Column::kBuffered, 0, 0, -1},
                          {"log", ints, Role::Var, 16, 0, 1, 1, -1},
                          {"mate", mate, Role::Var, 8, 0, 2, 2, -1},
                          {"at", types.integer, Role::Var, 4, 0, 3, 3, 0},
                          {"pos", types.point, Role::Var, 8, 0, 4, 4, -1},
                          {"", nullptr, Role::Timer, sizeof(abi::Timer), 0, 0, 0, -1}});
  module.cell_types = table<abi::CellType>({{.name = "Ant",
                                             .record = record,
                                             .columns = columns,
                                             .handlers = table<abi::Handler>({{0, 0, handler<kAnt>}}),
                                             .kernel = kernel<kAnt>},
                                            {.name = "Bee",
                                             .record = record,
                                             .columns = columns,
                                             .first_column = Turn::Count,
                                             .handlers = table<abi::Handler>({{0, 0, handler<kBee>}}),
                                             .kernel = kernel<kBee>}});

  const auto seven = [](abi::Context*, void* value) -> abi::Fault { return store(value, 7), 0; };
  const auto queen = [](abi::Context*, void* value) -> abi::Fault {
    return store(value, Insect{.n = 99}), 0;
  };
  const auto board = [](abi::Context* context) {
    const abi::GraphStep grid{.kind = abi::GraphStep::Kind::Grid, .a = 4, .b = 4};
    return abi::fault_at(0, context->services->build_graph(context, 0, &grid));
  };
  module.globals_size = 4;
  module.globals = table<abi::Global>({{"pot", {}, types.integer, 0, 0, seven}});
  module.signals = table<abi::Signal>({{"paid", one_int}});
  module.externs = table<abi::Extern>({{"twice", one_int, types.integer}});
  module.named_cells = table<abi::NamedCell>({{"queen", kBee, 0, queen}});
  module.graphs = table<abi::Graph>({{"board", 2, 0, board}, {"nav", 2, 0, nullptr}});
  module.graph_order = table<uint32_t>({0, 1});
  module.cell_sets = table<abi::CellSet>(
      {{table<uint32_t>({kAnt}), table<uint32_t>({Turn::Pos}), 2, 1},
       {table<uint32_t>({kAnt, kBee}), table<uint32_t>({Turn::Pos, Turn::Count + Turn::Pos}), 2, 0}});
  module.arounds = table<abi::Around>({{0, kAnts}});
  start();
}

void SampleWorld::start(const Settings& settings) {
  world.emplace(module, memory, settings);
  ASSERT_EQ(world->load(), 0U);
}

abi::Ref SampleWorld::spawn(uint32_t type, const Insect& record) {
  abi::Ref cell = 0;
  EXPECT_EQ(world->spawn(type, &record, &cell), abi::Problem::None);
  return cell;
}

abi::Fault SampleWorld::run(const std::function<abi::Fault(abi::Context*)>& code) {
  std::function<abi::Fault(abi::Context*)> copy = code;
  const abi::Entry entry{.run = [](abi::Context* context, void* variables, void*) {
    return (*static_cast<decltype(copy)*>(variables))(context);
  }};
  return world->run(module, entry, &copy, nullptr);
}

std::string SampleWorld::show(abi::Ref cell, Turn::Column column) {
  std::pmr::string out;
  append_text(out, *module.cell_types[0].columns[column].type, world->member(cell, column), world->names());
  return std::string(out);
}

std::string SampleWorld::printed() const {
  std::string out;
  for (const Print& line : world->prints()) out.append(out.empty() ? "" : " ").append(line.text);
  return out;
}

void SampleWorld::log_own(const Turn& turn, int32_t value) const {
  const abi::List one{&value, 1, 0};
  turn.services().write_own(turn.context, &extend, turn.column(Turn::Log), &one);
}

Jobs threaded_jobs(int32_t& workers) {
  const auto parallel_for = [](void* user, int32_t count, Jobs::Task task, void* data) {
    const int32_t stride = *static_cast<int32_t*>(user);
    std::vector<std::thread> threads;
    threads.reserve(stride);
    for (int32_t worker = 0; worker < stride; ++worker) {
      threads.emplace_back([=] {
        for (int32_t index = count - 1 - worker; index >= 0; index -= stride) task(data, index, worker);
      });
    }
    for (std::thread& thread : threads) thread.join();
  };
  return {parallel_for, &workers, workers};
}

}  // namespace gai::runtime
