#include "scenes/generate/font.h"

#include <stb_easy_font.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace topleft {
namespace {

class BuiltInFont final : public Font {
 public:
  std::optional<Glyph> glyph(char32_t character, float size) const override {
    if (character < ' ' || character > '~') return std::nullopt;
    char text[] = {static_cast<char>(character), 0};
    const float scale = size / kGrid;
    Glyph glyph{.top = static_cast<int>(std::round(scale)),  // stb's glyphs start at the very top
                .width = static_cast<int>(std::ceil(kGrid * scale)),
                .height = static_cast<int>(std::ceil(kGrid * scale)),
                .advance = static_cast<float>(stb_easy_font_width(text)) * scale};

    // Each pixel gets the share of it that inked cells cover.
    const auto inked = inked_cells(text);
    const auto overlap = [&](int pixel, int cell) {
      return std::max(0.0f,
                      std::min(pixel + 1.0f, (cell + 1) * scale) - std::max(pixel + 0.0f, cell * scale));
    };
    for (int y = 0; y < glyph.height; ++y) {
      for (int x = 0; x < glyph.width; ++x) {
        float area = 0;
        for (int row = static_cast<int>(y / scale); row < kGrid && row * scale < y + 1; ++row) {
          for (int column = static_cast<int>(x / scale); column < kGrid && column * scale < x + 1; ++column) {
            if (inked[row * kGrid + column]) area += overlap(x, column) * overlap(y, row);
          }
        }
        glyph.coverage.push_back(static_cast<std::uint8_t>(std::round(std::min(area, 1.0f) * 255)));
      }
    }
    return glyph;
  }

  float kerning(char32_t /*before*/, char32_t /*after*/, float /*size*/) const override { return 0; }

 private:
  static constexpr int kGrid = 12;

  // stb draws a glyph as overlapping strokes, which would blend twice.
  static std::array<bool, kGrid * kGrid> inked_cells(char* text) {
    struct Corner {
      float x, y, z, color;
    };
    Corner strokes[32][4] = {};
    const int count = stb_easy_font_print(0, 0, text, nullptr, strokes, sizeof strokes);
    std::array<bool, kGrid * kGrid> inked{};
    for (int i = 0; i < count; ++i) {
      const Corner &from = strokes[i][0], &to = strokes[i][2];
      for (int y = static_cast<int>(from.y); y < std::min(static_cast<int>(to.y), kGrid); ++y) {
        for (int x = static_cast<int>(from.x); x < std::min(static_cast<int>(to.x), kGrid); ++x) {
          inked[y * kGrid + x] = true;
        }
      }
    }
    return inked;
  }
};

}  // namespace

std::unique_ptr<Font> built_in_font() { return std::make_unique<BuiltInFont>(); }

}  // namespace topleft
