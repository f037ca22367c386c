// Interval arithmetic. Doubles are so much finer than the floats they bound that their rounding is ignored.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "rasterizer/frame/states.h"

namespace topleft::golden {

struct Range {
  double lo, hi;

  Range() = default;
  constexpr Range(double value) : lo(value), hi(value) {}
  constexpr Range(double low, double high) : lo(low), hi(high) {}

  double mid() const { return lo == hi ? lo : (lo + hi) / 2; }
  double width() const { return hi - lo; }
  double magnitude() const { return std::max(std::abs(lo), std::abs(hi)); }
  bool exact() const { return lo == hi; }
  bool holds(double value) const { return std::isnan(value) ? std::isnan(lo) : lo <= value && value <= hi; }
};

// Finite, so that a product with zero is zero.
inline constexpr Range kAnything{-1e38, 1e38};

inline Range operator+(Range a, Range b) { return {a.lo + b.lo, a.hi + b.hi}; }
inline Range operator-(Range a, Range b) { return {a.lo - b.hi, a.hi - b.lo}; }
inline Range operator*(Range a, double k) {
  return k >= 0 ? Range{a.lo * k, a.hi * k} : Range{a.hi * k, a.lo * k};
}
inline Range hull(Range a, Range b) { return {std::min(a.lo, b.lo), std::max(a.hi, b.hi)}; }
inline Range operator*(Range a, Range b) { return hull(a * b.lo, a * b.hi); }
inline Range operator/(Range a, Range b) { return b.holds(0) ? kAnything : a * Range{1 / b.hi, 1 / b.lo}; }
inline Range min(Range a, Range b) { return {std::min(a.lo, b.lo), std::min(a.hi, b.hi)}; }
inline Range max(Range a, Range b) { return {std::max(a.lo, b.lo), std::max(a.hi, b.hi)}; }
inline Range abs(Range a) { return {std::max({a.lo, -a.hi, 0.0}), a.magnitude()}; }
inline Range widen(Range a, double margin) { return {a.lo - margin, a.hi + margin}; }
// NaN gives `low`, as in Direct3D.
inline Range clamp(Range a, double low, double high) {
  return {std::min(std::max(low, a.lo), high), std::min(std::max(low, a.hi), high)};
}
inline Range saturate(Range a) { return clamp(a, 0, 1); }
// The whole numbers within `tolerance` of a range.
inline Range nearby_integers(Range a, double tolerance) {
  return {std::ceil(a.lo - tolerance), std::floor(a.hi + tolerance)};
}

// Red, green, blue and alpha.
using Range4 = std::array<Range, 4>;

inline Range4 exactly(Color color) { return {color.r, color.g, color.b, color.a}; }
inline std::array<double, 4> components(Vec4 v) { return {v.x, v.y, v.z, v.w}; }

template <class Function>
inline Range4 per_channel(const Function& function) {
  return {function(0), function(1), function(2), function(3)};
}
inline Range4 hull(const Range4& a, const Range4& b) {
  return {hull(a[0], b[0]), hull(a[1], b[1]), hull(a[2], b[2]), hull(a[3], b[3])};
}
// Holds nothing, and leaves a hull with it unchanged.
inline constexpr Range kNothing{HUGE_VAL, -HUGE_VAL};
inline constexpr Range4 kNothing4{kNothing, kNothing, kNothing, kNothing};

// The answers that a test can give.
struct Answer {
  bool yes = false, no = false;

  bool open() const { return yes && no; }
};

inline Answer certainly(bool value) { return {value, !value}; }
inline Answer both(Answer a, Answer b) { return {a.yes && b.yes, a.no || b.no}; }
inline Answer either_of(Answer a, Answer b) { return {a.yes || b.yes, a.no || b.no}; }

inline Answer passes(Compare compare, Range a, Range b) {
  const unsigned orders =
      (a.lo < b.hi ? 1U : 0U) | (a.lo <= b.hi && b.lo <= a.hi ? 2U : 0U) | (a.hi > b.lo ? 4U : 0U);
  if (orders == 0) return certainly(compare == Compare::not_equal || compare == Compare::always);  // NaN
  const auto passing = static_cast<unsigned>(compare);
  return {(orders & passing) != 0, (orders & ~passing) != 0};
}

}  // namespace topleft::golden
