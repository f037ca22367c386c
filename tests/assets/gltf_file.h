// A small glTF file that tests vary.
#pragma once

#include "tests/assets/fixtures.h"

namespace topleft::test {

// By default, one node with a square from -1 to 1 that faces +Z. Accessors 0 to 2 are its positions (as a
// strip), normals and texture coordinates. The buffer view 1 holds `data`.
struct GltfFile {
  std::string nodes = R"({"mesh": 0})";
  std::string primitive =
      R"("attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}, "mode": 5, "material": 0)";
  std::string materials = "{}";
  std::string more_meshes, more_accessors, more;  // each starts with a comma
  std::string data = "none";
  std::string image = png_of(2, 1, {0, 0, 0, 255, 255, 255, 255, 255});

  std::string buffer() const {
    std::string bytes = raw<float>({-1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0}) +
                        raw<float>({0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1}) +
                        raw<float>({0, 1, 1, 1, 0, 0, 1, 0}) + data;
    return bytes.append((4 - bytes.size() % 4) % 4, '\0');
  }

  std::string json() const {
    return concat(R"({"asset": {"version": "2.0"}, "nodes": [)", nodes, R"(], "meshes": [{"primitives": [{)",
                  primitive, "}]}", more_meshes, R"(], "materials": [)", materials, R"(],
      "textures": [{"source": 0}], "images": [{"uri": "my%20map+1.png"}],
      "buffers": [{"uri": "my%20data.bin", "byteLength": )",
                  buffer().size(), R"(}],
      "bufferViews": [{"buffer": 0, "byteLength": 128}, {"buffer": 0, "byteOffset": 128, "byteLength": )",
                  data.size(), R"(}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
        {"bufferView": 0, "byteOffset": 48, "componentType": 5126, "count": 4, "type": "VEC3"},
        {"bufferView": 0, "byteOffset": 96, "componentType": 5126, "count": 4, "type": "VEC2"})",
                  more_accessors, "]", more, "}");
  }

  // `text` stands in for the file itself.
  Model load(const std::string& text, const ModelOptions& options = {}) const {
    const Scratch folder;
    folder.write("my data.bin", buffer());
    folder.write("my map+1.png", image);
    return load_model(folder.write("a.gltf", text), options);
  }
  Model load(const ModelOptions& options = {}) const { return load(json(), options); }
  Model load_with(std::string_view from, std::string_view to) const {
    return load(replaced(json(), from, to));
  }
};

}  // namespace topleft::test
