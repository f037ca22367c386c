// PNG through stb_image_write, on one thread: for builds that can use headers alone, such as MinGW's.
#include <cstdlib>
#include <memory>
#include <new>

#include "scenes/assets/png.h"

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#include <stb_image_write.h>

namespace topleft {

std::string compress_png(const PngSource& source, int /*threads*/) {
  const auto pixels = std::make_unique_for_overwrite<std::uint8_t[]>(
      std::size_t{1} * source.width * source.height * source.channels + 1);
  source.rows(0, source.height, pixels.get());
  // Trying all five filters on every row would take longer than compressing. "Up" is the cheapest good one.
  [[maybe_unused]] static const int kFilter = stbi_write_force_png_filter = 2;
  int size = 0;
  const std::unique_ptr<unsigned char, decltype(&std::free)> png(
      stbi_write_png_to_mem(pixels.get(), 0, source.width, source.height, source.channels, &size), std::free);
  if (!png) throw std::bad_alloc();
  return {reinterpret_cast<const char*>(png.get()), static_cast<std::size_t>(size)};
}

}  // namespace topleft
