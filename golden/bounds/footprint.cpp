#include "golden/bounds/footprint.h"

#include <numbers>

namespace topleft::golden {
namespace {

using Quad = std::array<std::array<Range, 2>, 4>;

void measure(const Quad& quad, const Texture& texture, Footprint& footprint) {
  struct Derivative {
    Step step;
    double length, error;
  };
  const auto derivative = [&](int from, int to) {
    const Range u = (quad[to][0] - quad[from][0]) * texture.width();
    const Range v = (quad[to][1] - quad[from][1]) * texture.height();
    const Step step{u.mid(), v.mid()};
    const double error = (u.width() + v.width()) / 2;
    return std::isfinite(step.u + step.v + error) ? Derivative{step, step.length(), error}
                                                  : Derivative{{}, 0, kAnything.hi};
  };
  const Derivative rows[] = {derivative(2, 3), derivative(0, 1)},
                   columns[] = {derivative(1, 3), derivative(0, 2)};
  for (const Derivative& x : rows) {
    for (const Derivative& y : columns) {
      const Step a = x.step, b = y.step;
      const double uu = a.u * a.u + b.u * b.u, vv = a.v * a.v + b.v * b.v, uv = a.u * a.v + b.u * b.v;
      const double major = std::sqrt((uu + vv + Step{uu - vv, 2 * uv}.length()) / 2);
      footprint.longer = hull(footprint.longer, max(widen(x.length, x.error), widen(y.length, y.error)));
      footprint.major = hull(footprint.major, widen(major, x.error + y.error));
      footprint.area = hull(footprint.area, widen(std::abs(a.u * b.v - a.v * b.u),
                                                  x.error * y.length + y.error * (x.length + x.error)));
      footprint.error = std::max({footprint.error, x.error, y.error});
      // The top row and left column come last, and these are theirs.
      footprint.dx = a;
      footprint.dy = b;
    }
  }
}

Range log2_of(Range length) {
  return {std::log2(std::max(length.lo, 1e-30)), std::log2(std::max(length.hi, 1e-30))};
}

Range approximate_lod(const Footprint& footprint, Range length) {
  return widen(log2_of(length), footprint.across_seam ? tolerance::kCubeSeamLod : tolerance::kLod);
}

}  // namespace

std::array<Axis, 4> Footprint::axes() const {
  const double dot = dx.u * dy.u + dx.v * dy.v, x = dx.length(), y = dy.length();
  const double angle = std::atan2(2 * dot, x * x - y * y) / 2, half = 1 / std::numbers::sqrt2;
  return {{{std::cos(angle), std::sin(angle)}, {1, 0}, {0, 1}, {half, dot < 0 ? -half : half}}};
}

Range Footprint::nominal_lod() const { return log2_of(std::max(dx.length(), dy.length())); }

Range Footprint::isotropic_lod() const { return approximate_lod(*this, hull(longer, major)); }

Range Footprint::anisotropic_lod(int most) const {
  const Range length = max(hull(longer, major), 1e-30);
  const Range lod = approximate_lod(*this, max(area / length, length * (1.0 / most)));
  return {lod.lo, std::max(lod.hi, 0.0)};  // a width under one texel may be raised to that
}

Range Footprint::shorter_derivative_lod() const {
  return approximate_lod(*this, std::min(dx.length(), dy.length()));
}

Coordinates on_face(const Coordinates& direction, int face) {
  const double sign = face % 2 == 0 ? 1 : -1;
  if (face < 2) return {direction[2] * -sign, direction[1] * -1, direction[0] * sign};
  if (face < 4) return {direction[0], direction[2] * sign, direction[1] * sign};
  return {direction[0] * sign, direction[1] * -1, direction[2] * sign};
}

int nominal_face(const Coordinates& direction) {
  int axis = 2;
  for (const int other : {1, 0}) {
    if (std::abs(direction[other].mid()) > std::abs(direction[axis].mid())) axis = other;
  }
  return 2 * axis + (direction[axis].mid() < 0 ? 1 : 0);
}

Footprint footprint_of(const Texture& texture, const Lookup& lookup) {
  Footprint footprint;
  Quad quad;
  if (!texture.is_cube()) {
    for (int i = 0; i < 4; ++i) quad[i] = {lookup.quad[i][0], lookup.quad[i][1]};
    measure(quad, texture, footprint);
    return footprint;
  }
  // On any pixel's face: the derivative of the projection there, or the differences of the projections.
  for (int pixel = 3; pixel >= 0; --pixel) {
    const int face = nominal_face(lookup.quad[pixel]);
    const bool first_on_face = std::none_of(lookup.quad.begin(), lookup.quad.begin() + pixel,
                                            [&](const Coordinates& d) { return nominal_face(d) == face; });
    footprint.across_seam = footprint.across_seam || (first_on_face && pixel > 0);
    const Coordinates here = on_face(lookup.quad[pixel], face);
    const double out = here[2].mid();
    Quad projected;
    for (int i = 0; i < 4; ++i) {
      const Coordinates there = on_face(lookup.quad[i], face);
      for (int c = 0; c < 2; ++c) {
        quad[i][c] = (there[c] - there[2] * (here[c].mid() / out)) * (0.5 / out);
        projected[i][c] = there[c] / there[2] * 0.5;
      }
    }
    measure(quad, texture, footprint);
    if (first_on_face) measure(projected, texture, footprint);
  }
  return footprint;
}

}  // namespace topleft::golden
