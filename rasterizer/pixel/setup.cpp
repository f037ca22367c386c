// Triangle set-up for one tile, a vector of primitives at a time.
#include "rasterizer/geometry/depth_bias.h"
#include "rasterizer/geometry/lines.h"
#include "rasterizer/geometry/triangles.h"
#include "rasterizer/pixel/tile.h"

HWY_BEFORE_NAMESPACE();
namespace topleft::HWY_NAMESPACE {
namespace {

// Sets edge k of `incoming`, and returns the lanes whose box lies wholly outside it.
HWY_INLINE MaskI set_up_edge(const Edge& edge, I first_x, I first_y, const PixelBox& box, Incoming& in,
                             int k) {
  // The way to the first pixel's centre, as whole pixels and a rest that is small enough to multiply.
  const I dx = first_x - edge.x, dy = first_y - edge.y;
  const I whole_x = hn::ShiftRight<kSubpixelShift>(dx + splat(kSubpixels / 2));
  const I whole_y = hn::ShiftRight<kSubpixelShift>(dy + splat(kSubpixels / 2));
  const I rest = edge.a * (dx - hn::ShiftLeft<kSubpixelShift>(whole_x)) +
                 edge.b * (dy - hn::ShiftLeft<kSubpixelShift>(whole_y)) + edge.bias;
  const WideSum whole = WideSum::of(edge.a, whole_x, edge.b, whole_y);
  const F far = splat(float{kFarFromEdge});
  const I value = hn::IfThenElse(int_mask(hn::Abs(whole.estimate) < far),
                                 wrapping_add(whole.low, hn::ShiftRight<kSubpixelShift>(rest)),
                                 truncate_to_int(hn::CopySign(far, whole.estimate)));
  store(value, in.value[k]);
  store(edge.a, in.per_x[k]);
  store(edge.b, in.per_y[k]);
  store(rest & splat(kSubpixels - 1), in.remainder[k]);

  // At the corner of the box that lies furthest inside, with half a pixel more for samples.
  const I best = value + edge.a * hn::IfThenElse(edge.a > splat(0), box.right, box.left) +
                 edge.b * hn::IfThenElse(edge.b > splat(0), box.bottom, box.top);
  return best + hn::ShiftRight<1>(hn::Abs(edge.a) + hn::Abs(edge.b)) < splat(-1);
}

// Replaces what the triangle code made of a line's edges and box. Returns whether that touches the tile.
HWY_NOINLINE bool set_up_line(Tile& tile, int lane) {
  Incoming& in = tile.incoming;
  const Derivation& line = *in.derivation[lane];
  in.left[lane] = std::max(line.left - tile.x, 0);
  in.top[lane] = std::max(line.top - tile.y, 0);
  in.right[lane] = std::min(line.right - tile.x, kTileSide - 1);
  in.bottom[lane] = std::min(line.bottom - tile.y, kTileSide - 1);
  const auto band = line_edges(*in.corner[0][lane], *in.corner[1][lane]);
  bool touches = in.left[lane] <= in.right[lane] && in.top[lane] <= in.bottom[lane];
  for (int k = 0; k < 3; ++k) {
    const LineEdge edge = k < 2 ? band[k] : LineEdge{};
    const auto centre = [](int pixel) { return std::int64_t{pixel} * kSubpixels + kSubpixels / 2; };
    const std::int64_t exact = edge.a * centre(tile.x) + edge.b * centre(tile.y) + edge.c;
    const auto value = static_cast<std::int32_t>(
        std::clamp<std::int64_t>(exact >> kSubpixelShift, -kFarFromEdge, kFarFromEdge));
    in.value[k][lane] = value;
    in.per_x[k][lane] = edge.a;
    in.per_y[k][lane] = edge.b;
    in.remainder[k][lane] = static_cast<std::int32_t>(exact & (kSubpixels - 1));
    touches = touches && value + (std::max(edge.a, 0) + std::max(edge.b, 0)) * (kTileSide - 1) >= 0;
  }
  return touches;
}

struct Slopes {
  F per_x, per_y;
};

// Fits planes through values at the three corners.
class PlaneFit {
 public:
  explicit HWY_INLINE PlaneFit(const Triangles& t) {
    const F scale = splat(float{kSubpixels}) / t.doubled_area;
    first_ = {to_float(t.y[2] - t.y[0]) * scale, to_float(t.x[0] - t.x[2]) * scale};
    second_ = {to_float(t.y[0] - t.y[1]) * scale, to_float(t.x[1] - t.x[0]) * scale};
  }

  HWY_INLINE Slopes operator()(const F* value) const {
    const F rise1 = value[1] - value[0], rise2 = value[2] - value[0];
    return {rise1 * first_.per_x + rise2 * second_.per_x, rise1 * first_.per_y + rise2 * second_.per_y};
  }

 private:
  Slopes first_, second_;  // of the screen-space weights of corners 1 and 2
};

// Makes corner 0 the one with the least 1/w. From a corner close to the eye and far off screen, a plane would
// reach the pixels as a small difference of large numbers.
HWY_INLINE void start_at_farthest(Triangles& t, F* weight1, F* weight2) {
  HWY_UNROLL(2)
  for (int k = 1; k < 3; ++k) {
    const MaskF farther = t.rhw[k] < t.rhw[0];
    const auto swap = [k](auto mask, auto* values) HWY_ATTR {
      const auto first = values[0];
      values[0] = hn::IfThenElse(mask, values[k], first);
      values[k] = hn::IfThenElse(mask, first, values[k]);
    };
    swap(int_mask(farther), t.x);
    swap(int_mask(farther), t.y);
    swap(farther, t.z);
    swap(farther, t.rhw);
    swap(farther, weight1);
    swap(farther, weight2);
    t.doubled_area = hn::IfThenElse(farther, hn::Neg(t.doubled_area), t.doubled_area);
  }
}

HWY_INLINE void set_up_planes(Tile& tile, Triangles& t, I first_x, I first_y) {
  const Incoming& in = tile.incoming;
  const F zero = splat(0.f);
  F weight1[3] = {zero, t.rhw[1], zero}, weight2[3] = {zero, zero, t.rhw[2]};
  if (in.any_derived) {
    static constexpr Derivation kWhole{.weight1 = {0, 1, 0}, .weight2 = {0, 0, 1}};
    const auto derivation = [&](int lane) { return in.derivation[lane] ? in.derivation[lane] : &kWhole; };
    const Float4 w1 = load_float4([&](int lane) { return derivation(lane)->weight1; });
    const Float4 w2 = load_float4([&](int lane) { return derivation(lane)->weight2; });
    weight1[0] = w1.x * t.rhw[0], weight1[1] = w1.y * t.rhw[1], weight1[2] = w1.z * t.rhw[2];
    weight2[0] = w2.x * t.rhw[0], weight2[1] = w2.y * t.rhw[1], weight2[2] = w2.z * t.rhw[2];
  }

  start_at_farthest(t, weight1, weight2);
  const PlaneFit fit(t);
  const Slopes z = fit(t.z), q = fit(t.rhw), b1 = fit(weight1), b2 = fit(weight2);
  const F pixel = splat(1.f / kSubpixels);
  Setups& setups = tile.setups;
  const int first = setups.count;
  store_float4({to_float(first_x - t.x[0]) * pixel, to_float(first_y - t.y[0]) * pixel, t.z[0], t.rhw[0]},
               setups.origin[first]);
  store_float4({z.per_x, z.per_y, q.per_x, q.per_y}, setups.zq_slopes[first]);
  store_float4({weight1[0], weight2[0], zero, zero}, setups.weight_origin[first]);
  store_float4({b1.per_x, b1.per_y, b2.per_x, b2.per_y}, setups.weight_slopes[first]);
}

HWY_NOINLINE void apply_depth_bias(Tile& tile) {
  const Incoming& in = tile.incoming;
  for (int lane = 0; lane < in.count; ++lane) {
    const int number = tile.setups.count + lane;
    const PreparedDraw& draw = *tile.setups.setup[number].segment->draw;
    if (!draw.depth_biased) continue;
    const bool line = in.derivation[lane] && in.derivation[lane]->is_line;
    tile.setups.origin[number][2] +=
        line ? in.derivation[lane]->depth_bias
             : depth_bias(draw.draw->raster.depth_bias, tile.pass->depth.format, *in.corner[0][lane],
                          *in.corner[1][lane], *in.corner[2][lane]);
  }
}

}  // namespace

HWY_FLATTEN unsigned set_up(Tile& tile) {
  Incoming& in = tile.incoming;
  for (int lane = in.count; lane < kLanes; ++lane) {
    for (auto& corner : in.corner) corner[lane] = corner[0];
    in.derivation[lane] = nullptr;
  }
  Triangles t = Triangles::load([&](int k, int lane) { return in.corner[k][lane]; });

  const PixelBox box = t.box(tile.pass->samples);
  const I x = splat(tile.x), y = splat(tile.y), zero = splat(0), last = splat(kTileSide - 1);
  const PixelBox cut =
      PixelBox{box.left - x, box.top - y, box.right - x, box.bottom - y}.within({0, 0, kTileSide, kTileSide});
  MaskI misses = cut.empty();
  const PixelBox inside{hn::Min(cut.left, last), hn::Min(cut.top, last), hn::Max(cut.right, zero),
                        hn::Max(cut.bottom, zero)};
  store(inside.left, in.left);
  store(inside.top, in.top);
  store(inside.right, in.right);
  store(inside.bottom, in.bottom);

  const I first_x = splat(tile.x * kSubpixels + kSubpixels / 2),
          first_y = splat(tile.y * kSubpixels + kSubpixels / 2);
  HWY_UNROLL(3)
  for (int k = 0; k < 3; ++k)
    misses = hn::Or(misses, set_up_edge(t.edge(k), first_x, first_y, inside, in, k));
  unsigned touching = ~bits_of(misses) & ((1u << in.count) - 1);
  if (in.any_derived) {
    for (int lane = 0; lane < in.count; ++lane) {
      if (!in.derivation[lane] || !in.derivation[lane]->is_line) continue;
      touching = (touching & ~(1u << lane)) | (set_up_line(tile, lane) ? 1u << lane : 0);
    }
  }
  if (touching == 0) return 0;

  set_up_planes(tile, t, first_x, first_y);
  if (in.any_biased) apply_depth_bias(tile);
  return touching;
}

}  // namespace topleft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
