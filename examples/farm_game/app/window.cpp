#include "app/window.h"

#include <charconv>
#include <cinttypes>
#include <cstdio>

#include <SDL.h>

#include "app/controls.h"
#include "view/view.h"

namespace farm_game {
namespace {

constexpr const char* kUsage =
    "usage: farm_game [SCRIPT] [--saves FOLDER] [--steps N]\n"
    "  SCRIPT          a script that imports farm.gai, such as a mod\n"
    "  --saves FOLDER  where the slots are kept (default: the user's data folder)\n"
    "  --steps N       play one step a frame, and after N print the world's hash and quit\n";
constexpr Uint64 kShortestFrameMs = 7;  // for displays that do not make the game wait

struct Arguments {
  std::string script;
  std::string saves;
  std::optional<unsigned> steps;
};

std::optional<Arguments> parse_arguments(int argc, char** argv) {
  Arguments arguments;
  for (int i = 1; i < argc; ++i) {
    const std::string_view word = argv[i];
    if (word == "--saves" && i + 1 < argc) {
      arguments.saves = argv[++i];
    } else if (word == "--steps" && i + 1 < argc) {
      const std::string_view number = argv[++i];
      const char* end = number.data() + number.size();
      const auto parsed = std::from_chars(number.data(), end, arguments.steps.emplace());
      if (parsed.ec != std::errc() || parsed.ptr != end) return std::nullopt;
    } else if (!word.starts_with('-') && arguments.script.empty()) {
      arguments.script = word;
    } else {
      return std::nullopt;
    }
  }
  return arguments;
}

std::string user_save_folder() {
  const Owned<char> folder(checked(SDL_GetPrefPath("gai", "farm_game")), [](char* text) { SDL_free(text); });
  return folder.get();
}

// False once the player has closed the window.
bool handle_events(Controls& controls) {
  for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
    if (event.type == SDL_QUIT) return false;
    controls.handle(event);
  }
  return true;
}

void play(Game& game, std::optional<unsigned> steps) {
  const Owned<SDL_Window> window(
      checked(SDL_CreateWindow("GAI farm", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                               static_cast<int>(game.camera.window.x), static_cast<int>(game.camera.window.y),
                               SDL_WINDOW_RESIZABLE)),
      SDL_DestroyWindow);
  SDL_SetWindowMinimumSize(window.get(), 1000, 600);
  const Owned<SDL_Renderer> renderer(checked(SDL_CreateRenderer(window.get(), -1, SDL_RENDERER_PRESENTVSYNC)),
                                     SDL_DestroyRenderer);
  Canvas canvas(*renderer);
  Controls controls(game);

  Uint64 earlier = SDL_GetTicks64();
  for (unsigned frame = 0; frame != steps && handle_events(controls); ++frame) {
    const Uint64 now = SDL_GetTicks64();
    const float seconds = steps ? kStepSeconds : static_cast<float>(now - earlier) / 1000;
    earlier = now;

    game.camera.window = canvas.size();
    controls.update(seconds);
    game.update(seconds);
    draw_game(canvas, game);
    canvas.present();
    if (const Uint64 spent = SDL_GetTicks64() - now; spent < kShortestFrameMs) {
      SDL_Delay(static_cast<Uint32>(kShortestFrameMs - spent));
    }
  }
  if (steps) std::printf("hash %016" PRIx64 "\n", game.world().hash());
}

}  // namespace

int run(int argc, char** argv, OpenScripts open_scripts) {
  const std::optional<Arguments> arguments = parse_arguments(argc, argv);
  if (!arguments) {
    std::fputs(kUsage, stderr);
    return 2;
  }
  int exit_code = 0;
  try {
    Game game(open_scripts(arguments->script),
              arguments->saves.empty() ? user_save_folder() : arguments->saves);
    if (SDL_Init(SDL_INIT_VIDEO) != 0) throw std::runtime_error(SDL_GetError());
    play(game, arguments->steps);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    exit_code = 1;
  }
  SDL_Quit();
  return exit_code;
}

}  // namespace farm_game
