// Glyph bitmaps, from a font file or from the built-in font.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace topleft {

// In pixels, from the pen's position at the top of the line.
struct Glyph {
  int left = 0, top = 0, width = 0, height = 0;
  float advance = 0;
  std::vector<std::uint8_t> coverage;  // rows from the top
};

// `size` is the height of a line in pixels.
class Font {
 public:
  virtual ~Font() = default;
  // Nothing if the font lacks the character.
  virtual std::optional<Glyph> glyph(char32_t character, float size) const = 0;
  // What to add to the advance between two characters.
  virtual float kerning(char32_t before, char32_t after, float size) const = 0;
};

// Printable ASCII, drawn on a grid of twelve rows.
std::unique_ptr<Font> built_in_font();
// From the bytes of a TrueType or OpenType file. Throws Error if they are not that; so does glyph(), if it
// meets damage.
std::unique_ptr<Font> decode_font(std::string bytes);

}  // namespace topleft
