#include "scenes/assets/model_builder.h"

#include <algorithm>
#include <cmath>

#include "rasterizer/frame/channels.h"
#include "rasterizer/frame/portable_math.h"
#include "rasterizer/parallel_for.h"
#include "scenes/assets/context.h"
#include "scenes/assets/texture_file.h"

namespace topleft {
namespace {

constexpr StageFunction kKeepCurrent{.op = StageOp::select_arg2};
constexpr BlendState kOver{.color = kAlphaBlend.color,
                           .alpha = BlendEquation{BlendFactor::one, BlendFactor::inv_src_alpha}};

bool is_opaque(const Image& image) {
  if (image.format != Format::rgba8) return is_opaque(convert(image.view(), Format::rgba8));
  std::uint32_t all = 0xFFFFFFFF;
  for (std::size_t i = 0; i < image.bytes.size(); i += 4) all &= load_as<std::uint32_t>(&image.bytes[i]);
  return all >> 24 == 255;
}

Image red_as_alpha(const Image& image) {
  Image alpha = convert(image.view(), Format::l8);
  alpha.format = Format::a8;
  return alpha;
}

bool is_finite(Vec3 v) { return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z); }

void set_alpha_mode(const Surface& surface, Draw& draw) {
  switch (surface.alpha_mode) {
    case AlphaMode::opaque: draw.tint.a = 1; break;
    case AlphaMode::mask:
      draw.alpha_test = {surface.alpha_cutoff > 1 ? Compare::never : Compare::greater_equal,
                         static_cast<std::uint8_t>(unorm_from_float(surface.alpha_cutoff, 255))};
      break;
    case AlphaMode::blend:
      draw.blend = kOver;
      // An alpha map is mostly a cut-out, such as foliage, whose unsorted faces need the depth buffer.
      draw.depth.write = surface.alpha_map.texture >= 0 && surface.base.a >= 1;
      if (draw.depth.write) draw.alpha_test = {Compare::greater_equal, 8};
      break;
  }
}

}  // namespace

ModelBuilder::ModelBuilder(const Path& path, const ModelOptions& options)
    : path_(path), options_(options), model_{.files = {path}, .srgb = options.srgb} {}

int ModelBuilder::threads() const { return thread_count(options_.threads); }

void ModelBuilder::list_file(const Path& file) {
  if (std::count(model_.files.begin(), model_.files.end(), file) == 0) model_.files.push_back(file);
}

std::string ModelBuilder::read(const Path& file) {
  std::string bytes = read_file(file);
  spend(bytes.size());
  list_file(file);
  return bytes;
}

void ModelBuilder::spend(std::uint64_t bytes) {
  if (bytes > options_.max_bytes || (spent_ += bytes) > options_.max_bytes) {
    fail("the model needs more than the limit of ", options_.max_bytes >> 20, " MiB");
  }
}

void ModelBuilder::spend_zeros(std::uint64_t elements, std::uint64_t most) {
  if ((zeros_ += elements) > most)
    fail("accessors without a bufferView give more than the limit of ", most, " elements in all");
}

int ModelBuilder::add_entry(TextureEntry entry) {
  const auto [place, added] =
      texture_numbers_.try_emplace({entry.name, entry.use}, static_cast<int>(textures_.size()));
  if (added) textures_.push_back(std::move(entry));
  return place->second;
}

int ModelBuilder::add_texture(const Path& file, TextureUse use) {
  list_file(file);
  return add_entry({.name = to_utf8(file.lexically_normal()), .file = file, .use = use});
}

int ModelBuilder::add_embedded_texture(const std::string& name, std::string_view bytes) {
  return add_entry({.name = name, .bytes = bytes});
}

void ModelBuilder::decode(TextureEntry& entry) {
  const std::string contents = entry.file.empty() ? std::string() : read_file(entry.file);
  within(entry.name, [&] {
    TextureDesc desc = decode_texture(entry.file.empty() ? entry.bytes : contents);
    if (desc.faces.size() != 1) fail("a material cannot use a cube map");
    std::vector<Image>& levels = desc.faces[0];
    spend(std::uint64_t{options_.srgb ? 16u : 6u} * levels[0].width * levels[0].height);
    entry.opaque = is_opaque(levels[0]);
    if (entry.use == TextureUse::alpha && entry.opaque) levels = {red_as_alpha(levels[0])};
    entry.texture =
        prepare_texture(std::move(desc), {.srgb = options_.srgb && entry.use == TextureUse::color});
  });
}

void ModelBuilder::load_textures_during(const std::function<void()>& build_meshes) {
  // The largest first, so that the threads finish together.
  std::vector<std::pair<std::uintmax_t, TextureEntry*>> queue;
  for (TextureEntry& entry : textures_) {
    std::error_code missing;  // then it comes first, and decode() says why
    queue.emplace_back(
        entry.file.empty() ? entry.bytes.size() : std::filesystem::file_size(entry.file, missing), &entry);
  }
  std::stable_sort(queue.begin(), queue.end(),
                   [](const auto& a, const auto& b) { return a.first > b.first; });
  parallel_for(1 + static_cast<int>(queue.size()), threads(),
               [&](int item, int) { item == 0 ? build_meshes() : decode(*queue[item - 1].second); });
}

TextureStage ModelBuilder::stage_of(const SurfaceMap& map) const {
  TextureStage stage{.sampler = map.sampler, .texcoord_set = map.texcoord_set};
  if (map.texture >= 0) stage.source.texture = textures_[map.texture].texture;
  if (map.transform != Matrix{}) stage.transform = {map.transform};
  return stage;
}

std::vector<TextureStage> ModelBuilder::stages_of(const Surface& surface) const {
  std::vector<TextureStage> stages;
  if (surface.base_map.texture >= 0) {
    TextureStage& stage = stages.emplace_back(stage_of(surface.base_map));
    const bool ignores_alpha = surface.alpha_mode == AlphaMode::opaque || !surface.base_map_has_alpha;
    // An opaque texture keeps the default operation, which is the fastest.
    if (ignores_alpha && !textures_[surface.base_map.texture].opaque) stage.alpha = kKeepCurrent;
  }
  if (surface.alpha_map.texture >= 0) stages.emplace_back(stage_of(surface.alpha_map)).color = kKeepCurrent;
  if (surface.emissive != kBlack && !surface.unlit) {
    TextureStage& stage = stages.emplace_back(stage_of(surface.emissive_map));
    stage.color = {.op = StageOp::multiply_add, .arg2 = {StageSource::constant}};
    stage.alpha = kKeepCurrent;
    stage.constant = {saturated(surface.emissive.r), saturated(surface.emissive.g),
                      saturated(surface.emissive.b)};
  }
  return stages;
}

void ModelBuilder::add_part(const Surface& surface, std::shared_ptr<const Mesh> mesh, Topology topology,
                            const Matrix& world, std::string name) {
  if (mesh->vertex_count() == 0) return;
  // Each part may take three draws.
  if (model_.parts.size() >= limits::kDraws / 3)
    fail("the model has more than ", limits::kDraws / 3, " parts");
  spend(sizeof(ModelPart) + sizeof(TextureStage));
  grow_bounds(*mesh, world);

  ModelPart part{.double_sided = surface.double_sided, .unlit = surface.unlit || !mesh->normals()};
  Draw& draw = part.draw;
  draw.mesh = std::move(mesh);
  draw.topology = topology;
  draw.world = world;
  draw.name = std::move(name);
  draw.raster.front_ccw = determinant3(world) < 0;
  draw.raster.cull = part.double_sided ? Cull::none : draw.raster.front_ccw ? Cull::cw : Cull::ccw;
  draw.tint = {saturated(surface.base.r), saturated(surface.base.g), saturated(surface.base.b),
               saturated(surface.base.a)};
  draw.stages = stages_of(surface);
  set_alpha_mode(surface, draw);
  model_.parts.push_back(std::move(part));
}

void ModelBuilder::grow_bounds(const Mesh& mesh, const Matrix& world) {
  const auto grow = [&](Vec3 position) {
    const Vec3 point = transform_point(position, world);
    if (!is_finite(point)) return;
    model_.bounds = has_bounds_ ? enclose(model_.bounds, {point, point}) : Bounds{point, point};
    has_bounds_ = true;
  };
  if (is_finite(mesh.bounds().min)) {
    for (const Vec3 corner : corners_of(mesh.bounds())) grow(corner);
    return;
  }
  // Bounds the time, where many nodes share the mesh.
  spend(std::uint64_t{mesh.vertex_count()} * sizeof(Vec3));
  const float* xyz = mesh.positions()->values.data();
  for (std::uint32_t i = 0; i < mesh.vertex_count(); ++i, xyz += 3) grow({xyz[0], xyz[1], xyz[2]});
}

Color linear_color(Color srgb) {
  const auto linear = [](float value) {
    return static_cast<float>(portable::linear_from_srgb(saturated(value)));
  };
  return {linear(srgb.r), linear(srgb.g), linear(srgb.b), srgb.a};
}

std::array<Vec3, 8> corners_of(const Bounds& box) {
  std::array<Vec3, 8> corners;
  for (int i = 0; i < 8; ++i) {
    corners[i] = {i & 1 ? box.max.x : box.min.x, i & 2 ? box.max.y : box.min.y,
                  i & 4 ? box.max.z : box.min.z};
  }
  return corners;
}

Vec3 center_of(const Bounds& box) { return box.min * 0.5f + box.max * 0.5f; }

Vec3 transform_point(Vec3 point, const Matrix& matrix) {
  const Vec4 moved = Vec4{point.x, point.y, point.z, 1} * matrix;
  return {moved.x, moved.y, moved.z};
}

Vec3 transform_direction(Vec3 direction, const Matrix& matrix) {
  const Vec4 turned = Vec4{direction.x, direction.y, direction.z, 0} * matrix;
  return {turned.x, turned.y, turned.z};
}

}  // namespace topleft
