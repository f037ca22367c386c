#include "golden/bounds/geometry.h"

#include <memory>

#include "golden/bounds/shading.h"
#include "golden/bounds/tolerances.h"
#include "rasterizer/renderer.h"

namespace topleft::golden {
namespace {

using tolerance::kFloat;

bool is_float(double value) { return static_cast<float>(value) == value; }

// How far two float evaluations of a sum of products can lie apart, fused or not and in any order.
float dot_product_error(const std::array<double, 4>& terms) {
  double inexact_products = 0, above = 0, below = 0;
  int count = 0;
  bool exact_sums = true;
  for (int i = 0; i < 4; ++i) {
    if (terms[i] == 0) continue;
    ++count;
    (terms[i] > 0 ? above : below) += std::abs(terms[i]);
    if (!is_float(terms[i])) inexact_products += std::abs(terms[i]);
    for (int j = 0; j < i; ++j) exact_sums = exact_sums && is_float(terms[i] + terms[j]);
  }
  const double total = above - below;
  exact_sums = exact_sums && is_float(total) && inexact_products == 0;
  for (const double term : terms) exact_sums = exact_sums && is_float(total - term);
  if (count < 2 || exact_sums) return 0;
  const double partial_sums = (count - 2) * std::max(above, below) + std::abs(total);
  return static_cast<float>(2 * kFloat * (inexact_products + partial_sums));
}

void bound_fixed_transform(DrawGeometry& geometry) {
  const Draw& draw = *geometry.draw;
  const Attribute* positions = draw.mesh->positions();
  geometry.position_errors.resize(geometry.vertices.positions.size());
  if (draw.pretransformed || positions == nullptr) return;
  const Matrix matrix = (draw.world * draw.view) * draw.projection;
  for (std::size_t vertex = 0; vertex < geometry.position_errors.size(); ++vertex) {
    const std::size_t source = std::min(geometry.vertices.vertices[vertex], draw.mesh->vertex_count());
    std::array<double, 4> p{0, 0, 0, 1};
    std::copy_n(&positions->values[source * positions->components], positions->components, p.begin());
    const auto error = [&](int column) {
      return dot_product_error({p[0] * matrix(0, column), p[1] * matrix(1, column), p[2] * matrix(2, column),
                                p[3] * matrix(3, column)});
    };
    geometry.position_errors[vertex] = {error(0), error(1), error(2), error(3)};
  }
}

// The columns or rows that a primitive may touch, from one coordinate of its corners.
Range extent_of(const std::array<Corner, 3>& corners, int count, double Corner::*coordinate,
                double Corner::*error) {
  Range extent = kNothing;
  for (int i = 0; i < count; ++i) {
    const Corner& front = corners[i];
    if (front.w <= 0) continue;
    extent = hull(extent, widen(front.*coordinate / front.w, front.*error / front.w));
    for (int j = 0; j < count; ++j) {
      const Corner& back = corners[j];
      if (back.w > 0) continue;
      // The edge leaves for infinity where it crosses w = 0.
      const Range heading =
          widen(front.*coordinate, front.*error) * -back.w + widen(back.*coordinate, back.*error) * front.w;
      if (heading.lo <= 0) extent.lo = kAnything.lo;
      if (heading.hi >= 0) extent.hi = kAnything.hi;
    }
  }
  return extent;
}

bool beyond_depth_range(const std::array<Corner, 3>& corners, int count) {
  bool near = true, far = true;
  for (int i = 0; i < count; ++i) {
    const Corner& c = corners[i];
    near = near && c.z + c.error_z < 0;
    far = far && c.z - c.error_z > c.w + c.error_w;
  }
  return near || far;
}

void sort_into_tiles(PassGeometry& pass, int threads) {
  struct Run {
    std::uint32_t draw, first, count;
    std::vector<Rect> bounds;
  };
  constexpr std::uint32_t kRunLength = 4096;
  std::vector<Run> runs;
  for (std::uint32_t draw = 0; draw < pass.draws.size(); ++draw) {
    const auto total = static_cast<std::uint32_t>(pass.draws[draw].vertices.primitives.size());
    for (std::uint32_t first = 0; first < total; first += kRunLength) {
      runs.push_back({draw, first, std::min(kRunLength, total - first)});
    }
  }
  parallel_for(static_cast<int>(runs.size()), threads, [&](int item, int) {
    Run& run = runs[item];
    run.bounds.resize(run.count);
    for (std::uint32_t i = 0; i < run.count; ++i) {
      run.bounds[i] = pixel_bounds(pass.draws[run.draw], run.first + i);
    }
  });
  for (const Run& run : runs) {
    for (std::uint32_t i = 0; i < run.count; ++i) {
      const Rect& rect = run.bounds[i];
      if (rect.empty()) continue;
      for (int y = rect.top / kTileSide; y <= (rect.bottom - 1) / kTileSide; ++y) {
        for (int x = rect.left / kTileSide; x <= (rect.right - 1) / kTileSide; ++x) {
          pass.tiles[y * pass.tiles_across + x].push_back({run.draw, run.first + i});
        }
      }
    }
  }
}

}  // namespace

Corner corner_of(const DrawGeometry& geometry, std::uint32_t vertex) {
  const auto [x, y, z, w] = components(geometry.vertices.positions[vertex]);
  const auto [error_x, error_y, error_z, error_w] = components(geometry.position_errors[vertex]);
  const Viewport& v = geometry.viewport;
  const bool pretransformed = geometry.pretransformed();
  Corner c{};
  if (pretransformed) {
    c.w = w == 0 ? 1 : 1 / std::abs(w);
    c.x = x * c.w;
    c.y = y * c.w;
    c.z = z * c.w;
    c.error_w = c.w == 1 ? 0 : 2 * kFloat * c.w;
    // Both back ends draw these without a clip plane near the target.
    constexpr double kUnclipped = 8192;
    c.inside = std::abs(x) <= kUnclipped && std::abs(y) <= kUnclipped;
  } else {
    c = {.x = (x + w) * v.width / 2 + v.x * w,
         .y = (w - y) * v.height / 2 + v.y * w,
         .z = z,
         .w = w,
         .error_x = (error_x + error_w) * v.width / 2,
         .error_y = (error_y + error_w) * v.height / 2,
         .error_z = error_z,
         .error_w = error_w,
         .inside = std::abs(x) <= w && std::abs(y) <= w};
  }
  c.x += geometry.shift() * c.w;
  c.y += geometry.shift() * c.w;
  const double rounding =
      kFloat * (tolerance::kViewportRoundings + (pretransformed ? tolerance::kPretransformedRoundings : 0));
  const double width = pretransformed ? geometry.target->width : v.width + std::abs(v.x);
  const double height = pretransformed ? geometry.target->height : v.height + std::abs(v.y);
  c.error_x += rounding * std::max(std::abs(c.x), std::abs(c.w) * width);
  c.error_y += rounding * std::max(std::abs(c.y), std::abs(c.w) * height);
  c.inside = c.inside && c.w > 0 && (!geometry.draw->raster.depth_clip || (c.z >= 0 && c.z <= c.w));
  c.finite = std::isfinite(c.x + c.y + c.z + c.w);
  return c;
}

Range point_size(const DrawGeometry& geometry, std::uint32_t vertex) {
  if (geometry.draw->shader.shader) return 1;
  const double size = geometry.vertices.varyings[kFogVarying][vertex].y;
  return widen(size, geometry.draw->points.scale ? size * tolerance::kTexcoordArithmetic : 0);
}

Rect pixel_bounds(const DrawGeometry& geometry, std::uint32_t primitive) {
  const int count = geometry.vertices.corners;
  const auto& indices = geometry.vertices.primitives[primitive];
  std::array<Corner, 3> corners;
  bool inside = true;
  for (int i = 0; i < count; ++i) {
    corners[i] = corner_of(geometry, indices[i]);
    if (!corners[i].finite) return {};
    inside = inside && corners[i].inside;
  }
  if (geometry.draw->raster.depth_clip && beyond_depth_range(corners, count)) return {};

  // How far a pixel's centre may lie from the primitive.
  double reach = 2 / tolerance::kSteps + (geometry.target->samples > 1 ? 0.5 : 0) + (inside ? 0 : 1);
  if (count == 1) {
    reach += point_size(geometry, indices[0]).hi / 2;
  } else if (count == 2 || geometry.draw->raster.fill == Fill::wireframe) {
    reach += 0.5;
  }
  const Rect& limit = geometry.drawable;
  const auto pixels = [&](Range extent, int first, int end) {
    const Range centres = nearby_integers(extent - 0.5, reach);
    return clamp({centres.lo, centres.hi + 1}, first, end);
  };
  const Range x = pixels(extent_of(corners, count, &Corner::x, &Corner::error_x), limit.left, limit.right);
  const Range y = pixels(extent_of(corners, count, &Corner::y, &Corner::error_y), limit.top, limit.bottom);
  return {static_cast<int>(x.lo), static_cast<int>(y.lo), static_cast<int>(x.hi), static_cast<int>(y.hi)};
}

PassGeometry gather_geometry(const Frame& frame, std::size_t pass_index, int threads) {
  const Pass& pass = frame.passes[pass_index];
  const Target& target = first_target(frame, pass);
  PassGeometry result;
  for (std::uint32_t index = 0; index < pass.draws.size(); ++index) {
    const Draw& draw = pass.draws[index];
    const Rect drawable = drawable_rect(draw, target);
    for (std::uint32_t instance = 0; instance < draw.instance_count && !drawable.empty(); ++instance) {
      result.draws.push_back({&draw, &target, index, instance, viewport_of(draw, target), drawable});
    }
  }
  std::vector<std::unique_ptr<Renderer>> renderers(threads);
  parallel_for(static_cast<int>(result.draws.size()), threads, [&](int item, int worker) {
    if (!renderers[worker]) renderers[worker] = std::make_unique<Renderer>(RendererOptions{.threads = 1});
    DrawGeometry& geometry = result.draws[item];
    geometry.vertices = renderers[worker]->transform(frame, pass_index, geometry.index, geometry.instance);
    if (!geometry.draw->shader.shader) bound_fixed_transform(geometry);
  });
  bound_vertex_shaders(result.draws, threads);

  result.tiles_across = tiles_in(target.width);
  result.tiles.resize(result.tiles_across * tiles_in(target.height));
  sort_into_tiles(result, threads);
  return result;
}

}  // namespace topleft::golden
