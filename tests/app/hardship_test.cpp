// render past the limits, and short of memory, disk or rights.
#include <thread>

#include "rasterizer/frame/limits.h"
#include "scenes/json/output.h"
#include "tests/app/run.h"

namespace topleft::test {
namespace {

namespace fs = std::filesystem;

#ifdef __SANITIZE_ADDRESS__
constexpr bool kCanCap = false;  // the sanitizer reserves terabytes of addresses
#else
constexpr bool kCanCap = !os::kWindows;
#endif

// Renders to out.png, through a program such as prlimit.
os::Finished render_under(std::vector<std::string> wrapper, const Scratch& folder, const std::string& input,
                          const std::string& size = "8x8") {
  os::Command command =
      topleft_command(folder, {"render", input, "-o", "out.png", "--size", size, "--threads", "1"});
  command.arguments.insert(command.arguments.begin(), wrapper.begin(), wrapper.end());
  return os::run(command);
}

bool is_refusal(const os::Finished& result, std::string_view cause) {
  return result.status == 2 && has(result.errors, cause) && std::ranges::count(result.errors, '\n') == 1;
}

// Each @ becomes the number of its copy.
std::string repeated(std::size_t count, std::string_view pattern) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) {
    for (const char letter : pattern) text += letter == '@' ? std::to_string(i) : std::string(1, letter);
  }
  return text;
}

std::string with_table(const char* table, const std::string& members) {
  return concat(R"({"draws": [], ")", table, "\": {", members, "}}");
}

std::string shader_key(const std::string& declarations, const std::string& body,
                       const std::string& keys = "") {
  const std::string source = "float4 vs_main(float4 p : POSITION) : SV_Position { return p; }\n" +
                             declarations + "\nfloat4 ps_main(float4 p : SV_Position) : SV_Target { " + body +
                             " }";
  return R"("shader": {"source": )" + json::Output(source).text() + ", " + keys + "}";
}

// In far less memory and time than what is asked for would take.
class Capped : public Scratch {
 public:
  void refuses(const std::string& scene, const std::string& cause) const {
    write("scene.json", scene);
    const os::Finished result = render_under({"prlimit", "--as=400000000", "--cpu=5"}, *this, "scene.json");
    CHECK_MESSAGE(is_refusal(result, cause), scene.substr(0, 200), " gives ", result.errors);
  }
  void refuses_shader(const std::string& declarations, const std::string& body,
                      const std::string& cause) const {
    refuses(scene_with_draw(shader_key(declarations, body)), cause);
  }
  // It takes no room on the disk.
  void write_zeros(std::string_view name, std::uint64_t bytes) const {
    fs::resize_file(write(name, ""), bytes);
  }
};

TEST_CASE("frames past the limits are refused at once" * doctest::skip(!kCanCap)) {
  const Capped capped;
  capped.refuses(R"({"size": [16385, 1], "draws": []})", "from 1 to 16384");
  capped.refuses(with_table("targets", repeated(63, R"("t@": {},)")), "limit of 64");
  capped.refuses(with_table("targets", repeated(17, R"("t@": {"size": [8192, 8192]},)")), "limit is 4096");
  capped.refuses(R"({"passes": [)" + repeated(4097, "{},") + "]}", "at most 4096 passes");
  std::string zeros = "0,";
  while (zeros.size() <= 2 * limits::kDraws) zeros += zeros;
  capped.refuses(scene_with(R"("draws": [)" + zeros + "]"), "at most 4194304 draws");
  capped.refuses(
      scene_with(R"("draws": [)" + repeated(1025, R"({"mesh": "quad", "instance_count": 1048576},)") + "]"),
      "limit is 2147483648");
  capped.refuses(scene_with_draw(R"("stages": [)" + repeated(9, "{},") + "]"), "at most 8 stages");
  capped.refuses(scene_with_draw(R"("lights": [)" + repeated(9, "{},") + "]"), "at most 8 lights");
}

TEST_CASE("files, textures, meshes and text past the limits are refused at once" * doctest::skip(!kCanCap)) {
  const Capped capped;
  capped.refuses(std::string(100'000, '['), "nest deeper than the limit of 64");
  capped.write_zeros("huge.png", limits::kFileBytes + 1);
  capped.refuses(with_table("textures", R"("t": "huge.png")"), "limit is 2147483648");
  for (const char* texture : {R"({"noise": {}, "size": [16384, 16384], "format": "rgba32f"})",
                              R"({"noise": {}, "resize": [16384, 16384], "format": "rgba32f"})"}) {
    capped.refuses(with_table("textures", concat(R"("t": )", texture)), "limit is 2048 MiB");
  }
  capped.refuses(with_table("textures", R"("t": {"size": [12000, 12000], "faces": [)" +
                                            repeated(6, R"({"noise": {}},)") + "]}"),
                 "limit is 2048 MiB");
  capped.refuses(with_table("meshes", R"("m": {"sphere": {"segments": 8192, "rings": 4096}})"),
                 "16777216 cells");
  capped.refuses(with_table("meshes", R"("m": {"vertex_count": 134217729})"), "to 134217728");
  capped.refuses(R"({"draws": [{"text": "x", "size": 1e9}]})", "from 1 to 1024");
  capped.refuses(R"({"draws": [{"text": ")" + std::string(limits::kTextBytes + 1, 'x') + "\"}]}",
                 "limit of 1048576");
}

TEST_CASE("small things that add up are refused before any is made" * doctest::skip(!kCanCap)) {
  const Capped capped;
  const std::string cause = "more memory than the limit of 4096 MiB";
  const std::string texture = R"({"noise": {}, "size": [512, 512]})", shape = R"({"grid": {"cells": 256}})";
  capped.refuses(with_table("textures", repeated(4097, R"("t@": )" + texture + ",")), cause);
  capped.refuses(with_table("meshes", repeated(1000, R"("m@": )" + shape + ",")), cause);
  capped.refuses(R"({"passes": [{"draws": [)" + repeated(1000, R"({"mesh": )" + shape + "},") + "]}]}",
                 cause);
  capped.refuses(
      scene_with(R"("draws": [)" +
                 repeated(4097, R"({"mesh": "quad", "stages": [{"texture": )" + texture + "}]},") + "]"),
      cause);
  // Each draw has its own 64 KiB of constants.
  capped.refuses(
      scene_with(R"("defaults": {"mesh": "quad", )" + shader_key("float4 a[4096];", "return a[p.x];") +
                 R"(}, "draws": [)" + repeated(65537, "{},") + "]"),
      cause);
  // Each byte starts a vertex.
  capped.write_zeros("vertices.bin", 20 << 20);
  capped.refuses(
      with_table("meshes", R"("m": {"vertices": {"binary": "vertices.bin", "stride": 1, "elements": [)" +
                               repeated(32, R"({"semantic": "A@", "format": "float4", "offset": 0},)") +
                               "]}}"),
      cause);
}

TEST_CASE("shaders past the limits are refused at once" * doctest::skip(!kCanCap)) {
  const Capped capped;
  capped.refuses_shader("", "while (p.x > 0) ++p.x; return p;", "loops more than 65536 times");
  capped.refuses_shader("", "float4 a[200000000]; return a[p.x];", "more than 65536 scalars");
  capped.refuses_shader("float4 a[4097];", "return a[p.x];", "at most 4096 registers");
  capped.refuses_shader(repeated(15, "cbuffer B@ { float a@; };"), "return " + repeated(15, "a@ + ") + "0;",
                        "at most 14");
  capped.refuses_shader("Texture2D t[129];", "return " + repeated(129, "t[@][uint2(0, 0)] + ") + "0;",
                        "at most 128");
  capped.refuses_shader("Texture2D t; SamplerState s[17];",
                        "return " + repeated(17, "t.Sample(s[@], 0) + ") + "0;", "at most 16");
  capped.refuses_shader(std::string(limits::kShaderSourceBytes, ' '), "return 1;", "limit of 4194304 bytes");
  capped.refuses(
      scene_with_draw(shader_key("", "return 1;", R"("includes": {)" + repeated(256, R"("@": "",)") + "}")),
      "limit of 256");
  capped.refuses(scene_with_draw(shader_key("#include \"a\"", "return 1;",
                                            R"("includes": {"a": "#include \"b\"", "b": "#include \"a\""})")),
                 "a:1: it includes itself");
  capped.write_zeros("huge.spv", 4 * limits::kSpirvWords + 4);
  capped.refuses(scene_with_draw(R"("shader": {"file": "huge.spv"})"), "limit is 16777216");
}

TEST_CASE("short of memory or of disk, render says so and leaves the old picture alone" *
          doctest::skip(!kCanCap)) {
  const Scratch folder;
  folder.write("out.png", "old");
  const std::string scene = shipped("cubes.json");
  CHECK(is_refusal(render_under({"prlimit", "--as=100000000"}, folder, scene, "8000x8000"), "out of memory"));
  CHECK(is_refusal(render_under({"prlimit", "--fsize=1000"}, folder, scene, "640x480"),
                   "out.png: cannot write"));
  CHECK(read_file(folder / "out.png") == "old");
  CHECK(std::distance(fs::directory_iterator(folder.folder), {}) == 1);
}

TEST_CASE("an interrupt leaves no part of a picture, under any name" * doctest::skip(os::kWindows)) {
  const Scratch folder;
  // Writing takes most of this command's time.
  const os::Command command = topleft_command(folder, {"render", shipped("triangle.json"), "-o", "f.dds",
                                                       "--size", "512x512", "--frames", "0:99999"});
  for (int run = 0; run < 6; ++run) {
    std::optional<os::Child> child(std::in_place, command);
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
    while (!fs::exists(folder / "f_0002.dds") && std::chrono::steady_clock::now() < deadline)
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    child.reset();  // which kills it
    for (const fs::directory_entry& entry : fs::directory_iterator(folder.folder))
      CHECK(entry.file_size() == fs::file_size(folder / "f_0000.dds"));
    REQUIRE(fs::remove(folder / "f_0002.dds"));
  }
}

TEST_CASE("HLSL compiles without a home to write to, and again if the cache is cut short" *
          doctest::skip(os::kWindows)) {
  const Scratch folder;
  folder.write("s.json", scene_with_draw(shader_key("", "return float4(0, 1, 0, 1);")));
  // Not even root can make a folder in a file.
  const std::string home = to_utf8(folder.write("home", ""));
  const std::vector<std::string> homeless{"env", "HOME=" + home,
                                          "XDG_CACHE_HOME=", "TMPDIR=" + to_utf8(folder.folder)};
  int cached = 0;
  for (int run = 0; run < 2; ++run) {
    REQUIRE(render_under(homeless, folder, "s.json").status == 0);
    CHECK(rgba(load_image(folder / "out.png"), 4, 4) == 0x00FF00FF);
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder.folder)) {
      if (entry.path().extension() != ".spv") continue;
      fs::resize_file(entry, 64);
      ++cached;
    }
  }
  CHECK(cached == 4);
}

}  // namespace
}  // namespace topleft::test
