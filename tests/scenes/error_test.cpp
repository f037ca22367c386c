// Bad scenes get one line that names the file, the place and the cause.
#include <random>

#include "tests/scenes/support.h"

namespace topleft::test {
namespace {

std::string draw_error(const std::string& keys) { return error_of(scene_with_draw(keys)); }
std::string mesh_error(const std::string& mesh) {
  return error_of(R"({"draws": [], "meshes": {"m": )" + mesh + "}}");
}
std::string texture_error(const std::string& texture) {
  return error_of(R"({"draws": [], "textures": {"t": )" + texture + "}}");
}

TEST_CASE("unknown names suggest the nearest") {
  CHECK(error_of(R"({"darws": []})") == R"(scene.json: darws: unknown key "darws"; did you mean "draws"?)");
  CHECK(draw_error(R"("stages": [{}, {"fliter": "point"}])") ==
        R"(scene.json: draws[0].stages[1].fliter: unknown key "fliter"; did you mean "filter"?)");
  CHECK(draw_error(R"("cull": "back")") ==
        R"(scene.json: draws[0].cull: unknown value "back"; expected one of "none", "cw", "ccw")");
  CHECK(error_of(scene_with(R"("draws": [{"mesh": "quads"}])")) ==
        R"(scene.json: draws[0].mesh: unknown mesh "quads"; did you mean "quad"?)");
  CHECK(has(error_of(scene_with(R"("draws": [{"mseh": "quad"}])")), R"(did you mean "mesh"?)"));
  CHECK(has(draw_error(R"("stages": ["rad"])"), R"(unknown texture "rad"; did you mean "red"?)"));
  CHECK(has(error_of(R"({"passes": [{"target": "colour"}]})"), R"(did you mean "color"?)"));
  CHECK(has(error_of(scene_with(R"("defaults": {"cul": 1}, "draws": [{"mesh": "quad"}])")),
            "defaults.cul: unknown key"));
}

TEST_CASE("a name with odd characters stays on one line") {
  CHECK(error_of(R"({"draws": [], "meshes": {"a\nb.c": 5}})") ==
        R"(scene.json: meshes["a\nb.c"]: expected an object, found 5)");
}

TEST_CASE("syntax errors give the line and column") {
  CHECK(error_of("{\n  \"size\": [1 2]\n}") ==
        "scene.json: line 2, column 14: missing a comma or ']' after an array element");
  CHECK(has(error_of(R"({"draws": [)"), "ends before"));
  CHECK(has(error_of(""), "empty"));
  CHECK(has(error_of(R"({"textures": {"t": "art\wood.png"}})"), "lone backslash"));
  CHECK(has(error_of(std::string("\xFF\xFE{\0}\0", 6)), "UTF-16"));
  CHECK(has(error_of("{\"description\": \"caf\xE9\"}"), "not UTF-8"));
  CHECK(has(error_of("solid teapot"), "expected a JSON scene, OBJ, glTF or GLB"));
  CHECK(error_of("// old line ends\r{\"draws\": []}") == "");
  CHECK(has(error_of("[]"), "expected an object"));
}

TEST_CASE("wrong values say what was expected") {
  CHECK(error_of("{}") == R"(scene.json: the key "draws" is missing)");
  CHECK(has(error_of(R"({"version": 2, "draws": []})"), "version 1 only"));
  CHECK(has(error_of(R"({"size": [0, 4], "draws": []})"),
            "size[0]: expected a whole number from 1 to 16384, found 0"));
  CHECK(has(error_of(R"({"samples": 3, "draws": []})"), "expected 1, 2, 4 or 8"));
  CHECK(has(draw_error(R"("cull": "cw", "cull": "ccw")"), "appears twice"));
  CHECK(has(draw_error(R"("first": 1.5)"), "whole number"));
  CHECK(has(draw_error(R"("world": [1, 2, 3])"), "expected a list of 16 numbers, found a list of 3"));
  CHECK(has(draw_error(R"("world": {"scale": 2, "rotate_x": 1})"), "one key"));
  CHECK(has(draw_error(R"("tint": "red")"), "expected a colour"));
  CHECK(has(draw_error(R"("camera": {"eye": [0, 0, 0]})"), "draws[0].camera: the eye is at"));
  CHECK(has(draw_error(R"("camera": {"near": 0})"), "above 0"));
  CHECK(has(draw_error(R"("stages": ["color"])"), "scene.json: draws[0]: "));
}

TEST_CASE("bad meshes") {
  CHECK(has(mesh_error(R"({"positions": [[0, 0, 0]], "indices": [0, 0, 1]})"),
            "m.indices[2]: index 1 is out of range"));
  CHECK(has(mesh_error(R"({"positions": [[0, 0, 0]], "uvs": [[0, 0], [1, 1]]})"), "m.uvs: has 2 vertices"));
  CHECK(has(mesh_error(R"({"positions": [[0, 0, 0], [0, 0]]})"), "positions[1]: expected 3 numbers"));
  CHECK(has(mesh_error(R"({"positions": [0, 0, 0, 1]})"), "do not divide"));
  CHECK(has(mesh_error(R"({"positions": [["time", 0, 0]]})"), "cannot move"));
  CHECK(has(mesh_error(R"({"positions": [], "cube": {}})"), "cannot stand"));
  CHECK(has(
      mesh_error(
          R"({"vertices": {"words": [1, 2, 3, 4], "elements": [{"semantic": "POSITION", "format": "float3"}]}})"),
      "16 bytes are not a whole number of vertices"));
  CHECK(has(mesh_error(R"({"file": "absent.obj"})"), "meshes.m.file: absent.obj"));
}

TEST_CASE("bad textures") {
  CHECK(has(texture_error(R"({"file": "absent.png"})"), "textures.t.file: absent.png"));
  CHECK(has(texture_error("{}"), "needs a source"));
  CHECK(has(texture_error(R"({"bytes": "00ff", "size": [1, 1]})"), "take 4 bytes, not 2"));
  CHECK(has(texture_error(R"({"bytes": "0g", "size": [1, 1]})"), "hexadecimal"));
  CHECK(has(texture_error(R"({"texels": [["#000000"], ["#000000", "#ffffff"]]})"), "as in the first row"));
  CHECK(has(texture_error(R"({"faces": [{"color": "#000000"}]})"), "six faces"));
}

TEST_CASE("a damaged scene loads or gives one line") {
  const Path path = source_path("scenes/topologies.json");
  const std::string clean = read_file(path);
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 400; ++round) {
    std::string text = clean;
    const std::size_t place = random() % text.size();
    text[place] = "0-e[]{}\",:x\\\n"[random() % 13];
    if (round % 8 == 0) text.resize(place);
    const std::string error = error_of(text, path);
    refused += !error.empty();
    CHECK((error.empty() || (error.starts_with(to_utf8(path)) && !has(error, "\n"))));
  }
  CHECK(refused > 200);
}

}  // namespace
}  // namespace topleft::test
