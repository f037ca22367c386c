#include "rasterizer/pixel/taps.h"

#include "rasterizer/inspect/trace.h"
#include "rasterizer/pixel/address.h"

HWY_BEFORE_NAMESPACE();
namespace topleft::HWY_NAMESPACE {
namespace {

void trace_taps(const TextureRead& read, const Layer& layer, int i, I level, I tx, I ty) {
  const int lane = read.traced_lane - i;
  if (!read.trace || lane < 0 || lane >= kLanes) return;
  read.trace->layers.push_back({.level = lane_of(level, lane),
                                .tx = lane_of(tx, lane) / float{kTexelStep},
                                .ty = lane_of(ty, lane) / float{kTexelStep},
                                .weight = layer.weight ? layer.weight[read.traced_lane] * 0x1p-15f : 1});
}

// Bit 0 if the first tap lies outside the level, and bit 1 if the second does.
HWY_INLINE I outside_bits(I texel, I size) {
  const auto outside = [&](I t) HWY_ATTR { return hn::Or(splat(0) > t, t > size - splat(1)); };
  return hn::IfThenElseZero(outside(texel), splat(1)) |
         hn::IfThenElseZero(outside(texel + splat(1)), splat(2));
}

HWY_INLINE void store_taps(const LevelShape& shape, I upper, I tx, I ty, Taps& taps, int i) {
  store(upper, taps.upper.lane + i);
  store(upper + shape.pitch(), taps.lower.lane + i);
  store(hn::ShiftLeft<7>(tx) & splat(0x7F80), taps.across.lane + i);
  store(hn::ShiftLeft<7>(ty) & splat(0x7F80), taps.down.lane + i);
}

// The usual case: bilinear on a 2D texture, with one address mode other than `border`, and no offsets.
template <Address kMode, bool kOneLevel>
HWY_NOINLINE HWY_FLATTEN void find_plain_taps(const Texels& texels, const Layer layer, Taps& taps) {
  LevelShape shape = LevelShape::of(texels, splat(layer.level ? layer.level[0] : 0));
  for (VectorSet vectors = layer.vectors; vectors; vectors &= vectors - 1) {
    const int i = first_lane(vectors);
    if constexpr (!kOneLevel) shape = LevelShape::of(texels, load(layer.level + i));
    const I tx = tap_position</*kLinear=*/true>(load(layer.u + i), shape.width, kMode, linear_rule());
    const I ty = tap_position</*kLinear=*/true>(load(layer.v + i), shape.height, kMode, linear_rule());
    store_taps(shape, shape.index(hn::ShiftRight<8>(tx), hn::ShiftRight<8>(ty)), tx, ty, taps, i);
  }
}

HWY_NOINLINE HWY_FLATTEN void find_any_taps(const TextureRead& read, const Footprints& footprints,
                                            const Layer layer, Taps& taps) {
  const bool cube = read.texels->faces == 6;
  const Address mode_u = read.sampler->address_u, mode_v = read.sampler->address_v;
  const bool bordered = taps.bordered = !cube && (mode_u == Address::border || mode_v == Address::border);
  const bool point = layer.filtering == Filtering::point, offset = read.offset_u != 0 || read.offset_v != 0;
  TapRule rule_u = point ? point_rule(layer.shift_u) : linear_rule();
  TapRule rule_v = point ? point_rule(layer.shift_v) : linear_rule();

  for (VectorSet vectors = layer.vectors; vectors; vectors &= vectors - 1) {
    const int i = first_lane(vectors);
    const LevelShape shape = LevelShape::of(*read.texels, layer.level ? load(layer.level + i) : splat(0));
    F u = load(layer.u + i), v = load(layer.v + i);
    if (offset) {
      u += splat(1.f * read.offset_u) / to_float(shape.width);
      v += splat(1.f * read.offset_v) / to_float(shape.height);
    }
    if (layer.filtering == Filtering::by_lod) {
      const MaskI minified = load(footprints.lod.lane + i) > splat(0);
      const MaskI linear = read.sampler->min == Filter::linear ? minified : hn::Not(minified);
      rule_u = rule_v = {hn::IfThenElse(linear, linear_rule().shift, point_rule().shift),
                         hn::IfThenElse(linear, linear_rule().keep, point_rule().keep)};
    }
    const I tx =
        cube ? cube_tap_position(u, shape.width, rule_u) : tap_position(u, shape.width, mode_u, rule_u);
    const I ty =
        cube ? cube_tap_position(v, shape.height, rule_v) : tap_position(v, shape.height, mode_v, rule_v);
    if constexpr (kTraceable) trace_taps(read, layer, i, shape.level, tx, ty);

    I x = hn::ShiftRight<8>(tx), y = hn::ShiftRight<8>(ty);
    if (bordered) {
      const I columns = mode_u == Address::border ? outside_bits(x, shape.width) : splat(0);
      const I rows = mode_v == Address::border ? outside_bits(y, shape.height) : splat(0);
      store(columns | hn::ShiftLeft<2>(rows), taps.outside.lane + i);
      x = clamp(x, splat(-1), shape.width - splat(1));
      y = clamp(y, splat(-1), shape.height - splat(1));
    }
    store_taps(shape, cube ? shape.index(x, y) + load(footprints.face_origin.lane + i) : shape.index(x, y),
               tx, ty, taps, i);
  }
}

}  // namespace

void find_taps(const TextureRead& read, const Footprints& footprints, const Layer& layer, Taps& taps) {
  const Address mode = read.sampler->address_u;
  const Texels& texels = *read.texels;
  const bool plain = texels.faces == 1 && mode == read.sampler->address_v &&
                     layer.filtering == Filtering::linear && read.offset_u == 0 && read.offset_v == 0 &&
                     !read.trace;
  if (plain && mode == Address::wrap) {
    return (layer.one_level ? find_plain_taps<Address::wrap, true>
                            : find_plain_taps<Address::wrap, false>)(texels, layer, taps);
  }
  if (plain && mode == Address::clamp) {
    return (layer.one_level ? find_plain_taps<Address::clamp, true>
                            : find_plain_taps<Address::clamp, false>)(texels, layer, taps);
  }
  find_any_taps(read, footprints, layer, taps);
}

}  // namespace topleft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
