// The choice of mip levels and filter.
#include "golden/bounds/sampler.h"

#include <span>

#include "golden/bounds/footprint.h"
#include "golden/bounds/texture_level.h"

namespace topleft::golden {
namespace {

// One read of a texture through a sampler.
class Reader {
 public:
  Reader(const Texture& texture, const Sampler& sampler, const Lookup& lookup, Latitude& latitude)
      : texture_(texture), sampler_(sampler), lookup_(lookup), latitude_(latitude) {}

  Filtered read() const {
    if (!needs_derivatives(texture_, sampler_)) return isotropic(0);
    if (lookup_.level) return isotropic(biased_and_clamped(clamp(*lookup_.level, -64, 64)));
    const Footprint footprint = footprint_of(texture_, lookup_);
    const Range lod = biased_and_clamped(footprint.isotropic_lod());
    if (sampler_.max_anisotropy > 1 && latitude_.grants(Cause::anisotropy))
      return anisotropic(footprint, lod);
    const bool settled = lod.exact() || lod.hi <= 0 || (lod.lo > 0 && lod.lo >= texture_.levels() - 1);
    return isotropic(settled || latitude_.grants(Cause::lod) ? lod
                                                             : biased_and_clamped(footprint.nominal_lod()));
  }

 private:
  Range biased_and_clamped(Range lod) const {
    // The LOD, the biases and the clamps may each be fixed point.
    const auto fixed = [](Range value) {
      const Range steps = value * tolerance::kSteps;
      return hull(steps, nearby_integers(steps, tolerance::kConversion)) * (1 / tolerance::kSteps);
    };
    const Range biased = fixed(lod) + fixed(sampler_.lod_bias) + fixed(clamp(lookup_.bias, -16, 16));
    return max(fixed(sampler_.min_lod), min(fixed(sampler_.max_lod), biased));
  }

  Filtered filter_at(const Coordinates& at, int level, Filter filter) const {
    Filtered result;
    for_each_face(texture_, at, [&](int face, Range u, Range v) {
      result.include(TextureLevel(texture_, sampler_, lookup_, face, level, latitude_).filter(filter, u, v));
    });
    return result;
  }

  // Over every LOD in a range that has been biased and clamped. `read(level, filter)` filters one level.
  template <class Read>
  Filtered over_levels(Range lod, const Read& read) const {
    const bool anisotropic = sampler_.max_anisotropy > 1;
    const Filter mag = anisotropic ? Filter::linear : sampler_.mag,
                 min = anisotropic ? Filter::linear : sampler_.min;
    const MipFilter mip = anisotropic ? MipFilter::linear : sampler_.mip;
    Filtered result;
    if (lod.lo <= 0 && (mag != min || lod.hi <= 0)) result = read(0, mag);
    if (lod.hi <= 0) return result;
    lod = clamp(lod, 0, mip == MipFilter::none ? 0 : texture_.levels() - 1);
    if (mip != MipFilter::linear) {
      for (auto i = static_cast<int>(std::lround(lod.lo)); i <= std::lround(lod.hi); ++i) {
        result.include(read(i, min));
      }
      return result;
    }
    // The blend is linear from one level to the next, so the ends of the range and the levels in it bound it.
    const int first = static_cast<int>(lod.lo);
    Filtered finer = read(first, min);
    if (lod.hi == first) result.include(finer);
    for (int i = first; i < lod.hi; ++i) {
      const Filtered coarser = read(i + 1, min);
      const Range weight = saturate(lod - i);
      result.include(mix(finer, coarser, weight.lo));
      result.include(mix(finer, coarser, weight.hi));
      finer = coarser;
    }
    return result;
  }

  Filtered isotropic(Range lod) const {
    return over_levels(lod, [&](int level, Filter filter) { return filter_at(lookup_.at, level, filter); });
  }

  // The rules leave the taps free. This is the hull of the two published designs: probes along the
  // footprint's axis, and a weighted mean over its ellipse.
  Filtered anisotropic(const Footprint& footprint, Range isotropic_lod) const {
    Range lod = biased_and_clamped(footprint.anisotropic_lod(sampler_.max_anisotropy));
    if (texture_.is_cube()) lod = hull(lod, isotropic_lod);  // which may fall back to trilinear
    // A few probes on one axis hold most results, so the first trials look no further.
    const bool thorough = latitude_.trial() >= 2;
    const std::array<Axis, 4> axes = footprint.axes();
    Filtered result = over_levels(lod, [&](int level, Filter filter) {
      Filtered probes = filter_at(lookup_.at, level, filter);
      for (const Axis& axis : std::span(axes).first(thorough ? 4 : 1)) {
        probes.include(along(footprint, axis, level, thorough));
      }
      if (thorough && !footprint.has_direction()) probes.include(filter_at(within_reach(), level, filter));
      return probes;
    });
    if (!thorough) return result;
    lod.hi = std::max(lod.hi, biased_and_clamped(footprint.shorter_derivative_lod()).hi);
    lod = clamp(lod, 0, texture_.levels() - 1);
    for (int level = static_cast<int>(lod.lo); level <= static_cast<int>(lod.hi); ++level)
      result.include(elliptical(footprint, level));
    return result;
  }

  // Where probes may lie whatever their direction: up to half of the quad's extent away.
  Coordinates within_reach() const {
    Coordinates result;
    for (int c = 0; c < 3; ++c) {
      Range extent = kNothing;
      for (const Coordinates& pixel : lookup_.quad) extent = hull(extent, pixel[c]);
      result[c] = widen(lookup_.at[c], extent.width() / 2);
    }
    return result;
  }

  // Probes of any number, spacing and weights that lie evenly about the centre: their mean is a mean of the
  // means of opposite pairs.
  Filtered along(const Footprint& footprint, Axis axis, int level, bool thorough) const {
    const double length = footprint.along(axis).length(), texels = std::ldexp(length, -level);
    if (!(length > 0) || length * std::exp2(2 * tolerance::kLod) < footprint.longer.lo) return {};
    // Probes may be a texel of the level apart, whatever bias or clamp chose it, and the last may overhang.
    const double ratio =
        std::min({length * length / footprint.area.mid(), length, 1.0 * sampler_.max_anisotropy});
    const double reach =
        thorough ? std::max(texels, ratio > 1 ? ratio : 0) / 2 + std::clamp(ratio - 1, 0.0, 0.5) : texels / 2;
    const int steps = static_cast<int>(std::clamp(std::ceil(reach * (thorough ? 3 : 1)), 1.0, 48.0));

    std::array<double, 3> step{}, aside{};
    for (int c = 0; c < 3; ++c) {
      const auto change = [&](int pixel) { return lookup_.quad[pixel][c].mid() - lookup_.quad[0][c].mid(); };
      step[c] = (axis.x * change(1) + axis.y * change(2)) * reach / texels / steps;
    }
    const double aspect = 1.0 * texture_.height() / texture_.width();
    const double largest = std::max({std::abs(step[0]), std::abs(step[1]) * aspect, std::abs(step[2])});
    if (thorough) aside = {largest, largest / aspect, largest};

    Filtered result;
    for (int i = 0; i < steps; ++i) {
      Coordinates ahead, behind;
      for (int c = 0; c < 3; ++c) {
        const Range offset = widen((thorough ? Range{1.0 * i, i + 1.0} : Range{i + 0.5}) * step[c],
                                   (i + 1) * aside[c] * tolerance::kTapDirection);
        ahead[c] = lookup_.at[c] + offset;
        behind[c] = lookup_.at[c] - offset;
      }
      result.include(
          mix(filter_at(ahead, level, Filter::linear), filter_at(behind, level, Filter::linear), 0.5));
    }
    return result;
  }

  // A Gaussian mean of one level's texels, over an ellipse whose radii are the derivatives and one texel. Its
  // size is varied, since a texel on the rim may count or not.
  Filtered elliptical(const Footprint& footprint, int level) const {
    const Step a = footprint.along({std::exp2(-level), 0}), b = footprint.along({0, std::exp2(-level)});
    const Ellipse e{a.u * a.u + b.u * b.u + 1, a.u * a.v + b.u * b.v, a.v * a.v + b.v * b.v + 1};
    Filtered result;
    for_each_face(texture_, lookup_.at, [&](int face, Range u, Range v) {
      const TextureLevel texels(texture_, sampler_, lookup_, face, level, latitude_);
      for (const double size : {0.9, 1.0, 1.1})
        result.include(texels.gaussian(u.mid(), v.mid(), {e.uu * size, e.uv * size, e.vv * size}));
    });
    return result;
  }

  const Texture& texture_;
  const Sampler& sampler_;
  const Lookup& lookup_;
  Latitude& latitude_;
};

// Adds the error of the filter's arithmetic. A result never leaves the range of its taps.
Range4 with_filter_error(const Filtered& filtered, const Texture& texture) {
  const Format format = texture.format();
  const bool eight_bit = texture.texels().kind == TexelKind::bytes;
  // Formats of up to 16 bits may be filtered as halves.
  const bool single =
      format == Format::r32f || format == Format::rg32f || format == Format::rgba32f || info(format).depth;
  const double relative = single ? 4 * tolerance::kFloat : tolerance::kHalf;
  return per_channel([&](int c) {
    const Range taps = filtered.taps[c];
    if (!(taps.lo < taps.hi)) return taps.lo > taps.hi ? Range{NAN} : taps;
    const double error =
        eight_bit ? tolerance::kFilter : tolerance::kWeights * taps.width() + relative * taps.magnitude();
    return clamp(widen(filtered.value[c], error), taps.lo, taps.hi);
  });
}

}  // namespace

bool needs_derivatives(const Texture& texture, const Sampler& sampler) {
  return sampler.max_anisotropy > 1 || sampler.min != sampler.mag ||
         (sampler.mip != MipFilter::none && texture.levels() > 1);
}

Range4 sample(const Texture& texture, const Sampler& sampler, const Lookup& lookup, Latitude& latitude) {
  return with_filter_error(Reader(texture, sampler, lookup, latitude).read(), texture);
}

Range4 gather(const Texture& texture, const Sampler& sampler, const Lookup& lookup, int channel,
              Latitude& latitude) {
  Range4 result = kNothing4;
  for_each_face(texture, lookup.at, [&](int face, Range u, Range v) {
    const TextureLevel level(texture, sampler, lookup, face, 0, latitude);
    const auto choices = [&](Range position) {
      const Range span{std::floor(position.lo - 0.5), std::floor(position.hi - 0.5)};
      return span.exact() || latitude.grants(Cause::texel_tie) ? span : std::floor(position.mid() - 0.5);
    };
    const Range columns = choices(level.column(u)), rows = choices(level.row(v));
    for (const double row : {rows.lo, rows.hi}) {
      for (const double column : {columns.lo, columns.hi}) {
        const auto x = static_cast<std::int64_t>(column), y = static_cast<std::int64_t>(row);
        result = hull(result, {level.texel(x, y + 1)[channel], level.texel(x + 1, y + 1)[channel],
                               level.texel(x + 1, y)[channel], level.texel(x, y)[channel]});
      }
    }
  });
  return result;
}

Range4 load(const Texture& texture, std::int64_t x, std::int64_t y, int level, Latitude& latitude) {
  // Outside the texture lie zeros, as a transparent border has them.
  const Sampler sampler{.address_u = Address::border, .address_v = Address::border};
  const bool present = level >= 0 && level < texture.levels();
  return TextureLevel(texture, sampler, {}, 0, present ? level : 0, latitude).texel(present ? x : -1, y);
}

}  // namespace topleft::golden
