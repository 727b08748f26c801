// Runs each edit of state_edits.cpp and brain_edits.cpp through both a reload and a load.
#include "tests/unit/reload/edit.h"

#include "tests/unit/reload/worlds.h"

namespace gai::test {
namespace {

Module edited(const Edit& edit) {
  std::string text = edit.script;
  for (const auto& [part, replacement] : edit.replaces) text = replaced(text, part, replacement);
  return edit.question.empty() ? compiled(text) : compiled(text, {edit.question});
}

template <typename Change>
void expect_refusal(const Edit& edit, World& world, Change change) {
  const std::string before = world.save();
  EXPECT_EQ(change(), GAI_ERROR_MISMATCH);
  EXPECT_EQ(gai_world_error(world.get()), edit.answer);
  EXPECT_EQ(changes_of(world), "");
  EXPECT_EQ(world.save(), before);
}

TEST_P(Edits, ReloadAndLoadAgree) {
  const Edit& edit = GetParam();
  const Module before = compiled(edit.script);
  const Module after = edited(edit);
  World reloaded = stepped(before, 3);
  const std::string save = reloaded.save();

  if (edit.question.empty()) {
    expect_refusal(edit, reloaded, [&] { return gai_world_reload(reloaded.get(), after.get()); });
    advance(reloaded, 3);
    EXPECT_EQ(reloaded.hash(), stepped(before, 6).hash());
    World loaded(after);
    if (gai_world_start(loaded.get()) != GAI_OK) return;
    expect_refusal(edit, loaded, [&] { return gai_world_load(loaded.get(), save.data(), save.size()); });
    return;
  }

  World loaded(after);
  loaded.load(save);
  reloaded.reload(after);
  EXPECT_EQ(loaded.save(), reloaded.save());
  for (World* world : {&reloaded, &loaded}) {
    EXPECT_EQ(changes_of(*world), edit.changes);
    EXPECT_EQ(answer(*world), edit.answer);
    advance(*world, 30);
  }
  EXPECT_EQ(loaded.hash(), reloaded.hash());
}

}  // namespace
}  // namespace gai::test
