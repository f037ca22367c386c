// A point is a square of two triangles. All their varyings come from the one vertex, which leaves the
// weights free to carry a sprite's texture coordinates.
#include <algorithm>
#include <cmath>

#include "rasterizer/geometry/workbench.h"

namespace topleft {
namespace {

// Unlike a vertex in project.cpp, a corner is never clipped: the guard band itself cuts the square.
std::int32_t snap_corner(float pixels, int side) {
  const int centre = side / 2;
  constexpr double kRounder = 0x1.8p52;  // adding it leaves no fraction bits, and rounds to even
  const double subpixels = std::clamp<double>(pixels, centre - kGuardBand, centre + kGuardBand) * kSubpixels;
  return static_cast<std::int32_t>(subpixels + kRounder - kRounder);
}

}  // namespace

void expand_points(Workbench& bench, const PrimitiveList& in, PrimitiveList& out) {
  out.count = 0;
  for (int i = 0; i < in.count; ++i) {
    const auto vertex = static_cast<std::uint16_t>(in.corner[0][i]);
    const ScreenVertex centre = bench.screen[vertex];
    const float x = bench.point_x[vertex], y = bench.point_y[vertex];
    if (centre.outcode() != 0 || std::isnan(x + y)) continue;
    const float half = bench.point_size(vertex) / 2;
    const std::int32_t left = snap_corner(x - half, bench.pass->width),
                       right = snap_corner(x + half, bench.pass->width);
    const std::int32_t top = snap_corner(y - half, bench.pass->height),
                       bottom = snap_corner(y + half, bench.pass->height);

    const int first = bench.vertex_count;
    for (const std::int32_t corner_y : {top, bottom}) {
      for (const std::int32_t corner_x : {left, right})
        bench.screen[bench.vertex_count++] = {corner_x * 256, corner_y, centre.z, centre.rhw};
    }
    out.push(first, first + 1, first + 2, in.id[i],
             bench.add({.source = {vertex, vertex, vertex}, .weight1 = {0, 1, 0}, .weight2 = {0, 0, 1}}));
    out.push(first + 1, first + 3, first + 2, in.id[i],
             bench.add({.source = {vertex, vertex, vertex}, .weight1 = {1, 1, 0}, .weight2 = {0, 1, 1}}));
  }
}

}  // namespace topleft
