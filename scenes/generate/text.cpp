#include "scenes/generate/text.h"

#include <rapidjson/encodings.h>
#include <rapidjson/memorystream.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <map>

#include "rasterizer/frame/error.h"
#include "rasterizer/frame/float_mode.h"
#include "rasterizer/frame/limits.h"

namespace topleft {
namespace {

// Without carriage returns, and with tabs as four spaces.
std::u32string decode(std::string_view utf8) {
  std::u32string codes;
  for (rapidjson::MemoryStream stream(utf8.data(), utf8.size()); stream.Tell() < utf8.size();) {
    unsigned code = 0;
    if (!rapidjson::UTF8<>::Decode(stream, &code)) fail("the text is not UTF-8");
    if (code == '\t') {
      codes.append(4, ' ');
    } else if (code != '\r') {
      codes.push_back(code);
    }
  }
  return codes;
}

struct PackedGlyph {
  Glyph glyph;
  int x = 0, y = 0;
};

// Puts the glyphs on shelves, and returns them as white texels with their coverage in alpha.
Image pack(std::map<char32_t, PackedGlyph>& glyphs) {
  double area = 0;
  int width = 1;
  for (const auto& [code, packed] : glyphs) {
    area += packed.glyph.width * packed.glyph.height;
    width = std::max(width, packed.glyph.width);
  }
  width = std::max(width, static_cast<int>(std::sqrt(area)));

  int x = 0, y = 0, height = 1;
  for (auto& [code, packed] : glyphs) {
    if (x + packed.glyph.width > width) {
      x = 0;
      y = height;
    }
    packed.x = x;
    packed.y = y;
    x += packed.glyph.width;
    height = std::max(height, y + packed.glyph.height);
  }

  Image atlas(width, height);
  for (const auto& [code, packed] : glyphs) {
    const Glyph& glyph = packed.glyph;
    for (int i = 0; i < glyph.width * glyph.height; ++i) {
      std::uint8_t* const texel = atlas.pixel(packed.x + i % glyph.width, packed.y + i / glyph.width);
      std::fill_n(texel, 3, std::uint8_t{255});
      texel[3] = glyph.coverage[i];
    }
  }
  return atlas;
}

float aligned(int start, int end, float size, Align align) {
  return static_cast<float>(start) + (static_cast<float>(end - start) - size) * static_cast<float>(align) / 2;
}

}  // namespace

Text::Text(std::string_view utf8, const Font& font, float size) : size_(size) {
  const StandardFloatMode mode;
  if (!(size >= 1 && size <= limits::kTextSize)) fail("the size of text runs from 1 to ", limits::kTextSize);
  if (utf8.size() > limits::kTextBytes)
    fail("the text is longer than the limit of ", limits::kTextBytes, " bytes");
  const std::u32string codes = decode(utf8);

  std::map<char32_t, PackedGlyph> glyphs{{'\n', {}}};
  std::size_t texels = 0;
  for (const char32_t code : codes) {
    if (glyphs.contains(code)) continue;
    auto glyph = font.glyph(code, size);
    if (!glyph) {
      char name[16];
      std::snprintf(name, sizeof name, "U+%04X", static_cast<unsigned>(code));
      fail("the font lacks the character ", name, "; name a font file that has it");
    }
    if ((texels += glyph->coverage.size()) > std::size_t{limits::kImageSide} * limits::kImageSide / 2)
      fail("the text has too many different characters for its size");
    glyphs[code].glyph = std::move(*glyph);
  }
  atlas_ = make_texture(pack(glyphs), 1);

  for (std::size_t i = 0; i < codes.size(); ++i) {
    const auto& [glyph, x, y] = glyphs[codes[i]];
    const float kerning = i + 1 < codes.size() ? font.kerning(codes[i], codes[i + 1], size) : 0;
    characters_.push_back({codes[i],
                           {glyph.left, glyph.top, glyph.left + glyph.width, glyph.top + glyph.height},
                           x,
                           y,
                           glyph.advance + kerning});
  }
}

std::uint64_t Text::bytes() const {
  constexpr std::size_t kQuadBytes = 6 * (sizeof(Vec4) + sizeof(Vec2));
  return std::uint64_t{4} * atlas_->width() * atlas_->height() +
         characters_.size() * (sizeof(Character) + kQuadBytes);
}

std::vector<Text::Line> Text::break_lines(float width) const {
  std::vector<Line> lines;
  Line line, before_space;
  while (line.end < characters_.size()) {
    const Character& next = characters_[line.end];
    if (next.code == ' ') before_space = line;
    const bool too_long = line.width + next.advance > width && before_space.end > line.begin;
    if (next.code == '\n' || too_long) {
      lines.push_back(next.code == '\n' ? line : before_space);
      line = {lines.back().end + 1, lines.back().end + 1, 0};
    } else {
      line.width += next.advance;
      ++line.end;
    }
  }
  lines.push_back(line);
  return lines;
}

Draw Text::draw(const TextLayout& layout) const {
  const StandardFloatMode mode;
  const Rect& rect = layout.rect;
  const std::vector<Line> lines =
      break_lines(layout.wrap ? static_cast<float>(rect.right - rect.left) : INFINITY);

  std::vector<Vec4> positions;
  std::vector<Vec2> uvs;
  const auto add_quad = [&](const Character& character, float pen_x, float pen_y) {
    const Rect& box = character.box;
    for (const int corner : {0, 1, 2, 1, 3, 2}) {
      const int x = corner & 1 ? box.right - box.left : 0, y = corner & 2 ? box.bottom - box.top : 0;
      positions.push_back({std::floor(pen_x + 0.5f) + static_cast<float>(box.left + x),
                           std::floor(pen_y + 0.5f) + static_cast<float>(box.top + y), 0, 1});
      uvs.push_back({static_cast<float>(character.atlas_x + x) / static_cast<float>(atlas_->width()),
                     static_cast<float>(character.atlas_y + y) / static_cast<float>(atlas_->height())});
    }
  };
  float pen_y = aligned(rect.top, rect.bottom, size_ * static_cast<float>(lines.size()), layout.vertical);
  for (const Line& line : lines) {
    float pen_x = aligned(rect.left, rect.right, line.width, layout.horizontal);
    for (std::size_t i = line.begin; i < line.end; ++i) {
      if (characters_[i].code != ' ') add_quad(characters_[i], pen_x, pen_y);
      pen_x += characters_[i].advance;
    }
    pen_y += size_;
  }

  Draw draw;
  draw.mesh = make_mesh({.elements = {element("POSITION", positions), element("TEXCOORD", uvs)}});
  draw.pretransformed = true;
  draw.raster.scissor = rect;
  draw.depth = kNoDepth;
  draw.blend = {.color = kAlphaBlend.color, .alpha = {{BlendFactor::one, BlendFactor::inv_src_alpha}}};
  draw.tint = layout.color;
  draw.stages = {{.source = {atlas_}, .sampler = kPointSampler}};
  return draw;
}

}  // namespace topleft
