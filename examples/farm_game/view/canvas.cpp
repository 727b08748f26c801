#include "view/canvas.h"

#include <algorithm>
#include <array>
#include <numbers>

namespace farm_game {
namespace {

constexpr float kHalfTurn = std::numbers::pi_v<float>;
constexpr std::array kFontFiles = {"DejaVuSans.ttf", "DejaVuSans-Bold.ttf", "DejaVuSansMono.ttf"};
constexpr size_t kLongestText = 240;  // in bytes: more than any window has room for

SDL_Color to_sdl(Colour colour) {
  return {static_cast<Uint8>(colour.rgb >> 16), static_cast<Uint8>(colour.rgb >> 8),
          static_cast<Uint8>(colour.rgb), static_cast<Uint8>(std::clamp(colour.alpha, 0.0F, 1.0F) * 255)};
}

// On the left, as the window shows it.
Vec side_normal(Vec from, Vec to) {
  const Vec along = (to - from) * (1 / std::max(length(to - from), 1e-6F));
  return {along.y, -along.x};
}

bool is_clockwise(std::span<const Vec> corners) {
  float area = 0;
  for (size_t i = 2; i < corners.size(); ++i) {
    const Vec a = corners[i - 1] - corners[0];
    const Vec b = corners[i] - corners[0];
    area += a.x * b.y - a.y * b.x;
  }
  return area > 0;
}

// Cuts UTF-8 to at most `size` bytes, between two characters.
void cut(std::string& text, size_t size) {
  while (size > 0 && size < text.size() && (text[size] & 0xC0) == 0x80) --size;
  text.resize(std::min(size, text.size()));
}

}  // namespace

Canvas::Canvas(SDL_Renderer& renderer) : renderer_(renderer) {
  if (TTF_Init() != 0) throw std::runtime_error(SDL_GetError());
  SDL_SetRenderDrawBlendMode(&renderer, SDL_BLENDMODE_BLEND);
}

Canvas::~Canvas() {
  fonts_.clear();
  TTF_Quit();
}

Vec Canvas::size() const {
  SDL_Point size{};
  SDL_GetRendererOutputSize(&renderer_, &size.x, &size.y);
  return {static_cast<float>(size.x), static_cast<float>(size.y)};
}

void Canvas::polygon(std::span<const Vec> corners, Colour colour) {
  outline_.assign(corners.begin(), corners.end());
  if (!is_clockwise(outline_)) std::ranges::reverse(outline_);
  fill_outline(colour);
}

void Canvas::box(Box box, float corner_radius, Colour colour) {
  if (box.width <= 0 || box.height <= 0) return;
  const float radius = std::min({corner_radius, box.width / 2, box.height / 2});
  const Box inner = box.grown(-radius);
  const std::array<Vec, 4> corners = {{{inner.right(), inner.bottom()},
                                       {inner.x, inner.bottom()},
                                       {inner.x, inner.y},
                                       {inner.right(), inner.y}}};
  float angle = 0;
  for (const Vec corner : corners) {
    add_arc(corner, {radius, radius}, angle, kHalfTurn / 2);
    angle += kHalfTurn / 2;
  }
  fill_outline(colour);
}

void Canvas::ellipse(Vec middle, Vec radii, Colour colour) {
  add_arc(middle, radii, 0, 2 * kHalfTurn);
  fill_outline(colour);
}

void Canvas::line(Vec from, Vec to, float width, Colour colour) {
  const float angle = std::atan2(to.y - from.y, to.x - from.x);
  const Vec radii = {width / 2, width / 2};
  add_arc(to, radii, angle - kHalfTurn / 2, kHalfTurn);
  add_arc(from, radii, angle + kHalfTurn / 2, kHalfTurn);
  fill_outline(colour);
}

void Canvas::add_arc(Vec middle, Vec radii, float from, float sweep) {
  const int pieces = 1 + static_cast<int>(sweep * std::sqrt(std::max(radii.x, radii.y)));
  for (int i = 0; i <= pieces; ++i) {
    const float angle = from + sweep * static_cast<float>(i) / static_cast<float>(pieces);
    outline_.push_back(middle + Vec{radii.x * std::cos(angle), radii.y * std::sin(angle)});
  }
}

// A fan of triangles, in a rim one pixel wide that fades out. The rim is what smooths the edge.
void Canvas::fill_outline(Colour colour) {
  const auto coincide = [](Vec a, Vec b) { return length(a - b) < 0.01F; };
  outline_.erase(std::unique(outline_.begin(), outline_.end(), coincide), outline_.end());
  if (outline_.size() > 1 && coincide(outline_.front(), outline_.back())) outline_.pop_back();

  const int count = outline_.size() < 3 ? 0 : static_cast<int>(outline_.size());
  const int first = static_cast<int>(vertices_.size());
  for (int i = 0; i < count; ++i) {
    const int after = (i + 1) % count;
    const Vec corner = outline_[i];
    const Vec bisector =
        side_normal(outline_[(i + count - 1) % count], corner) + side_normal(corner, outline_[after]);
    const Vec half_pixel = bisector * (1 / std::max(bisector.x * bisector.x + bisector.y * bisector.y, 0.5F));
    vertices_.push_back({{corner.x - half_pixel.x, corner.y - half_pixel.y}, to_sdl(colour), {}});
    vertices_.push_back({{corner.x + half_pixel.x, corner.y + half_pixel.y}, to_sdl(colour.faded(0)), {}});

    const int here = first + 2 * i;
    const int next = first + 2 * after;
    indices_.insert(indices_.end(), {here, here + 1, next + 1, here, next + 1, next});
    if (i > 0 && after > 0) indices_.insert(indices_.end(), {first, here, next});
  }
  outline_.clear();
}

void Canvas::flush() {
  if (indices_.empty()) return;
  SDL_RenderGeometry(&renderer_, nullptr, vertices_.data(), static_cast<int>(vertices_.size()),
                     indices_.data(), static_cast<int>(indices_.size()));
  vertices_.clear();
  indices_.clear();
}

TTF_Font& Canvas::font_for(const TextStyle& style) {
  const Font font = {style.face, style.size};
  if (!fonts_.contains(font)) {
    const std::string path = std::string(FARM_FONTS "/") + kFontFiles.at(static_cast<size_t>(style.face));
    fonts_.emplace(font, Owned<TTF_Font>(checked(TTF_OpenFont(path.c_str(), style.size)), TTF_CloseFont));
    TTF_SetFontHinting(fonts_.at(font).get(), TTF_HINTING_LIGHT);
  }
  return *fonts_.at(font);
}

float Canvas::width_of(const std::string& text, const TextStyle& style) {
  int width = 0;
  TTF_SizeUTF8(&font_for(style), text.c_str(), &width, nullptr);
  return static_cast<float>(width);
}

std::string Canvas::fitted(const std::string& text, const TextStyle& style) {
  std::string part = text;
  cut(part, kLongestText);
  if (width_of(part, style) <= style.max_width) return part;
  while (!part.empty() && width_of(part + "…", style) > style.max_width) cut(part, part.size() - 1);
  return part + "…";
}

Canvas::Label& Canvas::label_for(const std::string& text, const TextStyle& style) {
  const std::pair<std::string, Font> key = {text, {style.face, style.size}};
  if (const auto found = labels_.find(key); found != labels_.end()) return found->second;
  const Owned<SDL_Surface> picture(
      checked(TTF_RenderUTF8_Blended(&font_for(style), text.c_str(), to_sdl(0xFFFFFF))), SDL_FreeSurface);
  Owned<SDL_Texture> texture(checked(SDL_CreateTextureFromSurface(&renderer_, picture.get())),
                             SDL_DestroyTexture);
  return labels_.emplace(key, Label{std::move(texture), {picture->w, picture->h}}).first->second;
}

float Canvas::text(Vec at, const std::string& text, const TextStyle& style) {
  const std::string shown = fitted(text, style);
  if (width_of(shown, style) == 0) return 0;
  Label& label = label_for(shown, style);
  label.is_in_use = true;

  const int shift = style.align == Align::Left ? 0 : label.size.x / (style.align == Align::Centre ? 2 : 1);
  const SDL_Rect place = {static_cast<int>(at.x) - shift, static_cast<int>(at.y) - label.size.y / 2,
                          label.size.x, label.size.y};
  const SDL_Color colour = to_sdl(style.colour);
  flush();
  SDL_SetTextureColorMod(label.texture.get(), colour.r, colour.g, colour.b);
  SDL_SetTextureAlphaMod(label.texture.get(), colour.a);
  SDL_RenderCopy(&renderer_, label.texture.get(), nullptr, &place);
  return static_cast<float>(label.size.x);
}

void Canvas::present() {
  flush();
  SDL_RenderPresent(&renderer_);
  std::erase_if(labels_, [](const auto& entry) { return !entry.second.is_in_use; });
  for (auto& [key, label] : labels_) label.is_in_use = false;
}

std::string Canvas::shown_text() const {
  std::string lines;
  for (const auto& [key, label] : labels_) lines += key.first + "\n";
  return lines;
}

}  // namespace farm_game
