#include "rasterizer/frame/mesh.h"

#include <limits>
#include <type_traits>

#include "rasterizer/frame/channels.h"
#include "rasterizer/frame/error.h"
#include "rasterizer/frame/float_mode.h"
#include "rasterizer/frame/limits.h"

namespace topleft {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr Bounds kEverywhere{{-kInfinity, -kInfinity, -kInfinity}, {kInfinity, kInfinity, kInfinity}};

// Decodes one component of `count` vertices. The strides are in bytes and in floats.
using ComponentReader = void (*)(const std::byte* in, std::size_t in_stride, std::size_t count, float* out,
                                 std::size_t out_stride);

template <class Stored, auto kDecode>
void read_component(const std::byte* in, std::size_t in_stride, std::size_t count, float* out,
                    std::size_t out_stride) {
  for (std::size_t i = 0; i < count; ++i)
    store_as(out + i * out_stride, kDecode(load_as<Stored>(in + i * in_stride)));
}

template <class Stored>
float normalized(Stored code) {
  return std::max(static_cast<float>(code) / std::numeric_limits<Stored>::max(), -1.0f);
}

constexpr std::uint32_t bits(std::uint32_t word) { return word; }

struct Encoding {
  std::size_t bytes;
  ComponentReader read;
  bool integer = false;
};

template <class Stored>
constexpr Encoding kNormalized{sizeof(Stored), read_component<Stored, normalized<Stored>>};
template <class Stored>
constexpr Encoding kInteger{sizeof(Stored), read_component<Stored, bits>, true};
constexpr Encoding kFloat{4, read_component<std::uint32_t, bits>};
constexpr Encoding kHalf{2, read_component<std::uint16_t, float_from_half>};

struct Layout {
  Encoding encoding;
  int components;
  std::size_t bytes() const { return encoding.bytes * components; }
};

Layout layout_of(VertexFormat format) {
  using enum VertexFormat;
  const auto counted_from = [&](VertexFormat first) {
    return static_cast<int>(format) - static_cast<int>(first) + 1;
  };
  if (format <= float4) return {kFloat, counted_from(float1)};
  if (format >= uint1 && format <= uint4) return {kInteger<std::uint32_t>, counted_from(uint1)};
  if (format >= int1 && format <= int4) return {kInteger<std::uint32_t>, counted_from(int1)};
  switch (format) {
    case half2: return {kHalf, 2};
    case half4: return {kHalf, 4};
    case unorm8x4:
    case bgra8: return {kNormalized<std::uint8_t>, 4};
    case snorm8x4: return {kNormalized<std::int8_t>, 4};
    case unorm16x2: return {kNormalized<std::uint16_t>, 2};
    case unorm16x4: return {kNormalized<std::uint16_t>, 4};
    case snorm16x2: return {kNormalized<std::int16_t>, 2};
    case snorm16x4: return {kNormalized<std::int16_t>, 4};
    case uint8x4: return {kInteger<std::uint8_t>, 4};
    case uint16x2: return {kInteger<std::uint16_t>, 2};
    case uint16x4: return {kInteger<std::uint16_t>, 4};
    default: fail("there is no vertex format number ", static_cast<int>(format));
  }
}

std::size_t stride_of(const VertexElement& element) {
  return element.stride ? element.stride : layout_of(element.format).bytes();
}

std::size_t vertices_in(const VertexElement& element) {
  const std::size_t size = element.buffer.size(), bytes = layout_of(element.format).bytes();
  if (element.offset > size || size - element.offset < bytes) return 0;
  return (size - element.offset - bytes) / stride_of(element) + 1;
}

std::uint32_t count_vertices(const MeshDesc& desc) {
  const bool implied = desc.vertex_count == 0 && !desc.elements.empty();
  const std::size_t count = implied ? vertices_in(desc.elements[0]) : desc.vertex_count;
  if (count > limits::kVertices)
    fail("the mesh has ", count, " vertices, and the limit is ", limits::kVertices);
  for (const VertexElement& element : desc.elements) {
    const std::size_t held = vertices_in(element);
    if (implied ? held != count : held < count) {
      fail(element.semantic, " has ", held, " values, but the mesh has ", count, " vertices");
    }
  }
  return static_cast<std::uint32_t>(count);
}

// On the bits, so that a denormal counts the same in every float mode. Minus zero is in range.
bool in_unit_range(std::span<const float> values) {
  std::uint32_t outside = 0;
  for (const float value : values) {
    const auto word = std::bit_cast<std::uint32_t>(value);
    outside |= static_cast<std::uint32_t>(word > 0x3F800000) & static_cast<std::uint32_t>(word != 0x80000000);
  }
  return outside == 0;
}

Bounds bounds_of(std::span<const float> values, int components) {
  std::array<float, 4> low{}, high{}, poison{};
  std::copy_n(values.data(), 4, low.data());
  high = low;
  // Four floats at a time: the padding after the last vertex makes that safe.
  for (std::size_t i = 0; i < values.size(); i += components) {
    for (int c = 0; c < 4; ++c) {
      const float value = values.data()[i + c];
      low[c] = value < low[c] ? value : low[c];
      high[c] = value > high[c] ? value : high[c];
      poison[c] += value * 0;  // NaN unless the value is finite
    }
  }
  for (int c = components; c < 4; ++c) low[c] = high[c] = poison[c] = 0;
  if (poison[0] + poison[1] + poison[2] != 0) return kEverywhere;
  return {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}

template <class Value>
VertexElement packed(std::string semantic, VertexFormat format, std::span<const Value> values) {
  return {std::move(semantic), format, std::as_bytes(values)};
}

}  // namespace

std::size_t vertex_format_bytes(VertexFormat format) { return layout_of(format).bytes(); }

VertexElement element(std::string semantic, std::span<const float> values) {
  return packed(std::move(semantic), VertexFormat::float1, values);
}
VertexElement element(std::string semantic, std::span<const Vec2> values) {
  return packed(std::move(semantic), VertexFormat::float2, values);
}
VertexElement element(std::string semantic, std::span<const Vec3> values) {
  return packed(std::move(semantic), VertexFormat::float3, values);
}
VertexElement element(std::string semantic, std::span<const Vec4> values) {
  return packed(std::move(semantic), VertexFormat::float4, values);
}
VertexElement element(std::string semantic, std::span<const Color> values) {
  return packed(std::move(semantic), VertexFormat::float4, values);
}

std::string canonical_semantic(std::string_view semantic) {
  const std::size_t name_size = semantic.find_last_not_of("0123456789") + 1;
  std::string name(semantic.substr(0, name_size));
  for (char& c : name) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  if (name == "UV") name = "TEXCOORD";
  const std::size_t index = semantic.find_first_not_of('0', name_size);
  return name.append(index == std::string_view::npos ? "0" : semantic.substr(index));
}

Bounds enclose(const Bounds& a, const Bounds& b) {
  return {{std::min(a.min.x, b.min.x), std::min(a.min.y, b.min.y), std::min(a.min.z, b.min.z)},
          {std::max(a.max.x, b.max.x), std::max(a.max.y, b.max.y), std::max(a.max.z, b.max.z)}};
}

Mesh::Mesh(const MeshDesc& desc) : vertex_count_(count_vertices(desc)) {
  if (desc.elements.size() > limits::kAttributes) {
    fail("the mesh has ", desc.elements.size(), " attributes, and the limit is ", limits::kAttributes);
  }
  set_indices(desc);
  attributes_.reserve(desc.elements.size());
  for (const VertexElement& source : desc.elements) add_attribute(source);
}

void Mesh::add_attribute(const VertexElement& source) {
  const Layout layout = layout_of(source.format);
  std::string semantic = canonical_semantic(source.semantic);
  if (source.semantic.empty()) fail("a vertex element has no semantic");
  if (find(semantic)) fail("the mesh has ", semantic, " twice");

  Attribute& attribute = attributes_.emplace_back();
  attribute = {.components = layout.components, .integer = layout.encoding.integer};
  if (semantic == "POSITION0") positions_ = &attribute;
  if (semantic == "NORMAL0") normals_ = &attribute;
  if (semantic == "PSIZE0") point_sizes_ = &attribute;
  if (semantic == "COLOR0" || semantic == "COLOR1") {
    colors_[semantic.back() - '0'] = &attribute;
    attribute.components = 4;
  }
  if (semantic.starts_with("TEXCOORD")) {
    if (semantic.size() == 9 && semantic[8] >= '0' && semantic[8] < '8')
      texcoords_[semantic[8] - '0'] = &attribute;
    attribute.components = std::max(attribute.components, 2);
  }
  attribute.semantic = std::move(semantic);
  attribute.values.resize(std::size_t{vertex_count_} * attribute.components + 4);
  write(attribute, source, 0, vertex_count_);
}

void Mesh::write(Attribute& attribute, const VertexElement& source, std::uint32_t first,
                 std::uint32_t count) {
  if (count == 0) return;
  const StandardFloatMode mode;
  const Layout layout = layout_of(source.format);
  const std::size_t components = attribute.components, stride = stride_of(source);
  const std::span values(attribute.values.data() + first * components, count * components);
  const std::byte* in = source.buffer.data() + source.offset;

  if (layout.encoding.bytes == 4 && layout.components == attribute.components && stride == layout.bytes()) {
    std::memcpy(values.data(), in, values.size_bytes());
  } else {
    for (int c = 0; c < attribute.components; ++c) {
      if (c < layout.components) {
        const int stored = source.format == VertexFormat::bgra8 && c < 3 ? 2 - c : c;
        layout.encoding.read(in + stored * layout.encoding.bytes, stride, count, &values[c], components);
        continue;
      }
      const std::uint32_t absent = c < 3 ? 0 : attribute.integer ? 1 : std::bit_cast<std::uint32_t>(1.0f);
      for (std::size_t i = c; i < values.size(); i += components) store_as(&values[i], absent);
    }
  }

  // A partial update looks at its own values alone, so these two only widen.
  const bool whole = count == vertex_count_;
  attribute.unit_range = (whole || attribute.unit_range) && !attribute.integer && in_unit_range(values);
  if (&attribute != positions_) return;
  const Bounds written = attribute.integer ? kEverywhere : bounds_of(values, attribute.components);
  bounds_ = whole ? written : enclose(bounds_, written);
}

void Mesh::set_indices(const MeshDesc& desc) {
  if (!desc.indices.empty() && !desc.indices16.empty()) fail("the mesh has both 16-bit and 32-bit indices");
  const std::size_t count = desc.indices.size() + desc.indices16.size();
  if (count > limits::kIndices) fail("the mesh has ", count, " indices, and the limit is ", limits::kIndices);
  if (desc.indices16.empty()) {
    indices_.assign(desc.indices.begin(), desc.indices.end());
  } else {
    indices_.assign(desc.indices16.begin(), desc.indices16.end());
    for (std::uint32_t& index : indices_) index = index == 0xFFFF ? kStripCut : index;
  }

  // Adding one turns a cut into zero.
  std::uint32_t least = 1, greatest = 1;
  for (const std::uint32_t index : indices_) {
    least = std::min(least, index + 1);
    greatest = std::max(greatest, index + 1);
  }
  max_index_ = greatest - 1;
  for (std::uint32_t i = 0; least == 0 && i < count; ++i) {
    if (indices_[i] == kStripCut) cuts_.push_back(i);
  }
}

const Attribute* Mesh::find(std::string_view canonical) const {
  for (const Attribute& attribute : attributes_) {
    if (attribute.semantic == canonical) return &attribute;
  }
  return nullptr;
}

void Mesh::update(const VertexElement& values, std::uint32_t first_vertex) {
  const Attribute* found = find(canonical_semantic(values.semantic));
  if (!found) fail("the mesh has no ", values.semantic, " to update");
  const Layout layout = layout_of(values.format);
  if (layout.components > found->components || layout.encoding.integer != found->integer) {
    fail(found->semantic, " holds ", found->components, found->integer ? " integers" : " floats",
         " a vertex, and the update does not fit them");
  }
  const std::size_t count = vertices_in(values);
  if (first_vertex > vertex_count_ || count > vertex_count_ - first_vertex) {
    fail("an update of ", count, " vertices from ", first_vertex, " on does not fit a mesh of ",
         vertex_count_);
  }
  if (count == 0) return;
  write(attributes_[found - attributes_.data()], values, first_vertex, static_cast<std::uint32_t>(count));
  changes_.record({static_cast<int>(first_vertex), 0, static_cast<int>(first_vertex + count), 1});
}

std::uint64_t Mesh::revision() const { return changes_.revision(); }

std::vector<Mesh::VertexRange> Mesh::changed_since(std::uint64_t revision) const {
  std::vector<VertexRange> ranges;
  for (const Rect& part : changes_.changed_since(revision))
    ranges.push_back(
        {static_cast<std::uint32_t>(part.left), static_cast<std::uint32_t>(part.right - part.left)});
  return ranges;
}

std::shared_ptr<Mesh> make_mesh(const MeshDesc& desc) { return std::make_shared<Mesh>(desc); }

}  // namespace topleft
