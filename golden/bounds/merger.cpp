#include "golden/bounds/merger.h"

#include "golden/bounds/tolerances.h"

namespace topleft::golden {
namespace {

// What one channel's equation reads.
struct BlendInputs {
  Range source, source_alpha, target, target_alpha, constant;
};

inline Range factor(BlendFactor which, const BlendInputs& in, bool alpha) {
  const Range one = 1;
  switch (which) {
    case BlendFactor::zero: return 0;
    case BlendFactor::one: return 1;
    case BlendFactor::src_color: return in.source;
    case BlendFactor::inv_src_color: return one - in.source;
    case BlendFactor::src_alpha: return in.source_alpha;
    case BlendFactor::inv_src_alpha: return one - in.source_alpha;
    case BlendFactor::dst_alpha: return in.target_alpha;
    case BlendFactor::inv_dst_alpha: return one - in.target_alpha;
    case BlendFactor::dst_color: return in.target;
    case BlendFactor::inv_dst_color: return one - in.target;
    case BlendFactor::src_alpha_sat: return alpha ? one : min(in.source_alpha, one - in.target_alpha);
    case BlendFactor::constant: return in.constant;
    case BlendFactor::inv_constant: break;
  }
  return one - in.constant;
}

struct Blended {
  Range value;
  double magnitude;  // of the two products together
  bool rounds;       // some factor is neither 0 nor 1
};

inline Blended apply(const BlendEquation& equation, const BlendInputs& in, bool alpha) {
  if (equation.op == BlendOp::min) return {min(in.source, in.target), 0, false};
  if (equation.op == BlendOp::max) return {max(in.source, in.target), 0, false};
  const Range source_factor = factor(equation.src, in, alpha),
              target_factor = factor(equation.dst, in, alpha);
  const Range s = in.source * source_factor, d = in.target * target_factor;
  const auto whole = [](Range k) { return k.exact() && (k.lo == 0 || k.lo == 1); };
  const Range value = equation.op == BlendOp::add ? s + d : equation.op == BlendOp::subtract ? s - d : d - s;
  return {value, s.magnitude() + d.magnitude(), !whole(source_factor) || !whole(target_factor)};
}

// Source alpha usually stands in both factors, and plain intervals would count its error twice. The equation
// is linear in it, so its two ends are taken in turn.
Blended apply_at_ends(const BlendEquation& equation, const BlendInputs& in, bool alpha) {
  const Range whole = in.source_alpha;
  const bool kinked =
      equation.src == BlendFactor::src_alpha_sat || equation.dst == BlendFactor::src_alpha_sat;
  if (whole.exact() || kinked) return apply(equation, in, alpha);
  const auto at = [&](double end) {
    return apply(equation, {alpha ? end : in.source, end, in.target, in.target_alpha, in.constant}, alpha);
  };
  const Blended low = at(whole.lo), high = at(whole.hi);
  // Alpha's own equation may be quadratic.
  return {widen(hull(low.value, high.value), alpha ? whole.width() * whole.width() / 4 : 0),
          std::max(low.magnitude, high.magnitude), low.rounds || high.rounds || whole.width() > 0.5};
}

}  // namespace

std::uint8_t stencil_result(const StencilState& state, StencilOp op, std::uint8_t stored) {
  int value = stored;
  switch (op) {
    case StencilOp::keep: break;
    case StencilOp::zero: value = 0; break;
    case StencilOp::replace: value = state.reference; break;
    case StencilOp::incr_sat: value = std::min(value + 1, 255); break;
    case StencilOp::decr_sat: value = std::max(value - 1, 0); break;
    case StencilOp::invert: value = ~value; break;
    case StencilOp::incr: value += 1; break;
    case StencilOp::decr: value -= 1; break;
  }
  return static_cast<std::uint8_t>((value & state.write_mask) | (stored & ~state.write_mask));
}

ColorMerger::ColorMerger(Format format)
    : channels_{Channel(format, 0), Channel(format, 1), Channel(format, 2), Channel(format, 3)} {}

Range4 ColorMerger::store(const Range4& color) const {
  return per_channel([&](int c) { return channels_[c].store(color[c], tolerance::kConversion); });
}

// A blender may have any precision from the target's to a float's, so this is the hull of those two.
Range4 ColorMerger::blend(const BlendState& state, const Range4& color, const Range4& stored) const {
  const bool normalized = channels_[0].normalized(), has_alpha = channels_[3].present();
  const auto clamped = [&](Range value) { return normalized ? saturate(value) : value; };
  const Channel& factors = channels_[has_alpha ? 3 : 0];
  const Range source_alpha = clamped(color[3]), coarse_alpha = factors.coarsened(source_alpha);
  const Range target_alpha = has_alpha ? factors.linear(stored[3]) : 1;

  return per_channel([&](int c) {
    const Channel& channel = channels_[c];
    if (!channel.present()) return Range{0};
    const bool alpha = c == 3;
    const BlendEquation& equation = alpha && state.alpha ? *state.alpha : state.color;
    BlendInputs in{clamped(color[c]), source_alpha, channel.linear(stored[c]), target_alpha,
                   clamped(exactly(state.constant)[c])};
    const Blended fine = apply_at_ends(equation, in, alpha);
    const double rounding = std::isfinite(fine.magnitude) ? 4 * tolerance::kFloat * fine.magnitude : 0;
    const Range result = channel.store(widen(fine.value, rounding), tolerance::kConversion);
    if ((!normalized && !channel.half()) || !std::isfinite(result.width())) return result;

    in.source = channel.coarsened(in.source);
    in.source_alpha = coarse_alpha;
    if (std::max(equation.src, equation.dst) >= BlendFactor::constant)
      in.constant = factors.coarsened(in.constant);
    const Blended coarse = apply_at_ends(equation, in, alpha);
    const Range value = channel.half() ? widen(coarse.value, half_error(coarse.magnitude)) : coarse.value;
    return hull(result,
                channel.store(value, coarse.rounds ? tolerance::kBlendSteps - 1e-4 : tolerance::kConversion));
  });
}

Range4 ColorMerger::merge(const Draw& draw, const Range4& color, const Range4& stored) const {
  const Range4 result = draw.blend ? blend(*draw.blend, color, stored) : store(color);
  return per_channel([&](int c) { return (draw.write_mask >> c & 1) != 0 ? result[c] : stored[c]; });
}

Range4 ColorMerger::resolve(std::span<const Range4> samples) const {
  const auto count = static_cast<double>(samples.size());
  return per_channel([&](int c) {
    const Channel& channel = channels_[c];
    Range sum = 0, all = kNothing;
    for (const Range4& sample : samples) {
      sum = sum + channel.linear(sample[c]);
      all = hull(sample[c], all);
    }
    if (!std::isfinite(all.width())) return all;
    const Range mean = sum * (1 / count);
    // Each addition of floats rounds (§3.1.3.1), so even equal samples need not come back as they were.
    if (!channel.normalized() && !channel.half()) {
      return channel.store(widen(mean, all.magnitude() * tolerance::kFloat * (count + 1) / 2), 0);
    }
    if (all.exact()) return all;
    const double rounding = channel.half() ? all.magnitude() * tolerance::kHalf : 0;
    return clamp(channel.store(widen(mean, rounding), tolerance::kResolveSteps), all.lo, all.hi);
  });
}

}  // namespace topleft::golden
