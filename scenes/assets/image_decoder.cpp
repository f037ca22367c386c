#include "scenes/assets/image_decoder.h"

#include <algorithm>
#include <climits>
#include <memory>

#include "rasterizer/frame/channels.h"
#include "rasterizer/frame/error.h"
#include "rasterizer/frame/float_mode.h"
#include "rasterizer/frame/texels.h"

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_NO_STDIO
#define STBI_NO_PSD
#define STBI_NO_PIC
#define STBI_NO_PNM
#define STBI_FAILURE_USERMSG
#define STBI_ASSERT(condition) static_cast<void>(0)
// Zeroed, so that pixels which a damaged file leaves out are the same in every run.
#define STBI_MALLOC(size) calloc(1, size)
#define STBI_REALLOC realloc
#define STBI_FREE free
#ifdef TOPLEFT_LIBDEFLATE
#include <libdeflate.h>
#define STBI_NO_ZLIB
#endif
#include <stb_image.h>

#ifdef TOPLEFT_LIBDEFLATE
// What stb_image's PNG reader calls to inflate. Its guess is too small only for interlaced pictures.
static char* stbi_zlib_decode_malloc_guesssize_headerflag(const char* buffer, int len, int initial_size,
                                                          int* outlen, int parse_header) {
  const std::size_t skipped = parse_header && len >= 2 ? 2 : 0;
  const std::size_t room = std::min<std::size_t>(std::size_t{2} * initial_size + (1 << 16), INT_MAX);
  auto* bytes = static_cast<char*>(malloc(room));
  libdeflate_decompressor* inflater = libdeflate_alloc_decompressor();
  std::size_t size = 0;
  const bool done = bytes && inflater &&
                    libdeflate_deflate_decompress(inflater, buffer + skipped, len - skipped, bytes, room,
                                                  &size) == LIBDEFLATE_SUCCESS;
  libdeflate_free_decompressor(inflater);
  *outlen = static_cast<int>(size);
  if (done) return bytes;
  const bool had_memory = bytes && inflater;
  free(bytes);
  return reinterpret_cast<char*>(stbi__errpuc("", had_memory ? "Corrupt PNG" : "Out of memory"));
}
#endif

namespace topleft {
namespace {

// From memory, stb_image reads zeros past the end and says nothing. Through callbacks, that shows.
struct Source {
  std::string_view rest;
  bool overrun = false;

  static int read(void* self, char* out, int wanted) {
    Source& source = *static_cast<Source*>(self);
    const auto count = static_cast<int>(source.rest.copy(out, wanted));
    source.rest.remove_prefix(count);
    source.overrun |= count < wanted && (count == 0 || wanted != kReadAhead);
    return count;
  }
  static void skip(void* self, int count) {
    std::string_view& rest = static_cast<Source*>(self)->rest;
    rest.remove_prefix(std::min<std::size_t>(count, rest.size()));
  }
  static int at_end(void* self) { return static_cast<Source*>(self)->rest.empty(); }

  static constexpr int kReadAhead = sizeof(stbi__context::buffer_start);
};

[[noreturn]] void refuse_unknown(std::string_view bytes) {
  // stb_image takes a huge PNG for none at all.
  if (bytes.starts_with("\x89PNG") && bytes.size() >= 24 && bytes.substr(12, 4) == "IHDR") {
    stbi__context header;
    stbi__start_mem(&header, reinterpret_cast<const stbi_uc*>(&bytes[16]), 8);
    const std::uint32_t width = stbi__get32be(&header);
    check_image_size(width, stbi__get32be(&header));
  }
  struct Kind {
    std::size_t offset;
    std::string_view magic, what;
  };
  static constexpr Kind kKinds[] = {
      {0, "\x89PNG", "a damaged PNG"},
      {0, "\xFF\xD8", "a damaged, 12-bit, lossless or arithmetic-coded JPEG"},
      {0, "BM", "a damaged or compressed BMP"},
      {8, "WEBP", "a WebP picture"},
      {1, "KTX ", "a KTX texture"},
      {4, "ftyp", "an AVIF or HEIC picture"},
      {0, "II*", "a TIFF picture"},
      {0, "MM", "a TIFF picture"},
      {0, "v/1\x01", "an OpenEXR picture"},
      {0, "8BPS", "a Photoshop document"},
      {0, "version https://git-lfs", "a Git LFS pointer"},
  };
  std::string_view what = bytes.empty() ? "empty" : "no picture of a known kind";
  for (const Kind& kind : kKinds) {
    if (bytes.size() > kind.offset && bytes.substr(kind.offset).starts_with(kind.magic)) what = kind.what;
  }
  fail("the file is ", what, "; PNG, JPEG, BMP, TGA, GIF, HDR, PFM and DDS can be read");
}

Image from_16_bits(const std::uint16_t* channels, int width, int height) {
  Image image(width, height, Format::rgba32f);
  for (std::size_t i = 0; i < image.bytes.size(); i += 4)
    store_as(&image.bytes[i], float_from_unorm(*channels++, 0xFFFF));
  return image;
}

}  // namespace

Image decode_image(std::string_view bytes, bool every_bit) {
  const StandardFloatMode mode;
  const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
  const auto size = static_cast<int>(std::min<std::size_t>(bytes.size(), INT_MAX));
  int width = 0, height = 0, channels = 0;
  if (!stbi_info_from_memory(data, size, &width, &height, &channels)) refuse_unknown(bytes);
  const bool hdr = stbi_is_hdr_from_memory(data, size);
  const bool deep = every_bit && stbi_is_16_bit_from_memory(data, size);
  const Format format = hdr || deep ? Format::rgba32f : Format::rgba8;
  // A BMP that is stored from the top has a negative height.
  check_image_size(width, std::abs(std::int64_t{height}));
  height = std::abs(height);
  check_texture_size(format, width, height, 1, 1);
  // No coding here packs this many pixels into a byte.
  if (width * height / 16384 > size) fail("the file is too short for a ", width, "x", height, " picture");

  static constexpr stbi_io_callbacks kCallbacks{Source::read, Source::skip, Source::at_end};
  Source source{bytes};
  const std::unique_ptr<void, decltype(&stbi_image_free)> pixels(
      hdr ? static_cast<void*>(stbi_loadf_from_callbacks(&kCallbacks, &source, &width, &height, &channels, 4))
      : deep ? static_cast<void*>(
                   stbi_load_16_from_callbacks(&kCallbacks, &source, &width, &height, &channels, 4))
             : stbi_load_from_callbacks(&kCallbacks, &source, &width, &height, &channels, 4),
      stbi_image_free);
  if (source.overrun) fail("the picture is cut short");
  if (!pixels) fail("cannot decode the picture: ", stbi_failure_reason() ? stbi_failure_reason() : "damaged");

  if (deep) return from_16_bits(static_cast<const std::uint16_t*>(pixels.get()), width, height);

  Image image;
  image.width = width;
  image.height = height;
  image.format = format;
  const auto* first = static_cast<const std::uint8_t*>(pixels.get());
  image.bytes.assign(first, first + row_bytes(format, width) * height);
  return image;
}

}  // namespace topleft
