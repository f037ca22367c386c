#include <cmath>

#include "tests/assets/fixtures.h"

namespace topleft::test {
namespace {

constexpr const char* kTriangle =
    "v 0 0 1\nv 1 0 1\nv 0 1.5 1\nvt 0 0\nvt 1 0\nvt 0 0.75\nvn 0 0 1\nf 1/1/1 2/2/1 3/3/1\n";

Model obj(const std::string& text, const ModelOptions& options = {}) {
  return load_model(Scratch().write("a.obj", text), options);
}

// The triangle with one material, beside three textures.
Draw with_material(const std::string& statements, const ModelOptions& options = {}) {
  const Scratch folder;
  folder.write("maps/red wood.png", png_of(1, 1, {200, 0, 0, 255}));
  folder.write("clear.png", png_of(1, 1, {9, 9, 9, 51}));
  folder.write("my materials.mtl",
               "newmtl unused\nKd 0 1 0\nmap_Kd absent.png\nnewmtl Material #2\n" + statements);
  const Path path = folder.write("a.obj", concat("mtllib my materials.mtl\nusemtl Material #2\n", kTriangle));
  return load_model(path, options).parts.at(0).draw;
}

// Of triangles in the plane of x and another axis, whichever way they face.
float area_of(const Floats& p, int axis) {
  float area = 0;
  for (std::size_t i = 0, j = axis; i < p.size(); i += 9, j += 9) {
    area += std::abs((p[i + 3] - p[i]) * (p[j + 6] - p[j]) - (p[j + 3] - p[j]) * (p[i + 6] - p[i])) / 2;
  }
  return area;
}

TEST_CASE("OBJ becomes left-handed and clockwise, with v running down") {
  const Model model = obj(kTriangle);
  REQUIRE(model.parts.size() == 1);
  CHECK(corner_values(model.parts[0], "POSITION0") == Floats{0, 0, -1, 0, 1.5f, -1, 1, 0, -1});
  CHECK(corner_values(model.parts[0], "TEXCOORD0") == Floats{0, 1, 0, 0.25f, 1, 1});
  CHECK(corner_values(model.parts[0], "NORMAL0") == Floats{0, 0, -1, 0, 0, -1, 0, 0, -1});
  CHECK(model.bounds.max == Vec3{1, 1.5f, -1});
}

TEST_CASE("other spellings of an OBJ give the same mesh") {
  const std::string clean = kTriangle;
  const ModelPart expected = obj(clean).parts[0];
  for (const std::string& text :
       {"\xEF\xBB\xBF" + clean, replaced(clean, "\n", "\r\n"), replaced(clean, "\n", "\r"),
        replaced(clean, " ", "\t "), clean.substr(0, clean.size() - 1),
        replaced(clean, "\n", " # note\n\n  "), replaced(clean, "1 2/2", "1 \\\n2/2"),
        replaced(clean, "1/1/1 2/2/1 3/3/1", "-3/-3/-1 -2/-2/-1 -1/-1/-1"), replaced(clean, "1.5", "+15E-1"),
        replaced(clean, "1/1/1 2/2/1 3/3/1", "1/1 2/2 3/3"), replaced(clean, "vn 0 0 1", "vn -nan -nan -nan"),
        "mtllib absent.mtl\nusemtl None\ng a b\no c\ns off\n" + clean, "usemtl unlisted\n" + clean,
        replaced(clean, "vn 0 0 1", ""), replaced(clean, " ", "\v")}) {
    CAPTURE(text);
    const ModelPart actual = obj(text).parts.at(0);
    for (const char* name : {"POSITION0", "TEXCOORD0", "NORMAL0"})
      CHECK(corner_values(actual, name) == corner_values(expected, name));
  }
}

TEST_CASE("missing normals are smooth over gentle edges, or as the smoothing groups say") {
  // A roof whose two halves meet at the origin.
  const auto normal_at_ridge = [](const char* drop, const char* smoothing) {
    const Model model = obj(
        concat("v 0 0 0\nv 0 1 0\nv -4 0 ", drop, "\nv 4 0 ", drop, "\n", smoothing, "\nf 1 2 3\nf 1 4 2\n"));
    return corner_values(model.parts[0], "NORMAL0")[0];
  };
  CHECK(normal_at_ridge("-1", "") == 0);
  CHECK(normal_at_ridge("-3", "") == doctest::Approx(-0.6));
  CHECK(normal_at_ridge("-3", "s 1") == doctest::Approx(0));
  CHECK(normal_at_ridge("-1", "s off") == doctest::Approx(-1 / std::sqrt(17)));
  CHECK(
      obj("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3", {.generate_normals = false}).parts[0].draw.mesh->normals() ==
      nullptr);
}

TEST_CASE("concave polygons are covered exactly, wherever they lie and start") {
  const std::vector<std::vector<Vec2>> shapes{
      {{0, 0}, {1, 5}, {2, 0}, {1, 9}},                                  // a dart
      {{0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}},                  // an L
      {{0, 0}, {3, 0}, {3, 2}, {2, 2}, {2, 1}, {1, 1}, {1, 2}, {0, 2}},  // a U
      {{0, 0}, {1, 0}, {2, 0}, {2, 1}, {2, 2}, {0, 2}}};
  const float areas[] = {4, 3, 5, 4};
  for (int test = 0; test < 4 * 8 * 4; ++test) {
    const std::vector<Vec2>& shape = shapes[test % 4];
    const int start = test / 4 % 8;
    const float shift = test / 32 % 2 ? -20 : 7, mirror = test / 64 ? -1 : 1;
    std::string text, face = "f";
    for (std::size_t i = 0; i < shape.size(); ++i) {
      text += concat("v ", mirror * shape[i].x + shift, " 3 ", shape[i].y + 2 * shift, "\n");
      face += concat(" ", (i + start) % shape.size() + 1);
    }
    const Floats p = corner_values(obj(text + face).parts.at(0), "POSITION0");
    CAPTURE(text + face);
    CHECK(area_of(p, 2) == areas[test % 4]);
  }
}

TEST_CASE("a face may have hundreds of corners") {
  // A comb with 100 teeth, then a triangle.
  std::string text = "v 0 -1 0\nv 200 -1 0\n", face = "f";
  for (int x = 200; x > 0; x -= 2)
    text += concat("v ", x, " 9 0\nv ", x - 1, " 9 0\nv ", x - 1, " 0 0\nv ", x - 2, " 0 0\n");
  for (int i = 1; i <= 402; ++i) face += concat(" ", i);
  const Floats p = corner_values(obj(text + face + "\nf 1 2 3").parts.at(0), "POSITION0");
  CHECK(area_of(p, 1) == 200 + 100 * 9 + 1000);
}

TEST_CASE("OBJ has lines, points and vertex colours") {
  const Model model =
      obj("v 0 0 0 255 0 0\nv 1 0 0 0 51 0\nv 2 0 0 0 0 0\ng lines\nl 1 2 3\ng points\np 2 1\n");
  REQUIRE(model.parts.size() == 2);
  CHECK(model.parts[0].draw.topology == Topology::line_list);
  CHECK(corner_values(model.parts[0], "POSITION0") == Floats{0, 0, 0, 1, 0, 0, 1, 0, 0, 2, 0, 0});
  CHECK(corner_values(model.parts[1], "COLOR0") == Floats{0, 0.2f, 0, 1, 1, 0, 0, 1});
  CHECK(obj("v 0 0 0\nv 1 0 0").parts.at(0).draw.topology == Topology::point_list);
}

TEST_CASE("a bad OBJ is refused with its line") {
  CHECK_FAILS(obj(replaced(kTriangle, "1.5", "1,5")), "a.obj: line 3: \"1,5\" is not a number");
  CHECK_FAILS(obj(replaced(kTriangle, "3/3/1", "4/3/1")), "line 8: there is no vertex 4");
  CHECK_FAILS(obj(replaced(kTriangle, "3/3/1", "3/-4/1")), "no texture coordinate -4");
  CHECK_FAILS(obj(replaced(kTriangle, "3/3/1", "3/3/")), "corner 3");
  CHECK_FAILS(obj(replaced(kTriangle, " 3/3/1", "")), "needs 3 corners");
  CHECK_FAILS(obj("v 1 2"), "needs 3 numbers");
  CHECK_FAILS(obj("v;1;2;3"), "line 1: expected a keyword");
  CHECK_FAILS(obj("\xFF\xFEv"), "UTF-16");
  CHECK_FAILS(obj("v 0 0 0\nsurf 0 1 0 1 1"), "free-form");
  CHECK_FAILS(obj("# nothing"), "nothing to draw");
  CHECK_FAILS(obj(concat("mtllib absent.mtl\nusemtl a\n", kTriangle)), "absent.mtl: cannot read");
}

TEST_CASE("MTL colours") {
  CHECK(with_material("Kd 0.5 0.25 1").tint == Color{0.5f, 0.25f, 1, 1});
  CHECK(with_material("KD 0.5").tint == Color{0.5f, 0.5f, 0.5f, 1});
  CHECK(with_material("Kd 0.5", {.srgb = true}).tint.r == doctest::Approx(0.214041));
  CHECK(with_material("Ke 1 0.5 0").stages.at(0).constant == Color{1, 0.5f, 0, 1});
  CHECK(with_material("Kd 0.5\nmap_Kd absent.png", {.materials = false}).tint == kWhite);
  CHECK_FAILS(with_material("Kd 0,5 0,5 0,5"), "my materials.mtl: line 5");
}

TEST_CASE("d wins over Tr (tinyobjloader/tinyobjloader#43)") {
  for (const char* opaque : {"d 1\nTr 0", "Tr 0\nd 1", "d 1\nTr 1", "Tr 1.000"})
    CHECK_FALSE(with_material(opaque).blend);
  CHECK(with_material("Tr 0.25").tint.a == 0.75f);
  CHECK(with_material("d 0.25").blend);
}

TEST_CASE("MTL textures") {
  for (const char* statement :
       {"map_Kd maps/red wood.png", "map_kd MAPS\\red wood.png", "Kd 0 0 0\nmap_Kd \"maps/red wood.png\""}) {
    const Draw draw = with_material(statement);
    CHECK(draw.tint == kWhite);
    CHECK(bytes_at(draw.stages.at(0).source.texture->level(0, 0), 0, 0) == Rgba{200, 0, 0, 255});
  }
  CHECK(with_material("map_Kd C:\\Users\\me\\clear.png").stages.at(0).alpha.op == StageOp::select_arg2);
  const TextureStage stage = with_material("map_Kd -s 2 3 -clamp on -o 0.5 clear.png").stages.at(0);
  CHECK(stage.sampler.address_v == Address::clamp);
  CHECK(Vec4{1, 0, 1, 0} * stage.transform.value_or(TextureTransform{}).matrix == Vec4{2.5f, -2, 1, 0});
  CHECK(with_material("map_d clear.png").stages.at(0).source.texture->texel(0, 0, 0, 0).a == 0.2f);
  CHECK(with_material("map_d maps/red wood.png").stages.at(0).source.texture->texel(0, 0, 0, 0).a ==
        200.0f / 255);
  CHECK_FAILS(with_material("map_Kd lost.png"), "lost.png: cannot read: no such file");
}

TEST_CASE("each texture is decoded once, and each file is listed") {
  const Scratch folder;
  const Path texture = folder.write("t.png", png_of(1, 1, {1, 2, 3, 255}));
  const Path first = folder.write("a.mtl", "newmtl a\nmap_Kd t.png"),
             second = folder.write("b.mtl", "newmtl b\nmap_Kd t.png");
  const std::string text =
      concat("mtllib a.mtl b.mtl\nusemtl a\n", kTriangle, "usemtl b\nf 1 2 3\nusemtl a\nf 3 2 1\n");
  const Model model = load_model(folder.write("a.obj", text));
  REQUIRE(model.parts.size() == 2);
  CHECK(model.parts[0].draw.stages.at(0).source == model.parts[1].draw.stages.at(0).source);
  CHECK(model.files == std::vector{folder / "a.obj", first, second, texture});
  CHECK_FAILS(load_model(folder.write("a.obj", replaced(text, "usemtl b", "usemtl c"))),
              "\"c\" is not in a.mtl");
}

}  // namespace
}  // namespace topleft::test
