#include "scenes/assets/geometry.h"

#include <cmath>
#include <numeric>
#include <string>

#include "rasterizer/parallel_for.h"

namespace topleft {
namespace {

// Vec3's own operators switch the float mode in every call, which is too slow for a loop over vertices.
struct Direction {
  double x = 0, y = 0, z = 0;

  static Direction between(Vec3 from, Vec3 to) {
    return {double{to.x} - from.x, double{to.y} - from.y, double{to.z} - from.z};
  }
  double dot(Direction b) const { return x * b.x + y * b.y + z * b.z; }
  Direction cross(Direction b) const { return {y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x}; }
  Direction plus(Direction b, double weight) const {
    return {x + b.x * weight, y + b.y * weight, z + b.z * weight};
  }
  Direction unit() const {
    const double size = std::sqrt(dot(*this));
    return size > 0 && std::isfinite(size) ? Direction{}.plus(*this, 1 / size) : Direction{};
  }
  Vec3 rounded() const { return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)}; }
};

struct Face {
  Direction normal;
  // These grow with the corners' angles, so that how a polygon is split matters little.
  std::array<float, 3> weights;
};

Face face_of(std::span<const Vec3> positions, const std::uint32_t* corners) {
  std::array<Direction, 3> edges;
  for (int i = 0; i < 3; ++i)
    edges[i] = Direction::between(positions[corners[i]], positions[corners[(i + 1) % 3]]).unit();
  Face face{edges[0].cross(edges[1]).unit(), {}};
  for (int i = 0; i < 3; ++i) {
    face.weights[i] = static_cast<float>(std::sqrt(std::abs(1 + edges[i].dot(edges[(i + 2) % 3]))));
  }
  return face;
}

// Lists the corners at each position.
class CornersAt {
 public:
  CornersAt(std::size_t positions, std::span<const std::uint32_t> corners)
      : starts_(positions + 2), corners_(corners.size()) {
    for (const std::uint32_t position : corners) ++starts_[position + 2];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (std::uint32_t i = 0; i < corners.size(); ++i) corners_[starts_[corners[i] + 1]++] = i;
  }
  std::span<const std::uint32_t> operator()(std::uint32_t position) const {
    return {corners_.data() + starts_[position], corners_.data() + starts_[position + 1]};
  }

 private:
  std::vector<std::uint32_t> starts_, corners_;
};

template <class Body>
void for_each_index(std::size_t count, int threads, const Body& body) {
  constexpr std::size_t kPerTask = 16384;
  parallel_for(static_cast<int>((count + kPerTask - 1) / kPerTask), threads, [&](int task, int /*worker*/) {
    for (std::size_t i = task * kPerTask; i < std::min(count, (task + 1) * kPerTask); ++i) body(i);
  });
}

template <class Value>
void gather(std::vector<Value>& values, std::span<const std::uint32_t> indices) {
  if (values.empty()) return;
  std::vector<Value> gathered;
  gathered.reserve(indices.size());
  for (const std::uint32_t index : indices) gathered.push_back(values[index]);
  values = std::move(gathered);
}

}  // namespace

std::vector<Vec3> corner_normals(std::span<const Vec3> positions, std::span<const std::uint32_t> corners,
                                 std::span<const std::uint32_t> groups, int threads) {
  constexpr double kCreaseCosine = 0.64;
  constexpr std::size_t kMostNeighbours = 64;  // beyond this, an even sample keeps the time linear

  std::vector<Face> faces(corners.size() / 3);
  for_each_index(faces.size(), threads,
                 [&](std::size_t i) { faces[i] = face_of(positions, &corners[3 * i]); });
  const CornersAt corners_at(positions.size(), groups.empty() ? corners.first(0) : corners);

  std::vector<Vec3> normals(corners.size());
  for_each_index(corners.size(), threads, [&](std::size_t i) {
    const Direction own = faces[i / 3].normal;
    const std::uint32_t group = groups.empty() ? kFlatGroup : groups[i / 3];
    const auto neighbours = group == kFlatGroup ? corners.first(0) : corners_at(corners[i]);
    Direction sum;
    for (std::size_t k = 0; k < neighbours.size(); k += 1 + neighbours.size() / kMostNeighbours) {
      const std::uint32_t corner = neighbours[k];
      const Face& other = faces[corner / 3];
      if (groups[corner / 3] == group && (group != kCreaseGroup || own.dot(other.normal) > kCreaseCosine)) {
        sum = sum.plus(other.normal, other.weights[corner % 3]);
      }
    }
    normals[i] = (sum.dot(own) > 0 ? sum.unit() : own).rounded();
  });
  return normals;
}

void add_flat_normals(Geometry& geometry, int threads) {
  geometry.normals = corner_normals(geometry.positions, geometry.indices, {}, threads);
  gather(geometry.positions, geometry.indices);
  gather(geometry.tangents, geometry.indices);
  gather(geometry.colors, geometry.indices);
  for (std::vector<Vec2>& set : geometry.texcoords) gather(set, geometry.indices);
  std::iota(geometry.indices.begin(), geometry.indices.end(), 0);
}

std::shared_ptr<Mesh> left_handed_mesh(Geometry geometry) {
  for (Vec3& position : geometry.positions) position.z = -position.z;
  for (Vec3& normal : geometry.normals) normal.z = -normal.z;
  // The bitangent is cross(normal, tangent) * w, and a cross product changes sign in a mirror.
  for (Vec4& tangent : geometry.tangents) tangent = {tangent.x, tangent.y, -tangent.z, -tangent.w};
  if (geometry.topology == Topology::triangle_list) {
    for (std::size_t i = 2; i < geometry.indices.size(); i += 3)
      std::swap(geometry.indices[i - 1], geometry.indices[i]);
  }

  MeshDesc desc{.indices = geometry.indices};
  const auto add = [&](std::string semantic, const auto& values) {
    if (!values.empty()) desc.elements.push_back(element(std::move(semantic), values));
  };
  add("POSITION", geometry.positions);
  add("NORMAL", geometry.normals);
  add("TANGENT", geometry.tangents);
  add("COLOR", geometry.colors);
  for (std::size_t set = 0; set < geometry.texcoords.size(); ++set) {
    add("TEXCOORD" + std::to_string(set), geometry.texcoords[set]);
  }
  return make_mesh(desc);
}

Matrix left_handed(Matrix matrix) {
  for (const int other : {0, 1, 3}) {
    matrix(2, other) = 0 - matrix(2, other);
    matrix(other, 2) = 0 - matrix(other, 2);
  }
  return matrix;
}

}  // namespace topleft
