// The depth and stencil tests, for coverage and for the draws that are tested after shading.
#pragma once

#include "rasterizer/pixel/tile.h"
#include "rasterizer/simd/compare.h"

HWY_BEFORE_NAMESPACE();
namespace topleft::HWY_NAMESPACE {

// A depth plane holds whole steps, or the bits of a float. Neither is negative, so both compare as integers.
class DepthTest {
 public:
  HWY_INLINE DepthTest(const PreparedDraw& draw, Format format)
      : passes_(draw.depth_compare),
        low_(splat(draw.min_depth)),
        high_(splat(draw.max_depth)),
        steps_(static_cast<int>(depth_steps(format))) {}

  HWY_INLINE I stored_form(F z) const {
    const F clamped = clamp(z, low_, high_);
    return steps_ == 0 ? as_int(clamped) : quantize_depth(clamped, to_float(splat(steps_)));
  }
  HWY_INLINE MaskI passes(I incoming, I stored) const { return passes_(incoming, stored); }

 private:
  Comparison passes_;
  F low_, high_;
  int steps_;
};

HWY_INLINE I apply(StencilOp op, I value, I reference) {
  switch (op) {
    case StencilOp::keep: return value;
    case StencilOp::zero: return splat(0);
    case StencilOp::replace: return reference;
    case StencilOp::incr_sat: return hn::Min(value + splat(1), splat(255));
    case StencilOp::decr_sat: return hn::Max(value - splat(1), splat(0));
    case StencilOp::invert: return hn::Not(value);
    case StencilOp::incr: return value + splat(1);
    default: return value - splat(1);
  }
}

struct StencilResult {
  MaskI passed;
  I value;  // to be stored, for the samples that are covered
};

HWY_INLINE StencilResult test_stencil(const StencilState& state, bool back_facing, I stored,
                                      MaskI depth_passed) {
  const StencilFace& face = back_facing ? state.back : state.front;
  const I reference = splat(int{state.reference}), read_mask = splat(int{state.read_mask}),
          write_mask = splat(int{state.write_mask});
  const MaskI passed = Comparison(face.compare)(reference & read_mask, stored & read_mask);
  const I value = hn::IfThenElse(passed,
                                 hn::IfThenElse(depth_passed, apply(face.pass, stored, reference),
                                                apply(face.depth_fail, stored, reference)),
                                 apply(face.fail, stored, reference));
  return {passed, (value & write_mask) | hn::AndNot(write_mask, stored)};
}

}  // namespace topleft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
