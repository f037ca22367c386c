// Attributes and depth. Every error in a vertex's position, from its transform, clipping or snapping, only
// moves the primitive a little. So does rounding in the plane equations. A value is therefore bounded by its
// gradient times a small distance.
#include "golden/bounds/primitive.h"
#include "golden/bounds/tolerances.h"

namespace topleft::golden {
namespace {

using tolerance::kFloat;
using tolerance::kSteps;

constexpr double kPlaneError = tolerance::kPlaneRoundings * kFloat;
// Below this distortion, snapping changes no vertex colour by half a level, and counts as rounding.
constexpr double kUnseenDistortion = 1.0 / 512;

// How far the primitive may have moved at a position with these weights.
Point displacement(const Primitive& primitive, const std::array<double, 3>& weights) {
  Point moved{0, 0};
  double inverse_w = 0, extrapolation = 0;
  bool in_front = true;
  for (int i = 0; i < 3; ++i) {
    const Corner& c = primitive.corners[i];
    const double weight = std::abs(weights[i]);
    Point error{c.error_x, c.error_y};
    if (!primitive.clipped || primitive.kind == Primitive::Kind::point) {
      const Point snapping = primitive.snapped[i].error;
      error = {snapping.x * c.w, snapping.y * c.w};
    }
    moved = {moved.x + weight * error.x, moved.y + weight * error.y};
    inverse_w += weights[i];
    extrapolation += weight * c.w;
    in_front = in_front && c.w > 0;
  }
  if (!primitive.clipped) return moved;
  const double snapping = tolerance::kSubpixel * (in_front ? extrapolation : 1);
  return {moved.x + snapping + primitive.clip_error.x * std::abs(inverse_w),
          moved.y + snapping + primitive.clip_error.y * std::abs(inverse_w)};
}

// How far along a line a pixel's values may come from. The rules do not say whether its place follows from
// the major axis or from projection, nor whether a pixel beyond an end takes the end's values.
double offset_along(const Primitive& line, Point position) {
  const Point from = line.snapped[0].nominal, to = line.snapped[1].nominal;
  const Point d{to.x - from.x, to.y - from.y}, p{position.x * kSteps - from.x, position.y * kSteps - from.y};
  const bool x_major = std::abs(d.y) <= std::abs(d.x);
  const double major = x_major ? d.x : d.y, place = x_major ? p.x : p.y;
  const double projected = major * (p.x * d.x + p.y * d.y) / std::max(d.x * d.x + d.y * d.y, 1.0);
  const double clamped = std::clamp(place, std::min(major, 0.0), std::max(major, 0.0));
  return std::max(std::abs(projected - place), std::abs(clamped - place)) / kSteps;
}

// From z / w to depth. Pre-transformed vertices bring their depth with them.
struct DepthRange {
  double offset = 0, scale = 1;

  explicit DepthRange(const DrawGeometry& geometry) {
    if (geometry.pretransformed()) return;
    offset = geometry.viewport.min_depth;
    scale = geometry.viewport.max_depth - offset;
  }
};

Range constant_bias(const Primitive& primitive, Format format, Range depth) {
  const int steps = primitive.geometry->draw->raster.depth_bias.constant;
  if (format == Format::d16) return Range{0x1p-16, 1 / 65535.0} * steps;
  if (format == Format::d24s8) return Range{0x1p-24, 1 / 16777215.0} * steps;
  // A step is one ULP of the primitive's greatest depth, which after clipping is at least this pixel's.
  const DrawGeometry& geometry = *primitive.geometry;
  const DepthRange range(geometry);
  // Towards w = 0, depth grows without limit unless it is clipped.
  const double behind_eye = geometry.draw->raster.depth_clip ? 1 : kAnything.hi;
  const bool wireframe = primitive.kind == Primitive::Kind::line;  // which has its triangle's bias
  Range greatest = abs(depth);
  for (int i = 0; i < 3; ++i) {
    const Corner c =
        wireframe ? corner_of(geometry, geometry.vertices.primitives[primitive.id][i]) : primitive.corners[i];
    const double z = c.w > 0 ? range.offset + c.z / c.w * range.scale : behind_eye;
    const Range size = widen(std::abs(z), c.w == 1 ? 0 : kPlaneError);
    const bool whole = !primitive.clipped && !wireframe;
    greatest = max(greatest, whole ? size : Range{0, size.hi});
  }
  const auto ulp = [](double z) { return z > 0 ? std::ldexp(1.0, std::ilogb(z) - 23) : 0; };
  return Range{ulp(greatest.lo), ulp(greatest.hi)} * steps;
}

}  // namespace

Interpolator::Interpolator(const Primitive& primitive, Point position, double overhang, double steepness,
                           Latitude& latitude)
    : primitive_(primitive), covered_(overhang == 0 && primitive.kind == Primitive::Kind::triangle) {
  const Point local{position.x - primitive.origin.x, position.y - primitive.origin.y};
  const auto& planes = primitive.weights;
  weights_ = {planes[0].at(local), planes[1].at(local), planes[2].at(local)};
  const double inverse_w = weights_[0] + weights_[1] + weights_[2];
  w_ = inverse_w == 0 ? 0 : 1 / inverse_w;
  inverse_w_gradient_ = {planes[0].dx + planes[1].dx + planes[2].dx,
                         planes[0].dy + planes[1].dy + planes[2].dy};

  // A plane may be evaluated from a corner or from the target's origin.
  const Point reach{std::abs(position.x) + primitive.reach.x, std::abs(position.y) + primitive.reach.y};
  double w_error = 0;
  for (int i = 0; i < 3; ++i) w_error += std::abs(weights_[i]) * primitive.corners[i].error_w;
  blur_ = {kPlaneError * reach.x, kPlaneError * reach.y};
  if (!primitive.clipped)
    blur_ = {blur_.x + w_error * primitive.reach.x, blur_.y + w_error * primitive.reach.y};
  relative_error_ =
      kPlaneError *
      (1 + 2 * std::abs(w_) *
               (std::abs(inverse_w_gradient_.x) * reach.x + std::abs(inverse_w_gradient_.y) * reach.y));
  shapeless_ = inverse_w == 0;

  const bool line = primitive.kind == Primitive::Kind::line;
  if ((line || primitive.distortion > kUnseenDistortion || steepness > kSliverSteepness) &&
      !latitude.grants(primitive.edge_cause))
    return;
  piece_distortion_ = compounded(steepness * tolerance::kSubpixel);
  shapeless_ = shapeless_ || primitive.distortion >= 1;
  if (shapeless_) return;
  Point moved = displacement(primitive, weights_);
  if (line) moved.x = moved.y = moved.x + moved.y + offset_along(primitive, position);
  const double growth = 1 / (1 - primitive.distortion);
  const double tilt = overhang * piece_distortion_;
  blur_ = {blur_.x + moved.x * growth + tilt, blur_.y + moved.y * growth + tilt};
}

Range Interpolator::spread(const std::array<double, 3>& values, double value, Point gradient,
                           double magnitude) const {
  const auto [least, most] = std::minmax({values[0], values[1], values[2]});
  const double rounding = relative_error_ * magnitude;
  if (least == most) return widen(least, rounding);
  if (shapeless_) return covered_ ? widen({least, most}, kPlaneError * std::max(-least, most)) : kAnything;
  const Range range = widen(value, std::abs(gradient.x) * blur_.x + std::abs(gradient.y) * blur_.y);
  const bool bounded = covered_ && primitive_.distortion > kUnseenDistortion;
  return widen(bounded ? clamp(range, least - range.width() / 1024, most + range.width() / 1024) : range,
               rounding);
}

Range Interpolator::perspective(const std::array<double, 3>& values) const {
  double sum = 0, magnitude = 0;
  Point gradient{0, 0};
  for (int i = 0; i < 3; ++i) {
    sum += weights_[i] * values[i];
    magnitude += std::abs(weights_[i] * values[i]);
    gradient = {gradient.x + primitive_.weights[i].dx * values[i],
                gradient.y + primitive_.weights[i].dy * values[i]};
  }
  if (values[0] == values[1] && values[0] == values[2])
    return widen(values[0], relative_error_ * (magnitude * std::abs(w_)));
  const double value = sum * w_;
  // The gradient grows as 1/w shrinks across the blur.
  const double shrinkage =
      std::abs(w_) * (std::abs(inverse_w_gradient_.x) * blur_.x + std::abs(inverse_w_gradient_.y) * blur_.y);
  const double scale = w_ / std::max(1 - shrinkage, 1e-30);
  return spread(values, value,
                {(gradient.x - value * inverse_w_gradient_.x) * scale,
                 (gradient.y - value * inverse_w_gradient_.y) * scale},
                magnitude * std::abs(w_));
}

Range Interpolator::linear(const std::array<double, 3>& values) const {
  double value = 0, magnitude = 0;
  Point gradient{0, 0};
  for (int i = 0; i < 3; ++i) {
    const double scaled = values[i] * primitive_.corners[i].w;
    value += weights_[i] * scaled;
    magnitude += std::abs(weights_[i] * scaled);
    gradient = {gradient.x + primitive_.weights[i].dx * scaled,
                gradient.y + primitive_.weights[i].dy * scaled};
  }
  return spread(values, value, gradient, magnitude);
}

Range Interpolator::w() const {
  const auto& [a, b, c] = primitive_.corners;
  return widen(perspective({a.w, b.w, c.w}), std::max({a.error_w, b.error_w, c.error_w}));
}

Range Interpolator::clip_depth() const {
  double z = 0, largest = 0, largest_w = 0;
  Point gradient{0, 0};
  Range corners = kNothing;

  for (int i = 0; i < 3; ++i) {
    const Corner& c = primitive_.corners[i];
    z += weights_[i] * c.z;
    gradient = {gradient.x + primitive_.weights[i].dx * c.z, gradient.y + primitive_.weights[i].dy * c.z};
    corners = hull(corners, c.w > 0 ? Range{c.z / c.w} : kAnything);
    largest = std::max(largest, std::abs(c.z));
    largest_w = std::max(largest_w, std::abs(c.w));
  }
  if (corners.exact() || shapeless_) z = corners.mid();
  double error = 0;
  for (int i = 0; i < 3; ++i) {
    const Corner& c = primitive_.corners[i];
    error += (shapeless_ ? 1 / std::abs(c.w) : std::abs(weights_[i])) * (c.error_z + std::abs(z) * c.error_w);
  }

  // Vertices that the clipper makes lie between 0 and 1, unless depth clipping is off.
  error += kPlaneError * std::min(corners.magnitude(), std::max(1.0, std::abs(z)));
  if (shapeless_) return widen(corners, error + (covered_ ? 0 : corners.width()));
  if (primitive_.clipped && !corners.exact()) {
    error += tolerance::kClipRoundings * kFloat * (largest + std::abs(z) * largest_w) / std::abs(w_);
  }
  return widen(z, error + std::abs(gradient.x) * blur_.x + std::abs(gradient.y) * blur_.y);
}

Range Interpolator::depth(Format depth_format) const {
  const Draw& draw = *primitive_.geometry->draw;
  const DepthRange range(*primitive_.geometry);
  Range z = clip_depth();
  const Viewport& viewport = primitive_.geometry->viewport;
  if (viewport.min_depth != 0 || viewport.max_depth != 1) {
    z = widen(z * range.scale + range.offset, kPlaneError * viewport.max_depth);
  }
  const DepthBias& state = draw.raster.depth_bias;
  if (!primitive_.takes_bias || (state.constant == 0 && state.slope == 0)) return z;
  const Range slope = abs(widen(primitive_.depth_slope, 2 * primitive_.depth_slope.hi * piece_distortion_));
  Range bias = constant_bias(primitive_, depth_format, z) + slope * (range.scale * state.slope);
  if (state.clamp > 0) bias = min(bias, state.clamp);
  if (state.clamp < 0) bias = max(bias, state.clamp);
  return widen(z + bias, 2 * kFloat * (z.magnitude() + bias.magnitude()));
}

}  // namespace topleft::golden
