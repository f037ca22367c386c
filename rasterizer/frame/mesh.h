// Vertices and indices: checked and prepared once, then shared by any number of frames.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rasterizer/frame/change_log.h"
#include "rasterizer/frame/matrix.h"

namespace topleft {

// Restarts the topology. In 16-bit indices it is 0xFFFF.
inline constexpr std::uint32_t kStripCut = 0xFFFFFFFF;

enum class VertexFormat : std::uint8_t {
  float1,
  float2,
  float3,
  float4,
  half2,
  half4,
  unorm8x4,
  snorm8x4,
  bgra8,  // Direct3D 9's D3DCOLOR
  unorm16x2,
  unorm16x4,
  snorm16x2,
  snorm16x4,
  uint8x4,
  uint16x2,
  uint16x4,
  uint1,
  uint2,
  uint3,
  uint4,
  int1,
  int2,
  int3,
  int4,
};

std::size_t vertex_format_bytes(VertexFormat format);

// One attribute inside a vertex buffer. The bytes are read while the mesh is made, and not kept.
struct VertexElement {
  // Fixed function reads POSITION, NORMAL, COLOR0 (diffuse), COLOR1 (specular), TEXCOORD0 to 7 and PSIZE.
  std::string semantic;
  VertexFormat format = VertexFormat::float3;
  std::span<const std::byte> buffer;
  std::size_t offset = 0;
  std::size_t stride = 0;  // 0 for packed
};

// A packed array as an element.
VertexElement element(std::string semantic, std::span<const float> values);
VertexElement element(std::string semantic, std::span<const Vec2> values);
VertexElement element(std::string semantic, std::span<const Vec3> values);
VertexElement element(std::string semantic, std::span<const Vec4> values);
VertexElement element(std::string semantic, std::span<const Color> values);

struct MeshDesc {
  std::vector<VertexElement> elements;
  // At most one of the two. Without indices, vertices are taken in order.
  std::span<const std::uint32_t> indices;
  std::span<const std::uint16_t> indices16;
  // 0: as many as the buffers hold, which must then be the same for all elements.
  std::size_t vertex_count = 0;
};

// Upper case with its index spelt out, and UV as TEXCOORD: "uv" gives "TEXCOORD0".
std::string canonical_semantic(std::string_view semantic);

// One attribute, decoded to 32 bits a component. Missing components read as (0, 0, 0, 1).
struct Attribute {
  std::string semantic;     // canonical
  int components = 0;       // always 4 for COLOR0 and COLOR1, and at least 2 for TEXCOORDn
  bool integer = false;     // the floats then hold the bits of integers
  bool unit_range = false;  // all values lie in [0, 1]
  // Packed. After the last vertex comes one of zeros, which an index out of range reads, and then enough
  // padding to load four floats from any vertex.
  std::vector<float> values;
};

struct Bounds {
  Vec3 min, max;
};

// The smallest box around both.
Bounds enclose(const Bounds& a, const Bounds& b);

class Mesh {
 public:
  // Throws Error if the description is not valid.
  explicit Mesh(const MeshDesc& desc);
  // The attributes that fixed function reads point into this object.
  Mesh(const Mesh&) = delete;
  Mesh& operator=(const Mesh&) = delete;

  std::uint32_t vertex_count() const { return vertex_count_; }
  const std::vector<Attribute>& attributes() const { return attributes_; }
  // Null if absent.
  const Attribute* find(std::string_view canonical) const;
  const Attribute* positions() const { return positions_; }
  const Attribute* normals() const { return normals_; }
  const Attribute* colors(int index) const { return colors_[index]; }
  const Attribute* texcoords(int set) const { return texcoords_[set]; }
  const Attribute* point_sizes() const { return point_sizes_; }

  bool indexed() const { return !indices_.empty(); }
  std::span<const std::uint32_t> indices() const { return indices_; }
  // Where indices() holds kStripCut, in order.
  std::span<const std::uint32_t> cuts() const { return cuts_; }
  // The largest index that is no cut.
  std::uint32_t max_index() const { return max_index_; }
  // Contains the x, y and z of every position; infinite if one is not finite.
  const Bounds& bounds() const { return bounds_; }

  // Replaces an attribute's values from `first_vertex` on. Not while a frame that uses the mesh is being
  // drawn.
  void update(const VertexElement& values, std::uint32_t first_vertex = 0);
  // Counts the updates, so that a back end can tell that its copy is old.
  std::uint64_t revision() const;
  struct VertexRange {
    std::uint32_t first = 0, count = 0;
  };
  // Covers the vertices that have changed since a revision.
  std::vector<VertexRange> changed_since(std::uint64_t revision) const;

 private:
  void add_attribute(const VertexElement& source);
  void write(Attribute& attribute, const VertexElement& source, std::uint32_t first, std::uint32_t count);
  void set_indices(const MeshDesc& desc);

  std::uint32_t vertex_count_ = 0;
  std::uint32_t max_index_ = 0;
  std::vector<std::uint32_t> indices_, cuts_;
  Bounds bounds_;
  const Attribute* positions_ = nullptr;
  const Attribute* normals_ = nullptr;
  const Attribute* point_sizes_ = nullptr;
  const Attribute* colors_[2] = {};
  const Attribute* texcoords_[8] = {};
  std::vector<Attribute> attributes_;
  ChangeLog changes_;  // vertices run from left to right
};

std::shared_ptr<Mesh> make_mesh(const MeshDesc& desc);

}  // namespace topleft
