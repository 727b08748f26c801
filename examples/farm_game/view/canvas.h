// Smooth shapes and text, in pixels. Shapes gather into one batch of triangles.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include <SDL_render.h>
#include <SDL_ttf.h>

#include "farm/geometry.h"
#include "view/sdl.h"

namespace farm_game {

struct Colour {
  constexpr Colour(uint32_t rgb, float alpha = 1) : rgb(rgb), alpha(alpha) {}  // implicit, for 0xRRGGBB

  constexpr Colour faded(float factor) const { return {rgb, alpha * factor}; }

  uint32_t rgb;
  float alpha;
};

enum class Face { Plain, Bold, Mono };
enum class Align { Left, Centre, Right };

struct TextStyle {
  Colour colour = 0xFFFFFF;
  int size = 13;
  Face face = Face::Plain;
  Align align = Align::Left;
  float max_width = 1e4F;  // Longer text is cut short with an ellipsis.
};

class Canvas {
 public:
  explicit Canvas(SDL_Renderer& renderer);
  Canvas(const Canvas&) = delete;
  Canvas& operator=(const Canvas&) = delete;
  ~Canvas();

  Vec size() const;

  // It must be convex.
  void polygon(std::span<const Vec> corners, Colour colour);
  void box(Box box, float corner_radius, Colour colour);
  void ellipse(Vec middle, Vec radii, Colour colour);
  // With round ends.
  void line(Vec from, Vec to, float width, Colour colour);

  // `at` is halfway up the line. Gives the width.
  float text(Vec at, const std::string& text, const TextStyle& style);
  float width_of(const std::string& text, const TextStyle& style);

  // Ends a frame.
  void present();
  // The texts of the frame that ended, a line each, in no useful order.
  std::string shown_text() const;

 private:
  using Font = std::pair<Face, int>;

  struct Label {
    Owned<SDL_Texture> texture;
    SDL_Point size;
    bool is_in_use = true;
  };

  void add_arc(Vec middle, Vec radii, float from, float sweep);
  void fill_outline(Colour colour);
  void flush();
  TTF_Font& font_for(const TextStyle& style);
  std::string fitted(const std::string& text, const TextStyle& style);
  Label& label_for(const std::string& text, const TextStyle& style);

  SDL_Renderer& renderer_;
  std::vector<Vec> outline_;
  std::vector<SDL_Vertex> vertices_;
  std::vector<int> indices_;
  std::map<Font, Owned<TTF_Font>> fonts_;
  std::map<std::pair<std::string, Font>, Label> labels_;  // kept while each frame shows them
};

}  // namespace farm_game
