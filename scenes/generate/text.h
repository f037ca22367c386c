// Text as a draw of glyph quads, which every back end draws alike.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "rasterizer/frame/frame.h"
#include "scenes/generate/font.h"

namespace topleft {

enum class Align : std::uint8_t { start, center, end };

struct TextLayout {
  Rect rect;  // the text is aligned in it, and cut to it
  Align horizontal = Align::start, vertical = Align::start;
  bool wrap = true;  // breaks long lines at spaces
  Color color = kWhite;
};

// A string with a texture of its glyphs.
class Text {
 public:
  // `size` is the height of a line in pixels. Throws Error if the font lacks a character.
  Text(std::string_view utf8, const Font& font, float size);

  // Pre-transformed and blended, without depth. Glyphs lie on whole pixels.
  Draw draw(const TextLayout& layout) const;
  // The memory that it and its draw take.
  std::uint64_t bytes() const;

 private:
  struct Character {
    char32_t code = 0;
    Rect box;  // from the pen's position
    int atlas_x = 0, atlas_y = 0;
    float advance = 0;
  };
  struct Line {
    std::size_t begin = 0, end = 0;
    float width = 0;
  };

  std::vector<Line> break_lines(float width) const;

  std::vector<Character> characters_;
  std::shared_ptr<const Texture> atlas_;
  float size_;
};

}  // namespace topleft
