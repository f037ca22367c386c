// Wavefront OBJ, through tinyobjloader.
#include <algorithm>
#include <charconv>
#include <sstream>
#include <tuple>
#include <utility>

#include "rasterizer/frame/error.h"
#include "scenes/assets/geometry.h"
#include "scenes/assets/model_builder.h"
#include "scenes/assets/mtl.h"
#include "scenes/assets/polygon.h"
#include "scenes/assets/wavefront_text.h"

#define TINYOBJLOADER_IMPLEMENTATION
#include <tiny_obj_loader.h>

namespace topleft {
namespace {

// What a first reading of the file finds. A run is a stretch of elements with one material, in one group.
// The rewritten text makes each run an object that is named by its number, and leaves materials out, so that
// their textures can be decoded while it is parsed.
class Outline {
 public:
  explicit Outline(std::string_view file) {
    text = rewrite_statements(file,
                              [this](const Statement& statement, std::string& out) { add(statement, out); });
  }

  std::string text;
  std::vector<std::string> libraries, materials;
  std::vector<std::size_t> run_materials;
  std::vector<std::uint32_t> face_sizes;  // tinyobjloader keeps only their low bytes
  bool has_colors = false, has_smoothing = false;

 private:
  void add(const Statement& statement, std::string& out) {
    const std::string_view keyword = statement.keyword;
    if (keyword == "v" || keyword == "vt" || keyword == "vn") {
      add_vertex(statement);
    } else if (keyword == "f" || keyword == "l" || keyword == "p") {
      const std::size_t corners = check_element(statement);
      if (keyword == "f") face_sizes.push_back(static_cast<std::uint32_t>(corners));
      if (!in_run_) start_run(out);
    } else if (keyword == "s") {
      has_smoothing = true;
      out += statement.arguments() == "on" ? "s 1" : concat("s ", statement.arguments());
      return;
    } else {
      if (keyword == "curv" || keyword == "surf") fail("free-form curves and surfaces are not supported");
      if (keyword == "mtllib") libraries.emplace_back(statement.rest);
      if (keyword == "usemtl") material_ = statement.rest;
      if (keyword == "usemtl" || keyword == "g" || keyword == "o") in_run_ = false;
      return;
    }
    ((out += keyword) += ' ') += statement.arguments();
  }

  void add_vertex(const Statement& statement) {
    const int kind = statement.keyword == "v" ? 0 : statement.keyword == "vt" ? 1 : 2;
    ++counts_[kind];
    // Exporters write NaN as the normal of a degenerate face. It reads as zero, and is then replaced.
    const auto has = [&](std::string_view word) {
      return statement.rest.find(word) != std::string_view::npos;
    };
    if (kind == 2 && (has("nan") || has("NaN") || has(".#"))) return;
    const int numbers = count_numbers(statement, kind == 1 ? 1 : 3);
    has_colors |= kind == 0 && numbers >= 6;
  }

  // Checks each corner's "v", "v/vt", "v//vn" or "v/vt/vn" against the vertices so far, and counts them.
  std::size_t check_element(const Statement& statement) const {
    static constexpr const char* kKinds[] = {"vertex", "texture coordinate", "normal"};
    std::size_t corners = 0;
    for (std::string_view rest = statement.arguments(); !rest.empty(); ++corners) {
      const std::string_view word = take_word(rest);
      const char *at = word.data(), *end = at + word.size();
      for (int kind = 0; at != end; ++kind) {
        if (kind == 1 && *at == '/' && ++at != end) continue;
        int index = 0;
        const auto parsed = std::from_chars(at, end, index);
        const bool more = parsed.ptr != end && *parsed.ptr == '/' && parsed.ptr + 1 != end;
        if (kind > 2 || parsed.ec != std::errc{} || (parsed.ptr != end && !more)) {
          fail("corner ", corners + 1, " is not of the form v, v/vt, v//vn or v/vt/vn");
        }
        // Some tools strip a file's normals, and leave their indices.
        const bool stripped = kind == 2 && counts_[kind] == 0;
        if (index == 0 || (std::abs(std::int64_t{index}) > counts_[kind] && !stripped)) {
          fail("there is no ", kKinds[kind], " ", index, ": ", counts_[kind],
               " come before this line, counted from 1");
        }
        at = parsed.ptr + (more ? 1 : 0);
      }
    }
    const std::size_t least = statement.keyword == "f" ? 3 : statement.keyword == "l" ? 2 : 1;
    if (corners < least) fail('"', statement.keyword, "\" needs ", least, " corners, but has ", corners);
    if (corners > limits::kPolygonCorners && least == 3) {
      fail("the face has ", corners, " corners, and the limit is ", limits::kPolygonCorners);
    }
    return corners;
  }

  void start_run(std::string& out) {
    const auto [place, added] = material_numbers_.try_emplace(material_, materials.size());
    if (added) materials.push_back(material_);
    out += concat("o ", run_materials.size(), '\n');
    run_materials.push_back(place->second);
    in_run_ = true;
  }

  std::string material_;
  std::map<std::string, std::size_t> material_numbers_;
  std::array<std::int64_t, 3> counts_{};
  bool in_run_ = false;
};

struct Corner {
  std::uint32_t position;
  int texcoord;  // -1 for none
  Vec3 normal;   // zero for none
};

// The elements that become one part.
struct Batch {
  std::size_t material;
  Topology topology;
  std::vector<Corner> corners;
  std::vector<std::uint32_t> groups;  // for each triangle
  std::shared_ptr<const Mesh> mesh;
};

class MeshBuilder {
 public:
  MeshBuilder(Outline& outline, const std::vector<Surface>& surfaces, ModelBuilder& builder)
      : builder_(builder), face_size_(outline.face_sizes.data()) {
    std::istringstream text(std::move(outline.text));
    std::vector<tinyobj::shape_t> shapes;
    std::vector<tinyobj::material_t> no_materials;
    std::string warnings, errors;
    if (!tinyobj::LoadObj(&values_, &shapes, &no_materials, &warnings, &errors, &text, nullptr, false,
                          outline.has_colors)) {
      fail(errors.substr(0, errors.find('\n')));
    }
    text = {};
    read_vertices(outline.has_colors);

    for (tinyobj::shape_t& shape : shapes) {
      const std::size_t run = std::stoul(shape.name), material = outline.run_materials[run];
      // Blended runs stay apart, so that they can be sorted.
      add_shape(shape, material, surfaces[material].alpha_mode == AlphaMode::blend ? run : 0,
                outline.has_smoothing);
      shape = {};
    }
    if (outline.run_materials.empty()) add_point_cloud();
    if (builder.options().generate_normals) generate_normals();
    last_vertex_at_.assign(positions_.size(), kNone);
    for (Batch& batch : batches) batch.mesh = left_handed_mesh(weld(batch));
  }

  std::vector<Batch> batches;

 private:
  static constexpr std::uint32_t kNone = 0xFFFFFFFF;

  void read_vertices(bool has_colors) {
    const std::vector<float>&xyz = values_.vertices, &rgb = values_.colors;
    for (std::size_t i = 0; i < xyz.size(); i += 3) positions_.push_back({xyz[i], xyz[i + 1], xyz[i + 2]});
    if (!has_colors) return;
    const float one = *std::max_element(rgb.begin(), rgb.end()) >= 2 ? 255 : 1;
    for (std::size_t i = 0; i < rgb.size(); i += 3) {
      const Color color{rgb[i] / one, rgb[i + 1] / one, rgb[i + 2] / one};
      colors_.push_back(builder_.options().srgb ? linear_color(color) : color);
    }
  }

  Corner corner_of(const tinyobj::index_t& index) const {
    Corner corner{static_cast<std::uint32_t>(index.vertex_index), index.texcoord_index, {}};
    if (static_cast<std::size_t>(index.normal_index) >= values_.normals.size() / 3) return corner;
    const float* normal = &values_.normals[std::size_t{3} * index.normal_index];
    corner.normal = {normal[0], normal[1], normal[2]};
    return corner;
  }

  void add_faces(const tinyobj::mesh_t& mesh, bool has_smoothing, Batch& batch) {
    const tinyobj::index_t* face = mesh.indices.data();
    // Only the first time, so that many small shapes still grow it in few steps.
    if (batch.corners.empty())
      batch.corners.reserve(3 * (mesh.indices.size() - 2 * mesh.smoothing_group_ids.size()));
    std::vector<Vec3> polygon;
    for (const unsigned group : mesh.smoothing_group_ids) {
      const std::uint32_t size = *face_size_++;
      if (size == 3) {
        for (int i = 0; i < 3; ++i) batch.corners.push_back(corner_of(face[i]));
      } else {
        polygon.resize(size);
        for (std::uint32_t i = 0; i < size; ++i) polygon[i] = positions_[face[i].vertex_index];
        for (const std::uint32_t i : triangulate(polygon)) batch.corners.push_back(corner_of(face[i]));
      }
      batch.groups.resize(batch.corners.size() / 3, has_smoothing ? group : kCreaseGroup);
      face += size;
    }
  }

  void add_shape(const tinyobj::shape_t& shape, std::size_t material, std::size_t key, bool has_smoothing) {
    const auto batch = [&](Topology topology) -> Batch& {
      const auto [place, added] = batch_numbers_.try_emplace({material, key, topology}, batches.size());
      if (added) batches.push_back({material, topology});
      return batches[place->second];
    };
    builder_.spend(3 * sizeof(Corner) *
                   (shape.mesh.indices.size() + shape.lines.indices.size() + shape.points.indices.size()));
    if (!shape.mesh.indices.empty()) add_faces(shape.mesh, has_smoothing, batch(Topology::triangle_list));
    const tinyobj::index_t* line = shape.lines.indices.data();
    for (const int count : shape.lines.num_line_vertices) {
      std::vector<Corner>& corners = batch(Topology::line_list).corners;
      for (int i = 1; i < count; ++i)
        corners.insert(corners.end(), {corner_of(line[i - 1]), corner_of(line[i])});
      line += count;
    }
    for (const tinyobj::index_t& index : shape.points.indices)
      batch(Topology::point_list).corners.push_back(corner_of(index));
  }

  void add_point_cloud() {
    Batch& points = batches.emplace_back(Batch{0, Topology::point_list});
    for (std::uint32_t i = 0; i < positions_.size(); ++i) points.corners.push_back({i, -1, {}});
  }

  // Over all batches at once, so that a change of material makes no seam.
  void generate_normals() {
    const auto lacks_normals = [](const Batch& batch) {
      return batch.topology == Topology::triangle_list &&
             std::ranges::find(batch.corners, Vec3{}, &Corner::normal) != batch.corners.end();
    };
    if (std::ranges::none_of(batches, lacks_normals)) return;
    std::vector<std::uint32_t> corners, groups;
    for (const Batch& batch : batches) groups.insert(groups.end(), batch.groups.begin(), batch.groups.end());
    corners.reserve(3 * groups.size());
    for (const Batch& batch : batches) {
      if (batch.topology != Topology::triangle_list) continue;
      for (const Corner& corner : batch.corners) corners.push_back(corner.position);
    }
    const std::vector<Vec3> normals = corner_normals(positions_, corners, groups, builder_.threads());
    const Vec3* generated = normals.data();
    for (Batch& batch : batches) {
      if (batch.topology != Topology::triangle_list) continue;
      for (Corner& corner : batch.corners) {
        if (corner.normal == Vec3{}) corner.normal = *generated;
        ++generated;
      }
    }
  }

  // Makes one vertex of equal corners. The vertices at each position form a list, searched from the newest.
  Geometry weld(Batch& batch) {
    constexpr int kSearchLength = 16;  // keeps the time linear
    Geometry geometry{.topology = batch.topology};
    geometry.indices.reserve(batch.corners.size());
    std::vector<const Corner*> vertices;
    std::vector<std::uint32_t> earlier;
    bool textured = false, has_normals = false;
    for (const Corner& corner : batch.corners) {
      std::uint32_t& newest = last_vertex_at_[corner.position];
      std::uint32_t vertex = newest;
      for (int step = 0; vertex != kNone; ++step) {
        if (vertices[vertex]->texcoord == corner.texcoord && vertices[vertex]->normal == corner.normal) break;
        vertex = step < kSearchLength ? earlier[vertex] : kNone;
      }
      if (vertex == kNone) {
        earlier.push_back(newest);
        vertex = newest = static_cast<std::uint32_t>(vertices.size());
        vertices.push_back(&corner);
        textured |= corner.texcoord >= 0;
        has_normals |= corner.normal != Vec3{};
      }
      geometry.indices.push_back(vertex);
    }

    for (const Corner* corner : vertices) {
      last_vertex_at_[corner->position] = kNone;
      geometry.positions.push_back(positions_[corner->position]);
      if (has_normals) geometry.normals.push_back(corner->normal);
      if (!colors_.empty()) geometry.colors.push_back(colors_[corner->position]);
      if (textured) geometry.texcoords[0].push_back(texcoord(corner->texcoord));
    }
    batch.corners = {};
    return geometry;
  }

  // The file's v runs upwards.
  Vec2 texcoord(int index) const {
    if (index < 0) return {0, 1};
    const float* uv = &values_.texcoords[std::size_t{2} * index];
    return {uv[0], 1 - uv[1]};
  }

  ModelBuilder& builder_;
  const std::uint32_t* face_size_;  // of the next face
  tinyobj::attrib_t values_;
  std::vector<Vec3> positions_;
  std::vector<Color> colors_;
  std::map<std::tuple<std::size_t, std::size_t, Topology>, std::size_t> batch_numbers_;
  std::vector<std::uint32_t> last_vertex_at_;
};

}  // namespace

void read_obj(std::string bytes, ModelBuilder& builder) {
  Outline outline(std::exchange(bytes, {}));
  if (outline.materials.empty()) outline.materials.emplace_back();
  const std::vector<Surface> surfaces = read_materials(outline.libraries, outline.materials, builder);
  std::vector<Batch> batches;
  builder.load_textures_during([&] { batches = std::move(MeshBuilder(outline, surfaces, builder).batches); });
  for (const Batch& batch : batches) {
    builder.add_part(surfaces[batch.material], batch.mesh, batch.topology, {},
                     outline.materials[batch.material]);
  }
  builder.model().knows_sides = false;
}

}  // namespace topleft
