#include "app/controls.h"

#include "view/layout.h"

namespace farm_game {
namespace {

constexpr float kPanPixelsASecond = 700;
constexpr float kClickSlackPixels = 5;
constexpr int kTopSpeed = 8;

Vec pixel_at(int x, int y) { return {static_cast<float>(x), static_cast<float>(y)}; }

}  // namespace

void Controls::handle(const SDL_Event& event) {
  switch (event.type) {
    case SDL_KEYDOWN:
      held_keys_.insert(event.key.keysym.scancode);
      if (event.key.repeat == 0) press_key(event.key.keysym);
      break;
    case SDL_KEYUP: held_keys_.erase(event.key.keysym.scancode); break;
    case SDL_MOUSEMOTION: move_pointer(pixel_at(event.motion.x, event.motion.y)); break;
    case SDL_MOUSEBUTTONDOWN:
      move_pointer(pixel_at(event.button.x, event.button.y));
      press_button(event.button.button);
      break;
    case SDL_MOUSEBUTTONUP: release_button(event.button.button); break;
    case SDL_MOUSEWHEEL: game_.camera.zoom_at(mouse_, event.wheel.preciseY); break;
    case SDL_WINDOWEVENT:
      if (event.window.event == SDL_WINDOWEVENT_LEAVE) game_.pointer.reset();
      break;
    default: break;
  }
}

void Controls::update(float seconds) {
  const auto held = [&](SDL_Scancode letter, SDL_Scancode arrow) {
    return held_keys_.contains(letter) || held_keys_.contains(arrow) ? 1.0F : 0.0F;
  };
  const Vec pull = {held(SDL_SCANCODE_A, SDL_SCANCODE_LEFT) - held(SDL_SCANCODE_D, SDL_SCANCODE_RIGHT),
                    held(SDL_SCANCODE_W, SDL_SCANCODE_UP) - held(SDL_SCANCODE_S, SDL_SCANCODE_DOWN)};
  game_.camera.drag(pull * (kPanPixelsASecond * seconds));
}

// Digits go by their place on the keyboard, as some layouts have them behind Shift.
void Controls::press_key(const SDL_Keysym& key) {
  if (key.scancode >= SDL_SCANCODE_1 && key.scancode <= SDL_SCANCODE_9) {
    return toggle_tool(key.scancode - SDL_SCANCODE_1);
  }
  if (const int slot = key.sym - SDLK_F1; slot >= 0 && slot < kSlotCount) {
    return (key.mod & KMOD_SHIFT) != 0 ? game_.save(slot) : game_.load(slot);
  }
  switch (key.sym) {
    case SDLK_ESCAPE:
      game_.tool.reset();
      game_.selected = {};
      break;
    case SDLK_DELETE:
    case SDLK_BACKSPACE: game_.remove(); break;
    case SDLK_u: game_.upgrade(); break;
    case SDLK_SPACE: game_.is_paused = !game_.is_paused; break;
    case SDLK_f: game_.speed = game_.speed == kTopSpeed ? 1 : game_.speed * 2; break;
    case SDLK_PLUS:
    case SDLK_EQUALS: game_.camera.zoom_at(game_.camera.window * 0.5F, 2); break;
    case SDLK_MINUS: game_.camera.zoom_at(game_.camera.window * 0.5F, -2); break;
    default: break;
  }
}

void Controls::move_pointer(Vec pixel) {
  if (drag_ == Drag::Undecided && length(pixel - drag_start_) > kClickSlackPixels) {
    drag_ = Drag::Panning;
    mouse_ = drag_start_;
  }
  if (drag_ == Drag::Panning) game_.camera.drag(pixel - mouse_);
  mouse_ = pixel;
  game_.pointer = Layout(game_).covers(pixel) ? std::nullopt : std::optional(pixel);
  if (drag_ == Drag::Placing && game_.pointer && Tile::at(game_.camera.to_farm(pixel)) != latest_placed_) {
    place_under_pointer();
  }
}

void Controls::press_button(int button) {
  if (!game_.pointer) {
    if (button == SDL_BUTTON_LEFT) click_interface();
  } else if (button == SDL_BUTTON_LEFT && game_.tool) {
    drag_ = Drag::Placing;
    place_under_pointer();
  } else {
    drag_ = Drag::Undecided;
    drag_start_ = mouse_;
  }
}

void Controls::release_button(int button) {
  if (drag_ == Drag::Undecided && button == SDL_BUTTON_LEFT) game_.selected = game_.hovered();
  if (drag_ == Drag::Undecided && button == SDL_BUTTON_RIGHT) game_.tool.reset();
  drag_ = Drag::None;
}

void Controls::click_interface() {
  const Layout layout(game_);
  for (int tool = 0; tool < layout.tool_count(); ++tool) {
    if (layout.tool_button(tool).contains(mouse_)) toggle_tool(tool);
  }
  for (int slot = 0; slot < kSlotCount; ++slot) {
    if (layout.save_button(slot).contains(mouse_)) game_.save(slot);
    if (layout.load_button(slot).contains(mouse_)) game_.load(slot);
  }
}

void Controls::toggle_tool(int tool) {
  if (tool >= Layout(game_).tool_count()) return;
  game_.tool = game_.tool == tool ? std::nullopt : std::optional(tool);
}

void Controls::place_under_pointer() {
  latest_placed_ = Tile::at(game_.camera.to_farm(mouse_));
  game_.place(latest_placed_);
}

}  // namespace farm_game
