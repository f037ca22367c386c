#include "d3d11_backend/viewports.h"

#include <cmath>

#include "rasterizer/frame/topology.h"
#include "rasterizer/shader/shader.h"

namespace topleft::d3d11 {
namespace {

// Pre-transformed vertices pass through clip space on their way to the same pixels. With a power of two for a
// size and the origin at its centre, a viewport rounds nothing on that way, and clips only far off the
// target.
Viewport exact_viewport(const Target& target) {
  constexpr float kSide = 16384;
  const auto origin = [](int size) { return static_cast<float>(size) <= kSide / 2 ? -kSide / 2 : 0; };
  return {origin(target.width), origin(target.height), kSide, kSide};
}

// They are clipped at depths 0 and 1, but clamped to the viewport's. A device can do either.
void clamp_pretransformed_depth(const Draw& draw, float low, float high, Viewports& viewports) {
  const auto within = [&](float least, float most) {
    return draw.mesh->bounds().min.z >= least && draw.mesh->bounds().max.z <= most;
  };
  if ((low == 0 && high == 1) || (within(low, high) && draw.raster.depth_bias == DepthBias{})) return;
  if (draw.raster.depth_clip && !within(0, 1)) {
    fail(
        "Direct3D 11 cannot both clip pre-transformed vertices at depth 0 or 1 and clamp them to a "
        "viewport's depths");
  }
  viewports.given.min_depth = low;
  viewports.given.max_depth = high;
  viewports.depth_clip = false;
}

// Software OpenGL has viewports of whole pixels only. Wine imitates a fraction in a positive origin, and no
// other.
bool is_misplaced(const Viewport& v, const DeviceInfo& device) {
  const auto whole = [](float value) { return value == std::floor(value); };
  return device.route == "wine-opengl" && !device.hardware &&
         !(whole(v.width) && whole(v.height) && (v.x >= 0 || whole(v.x)) && (v.y >= 0 || whole(v.y)));
}

Viewports place(const Draw& draw, const Target& target, const DeviceInfo& device) {
  const float shift = draw.raster.pixel_center == PixelCenter::d3d9 ? 0.5f : 0;
  Viewport meant = viewport_of(draw, target);
  if (draw.pretransformed && !draw.shader.shader) {
    Viewports viewports{{shift, shift}, exact_viewport(target), draw.raster.depth_clip};
    clamp_pretransformed_depth(draw, meant.min_depth, meant.max_depth, viewports);
    return viewports;
  }

  meant.x += shift;
  meant.y += shift;
  Viewport given = meant;
  if (is_misplaced(meant, device)) {
    if (draw.shader.shader)
      fail("Wine over ", device.name, " cannot draw a shader in this fractional viewport");
    given.x = std::floor(meant.x);
    given.y = std::floor(meant.y);
    given.width = std::ceil(meant.x + meant.width) - given.x;
    given.height = std::ceil(meant.y + meant.height) - given.y;
  }
  return {meant, given, draw.raster.depth_clip};
}

}  // namespace

Viewports choose_viewports(const Draw& draw, const Target& target, const DeviceInfo& device) {
  Viewports viewports = place(draw, target, device);
  if (device.wine.empty()) return viewports;
  const DepthRange range{viewports.given.min_depth, viewports.given.max_depth};
  const bool writes_depth = draw.shader.shader && draw.shader.shader->writes_depth;
  constexpr float kNarrowest = 0.001f;  // Wine widens a range of depths to this
  if (range.low != range.high && range.high < range.low + kNarrowest && !writes_depth) {
    fail("Wine cannot draw into a range of depths narrower than ", kNarrowest);
  }
  // OpenGL clamps neither a shader's depth nor a biased one to the viewport. A shader has one depth for all
  // samples, so it can stand in only where there is one.
  const bool biased = draw.raster.depth_bias != DepthBias{} && corner_count(draw.topology) == 3;
  if (range.low == range.high || writes_depth || (biased && target.samples == 1))
    viewports.shader_clamp = range;
  return viewports;
}

}  // namespace topleft::d3d11
