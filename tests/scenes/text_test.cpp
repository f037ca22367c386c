// Text: where its ink lands.
#include "scenes/generate/text.h"

#include <random>

#include "tests/scenes/support.h"

namespace topleft::test {
namespace {

constexpr const char* kFontFile = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf";

Image text_picture(const std::string& keys) {
  return picture_of(frame_of(R"({"size": [100, 60], "draws": [{)" + keys + "}]}"));
}

Rect ink(const std::string& keys) {
  const Image picture = text_picture(keys);
  Rect box{picture.width, picture.height, 0, 0};
  for (int y = 0; y < picture.height; ++y) {
    for (int x = 0; x < picture.width; ++x) {
      if (rgba(picture, x, y) == 0x000000FF) continue;
      box = {std::min(box.left, x), std::min(box.top, y), std::max(box.right, x + 1),
             std::max(box.bottom, y + 1)};
    }
  }
  return box;
}

// The built-in H has 4x7 cells of ink, one row down in a box of 6x12.
TEST_CASE("text is aligned in its rectangle") {
  CHECK(ink(R"("text": "H")") == Rect{0, 1, 4, 8});
  CHECK(ink(R"("text": "HH", "rect": [10, 20, 90, 50])") == Rect{10, 21, 20, 28});
  CHECK(ink(R"("text": "HH", "align": "center", "valign": "middle")") == Rect{44, 25, 54, 32});
  CHECK(ink(R"("text": "HH", "align": "right", "valign": "bottom")") == Rect{88, 49, 98, 56});
  CHECK(ink(R"("text": "H", "size": 24)") == Rect{0, 2, 8, 16});
}

TEST_CASE("lines break, wrap and are cut") {
  CHECK(ink(R"("text": "H\r\nH")") == Rect{0, 1, 4, 20});
  CHECK(ink(R"("text": "HH HH H", "rect": [0, 0, 32, 60])") == Rect{0, 1, 28, 20});
  CHECK(ink(R"("text": "HH HH", "rect": [0, 0, 20, 60])") == Rect{0, 1, 10, 20});
  CHECK(ink(R"("text": "HH HH", "rect": [0, 0, 20, 60], "wrap": false)") == Rect{0, 1, 20, 8});
  CHECK(ink(R"("text": "")").empty());
}

TEST_CASE("translucent text blends once where strokes cross") {
  const Image picture = text_picture(R"("text": "+#", "color": [1, 0, 0, 0.2])");
  int inked = 0, wrong = 0;
  for (int i = 0; i < 20 * 12; ++i) {
    const std::uint32_t pixel = rgba(picture, i % 20, i / 20);
    inked += pixel == 0x330000FF;
    wrong += pixel != 0x330000FF && pixel != 0x000000FF;
  }
  CHECK(inked > 20);
  CHECK(wrong == 0);
}

TEST_CASE("a character that the font lacks is named") {
  CHECK(has(error_of(R"({"draws": [{"text": "caf\u00e9"}]})"),
            "draws[0].text: the font lacks the character U+00E9"));
}

TEST_CASE("a font file" * doctest::skip(!std::filesystem::exists(kFontFile))) {
  // DejaVu Sans has an ascent of 1901 units, a descent of 483, and capitals of 1493.
  const std::string font = concat(R"("size": 48, "font": ")", kFontFile, "\", ");
  const Rect capital = ink(font + R"("text": "E")"), accented = ink(font + R"("text": "\u00c9")");
  CHECK(capital.bottom == 38);
  CHECK(std::abs(capital.bottom - capital.top - 30) <= 1);
  CHECK(accented.top < capital.top - 4);

  const Scratch scratch;
  scratch.write("short.ttf", read_file(kFontFile).substr(0, 5000));
  scratch.write("other.ttf", "these bytes are something else");
  CHECK(has(error_of(R"({"draws": [{"text": "E", "font": "short.ttf"}]})", scratch / "s.json"), "cut short"));
  CHECK(has(error_of(R"({"draws": [{"text": "E", "font": "other.ttf"}]})", scratch / "s.json"),
            "not a TrueType"));
}

TEST_CASE("a damaged font is refused or drawn, and never crashes" *
          doctest::skip(!std::filesystem::exists(kFontFile))) {
  const std::string whole = read_file(kFontFile);
  const auto number_at = [&](std::size_t at, int bytes) {
    std::size_t number = 0;
    for (int i = 0; i < bytes; ++i) number = number << 8 | static_cast<std::uint8_t>(whole[at + i]);
    return number;
  };
  std::mt19937 random(2);
  int refused = 0, drawn = 0;
  for (int round = 0; round < 400; ++round) {
    // What matters for Latin letters lies near the start of each table.
    const std::size_t entry = 12 + 16 * (round % number_at(4, 2));
    const std::size_t reach = std::min<std::size_t>(number_at(entry + 12, 4), 32 << random() % 11);
    std::string bytes = whole;
    for (std::size_t i = 0; i <= reach / 16; ++i)
      bytes[number_at(entry + 8, 4) + random() % reach] = static_cast<char>(random());
    try {
      Text("AVTo \xC3\x89\xC3\xA5\xC2\xBD", *decode_font(std::move(bytes)), 20).draw({});
      ++drawn;
    } catch (const Error&) {
      ++refused;
    }
  }
  CHECK(refused > 20);
  CHECK(drawn > 200);
}

}  // namespace
}  // namespace topleft::test
