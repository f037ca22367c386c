#include "golden/bounds/stored.h"

#include "rasterizer/frame/channels.h"
#include "rasterizer/frame/portable_math.h"

namespace topleft::golden {

Stored stored_pixel(const Image& image, int x, int y) {
  const FormatInfo& format = info(image.format);
  const std::uint8_t* pixel = image.pixel(x, y);
  Stored values{};
  if (format.floating) {
    const Color color = decode_pixel(image.format, pixel);
    values = {color.r, color.g, color.b, color.a};
    std::fill(values.begin() + channel_count(image.format), values.end(), 0);
  } else {
    std::uint32_t bits = 0;
    std::memcpy(&bits, pixel, format.bytes);
    const auto fields = channel_fields(image.format);
    for (int c = 0; c < 4; ++c) values[c] = fields[c].code(bits);
  }
  if (format.stencil) values[1] = pixel[image.format == Format::d24s8 ? 3 : 4];
  return values;
}

int channel_count(Format format) {
  if (info(format).depth) return info(format).stencil ? 2 : 1;
  if (format == Format::r16f || format == Format::r32f) return 1;
  return format == Format::r5g6b5 ? 3 : 4;
}

double level_size(Format format) { return info(format).floating ? 1 / 255.0 : 1; }

Range srgb_code_range(int code) {
  static const auto table = [] {
    std::array<Range, 256> ranges{};
    for (int i = 1; i < 255; ++i) {
      ranges[i] = {portable::linear_from_srgb((i - tolerance::kSrgbDecoding) / 255),
                   portable::linear_from_srgb((i + tolerance::kSrgbDecoding) / 255)};
    }
    ranges[255] = 1;
    return ranges;
  }();
  return table[code];
}

Channel::Channel(Format format, int channel)
    : one_(channel_fields(format)[channel].one()),
      present_(channel < channel_count(format)),
      srgb_(info(format).srgb && channel < 3),
      half_(format == Format::rgba16f),
      plain_(present_ && one_ >= 255 && !srgb_) {}

Range Channel::store_any(Range linear, double steps) const {
  if (!present_) return 0;
  if (!normalized()) {
    const auto convert = [&](double value) -> double {
      const auto single = static_cast<float>(value);
      return half_ ? float_from_half(half_from_float(single)) : single;
    };
    return {convert(linear.lo), convert(linear.hi)};
  }
  Range value = saturate(linear);
  if (srgb_) value = {portable::srgb_from_linear(value.lo), portable::srgb_from_linear(value.hi)};
  const Range codes = nearby_codes(value, steps);
  if (one_ >= 255) return codes;
  // Under eight bits, a value may go by way of eight, and no rule says how it comes down from there (§17.5):
  // rounded again, or with its low bits dropped.
  const Range bytes = clamp(nearby_integers(value * 255, steps), 0, 255), cut = bytes * ((one_ + 1) / 256);
  return clamp(hull(hull(codes, nearby_integers(bytes * (one_ / 255), tolerance::kConversion)),
                    {std::floor(cut.lo), std::floor(cut.hi)}),
               0, one_);
}

Range Channel::linear_any(Range stored) const {
  if (!normalized()) return stored;
  // Narrow channels may be widened to eight bits by repeating the top ones.
  if (!srgb_) return saturate(widen({stored.lo / one_, stored.hi / one_}, 1 / 255.0));
  return {srgb_code_range(static_cast<int>(stored.lo)).lo, srgb_code_range(static_cast<int>(stored.hi)).hi};
}

}  // namespace topleft::golden
