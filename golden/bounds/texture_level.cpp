#include "golden/bounds/texture_level.h"

#include <cstring>

#include "golden/bounds/stored.h"
#include "golden/bounds/tolerances.h"
#include "rasterizer/frame/channels.h"

namespace topleft::golden {
namespace {

constexpr int kBorder = -2;

int address(Address mode, std::int64_t t, int size) {
  if (t >= 0 && t < size) return static_cast<int>(t);
  const std::int64_t mirrored = t >= 0 ? t : -t - 1;
  switch (mode) {
    case Address::wrap: return static_cast<int>((t % size + size) % size);
    case Address::mirror: {
      const auto k = static_cast<int>(mirrored % (2 * size));
      return k < size ? k : 2 * size - 1 - k;
    }
    case Address::clamp: return t < 0 ? 0 : size - 1;
    case Address::mirror_once: return static_cast<int>(std::min<std::int64_t>(mirrored, size - 1));
    case Address::border: break;
  }
  return kBorder;
}

Range to_texels(Range coordinate, int size, Address mode) {
  if (!std::isfinite(coordinate.lo + coordinate.hi))
    return std::isnan(coordinate.lo) ? 0 : Range{-1e15, 1e15};
  const bool repeats = mode == Address::wrap || mode == Address::mirror;
  const Range texels = clamp(coordinate, repeats ? -1e10 : -10, repeats ? 1e10 : 10) * size;
  // The scaling is a float operation too, but comes after the coordinate has been wrapped.
  const double scaling = 2 * tolerance::kFloat * std::min(texels.magnitude(), 10.0 * size);
  return widen(texels, tolerance::kSubpixel + scaling);
}

// The border colour as a texel of this format: channels that it lacks take their defaults.
Range4 border_texel(const FormatInfo& format, Color border) {
  Color present = format.format == Format::bc4 ? Color{1, 0, 0, 1} : Color{1, 1, 0, 1};
  Color absent = kBlack;
  if (format.format != Format::bc4 && format.format != Format::bc5) {
    const Format plain = format.compressed ? Format::rgba8 : format.format;
    std::uint8_t pixel[16];
    encode_pixel(plain, kWhite, pixel);
    present = decode_pixel(plain, pixel);
    encode_pixel(plain, kTransparent, pixel);
    absent = decode_pixel(plain, pixel);
  }

  const Range4 wanted = exactly(border), high = exactly(present), low = exactly(absent);
  return per_channel([&](int c) {
    if (high[c].lo == low[c].lo) return low[c];
    // It is cut to the filter's precision.
    if (format.floating)
      return widen(wanted[c],
                   format.bytes == 4 && format.depth ? 0 : wanted[c].magnitude() * tolerance::kHalf);
    if (format.srgb && c < 3) return Channel(Format::rgba8_srgb, c).coarsened(wanted[c]);
    const Range steps = saturate(wanted[c]) * 255;
    return hull(steps, nearby_integers(steps, tolerance::kConversion)) * (1 / 255.0);
  });
}

// How far a decoder may stray in each channel of a block.
std::array<double, 4> block_errors(const FormatInfo& format, const std::uint8_t* block) {
  const auto pair_error = [](const std::uint8_t* ends, double step) {
    return step + tolerance::kBlockDecoding * std::abs(ends[0] - ends[1]) / 255;
  };
  constexpr double kByteStep = 1 / 255.0, kWordStep = 1 / 65535.0;
  if (format.format == Format::bc4) return {pair_error(block, kWordStep), 0, 0, 0};
  if (format.format == Format::bc5)
    return {pair_error(block, kWordStep), pair_error(block + 8, kWordStep), 0, 0};
  std::uint16_t ends[2];
  std::memcpy(ends, block + format.bytes - 8, sizeof ends);
  const auto color_error = [&](int shift, int mask) {
    const int distance = std::abs((ends[0] >> shift & mask) - (ends[1] >> shift & mask));
    return kByteStep + tolerance::kBlockDecoding * distance / mask;
  };
  const bool smooth_alpha = format.format == Format::bc3 || format.format == Format::bc3_srgb;
  return {color_error(11, 31), color_error(5, 63), color_error(0, 31),
          smooth_alpha ? pair_error(block, kByteStep) : 0};
}

// The comparison's reference, converted as depth is for this format.
Range quantised_reference(const FormatInfo& format, double reference) {
  if (format.floating) return reference;
  const double steps = format.format == Format::d16 ? 65535 : format.depth ? 16777215 : 255;
  const Range codes = nearby_integers(saturate(reference) * steps, tolerance::kConversion);
  return {static_cast<float>(codes.lo / steps), static_cast<float>(codes.hi / steps)};
}

inline Range4 mix(const Range4& a, const Range4& b, double weight) {
  if (weight == 0 || weight == 1) return weight == 0 ? a : b;
  return per_channel([&](int c) {
    return Range{a[c].lo + (b[c].lo - a[c].lo) * weight, a[c].hi + (b[c].hi - a[c].hi) * weight};
  });
}

}  // namespace

Filtered mix(const Filtered& a, const Filtered& b, double weight) {
  if (weight == 0 || weight == 1) return weight == 0 ? a : b;
  return {mix(a.value, b.value, weight), hull(a.taps, b.taps)};
}

TextureLevel::TextureLevel(const Texture& texture, const Sampler& sampler, const Lookup& lookup, int face,
                           int level, Latitude& latitude)
    : texture_(texture),
      sampler_(sampler),
      lookup_(lookup),
      latitude_(latitude),
      format_(info(texture.format())),
      face_(face),
      level_(level),
      width_(std::max(texture.width() >> level, 1)),
      height_(std::max(texture.height() >> level, 1)) {}

Range TextureLevel::column(Range u) const { return to_texels(u, width_, sampler_.address_u); }
Range TextureLevel::row(Range v) const { return to_texels(v, height_, sampler_.address_v); }

Range4 TextureLevel::stored_texel(int x, int y) const {
  const Texels& texels = texture_.texels();
  Range4 value;
  if (texels.kind == TexelKind::bytes) {
    // The common case, without Texture::texel()'s call and conversion.
    const std::uint32_t word =
        texels.words()[face_ * texels.face_stride + texels.origins[level_] + y * (width_ + 2) + x];
    value = per_channel([&](int c) { return Range{static_cast<float>(word >> 8 * c & 0xFF) / 255}; });
  } else {
    value = exactly(texture_.texel(face_, level_, x, y));
  }
  const bool in_blocks = format_.compressed && latitude_.grants(Cause::block_decoding);
  // Five or six bits may be widened exactly, or to eight by repeating the top ones.
  const bool widened = format_.format == Format::r5g6b5 || format_.format == Format::a1r5g5b5;
  if (!in_blocks && !widened && texels.kind != TexelKind::fixed) return value;

  std::array<double, 4> errors{};
  if (in_blocks) {
    // A texel of a neighbouring cube face belongs to a block that is not at hand: assume the worst.
    errors.fill(tolerance::kBlockDecoding + tolerance::kFilter);
    if (x >= 0 && y >= 0 && x < width_ && y < height_) {
      errors = block_errors(format_, texture_.level(face_, level_).row(y / 4) + x / 4 * format_.bytes);
    }
  }
  if (widened) errors = {tolerance::kFilter, tolerance::kFilter, tolerance::kFilter, 0};
  return per_channel([&](int c) -> Range {
    const double exact = value[c].lo;
    if (exact == 0 || exact == 1) return exact;
    if (!format_.srgb || c == 3) return saturate(widen(exact, errors[c] + 1.0 / kFixedOne));
    const int code = static_cast<int>(SrgbTable::get().encode(static_cast<float>(exact)));
    const int spread = static_cast<int>(std::ceil(errors[c] * 255));
    return {srgb_code_range(std::max(code - spread, 0)).lo, srgb_code_range(std::min(code + spread, 255)).hi};
  });
}

Range4 TextureLevel::texel(std::int64_t x, std::int64_t y) const {
  Range4 value;
  if (texture_.is_cube()) {
    const auto column = static_cast<int>(std::clamp<std::int64_t>(x, -1, width_));
    const auto row = static_cast<int>(std::clamp<std::int64_t>(y, -1, height_));
    const int inner_column = std::clamp(column, 0, width_ - 1), inner_row = std::clamp(row, 0, height_ - 1);
    value = stored_texel(column, row);
    // No texel lies beyond a corner: all three that meet there may share its weight, or the two neighbours.
    if (column != inner_column && row != inner_row) {
      value = hull(value, mix(stored_texel(inner_column, row), stored_texel(column, inner_row), 0.5));
    }
  } else {
    const int column = address(sampler_.address_u, x + lookup_.offset[0], width_);
    const int row = address(sampler_.address_v, y + lookup_.offset[1], height_);
    value = column == kBorder || row == kBorder ? border_texel(format_, sampler_.border)
                                                : stored_texel(column, row);
  }
  if (!lookup_.reference) return value;
  const Answer answer = passes(sampler_.compare, quantised_reference(format_, *lookup_.reference), value[0]);
  const Range result{answer.no ? 0.0 : 1.0, answer.yes ? 1.0 : 0.0};
  return {result, result, result, result};
}

Range4 TextureLevel::all_texels(Range columns, Range rows) const {
  // Two periods hold every texel that any address mode can reach.
  const auto shorten = [](Range span, int size) {
    return span.width() > 2.0 * size + 2 ? Range{-1.0 - size, 1.0 * size} : span;
  };
  columns = shorten(columns, width_);
  rows = shorten(rows, height_);
  constexpr double kMostTexels = 1024;
  if ((columns.width() + 1) * (rows.width() + 1) > kMostTexels) {
    const Range any = format_.floating ? kAnything : Range{0, 1};
    return {any, any, any, any};
  }
  Range4 result = kNothing4;
  for (auto y = static_cast<std::int64_t>(rows.lo); y <= static_cast<std::int64_t>(rows.hi); ++y) {
    for (auto x = static_cast<std::int64_t>(columns.lo); x <= static_cast<std::int64_t>(columns.hi); ++x) {
      result = hull(result, texel(x, y));
    }
  }
  return result;
}

// Between texel centres the filter is linear in each coordinate, so its extremes lie in the corners of the
// cells that the ranges reach into.
Filtered TextureLevel::bilinear(Range s, Range t) const {
  const Range columns{std::floor(s.lo), std::floor(s.hi) + 1}, rows{std::floor(t.lo), std::floor(t.hi) + 1};
  constexpr int kMostCells = 4;
  if (columns.width() > kMostCells || rows.width() > kMostCells) {
    const Range4 any = all_texels(columns, rows);
    return {any, any};
  }
  const int across = static_cast<int>(columns.width()), down = static_cast<int>(rows.width());
  Filtered result;
  Range4 taps[kMostCells + 1][kMostCells + 1];
  for (int y = 0; y <= down; ++y) {
    for (int x = 0; x <= across; ++x) {
      taps[y][x] = texel(static_cast<std::int64_t>(columns.lo) + x, static_cast<std::int64_t>(rows.lo) + y);
      result.taps = hull(result.taps, taps[y][x]);
    }
  }
  for (int y = 0; y < down; ++y) {
    const Range down_weight = saturate(t - (rows.lo + y));
    for (int x = 0; x < across; ++x) {
      const Range across_weight = saturate(s - (columns.lo + x));
      for (const double weight : {across_weight.lo, across_weight.hi}) {
        const Range4 upper = mix(taps[y][x], taps[y][x + 1], weight);
        const Range4 lower = mix(taps[y + 1][x], taps[y + 1][x + 1], weight);
        result.value =
            hull(result.value, hull(mix(upper, lower, down_weight.lo), mix(upper, lower, down_weight.hi)));
      }
    }
  }
  return result;
}

Filtered TextureLevel::gaussian(double u, double v, const Ellipse& e) const {
  const double s = column(u).mid() - 0.5, t = row(v).mid() - 0.5, determinant = e.uu * e.vv - e.uv * e.uv;
  constexpr double kLongestRadius = 64;
  if (!(e.uu + e.vv < kLongestRadius * kLongestRadius)) return {};
  Filtered result{.value = {0, 0, 0, 0}};
  double total = 0;
  const Range rows = nearby_integers(t, std::sqrt(e.vv)), columns = nearby_integers(s, std::sqrt(e.uu));
  for (auto y = static_cast<std::int64_t>(rows.lo); y <= static_cast<std::int64_t>(rows.hi); ++y) {
    for (auto x = static_cast<std::int64_t>(columns.lo); x <= static_cast<std::int64_t>(columns.hi); ++x) {
      const double du = static_cast<double>(x) - s, dv = static_cast<double>(y) - t;
      const double squared = (e.vv * du * du - 2 * e.uv * du * dv + e.uu * dv * dv) / determinant;
      if (squared >= 1) continue;
      const double weight = std::exp(-2 * squared);
      const Range4 tap = texel(x, y);
      total += weight;
      result = {mix(result.value, tap, weight / total), hull(result.taps, tap)};
    }
  }
  return total > 0 ? result : Filtered{};
}

Filtered TextureLevel::filter(Filter filter, Range u, Range v) const {
  const Range s = column(u), t = row(v);
  if (filter == Filter::linear) return bilinear(s - 0.5, t - 0.5);
  const auto index = [&](Range position, int size) {
    Range span{std::floor(position.lo), std::floor(position.hi)};
    if (!span.exact() && !latitude_.grants(Cause::texel_tie)) span = std::floor(position.mid());
    return texture_.is_cube() ? clamp(span, 0, size - 1) : span;
  };
  const Range4 value = all_texels(index(s, width_), index(t, height_));
  return {value, value};
}

}  // namespace topleft::golden
