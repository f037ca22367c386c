// Which pixels a triangle covers: snapping, the top-left rule, culling, viewport and scissor.
#include <algorithm>
#include <array>
#include <cmath>

#include "tests/support/choices.h"
#include "tests/support/drawing.h"

namespace topleft::test {
namespace {

struct Fixed {
  std::int64_t x, y;  // in 1/256 pixel
};

std::int64_t edge(Fixed a, Fixed b, Fixed p) { return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x); }

// The rule as Direct3D states it.
bool covers(std::array<Fixed, 3> v, Fixed sample) {
  if (edge(v[0], v[1], v[2]) < 0) std::swap(v[1], v[2]);
  for (int i = 0; i < 3; ++i) {
    const Fixed a = v[i], b = v[(i + 1) % 3];
    const bool top_or_left = b.y < a.y || (b.y == a.y && b.x > a.x);
    if (edge(a, b, sample) < (top_or_left ? 0 : 1)) return false;
  }
  return true;
}

// Draws random triangles of one size, with corners on a grid, and compares one sample of each pixel.
void check_random_triangles(int reach, int grid, int samples, int count) {
  constexpr int kWidth = 150, kHeight = 135;
  Choices c(reach + grid + samples);
  const int sample = c.below(samples), steps = std::max(1, reach / grid);
  const SampleOffset offset = sample_offset(samples, sample);
  std::vector<Vec2> points;
  std::vector<int> expected(kWidth * kHeight);
  for (int i = 0; i < count; ++i) {
    const Fixed centre{256 * c.below(kWidth) + 128, 256 * c.below(kHeight) + 128};
    std::array<Fixed, 3> v{};
    for (Fixed& corner : v) {
      corner = {centre.x + grid * c.from(-steps, steps), centre.y + grid * c.from(-steps, steps)};
      points.push_back({corner.x / 256.0f, corner.y / 256.0f});
    }
    const auto first = [&](std::int64_t at) {
      return std::max<std::int64_t>(0, (at - steps * grid) / 256 - 1);
    };
    for (auto y = first(centre.y); y < kHeight && 256 * y <= centre.y + steps * grid; ++y) {
      for (auto x = first(centre.x); x < kWidth && 256 * x <= centre.x + steps * grid; ++x) {
        expected[y * kWidth + x] += covers(v, {256 * x + 128 + 16 * offset.x, 256 * y + 128 + 16 * offset.y});
      }
    }
  }

  // The resolve divides by the sample count.
  Draw draw = counting(flat_shape(points));
  draw.tint.r *= static_cast<float>(samples);
  draw.sample_mask = 1u << sample;
  const Image counts = picture(with_samples(frame_of(kWidth, kHeight, {draw}), samples));
  // Opaque draws take another path.
  draw.blend.reset();
  draw.depth = {};
  const Image opaque = picture(with_samples(frame_of(kWidth, kHeight, {draw}), samples));
  int wrong = 0;
  for (int i = 0; i < kWidth * kHeight; ++i) {
    wrong += counts.bytes[4 * i] != expected[i] || opaque.bytes[4 * i] != std::min(expected[i], 1);
  }
  CHECK_MESSAGE(wrong == 0, "reach ", reach, ", grid ", grid, ", samples ", samples);
}

TEST_CASE("random triangles follow the integer top-left rule") {
  for (const int grid : {1, 16, 128, 256}) {
    for (const int samples : {1, 2, 4, 8}) {
      for (const int pixels : {1, 3, 9}) check_random_triangles(256 * pixels, grid, samples, 1500 / pixels);
      for (const int pixels : {40, 130, 2000}) check_random_triangles(256 * pixels, grid, samples, 8);
    }
  }
}

TEST_CASE("a top or left edge owns the centres on it") {
  CHECK(coverage(4, 4, {flat_shape({{0.5f, 0.5f}, {3.5f, 0.5f}, {0.5f, 3.5f}})}) == "111. 11.. 1... ....");
  CHECK(coverage(4, 4, {flat_shape({{3.5f, 0.5f}, {3.5f, 3.5f}, {0.5f, 3.5f}})}) == ".... ..1. .11. ....");
  // A centre on a corner needs both edges.
  CHECK(coverage(3, 3, {flat_shape({{1.5f, 0.5f}, {3, 3}, {0, 3}})}) == "... .1. 111");
  CHECK(coverage(3, 3, {flat_shape({{0.5f, 1.5f}, {3, 0}, {3, 3}})}) == "..1 111 ..1");
}

TEST_CASE("Direct3D 9 centres pixels on whole numbers") {
  Draw upper = flat_shape({{0, 0}, {5, 0}, {5, 5}}), lower = flat_shape({{0, 5}, {0, 0}, {5, 5}});
  upper.raster.pixel_center = lower.raster.pixel_center = PixelCenter::d3d9;
  CHECK(coverage(6, 6, {upper}) == "11111. .1111. ..111. ...11. ....1. ......");
  CHECK(coverage(6, 6, {lower}) == "...... 1..... 11.... 111... 1111.. ......");

  // From 0.25 to 2.25 pixels.
  Draw square = in_clip_space({corners(-0.875f, 0.875f, 0.125f, -0.125f)}, Topology::triangle_strip);
  CHECK(coverage(4, 4, {square}) == "11.. 11.. .... ....");
  square.raster.pixel_center = PixelCenter::d3d9;
  CHECK(coverage(4, 4, {square}) == ".... .11. .11. ....");
}

TEST_CASE("positions snap to the nearest 1/256 pixel, ties to even") {
  const auto left_edge_at = [](float steps) {
    return coverage(2, 1, {rectangle(0.5f + steps / 256, 0, 2, 1)});
  };
  CHECK(left_edge_at(0.25f) == "11");
  CHECK(left_edge_at(0.5f) == "11");
  CHECK(left_edge_at(0.75f) == ".1");
  const auto bottom_edge_at = [](float steps) {
    return coverage(1, 2, {rectangle(0, 0, 1, 1.5f + steps / 256)});
  };
  CHECK(bottom_edge_at(0.5f) == "1 .");
  CHECK(bottom_edge_at(0.75f) == "1 1");
}

TEST_CASE("culling removes the named winding, whichever is the front") {
  Draw both = flat_shape({{0, 0}, {1.5f, 0}, {0, 1.5f}, {1, 0}, {1, 1.5f}, {2.5f, 0}});
  for (const bool front_ccw : {false, true}) {
    both.raster = {.cull = Cull::none, .front_ccw = front_ccw};
    CHECK(coverage(2, 1, {both}) == "11");
    both.raster.cull = Cull::ccw;
    CHECK(coverage(2, 1, {both}) == "1.");
    both.raster.cull = Cull::cw;
    CHECK(coverage(2, 1, {both}) == ".1");
  }
}

TEST_CASE("a triangle without area covers nothing") {
  CHECK(coverage(3, 1, {flat_shape({{0.5f, 0.5f}, {2.5f, 0.5f}, {1.5f, 0.5f}})}) == "...");
  CHECK(coverage(3, 1, {flat_shape({{0.5f, 0.5f}, {2.5f, 0.5f}, {1.5f, 0.501f}})}) == "...");
}

TEST_CASE("the viewport maps clip space, and bounds what is drawn") {
  Draw quarter = in_clip_space({corners(-9, 9, 0, 0)}, Topology::triangle_strip);
  quarter.raster.viewport = Viewport{1, 1, 4, 2};
  CHECK(coverage(6, 4, {quarter}) == "...... .11... ...... ......");

  Draw all = in_clip_space({corners(-9, 9, 9, -9)}, Topology::triangle_strip);
  all.raster.viewport = Viewport{-2, -1, 4, 3};
  CHECK(coverage(4, 3, {all}) == "11.. 11.. ....");
  // The far sides are floor(1.25 + 2.5) and floor(0.25 + 1.5).
  all.raster.viewport = Viewport{1.25f, 0.25f, 2.5f, 1.5f};
  CHECK(coverage(5, 2, {all}) == ".11.. .....");

  Draw pixels = rectangle(0, 0, 3, 1);
  pixels.raster.viewport = Viewport{2, 0, 4, 1};
  CHECK(coverage(6, 1, {pixels}) == "..1...");
}

TEST_CASE("the scissor leaves out its right and bottom, and meets the viewport") {
  Draw all = backdrop(kWhite);
  all.raster.scissor = Rect{1, 1, 3, 2};
  CHECK(coverage(4, 3, {all}) == ".... .11. ....");
  all.raster.scissor = Rect{-5, -5, 3, 50};
  all.raster.viewport = Viewport{1, 0, 3, 2};
  CHECK(coverage(4, 3, {all}) == ".11. .11. ....");
  all.raster.scissor = Rect{};
  CHECK(coverage(4, 3, {all}) == ".... .... ....");
}

TEST_CASE("a scissor that crosses tiles cuts large and small triangles alike") {
  std::vector<Vec2> cells;
  for (float y = -1; y < 200; y += 4) {
    for (float x = -2; x < 260; x += 4)
      cells.insert(cells.end(), {{x, y}, {x + 4, y}, {x, y + 4}, {x + 4, y}, {x + 4, y + 4}, {x, y + 4}});
  }
  // The second lies on whole blocks, which take a faster loop.
  const Rect scissors[] = {{37, 61, 203, 131}, {20, 68, 212, 124}};
  for (const Draw& shape : {backdrop(kWhite), flat_shape(cells)}) {
    std::vector<Draw> draws;
    for (const Rect& scissor : scissors) draws.emplace_back(counting(shape)).raster.scissor = scissor;
    const Image image = picture(frame_of(260, 200, draws));
    int wrong = 0;
    for (int i = 0; i < 260 * 200; ++i) {
      const auto holds = [x = i % 260, y = i / 260](const Rect& r) {
        return x >= r.left && x < r.right && y >= r.top && y < r.bottom;
      };
      wrong += image.bytes[4 * i] != std::ranges::count_if(scissors, holds);
    }
    CHECK(wrong == 0);
  }
}

TEST_CASE("a square whose sides move by 2^-14 keeps its 36 pixels") {
  CHECK(coverage(8, 8, {rectangle(1, 1 - 0x1p-14f, 7 + 0x1p-14f, 7)}) ==
        "........ .111111. .111111. .111111. .111111. .111111. .111111. ........");
}

TEST_CASE("seven triangles around a point off the grid draw each pixel once") {
  const Draw fan = flat_shape(
      {{2.37f, 1.91f}, {-3, -2}, {2.6f, -4}, {8, -1}, {9, 3.3f}, {6, 8}, {0.1f, 9}, {-4, 4}, {-3, -2}},
      Topology::triangle_fan);
  CHECK(coverage(5, 4, {fan}) == "11111 11111 11111 11111");
}

TEST_CASE("a half-transparent square with corners on centres has one shade") {
  Draw square = rectangle(0.5f, 0.5f, 4.5f, 4.5f, {1, 1, 1, 0.5f});
  square.blend = kAlphaBlend;
  const Image image = picture(frame_of(5, 5, {square}));
  const int shade = pixel(image).r;
  CHECK(std::abs(shade - 127.5) < 1);
  for (int y = 0; y < 4; ++y) CHECK(red_row(image, y) == std::vector{shade, shade, shade, shade, 0});
  CHECK(red_row(image, 4) == std::vector{0, 0, 0, 0, 0});
}

TEST_CASE("a thin diagonal is the same however far away it ends") {
  for (const float end : {0x1p10f, 0x1p16f, 0x1p20f}) {
    CAPTURE(end);
    Draw band =
        flat_shape({{0.5f, 0}, {end + 0.5f, end}, {0, 0.5f}, {end, end + 0.5f}}, Topology::triangle_strip);
    CHECK(coverage(5, 5, {band}) == "1.... .1... ..1.. ...1. ....1");
    band.pretransformed = false;
    band.projection = ortho_off_center_lh(0, 4, 4, 0, 0, 1);
    CHECK(coverage(4, 4, {band}) == "1... .1.. ..1. ...1");
  }
}

}  // namespace
}  // namespace topleft::test
