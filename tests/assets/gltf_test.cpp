#include <utility>

#include "tests/assets/gltf_file.h"

namespace topleft::test {
namespace {

Floats positions(const Model& model) { return corner_values(model.parts.at(0), "POSITION0"); }

std::vector<std::uint32_t> indices_in_mode(int mode) {
  const Model model = GltfFile{}.load_with(R"("mode": 5)", concat(R"("mode": )", mode));
  const auto indices = model.parts.at(0).draw.mesh->indices();
  return {indices.begin(), indices.end()};
}

std::string glb(std::string json, const std::string& buffer) {
  json.append((4 - json.size() % 4) % 4, ' ');
  const auto size = [](std::size_t bytes) { return raw<std::uint32_t>({static_cast<std::uint32_t>(bytes)}); };
  return "glTF" + size(2) + size(28 + json.size() + buffer.size()) + size(json.size()) + "JSON" + json +
         size(buffer.size()) + std::string("BIN\0", 4) + buffer;
}

TEST_CASE("glTF nodes nest, and become left-handed") {
  const Model model =
      GltfFile{.nodes = R"({"translation": [0, 0, 5], "rotation": [0, 0, 2, 2], "children": [1]},
                                           {"mesh": 0, "matrix": [2,0,0,0, 0,1,0,0, 0,0,1,0, 1,0,0,1]})"}
          .load();
  const Vec4 corner = Vec4{1, 1, 0, 1} * model.parts.at(0).draw.world;
  CHECK(corner.x == doctest::Approx(-1));
  CHECK(corner.y == doctest::Approx(3));
  CHECK(corner.z == -5);
  CHECK(corner_values(model.parts[0], "NORMAL0")[2] == -1);
}

TEST_CASE("only the default scene is shown, and its nodes share meshes") {
  const Model model = GltfFile{.nodes = R"({"mesh": 0}, {"mesh": 0, "name": "b"}, {"mesh": 0})",
                               .more = R"(, "scene": 1, "scenes": [{"nodes": [0]}, {"nodes": [1, 2]}])"}
                          .load();
  REQUIRE(model.parts.size() == 2);
  CHECK(model.parts[0].draw.name == "b");
  CHECK(model.parts[0].draw.mesh == model.parts[1].draw.mesh);
}

TEST_CASE("all seven primitive modes") {
  using Indices = std::vector<std::uint32_t>;
  for (const int mode : {0, 1, 3}) CHECK(indices_in_mode(mode) == Indices{0, 1, 2, 3});
  CHECK(indices_in_mode(2) == Indices{0, 1, 2, 3, 0});
  CHECK(indices_in_mode(4) == Indices{0, 2, 1});
  CHECK(indices_in_mode(5) == Indices{0, 2, 1, 1, 2, 3});
  CHECK(indices_in_mode(6) == Indices{1, 0, 2, 2, 0, 3});
  CHECK_FAILS(indices_in_mode(7), "mode 7");
}

TEST_CASE("interleaved data gives the packed file's mesh (BabylonJS/Babylon.js#2374)") {
  const GltfFile file{
      .primitive = R"("attributes": {"POSITION": 3, "NORMAL": 4}, "mode": 5)",
      .more_accessors = R"(, {"bufferView": 1, "componentType": 5126, "count": 4, "type": "VEC3"},
                        {"bufferView": 1, "byteOffset": 12, "componentType": 5126, "count": 4, "type": "VEC3"})",
      .data = raw<float>({-1, -1, 0, 0, 0, 1, 1, -1, 0, 0, 0, 1, -1, 1, 0, 0, 0, 1, 1, 1, 0, 0, 0, 1})};
  const Model interleaved = file.load_with(R"("byteOffset": 128)", R"("byteOffset": 128, "byteStride": 24)");
  const Model packed = GltfFile{}.load();
  CHECK(positions(interleaved) == positions(packed));
  CHECK(corner_values(interleaved.parts[0], "NORMAL0") == corner_values(packed.parts[0], "NORMAL0"));
}

TEST_CASE("a sparse accessor with no view is zeros, then the overrides (DiligentGraphics/DiligentFX#265)") {
  GltfFile file{
      .primitive = R"("attributes": {"POSITION": 3}, "mode": 0)",
      .more_accessors = R"(, {"componentType": 5126, "count": 3, "type": "VEC3", "sparse": {"count": 1,
                  "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 1, "byteOffset": 4}}})",
      .data = raw<int>({1}) + raw<float>({4, 5, 6})};
  CHECK(positions(file.load()) == Floats{0, 0, 0, 4, 5, -6, 0, 0, 0});
  file.data[0] = 3;
  CHECK_FAILS(file.load(), "the sparse index 3");
}

TEST_CASE("byte indices and normalised colours are read, and missing normals are flat") {
  GltfFile file{.primitive = R"("attributes": {"POSITION": 0, "COLOR_0": 4}, "indices": 3)",
                .more_accessors = R"(, {"bufferView": 1, "componentType": 5121, "count": 3, "type": "SCALAR"},
                  {"bufferView": 1, "byteOffset": 4, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC3"})",
                .data = raw(Bytes{1, 3, 2, 0, 9, 9, 9, 255, 0, 0, 0, 51, 0, 0, 0, 255})};
  const Model model = file.load();
  CHECK(corner_values(model.parts[0], "COLOR0") == Floats{1, 0, 0, 1, 0, 0.2f, 0, 1, 0, 0, 1, 1});
  CHECK(corner_values(model.parts[0], "NORMAL0") == Floats{0, 0, -1, 0, 0, -1, 0, 0, -1});
  file.data[1] = 4;
  CHECK_FAILS(file.load(), "the index 4 is past the last of 4 vertices");
}

TEST_CASE("morph weights, skins and instances place the vertices") {
  const GltfFile morphed{
      .nodes = R"({"mesh": 0, "weights": [0.5]})",
      .primitive = R"("attributes": {"POSITION": 0}, "mode": 0, "targets": [{"POSITION": 1}])"};
  CHECK(positions(morphed.load())[2] == -0.5f);

  Bytes joints_and_weights(32);
  for (int i = 0; i < 4; ++i) joints_and_weights[16 + 4 * i] = 255;
  const GltfFile skinned{
      .nodes = R"({"mesh": 0, "skin": 0, "translation": [50, 0, 0]}, {"translation": [0, 7, 0]})",
      .primitive = R"("attributes": {"POSITION": 0, "JOINTS_0": 3, "WEIGHTS_0": 4}, "mode": 5)",
      .more_accessors = R"(, {"bufferView": 1, "componentType": 5121, "count": 4, "type": "VEC4"},
                           {"bufferView": 1, "byteOffset": 16, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC4"})",
      .more = R"(, "skins": [{"joints": [1]}])",
      .data = raw(joints_and_weights)};
  CHECK(skinned.load().bounds.max == Vec3{1, 8, 0});

  const Model copies =
      GltfFile{
          .nodes =
              R"({"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}})"}
          .load();
  CHECK(copies.parts.size() == 4);
  CHECK(copies.bounds.max == Vec3{2, 2, 0});
}

TEST_CASE("samplers and texture transforms reach the stage") {
  const GltfFile file{
      .materials = R"({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "extensions":
                        {"KHR_texture_transform": {"scale": [2, 3], "rotation": 1.5707963, "offset": [10, 20], "texCoord": 1}}}}})",
      .more = R"(, "samplers": [{"magFilter": 9728, "minFilter": 9985, "wrapS": 33648, "wrapT": 33071}])"};
  const TextureStage stage =
      file.load_with(R"("source": 0)", R"("source": 0, "sampler": 0)").parts[0].draw.stages.at(0);
  CHECK(stage.sampler == Sampler{.mag = Filter::point,
                                 .mip = MipFilter::point,
                                 .address_u = Address::mirror,
                                 .address_v = Address::clamp});
  CHECK(stage.texcoord_set == 1);
  const Vec4 uv = Vec4{1, 1, 1, 0} * stage.transform.value_or(TextureTransform{}).matrix;
  CHECK(uv.x == doctest::Approx(13));
  CHECK(uv.y == doctest::Approx(18));
}

TEST_CASE("a GLB holds its buffer and images, and may not be cut short") {
  GltfFile file{.materials = R"({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})"};
  file.data = std::exchange(file.image, "");
  const std::string bytes = glb(replaced(replaced(file.json(), R"("uri": "my%20data.bin",)", ""),
                                         R"("uri": "my%20map+1.png")", R"("bufferView": 1)"),
                                file.buffer());
  const Model model = file.load(bytes);
  CHECK(model.parts.at(0).draw.stages.at(0).source.texture->width() == 2);
  CHECK(model.files.size() == 1);
  for (const std::size_t size : {std::size_t{10}, std::size_t{100}, bytes.size() - 4})
    CHECK_FAILS(file.load(bytes.substr(0, size)), "cut short");
}

TEST_CASE("a byte-order mark and CRLF change nothing") {
  const GltfFile file;
  CHECK(positions(file.load("\xEF\xBB\xBF" + replaced(file.json(), "\n", "\r\n"))) == positions(file.load()));
}

TEST_CASE("a buffer's file may be padded, but not cut short") {
  GltfFile file;
  const std::string json = file.json();
  file.data += "padding";
  CHECK(positions(file.load(json)) == positions(GltfFile{}.load()));
  file.data.clear();
  CHECK_FAILS(file.load(json), "my data.bin is cut short");
}

TEST_CASE("what glTF needs and topleft lacks is named") {
  CHECK_FAILS(GltfFile{.more = R"(, "extensionsRequired": ["KHR_draco_mesh_compression"])"}.load(), "Draco");
  CHECK_FAILS(GltfFile{.more = R"(, "extensionsRequired": ["KHR_texture_basisu"])"}.load(),
              "KHR_texture_basisu");
  CHECK_FAILS(GltfFile{}.load_with(R"("2.0")", R"("1.0")"), "version 1.0");
  CHECK_FAILS(GltfFile{}.load_with("my%20data", "lost"), "lost.bin: cannot read");
  const GltfFile textured{.materials = R"({"emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 0}})"};
  CHECK_FAILS(textured.load_with("my%20map+1", "lost"), "lost.png: cannot read");
  CHECK(GltfFile{}.load_with("my%20map+1", "unused").parts.size() == 1);
}

TEST_CASE("a bad glTF is refused, with the place") {
  CHECK_FAILS(GltfFile{.nodes = R"({"children": [1]}, {"mesh": 0, "children": [0]})"}.load(), "cycle");
  CHECK_FAILS(GltfFile{.nodes = R"({"children": [1]}, {"mesh": 0, "children": [1]})"}.load(), "cycle");
  CHECK_FAILS(GltfFile{.nodes = R"({"mesh": 3})"}.load(), "a.gltf: nodes[0]: meshes[3] does not exist");
  CHECK_FAILS(GltfFile{.nodes = R"({"mesh": 0, "scale": [1, 1]})"}.load(), "scale needs 3 numbers");
  CHECK_FAILS(GltfFile{.materials = R"({"alphaMode": "CLEAR"})"}.load(), "materials[0]: alphaMode");
  CHECK_FAILS(GltfFile{.materials = R"({"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0]}})"}.load(),
              "baseColorFactor");
  CHECK_FAILS(GltfFile{}.load_with(R"("count": 4)", R"("count": 400000000)"),
              "accessors[0]: 400000000 elements");
  CHECK_FAILS(GltfFile{}.load_with(R"("byteOffset": 96)", R"("byteOffset": 100)"), "accessors[2]");
  CHECK_FAILS(GltfFile{}.load_with(R"("byteLength": 128)", R"("byteLength": 999)"),
              "bufferViews[0] reaches past");
  CHECK_FAILS(GltfFile{}.load_with(R"("NORMAL": 1)", R"("NORMAL": 2)"), "2 components");
  CHECK_FAILS(GltfFile{}.load_with(R"("images")", "images"), "line 2: not valid JSON");
  CHECK_FAILS(GltfFile{.more = R"(, "extras": )" + std::string(100000, '[')}.load(), "nested deeper");
  const GltfFile huge{.primitive = R"("attributes": {"POSITION": 3})",
                      .more_accessors = R"(, {"componentType": 5126, "count": 99999999, "type": "VEC3"})"};
  CHECK_FAILS(huge.load(), "no bufferView");
  GltfFile repeated{.primitive = R"("attributes": {"POSITION": 3}, "mode": 0)",
                    .more_accessors = R"(, {"componentType": 5126, "count": 999999, "type": "VEC3"})"};
  for (int i = 0; i < 10; ++i) repeated.primitive += "}, {" + repeated.primitive;
  CHECK_FAILS(repeated.load(), "elements in all");
  CHECK_FAILS(GltfFile{}.load({.max_bytes = 200}), "limit");
}

}  // namespace
}  // namespace topleft::test
