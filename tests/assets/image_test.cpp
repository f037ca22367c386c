#include <algorithm>
#include <random>

#include "scenes/assets/texture_file.h"
#include "tests/assets/fixtures.h"

namespace topleft::test {
namespace {

Image decoded(const std::string& bytes) { return decode_texture(bytes).faces[0][0]; }

Bytes png_pixels(const Image& image, PngAlpha alpha) {
  return decoded(encode_png(image.view(), alpha)).bytes;
}

std::shared_ptr<Texture> prepared(Image image, const TextureOptions& options) {
  return prepare_texture({.faces = {{std::move(image)}}}, options);
}

Bytes top_level(const Texture& texture) { return convert(texture.level(0, 0), texture.format()).bytes; }

// Checksums are left at zero.
std::string chunk(const std::string& name, const Bytes& data) {
  return raw(Bytes{0, 0, 0, static_cast<std::uint8_t>(data.size())}) + name + raw(data) + raw(Bytes(4));
}

// Two pixels in one row, in a stored deflate block.
std::string handmade_png(std::uint8_t bits, std::uint8_t type, const Bytes& rows,
                         const std::string& more = "", std::uint8_t interlaced = 0) {
  const auto size = static_cast<std::uint8_t>(rows.size());
  Bytes stream{0x78, 1, 1, size, 0, static_cast<std::uint8_t>(~size), 255};
  stream.insert(stream.end(), rows.begin(), rows.end());
  stream.resize(stream.size() + 4);
  return "\x89PNG\r\n\x1A\n" + chunk("IHDR", {0, 0, 0, 2, 0, 0, 0, 1, bits, type, 0, 0, interlaced}) + more +
         chunk("IDAT", stream) + chunk("IEND", {});
}

std::string tga(std::uint8_t width, const Bytes& bgr) {
  return raw(Bytes{0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, width, 0, 2, 0, 24, 0}) + raw(bgr);
}

std::string bmp(int height, const Bytes& rows) {
  return "BM" + raw<int>({0, 0, 54, 40, 1, height, 0x180001, 0, 0, 0, 0, 0, 0}) + raw(rows);
}

TEST_CASE("grey, palette, 16-bit and interlaced PNGs give the plain one's pixels") {
  const Bytes expected{85, 85, 85, 255, 170, 170, 170, 255};
  CHECK(decoded(handmade_png(8, 2, {0, 85, 85, 85, 170, 170, 170})).bytes == expected);
  CHECK(decoded(handmade_png(8, 0, {0, 85, 170})).bytes == expected);
  CHECK(decoded(handmade_png(2, 0, {0, 0x60})).bytes == expected);
  CHECK(decoded(handmade_png(16, 4, {0, 85, 85, 255, 255, 170, 170, 255, 255})).bytes == expected);
  CHECK(decoded(handmade_png(8, 0, {0, 85, 0, 170}, "", 1)).bytes == expected);
  const std::string palette = chunk("PLTE", {170, 170, 170, 85, 85, 85});
  CHECK(decoded(handmade_png(1, 3, {0, 0x80}, palette)).bytes == expected);
  CHECK(decoded(handmade_png(1, 3, {0, 0x80}, palette + chunk("tRNS", {7}))).bytes[7] == 7);
}

TEST_CASE("a 16-bit PNG keeps its low bytes in a picture, and in a float texture") {
  const Scratch folder;
  const Path path = folder.write("a.png", handmade_png(16, 0, {0, 0, 1, 51, 51}));
  CHECK(load_image(path).color(0, 0).g == 1.0f / 65535);
  CHECK(load_image(path).color(1, 0) == Color{0.2f, 0.2f, 0.2f, 1});
  CHECK(load_texture(path, {.format = Format::r32f})->texel(0, 0, 0, 0).r == 1.0f / 65535);
  CHECK(load_texture(path)->format() == Format::rgba8);
}

TEST_CASE("BMP, TGA and GIF are read from the top row") {
  const Bytes expected{6, 5, 4, 255, 3, 2, 1, 255};
  CHECK(decoded(tga(1, {1, 2, 3, 4, 5, 6})).bytes == expected);
  CHECK(decoded(bmp(2, {1, 2, 3, 0, 4, 5, 6, 0})).bytes == expected);
  CHECK(decoded(bmp(-2, {4, 5, 6, 0, 1, 2, 3, 0})).bytes == expected);
  const Bytes gif{1, 0, 2, 0, 0x80, 0, 0, 6, 5, 4, 3,    2,    1, 0x2C, 0,
                  0, 0, 0, 1, 0,    2, 0, 0, 2, 2, 0x44, 0x0A, 0, 0x3B};
  CHECK(decoded("GIF89a" + raw(gif)).bytes == expected);
}

TEST_CASE("JPEG and HDR are read") {
  // One grey block. Every quantiser is 8; one code means a 7-bit DC value, here 80, and one ends the block.
  const auto table = [](std::uint8_t kind, std::uint8_t symbol) {
    return raw(Bytes{0xFF, 0xC4, 0, 20, kind, 1}) + raw(Bytes(15)) + raw(Bytes{symbol});
  };
  const std::string jpeg = raw(Bytes{0xFF, 0xD8, 0xFF, 0xDB, 0, 67, 0}) + raw(Bytes(64, 8)) +
                           raw(Bytes{0xFF, 0xC0, 0, 11, 8, 0, 1, 0, 2, 1, 1, 0x11, 0}) + table(0, 7) +
                           table(0x10, 0) +
                           raw(Bytes{0xFF, 0xDA, 0, 8, 1, 1, 0, 0, 63, 0, 0x50, 0x7F, 0xFF, 0xD9});
  CHECK(decoded(jpeg).bytes == Bytes{208, 208, 208, 255, 208, 208, 208, 255});
  CHECK_FAILS(decoded(jpeg.substr(0, jpeg.size() - 4)), "cut short");

  const std::string hdr = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n" + raw(Bytes{128, 64, 16, 131});
  CHECK(decoded(hdr).color(0, 0) == Color{4, 2, 0.5f, 1});
  CHECK_FAILS(decoded(hdr.substr(0, hdr.size() - 2)), "cut short");
}

TEST_CASE("a picture that is cut short, too large or of another kind is refused") {
  CHECK_FAILS(decoded(tga(100, Bytes(590))), "cut short");
  CHECK_FAILS(decoded(bmp(100, Bytes(300))), "cut short");
  const std::string png = handmade_png(8, 0, {0, 85, 170});
  for (std::size_t size = 0; size + 12 < png.size(); ++size)
    CHECK_THROWS_AS(decoded(png.substr(0, size)), Error);
  CHECK_FAILS(decoded(bmp(20000, {})), "16384");
  CHECK_FAILS(decoded(png.substr(0, 16) + raw(Bytes{0, 1, 0, 0, 0, 1, 0, 0}) + png.substr(24)),
              "65536x65536");
  CHECK_FAILS(decoded("RIFF1234WEBPVP8 "), "WebP");
  CHECK_FAILS(decoded("version https://git-lfs"), "Git LFS");
  CHECK_FAILS(load_texture(Scratch().write("a.png", "")), "a.png: the file is empty");
}

TEST_CASE("a PNG is opaque, divided by alpha, or raw") {
  const Image image = image_of(3, 1, Format::bgra8, {0, 64, 128, 128, 1, 2, 3, 255, 0, 0, 0, 0});
  CHECK(png_pixels(image, PngAlpha::raw) == Bytes{128, 64, 0, 128, 3, 2, 1, 255, 0, 0, 0, 0});
  CHECK(png_pixels(image, PngAlpha::opaque) == Bytes{128, 64, 0, 255, 3, 2, 1, 255, 0, 0, 0, 255});
  CHECK(png_pixels(image, PngAlpha::premultiplied) == Bytes{255, 128, 0, 128, 3, 2, 1, 255, 0, 0, 0, 0});
  // 188 is half of white in linear light.
  CHECK(png_pixels(image_of(1, 1, Format::rgba8_srgb, {188, 0, 0, 128}), PngAlpha::premultiplied) ==
        Bytes{255, 0, 0, 128});
  CHECK(png_pixels(image_of(1, 1, Format::d16, {0x33, 0x33}), PngAlpha::raw) == Bytes{51, 51, 51, 255});

  Frame frame;
  CHECK(png_alpha(frame) == PngAlpha::opaque);
  frame.passes[0].clear_color = kTransparent;
  frame.passes.push_back({.color_targets = {2}});
  CHECK(png_alpha(frame) == PngAlpha::premultiplied);
}

// stb_image looks at no checksum, so these two follow the PNG specification.
std::uint32_t crc_of(std::string_view bytes) {
  std::uint32_t crc = 0xFFFFFFFF;
  for (const char byte : bytes) {
    crc ^= static_cast<std::uint8_t>(byte);
    for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1) * 0xEDB88320;
  }
  return ~crc;
}

std::uint32_t adler_of_up_filtered(const Image& image) {
  const std::size_t pitch = std::size_t{4} * image.width;
  std::uint32_t low = 1, high = 0;
  const auto add = [&](std::uint8_t byte) {
    low = (low + byte) % 65521;
    high = (high + low) % 65521;
  };
  for (std::size_t i = 0; i < image.bytes.size(); ++i) {
    if (i % pitch == 0) add(2);
    add(image.bytes[i] - (i < pitch ? 0 : image.bytes[i - pitch]));
  }
  return high << 16 | low;
}

std::uint32_t big_endian_at(std::string_view bytes, std::size_t at) {
  std::uint32_t value = 0;
  for (const char byte : bytes.substr(at, 4)) value = value << 8 | static_cast<std::uint8_t>(byte);
  return value;
}

TEST_CASE("a PNG of many bands is whole, and the same on any number of threads") {
  for (const Extent size : {Extent{1, 1}, Extent{333, 401}, Extent{16384, 5}, Extent{3, 16384}}) {
    // Noise that cannot be compressed, and then zeros.
    Image image(size.width, size.height);
    std::generate_n(image.bytes.begin(), image.bytes.size() * 3 / 4,
                    [random = std::mt19937(7)]() mutable { return random() & 255; });
    const std::string png = encode_png(image.view(), PngAlpha::raw, 1);
    // Nor may it matter where the compressor's memory lies.
    std::vector<std::unique_ptr<char[]>> ballast;
    for (int run = 0; run < 100; ++run) {
      ballast.emplace_back(new char[70000]);
      REQUIRE((png == encode_png(image.view(), PngAlpha::raw, 1 + run % 3)));
    }
    CHECK((decoded(png) == image));

    std::string stream;
    for (std::size_t at = 8, length = 0; at < png.size(); at += length + 12) {
      length = big_endian_at(png, at);
      const std::string body = png.substr(at + 4, length + 4);
      CHECK(big_endian_at(png, at + 8 + length) == crc_of(body));
      if (body.starts_with("IDAT")) stream += body.substr(4);
    }
    CHECK(big_endian_at(stream, stream.size() - 4) == adler_of_up_filtered(image));
  }
}

TEST_CASE("DDS and PFM keep float values") {
  const Scratch folder;
  Image depth(1, 2, Format::d32f);
  encode_pixel(depth.format, {0.123456f}, depth.pixel(0, 0));
  encode_pixel(depth.format, {-7e9f}, depth.pixel(0, 1));
  write_picture(folder / "depth.DDS", depth.view());
  CHECK(load_image(folder / "depth.DDS").bytes == depth.bytes);
  write_picture(folder / "depth.pfm", depth.view());
  CHECK(read_file(folder / "depth.pfm") == "Pf\n1 2\n-1.0\n" + raw<float>({-7e9f, 0.123456f}));
  CHECK(load_image(folder / "depth.pfm").bytes == depth.bytes);
  CHECK(decoded("PF\n1 1\n1.0\n" + raw(Bytes{64, 0, 0, 0, 0, 0, 0, 0, 191, 0, 0, 0})).color(0, 0) ==
        Color{2, 0, -0.5f, 1});
  CHECK_FAILS(decoded("Pf\n2 2\n-1\n1234"), "cut short");
  CHECK_FAILS(write_picture(folder / "a.jpg", depth.view()), "cannot write .jpg");
}

TEST_CASE("a colour key clears exact matches, before the mips are made") {
  const Image image = image_of(2, 1, Format::r5g6b5, {0x1F, 0xF8, 0x1E, 0xF8});
  const auto texture = prepared(image, {.color_key = Color{1, 0, 1, 1}});
  CHECK(top_level(*texture) == Bytes{0, 0, 0, 0, 255, 0, 247, 255});
  CHECK(bytes_at(texture->level(0, 1), 0, 0) == Rgba{128, 0, 124, 128});
  CHECK(top_level(*prepared(image, {.color_key = Color{1, 0, 1, 0}}))[3] == 255);
}

TEST_CASE("textures are resized and padded") {
  const Image image = image_of(2, 1, Format::l8, {0, 200});
  CHECK(top_level(*prepared(image, {.resize = Extent{4, 1}})) == Bytes{0, 50, 150, 200});
  CHECK(top_level(*prepared(image, {.resize = Extent{1, 2}})) == Bytes{100, 100});
  CHECK(top_level(*prepared(image, {.pad = Extent{3, 1}})) ==
        Bytes{0, 0, 0, 255, 200, 200, 200, 255, 0, 0, 0, 0});
  CHECK_FAILS(prepared(image, {.pad = Extent{1, 1}}), "cannot pad");
  CHECK_FAILS(prepared(image, {.resize = Extent{0, 1}}), "0x1");
}

TEST_CASE("an sRGB format changes how bytes are read, and other formats convert them") {
  const Image image = image_of(1, 1, Format::rgba8, {188, 255, 0, 128});
  CHECK(top_level(*prepared(image, {.format = Format::bgra8_srgb})) == Bytes{0, 255, 188, 128});
  CHECK(prepared(image, {.srgb = true})->format() == Format::rgba8_srgb);
  CHECK(prepared(image, {.srgb = true, .format = Format::r32f})->texel(0, 0, 0, 0).r ==
        doctest::Approx(0.502886));
  CHECK(top_level(*prepared(image, {.format = Format::a4r4g4b4})) == Bytes{0xF0, 0x8B});
  CHECK(top_level(*prepared(image, {.format = Format::l8})) == Bytes{222});
}

TEST_CASE("six files make a cube") {
  const Scratch folder;
  std::array<Path, 6> paths;
  for (std::uint8_t i = 0; i < 6; ++i)
    paths[i] = folder.write(concat(int{i}, ".png"), png_of(1, 1, {i, 0, 0, 255}));
  CHECK(bytes_at(load_cube(paths)->level(4, 0), 0, 0) == Rgba{4, 0, 0, 255});
  folder.write("3.png", png_of(2, 1, Bytes(8)));
  CHECK_FAILS(load_cube(paths), "3.png: this face is 2x1");
}

}  // namespace
}  // namespace topleft::test
