// Files that the tests write for themselves.
#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <string>

#include "rasterizer/frame/error.h"
#include "scenes/assets/model.h"
#include "scenes/assets/picture_file.h"
#include "tests/frame/bytes.h"
#include "tests/support/scratch.h"

namespace topleft::test {

template <class Value>
std::string raw(const std::vector<Value>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value)};
}

inline std::string png_of(int width, int height, Bytes rgba) {
  return encode_png(image_of(width, height, Format::rgba8, std::move(rgba)).view());
}

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  REQUIRE(text.find(from) != std::string::npos);
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

using Floats = std::vector<float>;

// An attribute's values, index by index.
inline Floats corner_values(const ModelPart& part, std::string_view semantic) {
  const Attribute* attribute = part.draw.mesh->find(semantic);
  REQUIRE(attribute != nullptr);
  Floats values;
  for (const std::uint32_t index : part.draw.mesh->indices()) {
    const auto first = attribute->values.begin() + index * attribute->components;
    values.insert(values.end(), first, first + attribute->components);
  }
  return values;
}

}  // namespace topleft::test
