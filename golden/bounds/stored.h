// Values in a target's own units: the codes of a UNORM channel (still encoded, if sRGB), or else floats.
#pragma once

#include "golden/bounds/range.h"
#include "golden/bounds/tolerances.h"
#include "rasterizer/frame/image.h"

namespace topleft::golden {

// Red, green, blue and alpha; or depth, stencil and two zeros. Channels that the format lacks are 0.
using Stored = std::array<double, 4>;

Stored stored_pixel(const Image& image, int x, int y);

// How many of a pixel's values mean something.
int channel_count(Format format);
// One level of a colour channel in stored units: a code, or 1/255 for floats.
double level_size(Format format);

// The linear values that an eight-bit sRGB code may be decoded to.
Range srgb_code_range(int code);

// A unit in the last place of a half of this size. Denormals have a fixed one.
inline double half_error(double size) { return size * tolerance::kHalf + tolerance::kLeastHalf; }

// The conversions into and out of one channel of a target.
class Channel {
 public:
  Channel(Format format, int channel);

  bool present() const { return present_; }
  bool normalized() const { return one_ > 0; }
  // `steps` is the tolerance of a UNORM conversion.
  Range store(Range linear, double steps) const {
    return plain_ ? nearby_codes(saturate(linear), steps) : store_any(linear, steps);
  }
  Range linear(Range stored) const {
    return plain_ ? Range{stored.lo / one_, stored.hi / one_} : linear_any(stored);
  }
  // The values that are left of a blender's input if it has no more precision than the target.
  Range coarsened(Range value) const {
    if (normalized()) return linear(store(value, tolerance::kConversion));
    return half_ ? widen(value, half_error(value.magnitude())) : value;
  }
  bool half() const { return half_; }

 private:
  // Of a value from 0 to 1. Casts are much quicker than floor and ceil, and each blended layer comes here.
  Range nearby_codes(Range value, double steps) const {
    const double low = std::max(value.lo * one_ - steps, 0.0);
    const int below = static_cast<int>(low);
    return {1.0 * (below + int{below < low}),
            1.0 * static_cast<int>(std::min(value.hi * one_ + steps, one_))};
  }
  Range store_any(Range linear, double steps) const;
  Range linear_any(Range stored) const;

  double one_;
  bool present_, srgb_, half_;
  bool plain_;  // UNORM of eight bits or more, and not sRGB
};

}  // namespace topleft::golden
