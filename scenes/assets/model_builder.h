// What the OBJ and glTF readers share: materials, their textures, and the Model that they fill.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <string_view>

#include "scenes/assets/model.h"

namespace topleft {

enum class AlphaMode : std::uint8_t { opaque, mask, blend };

struct SurfaceMap {
  int texture = -1;  // from ModelBuilder::add_texture; -1 for none
  Sampler sampler;
  std::uint8_t texcoord_set = 0;
  Matrix transform;  // of (u, v, 1, 0)
};

// A material, as far as fixed function can show it.
struct Surface {
  Color base = kWhite, emissive = kBlack;
  SurfaceMap base_map, alpha_map, emissive_map;
  bool base_map_has_alpha = true;  // off, that texture's alpha means something else
  AlphaMode alpha_mode = AlphaMode::opaque;
  float alpha_cutoff = 0.5f;
  bool double_sided = false, unlit = false;
};

enum class TextureUse : std::uint8_t {
  color,
  alpha,  // its alpha channel, or its red if it is opaque
};

class ModelBuilder {
 public:
  ModelBuilder(const Path& path, const ModelOptions& options);

  const Path& path() const { return path_; }
  const ModelOptions& options() const { return options_; }
  int threads() const;
  Model& model() { return model_; }

  // Reads a file that the model needs, and lists it.
  std::string read(const Path& file);
  // Call before allocating decoded data: throws once ModelOptions::max_bytes is spent.
  void spend(std::uint64_t bytes);
  // The same for elements that a glTF file declares without storing them.
  void spend_zeros(std::uint64_t elements, std::uint64_t most);

  // These only note the texture, once each. Embedded bytes must live until load_textures_during() returns.
  int add_texture(const Path& file, TextureUse use = TextureUse::color);
  int add_embedded_texture(const std::string& name, std::string_view bytes);
  // Decodes the textures on all threads, one of which first runs `build_meshes`.
  void load_textures_during(const std::function<void()>& build_meshes);

  // After the textures are loaded. `world` is left-handed.
  void add_part(const Surface& surface, std::shared_ptr<const Mesh> mesh, Topology topology,
                const Matrix& world, std::string name);

 private:
  struct TextureEntry {
    std::string name;
    Path file;  // empty if embedded
    std::string_view bytes;
    TextureUse use = TextureUse::color;
    std::shared_ptr<const Texture> texture;
    bool opaque = true;
  };

  int add_entry(TextureEntry entry);
  void list_file(const Path& file);
  void decode(TextureEntry& entry);
  TextureStage stage_of(const SurfaceMap& map) const;
  std::vector<TextureStage> stages_of(const Surface& surface) const;
  void grow_bounds(const Mesh& mesh, const Matrix& world);

  Path path_;
  ModelOptions options_;
  Model model_;
  std::vector<TextureEntry> textures_;
  std::map<std::pair<std::string, TextureUse>, int> texture_numbers_;
  std::atomic<std::uint64_t> spent_ = 0, zeros_ = 0;
  bool has_bounds_ = false;
};

// From sRGB to linear. Alpha stays.
Color linear_color(Color srgb);

std::array<Vec3, 8> corners_of(const Bounds& box);
Vec3 center_of(const Bounds& box);
Vec3 transform_point(Vec3 point, const Matrix& matrix);
Vec3 transform_direction(Vec3 direction, const Matrix& matrix);

// The readers. `bytes` is the whole file.
void read_obj(std::string bytes, ModelBuilder& builder);
void read_gltf(std::string bytes, ModelBuilder& builder);

}  // namespace topleft
