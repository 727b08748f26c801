// Plays both builds of the farm game with SDL events, draws them into memory, and looks at the world and the
// screen.
#include <filesystem>
#include <thread>

#include <gmock/gmock.h>

#include "app/controls.h"
#include "tests/support/paths.h"
#include "tests/support/process.h"
#include "tests/support/temp_folder.h"
#include "view/layout.h"
#include "view/view.h"

namespace farm_game {
namespace {

using gai::test::run_process;
using testing::HasSubstr;
using testing::Not;

constexpr int kHouse = 0;
constexpr int kField = 4;
constexpr int kCarrot = 6;
constexpr Tile kMeadow = {13, 12};
constexpr Tile kFirstHouse = {10, 10};

std::string farm_folder() { return gai::test::source_dir() + "/examples/farm"; }

class Player : public testing::Test {
 protected:
  explicit Player(bool is_live) : game(open_scripts(is_live), folder.path("saves")) { frame(); }

  std::unique_ptr<Scripts> open_scripts(bool is_live) const {
    std::filesystem::copy(farm_folder(), folder.path());
    return is_live ? live_scripts(folder.path("farm.gai")) : built_scripts();
  }

  void frame() {
    controls.update(kStepSeconds);
    game.update(kStepSeconds);
  }

  // Gives up after five minutes on the farm.
  template <typename Condition>
  bool play_until(const Condition& holds) {
    for (int frames = 0; frames < 6000 && !holds(); ++frames) frame();
    return holds();
  }

  void press(SDL_Keycode key, SDL_Scancode place = SDL_SCANCODE_UNKNOWN, Uint16 modifiers = KMOD_NONE) {
    controls.handle({.key = {.type = SDL_KEYDOWN, .keysym = {place, key, modifiers}}});
    frame();
    controls.handle({.key = {.type = SDL_KEYUP, .keysym = {place, key, modifiers}}});
  }

  void take_tool(int tool) { press(SDLK_1 + tool, static_cast<SDL_Scancode>(SDL_SCANCODE_1 + tool)); }

  void move_mouse(Vec pixel) {
    mouse_ = {static_cast<int>(pixel.x), static_cast<int>(pixel.y)};
    controls.handle({.motion = {.type = SDL_MOUSEMOTION, .x = mouse_.x, .y = mouse_.y}});
  }

  void hover(Tile tile) {
    move_mouse(game.camera.to_window(tile.middle() - Vec{0, 0.3F}));  // above the heads of workers
    frame();
  }

  void button(Uint32 type, Uint8 which = SDL_BUTTON_LEFT) {
    controls.handle({.button = {.type = type, .button = which, .x = mouse_.x, .y = mouse_.y}});
  }

  void click() {
    button(SDL_MOUSEBUTTONDOWN);
    button(SDL_MOUSEBUTTONUP);
    frame();
  }

  void place(int tool, Tile tile) {
    take_tool(tool);
    hover(tile);
    click();
    press(SDLK_ESCAPE);
  }

  std::string screen() {
    draw_game(canvas_, game);
    canvas_.present();
    return canvas_.shown_text();
  }

  // Of what the world has on a tile.
  std::string looks_at(Tile tile) {
    std::string looks;
    for (const gai_cell cell : game.world().cells(module().cell_type("Placed"))) {
      const auto pos = game.world().read<gai_vec2>(cell, module().member("Placed", "pos"));
      if (Tile::at({pos.x, pos.y}) != tile) continue;
      looks += game.world().text(game.world().read<gai_string>(cell, module().member("Placed", "look")));
      looks += ";";
    }
    return looks;
  }

  int coins() {
    return game.world().read<int32_t>(game.world().cell("steward"), module().member("Steward", "coins"));
  }
  const gai::Module& module() const { return game.scripts().first_version(); }

  gai::test::TempFolder folder;
  Game game;
  Controls controls{game};

 private:
  SDL_Point mouse_{};
  Owned<SDL_Surface> picture_{SDL_CreateRGBSurfaceWithFormat(0, 1280, 800, 32, SDL_PIXELFORMAT_RGB888),
                              SDL_FreeSurface};
  Owned<SDL_Renderer> renderer_{SDL_CreateSoftwareRenderer(picture_.get()), SDL_DestroyRenderer};
  Canvas canvas_{*renderer_};
};

class EitherBuild : public testing::WithParamInterface<bool>, public Player {
 protected:
  EitherBuild() : Player(GetParam()) {}
};

INSTANTIATE_TEST_SUITE_P(FarmGame, EitherBuild, testing::Bool(),
                         [](const auto& build) { return build.param ? "Live" : "Shipped"; });

TEST_P(EitherBuild, PreviewsPlacesUpgradesAndRemoves) {
  press(SDLK_SPACE);
  const int purse = coins();
  const uint64_t untouched = game.world().hash();
  take_tool(kCarrot);
  hover(kMeadow);
  EXPECT_THAT(screen(), HasSubstr("needs a field\n"));
  take_tool(kHouse);
  EXPECT_THAT(screen(), HasSubstr("house for 20\n"));
  EXPECT_EQ(game.world().hash(), untouched);

  click();
  EXPECT_EQ(looks_at(kMeadow), "house;");
  EXPECT_THAT(screen(), HasSubstr("taken\n"));
  click();
  EXPECT_EQ(looks_at(kMeadow), "house;");
  EXPECT_EQ(coins(), purse - 20);

  press(SDLK_ESCAPE);
  EXPECT_THAT(screen(), HasSubstr("house, 0% built\n"));
  click();
  hover({1, 1});
  press(SDLK_DELETE);
  EXPECT_EQ(looks_at(kMeadow), "");
  EXPECT_FALSE(game.inspection());

  hover(kFirstHouse);
  press(SDLK_u);
  EXPECT_EQ(game.world().read<int32_t>(game.hovered(), module().member("House", "level")), 3);
  EXPECT_EQ(game.world().time(), 50'000);
}

TEST_P(EitherBuild, ADragLaysARowAndACropGoesThroughItsStages) {
  take_tool(kField);
  hover(kMeadow);
  button(SDL_MOUSEBUTTONDOWN);
  hover({14, 12});
  button(SDL_MOUSEBUTTONUP);
  hover({15, 12});
  EXPECT_EQ(looks_at(kMeadow) + looks_at({14, 12}) + looks_at({15, 12}), "field;field;");

  place(kCarrot, kMeadow);
  EXPECT_EQ(looks_at(kMeadow), "field;carrot;");
  click();
  const gai_cell crop = game.selected;
  EXPECT_THAT(screen(), HasSubstr("carrot, stage 1 of 3\n"));
  ASSERT_TRUE(play_until([&] { return game.scene().thing(crop)->stage == 1; }));
  ASSERT_TRUE(play_until([&] { return game.scene().thing(crop)->is_ripe(); }));
  EXPECT_THAT(screen(), HasSubstr("carrot, ripe\n"));
  EXPECT_TRUE(play_until([&] { return game.scene().thing(crop)->stage == 0; })) << "nobody harvested it";
}

TEST_P(EitherBuild, ShowsASelectedWorkersReasons) {
  const auto harvester = [&] { return std::ranges::find(game.scene().workers, "harvest", &Worker::task); };
  ASSERT_TRUE(play_until([&] { return harvester() != game.scene().workers.end(); }));
  const Worker worker = *harvester();
  press(SDLK_SPACE);
  move_mouse(game.camera.to_window(worker.pos + worker.stance - Vec{0, 0.25F}));
  click();
  ASSERT_EQ(game.selected.id, worker.cell.id);
  const std::string shown = screen();
  for (const char* part : {"energy\n", "chores: ", "↳ harvest\n", "○ go_to_bed\n", "NEAREST OFFERS\n"}) {
    EXPECT_THAT(shown, HasSubstr(part));
  }
  press(SDLK_DELETE);
  EXPECT_FALSE(game.world().exists(worker.cell));
}

TEST_P(EitherBuild, PansAndZoomsAboutThePointer) {
  const Vec pixel = {400, 300};
  const Vec point = game.camera.to_farm(pixel);
  const float zoom = game.camera.zoom;
  move_mouse(pixel);
  controls.handle({.wheel = {.type = SDL_MOUSEWHEEL, .y = 2, .preciseY = 2}});
  EXPECT_GT(game.camera.zoom, zoom);
  EXPECT_LT(length(game.camera.to_window(point) - pixel), 0.1F);

  button(SDL_MOUSEBUTTONDOWN);
  move_mouse({500, 350});
  button(SDL_MOUSEBUTTONUP);
  EXPECT_LT(length(game.camera.to_window(point) - Vec{500, 350}), 0.1F);
  press(SDLK_RIGHT, SDL_SCANCODE_RIGHT);
  EXPECT_LT(game.camera.to_window(point).x, 490);
}

TEST_P(EitherBuild, ALoadedSlotGoesOnAsTheSavedGameDid) {
  const auto hash_after_a_while = [&] {
    for (int frames = 0; frames < 100; ++frames) frame();
    return game.world().hash();
  };
  hash_after_a_while();
  press(SDLK_F2, SDL_SCANCODE_F2, KMOD_LSHIFT);
  const uint64_t unbroken = hash_after_a_while();
  place(kHouse, kMeadow);

  press(SDLK_F1);
  EXPECT_THAT(screen(), HasSubstr("There is no save in slot 1"));
  move_mouse(Layout(game).load_button(1).middle());
  click();
  EXPECT_EQ(looks_at(kMeadow), "");
  EXPECT_EQ(hash_after_a_while(), unbroken);

  place(kHouse, kMeadow);
  folder.write("saves/slot2.save", folder.read("saves/slot2.save").substr(0, 200));
  press(SDLK_F2);
  EXPECT_EQ(looks_at(kMeadow), "house;");
  EXPECT_EQ(std::ranges::count(game.notices(), true, &Notice::is_bad), 1);
}

class LiveEdits : public Player {
 protected:
  LiveEdits() : Player(true) {}

  void edit(const std::string& file, const std::string& from, const std::string& to) {
    std::string text = folder.read(file);
    folder.write("edited", text.replace(text.find(from), from.size(), to));
    std::filesystem::rename(folder.path("edited"), folder.path(file));
  }

  template <typename Condition>
  bool wait_until(const Condition& holds) {
    return play_until([&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      return holds();
    });
  }
};

TEST_F(LiveEdits, ChangeTheRunningGameAndShowTheirErrors) {
  place(kField, kMeadow);
  edit("steward.gai", "Blueprint.house => 20", "Blueprint.house => twenty");
  ASSERT_TRUE(wait_until([&] { return !game.script_error().empty(); }));
  EXPECT_THAT(screen(), HasSubstr("Blueprint.house => twenty"));
  const int32_t iteration = game.world().iteration();
  frame();
  EXPECT_EQ(game.world().iteration(), iteration + 1);

  edit("steward.gai", "twenty", "7");
  ASSERT_TRUE(wait_until([&] { return game.script_error().empty(); }));
  take_tool(kHouse);
  hover({14, 12});
  const std::string shown = screen();
  EXPECT_THAT(shown, HasSubstr("house for 7\n"));
  EXPECT_THAT(shown, Not(HasSubstr("twenty")));
  EXPECT_EQ(looks_at(kMeadow), "field;");
}

TEST_F(LiveEdits, ThatTakeAwayWhatTheGameReadsCanBeUndone) {
  edit("workers.gai", "result task", "result chore");
  ASSERT_TRUE(wait_until([&] { return !game.script_error().empty(); }));
  EXPECT_THAT(screen(), HasSubstr("do not fit the game"));
  edit("workers.gai", "result chore", "result task");
  EXPECT_TRUE(wait_until([&] { return game.script_error().empty(); }));
}

TEST(FarmGame, BothProgramsGiveTheHashOfTheCommand) {
  const gai::test::TempFolder saves;
  const gai::test::ProcessOptions headless = {.environment = {"SDL_VIDEODRIVER=dummy"}};
  const std::string expected =
      gai::test::run_gai({"run", farm_folder() + "/farm.gai", "--steps", "12", "--dt", "0.05", "--hash"})
          .output;
  for (const char* program : {LIVE_GAME, SHIPPED_GAME}) {
    const auto played = run_process({program, "--steps", "12", "--saves", saves.path()}, headless);
    EXPECT_EQ(played.exit_code, 0) << played.errors;
    EXPECT_EQ(played.output, expected.substr(expected.rfind("hash "))) << program;
    EXPECT_EQ(run_process({program, "--steps", "many"}, headless).exit_code, 2);
    EXPECT_EQ(run_process({program, "missing.gai", "--saves", saves.path()}, headless).exit_code, 1);
  }
  EXPECT_THAT(run_process({"readelf", "-d", SHIPPED_GAME}).output,
              testing::AllOf(HasSubstr("SDL2"), Not(HasSubstr("LLVM"))));
}

}  // namespace
}  // namespace farm_game
