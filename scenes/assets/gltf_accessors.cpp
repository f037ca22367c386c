// Numbers out of a glTF file: from its buffers, and from the JSON of extensions.
#include <cmath>
#include <limits>

#include "rasterizer/frame/channels.h"
#include "scenes/assets/context.h"
#include "scenes/assets/gltf.h"

namespace topleft::gltf {
namespace {

const tinygltf::Value& null_value() {
  static const tinygltf::Value null;
  return null;
}

// A run of elements in a buffer, known to lie inside it.
struct Elements {
  const char* data = nullptr;
  std::size_t stride = 0;
  int component_type = 0, components = 0;
  bool normalized = false;
};

std::size_t component_bytes(int component_type) {
  switch (component_type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE:
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return 1;
    case TINYGLTF_COMPONENT_TYPE_SHORT:
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return 2;
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
    case TINYGLTF_COMPONENT_TYPE_FLOAT: return 4;
    default: fail("componentType ", component_type, " is not valid");
  }
}

std::uint64_t most_zeros(const Document& document) {
  std::uint64_t sum = limits::kGltfZeros;
  for (const tinygltf::Buffer& buffer : document.buffers) sum += buffer.data.size();
  return sum;
}

Elements locate(const Document& document, int view, std::size_t offset, std::size_t count,
                Elements elements) {
  const std::string_view bytes = view_bytes(document, view);
  const std::size_t size = component_bytes(elements.component_type) * elements.components;
  elements.stride = document.bufferViews[view].byteStride ? document.bufferViews[view].byteStride : size;
  if (count == 0) return elements;
  if (offset > bytes.size() || size > bytes.size() - offset ||
      count - 1 > (bytes.size() - offset - size) / elements.stride) {
    fail(count, " elements from byte ", offset, " on do not fit the ", bytes.size(), " bytes of bufferViews[",
         view, "]");
  }
  elements.data = bytes.data() + offset;
  return elements;
}

// `Out` is float or a 32-bit index. `pitch` counts those from one element to the next.
template <class Stored, class Out>
void decode_as(const Elements& from, ElementRange range, Out* out, std::size_t pitch) {
  constexpr float kOne =
      std::is_integral_v<Stored> ? static_cast<float>(std::numeric_limits<Stored>::max()) : 1;
  const char* in = from.data + range.first * from.stride;
  for (std::size_t i = 0; i < range.count; ++i) {
    for (int c = 0; c < from.components; ++c) {
      // NOLINTNEXTLINE(bugprone-signed-char-misuse): the file's bytes are signed
      Out value = static_cast<Out>(load_as<Stored>(in + i * from.stride + c * sizeof(Stored)));
      if constexpr (std::is_integral_v<Stored> && !std::is_integral_v<Out>) {
        if (from.normalized) value = std::max(value / kOne, -1.0f);
      }
      store_as(out + i * pitch + c, value);
    }
  }
}

template <class Out>
void decode(const Elements& from, ElementRange range, Out* out, std::size_t pitch) {
  switch (from.component_type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE: return decode_as<std::int8_t>(from, range, out, pitch);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return decode_as<std::uint8_t>(from, range, out, pitch);
    case TINYGLTF_COMPONENT_TYPE_SHORT: return decode_as<std::int16_t>(from, range, out, pitch);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return decode_as<std::uint16_t>(from, range, out, pitch);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT: return decode_as<std::uint32_t>(from, range, out, pitch);
    default:
      if constexpr (std::is_integral_v<Out>) {
        fail("indices must be integers");
      } else {
        decode_as<float>(from, range, out, pitch);
      }
  }
}

template <class Out>
void decode_accessor(const Document& document, const tinygltf::Accessor& accessor, const Elements& kind,
                     ElementRange range, Out* out, std::size_t pitch) {
  if (accessor.bufferView != -1) {
    decode(locate(document, accessor.bufferView, accessor.byteOffset, accessor.count, kind), range, out,
           pitch);
  } else {
    for (std::size_t i = 0; i < range.count; ++i)
      std::memset(out + i * pitch, 0, kind.components * sizeof(Out));
  }
  if (!accessor.sparse.isSparse) return;

  const auto& sparse = accessor.sparse;
  const auto count = static_cast<std::size_t>(sparse.count);
  const Elements places = locate(document, sparse.indices.bufferView, sparse.indices.byteOffset, count,
                                 {.component_type = sparse.indices.componentType, .components = 1});
  const Elements values = locate(document, sparse.values.bufferView, sparse.values.byteOffset, count, kind);
  for (std::size_t i = 0; i < count; ++i) {
    std::uint32_t place = 0;
    decode(places, {i, 1}, &place, 1);
    if (place >= accessor.count)
      fail("the sparse index ", place, " is past the last of ", accessor.count, " elements");
    if (place - range.first < range.count) decode(values, {i, 1}, out + (place - range.first) * pitch, pitch);
  }
}

}  // namespace

const tinygltf::Value& extension(const tinygltf::ExtensionMap& extensions, const std::string& name) {
  const auto found = extensions.find(name);
  return found == extensions.end() ? null_value() : found->second;
}

const tinygltf::Value& member(const tinygltf::Value& object, const std::string& name) {
  return object.Has(name) ? object.Get(name) : null_value();
}

void read_numbers(const std::vector<double>& numbers, std::span<float> out, std::string_view name) {
  if (numbers.empty()) return;
  if (numbers.size() != out.size()) fail(name, " needs ", out.size(), " numbers, but has ", numbers.size());
  for (std::size_t i = 0; i < out.size(); ++i) {
    if (!(std::abs(numbers[i]) <= std::numeric_limits<float>::max()))
      fail(name, " holds a number that is too large");
    out[i] = static_cast<float>(numbers[i]);
  }
}

void read_member(const tinygltf::Value& object, const std::string& name, std::span<float> out) {
  const tinygltf::Value& value = member(object, name);
  std::vector<double> numbers;
  if (value.IsNumber()) numbers.push_back(value.GetNumberAsDouble());
  for (std::size_t i = 0; i < value.ArrayLen(); ++i)
    numbers.push_back(value.Get(static_cast<int>(i)).GetNumberAsDouble());
  read_numbers(numbers, out, name);
}

float number_member(const tinygltf::Value& object, const std::string& name, float absent) {
  read_member(object, name, {&absent, 1});
  return absent;
}

int index_member(const tinygltf::Value& object, const std::string& name, int absent) {
  const tinygltf::Value& value = member(object, name);
  return value.IsInt() ? value.Get<int>() : absent;
}

std::string_view view_bytes(const Document& document, int view) {
  const tinygltf::BufferView& part = item(document.bufferViews, view, "bufferViews");
  const std::vector<unsigned char>& bytes = item(document.buffers, part.buffer, "buffers").data;
  if (part.byteOffset > bytes.size() || part.byteLength > bytes.size() - part.byteOffset) {
    fail("bufferViews[", view, "] reaches past the ", bytes.size(), " bytes of its buffer");
  }
  return {reinterpret_cast<const char*>(bytes.data()) + part.byteOffset, part.byteLength};
}

std::size_t Accessors::count(int accessor) const {
  const tinygltf::Accessor& source = item(document_.accessors, accessor, "accessors");
  return within(concat("accessors[", accessor, "]"), [&] {
    if (source.count > limits::kIndices)
      fail(source.count, " elements are more than the limit of ", limits::kIndices);
    // Before anything of that size is allocated.
    if (source.bufferView != -1) {
      locate(document_, source.bufferView, source.byteOffset, source.count,
             {.component_type = source.componentType,
              .components = tinygltf::GetNumComponentsInType(source.type)});
    } else if (source.count > most_zeros(document_)) {
      fail("it has ", source.count, " elements, and no bufferView to hold them");
    }
    return source.count;
  });
}

std::vector<std::uint32_t> Accessors::read_indices(int accessor) const {
  const std::size_t size = count(accessor);
  builder_.spend(size * sizeof(std::uint32_t));
  std::vector<std::uint32_t> indices(size);
  read_into(accessor, {0, size}, {1, 1, true}, indices.data());
  return indices;
}

void Accessors::read_into(int accessor, ElementRange range, Shape shape, void* out) const {
  const tinygltf::Accessor& source = item(document_.accessors, accessor, "accessors");
  within(concat("accessors[", accessor, "]"), [&] {
    const Elements kind{.component_type = source.componentType,
                        .components = tinygltf::GetNumComponentsInType(source.type),
                        .normalized = source.normalized};
    if (kind.components < shape.least || kind.components > shape.components) {
      fail("its elements have ", kind.components, " components, but ", shape.components, " are needed here");
    }
    if (range.first + range.count > source.count) {
      fail("it has ", source.count, " elements, but ", range.first + range.count, " are needed");
    }
    if (range.count == 0) return;
    // Morph targets and poses may read the same zeros again.
    if (source.bufferView == -1) builder_.spend_zeros(range.count, 4 * most_zeros(document_));
    if (shape.integer)
      return decode_accessor(document_, source, kind, range, static_cast<std::uint32_t*>(out), 1);
    decode_accessor(document_, source, kind, range, static_cast<float*>(out), shape.components);
  });
}

}  // namespace topleft::gltf
