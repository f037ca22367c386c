#include "rasterizer/frame/texture.h"

#include <doctest/doctest.h>

#include <cmath>
#include <random>

#include "rasterizer/frame/channels.h"
#include "tests/frame/bytes.h"

namespace topleft::test {
namespace {

Image noise(int width, int height, Format format, std::mt19937& random) {
  Image image(width, height, format);
  // Floats stay finite.
  for (std::uint8_t& byte : image.bytes) byte = random() & (info(format).floating ? 0x3F : 0xFF);
  return image;
}

Bytes level_bytes(const Texture& texture, int level) {
  return convert(texture.level(0, level), texture.format()).bytes;
}

std::vector<std::pair<int, int>> level_sizes(int width, int height, int mips = 0) {
  const auto texture = make_texture(Image(width, height), mips);
  std::vector<std::pair<int, int>> sizes(texture->levels());
  for (int i = 0; i < texture->levels(); ++i)
    sizes[i] = {texture->level(0, i).width, texture->level(0, i).height};
  return sizes;
}

int differing_texels(const Texture& a, const Texture& b) {
  int count = 0;
  for (int level = 0; level < a.levels(); ++level) {
    for (int y = -1; y <= mip_size(a.height(), level); ++y) {
      for (int x = -1; x <= mip_size(a.width(), level); ++x)
        count += a.texel(0, level, x, y) != b.texel(0, level, x, y);
    }
  }
  return count;
}

TEST_CASE("mips halve and round down (toji/web-texture-tool#13, castano/nvidia-texture-tools#156)") {
  using Sizes = std::vector<std::pair<int, int>>;
  CHECK(level_sizes(5, 3) == Sizes{{5, 3}, {2, 1}, {1, 1}});
  CHECK(level_sizes(8, 2) == Sizes{{8, 2}, {4, 1}, {2, 1}, {1, 1}});
  CHECK(level_sizes(8, 2, 2) == Sizes{{8, 2}, {4, 1}});
  CHECK(level_sizes(1, 1, 9) == Sizes{{1, 1}});
}

TEST_CASE("a mip's texel is (a + b + c + d + 2) / 4") {
  const Bytes texels{0, 0, 255, 10, 0, 0, 255, 20, 1, 0, 255, 30, 1, 1, 254, 41};
  CHECK(level_bytes(*make_texture(image_of(2, 2, Format::rgba8, texels)), 1) == Bytes{1, 0, 255, 25});
  CHECK(level_bytes(*make_texture(image_of(2, 2, Format::l8, {0, 0, 1, 1})), 1) == Bytes{1});
  CHECK(level_bytes(*make_texture(image_of(2, 2, Format::r5g6b5, {31, 0, 0, 0, 31, 0, 0, 0})), 1) ==
        Bytes{16, 0});
}

TEST_CASE("odd sizes take the box filter") {
  // Each of the two covers two and a half texels.
  CHECK(level_bytes(*make_texture(image_of(5, 1, Format::l8, {10, 20, 100, 0, 250})), 1) == Bytes{32, 120});
  Image corner(3, 3);
  corner.pixel(2, 2)[1] = 90;
  CHECK(level_bytes(*make_texture(corner), 1) == Bytes{0, 10, 0, 0});
}

TEST_CASE("sRGB mips are made in linear light (microsoft/DirectXTK12#142)") {
  const Bytes checker{0, 0, 0, 0, 255, 255, 255, 255, 255, 255, 255, 255, 0, 0, 0, 0};
  CHECK(level_bytes(*make_texture(image_of(2, 2, Format::rgba8_srgb, checker)), 1) ==
        Bytes{188, 188, 188, 128});
  CHECK(level_bytes(*make_texture(image_of(4, 1, Format::bgra8_srgb, checker)), 1) ==
        Bytes{188, 188, 188, 128, 188, 188, 188, 128});
}

TEST_CASE("the sampler's texels are the nearest to each format's values") {
  std::mt19937 random(1);
  for (const FormatInfo& format : all_formats()) {
    const Image image = noise(132, 4, format.format, random);
    const Image exact = convert(image.view(), Format::rgba32f);
    const auto texture = make_texture(image, 1);
    const TexelKind kind = texture->texels().kind;
    const float step = kind == TexelKind::bytes   ? 1.0f / 255
                       : kind == TexelKind::fixed ? 1.0f / kFixedOne
                                                  : 0;
    float worst = 0;
    for (int i = 0; i < 132 * 4; ++i) {
      const Color a = texture->texel(0, 0, i / 4, i % 4), b = exact.color(i / 4, i % 4);
      worst = std::max(
          {worst, std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b), std::abs(a.a - b.a)});
    }
    CAPTURE(format.name);
    CHECK(texture->format() == format.format);
    CHECK(worst <= step * 0.505f);
  }
}

TEST_CASE("a 2D texture's rim holds its opposite edges") {
  const auto texture = make_texture(image_of(3, 2, Format::l8, {1, 2, 3, 4, 5, 6}));
  const Texels& texels = texture->texels();
  Bytes reds;
  for (int i = 0; i < 5 * 4; ++i) reds.push_back(texels.words()[texels.origins[0] - 6 + i] & 255);
  CHECK(reds == Bytes{6, 4, 5, 6, 4, 3, 1, 2, 3, 1, 6, 4, 5, 6, 4, 3, 1, 2, 3, 1});
}

TEST_CASE("a cube's rim holds the nearest texels of the neighbouring faces") {
  // Each texel holds its own place on a cube whose faces lie at 4.
  const auto place = [](int face, float s, float t, float out) {
    const Color places[] = {{out, -t, -s}, {-out, -t, s}, {s, out, t},
                            {s, -out, -t}, {s, -t, out},  {-s, -t, -out}};
    return places[face];
  };
  TextureDesc desc{.mips = 1};
  for (int face = 0; face < 6; ++face) {
    Image& image = desc.faces.emplace_back().emplace_back(4, 4, Format::rgba32f);
    for (int y = 0; y < 4; ++y) {
      for (int x = 0; x < 4; ++x)
        encode_pixel(image.format, place(face, 2 * x - 3, 2 * y - 3, 4), image.pixel(x, y));
    }
  }
  const Texture cube(std::move(desc));
  for (int face = 0; face < 6; ++face) {
    for (int i = 0; i < 4; ++i) {
      CHECK(cube.texel(face, 0, -1, i) == place(face, -4, 2 * i - 3, 3));
      CHECK(cube.texel(face, 0, 4, i) == place(face, 4, 2 * i - 3, 3));
      CHECK(cube.texel(face, 0, i, -1) == place(face, 2 * i - 3, -4, 3));
      CHECK(cube.texel(face, 0, i, 4) == place(face, 2 * i - 3, 4, 3));
    }
    CHECK(cube.texel(face, 0, 4, -1) == place(face, 10.0f / 3, -10.0f / 3, 10.0f / 3));
  }
}

TEST_CASE("blocks are kept only where a GPU can be given them") {
  CHECK(make_texture(Image(8, 8, Format::bc1), 1)->format() == Format::bc1);
  CHECK(make_texture(Image(8, 8, Format::bc1_srgb))->format() == Format::rgba8_srgb);
  CHECK(make_texture(Image(6, 8, Format::bc3), 1)->format() == Format::rgba8);
  const Texture given({.faces = {{Image(4, 4, Format::bc5), Image(2, 2, Format::bc5)}}});
  CHECK(given.format() == Format::bc5);
  CHECK(given.levels() == 2);
}

TEST_CASE("updates give the texture that the updated image would") {
  std::mt19937 random(2);
  for (const Format format : {Format::rgba8, Format::bgra8_srgb, Format::r5g6b5, Format::rgba16f}) {
    for (const int width : {16, 13}) {
      Image image = noise(width, 12, format, random);
      const auto texture = make_texture(image);
      for (int round = 0; round < 8; ++round) {
        const int x = random() % width, y = random() % 12;
        const Image patch = noise(1 + random() % (width - x), 1 + random() % (12 - y), format, random);
        texture->update(x, y, patch.view());
        convert(patch.view(), crop(image.mutable_view(), {x, y, x + patch.width, y + patch.height}));
        CHECK(differing_texels(*texture, *make_texture(image)) == 0);
      }
    }
  }
}

TEST_CASE("a texture knows what changed since a revision") {
  const auto texture = make_texture(Image(16, 16));
  const Image texel(1, 1);
  texture->update(9, 2, texel.view());
  for (int i = 0; i < 200; ++i) texture->update(3, 4, texel.view());
  CHECK(texture->revision() == 201);
  CHECK(texture->changed_since(201).empty());
  CHECK(texture->changed_since(199) == std::vector<Rect>{{3, 4, 4, 5}});
  CHECK(texture->changed_since(0) == std::vector<Rect>{{3, 2, 10, 5}});
  texture->update(15, 15, texel.view());
  CHECK(texture->changed_since(200) == std::vector<Rect>{{3, 4, 4, 5}, {15, 15, 16, 16}});
}

TEST_CASE("textures that are not valid are refused") {
  CHECK_FAILS(Texture({}), "one face or six");
  CHECK_FAILS(make_texture(Image()), "0x0");
  CHECK_FAILS(make_texture(image_of(2, 2, Format::rgba8, {1, 2, 3})), "needs 16");
  CHECK_FAILS(Texture({.faces = {{Image(4, 4), Image(3, 2)}}}), "must be 2x2");
  CHECK_FAILS(Texture({.faces = {{Image(1, 1), Image(1, 1)}}}), "2 levels");
  CHECK_FAILS(Texture({.faces = std::vector(6, std::vector{Image(2, 1)})}), "square");
  CHECK_FAILS(check_texture_size(Format::rgba32f, 16384, 16384, 1, 1), "limit");
  CHECK_FAILS(make_texture(Image(4, 4))->update(3, 0, Image(2, 1).view()), "does not fit");
  CHECK_FAILS(make_texture(Image(8, 8, Format::bc1), 1)->update(2, 0, Image(4, 4, Format::bc1).view()),
              "blocks");
}

}  // namespace
}  // namespace topleft::test
