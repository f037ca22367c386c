// Targets, passes and the output merger.
#include "tests/d3d11/support.h"

namespace topleft::d3d11::test {
namespace {

Draw tinted_quad(Color tint, float depth = 0.5f) {
  Draw draw = screen_quad(depth);
  draw.tint = tint;
  return draw;
}

Frame with_samples(int samples, int width = 1) {
  Frame frame(width, 1);
  for (Target& target : frame.targets) target.samples = samples;
  return frame;
}

bool has_samples(Format format, int samples) {
  return device().info().formats[static_cast<int>(format)].sample_counts & samples;
}

TEST_CASE("every colour format is cleared, drawn and read back") {
  for (const FormatInfo& format : all_formats()) {
    if (!format.color_target) continue;
    CAPTURE(format.name);
    Frame frame(2, 1);
    frame.targets[0].format = format.format;
    frame.passes[0].clear_color = {0.2f, 1, 0, 1};
    frame.add(tinted_quad({0.6f, 0, 1, 1})).raster.scissor = {1, 0, 2, 1};
    Image expected(2, 1, format.format);
    encode_pixel(format.format, {0.2f, 1, 0, 1}, expected.pixel(0, 0));
    encode_pixel(format.format, {0.6f, 0, 1, 1}, expected.pixel(1, 0));
    const Image& picture = device().render(frame).picture();
    for (const int x : {0, 1}) {
      const Rgba wanted = rgba_at(expected, x, 0);
      CHECK(rgba_at(picture, x, 0) == about(wanted.r, wanted.g, wanted.b, wanted.a));
    }
  }
}

TEST_CASE("every depth format is read back with its stencil, from sample 0") {
  for (const Format format : {Format::d16, Format::d24s8, Format::d32f, Format::d32fs8}) {
    for (const int samples : {1, 4}) {
      CAPTURE(info(format).name);
      CAPTURE(samples);
      Frame frame = with_samples(samples, 2);
      frame.targets[1].format = format;
      frame.targets[1].read_back = true;
      frame.passes[0].clear_stencil = 3;
      Draw& draw = frame.add(screen_quad(0.2f));
      draw.raster.scissor = {1, 0, 2, 1};
      draw.sample_mask = 1;
      if (info(format).stencil) draw.stencil = {.reference = 200, .front = {.pass = StencilOp::replace}};

      const Image& depth = device().render(frame).targets[1];
      CHECK(depth.color(0, 0).r == 1);
      CHECK(depth.color(1, 0).r == doctest::Approx(0.2).epsilon(1e-7));
      if (!info(format).stencil) continue;
      CHECK(depth.pixel(0, 0)[format == Format::d24s8 ? 3 : 4] == 3);
      CHECK(depth.pixel(1, 0)[format == Format::d24s8 ? 3 : 4] == 200);
    }
  }
}

TEST_CASE("depth comparisons and bias") {
  Frame frame(1, 1);
  frame.targets[1].format = Format::d16;
  frame.add(tinted_quad({1, 0, 0}));
  Draw& second = frame.add(tinted_quad({0, 1, 0}));
  CHECK(rgba_at(device().render(frame).picture(), 0, 0).g == 255);
  second.depth.compare = Compare::less;
  CHECK(rgba_at(device().render(frame).picture(), 0, 0).g == 0);
  second.raster.depth_bias.constant = -4;
  CHECK(rgba_at(device().render(frame).picture(), 0, 0).g == 255);
}

TEST_CASE("a viewport clamps the depth of pre-transformed vertices, and does not scale it") {
  Frame frame(4, 1);
  frame.targets[1].read_back = true;
  // The pixels' centres lie at depths 1/8, 3/8, 5/8 and 7/8.
  Draw& draw = frame.add(in_pixels(Topology::triangle_list, {{0, -9, 0, 1}, {4, 0.5f, 1, 1}, {0, 9, 0, 1}}));
  draw.raster.viewport = {0, 0, 4, 1, 0.25f, 0.75f};
  const Image& depth = device().render(frame).targets[1];
  const float expected[] = {0.25f, 0.375f, 0.625f, 0.75f};
  for (int x = 0; x < 4; ++x) CHECK(depth.color(x, 0).r == doctest::Approx(expected[x]));
}

TEST_CASE("a viewport clamps depth after its bias") {
  Frame frame(1, 1);
  frame.targets[1].format = Format::d16;
  frame.targets[1].read_back = true;
  RasterState& raster = frame.add(screen_quad(0.5f)).raster;
  raster.viewport = {0, 0, 1, 1, 0.25f, 0.75f};
  // An eighth of the format's range, and then a half.
  for (const auto& [steps, depth] : {std::pair{8192, 0.625}, {32768, 0.75}, {-32768, 0.25}}) {
    raster.depth_bias.constant = steps;
    const float drawn = device().render(frame).targets[1].color(0, 0).r;
    const double error = drawn - depth;
    CHECK(error == doctest::Approx(0).epsilon(1e-4));
  }
}

TEST_CASE("a viewport may have a single depth") {
  Frame frame(1, 1);
  frame.targets[1].read_back = true;
  frame.add(screen_quad(0.75f)).raster.viewport = {0, 0, 1, 1, 0.25f, 0.25f};
  CHECK(device().render(frame).targets[1].color(0, 0).r == 0.25f);
}

TEST_CASE("blending, with a constant, separate alpha and a write mask") {
  Frame frame(1, 1);
  frame.passes[0].clear_color = {0.8f, 0.8f, 0.8f, 0.4f};
  Draw& draw = frame.add(tinted_quad({0.4f, 0.2f, 0, 0.6f}));
  draw.blend = {{BlendFactor::constant, BlendFactor::src_color, BlendOp::rev_subtract},
                BlendEquation{BlendFactor::dst_color, BlendFactor::zero},
                {0.5f, 0, 0, 0}};
  draw.write_mask = kRed | kGreen | kAlpha;
  CHECK(rgba_at(device().render(frame).picture(), 0, 0) == about(31, 41, 204, 61));
}

TEST_CASE("samples lie in the standard patterns") {
  for (const int samples : {2, 4, 8}) {
    if (!has_samples(Format::rgba8, samples)) continue;
    // In pixel i only sample i may be drawn, by a triangle too small to cover any other place.
    Frame frame = with_samples(samples, samples);
    for (int i = 0; i < samples; ++i) {
      const float x = i + 0.5f + sample_offset(samples, i).x / 16.0f,
                  y = 0.5f + sample_offset(samples, i).y / 16.0f;
      const float d = 1 / 64.0f;
      frame
          .add(in_pixels(Topology::triangle_list,
                         {{x - d, y - d, 0, 1}, {x + 2 * d, y - d, 0, 1}, {x - d, y + 2 * d, 0, 1}}))
          .sample_mask = 1u << i;
    }
    const Image& picture = device().render(frame).picture();
    const int share = 255 / samples;
    for (int i = 0; i < samples; ++i) CHECK(rgba_at(picture, i, 0) == about(share, share, share));
  }
}

TEST_CASE("sRGB samples are averaged as light") {
  Frame frame = with_samples(4);
  frame.targets[0].format = Format::rgba8_srgb;
  frame.add(screen_quad()).sample_mask = 3;
  CHECK(rgba_at(device().render(frame).picture(), 0, 0) == about(188, 188, 188));

  // Whatever was drawn last.
  frame.targets.push_back({"linear", 1, 1});
  frame.passes.push_back({.color_targets = {2}, .depth_target = kNoTarget, .draws = {screen_quad()}});
  CHECK(rgba_at(device().render(frame).picture(), 0, 0) == about(188, 188, 188));
}

TEST_CASE("the sample mask applies to a single sample, and alpha to coverage does not") {
  Draw draw = tinted_quad({1, 1, 1, 0});
  draw.alpha_to_coverage = true;
  CHECK(coverage(draw_alone(draw, 1, 1)) == "# ");
  Frame frame = with_samples(4);
  frame.add(draw);
  CHECK(coverage(device().render(frame).picture()) == ". ");
  draw.sample_mask = 2;
  CHECK(coverage(draw_alone(draw, 1, 1)) == ". ");
}

TEST_CASE("a later pass samples colour and depth, resolved") {
  for (const int samples : {1, 4}) {
    Frame frame(1, 1);
    frame.targets.push_back({"first", 1, 1, Format::rgba16f, samples});
    frame.targets.push_back({"first depth", 1, 1, Format::d24s8, samples});
    frame.passes.insert(
        frame.passes.begin(),
        {.color_targets = {2}, .depth_target = 3, .draws = {tinted_quad({0.8f, 1, 1}, 0.25f)}});
    frame.add(screen_quad()).stages = {{{.target = 2}, kPointSampler}, {{.target = 3}, kPointSampler}};
    CHECK(rgba_at(device().render(frame).picture(), 0, 0) == about(51, 0, 0));
  }
}

TEST_CASE("nothing is kept from one frame to the next") {
  Frame frame(1, 1);
  frame.passes[0].clear_color = kWhite;
  device().render(frame);
  frame.passes[0].clear_color.reset();
  CHECK(rgba_at(device().render(frame).picture(), 0, 0) == Rgba{0, 0, 0, 0});
}

TEST_CASE("a sample count that the device lacks is refused by name, and the device goes on") {
  if (has_samples(Format::rgba8, 8)) return;
  CHECK_THROWS_WITH_AS(device().render(with_samples(8)), doctest::Contains("rgba8 with 8 samples"), Error);
  CHECK(coverage(draw_alone(screen_quad(), 1, 1)) == "# ");
}

}  // namespace
}  // namespace topleft::d3d11::test
