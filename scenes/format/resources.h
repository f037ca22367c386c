// What a scene loads once and all its frames share: meshes, models, textures, shaders and glyphs.
#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "scenes/assets/model.h"
#include "scenes/format/reader.h"
#include "scenes/generate/text.h"

namespace topleft::format {

// Counts a scene's memory against its limits. Several threads may spend at once.
class Budget {
 public:
  void spend(Value blamed, std::uint64_t bytes);
  void spend_on_model(Value blamed, std::uint64_t bytes);

 private:
  std::atomic<std::uint64_t> bytes_ = 0, model_bytes_ = 0;
};

// The surroundings of one resource while it is read.
struct Loading {
  const Path& scene;
  Budget& budget;
  std::vector<Path>& files;  // gains those that are read

  // Resolves a file's name, and notes it.
  Path file(Value name) const;
  // Also reads it.
  std::string contents(Value name) const;
};

// Either a mesh or a model.
struct Geometry {
  std::shared_ptr<const Mesh> mesh;
  std::shared_ptr<const Model> model;
  Topology topology = Topology::triangle_list;
  bool pretransformed = false;
};

// raw_data.cpp
enum RawDataKey : std::size_t { kWords, kBytes, kBinary };
inline constexpr const char* kRawDataKeys[] = {"words", "bytes", "binary"};
void append_words(Value value, Reader& reader, std::vector<std::uint32_t>& words);
std::string read_bytes(Value value);
// `blamed` is where the bytes came from.
std::vector<std::uint32_t> words_of(Value blamed, std::string_view bytes);
// `data.index` is a RawDataKey.
std::string read_raw_data(Alternative data, const Loading& loading);

// A few words of JSON can ask for gigabytes. The plan_ functions, which come before the read_ ones, pay for
// what is to be generated without making it. What comes from a file is paid for as it is read.

// meshes.cpp. `model_options` are the defaults for a model file.
void plan_geometry(Value value, Budget& budget);
Geometry read_geometry(Value value, ModelOptions model_options, const Loading& loading);
// textures.cpp
void plan_texture(Value value, Budget& budget);
std::shared_ptr<const Texture> read_texture(Value value, const Loading& loading);

// Each resource is made when it is first asked for. Building one frame asks for all of them, and from then on
// nothing here changes, so threads may share it.
class Resources {
 public:
  Resources(Path scene, int threads) : scene_(std::move(scene)), threads_(threads), files_{scene_} {}

  // Pays for all the textures and shapes that the scene generates, wherever it defines them. This comes
  // first.
  void plan(Value scene);
  // Reads the top-level tables, in parallel.
  void load_named(Value textures, Value meshes, const ModelOptions& model_options);

  // A name, or a definition in place.
  const Geometry& geometry(Value value);
  // Null for a name that no texture has.
  std::shared_ptr<const Texture> texture(Value value);
  std::vector<std::string_view> texture_names() const;

  // `identity` is the same for equal shaders, which are then made once.
  std::shared_ptr<const Shader> shader(
      const std::string& identity, const std::function<std::shared_ptr<const Shader>(const Loading&)>& make);
  const Text& text(Value text, Value font, float size);
  const std::vector<std::uint32_t>& words_of_file(Value name);

  Budget& budget() { return budget_; }
  const std::vector<Path>& files() const { return files_; }
  // Leaves each file in the list once.
  void finish();

 private:
  using Table = std::unordered_map<std::string_view, const json::Node*>;

  Loading loading() { return {scene_, budget_, files_}; }
  template <class Resource, class Read>
  void load_table(Value table, Table& names, std::unordered_map<const json::Node*, Resource>& loaded,
                  const Read& read);

  Path scene_;
  int threads_;
  ModelOptions model_options_;
  Budget budget_;
  std::vector<Path> files_;
  Table mesh_names_, texture_names_;
  std::unordered_map<const json::Node*, Geometry> geometries_;
  std::unordered_map<const json::Node*, std::shared_ptr<const Texture>> textures_;
  std::unordered_map<const json::Node*, std::unique_ptr<Text>> texts_;
  std::unordered_map<std::string, std::shared_ptr<const Shader>> shaders_;
  std::unordered_map<std::string_view, std::unique_ptr<Font>> fonts_;
  std::unordered_map<std::string_view, std::vector<std::uint32_t>> binaries_;
};

}  // namespace topleft::format
