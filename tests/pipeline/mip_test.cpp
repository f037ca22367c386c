// Level of detail, mip filters and anisotropy.
#include <algorithm>
#include <cmath>

#include "rasterizer/frame/names.h"
#include "tests/support/drawing.h"

namespace topleft::test {
namespace {

// Direct3D puts no bound on the approximation of LOD. NVIDIA's is within this of the ideal.
constexpr double kLodError = 0.2;

// Seven levels, from 64 texels a side; level k is red 40k.
std::vector<Image> numbered_levels() {
  std::vector<Image> levels;
  for (int side = 64, red = 0; side > 0; side /= 2, red += 40) {
    levels.push_back(image_of(side, side, std::vector<Rgba>(side * side, {red})));
  }
  return levels;
}

TextureSource numbered_mips() { return {std::make_shared<Texture>(TextureDesc{{numbered_levels()}})}; }

// With `across` and `down` as the texels that a step of one pixel spans.
Draw stretched(const TextureSource& source, const Sampler& sampler, Vec2 across, Vec2 down,
               Vec2 origin = {}) {
  const auto uv = [&](float x, float y) {
    return Vec2{(origin.x + x * across.x + y * down.x) / 64, (origin.y + x * across.y + y * down.y) / 64};
  };
  Draw draw = on_screen({.positions = corners(0, 0, 8, 8), .uvs = {uv(0, 0), uv(8, 0), uv(0, 8), uv(8, 8)}},
                        Topology::triangle_strip);
  draw.stages = {{.source = source, .sampler = sampler}};
  return draw;
}

double lod_of(const Sampler& sampler, Vec2 across, Vec2 down) {
  return color_of(stretched(numbered_mips(), sampler, across, down)).r / 40.0;
}

double lod_at(const Sampler& sampler, float texels) { return lod_of(sampler, {texels, 0}, {0, texels}); }

doctest::Approx near_lod(double lod) { return doctest::Approx(lod).scale(1e6).epsilon(kLodError / 1e6); }

TEST_CASE("LOD is log2 of the longer derivative, within the levels") {
  for (const float texels : {0.1f, 1.0f, 1.3f, 2.0f, 3.0f, 4.0f, 11.0f, 32.0f, 500.0f}) {
    CAPTURE(texels);
    const double ideal = std::clamp(std::log2(double{texels}), 0.0, 6.0);
    CHECK(lod_at({}, texels) == near_lod(ideal));
    CHECK(lod_of({}, {texels, 0}, {0, texels / 5}) == near_lod(ideal));
    CHECK(lod_of({}, {0, 0}, {-texels, 0}) == near_lod(ideal));
    CHECK(lod_of({}, {0.6f * texels, 0.8f * texels}, {-0.8f * texels, 0.6f * texels}) == near_lod(ideal));
  }
}

TEST_CASE("each axis is scaled by its own side of the texture") {
  TextureDesc desc{.faces = {{}}};
  for (int width = 16, red = 0; width > 0; width /= 2, red += 40) {
    const int height = std::max(1, width / 8);
    desc.faces[0].push_back(image_of(width, height, std::vector<Rgba>(width * height, {red})));
  }
  const TextureSource wide{std::make_shared<Texture>(desc)};
  CHECK(color_of(textured({1, 1}, wide, {.mip = MipFilter::point}, {}, {0.5f, 0})).r == 120);
  CHECK(color_of(textured({1, 1}, wide, {.mip = MipFilter::point}, {}, {0, 1})).r == 40);
}

TEST_CASE("the mip filter reads the top level, the nearest, or two") {
  const auto pinned = [](MipFilter mip, float lod) {
    return lod_at({.mip = mip, .min_lod = lod, .max_lod = lod}, 1);
  };
  CHECK(lod_at({.mip = MipFilter::none}, 8) == 0);
  CHECK(pinned(MipFilter::none, 2) == 0);
  CHECK(pinned(MipFilter::point, 1.49f) == 1);
  CHECK(pinned(MipFilter::point, 1.5f) == 2);
  CHECK(pinned(MipFilter::point, 9) == 6);
  for (const float lod : {0.0f, 0.05f, 1.25f, 2.5f, 4.95f, 6.0f})
    CHECK(pinned(MipFilter::linear, lod) == doctest::Approx(lod));
}

TEST_CASE("the bias comes before the clamps, and the lower clamp wins a conflict") {
  CHECK(lod_at({.lod_bias = 1.5f}, 4) == near_lod(3.5));
  CHECK(lod_at({.lod_bias = -1}, 4) == near_lod(1));
  CHECK(lod_at({.lod_bias = 3}, 0.5f) == near_lod(2));
  CHECK(lod_at({.lod_bias = 3, .max_lod = 2.5f}, 4) == 2.5);
  CHECK(lod_at({.lod_bias = -3, .min_lod = 1}, 4) == 1);
  CHECK(lod_at({.min_lod = 3, .max_lod = 1}, 4) == 3);
  CHECK(lod_at({.min_lod = 2}, 0) == 2);
}

TEST_CASE("the mag filter applies up to a clamped LOD of 0, and the min filter above") {
  // Read a quarter of the way from the black texel's centre to the white one's.
  const TextureSource edge{make_texture(image_of(2, 1, {{0}, {200}}), 1)};
  const auto read = [&](Sampler sampler, float texels) {
    return color_of(textured({1, 1}, edge, sampler, {0.375f - texels / 4, 0}, {0.375f + texels / 4, 0})).r;
  };
  for (const MipFilter mip : {MipFilter::none, MipFilter::point, MipFilter::linear}) {
    INFO(name_of(mip));
    CHECK(read({Filter::point, Filter::linear, mip}, 0.5f) == 50);
    CHECK(read({Filter::point, Filter::linear, mip}, 2) == 0);
    CHECK(read({Filter::linear, Filter::point, mip}, 0.5f) == 0);
    CHECK(read({Filter::linear, Filter::point, mip}, 2) == 50);
  }
  CHECK(read({.min = Filter::point, .max_lod = 0}, 2) == 50);
  CHECK(read({.min = Filter::point, .min_lod = 0.5f}, 0.5f) == 0);
}

TEST_CASE("trilinear filters each level at that level's own size") {
  const std::vector<Image> levels{image_of(4, 1, {{0}, {80}, {160}, {240}}), image_of(2, 1, {{200}, {40}}),
                                  image_of(1, 1, {{0}})};
  const TextureSource source{std::make_shared<Texture>(TextureDesc{{levels}})};
  // u = 5/16 reads 60 from the top level and 180 from the next.
  CHECK(color_of(textured({1, 1}, source, {.min_lod = 0.25f}, {0.3125f, 0}, {0.3125f, 0})) == About{90});
}

TEST_CASE("generated mips are box filtered, down to one texel") {
  const auto level = [](const Image& image, float lod, int width) {
    const Sampler sampler{
        .min = Filter::point, .mag = Filter::point, .mip = MipFilter::point, .min_lod = lod, .max_lod = lod};
    return red_row(picture(
        frame_of(width, 1, {textured({static_cast<float>(width), 1}, {make_texture(image)}, sampler)})));
  };
  const Image wide = image_of(
      8, 2, {{0}, {1}, {10}, {10}, {40}, {40}, {80}, {80}, {0}, {1}, {20}, {21}, {40}, {40}, {0}, {0}});
  CHECK(make_texture(wide)->levels() == 4);
  CHECK(level(wide, 1, 4) == std::vector{1, 15, 40, 40});
  CHECK(level(wide, 2, 2) == std::vector{8, 40});
  CHECK(level(wide, 3, 1) == std::vector{24});

  // Each of the two texels below five takes two and a half of them.
  std::vector<Rgba> odd;
  for (int row = 0; row < 3; ++row) odd.insert(odd.end(), {{0}, {50}, {100}, {150}, {200}});
  CHECK(make_texture(image_of(5, 3, odd))->levels() == 3);
  CHECK(level(image_of(5, 3, odd), 1, 2) == std::vector{40, 160});
  CHECK(level(image_of(5, 3, odd), 2, 1) == std::vector{100});
}

TEST_CASE("one floor triangle shows its mips in ordered bands") {
  Draw floor = in_clip_space({.positions = {{0, -1, 4000, 1}, {300, -1, 0, 1}, {-300, -1, 0, 1}},
                              .uvs = {{0, 2000}, {150, 0}, {-150, 0}}});
  floor.projection = perspective_fov_lh(90, 1, 0.1f, 5000);
  floor.stages = {{.source = numbered_mips(), .sampler = {.mip = MipFilter::point}}};
  const Image image = picture(frame_of(128, 128, {floor}));
  std::vector<int> bands;
  for (int y = 127; y > 64; --y) {
    if (const int level = pixel(image, 64, y).r / 40; bands.empty() || bands.back() != level)
      bands.push_back(level);
  }
  CHECK(bands == std::vector{0, 1, 2, 3, 4, 5, 6});

  // Rows 80 and 81 are a quad. They see z = 64 / 16.5 and 64 / 17.5, and a unit is 32 texels.
  floor.stages[0].sampler = {};
  CHECK(pixel(picture(frame_of(128, 128, {floor})), 64, 80).r / 40.0 ==
        near_lod(std::log2(32 * (64 / 16.5 - 64 / 17.5))));
}

TEST_CASE("a triangle of one pixel takes its LOD from its own plane") {
  Draw small = on_screen(
      {.positions = at_depth({{1, 1}, {2.5f, 1}, {1, 2.5f}}), .uvs = {{0, 0}, {0.1875f, 0}, {0, 0.1875f}}});
  small.stages = {{.source = numbered_mips()}};
  const Image image = picture(frame_of(4, 4, {stretched(numbered_mips(), {}, {1, 0}, {0, 1}), small}));
  CHECK(pixel(image, 1, 1).r / 40.0 == near_lod(3));
  CHECK(pixel(image, 0, 1).r / 40.0 == near_lod(0));
}

TEST_CASE("a point sprite's LOD follows its size") {
  Draw sprite = flat_shape({{4, 4}}, Topology::point_list);
  sprite.points = {.size = 8, .sprite = true};
  sprite.stages = {{.source = numbered_mips()}};
  CHECK(color_of(sprite).r / 40.0 == near_lod(3));
}

TEST_CASE("anisotropic LOD comes from the shorter axis, as far as the limit allows") {
  CHECK(lod_of({.max_anisotropy = 16}, {16, 0}, {0, 2}) == near_lod(1));
  CHECK(lod_of({.max_anisotropy = 16}, {0, 2}, {16, 0}) == near_lod(1));
  CHECK(lod_of({.max_anisotropy = 4}, {16, 0}, {0, 2}) == near_lod(2));
  CHECK(lod_of({.max_anisotropy = 2}, {16, 0}, {0, 2}) == near_lod(3));
  CHECK(lod_of({.max_anisotropy = 16}, {4, 0}, {0, 4}) == near_lod(2));
  CHECK(lod_of({.max_anisotropy = 16}, {32, 0}, {0, 0}) == near_lod(1));
}

TEST_CASE("anisotropy averages along the long axis, and keeps detail across it") {
  std::vector<Rgba> texels(64 * 64);
  for (int i = 0; i < 64 * 64; ++i) texels[i] = {i / 64 % 2 * 200, i % 4 / 2 * 200};
  const TextureSource stripes{make_texture(image_of(64, 64, texels))};
  const Image sharp =
      picture(frame_of(1, 2, {stretched(stripes, {.max_anisotropy = 16}, {8, 0}, {0, 1}, {0.5f, 0})}));
  // Taps and weights are free, and an LOD that is kLodError high mixes in that much grey.
  CHECK(pixel(sharp, 0, 0) == About{0, 100, 0, 255, 100 * kLodError});
  CHECK(pixel(sharp, 0, 1) == About{200, 100, 0, 255, 100 * kLodError});
  CHECK(color_of(stretched(stripes, {}, {8, 0}, {0, 1})) == About{100, 100});
}

TEST_CASE("a cube's LOD counts texels of its face") {
  const TextureSource cube{std::make_shared<Texture>(TextureDesc{{6, numbered_levels()}})};
  // Eight pixels span the face's 64 texels, whatever the length of the direction.
  for (const float m : {1.0f, 50.0f}) {
    const Vec3 directions[] = {{-m, m, m}, {m, m, m}, {-m, -m, m}, {m, -m, m}};
    Draw draw = on_screen({.positions = corners(0, 0, 8, 8), .more = {element("TEXCOORD", directions)}},
                          Topology::triangle_strip);
    draw.stages = {{.source = cube}};
    CHECK(pixel(picture(frame_of(8, 8, {draw})), 3, 3).r / 40.0 == near_lod(3));
  }
}

}  // namespace
}  // namespace topleft::test
