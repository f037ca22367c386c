// The CPU's pipeline and the bounds are written apart, so each checks the other.
#include "golden/report/report.h"
#include "scenes/scene.h"
#include "tests/golden/helpers.h"
#include "tests/support/random_frame.h"

namespace topleft::golden::test {
namespace {

void check_within_bounds(const Frame& frame, const std::string& name) {
  const Backend cpu = cpu_backend();
  const SceneResult result{.name = name,
                           .comparison = compare(frame, cpu, cpu, {.scrutiny = Scrutiny::all_pixels})};
  CHECK_MESSAGE(result.comparison->passed(), to_text(result));
}

}  // namespace

TEST_CASE("every pixel of a random frame lies within its bounds") {
  for (std::uint32_t seed = 0; seed < 200; ++seed) {
    topleft::test::Choices choices(seed);
    check_within_bounds(random_frame(choices, {.side = 64, .vertices = 200}), concat("seed ", seed));
  }
}

TEST_CASE("anisotropic taps are bounded where the derivatives are unknown") {
  // 1/w reaches 0 at the helper pixels in column 0, within the error of snapping.
  check_within_bounds(frame_of(R"("size": [4, 32], "draws": [{"pretransformed": true,
      "mesh": {"positions": [[1.002, 0, 0.5, 0.2525], [3, 0, 0.5, 1.25], [1.002, 32, 0.5, 0.2525]],
               "uvs": [[0, 0], [0.1, 0.4], [0.3, 0.7]]},
      "stages": [{"texture": {"noise": {}, "size": [2, 32]}, "max_anisotropy": 3, "max_lod": 0}]}])"),
                      "taps");
}

TEST_CASE("a float resolve may round a channel in which the samples agree") {
  // The left samples get another red, and all keep their blue, whose eighths do not add up exactly.
  check_within_bounds(frame_of(R"("size": [1, 1], "format": "rgba32f", "samples": 8,
      "clear": {"color": [0, 0, 0.35702077, 1]}, "draws": [)" +
                               quad(0, 0, 0.5, 1, R"("write_mask": "r")") + "]"),
                      "resolve");
}

TEST_CASE("a wireframe's constant bias follows the whole triangle's greatest depth") {
  check_within_bounds(frame_of(R"("size": [16, 16], "draws": [{"cull": "none", "depth_clip": false,
      "fill": "wireframe", "depth_bias": {"constant": 1000},
      "mesh": {"positions": [[-0.8, -0.7, 0.3, 1], [0.8, -0.6, 0.3, 1], [0, 0.9, -20, 1]]}}])"),
                      "bias");
}

TEST_CASE("a clipped wireframe with a repeated corner faces backwards") {
  for (const char* behind :
       {"[-2.6564, -7.2789, -1.7894, -1.2447]", "[-2.1, -3.3, -1.7, -1.3]", "[1.1, -5.7, -1.9, -0.7]"}) {
    check_within_bounds(frame_of(concat(R"("size": [30, 30], "draws": [{"cull": "cw", "fill": "wireframe",
        "mesh": {"positions": [)",
                                        behind, ",", behind, ", [0.1352, 0.58524, 3.3467, 3.7631]]}}]")),
                        behind);
  }
}

TEST_CASE("every pixel of the shipped scenes lies within its bounds") {
  for (const auto& file : std::filesystem::directory_iterator(TOPLEFT_SOURCE_DIR "/scenes")) {
    const std::string name = to_utf8(file.path().filename());
    if (!name.ends_with(".json") || name.ends_with(".schema.json")) continue;
    check_within_bounds(load_frame(file.path(), {.size = Extent{320, 240}, .time = 0.7}), name);
  }
}

}  // namespace topleft::golden::test
