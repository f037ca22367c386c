// Several passes and targets, queries, and draws that are skipped.
#include "tests/support/drawing.h"

namespace topleft::test {
namespace {

QueryResult counted(Frame frame) {
  frame.queries = {"last"};
  frame.passes.back().draws.back().query = 0;
  return render(frame).queries[0];
}

std::uint64_t samples_passed(std::vector<Draw> draws, int samples = 1) {
  return counted(with_samples(frame_of(4, 4, std::move(draws)), samples)).samples_passed;
}

// The first pass draws into a new target, number 2. The second shows that on the picture.
Frame two_passes(const Target& texture, std::vector<Draw> draws, const Sampler& sampler = kPointSampler) {
  Frame frame = frame_of(4, 1, {textured({4, 1}, {.target = 2}, sampler)});
  frame.targets.push_back(texture);
  const bool depth = info(texture.format).depth;
  frame.passes.insert(frame.passes.begin(), {.color_targets = depth ? std::vector<int>{} : std::vector{2},
                                             .depth_target = depth ? 2 : kNoTarget,
                                             .draws = std::move(draws)});
  return frame;
}

TEST_CASE("a later pass samples what an earlier one drew, in every target format") {
  for (const FormatInfo& format : all_formats()) {
    if (!format.color_target) continue;
    INFO(format.name);
    const Target texture{"texture", 2, 1, format.format};
    CHECK(red_row(picture(two_passes(texture, {rectangle(1, 0, 2, 1, kPureRed)}))) ==
          std::vector{0, 0, 255, 255});
    const Image wrapped = picture(two_passes(texture, {rectangle(1, 0, 2, 1, kPureRed)}, {}));
    CHECK(pixel(wrapped, 0) == About{63.75});
    CHECK(pixel(wrapped, 3) == About{191.25});
  }
}

TEST_CASE("a depth target is sampled as red") {
  for (const Format format : {Format::d16, Format::d24s8, Format::d32f, Format::d32fs8}) {
    const Image image = picture(two_passes({"shadow", 2, 1, format}, {rectangle(0, 0, 1, 1, kWhite, 0.2f)}));
    CHECK(pixel(image, 0) == Rgba{51, 0, 0});
    CHECK(pixel(image, 3) == Rgba{255, 0, 0});
  }
}

TEST_CASE("a multisampled target is sampled resolved") {
  const Frame frame =
      two_passes({"texture", 2, 1, Format::rgba8, 4}, {rectangle(0, 0, 1.25f, 1, Rgba{200}.color())});
  CHECK(red_row(picture(frame)) == std::vector{200, 200, 50, 50});
}

TEST_CASE("a float target carries values above 1 to the next pass") {
  Frame frame = two_passes({"light", 1, 1, Format::rgba16f}, {});
  frame.passes[0].clear_color = Color{4, 0, 0};
  frame.passes[1].draws[0].tint = {0.2f, 1, 1};
  CHECK(pixel(picture(frame)) == About{204});
}

TEST_CASE("two targets can feed each other in turn") {
  Frame frame(70, 70);
  frame.targets.push_back({"other", 70, 70});
  frame.passes = {{.clear_color = Rgba{0}.color()}};
  for (int turn = 0; turn < 6; ++turn) {
    Draw step = textured({70, 70}, {.target = turn % 2 ? 2 : 0}, kPointSampler);
    step.tint = Rgba{10}.color();
    step.stages[0].color.op = StageOp::add;
    frame.passes.push_back({.color_targets = {turn % 2 ? 0 : 2}, .draws = {step}});
  }
  CHECK(picture(frame) == image_of(70, 70, {70 * 70, Rgba{60}}));
}

TEST_CASE("fixed function writes the first of several targets, and all are cleared") {
  Frame frame = frame_of(1, 1, {backdrop(kPureRed)}, kPureBlue);
  frame.targets.push_back({"second", 1, 1, Format::rgba32f, 1, true});
  frame.passes[0].color_targets = {0, 2};
  const Rendering drawn = render(frame);
  CHECK(pixel(drawn.picture()) == Rgba{255, 0, 0});
  CHECK(drawn.targets[2].color(0, 0) == kPureBlue);
  CHECK(drawn.targets[kDepthTarget].bytes.empty());
}

TEST_CASE("a depth pass lets a later pass draw the same surfaces with `equal`") {
  Draw slanted = in_clip_space({{{-3, 1, 0.3f, 1}, {2.1f, 3.3f, 2.9f, 3}, {0.7f, -2, 0.1f, 1.7f}}});
  for (const Format format : {Format::d16, Format::d24s8, Format::d32f}) {
    const Image expected = picture(with_depth(frame_of(150, 90, {slanted}), format));
    Frame frame = with_depth(frame_of(150, 90, {slanted}), format);
    frame.passes[0].color_targets.clear();
    frame.passes.push_back({.clear_color = kTransparent, .clear_depth = {}, .draws = {slanted}});
    frame.passes[1].draws[0].depth = {.write = false, .compare = Compare::equal};
    frame.passes[1].draws[0].blend = kAlphaBlend;
    CHECK(picture(frame) == expected);
  }
}

TEST_CASE("an occlusion query counts the samples that pass when they are drawn") {
  const Draw wall = rectangle(0, 0, 1, 4, kWhite, 0.25f), all = backdrop(kWhite);
  CHECK(samples_passed({all}) == 16);
  CHECK(samples_passed({wall, all}) == 12);
  CHECK(samples_passed({wall, all}, 4) == 48);
  CHECK(samples_passed({rectangle(0, 0, 0.25f, 4)}, 8) == 8);

  Frame hidden_later = frame_of(4, 4, {all, backdrop(kWhite, 0.25f), all, all});
  hidden_later.queries = {"first", "third", "unused"};
  hidden_later.passes[0].draws[0].query = hidden_later.passes[0].draws[1].query = 0;
  hidden_later.passes[0].draws[2].query = 1;
  const Rendering drawn = render(hidden_later);
  CHECK(drawn.queries[0].samples_passed == 32);
  CHECK(drawn.queries[1].samples_passed == 0);
  CHECK(drawn.queries[2] == QueryResult{});
}

TEST_CASE("masked and discarded samples do not count, but unwritten ones do") {
  Draw draw = backdrop(kWhite);
  draw.write_mask = 0;
  draw.depth = kNoDepth;
  CHECK(samples_passed({draw}) == 16);
  draw.sample_mask = 0b0110;
  CHECK(samples_passed({draw}, 4) == 32);
  draw.alpha_test = AlphaTest{Compare::less};
  CHECK(samples_passed({draw}, 4) == 0);

  Frame frame = with_depth(frame_of(4, 4, {backdrop(kWhite)}), Format::d24s8);
  frame.passes[0].color_targets.clear();
  CHECK(counted(frame).samples_passed == 16);
  frame.passes[0].draws[0].stencil = StencilState{.front = {.compare = Compare::not_equal}};
  CHECK(counted(frame).samples_passed == 0);
}

TEST_CASE("pipeline statistics count vertices and primitives, over all instances") {
  Draw draw = backdrop(kWhite);
  draw.instance_count = 3;
  const QueryResult result = counted(frame_of(4, 4, {draw}));
  CHECK(result.vertices == 12);
  CHECK(result.primitives == 6);
  CHECK(result.rasterized_primitives >= 6);
  CHECK(result.shaded_pixels >= 16);
}

TEST_CASE("a draw outside the frustum changes nothing, but its vertices still count") {
  for (const Vec3 away :
       {Vec3{3, 0, 0}, Vec3{-3, 0, 0}, Vec3{0, 3, 0}, Vec3{0, -3, 0}, Vec3{0, 0, 1}, Vec3{0, 0, -1}}) {
    Draw draw = backdrop(kWhite);
    draw.world = translation(away);
    const QueryResult result = counted(frame_of(4, 4, {draw}));
    CHECK(result == QueryResult{.vertices = 4, .primitives = 2});
    CHECK(color_of(draw) == Rgba{0, 0, 0, 0});
  }
}

TEST_CASE("bounds outside the frustum do not hide what would be drawn") {
  // The bounds of a small draw are not looked at, so the first three vertices make many triangles.
  const auto many = []<class Position>(const std::vector<Position>& positions) {
    std::vector<std::uint32_t> indices(3 * 100);
    for (std::uint32_t i = 0; i < indices.size(); ++i) indices[i] = i % 3;
    return Draw{.mesh = make_mesh({.elements = {element("POSITION", positions)}, .indices = indices}),
                .raster = {.cull = Cull::none}};
  };
  Draw beyond = many(std::vector<Vec3>{{-1, 1, 5}, {3, 1, 5}, {-1, -3, 5}});
  CHECK(coverage(2, 1, {beyond}) == "..");
  beyond.raster.depth_clip = false;
  CHECK(coverage(2, 1, {beyond}) == "99");

  // Half a pixel brings the right side from x = 0.1 past the first centre.
  Draw shifted = many(std::vector<Vec3>{{-0.9f, 9, 0}, {-0.9f, -9, 0}, {-9, 0, 0}});
  shifted.raster.pixel_center = PixelCenter::d3d9;
  CHECK(coverage(2, 1, {shifted}) == "9.");

  // Bounds of x, y and z say nothing where w is not 1.
  CHECK(coverage(2, 1, {many(std::vector<Vec4>{{-9, 9, 4, 9}, {27, 9, 4, 9}, {-9, -27, 4, 9}})}) == "99");

  // The vertex of zeros that an index out of range reads lies outside the mesh's bounds.
  CHECK(coverage(2, 1, {many(std::vector<Vec3>{{-5, -9, 0}, {-5, 9, 0}})}) == "9.");
}

}  // namespace
}  // namespace topleft::test
