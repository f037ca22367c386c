// Golden folders, with a stand-in for a GPU.
#include "golden/folder.h"

#include "scenes/assets/picture_file.h"
#include "scenes/assets/texture_file.h"
#include "tests/golden/helpers.h"

namespace topleft::golden::test {
namespace {

std::string scene_file(const std::string& members = "") {
  return "{\n\"size\": [16, 8], " + members + "\n\"draws\": [" +
         quad(2, 2, 6, 4, R"("name": "a", "query": "q", "tint": [0.5, 0.25, 1, 0.5])") + "]}\n";
}

Backend gpu(float red) {
  Backend backend = altered(in_draw("a", [red](Draw& draw) { draw.tint.r = red; }));
  backend.device = {.name = "Test GPU 9000", .driver = "1.2", .route = "native", .hardware = true};
  return backend;
}

constexpr float kRoundsDown = 0.4999f, kWrong = 0.6f;

struct Folder : Scratch {
  Folder() { write("a.json", scene_file()); }

  GoldenFolder open() const { return GoldenFolder(folder); }
  bool update(const Backend& backend = cpu_backend()) const { return open().update("a.json", backend); }
  SceneResult check(const Backend& backend = cpu_backend()) const { return open().check("a.json", backend); }
  bool fails_with(const std::string& words) const {
    const SceneResult result = check();
    return result.verdict == Verdict::failed && contains(result.message, words);
  }
  Path picture() const { return *this / "pictures/a.png"; }
};

}  // namespace

TEST_CASE_FIXTURE(Folder, "only update writes, and only what has changed") {
  CHECK(fails_with("missing"));
  CHECK_FALSE(std::filesystem::exists(picture().parent_path()));
  CHECK(update());
  CHECK(check().verdict == Verdict::passed);
  CHECK_FALSE(update());
  CHECK(load_image(picture()).color(2, 2) == Color{128 / 255.0f, 64 / 255.0f, 1, 128 / 255.0f});
}

TEST_CASE_FIXTURE(Folder, "the CPU's pictures must match exactly, and a device's by cause") {
  update(altered(in_draw("a", [](Draw& draw) { draw.tint.r = kRoundsDown; })));
  CHECK(check().comparison->count(Cause::unexplained) == 8);
  CHECK(check(gpu(0.5f)).verdict == Verdict::passed);

  update(gpu(kRoundsDown));
  const SceneResult result = check();
  CHECK(result.verdict == Verdict::passed);
  CHECK(result.comparison->count(Cause::rounding) == 8);
  CHECK(result.comparison->targets.size() == 2);
  CHECK(result.theirs->driver == "1.2");

  update(gpu(kWrong));
  CHECK(check().verdict == Verdict::failed);
  CHECK(check().comparison->divergence->name == "a");
}

TEST_CASE_FIXTURE(Folder, "a missing, wrongly sized or broken picture fails") {
  update(gpu(0.5f));
  std::filesystem::remove(*this / "pictures/a@depth.png");
  CHECK(fails_with("a@depth.png is missing"));
  write_picture(picture(), Image(8, 16).view());
  CHECK(fails_with("is 8x16, not 16x8"));
  write("pictures/a.png", "not a picture");
  CHECK(check().verdict == Verdict::error);
  CHECK(update(gpu(0.5f)));
  CHECK(check().verdict == Verdict::passed);
}

TEST_CASE_FIXTURE(Folder, "a changed scene or texture is stale, and other line ends are not") {
  write("t.png", encode_png(Image(2, 2).view()));
  const std::string scene = scene_file(R"("textures": {"t": "t.png"},)");
  write("a.json", scene);
  update();
  std::string windows = "\xEF\xBB\xBF";
  for (const char c : scene) windows += c == '\n' ? "\r\n" : std::string(1, c);
  write("a.json", windows);
  CHECK(check().verdict == Verdict::passed);
  write("a.json", scene + "// a comment");
  CHECK(fails_with("stale"));
  write("a.json", scene);
  write("t.png", encode_png(Image(4, 4).view()));
  CHECK(fails_with("stale"));
}

TEST_CASE_FIXTURE(Folder, "every target format is stored without loss") {
  for (const char* members : {R"("format": "bgra8_srgb", "depth_format": "d16",)",
                              R"("format": "r5g6b5", "depth_format": "d24s8",)",
                              R"("format": "rgba16f", "depth_format": "d32fs8",)", R"("format": "rgba32f",)",
                              R"("format": "r32f",)"}) {
    write("a.json", scene_file(members));
    update(gpu(0.5f));
    CHECK(check().comparison->count(Cause::same) == 2 * 16 * 8);
  }
}

TEST_CASE_FIXTURE(Folder,
                  "a recorded deviation is an expected failure for its device, route and size alone") {
  const auto record = [&](const std::string& members) {
    write("deviations.json",
          R"({"version": 1, "deviations": [{"scene": "a.json", "reason": "too red", )" + members + "}]}");
    return check();
  };
  update(gpu(kWrong));
  CHECK(record(R"("device": "GPU 9000", "route": "native", "pixels": 8)").verdict == Verdict::deviates);
  CHECK(contains(check().message, "too red"));
  CHECK(record(R"("device": "GPU 9000", "pixels": 7)").verdict == Verdict::failed);
  CHECK(record(R"("device": "GPU 8000", "pixels": 8)").verdict == Verdict::failed);
  CHECK(record(R"("device": "GPU 9000", "route": "wine-opengl", "pixels": 8)").verdict == Verdict::failed);
  record(R"("device": "GPU 9000", "pixels": 8)");
  update(gpu(0.5f));
  CHECK(fails_with("no longer shows"));
}

TEST_CASE_FIXTURE(Folder, "the CPU does not replace a GPU's pictures unasked") {
  update(gpu(kWrong));
  const std::string before = read_file(*this / "pictures/a.png");
  CHECK_THROWS_WITH_AS(update(), doctest::Contains("--replace-hardware"), Error);
  CHECK(read_file(*this / "pictures/a.png") == before);
  CHECK(open().update("a.json", cpu_backend(), {.replace_hardware = true}));
  CHECK_FALSE(std::filesystem::exists(*this / "pictures/a@depth.png"));
}

TEST_CASE_FIXTURE(Folder, "scenes are found in subfolders, and a lost one fails until it is updated") {
  write("sub/b.json", scene_file());
  write(".vscode/settings.json", "{}");
  CHECK(open().scenes() == std::vector<std::string>{"a.json", "sub/b.json"});
  GoldenFolder first = open(), second = open();
  first.update("a.json", cpu_backend());
  second.update("sub/b.json", cpu_backend());
  CHECK(check().verdict == Verdict::passed);

  std::filesystem::remove(*this / "a.json");
  CHECK(open().lost_scenes() == std::vector<std::string>{"a.json"});
  CHECK(fails_with("gone"));
  update();
  CHECK(open().lost_scenes().empty());
  CHECK_FALSE(std::filesystem::exists(picture()));
  CHECK(open().check("sub/b.json", cpu_backend()).verdict == Verdict::passed);
}

TEST_CASE_FIXTURE(Folder, "a manifest of another version, or that points outside the folder, is refused") {
  write("pictures/manifest.json", R"({"version": 2, "things": []})");
  CHECK_THROWS_WITH_AS(open(), doctest::Contains("version 1 only"), Error);
  write("pictures/manifest.json",
        R"({"version": 1, "scenes": {"a.json": {"hash": "", "pictures": ["../t.png"]}}})");
  CHECK_THROWS_WITH_AS(open(), doctest::Contains("without a folder"), Error);
  write("pictures/manifest.json",
        R"({"version": 1, "scenes": {"../b.json": {"hash": "", "pictures": ["t.png"]}}})");
  CHECK_THROWS_WITH_AS(open(), doctest::Contains("inside the folder"), Error);
}

TEST_CASE_FIXTURE(Folder, "a manifest as an editor saves it is read, and left alone while it is right") {
  update();
  std::string edited = "\xEF\xBB\xBF// checked\r\n";
  for (const char c : read_file(*this / "pictures/manifest.json"))
    edited += c == '\n' ? "\r\n" : std::string(1, c);
  write("pictures/manifest.json", edited);
  CHECK(check().verdict == Verdict::passed);
  CHECK_FALSE(update());
  CHECK(read_file(*this / "pictures/manifest.json") == edited);
}

TEST_CASE_FIXTURE(Folder, "a damaged manifest is refused with its name and line") {
  update();
  const std::string whole = read_file(*this / "pictures/manifest.json");
  for (const std::string& damaged :
       {std::string(), whole.substr(0, whole.size() / 2), "<<<<<<< HEAD\n" + whole,
        std::string(R"({"version": 1, "scenes": {"a.json": {"pictures": []}}})")}) {
    write("pictures/manifest.json", damaged);
    CHECK_THROWS_WITH_AS(open(), doctest::Contains("manifest.json:"), Error);
  }
}

TEST_CASE_FIXTURE(Folder, "two scenes do not share a picture") {
  update(gpu(0.5f));
  write("a@depth.json", scene_file());
  CHECK_THROWS_WITH_AS(open().update("a@depth.json", cpu_backend()), doctest::Contains("rename"), Error);
  CHECK(check().verdict == Verdict::passed);
}

TEST_CASE("shards share out every item once") {
  for (std::size_t item = 0; item < 10; ++item) {
    CHECK(Shard{1, 3}.takes(item) + Shard{2, 3}.takes(item) + Shard{3, 3}.takes(item) == 1);
  }
}

}  // namespace topleft::golden::test
