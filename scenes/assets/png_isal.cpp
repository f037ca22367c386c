// PNG in bands that ISA-L deflates on all threads. In one piece, this would take longer than the frame.
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <memory>
#include <string_view>
#include <vector>

#include "rasterizer/frame/error.h"
#include "rasterizer/parallel_for.h"
#include "scenes/assets/png.h"

namespace topleft {
namespace {

using namespace std::string_literals;

// A band stays in the second-level cache from its filter to its checksum.
constexpr std::size_t kBandBytes = std::size_t{128} << 10;
// The cheapest good filter. Trying all five on each row would take longer than compressing.
constexpr std::uint8_t kUpFilter = 2;
// zlib's header, and a stored block that holds the first row's filter byte.
constexpr std::string_view kStreamStart{"\x78\x01\x00\x01\x00\xFE\xFF\x02", 8};

std::string big_endian(std::uint32_t value) {
  return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
          static_cast<char>(value)};
}

std::string chunk(std::string_view type, std::string_view data) {
  std::string bytes = big_endian(static_cast<std::uint32_t>(data.size()));
  bytes.reserve(data.size() + 12);
  (bytes += type) += data;
  bytes += big_endian(crc32_gzip_refl(0, reinterpret_cast<const std::uint8_t*>(&bytes[4]), bytes.size() - 4));
  return bytes;
}

// Adler-32, which ends a zlib stream (RFC 1950).
struct Checksum {
  std::uint32_t value;
  std::uint64_t length;

  void append(const Checksum& next) {
    constexpr std::uint64_t kBase = 65521;
    const std::uint64_t carried = (value & 0xFFFF) + kBase - 1;
    const std::uint64_t low = carried + (next.value & 0xFFFF);
    const std::uint64_t high = (value >> 16) + (next.value >> 16) + next.length * carried;
    value = static_cast<std::uint32_t>((high % kBase) << 16 | low % kBase);
    length += next.length;
  }
};

struct Band {
  std::string chunk;
  Checksum checksum;
};

// One thread's scratch memory.
class BandPacker {
 public:
  BandPacker(const PngSource& source, int most_rows)
      : source_(source),
        pitch_(std::size_t{1} * source.width * source.channels),
        pixels_(pitch_ * (most_rows + 1) + 1),
        filtered_((pitch_ + 1) * most_rows),
        packed_(filtered_.size() + filtered_.size() / 8 + 1024) {}

  Band pack(int first, int count) {
    const bool last = first + count == source_.height;
    const auto length = static_cast<std::uint32_t>((pitch_ + 1) * count - (last ? 1 : 0));
    filter(first, count);
    const std::size_t packed = deflate(length, last);
    return {chunk("IDAT", {reinterpret_cast<const char*>(packed_.data()), packed}),
            {isal_adler32(1, filtered_.data(), length), length}};
  }

 private:
  // Each row is followed by the filter byte of the next.
  void filter(int first, int count) {
    const std::size_t pitch = pitch_;
    if (first == 0) {
      std::fill_n(pixels_.begin(), pitch, 0);
      source_.rows(0, count, &pixels_[pitch]);
    } else {
      source_.rows(first - 1, count + 1, pixels_.data());
    }
    const std::uint8_t* above = pixels_.data();
    std::uint8_t* out = filtered_.data();
    for (int y = 0; y < count; ++y, above += pitch, out += pitch + 1) {
      for (std::size_t i = 0; i < pitch; ++i) out[i] = above[pitch + i] - above[i];
      out[pitch] = kUpFilter;
    }
  }

  // A flush ends on a byte, so the bands join into one stream.
  std::size_t deflate(std::uint32_t length, bool last) {
    isal_deflate_init(&stream_);
    stream_.level = 1;
    stream_.level_buf = tables_;
    stream_.level_buf_size = sizeof tables_;
    stream_.flush = SYNC_FLUSH;
    stream_.end_of_stream = last;
    stream_.next_in = filtered_.data();
    stream_.avail_in = length;
    stream_.next_out = packed_.data();
    stream_.avail_out = static_cast<std::uint32_t>(packed_.size());
    // With no history at all, ISA-L 2.30 hashes the address of `stream_`, and its output varies among runs.
    std::uint8_t history = kUpFilter;
    if (isal_deflate_set_dict(&stream_, &history, 1) != COMP_OK || isal_deflate(&stream_) != COMP_OK ||
        stream_.avail_out == 0) {
      fail("cannot compress the picture");
    }
    return stream_.total_out;
  }

  const PngSource& source_;
  std::size_t pitch_;
  std::vector<std::uint8_t> pixels_, filtered_, packed_;
  isal_zstream stream_;
  alignas(64) std::uint8_t tables_[ISAL_DEF_LVL1_DEFAULT];
};

}  // namespace

std::string compress_png(const PngSource& source, int threads) {
  const int rows =
      std::clamp(static_cast<int>(kBandBytes / source.width / source.channels), 1, source.height);
  std::vector<Band> bands((source.height + rows - 1) / rows);
  std::vector<std::unique_ptr<BandPacker>> packers(threads);
  parallel_for(static_cast<int>(bands.size()), threads, [&](int band, int worker) {
    if (!packers[worker]) packers[worker] = std::make_unique<BandPacker>(source, rows);
    bands[band] = packers[worker]->pack(band * rows, std::min(rows, source.height - band * rows));
  });

  // Eight bits a channel; RGB or RGBA; not interlaced.
  const std::string layout = source.channels == 3 ? "\x08\x02\0\0\0"s : "\x08\x06\0\0\0"s;
  std::string png = "\x89PNG\r\n\x1A\n" +
                    chunk("IHDR", big_endian(source.width) + big_endian(source.height) + layout) +
                    chunk("IDAT", kStreamStart);
  std::size_t size = png.size() + 32;
  for (const Band& band : bands) size += band.chunk.size();
  png.reserve(size);
  Checksum checksum{isal_adler32(1, &kUpFilter, 1), 1};
  for (const Band& band : bands) {
    png += band.chunk;
    checksum.append(band.checksum);
  }
  png += chunk("IDAT", big_endian(checksum.value)) + chunk("IEND", "");
  return png;
}

}  // namespace topleft
