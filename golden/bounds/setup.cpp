// Snapping, culling, and the plane equations of each kind of primitive.
#include <bit>

#include "golden/bounds/primitive.h"
#include "golden/bounds/tolerances.h"

namespace topleft::golden {
namespace {

using tolerance::kFloat;
using tolerance::kGuardBand;
using tolerance::kSteps;

Snapped snap(Range x, Range y) {
  Snapped s{{std::nearbyint(x.mid() * kSteps), std::nearbyint(y.mid() * kSteps)},
            nearby_integers(x * kSteps, tolerance::kConversion),
            nearby_integers(y * kSteps, tolerance::kConversion)};
  s.error = {(hull(s.x, x * kSteps) - s.nominal.x).magnitude() / kSteps,
             (hull(s.y, y * kSteps) - s.nominal.y).magnitude() / kSteps};
  return s;
}

Range screen_x(const Corner& c) { return widen(c.x / c.w, c.error_x / c.w); }
Range screen_y(const Corner& c) { return widen(c.y / c.w, c.error_y / c.w); }

// A corner as planes are set up from it: homogeneous, and relative to the primitive's origin.
struct Anchor {
  double x, y, w;
};

Anchor anchor(const Primitive& p, int i) {
  const Corner& c = p.corners[i];
  if (p.clipped) return {c.x - p.origin.x * c.w, c.y - p.origin.y * c.w, c.w};
  const Point at = p.snapped[i].nominal;
  return {(at.x / kSteps - p.origin.x) * c.w, (at.y / kSteps - p.origin.y) * c.w, c.w};
}

// Inverts the matrix of three anchors. Returns its determinant, which is positive for a clockwise triangle.
double solve_weights(Primitive& p, const std::array<Anchor, 3>& v) {
  for (int i = 0; i < 3; ++i) {
    const Anchor &a = v[(i + 1) % 3], &b = v[(i + 2) % 3];
    p.weights[i] = {a.x * b.y - a.y * b.x, a.y * b.w - a.w * b.y, a.w * b.x - a.x * b.w};
  }
  const double terms[] = {p.weights[0].value * v[0].w, p.weights[0].dx * v[0].x, p.weights[0].dy * v[0].y};
  const double sum = terms[0] + terms[1] + terms[2];
  // Where two corners coincide, the doubles' own rounding is all that is left.
  const double noise = 0x1p-50 * (std::abs(terms[0]) + std::abs(terms[1]) + std::abs(terms[2]));
  const double determinant = std::abs(sum) <= noise ? 0 : sum;
  const double scale = determinant == 0 ? 0 : 1 / determinant;
  for (Plane& plane : p.weights) plane = {plane.value * scale, plane.dx * scale, plane.dy * scale};
  return determinant;
}

// Sets how much rounding and snapping can disturb the planes.
void bound_planes(Primitive& p, int count) {
  Range x = kNothing, y = kNothing;  // of the corners in front of the eye
  bool endless = false;
  Point steepest{0, 0};
  p.distortion = 0;
  p.clip_error = {0, 0};
  for (int i = 0; i < count; ++i) {
    const Corner& c = p.corners[i];
    if (p.clipped) {
      p.clip_error = {std::max(p.clip_error.x, tolerance::kClipRoundings * kFloat * std::abs(c.x)),
                      std::max(p.clip_error.y, tolerance::kClipRoundings * kFloat * std::abs(c.y))};
    }
    endless = endless || c.w <= 0;
    if (c.w <= 0) continue;
    x = hull(x, c.x / c.w);
    y = hull(y, c.y / c.w);
    const Point slope{std::abs(p.weights[i].dx) * c.w, std::abs(p.weights[i].dy) * c.w};
    steepest = {std::max(steepest.x, slope.x), std::max(steepest.y, slope.y)};
    p.distortion += p.clipped ? (slope.x + slope.y) * tolerance::kSubpixel
                              : slope.x * p.snapped[i].error.x + slope.y * p.snapped[i].error.y;
  }
  const Point extent{std::clamp(x.width(), 0.0, kGuardBand), std::clamp(y.width(), 0.0, kGuardBand)};
  // A sliver's gradients are small differences of large products. Reaching behind the eye makes a triangle
  // long, but not thin.
  const double conditioning = std::max({1.0, steepest.x * extent.x, steepest.y * extent.y});
  p.reach = {(endless ? kGuardBand : extent.x) * conditioning,
             (endless ? kGuardBand : extent.y) * conditioning};
}

std::uint64_t mix_number(std::uint64_t hash, double value) {
  return mix(hash, std::bit_cast<std::uint64_t>(value + 0.0));
}

std::uint64_t depth_key(const Primitive& p) {
  const Draw& draw = *p.geometry->draw;
  const auto depth_of = [](const Corner& c) { return std::array{c.z, c.w, c.error_z, c.error_w}; };
  const bool level =
      depth_of(p.corners[0]) == depth_of(p.corners[1]) && depth_of(p.corners[0]) == depth_of(p.corners[2]);
  const DepthBias bias = p.takes_bias ? draw.raster.depth_bias : DepthBias{};
  const Viewport& viewport = p.geometry->viewport;
  const Corner& first = p.corners[0];
  if (level && depth_of(first) == std::array{first.z, 1.0, 0.0, 0.0} && bias == DepthBias{} &&
      viewport.min_depth == 0 && viewport.max_depth == 1) {
    return constant_depth_key(first.z);
  }
  std::uint64_t key = mix(reinterpret_cast<std::uintptr_t>(draw.shader.shader.get()), draw.pretransformed);
  for (int i = 0; i < (level ? 1 : 3); ++i) {
    for (const double part : depth_of(p.corners[i])) key = mix_number(key, part);
    if (!level) key = mix_number(mix_number(key, p.corners[i].x), p.corners[i].y);
  }
  for (const float part :
       {viewport.min_depth, viewport.max_depth, static_cast<float>(bias.constant), bias.slope, bias.clamp}) {
    key = mix_number(key, part);
  }
  return key | 1;
}

// Corners past `count` repeat the first.
Primitive start(const DrawGeometry& geometry, std::uint32_t id, Primitive::Kind kind,
                std::array<std::uint32_t, 3> vertices, int count) {
  Primitive p{.geometry = &geometry, .id = id, .kind = kind, .front = true, .nominal_winding = true};
  p.leading_vertex = geometry.vertices.primitives[id][0];
  p.edge_cause = Cause::edge;
  for (int i = 0; i < 3; ++i) {
    p.vertices[i] = vertices[i < count ? i : 0];
    const Corner& c = p.corners[i] = i < count ? corner_of(geometry, vertices[i]) : p.corners[0];
    p.clipped = p.clipped || !c.inside;
    if (!c.inside) continue;
    p.snapped[i] = snap(screen_x(c), screen_y(c));
    p.origin = {p.snapped[i].nominal.x / kSteps, p.snapped[i].nominal.y / kSteps};
    if (geometry.draw->shader.shader && std::max(p.snapped[i].x.width(), p.snapped[i].y.width()) > 2) {
      p.edge_cause = Cause::shader_precision;
    }
  }
  return p;
}

// The part of a line that is left between two corners where `distance` is not negative.
template <class Distance>
void clip_line(const Primitive& p, Range& kept, const Distance& distance) {
  const double a = distance(p.corners[0]), b = distance(p.corners[1]);
  if (a < 0 && b < 0) kept = kNothing;
  if (a < 0 && b >= 0) kept.lo = std::max(kept.lo, a / (a - b));
  if (b < 0 && a >= 0) kept.hi = std::min(kept.hi, a / (a - b));
}

// Finds the ends of a line that leaves the clip volume. False if nothing is left.
bool clip_ends(Primitive& p) {
  const Rect& rect = p.geometry->drawable;
  constexpr double kMargin = 4;
  Range kept{0, 1};
  clip_line(p, kept, [&](const Corner& c) { return c.x - (rect.left - kMargin) * c.w; });
  clip_line(p, kept, [&](const Corner& c) { return (rect.right + kMargin) * c.w - c.x; });
  clip_line(p, kept, [&](const Corner& c) { return c.y - (rect.top - kMargin) * c.w; });
  clip_line(p, kept, [&](const Corner& c) { return (rect.bottom + kMargin) * c.w - c.y; });
  if (p.geometry->draw->raster.depth_clip) {
    clip_line(p, kept, [](const Corner& c) { return c.z; });
    clip_line(p, kept, [](const Corner& c) { return c.w - c.z; });
  }
  if (kept.lo > kept.hi) return false;
  const Corner &a = p.corners[0], &b = p.corners[1];
  for (int end = 0; end < 2; ++end) {
    const double t = end == 0 ? kept.lo : kept.hi;
    if (t == end && p.corners[end].inside) continue;
    const double w = std::lerp(a.w, b.w, t);
    if (w <= 0) return false;
    // Wherever the clipper puts its vertex, that is snapped too.
    const auto coordinate = [&](double from, double to, double error) {
      const double rounding = tolerance::kClipRoundings * kFloat * std::max(std::abs(from), std::abs(to));
      return widen(std::lerp(from, to, t) / w, (error + rounding) / w + tolerance::kSubpixel);
    };
    p.snapped[end] = snap(coordinate(a.x, b.x, std::max(a.error_x, b.error_x)),
                          coordinate(a.y, b.y, std::max(a.error_y, b.error_y)));
  }
  return true;
}

// `face` is the triangle that a wireframe's line is an edge of.
void set_up_line(Primitive p, const Primitive* face, std::vector<Primitive>& primitives) {
  if (p.clipped && !clip_ends(p)) return;
  // Attributes follow the major axis, as if the third corner lay infinitely far along the other.
  const Point from = p.snapped[0].nominal, to = p.snapped[1].nominal;
  const bool x_major = std::abs(to.y - from.y) <= std::abs(to.x - from.x);
  const double determinant =
      solve_weights(p, {anchor(p, 0), anchor(p, 1), Anchor{x_major ? 0.0 : 1.0, x_major ? 1.0 : 0.0, 0}});
  p.weights[2] = {};
  bound_planes(p, 2);
  if (determinant == 0) p.distortion = 1;
  if (face != nullptr) {
    p.front = face->front;
    p.winding = face->winding;
    p.may_turn_over = face->may_turn_over;
    p.nominal_winding = face->nominal_winding;
    p.depth_slope = face->depth_slope;
    p.takes_bias = true;
  }
  p.depth_key = depth_key(p);
  if (face != nullptr && p.geometry->draw->raster.depth_bias != DepthBias{})
    p.depth_key = mix(p.depth_key, depth_key(*face));
  primitives.push_back(p);
}

void set_up_point(Primitive p, std::vector<Primitive>& primitives) {
  const Corner& c = p.corners[0];
  if (c.w <= 0) return;
  const Range half = point_size(*p.geometry, p.vertices[0]) * 0.5;
  p.snapped[0] = snap(screen_x(c) - half, screen_y(c) - half);
  p.snapped[1] = snap(screen_x(c) + half, screen_y(c) + half);
  // The weights are those of the top left, top right and bottom left corners, which a sprite needs.
  const Point from = p.snapped[0].nominal, to = p.snapped[1].nominal;
  p.origin = {from.x / kSteps, from.y / kSteps};
  const Point size{std::max(to.x - from.x, 1.0) / kSteps, std::max(to.y - from.y, 1.0) / kSteps};
  solve_weights(p, {Anchor{0, 0, c.w}, Anchor{size.x * c.w, 0, c.w}, Anchor{0, size.y * c.w, c.w}});
  p.reach = size;
  p.snapped[2] = p.snapped[1];
  p.depth_key = depth_key(p);
  primitives.push_back(p);
}

// A triangle without area counts as back-facing.
Answer clockwise(const Primitive& p, double determinant) {
  if (p.clipped) return p.distortion >= 1 ? Answer{true, true} : certainly(determinant > 0);
  const auto& [a, b, c] = p.snapped;
  const Range area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
  return passes(p.geometry->draw->raster.front_ccw ? Compare::greater_equal : Compare::greater, area, 0);
}

void set_up_triangle(Primitive p, std::vector<Primitive>& primitives) {
  const RasterState& raster = p.geometry->draw->raster;
  const double determinant = solve_weights(p, {anchor(p, 0), anchor(p, 1), anchor(p, 2)});
  bound_planes(p, 3);
  if (determinant == 0) p.distortion = 1;
  const Answer winding = clockwise(p, determinant);
  p.may_turn_over = winding.open();
  if (p.clipped) p.slivers = slivers_of(*p.geometry, p.corners);

  Point slope{0, 0}, slope_error{0, 0};
  for (int i = 0; i < 3; ++i) {
    const Corner& c = p.corners[i];
    const double error = c.error_z + c.error_w + tolerance::kPlaneRoundings * kFloat * std::abs(c.z);
    slope = {slope.x + p.weights[i].dx * c.z, slope.y + p.weights[i].dy * c.z};
    slope_error = {slope_error.x + std::abs(p.weights[i].dx) * error,
                   slope_error.y + std::abs(p.weights[i].dy) * error};
  }
  // A wireframe's lines do not know which piece they take their bias from.
  double distortion = p.distortion;
  for (const Sliver& sliver : p.slivers) {
    if (raster.fill == Fill::wireframe)
      distortion = std::max(distortion, sliver.steepness * tolerance::kSubpixel);
  }
  const double turn = (std::abs(slope.x) + std::abs(slope.y)) * compounded(distortion);
  p.depth_slope = max(abs(widen(slope.x, slope_error.x + turn)), abs(widen(slope.y, slope_error.y + turn)));
  p.takes_bias = true;

  for (const bool cw : {true, false}) {
    if (!(cw ? winding.yes : winding.no) || raster.cull == (cw ? Cull::cw : Cull::ccw)) continue;
    p.winding = cw ? 1 : -1;
    p.nominal_winding = cw == (determinant == 0 ? raster.front_ccw : determinant > 0);
    p.front = cw != raster.front_ccw;
    if (raster.fill == Fill::solid) {
      p.depth_key = depth_key(p);
      primitives.push_back(p);
      continue;
    }
    for (int i = 0; i < 3; ++i) {
      set_up_line(
          start(*p.geometry, p.id, Primitive::Kind::line, {p.vertices[i], p.vertices[(i + 1) % 3]}, 2), &p,
          primitives);
    }
  }
}

}  // namespace

std::uint64_t constant_depth_key(double z) { return mix_number(0, saturate(z).lo) | 1; }

void set_up(const DrawGeometry& geometry, std::uint32_t id, std::vector<Primitive>& primitives) {
  const auto& vertices = geometry.vertices.primitives[id];
  switch (geometry.vertices.corners) {
    case 1: return set_up_point(start(geometry, id, Primitive::Kind::point, vertices, 1), primitives);
    case 2: return set_up_line(start(geometry, id, Primitive::Kind::line, vertices, 2), nullptr, primitives);
    default: return set_up_triangle(start(geometry, id, Primitive::Kind::triangle, vertices, 3), primitives);
  }
}

}  // namespace topleft::golden
