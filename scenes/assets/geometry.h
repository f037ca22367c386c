// Vertices as model files have them: right-handed, with counter-clockwise front faces.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "rasterizer/frame/limits.h"
#include "rasterizer/frame/mesh.h"
#include "rasterizer/frame/states.h"

namespace topleft {

// Each array is empty, or has a value for every position.
struct Geometry {
  Topology topology = Topology::triangle_list;  // triangles always come as a list
  std::vector<Vec3> positions, normals;
  std::vector<Vec4> tangents;
  std::vector<Color> colors;
  std::array<std::vector<Vec2>, limits::kTextureStages> texcoords;
  std::vector<std::uint32_t> indices;  // all in range
};

// The smoothing group of a triangle that has sharp edges all round.
inline constexpr std::uint32_t kFlatGroup = 0;
// For files that do not say: smooth wherever faces meet at less than about 50 degrees.
inline constexpr std::uint32_t kCreaseGroup = 0xFFFFFFFF;

// A unit normal for each corner of a triangle list. Triangles of one group are smooth where they share a
// position; without `groups`, all are flat.
std::vector<Vec3> corner_normals(std::span<const Vec3> positions, std::span<const std::uint32_t> corners,
                                 std::span<const std::uint32_t> groups, int threads);

// Gives each triangle its own vertices, with its own normal.
void add_flat_normals(Geometry& geometry, int threads);

// These two mirror z, which turns right-handed into left-handed.
std::shared_ptr<Mesh> left_handed_mesh(Geometry geometry);
Matrix left_handed(Matrix matrix);

}  // namespace topleft
