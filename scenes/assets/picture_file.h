// Finished pictures as files. load_image(), in texture_file.h, reads them back.
#pragma once

#include <cstdint>
#include <string>

#include "rasterizer/frame/frame.h"
#include "system/files.h"

namespace topleft {

// What a target's alpha means to a PNG.
enum class PngAlpha : std::uint8_t {
  opaque,         // nothing: as a window would show the target
  premultiplied,  // coverage, which is divided out of the colour (in linear light, if the format is sRGB)
  raw,            // all four channels are written unchanged
};

// Premultiplied if the picture's background (its last clear, or else zero) is not opaque.
PngAlpha png_alpha(const Frame& frame);

// Eight bits a channel. sRGB formats keep their encoded bytes, floats are saturated, and depth is grey.
// The bytes do not depend on `threads`, which is 0 for one per core.
std::string encode_png(ImageView image, PngAlpha alpha = PngAlpha::raw, int threads = 0);

// Throws unless write_picture() knows the extension: lets a command refuse before it draws.
void check_picture_path(const Path& path);

// By extension, and with write_file()'s guarantees:
//   .png, or none   see encode_png
//   .dds            every bit of any colour format; depth as r32f
//   .pfm            32-bit floats: one channel for depth, r16f and r32f, otherwise RGB
void write_picture(const Path& path, ImageView image, PngAlpha alpha = PngAlpha::raw, int threads = 0);

}  // namespace topleft
