#include "tests/unit/world/sample_world.h"

namespace gai::runtime {
namespace {

class Queries : public SampleWorld {
 protected:
  // The list that `ask` gets from a service, in host code.
  template <typename T>
  std::vector<T> answer(const std::function<abi::Problem(abi::Context*, abi::List*)>& ask) {
    std::vector<T> elements;
    run([&](abi::Context* context) {
      abi::List list{};
      EXPECT_EQ(ask(context, &list), abi::Problem::None);
      elements = test::elements_of<T>(list);
      return 0;
    });
    return elements;
  }

  std::vector<abi::Ref> cells_at(uint32_t graph, int32_t node) {
    return answer<abi::Ref>([&](abi::Context* context, abi::List* list) {
      return context->services->cells_at(context, graph, node, list);
    });
  }
};

TEST_F(Queries, CellsOfSeveralTypesComeInSpawnOrder) {
  const std::vector cells{world->named_cell(0), spawn(kAnt), spawn(kBee), spawn(kAnt)};
  EXPECT_EQ(answer<abi::Ref>([](abi::Context* context, abi::List* list) {
              return context->services->all_cells(context, kInsects, list);
            }),
            cells);
}

TEST_F(Queries, WithinLeavesOutTheAskerAndFollowsMoves) {
  const abi::Ref asker = spawn(kAnt, {.pos = {10, 0}});
  const abi::Ref bee = spawn(kBee, {.pos = {11, 0}});
  const auto near = [&](abi::Context* context, abi::List* list) {
    const std::array<float, 3> centre{10, 0, 0};
    return context->services->within(context, kInsects, centre.data(), 1, asker, list);
  };
  EXPECT_EQ(answer<abi::Ref>(near), std::vector{bee});
  const std::array<float, 2> far{12, 0};
  world->set_member(bee, Turn::Pos, &far);
  EXPECT_TRUE(answer<abi::Ref>(near).empty());
}

TEST_F(Queries, ATrackedCellIsPlacedAsTheNextIterationStarts) {
  const abi::Ref ant = spawn(kAnt, {.at = 5});
  EXPECT_TRUE(cells_at(0, 5).empty());
  step();
  const int32_t node = 6;
  world->set_member(ant, Turn::At, &node);
  EXPECT_EQ(cells_at(0, 5), std::vector{ant});
  step();
  EXPECT_EQ(cells_at(0, 6), std::vector{ant});
  world->despawn(ant);
  EXPECT_TRUE(cells_at(0, 6).empty());
}

TEST_F(Queries, TheAroundViewAppearsOnceNothingMoves) {
  for (int32_t node = 0; node < 16; ++node) spawn(kAnt, {.at = node});
  std::vector<int32_t> bounds;
  update = [&](const Turn& turn) {
    if (turn.type != kAnt || turn.row != 5) return 0;
    abi::List rows{};
    turn.services().around(turn.context, 0, 5, &rows);
    EXPECT_EQ(test::elements_of<int32_t>(rows), (std::vector{1, 4, 6, 9}));
    const abi::AroundView& view = turn.context->view->arounds[0];
    bounds.push_back(view.bound);
    if (view.bound != 0) {
      const auto* cells = static_cast<const int32_t*>(view.cells);
      EXPECT_EQ(std::vector(cells + view.first[5], cells + view.first[6]), test::elements_of<int32_t>(rows));
    }
    return 0;
  };
  step(3);
  world->despawn(world->cells(kAnt).back());
  step(2);
  EXPECT_EQ(bounds, (std::vector{0, 16, 16, 0, 16}));
}

TEST_F(Queries, TheEarlierSpawnedWinsAClaimOnAnExternGraph) {
  spawn(kAnt);
  EXPECT_EQ(world->add_node(1, 3, nullptr), abi::Problem::None);
  update = [](const Turn& turn) {
    return abi::fault_at(0, turn.services().edit_ref(turn.context, 1, abi::GraphEdit::Claim, turn.self(), 3));
  };
  step();
  EXPECT_EQ(cells_at(1, 3), std::vector{world->named_cell(0)});
}

TEST_F(Queries, TheHostExtendsOnlyAnExternGraph) {
  const auto path = [](abi::Context* context, abi::List* list) {
    return context->services->path(context, 1, 0, 2, list);
  };
  EXPECT_EQ(world->add_node(0, 20, nullptr), abi::Problem::BadGraph);
  for (const int32_t node : {0, 1, 2}) world->add_node(1, node, nullptr);
  EXPECT_EQ(world->add_edge(1, 0, 7, {}, false), abi::Problem::UnknownNode);
  world->add_edge(1, 0, 1, {}, false);
  EXPECT_TRUE(answer<int32_t>(path).empty());
  world->add_edge(1, 1, 2, 5.0F, true);
  EXPECT_EQ(answer<int32_t>(path), (std::vector{0, 1, 2}));
  world->edit_graph(1, abi::GraphEdit::RemoveEdge, 0, 1);
  EXPECT_TRUE(answer<int32_t>(path).empty());
}

}  // namespace
}  // namespace gai::runtime
