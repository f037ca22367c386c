// Helpers for tests that write scenes.
#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "rasterizer/frame/error.h"
#include "rasterizer/renderer.h"
#include "scenes/scene.h"
#include "tests/support/scratch.h"

namespace topleft::test {

inline Path source_path(std::string_view relative) { return path_from_utf8(TOPLEFT_SOURCE_DIR) / relative; }

inline std::vector<Path> shipped_scenes() {
  std::vector<Path> scenes;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(source_path("scenes"))) {
    if (entry.path().extension() == ".json") scenes.push_back(entry.path());
  }
  std::sort(scenes.begin(), scenes.end());
  return scenes;
}

inline Frame frame_of(const std::string& json, const FrameRequest& request = {}) {
  return Scene::from_text(json).frame(request);
}

// A scene with the mesh "quad", which fills the viewport, and the texture "red".
inline std::string scene_with(const std::string& keys) {
  return R"({"meshes": {"quad": {"quad": {}}}, "textures": {"red": {"color": [1, 0, 0]}}, )" + keys + "}";
}

inline std::string scene_with_draw(const std::string& keys) {
  return scene_with(R"("draws": [{"mesh": "quad", )" + keys + "}]");
}

inline Draw draw_of(const std::string& keys, double time = 0) {
  return frame_of(scene_with_draw(keys), {.time = time}).passes.at(0).draws.at(0);
}

// Empty if the scene loads.
inline std::string error_of(const std::string& json, const Path& path = "scene.json") {
  try {
    Scene::from_text(json, path);
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

inline Image picture_of(const Frame& frame) { return Renderer().render(frame).picture(); }

// As 0xRRGGBBAA.
inline std::uint32_t rgba(const Image& image, int x, int y) {
  const std::uint8_t* const pixel = image.pixel(x, y);
  return std::uint32_t{pixel[0]} << 24 | pixel[1] << 16 | pixel[2] << 8 | pixel[3];
}

inline bool has(const std::string& text, std::string_view part) {
  return text.find(part) != std::string::npos;
}

}  // namespace topleft::test
