// glTF primitives as Geometry, in the pose that their node gives them.
#include <algorithm>
#include <numeric>

#include "scenes/assets/gltf.h"

namespace topleft::gltf {
namespace {

using Attributes = std::map<std::string, int>;
using Four = std::array<float, 4>;

template <class Value>
std::vector<Value> read_attribute(const Accessors& accessors, const Attributes& attributes,
                                  const std::string& name, ElementRange range,
                                  int least_components = sizeof(Value) / 4) {
  const auto found = attributes.find(name);
  if (found == attributes.end()) return {};
  return accessors.read<Value>(found->second, range, least_components);
}

// Strips and fans become lists, whose winding can be reversed. Unfinished primitives are dropped.
void assemble(int mode, Geometry& geometry) {
  std::vector<std::uint32_t>& indices = geometry.indices;
  switch (mode) {
    case TINYGLTF_MODE_POINTS: geometry.topology = Topology::point_list; return;
    case TINYGLTF_MODE_LINE: geometry.topology = Topology::line_list; return;
    case TINYGLTF_MODE_LINE_LOOP:
      if (!indices.empty()) indices.push_back(indices.front());
      [[fallthrough]];
    case TINYGLTF_MODE_LINE_STRIP: geometry.topology = Topology::line_strip; return;
    case TINYGLTF_MODE_TRIANGLES: indices.resize(indices.size() / 3 * 3); return;
    case TINYGLTF_MODE_TRIANGLE_STRIP:
    case TINYGLTF_MODE_TRIANGLE_FAN: break;
    default: fail("mode ", mode, " is not valid");
  }
  std::vector<std::uint32_t> list;
  for (std::size_t i = 0; i + 2 < indices.size(); ++i) {
    if (mode == TINYGLTF_MODE_TRIANGLE_FAN) {
      list.insert(list.end(), {indices[i + 1], indices[i + 2], indices[0]});
    } else {
      list.insert(list.end(), {indices[i], indices[i + 1 + i % 2], indices[i + 2 - i % 2]});
    }
  }
  indices = std::move(list);
}

// Primitives often share one large accessor, so each reads only the vertices between its extreme indices.
ElementRange rebase(std::vector<std::uint32_t>& indices, std::size_t vertex_count) {
  const auto extremes = std::minmax_element(indices.begin(), indices.end());
  const std::uint32_t first = *extremes.first, last = *extremes.second;
  if (last >= vertex_count) fail("the index ", last, " is past the last of ", vertex_count, " vertices");
  if (last - first >= limits::kVertices)
    fail("it has more than the limit of ", limits::kVertices, " vertices");
  for (std::uint32_t& index : indices) index -= first;
  return {first, std::size_t{last} - first + 1};
}

template <class Value>
void add_weighted(std::vector<Value>& values, const std::vector<Vec3>& offsets, float weight) {
  for (std::size_t i = 0; i < std::min(values.size(), offsets.size()); ++i) {
    values[i].x += offsets[i].x * weight;
    values[i].y += offsets[i].y * weight;
    values[i].z += offsets[i].z * weight;
  }
}

void morph(const Accessors& accessors, const tinygltf::Primitive& primitive, const Pose& pose,
           ElementRange range, Geometry& geometry) {
  for (std::size_t i = 0; i < std::min(pose.weights.size(), primitive.targets.size()); ++i) {
    float weight = 0;
    read_numbers({pose.weights[i]}, {&weight, 1}, "weights");
    if (weight == 0) continue;
    const auto offsets = [&](const char* name) {
      return read_attribute<Vec3>(accessors, primitive.targets[i], name, range);
    };
    add_weighted(geometry.positions, offsets("POSITION"), weight);
    add_weighted(geometry.normals, offsets("NORMAL"), weight);
    add_weighted(geometry.tangents, offsets("TANGENT"), weight);
  }
}

// Each vertex's weighted sum of its joints' matrices.
std::vector<Matrix> skin_matrices(const Accessors& accessors, const Attributes& attributes, const Pose& pose,
                                  ElementRange range) {
  std::vector<Matrix> matrices(range.count, Matrix{{}});
  for (int set = 0; attributes.contains(concat("JOINTS_", set)); ++set) {
    const auto joints = read_attribute<Four>(accessors, attributes, concat("JOINTS_", set), range);
    const auto weights = read_attribute<Four>(accessors, attributes, concat("WEIGHTS_", set), range);
    if (weights.empty()) fail("it has JOINTS_", set, " but no WEIGHTS_", set);
    for (std::size_t i = 0; i < range.count * 4; ++i) {
      const float joint = joints[i / 4][i % 4], weight = weights[i / 4][i % 4];
      if (weight == 0) continue;
      if (!(joint >= 0 && joint < static_cast<float>(pose.joints.size()))) {
        fail("a vertex uses joint ", joint, ", but the skin has ", pose.joints.size());
      }
      for (int k = 0; k < 16; ++k)
        matrices[i / 4].m[k] += weight * pose.joints[static_cast<std::size_t>(joint)].m[k];
    }
  }
  return matrices;
}

void skin(const std::vector<Matrix>& matrices, Geometry& geometry) {
  for (std::size_t i = 0; i < matrices.size(); ++i) {
    const float total_weight = matrices[i](3, 3);  // quantised weights do not quite sum to 1
    if (total_weight == 0) continue;
    geometry.positions[i] = transform_point(geometry.positions[i], matrices[i]) * (1 / total_weight);
    if (!geometry.normals.empty())
      geometry.normals[i] = normalize(transform_direction(geometry.normals[i], matrices[i]));
    if (geometry.tangents.empty()) continue;
    Vec4& tangent = geometry.tangents[i];
    const Vec3 turned = normalize(transform_direction({tangent.x, tangent.y, tangent.z}, matrices[i]));
    tangent = {turned.x, turned.y, turned.z, tangent.w};
  }
}

}  // namespace

Geometry read_primitive(const Document& document, const tinygltf::Primitive& primitive,
                        const Surface& surface, const Pose& pose, ModelBuilder& builder) {
  const Attributes& attributes = primitive.attributes;
  if (!attributes.contains("POSITION")) return {};
  const Accessors accessors(document, builder);
  const int positions = attributes.at("POSITION");
  const std::size_t vertex_count = accessors.count(positions);
  if (primitive.extensions.contains("KHR_draco_mesh_compression") &&
      document.accessors[positions].bufferView == -1) {
    fail("it is compressed with Draco (KHR_draco_mesh_compression), which is not supported");
  }

  Geometry geometry;
  if (primitive.indices != -1) {
    geometry.indices = accessors.read_indices(primitive.indices);
  } else {
    if (vertex_count > limits::kVertices)
      fail("it has more than the limit of ", limits::kVertices, " vertices");
    builder.spend(vertex_count * sizeof(std::uint32_t));
    geometry.indices.resize(vertex_count);
    std::iota(geometry.indices.begin(), geometry.indices.end(), 0);
  }
  assemble(primitive.mode, geometry);
  if (geometry.indices.empty()) return {};
  const ElementRange range = rebase(geometry.indices, vertex_count);

  geometry.positions = accessors.read<Vec3>(positions, range);
  geometry.normals = read_attribute<Vec3>(accessors, attributes, "NORMAL", range);
  geometry.tangents = read_attribute<Vec4>(accessors, attributes, "TANGENT", range);
  geometry.colors = read_attribute<Color>(accessors, attributes, "COLOR_0", range, 3);
  for (std::size_t set = 0; set < geometry.texcoords.size(); ++set) {
    geometry.texcoords[set] =
        read_attribute<Vec2>(accessors, attributes, "TEXCOORD_" + std::to_string(set), range);
  }
  if (surface.alpha_mode == AlphaMode::opaque && builder.options().materials) {
    for (Color& color : geometry.colors) color.a = 1;
  }

  morph(accessors, primitive, pose, range, geometry);
  if (!pose.joints.empty()) {
    builder.spend(range.count * sizeof(Matrix));
    skin(skin_matrices(accessors, attributes, pose, range), geometry);
  }
  if (geometry.topology == Topology::triangle_list && geometry.normals.empty() &&
      builder.options().generate_normals) {
    builder.spend(geometry.indices.size() * 16 * sizeof(float));
    add_flat_normals(geometry, builder.threads());
  }
  return geometry;
}

}  // namespace topleft::gltf
