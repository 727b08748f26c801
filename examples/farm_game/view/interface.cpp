// All that lies over the farm: the bars, the journal, the card and a script's errors.
#include <cstdio>

#include "view/art.h"
#include "view/card.h"
#include "view/layout.h"
#include "view/theme.h"
#include "view/view.h"

namespace farm_game {
namespace {

constexpr const char* kHelp =
    "1–9 build  ·  click select  ·  Del remove  ·  U upgrade  ·  drag or WASD pan  ·  wheel zoom  ·  Space "
    "pause  ·  F speed  ·  "
    "Shift+F1–F3 save  ·  F1–F3 load";

std::string clock_text(const Game& game) {
  const auto seconds = static_cast<long long>(game.scene().seconds);
  char text[48];
  std::snprintf(text, sizeof text, "%lld:%02lld", seconds / 60, seconds % 60);
  return text;
}

void draw_button(Canvas& canvas, Box box, const char* text, bool is_enabled) {
  canvas.box(box, 6, kWell.faded(is_enabled ? 1.6F : 0.5F));
  canvas.text(box.middle(), text,
              {.colour = kInk.faded(is_enabled ? 1 : 0.3F), .size = 12, .align = Align::Centre});
}

void draw_top_bar(Canvas& canvas, const Game& game, const Layout& layout) {
  const Scene& scene = game.scene();
  const float y = layout.top_bar().middle().y;
  const TextStyle figure = {.colour = kInk, .size = 16, .face = Face::Bold};
  canvas.box(layout.top_bar(), 0, kPanel);

  draw_coin({canvas, {26, y}, 20});
  canvas.text({44, y}, std::to_string(scene.coins), figure);
  draw_worker({canvas, {130, y + 13}, 42}, {}, 0);
  const float width = canvas.text({146, y}, std::to_string(scene.workers.size()), figure);
  canvas.text({152 + width, y + 1}, "/ " + std::to_string(scene.beds) + " beds", {.colour = kFaintInk});
  const float clock_width = canvas.text({276, y}, clock_text(game), figure);
  if (game.is_paused || game.speed > 1) {
    canvas.text({284 + clock_width, y + 1}, game.is_paused ? "paused" : "×" + std::to_string(game.speed),
                {.colour = kGold});
  }

  canvas.ellipse({420, y}, {4, 4}, game.script_error().empty() ? kGood : kBad);
  canvas.text({432, y}, game.scripts().description(),
              {.colour = kFaintInk, .max_width = layout.save_button(0).x - 460});

  for (int slot = 0; slot < kSlotCount; ++slot) {
    const Box save = layout.save_button(slot);
    canvas.text(
        {save.x - 7, y}, std::to_string(slot + 1),
        {.colour = game.has_save(slot) ? kGold : kFaintInk, .face = Face::Bold, .align = Align::Right});
    draw_button(canvas, save, "Save", true);
    draw_button(canvas, layout.load_button(slot), "Load", game.has_save(slot));
  }
}

void draw_toolbar(Canvas& canvas, const Game& game, const Layout& layout) {
  canvas.box(layout.toolbar(), 14, kPanel);
  for (int tool = 0; tool < layout.tool_count(); ++tool) {
    const Blueprint& blueprint = game.scene().blueprints[tool];
    const Box box = layout.tool_button(tool);
    const float x = box.middle().x;
    if (game.tool == tool) canvas.box(box.grown(2), 10, kGold);
    canvas.box(box, 8, game.tool == tool ? 0x46543F : 0x2D3833);
    draw_blueprint({canvas, {x, box.y + 33}, 36}, blueprint.look);
    canvas.text({box.x + 5, box.y + 10}, std::to_string(tool + 1),
                {.colour = kFaintInk, .size = 11, .face = Face::Bold});
    canvas.text({x, box.y + 61}, blueprint.look,
                {.colour = kInk, .size = 11, .align = Align::Centre, .max_width = box.width});

    const std::string price = std::to_string(blueprint.price);
    const TextStyle style = {
        .colour = blueprint.price <= game.scene().coins ? kGold : kBad, .size = 11, .face = Face::Bold};
    const float left = x - canvas.width_of(price, style) / 2;
    draw_coin({canvas, {left - 2, box.y + 76}, 10});
    canvas.text({left + 6, box.y + 76}, price, style);
  }
  const Vec window = game.camera.window;
  draw_tag(canvas, {window.x / 2, window.y - 18}, kHelp,
           {.colour = 0xD5DDD3, .size = 11, .align = Align::Centre});
}

void draw_journal(Canvas& canvas, const Game& game, const Layout& layout) {
  float y = layout.toolbar().y - 20;
  for (auto notice = game.notices().rbegin(); notice != game.notices().rend(); ++notice) {
    if (notice->tile) continue;
    const Colour colour =
        (notice->is_bad ? kBad : kInk).faded(std::min(1.0F, Notice::kSeconds - notice->age));
    draw_tag(canvas, {Layout::kMargin + 9, y}, notice->text,
             {.colour = colour, .size = 12, .max_width = 620});
    y -= 25;
  }
}

// Breaks at line ends, and where a line has more than `columns` characters.
std::vector<std::string> wrapped(const std::string& text, size_t columns) {
  std::vector<std::string> lines(1);
  size_t column = 0;
  for (const char byte : text) {
    const bool begins_character = (byte & 0xC0) != 0x80;
    if (byte == '\n' || (begins_character && column == columns)) {
      lines.emplace_back();
      column = 0;
    }
    if (byte == '\n') continue;
    lines.back() += byte == '\t' ? ' ' : byte;
    if (begins_character) ++column;
  }
  while (!lines.empty() && lines.back().empty()) lines.pop_back();
  return lines;
}

void draw_script_error(Canvas& canvas, const Game& game, const Layout& layout) {
  constexpr float kLine = 18;
  constexpr size_t kMostLines = 16;
  const TextStyle code = {.colour = kInk, .face = Face::Mono};
  const float width =
      game.camera.window.x - layout.card().width - (game.inspection() ? 3 : 2) * Layout::kMargin;
  std::vector<std::string> lines =
      wrapped(game.script_error(), static_cast<size_t>((width - 36) / canvas.width_of("m", code)));
  if (lines.size() > kMostLines) {
    lines.resize(kMostLines);
    lines.back() = "…";
  }

  const Box box = {Layout::kMargin, layout.top_bar().bottom() + Layout::kMargin, width,
                   56 + kLine * static_cast<float>(lines.size())};
  canvas.box(box.grown(2), 14, 0xE0503E);
  canvas.box(box, 12, 0x2A1B1A);
  Vec at = {box.x + 18, box.y + 24};
  canvas.text(
      at,
      game.is_halted() ? "The farm waits until this is fixed" : "The old code runs on until this is fixed",
      {.colour = kBad, .size = 15, .face = Face::Bold});
  at.y += 8;
  for (const std::string& line : lines) {
    at.y += kLine;
    canvas.text(at, line, code);
  }
}

}  // namespace

void draw_interface(Canvas& canvas, const Game& game) {
  const Layout layout(game);
  draw_top_bar(canvas, game, layout);
  draw_toolbar(canvas, game, layout);
  draw_journal(canvas, game, layout);
  if (game.inspection()) draw_card(canvas, layout.card(), *game.inspection());
  if (!game.script_error().empty()) draw_script_error(canvas, game, layout);
}

}  // namespace farm_game
