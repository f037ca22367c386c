#include "rasterizer/frame/mesh.h"

#include <doctest/doctest.h>

#include <bit>
#include <cmath>

#include "tests/frame/bytes.h"

namespace topleft::test {
namespace {

using Floats = std::vector<float>;

// The values of one vertex, without what follows them.
Floats decoded(VertexFormat format, const Bytes& bytes, const char* semantic = "DATA") {
  const Mesh mesh({.elements = {{semantic, format, std::as_bytes(std::span(bytes))}}});
  const Attribute& attribute = mesh.attributes()[0];
  return {attribute.values.begin(), attribute.values.begin() + attribute.components};
}

TEST_CASE("semantics have one spelling") {
  CHECK(canonical_semantic("uv") == "TEXCOORD0");
  CHECK(canonical_semantic("Color01") == "COLOR1");
  CHECK(canonical_semantic("my2_data10") == "MY2_DATA10");
}

TEST_CASE("vertex formats decode by Direct3D's rules") {
  CHECK(decoded(VertexFormat::unorm8x4, {0, 51, 255, 102}) == Floats{0, 0.2f, 1, 0.4f});
  CHECK(decoded(VertexFormat::bgra8, {0, 51, 255, 102}) == Floats{1, 0.2f, 0, 0.4f});
  CHECK(decoded(VertexFormat::snorm8x4, {128, 129, 127, 0}) == Floats{-1, -1, 1, 0});
  CHECK(decoded(VertexFormat::snorm16x2, {0, 128, 255, 127}) == Floats{-1, 1});
  CHECK(decoded(VertexFormat::half2, {0x00, 0x38, 0x00, 0xC0}) == Floats{0.5f, -2});
  CHECK(decoded(VertexFormat::unorm16x2, {255, 255, 0, 0}, "COLOR") == Floats{1, 0, 0, 1});
  CHECK(std::bit_cast<std::uint32_t>(decoded(VertexFormat::uint16x2, {1, 0, 2, 1})[1]) == 258);
  CHECK(std::bit_cast<std::int32_t>(decoded(VertexFormat::int1, {254, 255, 255, 255})[0]) == -2);
}

TEST_CASE("interleaved elements are packed, and followed by a vertex of zeros") {
  const Floats data{1, 2, 3, 0.5f, -4, 5, 6, 1};
  const auto buffer = std::as_bytes(std::span(data));
  const Mesh mesh({.elements = {{"position", VertexFormat::float3, buffer, 0, 16},
                                {"uv1", VertexFormat::float1, buffer, 12, 16}}});
  CHECK(mesh.positions()->values == Floats{1, 2, 3, -4, 5, 6, 0, 0, 0, 0});
  CHECK(mesh.texcoords(1)->values == Floats{0.5f, 0, 1, 0, 0, 0, 0, 0});
  CHECK(mesh.texcoords(1)->unit_range);
  CHECK_FALSE(mesh.positions()->unit_range);
  CHECK(mesh.bounds().min == Vec3{-4, 2, 3});
  CHECK(mesh.bounds().max == Vec3{1, 5, 6});
}

TEST_CASE("a position that is not finite makes the bounds infinite") {
  const Vec3 positions[] = {{0, 0, 0}, {0, std::nanf(""), 0}};
  CHECK(std::isinf(Mesh({.elements = {element("POSITION", positions)}}).bounds().max.x));
}

TEST_CASE("cuts are found, and are not the largest index") {
  const std::uint16_t indices[] = {0, 7, 0xFFFF, 2, 0xFFFF};
  const Mesh mesh({.indices16 = indices, .vertex_count = 3});
  CHECK(mesh.indices()[2] == kStripCut);
  CHECK(std::vector(mesh.cuts().begin(), mesh.cuts().end()) == std::vector{2u, 4u});
  CHECK(mesh.max_index() == 7);
}

TEST_CASE("an update changes values, bounds and revision") {
  const Vec2 positions[] = {{0, 0}, {1, 0}, {0, 1}}, moved[] = {{5, -2}};
  Mesh mesh({.elements = {element("POSITION", positions)}});
  mesh.update(element("position", moved), 1);
  CHECK(mesh.positions()->values == Floats{0, 0, 5, -2, 0, 1, 0, 0, 0, 0});
  CHECK_FALSE(mesh.positions()->unit_range);
  CHECK(mesh.bounds().max == Vec3{5, 1, 0});
  CHECK(mesh.changed_since(0).at(0).first == 1);
  CHECK(mesh.changed_since(0).at(0).count == 1);
  CHECK(mesh.changed_since(mesh.revision()).empty());
  mesh.update(element("POSITION", positions));
  CHECK(mesh.bounds().max == Vec3{1, 1, 0});
  CHECK_FAILS(mesh.update(element("POSITION", moved), 3), "does not fit");
  CHECK_FAILS(mesh.update(element("NORMAL", moved)), "no NORMAL");
}

TEST_CASE("meshes that are not valid are refused") {
  const Vec3 three[3] = {}, two[2] = {};
  CHECK_FAILS(Mesh({.elements = {element("POSITION", three), element("NORMAL", two)}}), "NORMAL has 2");
  CHECK_FAILS(Mesh({.elements = {element("POSITION", three)}, .vertex_count = 4}), "POSITION has 3");
  CHECK_FAILS(Mesh({.elements = {element("UV", two), element("TEXCOORD0", two)}}), "twice");
  CHECK_FAILS(Mesh({.vertex_count = std::size_t{1} << 40}), "limit");
}

}  // namespace
}  // namespace topleft::test
