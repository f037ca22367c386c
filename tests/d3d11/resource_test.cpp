// Textures, samplers, and what stays on the device.
#include "tests/d3d11/support.h"

namespace topleft::d3d11::test {
namespace {

Draw textured_quad(std::shared_ptr<const Texture> texture, const Sampler& sampler = kPointSampler) {
  Draw draw = screen_quad();
  draw.stages = {{{std::move(texture)}, sampler}};
  return draw;
}

Rgba as_bytes(Color color) {
  Image image(1, 1);
  encode_pixel(Format::rgba8, color, image.pixel(0, 0));
  Rgba bytes = rgba_at(image, 0, 0);
  bytes.tolerance = 1;
  return bytes;
}

TEST_CASE("every texture format reads as the CPU decodes it") {
  for (const FormatInfo& format : all_formats()) {
    CAPTURE(format.name);
    Image image(4, 4, format.format);
    if (format.compressed) {
      // Every index is 0, which gives the first end point exactly.
      for (std::size_t i = 0; i < image.bytes.size(); i += 8) image.bytes[i] = image.bytes[i + 1] = 0x99;
    } else {
      encode_pixel(format.format, {0.2f, 0.4f, 0.6f, 0.7f}, image.pixel(0, 0));
    }
    const auto texture = make_texture(image, 1);
    CHECK(rgba_at(draw_alone(textured_quad(texture)), 0, 0) == as_bytes(texture->texel(0, 0, 0, 0)));
  }
}

TEST_CASE("a border lacks the channels that the format lacks") {
  const std::pair<Format, Rgba> cases[] = {{Format::rgba8, about(51, 102, 153, 204)},
                                           {Format::bgrx8, about(51, 102, 153)},
                                           {Format::l8, about(51, 102, 153)},
                                           {Format::a8, about(0, 0, 0, 204)},
                                           {Format::r32f, about(51, 0, 0)}};
  for (const auto& test : cases) {
    CAPTURE(info(test.first).name);
    Draw draw = textured_quad(make_texture(Image(1, 1, test.first)),
                              {.address_u = Address::border, .border = {0.2f, 0.4f, 0.6f, 0.8f}});
    draw.stages[0].transform = {scaling({8, 1, 1})};
    CHECK(rgba_at(draw_alone(draw, 1, 1), 0, 0) == test.second);
  }
}

TEST_CASE("address modes") {
  const std::pair<Address, std::string> cases[] = {{Address::wrap, "#.#.#.#. "},
                                                   {Address::mirror, "#..##..# "},
                                                   {Address::clamp, "#####... "},
                                                   {Address::border, "....#... "},
                                                   {Address::mirror_once, "...##... "}};
  for (const auto& [address, expected] : cases) {
    Draw draw = textured_quad(make_texture(row_of({{255, 0, 0, 255}, {0, 0, 0, 255}})));
    draw.stages[0].sampler.address_u = address;
    Matrix& matrix = draw.stages[0].transform.emplace().matrix;  // u runs from -2 to 2
    matrix(0, 0) = 4;
    matrix(2, 0) = -2;
    CHECK(coverage(draw_alone(draw, 8, 1)) == expected);
  }
}

TEST_CASE("mips are ours, and without a mip filter the min filter still applies") {
  const Image top = row_of({{0, 0, 0, 255}, {100, 0, 0, 255}});
  const auto texture = std::make_shared<Texture>(TextureDesc{{{top, row_of({{200, 0, 0, 255}})}}});
  const auto red = [&](const Sampler& sampler) {
    return rgba_at(draw_alone(textured_quad(texture, sampler), 1, 1), 0, 0).r;
  };
  CHECK(red({}) == 200);
  CHECK(red({.mip = MipFilter::none, .max_anisotropy = 2, .min_lod = 1}) == 200);
  CHECK(red({.lod_bias = -1}) == 50);
  CHECK(red({.max_lod = 0.5f}) == 125);
  CHECK(red({.mag = Filter::point, .mip = MipFilter::none, .min_lod = 1}) == 50);
}

TEST_CASE("a frame uploads only what has changed") {
  const std::vector<Vec4> corners{{0, 0, 0, 1}, {0, 0, 0, 1}, {0, 8, 0, 1}};
  const std::vector<Vec2> uvs(3);
  const std::shared_ptr<Mesh> mesh = make_mesh({{element("POSITION", corners), element("TEXCOORD", uvs)}});
  const std::shared_ptr<Texture> texture = make_texture(Image(64, 64));
  Draw draw = textured_quad(texture, {.min = Filter::point, .mag = Filter::point, .mip = MipFilter::point});
  draw.mesh = mesh;
  draw.pretransformed = true;
  draw_alone(draw);
  CHECK(device().uploaded_bytes() > 64 * 64 * 4);
  CHECK(rgba_at(draw_alone(draw), 0, 0) == Rgba{0, 0, 0, 255});
  CHECK(device().uploaded_bytes() == 0);

  const Vec4 moved[] = {{8, 0, 0, 1}};
  mesh->update(element("POSITION", moved), 1);
  CHECK(rgba_at(draw_alone(draw), 0, 0) == Rgba{0, 0, 0, 0});
  CHECK(device().uploaded_bytes() == 16 + 8);

  texture->update(0, 0, row_of({{200, 0, 0, 0}}).view());
  CHECK(rgba_at(draw_alone(draw), 0, 0).r == 200);
  CHECK(device().uploaded_bytes() == 7 * 4);  // a texel in each level
  draw.stages[0].sampler.min_lod = 1;
  CHECK(rgba_at(draw_alone(draw), 0, 0).r == 50);

  // What lies between two changes stays where it is.
  texture->update(63, 63, row_of({{9, 0, 0, 0}}).view());
  texture->update(0, 0, row_of({{100, 0, 0, 0}}).view());
  for (const std::uint32_t vertex : {0, 2})
    mesh->update(element("POSITION", std::span(corners).subspan(vertex, 1)), vertex);
  CHECK(rgba_at(draw_alone(draw), 0, 0).r == 25);
  CHECK(device().uploaded_bytes() == 2 * 7 * 4 + 2 * (16 + 8));
}

TEST_CASE("a new texture at a dead one's address is not mistaken for it") {
  std::optional<Texture> place;
  for (const std::uint8_t red : {1, 2}) {
    place.emplace(TextureDesc{{{row_of({{red, 0, 0, 255}})}}});
    CHECK(rgba_at(draw_alone(textured_quad({&*place, [](const Texture*) {}})), 0, 0).r == red);
  }
}

TEST_CASE("the device names itself truthfully") {
  const DeviceInfo& found = device().info();
  CHECK(found.name.find("GTX 470") == std::string::npos);  // what Wine calls a device that it does not know
  if (found.name.find("llvmpipe") != std::string::npos) CHECK_FALSE(found.hardware);
  CHECK(describe(found).find(found.hardware ? "(hardware" : "(software") != std::string::npos);
  CHECK(found.formats.size() == all_formats().size());
}

}  // namespace
}  // namespace topleft::d3d11::test
