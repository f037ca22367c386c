// Each classic fault, planted on either side, must be unexplained and be traced to its draw: on its own, in
// minified noise, and under many blended layers.
#include "rasterizer/frame/error.h"
#include "tests/golden/helpers.h"

namespace topleft::golden::test {
namespace {

struct Setting {
  const char* name;
  bool noise;
  int layers;
};

constexpr Setting kSettings[] = {{"plain", false, 0},
                                 {"minified noise", true, 0},
                                 {"under layers", false, 24},
                                 {"noise under layers", true, 12}};

// 32 pixels of the subject show 8 texels of a checker, or 80 of noise.
std::string stage(const Setting& setting, const std::string& texture = "a") {
  return concat(R"("stages": [{"texture": ")", texture,
                setting.noise ? R"(_noise", "uv_scale": [1.25, 1.25]}])" : R"(_checker"}])");
}

Frame scene(const Setting& setting, const std::string& draws) {
  std::string all = quad(0, 0, 48, 48, stage(setting, "b"), 0.9) + "," + draws;
  for (int i = 0; i < setting.layers; ++i) {
    all += "," +
           quad(-i, -i * 0.37, 48 + i * 0.61, 48,
                R"("blend": "alpha", "depth": false, "tint": [1, 0.9, 0.8, 0.04], )" + stage(setting, "b"));
  }
  return frame_of(R"("size": [48, 48], "textures": {
      "a_checker": {"checker": {"cell": 1, "colors": [[1, 1, 0], [1, 0, 0]]}, "size": [8, 8]},
      "b_checker": {"checker": {"cell": 1, "colors": [[0, 0, 1], [0, 0.5, 0.5]]}, "size": [8, 8]},
      "a_noise": {"noise": {"seed": 1}}, "b_noise": {"noise": {"seed": 2}}}, "draws": [)" +
                  all + "]");
}

// `draws(setting)` has one that is named "subject".
void check_fault(const std::function<std::string(const Setting&)>& draws,
                 const std::function<void(Draw&)>& fault) {
  for (const Setting& setting : kSettings) {
    INFO(std::string(setting.name));
    const Frame frame = scene(setting, draws(setting));
    const Backend sound = cpu_backend(), faulty = altered(in_draw("subject", fault));
    for (const Comparison& comparison : {compare(frame, sound, faulty), compare(frame, faulty, sound)}) {
      // In the picture itself, without help from depth.
      CHECK(comparison.picture().explanation.count(Cause::unexplained) > 0);
      REQUIRE(comparison.divergence);
      CHECK(comparison.divergence->name == "subject");
    }
  }
}

std::string subject(const Setting& setting) {
  return quad(8.5, 8.5, 40.5, 40.5, R"("name": "subject", )" + stage(setting));
}

}  // namespace

TEST_CASE("the scenes of the planted faults lie within their bounds without one") {
  for (const Setting& setting : kSettings) {
    CHECK(compare(scene(setting, subject(setting)), cpu_backend(), cpu_backend(),
                  {.scrutiny = Scrutiny::all_pixels})
              .passed());
  }
}

TEST_CASE("planted: half a texel") {
  check_fault(subject, [](Draw& draw) {
    TextureStage& first = draw.stages[0];
    if (!first.transform) first.transform.emplace();
    first.transform->matrix(2, 0) += 0.5f / static_cast<float>(first.source.texture->width());
  });
}

TEST_CASE("planted: half a pixel") {
  check_fault(subject, [](Draw& draw) { draw.raster.pixel_center = PixelCenter::d3d9; });
}

TEST_CASE("planted: half a pixel, inside a triangle that reaches behind the eye") {
  const Frame frame =
      frame_of(R"("size": [32, 32], "draws": [{"name": "subject", "cull": "none", "depth": false,
      "scissor": [12, 20, 20, 24], "stages": [{"texture": {"noise": {}, "size": [16, 16]}, "filter": "linear"}],
      "mesh": {"positions": [[-0.8, -0.7, 0.3, 1], [0.8, -0.6, 0.3, 1], [0, 2, -1, -0.5]],
               "uvs": [[0, 0], [1, 0], [0, 1]]}}])");
  CHECK_FALSE(
      against(frame, in_draw("subject", [](Draw& draw) { draw.raster.pixel_center = PixelCenter::d3d9; }))
          .passed());
}

TEST_CASE("planted: the bottom-right fill rule") {
  // The edges pass through pixel centres, so the least step gives each tie to the other side.
  check_fault(subject, [](Draw& draw) { move_by(draw, 1 / 256.0f, 1 / 256.0f); });
}

TEST_CASE("planted: flipped culling") {
  check_fault(subject, [](Draw& draw) { draw.raster.cull = Cull::cw; });
}

TEST_CASE("planted: a mip level off by one") {
  const auto minified = [](Setting setting) {
    setting.noise = true;
    return subject(setting);
  };
  for (const float bias : {-1.0f, 1.0f}) {
    check_fault(minified, [bias](Draw& draw) { draw.stages[0].sampler.lod_bias = bias; });
  }
}

TEST_CASE("planted: swapped blend factors") {
  check_fault(
      [](const Setting& s) {
        return quad(8, 8, 40, 40,
                    R"("name": "subject", "blend": "alpha", "tint": [1, 1, 1, 0.3], )" + stage(s));
      },
      [](Draw& draw) { std::swap(draw.blend->color.src, draw.blend->color.dst); });
}

TEST_CASE("planted: less for less_equal") {
  const auto less = [](Draw& draw) { draw.depth.compare = Compare::less; };
  SUBCASE("at the depth of another quad") {
    check_fault([](const Setting& s) { return quad(8, 8, 40, 40, R"("name": "subject", )" + stage(s), 0.9); },
                less);
  }
  SUBCASE("at the depth of the clear") {
    const Frame frame =
        frame_of(R"("size": [8, 8], "draws": [)" + quad(0, 0, 8, 8, R"("name": "subject")", 1) + "]");
    CHECK(against(frame, in_draw("subject", less)).count(Cause::unexplained) == 64);
  }
  SUBCASE("in a second pass over a mesh in perspective") {
    const std::string cube =
        R"({"mesh": {"cube": {}}, "camera": {"eye": [2.1, 2.3, -3.4], "near": 3, "far": 9}, )";
    check_fault(
        [&](const Setting& s) {
          return cube + stage(s, "b") + "}," + cube + R"("name": "subject", )" + stage(s) + "}";
        },
        less);
  }
}

TEST_CASE("planted: a missing one-pixel triangle") {
  const auto speck = [](const Setting&) {
    return R"({"name": "subject", "pretransformed": true, "tint": [1, 1, 0],
               "mesh": {"positions": [[20.13, 20.21, 0.5, 1], [21.07, 20.33, 0.5, 1], [20.31, 21.02, 0.5, 1]]}})";
  };
  check_fault(speck, [](Draw& draw) { draw.count = 0; });
  const Comparison comparison =
      against(scene(kSettings[0], speck(kSettings[0])), in_draw("subject", [](Draw& d) { d.count = 0; }));
  const std::vector<UnexplainedPixel>& pixels = comparison.picture().explanation.unexplained;
  REQUIRE(pixels.size() == 1);
  CHECK((pixels[0].x == 20 && pixels[0].y == 20 && pixels[0].ours_allowed && !pixels[0].theirs_allowed));
  CHECK(pixels[0].low == std::array<double, 4>{255, 255, 0, 255});
  CHECK(pixels[0].high == pixels[0].low);
}

TEST_CASE("a fault that both sides share shows when all pixels are looked at") {
  const Frame frame = scene(kSettings[0], subject(kSettings[0]));
  const Backend faulty =
      altered(in_draw("subject", [](Draw& draw) { draw.raster.pixel_center = PixelCenter::d3d9; }));
  CHECK(compare(frame, faulty, faulty).passed());
  CHECK_FALSE(compare(frame, faulty, faulty, {.scrutiny = Scrutiny::all_pixels}).passed());
}

}  // namespace topleft::golden::test
