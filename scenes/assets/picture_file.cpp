#include "scenes/assets/picture_file.h"

#include <algorithm>
#include <cstring>

#include "rasterizer/frame/channels.h"
#include "rasterizer/frame/error.h"
#include "rasterizer/frame/float_mode.h"
#include "rasterizer/parallel_for.h"
#include "scenes/assets/alpha.h"
#include "scenes/assets/dds.h"
#include "scenes/assets/pfm.h"
#include "scenes/assets/png.h"

namespace topleft {
namespace {

// Turns the rows of a picture into a PNG's R, G, B, A.
class PngRows {
 public:
  PngRows(ImageView image, PngAlpha alpha) : image_(image), divides_(alpha == PngAlpha::premultiplied) {}

  const std::uint8_t* row(int y) {
    const std::uint8_t* pixels = image_.row(y);
    if (!has_byte_channels(image_.format)) {
      convert_span(pixels, 0, image_.width);
      return rgba_.data();
    }
    if (!divides_ && with_srgb(image_.format, false) == Format::rgba8) return pixels;
    copy_as_rgba(image_.format, pixels, image_.width, rgba_.data());
    // Most pixels are opaque or empty, and need no arithmetic.
    const auto partial = [&](int x) { return x < image_.width && rgba_[4 * x + 3] % 255 != 0; };
    for (int x = 0; divides_ && x < image_.width; ++x) {
      const int first = x;
      while (partial(x)) ++x;
      if (x > first) convert_span(pixels, first, x - first);
    }
    return rgba_.data();
  }

 private:
  void convert_span(const std::uint8_t* pixels, int first, int count) {
    const FormatInfo& about = info(image_.format);
    const std::span colors(colors_.data(), count);
    decode_row(image_.format, pixels + first * about.bytes, colors);
    if (about.depth) {
      for (Color& color : colors) color.g = color.b = color.r;
    }
    if (divides_) divide_by_alpha(colors);
    encode_row(with_srgb(Format::rgba8, about.srgb), colors, &rgba_[4 * first]);
  }

  ImageView image_;
  bool divides_;
  std::vector<Color> colors_ = std::vector<Color>(image_.width);
  std::vector<std::uint8_t> rgba_ = std::vector<std::uint8_t>(std::size_t{4} * image_.width);
};

void pack_rows(ImageView image, PngAlpha alpha, int first, int count, std::uint8_t* out) {
  const StandardFloatMode mode;
  PngRows rows(image, alpha);
  const std::size_t width = image.width;
  for (int y = first; y < first + count; ++y) {
    const std::uint8_t* rgba = rows.row(y);
    if (alpha == PngAlpha::opaque) {
      // Four bytes at a time: each pixel overwrites the alpha of the one before.
      for (std::size_t x = 0; x < width; ++x, out += 3) std::memcpy(out, rgba + 4 * x, 4);
    } else {
      out = std::copy_n(rgba, 4 * width, out);
    }
  }
}

}  // namespace

PngAlpha png_alpha(const Frame& frame) {
  float background = 0;
  for (const Pass& pass : frame.passes) {
    const bool draws_picture =
        std::count(pass.color_targets.begin(), pass.color_targets.end(), kPictureTarget) > 0;
    if (draws_picture && pass.clear_color) background = pass.clear_color->a;
  }
  return background >= 1 ? PngAlpha::opaque : PngAlpha::premultiplied;
}

std::string encode_png(ImageView image, PngAlpha alpha, int threads) {
  check_image_size(image.width, image.height);
  if (info(image.format).compressed) {
    return encode_png(convert(image, with_srgb(Format::rgba8, info(image.format).srgb)).view(), alpha,
                      threads);
  }
  const auto rows = [&](int first, int count, std::uint8_t* out) {
    pack_rows(image, alpha, first, count, out);
  };
  return compress_png({image.width, image.height, alpha == PngAlpha::opaque ? 3 : 4, rows},
                      thread_count(threads));
}

void check_picture_path(const Path& path) {
  const std::string kind = extension_of(path);
  if (!kind.empty() && kind != ".png" && kind != ".dds" && kind != ".pfm") {
    fail(to_utf8(path), ": cannot write ", kind, " files; use .png, or .dds or .pfm to keep float values");
  }
}

void write_picture(const Path& path, ImageView image, PngAlpha alpha, int threads) {
  check_picture_path(path);
  const std::string kind = extension_of(path);
  write_file(path, kind == ".dds"   ? encode_dds(image)
                   : kind == ".pfm" ? encode_pfm(image)
                                    : encode_png(image, alpha, threads));
}

}  // namespace topleft
