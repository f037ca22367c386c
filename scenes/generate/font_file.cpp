// TrueType and OpenType files, through stb_truetype, which trusts every offset that it reads. Zeros after the
// file catch all that 16-bit offsets can reach; the longer offsets and the recursion are checked here.
#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "rasterizer/frame/error.h"
#include "rasterizer/frame/limits.h"
#include "scenes/generate/font.h"

#define STB_TRUETYPE_IMPLEMENTATION
#define STBTT_STATIC
// stb goes on safely where these would abort.
#define STBTT_assert(condition) ((void)0)
// It reads one vertex too many where the last contour is a lone control point.
#define STBTT_malloc(size, context) ((void)(context), std::calloc((size) + sizeof(stbtt_vertex), 1))
#define STBTT_free(memory, context) ((void)(context), std::free(memory))
#include <stb_truetype.h>

namespace topleft {
namespace {

// The longest chain, in GPOS, has four 16-bit offsets and then 65,535 records of six bytes.
constexpr std::size_t kPadding = 1 << 20;
constexpr std::uint64_t kLargestFile = 1 << 29;  // stb's offsets are ints
constexpr int kLargestGlyph = 4 * limits::kTextSize;
constexpr int kMostComponents = 256;  // of one glyph, at all depths

void require(bool sound, const char* part) {
  if (!sound) fail("the font is damaged, in its ", part);
}

class FileFont final : public Font {
 public:
  explicit FileFont(std::string bytes) : size_(bytes.size()), bytes_(std::move(bytes)) {
    if (size_ > kLargestFile) fail("the font is larger than the limit of ", kLargestFile >> 20, " MiB");
    bytes_.append(kPadding, '\0');
    data_ = reinterpret_cast<unsigned char*>(bytes_.data());
    const int start = size_ < 16 ? -1 : stbtt_GetFontOffsetForIndex(data_, 0);
    if (start < 0) fail("not a TrueType or OpenType font");
    check_directory(start);
    const std::uint32_t cff = stbtt__find_table(data_, start, "CFF ");
    if (cff != 0) check_cff(cff);
    if (!stbtt_InitFont(&info_, data_, start)) fail("the font has no outlines or no Unicode map");
    if (info_.cff.size != 0) info_.cff = cff_table(cff);  // which stb takes to be 512 MiB long
    check_character_map();
    if (info_.gpos != 0) check_kerning_classes();
    require(u16(info_.hhea + 34) > 0, "metrics");
    int descent = 0;
    stbtt_GetFontVMetrics(&info_, &ascent_, &descent, nullptr);
    if (ascent_ <= descent) fail("the font's lines have no height");
  }

  std::optional<Glyph> glyph(char32_t character, float size) const override {
    const int index = index_of(character);
    if (index == 0) return std::nullopt;
    if (int components = 0; info_.cff.size == 0) check_outline(index, components);
    const float scale = stbtt_ScaleForPixelHeight(&info_, size);
    int left = 0, top = 0, right = 0, bottom = 0, advance = 0;
    stbtt_GetGlyphBitmapBox(&info_, index, scale, scale, &left, &top, &right, &bottom);
    for (const int side : {left, top, right, bottom})
      require(side >= -kLargestGlyph && side <= kLargestGlyph, "outlines");
    stbtt_GetGlyphHMetrics(&info_, index, &advance, nullptr);
    Glyph glyph{.left = left,
                .top = top + static_cast<int>(std::round(static_cast<float>(ascent_) * scale)),
                .width = std::max(right - left, 0),
                .height = std::max(bottom - top, 0),
                .advance = static_cast<float>(advance) * scale};
    glyph.coverage.resize(glyph.width * glyph.height);
    stbtt_MakeGlyphBitmap(&info_, glyph.coverage.data(), glyph.width, glyph.height, glyph.width, scale, scale,
                          index);
    return glyph;
  }

  float kerning(char32_t before, char32_t after, float size) const override {
    const int units = stbtt_GetGlyphKernAdvance(&info_, index_of(before), index_of(after));
    return static_cast<float>(units) * stbtt_ScaleForPixelHeight(&info_, size);
  }

 private:
  // Big-endian, and 0 past the end.
  std::uint64_t u16(std::uint64_t at) const { return at < size_ ? ttUSHORT(data_ + at) : 0; }
  std::uint64_t u32(std::uint64_t at) const { return u16(at) << 16 | u16(at + 2); }

  int index_of(char32_t character) const {
    const int index = stbtt_FindGlyphIndex(&info_, static_cast<int>(character));
    require(index >= 0 && index < info_.numGlyphs, "character map");
    return index;
  }

  void check_directory(std::uint64_t start) const {
    constexpr std::uint64_t kHeader = 12, kEntry = 16;
    const std::uint64_t end = start + kHeader + kEntry * u16(start + 4);
    bool whole = end <= size_;
    for (std::uint64_t entry = start + kHeader; entry < end; entry += kEntry)
      whole = whole && u32(entry + 8) + u32(entry + 12) <= size_;
    if (!whole) fail("the font is cut short");
  }

  void check_character_map() const {
    const std::uint64_t map = static_cast<std::uint32_t>(info_.index_map), format = u16(map);
    const std::uint64_t groups = format == 12 || format == 13 ? u32(map + 12) : 0;
    require(map + 12 * groups < size_, "character map");
  }

  // The tables that give a kerning for each pair of classes.
  void check_kerning_classes() const {
    constexpr std::uint64_t kPairLookup = 2, kByClass = 2, kAdvanceOnly = 4;
    const std::uint64_t list = info_.gpos + u16(info_.gpos + 8);
    std::uint64_t tables = 0;
    for (std::uint64_t i = 0; i < u16(list); ++i) {
      const std::uint64_t lookup = list + u16(list + 2 + 2 * i);
      for (std::uint64_t k = 0; u16(lookup) == kPairLookup && k < u16(lookup + 4); ++k) {
        const std::uint64_t table = lookup + u16(lookup + 6 + 2 * k);
        const bool read = u16(table) == kByClass && u16(table + 4) == kAdvanceOnly;
        require(++tables <= 0xFFFF && (!read || table + 2 * u16(table + 12) * u16(table + 14) <= size_),
                "kerning");
      }
    }
  }

  // A TrueType glyph, and those that it is made of.
  void check_outline(int index, int& components) const {
    require(++components <= kMostComponents && index < info_.numGlyphs && info_.indexToLocFormat < 2,
            "outlines");
    const std::uint64_t offset =
        info_.indexToLocFormat == 0 ? 2 * u16(info_.loca + 2 * index) : u32(info_.loca + 4 * index);
    const std::uint64_t start = info_.glyf + offset;
    require(start <= size_, "outlines");
    const bool empty = stbtt__GetGlyfOffset(&info_, index) < 0;
    if (empty || static_cast<std::int16_t>(u16(start)) >= 0) return;

    constexpr std::uint64_t kWideOffsets = 1, kByOffsets = 2, kScale = 8, kMore = 32, kTwoScales = 64,
                            kMatrix = 128;
    for (std::uint64_t at = start + 10, flags = kMore; (flags & kMore) != 0;) {
      flags = u16(at);
      if ((flags & kByOffsets) == 0)
        fail("the font is damaged, or joins the parts of a glyph by their points");
      check_outline(static_cast<int>(u16(at + 2)), components);
      at += (flags & kWideOffsets ? 8 : 6) + (flags & kScale       ? 2
                                              : flags & kTwoScales ? 4
                                              : flags & kMatrix    ? 8
                                                                   : 0);
    }
  }

  // It runs on into the padding, so that a cursor past the file shows that a read was stopped.
  stbtt__buf cff_table(std::uint32_t start) const {
    return stbtt__new_buf(data_ + start, size_ - start + 16);
  }

  // Visits the lists of PostScript outlines that stbtt_InitFont() will, within the file's bounds.
  void check_cff(std::uint32_t start) const {
    enum Key { kOutlines = 17, kPrivate = 18, kSubroutines = 19, kFontDicts = 0x124, kFontSelect = 0x125 };
    const std::uint64_t length = size_ - start;
    stbtt__buf table = cff_table(start);
    const auto list_at = [&](std::uint64_t offset) {
      require(offset <= length, "outlines");
      stbtt__buf_seek(&table, static_cast<int>(offset));
      const stbtt__buf list = stbtt__cff_get_index(&table);
      require(static_cast<std::uint64_t>(table.cursor) <= length, "outlines");
      return list;
    };
    const auto values = [](stbtt__buf dictionary, Key key) {
      stbtt_uint32 found[2] = {};
      stbtt__dict_get_ints(&dictionary, key, 2, found);
      return std::pair<std::uint64_t, std::uint64_t>(found[0], found[1]);
    };
    list_at(data_[start + 2]);  // names
    const stbtt__buf top = stbtt__cff_index_get(list_at(table.cursor), 0);
    list_at(table.cursor);  // strings
    list_at(table.cursor);  // shared subroutines
    for (const Key key : {kOutlines, kFontDicts}) {
      if (const std::uint64_t offset = values(top, key).first) list_at(offset);
    }
    const auto [size, offset] = values(top, kPrivate);
    require(values(top, kFontSelect).first <= length && offset + size <= length, "outlines");
    const stbtt__buf own = stbtt__buf_range(&table, static_cast<int>(offset), static_cast<int>(size));
    if (const std::uint64_t subroutines = values(own, kSubroutines).first) list_at(offset + subroutines);
  }

  std::uint64_t size_;  // without the padding
  std::string bytes_;
  unsigned char* data_ = nullptr;
  stbtt_fontinfo info_{};
  int ascent_ = 0;
};

}  // namespace

std::unique_ptr<Font> decode_font(std::string bytes) { return std::make_unique<FileFont>(std::move(bytes)); }

}  // namespace topleft
