// Rows of bytes to a PNG file.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace topleft {

struct PngSource {
  int width = 0, height = 0;
  int channels = 0;  // 3 or 4, of a byte each
  // Writes `count` rows from `first` on, without padding. It may write one byte more, and may run on several
  // threads at once.
  std::function<void(int first, int count, std::uint8_t* out)> rows;
};

// The bytes do not depend on `threads`.
std::string compress_png(const PngSource& source, int threads);

}  // namespace topleft
