// The farm through the camera: the ground, then all that stands on it from back to front, then the marks.
#include <algorithm>
#include <functional>
#include <map>

#include "view/art.h"
#include "view/theme.h"
#include "view/view.h"

namespace farm_game {
namespace {

constexpr float kRemarkSeconds = 1.6F;
constexpr Colour kHoverMark = {0xFFFFFF, 0.85F};

class FarmView {
 public:
  FarmView(Canvas& canvas, const Game& game)
      : game_(game),
        scene_(game.scene()),
        pen_{canvas, game.camera.to_window({}), game.camera.zoom},
        reach_(game.camera.view().grown(2)),
        // A float that grows for days would make the animations jerk.
        time_(static_cast<float>(std::fmod(scene_.seconds, 3600)) + game.blend() * kStepSeconds) {}

  void draw() const {
    draw_land(pen_, scene_.size, game_.camera.view());
    draw_fields();
    draw_links();
    mark_worker(game_.hovered(), kHoverMark);
    mark_worker(game_.selected, kGold);
    draw_standing();
    mark_thing(game_.hovered(), kHoverMark);
    mark_thing(game_.selected, kGold);
    if (game_.preview()) draw_preview(*game_.preview());
    draw_name(game_.selected, kGold);
    if (game_.hovered().id != game_.selected.id) draw_name(game_.hovered(), kInk);
    draw_remarks();
  }

 private:
  std::optional<Vec> place_of(gai_cell cell) const {
    if (const Worker* worker = scene_.worker(cell)) return worker->shown_at(game_.blend());
    if (const Thing* thing = scene_.thing(cell)) return thing->pos;
    return std::nullopt;
  }

  void draw_fields() const {
    for (const Thing& thing : scene_.things) {
      if (thing.is_field() && reach_.contains(thing.pos)) draw_field(pen_.at(thing.pos), false);
    }
    for (const Thing& thing : scene_.things) {
      if (thing.is_thirsty && reach_.contains(thing.pos)) draw_field(pen_.at(thing.pos), true);
    }
  }

  void draw_standing() const {
    std::multimap<float, std::function<void()>> pictures;  // by how near the front they are
    for (const Thing& thing : scene_.things) {
      if (thing.is_field() || !reach_.contains(thing.pos)) continue;
      pictures.emplace(thing.pos.y + 0.3F, [this, &thing] {
        (thing.stages > 0 ? draw_crop : draw_building)(pen_.at(thing.pos), thing, time_);
      });
    }
    for (const Worker& worker : scene_.workers) {
      const Vec feet = worker.shown_at(game_.blend());
      if (!reach_.contains(feet)) continue;
      pictures.emplace(feet.y, [this, &worker, feet] { draw_worker(pen_.at(feet, 1.1F), worker, time_); });
    }
    for (const auto& picture : pictures) picture.second();
  }

  // Dotted lines from what is selected to the cells that it refers to, such as a worker's home.
  void draw_links() const {
    const std::optional<Vec> from = place_of(game_.selected);
    if (!from || !game_.inspection()) return;
    for (const gai_cell link : game_.inspection()->links) {
      const std::optional<Vec> to = place_of(link);
      if (!to || !(length(*from - *to) < 500)) continue;
      const float dots = length(*from - *to) * 5;
      for (int dot = 0; static_cast<float>(dot) < dots; ++dot) {
        pen_.disc(*to + (*from - *to) * (static_cast<float>(dot) / dots), 0.028F, {0xFFFBEA, 0.8F});
      }
    }
  }

  void draw_corners(Vec middle, Colour colour) const {
    for (const Vec corner : {Vec{-0.5F, -0.5F}, Vec{0.5F, -0.5F}, Vec{0.5F, 0.5F}, Vec{-0.5F, 0.5F}}) {
      pen_.line(middle + corner, middle + Vec{corner.x * 0.5F, corner.y}, 0.055F, colour);
      pen_.line(middle + corner, middle + Vec{corner.x, corner.y * 0.5F}, 0.055F, colour);
    }
  }

  void mark_thing(gai_cell cell, Colour colour) const {
    if (const Thing* thing = scene_.thing(cell)) draw_corners(thing->pos, colour);
  }

  void mark_worker(gai_cell cell, Colour colour) const {
    if (const Worker* worker = scene_.worker(cell))
      pen_.ellipse(worker->shown_at(game_.blend()), {0.3F, 0.13F}, colour);
  }

  void draw_name(gai_cell cell, Colour colour) const {
    if (const Worker* worker = scene_.worker(cell)) {
      tag(worker->shown_at(game_.blend()) - Vec{0, 0.7F}, -14, worker->task.empty() ? "idle" : worker->task,
          colour);
    } else if (const Thing* thing = scene_.thing(cell)) {
      tag(thing->pos + Vec{0, 0.5F}, 16, caption(*thing), colour);
    }
  }

  static std::string caption(const Thing& thing) {
    if (thing.progress < 100)
      return thing.look + ", " + std::to_string(static_cast<int>(thing.progress)) + "% built";
    if (thing.stages == 0) return thing.look;
    if (thing.is_ripe()) return thing.look + ", ripe";
    return thing.look + ", stage " + std::to_string(thing.stage + 1) + " of " + std::to_string(thing.stages);
  }

  void draw_preview(const Preview& preview) const {
    if (!game_.tool || *game_.tool >= std::ssize(scene_.blueprints)) return;
    const Blueprint& blueprint = scene_.blueprints[*game_.tool];
    const bool is_valid = preview.objection.empty();
    Pen ghost = pen_.at(preview.tile.middle());
    ghost.box({-0.5F, -0.5F, 1, 1}, is_valid ? Colour{0xD8FFC8, 0.55F} : Colour{0xF0402E, 0.55F}, 0.06F);
    ghost.alpha = is_valid ? 0.75F : 0.3F;
    draw_blueprint(ghost, blueprint.look);
    draw_corners(preview.tile.middle(), is_valid ? 0xFFFFFF : 0xE0301E);
    tag(preview.tile.middle() + Vec{0, 0.5F}, 16,
        is_valid ? blueprint.look + " for " + std::to_string(blueprint.price) : preview.objection,
        is_valid ? kGood : kBad);
  }

  void draw_remarks() const {
    for (const Notice& notice : game_.notices()) {
      if (!notice.tile || notice.age > kRemarkSeconds) continue;
      tag(notice.tile->middle() - Vec{0, 0.5F}, -24 * notice.age, notice.text,
          kBad.faded(std::min(1.0F, 2 * (kRemarkSeconds - notice.age))));
    }
  }

  void tag(Vec point, float pixels_below, const std::string& text, Colour colour) const {
    if (!reach_.contains(point)) return;
    draw_tag(pen_.canvas, pen_.pixel(point) + Vec{0, pixels_below}, text,
             {.colour = colour, .size = 12, .align = Align::Centre});
  }

  const Game& game_;
  const Scene& scene_;
  Pen pen_;
  Box reach_;  // What stands outside it cannot show in the window.
  float time_;
};

}  // namespace

void draw_farm(Canvas& canvas, const Game& game) { FarmView(canvas, game).draw(); }

}  // namespace farm_game
