#include "view/card.h"

#include "view/layout.h"
#include "view/theme.h"

namespace farm_game {
namespace {

// Writes lines from the top down, and leaves out those that do not fit.
class Card {
 public:
  Card(Canvas& canvas, Box box) : canvas_(canvas), inner_(box.grown(-16)), y_(box.y + 36) {}

  void title(const std::string& text) {
    canvas_.text({inner_.x, inner_.y + 9}, text,
                 {.colour = kGold, .size = 17, .face = Face::Bold, .max_width = inner_.width});
  }

  void heading(const std::string& text) {
    if (!next_line(Layout::kCardHeading)) return;
    canvas_.box({inner_.x, y_ - 16, inner_.width, 1}, 0, {0xFFFFFF, 0.12F});
    canvas_.text({inner_.x, y_}, text, {.colour = kGold, .size = 11, .face = Face::Bold});
  }

  void property(const Property& property) {
    if (!pair(property.name, kFaintInk, property.value, kInk) || !property.percent) return;
    const Box bar = {inner_.right() - 170, y_ - 4, 124, 8};
    canvas_.box(bar, 4, kWell);
    canvas_.box({bar.x, bar.y, bar.width * *property.percent / 100, bar.height}, 4, kGood);
  }

  void line(const std::string& text, float indent, Colour colour, int size = 13) {
    if (!next_line()) return;
    canvas_.text({inner_.x + indent, y_}, text,
                 {.colour = colour, .size = size, .max_width = inner_.width - indent});
  }

  void option(const Reason& option) {
    line((option.is_favoured ? "● " : "○ ") + option.subject, 0, option.is_favoured ? kGood : kInk);
    y_ -= 3;
    line(option.verdict, 16, kFaintInk, 12);
    y_ += 3;
  }

  void offer(const Reason& offer) {
    pair(offer.subject, kInk, offer.verdict, offer.is_favoured ? kGood : kFaintInk, 12);
  }

 private:
  bool next_line(float height = Layout::kCardLine) {
    y_ += height;
    return y_ < inner_.bottom();
  }

  bool pair(const std::string& left, Colour left_colour, const std::string& right, Colour right_colour,
            int size = 13) {
    if (!next_line()) return false;
    const float taken = canvas_.text({inner_.x, y_}, left,
                                     {.colour = left_colour, .size = size, .max_width = inner_.width * 0.6F});
    canvas_.text({inner_.right(), y_}, right,
                 {.colour = right_colour,
                  .size = size,
                  .align = Align::Right,
                  .max_width = inner_.width - taken - 10});
    return true;
  }

  Canvas& canvas_;
  Box inner_;
  float y_;
};

}  // namespace

void draw_card(Canvas& canvas, Box box, const Inspection& cell) {
  canvas.box(box, 12, kPanel);
  Card card(canvas, box);
  card.title(cell.name);
  for (const Property& property : cell.properties) card.property(property);
  if (cell.options.empty()) return;

  card.heading("DOING");
  if (cell.doing.empty()) card.line("nothing", 0, kFaintInk);
  for (size_t depth = 0; depth < cell.doing.size(); ++depth) {
    card.line((depth > 0 ? "↳ " : "") + cell.doing[depth], depth > 0 ? 14 * static_cast<float>(depth - 1) : 0,
              kInk);
  }
  card.heading("WHY");
  for (const Reason& option : cell.options) card.option(option);
  if (!cell.offers.empty()) card.heading("NEAREST OFFERS");
  for (size_t i = 0; i < std::min(cell.offers.size(), Layout::kOffersShown); ++i) card.offer(cell.offers[i]);
}

}  // namespace farm_game
