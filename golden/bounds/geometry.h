// A pass's vertices with their possible errors, and its primitives sorted into tiles.
#pragma once

#include <cstdint>
#include <vector>

#include "golden/bounds/range.h"
#include "rasterizer/frame/frame.h"
#include "rasterizer/transformed.h"

namespace topleft::golden {

inline constexpr int kTileSide = 32;
inline int tiles_in(int pixels) { return (pixels + kTileSide - 1) / kTileSide; }

struct Point {
  double x, y;
};

// One instance of one draw.
struct DrawGeometry {
  const Draw* draw = nullptr;
  const Target* target = nullptr;
  std::uint32_t index = 0;  // in its pass
  std::uint32_t instance = 0;
  Viewport viewport;
  Rect drawable;
  TransformedDraw vertices;
  // How far another back end's vertex stage may land from `vertices`.
  std::vector<Vec4> position_errors;
  std::vector<std::vector<Vec4>> varying_errors;  // for a user's shader alone

  bool pretransformed() const { return draw->pretransformed && !draw->shader.shader; }
  // Where the viewport's corner lies once Direct3D 9's pixel centres are allowed for.
  double shift() const { return draw->raster.pixel_center == PixelCenter::d3d9 ? 0.5 : 0; }
};

// A vertex in homogeneous pixels: it lands on (x / w, y / w), at depth z / w before the viewport's range.
struct Corner {
  double x, y, z, w;
  double error_x, error_y, error_z, error_w;
  bool inside;  // the clip volume
  bool finite;
};

Corner corner_of(const DrawGeometry& geometry, std::uint32_t vertex);
// The side of a point's square, in pixels.
Range point_size(const DrawGeometry& geometry, std::uint32_t vertex);

struct PrimitiveId {
  std::uint32_t draw;  // in PassGeometry::draws
  std::uint32_t primitive;
};

struct PassGeometry {
  std::vector<DrawGeometry> draws;
  int tiles_across = 0;
  std::vector<std::vector<PrimitiveId>> tiles;  // each in draw order
};

// Keeps pointers into the frame.
PassGeometry gather_geometry(const Frame& frame, std::size_t pass, int threads);

// Holds every pixel that the primitive may touch.
Rect pixel_bounds(const DrawGeometry& geometry, std::uint32_t primitive);

}  // namespace topleft::golden
