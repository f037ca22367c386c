// The vector layer under every kernel. A file that includes it is compiled once for each instruction set
// (see kernels.cmake), and puts its code in topleft::HWY_NAMESPACE.
//
// Every target must give the same bytes. So kernels never use MulAdd, the approximate reciprocals, `!=` on
// floats, or Highway's float Min, Max, Round, NearestInt and ConvertTo(int), which differ among targets:
// they use the wrappers below. A lambda that handles vectors needs HWY_ATTR.
#pragma once

#include <hwy/base.h>
#include <hwy/detect_targets.h>

// The scalar target's vectors are arrays and loops. Forcing those inline takes minutes to compile, and leaves
// a debugger nothing to step over.
#if HWY_TARGET == HWY_EMU128
#undef HWY_INLINE
#undef HWY_FLATTEN
#define HWY_INLINE inline
#define HWY_FLATTEN
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <span>

HWY_BEFORE_NAMESPACE();
namespace topleft::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using DF = hn::ScalableTag<float>;
using DI = hn::ScalableTag<std::int32_t>;
using DS = hn::ScalableTag<std::int16_t>;
inline constexpr DF df;
inline constexpr DI di;
inline constexpr DS ds;
inline constexpr hn::ScalableTag<std::uint32_t> du;
inline constexpr hn::ScalableTag<std::uint16_t> dus;

using F = hn::Vec<DF>;
using I = hn::Vec<DI>;
using S = hn::Vec<DS>;  // two 16-bit halves in each 32-bit lane
using MaskF = hn::Mask<DF>;
using MaskI = hn::Mask<DI>;

// Four neighbouring lanes are a 2x2 quad of pixels: top left, top right, bottom left, bottom right.
inline constexpr int kLanes = HWY_LANES(float);
inline constexpr int kQuads = kLanes / 4;

// Stages hand each other whole batches of vertices or pixels, one value to a row.
inline constexpr int kBatchLanes = 256;
template <class T>
struct alignas(64) BasicRow {
  T lane[kBatchLanes];
};
using Row = BasicRow<float>;
using IntRow = BasicRow<std::int32_t>;

// Only the scalar target carries the hooks of the trace.
inline constexpr bool kTraceable = HWY_TARGET == HWY_EMU128;

constexpr int whole_vectors(int lanes) { return (lanes + kLanes - 1) & -kLanes; }

HWY_INLINE F splat(float value) { return hn::Set(df, value); }
HWY_INLINE I splat(std::int32_t value) { return hn::Set(di, value); }
HWY_INLINE F load(const float* from) { return hn::LoadU(df, from); }
HWY_INLINE I load(const std::int32_t* from) { return hn::LoadU(di, from); }
HWY_INLINE void store(F value, float* to) { hn::StoreU(value, df, to); }
HWY_INLINE void store(I value, std::int32_t* to) { hn::StoreU(value, di, to); }
HWY_INLINE I lane_numbers() { return hn::Iota(di, 0); }

// The same bits under another type.
template <class V>
HWY_INLINE F as_float(V v) {
  return hn::BitCast(df, v);
}
template <class V>
HWY_INLINE I as_int(V v) {
  return hn::BitCast(di, v);
}
template <class V>
HWY_INLINE S as_halves(V v) {
  return hn::BitCast(ds, v);
}
HWY_INLINE MaskF float_mask(MaskI mask) { return hn::RebindMask(df, mask); }
HWY_INLINE MaskI int_mask(MaskF mask) { return hn::RebindMask(di, mask); }

// Integer arithmetic that wraps around, also where lanes are plain C++.
HWY_INLINE I wrapping_add(I a, I b) { return as_int(hn::BitCast(du, a) + hn::BitCast(du, b)); }
HWY_INLINE I wrapping_sub(I a, I b) { return as_int(hn::BitCast(du, a) - hn::BitCast(du, b)); }
HWY_INLINE I wrapping_mul(I a, I b) { return as_int(hn::BitCast(du, a) * hn::BitCast(du, b)); }
template <int kBits>
HWY_INLINE I shift_right_unsigned(I v) {
  return as_int(hn::ShiftRight<kBits>(hn::BitCast(du, v)));
}

// These give `b` on a tie, and if either is NaN.
HWY_INLINE F lesser(F a, F b) {
#if HWY_ARCH_X86 && HWY_TARGET != HWY_EMU128
  return hn::Min(a, b);
#else
  return hn::IfThenElse(a < b, a, b);
#endif
}
HWY_INLINE F greater(F a, F b) {
#if HWY_ARCH_X86 && HWY_TARGET != HWY_EMU128
  return hn::Max(a, b);
#else
  return hn::IfThenElse(a > b, a, b);
#endif
}
// NaN gives `low`, as Direct3D's clamps do.
HWY_INLINE F clamp(F v, F low, F high) { return lesser(greater(v, low), high); }
HWY_INLINE F saturate(F v) { return clamp(v, splat(0.f), splat(1.f)); }
HWY_INLINE I clamp(I v, I low, I high) { return hn::Min(hn::Max(v, low), high); }

HWY_INLINE F to_float(I v) { return hn::ConvertTo(df, v); }

// To the nearest whole number, ties to even.
HWY_INLINE F round_even(F v) {
#if HWY_TARGET == HWY_EMU128
  for (float& lane : v.raw) lane = std::nearbyint(lane);
  return v;
#else
  return hn::Round(v);
#endif
}

HWY_INLINE F floor(F v) {
#if HWY_TARGET == HWY_EMU128
  for (float& lane : v.raw) lane = std::floor(lane);
  return v;
#else
  return hn::Floor(v);
#endif
}

// The two conversions need a value that fits: clamp first. That spares them Highway's fix-up of overflow.
HWY_INLINE I truncate_to_int(F v) {
#if HWY_TARGET == HWY_AVX3
  return I{_mm512_cvttps_epi32(v.raw)};
#elif HWY_TARGET == HWY_AVX2
  return I{_mm256_cvttps_epi32(v.raw)};
#elif HWY_TARGET == HWY_SSE4
  return I{_mm_cvttps_epi32(v.raw)};
#else
  return hn::ConvertTo(di, v);
#endif
}
HWY_INLINE I round_to_int(F v) {
#if HWY_TARGET == HWY_AVX3
  return I{_mm512_cvtps_epi32(v.raw)};
#elif HWY_TARGET == HWY_AVX2
  return I{_mm256_cvtps_epi32(v.raw)};
#elif HWY_TARGET == HWY_SSE4
  return I{_mm_cvtps_epi32(v.raw)};
#else
  return truncate_to_int(round_even(v));
#endif
}

// Bit i stands for lane i.
HWY_INLINE unsigned bits_of(MaskI mask) {
  std::uint8_t bytes[8] = {};
  hn::StoreMaskBits(di, mask, bytes);
  std::uint16_t bits = 0;
  std::memcpy(&bits, bytes, sizeof bits);
  return bits;
}
HWY_INLINE MaskI mask_of(unsigned bits) {
#if HWY_TARGET == HWY_AVX3
  return MaskI{static_cast<__mmask16>(bits)};
#else
  return hn::TestBit(splat(static_cast<int>(bits)), splat(1) << lane_numbers());
#endif
}
HWY_INLINE bool any(MaskI mask) { return !hn::AllFalse(di, mask); }
HWY_INLINE bool any(MaskF mask) { return !hn::AllFalse(df, mask); }

// Coarse derivatives: differences along a quad's top row and left column.
HWY_INLINE F ddx(F v) { return hn::Broadcast<1>(v) - hn::Broadcast<0>(v); }
HWY_INLINE F ddy(F v) { return hn::Broadcast<2>(v) - hn::Broadcast<0>(v); }

struct Float3 {
  F x, y, z;
};

struct Float4 {
  F x, y, z, w;
};

HWY_INLINE Float3 operator+(const Float3& a, const Float3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
HWY_INLINE Float3 operator-(const Float3& a, const Float3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
HWY_INLINE Float3 operator*(const Float3& a, F b) { return {a.x * b, a.y * b, a.z * b}; }
HWY_INLINE F dot(const Float3& a, const Float3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

}  // namespace topleft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
