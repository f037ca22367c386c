// Whatever Direct3D device this machine has, against the CPU and against the GPU's pictures.
#include <cstdlib>

#include "golden/folder.h"
#include "system/system.h"
#include "tests/golden/helpers.h"

namespace topleft::golden::test {
namespace {

const Backend& device() {
  static const Backend backend = [] {
    try {
      return d3d11_backend();
    } catch (const Unavailable& error) {
      std::printf("skipped: %s\n", error.what());
      std::exit(77);
    }
  }();
  return backend;
}

}  // namespace

TEST_CASE("the device agrees with the GPU's pictures, but for recorded deviations") {
  const GoldenFolder folder(TOPLEFT_SOURCE_DIR "/golden/conformance");
  std::size_t refused = 0;
  for (const std::string& scene : folder.scenes()) {
    const SceneResult result = folder.check(scene, device());
    // llvmpipe has four samples or one.
    if (result.verdict == Verdict::error && contains(result.message, "cannot draw to")) {
      ++refused;
      continue;
    }
    CHECK_MESSAGE((result.verdict == Verdict::passed || result.verdict == Verdict::deviates),
                  to_text(result));
  }
  CHECK(refused < folder.scenes().size() / 20);
}

TEST_CASE("a fault planted on the device is found through its own differences") {
  const Frame frame = frame_of(
      R"("size": [96, 96], "camera": {"eye": [0, 1.5, -3]}, "defaults": {"stages": [{"texture": {"noise": {}}}]},
      "draws": [{"mesh": {"grid": {"size": [4, 4]}}}, {"name": "ring", "mesh": {"torus": {}}}, {"mesh": {"sphere": {"radius": 0.5}}}])");
  const Comparison sound = compare(frame, cpu_backend(), device());
  CHECK(sound.passed());
  CHECK(sound.count(Cause::rounding) > 0);

  const Backend faulty{[](Frame changed) {
    in_draw("ring", [](Draw& draw) { draw.stages[0].sampler.lod_bias = 1; })(changed);
    return device().render(changed);
  }};
  const Comparison comparison = compare(frame, cpu_backend(), faulty);
  REQUIRE(comparison.divergence);
  CHECK(comparison.divergence->name == "ring");
}

TEST_CASE("compare names the device, and writes its reports") {
  const d3d11::DeviceInfo& info = *device().device;
  const Scratch scratch;
  const std::string scene = TOPLEFT_SOURCE_DIR "/scenes/cubes.json";
  const os::Finished run = os::run(
      {{TOPLEFT_PROGRAM, "compare", scene, "--size", "160x120", "--json", "--out", to_utf8(scratch.folder)}});
  CHECK(run.status == 0);
  CHECK(contains(run.output, info.name));
  CHECK(contains(read_file(scratch / "report.json"),
                 info.hardware ? R"("hardware": true)" : R"("hardware": false)"));
  CHECK(contains(read_file(scratch / "report.html"), "--size=160x120"));
  CHECK(contains(read_file(scratch / "junit.xml"), R"(failures="0")"));
  CHECK(os::run({{TOPLEFT_PROGRAM, "compare", scene, "--require-hardware", "--out", to_utf8(scratch.folder)}})
            .status == (info.hardware ? 0 : 3));
}

}  // namespace topleft::golden::test
