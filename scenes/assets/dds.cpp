#include "scenes/assets/dds.h"

#include <optional>

#include "rasterizer/frame/channels.h"
#include "rasterizer/frame/error.h"
#include "rasterizer/frame/float_mode.h"
#include "scenes/assets/alpha.h"

namespace topleft {
namespace {

constexpr std::uint32_t four_cc(std::string_view text) {
  return text[0] | text[1] << 8 | text[2] << 16 | text[3] << 24;
}

// The file's first bytes.
struct Header {
  std::uint32_t magic = four_cc("DDS "), size = 124, flags = 0;
  std::uint32_t height = 0, width = 0, pitch = 0, depth = 0, mip_count = 0;
  std::array<std::uint32_t, 11> reserved{};
  std::uint32_t format_size = 32, format_flags = 0, code = 0, bits = 0;
  std::array<std::uint32_t, 4> masks{};
  std::uint32_t caps = 0, caps2 = 0;
  std::array<std::uint32_t, 3> unused{};
};

// Follows it if the code is "DX10".
struct Extension {
  std::uint32_t dxgi_format = 0, dimension = 3, misc = 0, array_size = 1, alpha_mode = 0;
};

constexpr std::uint32_t kBasicFields = 0x1007, kHasMipCount = 0x20000;  // flags
constexpr std::uint32_t kHasAlpha = 0x3, kHasCode = 0x4, kPalette = 0x20, kYuv = 0x200, kLuminance = 0x20000,
                        kSigned = 0x80000, kNvttSrgb = 0x40000000;              // format_flags
constexpr std::uint32_t kTexture = 0x1000;                                      // caps
constexpr std::uint32_t kCube = 0x200, kAllFaces = 0xFC00, kVolume = 0x200000;  // caps2

constexpr std::uint32_t kTexture3d = 4, kCubeFlag = 4, kPremultiplied = 2;  // dimension, misc, alpha_mode

// Unsigned channels at any bits of a pixel.
struct Masks {
  std::uint32_t bits = 0;
  std::array<std::uint64_t, 4> rgba{};
};

struct Layout {
  Format format = Format::rgba8;
  std::optional<Masks> masks;  // how the file stores it, if not as `format`
  bool premultiplied = false;
};

struct NamedFormat {
  std::uint32_t code;
  Format format;
};

constexpr NamedFormat kDxgiFormats[] = {{2, Format::rgba32f},
                                        {10, Format::rgba16f},
                                        {16, Format::rg32f},
                                        {24, Format::rgb10a2},
                                        {28, Format::rgba8},
                                        {29, Format::rgba8_srgb},
                                        {34, Format::rg16f},
                                        {41, Format::r32f},
                                        {54, Format::r16f},
                                        {65, Format::a8},
                                        {71, Format::bc1},
                                        {72, Format::bc1_srgb},
                                        {74, Format::bc2},
                                        {75, Format::bc2_srgb},
                                        {77, Format::bc3},
                                        {78, Format::bc3_srgb},
                                        {80, Format::bc4},
                                        {83, Format::bc5},
                                        {85, Format::r5g6b5},
                                        {86, Format::a1r5g5b5},
                                        {87, Format::bgra8},
                                        {88, Format::bgrx8},
                                        {91, Format::bgra8_srgb},
                                        {93, Format::bgrx8_srgb},
                                        {115, Format::a4r4g4b4},
                                        // TYPELESS, read as UNORM.
                                        {27, Format::rgba8},
                                        {70, Format::bc1},
                                        {73, Format::bc2},
                                        {76, Format::bc3},
                                        {79, Format::bc4},
                                        {82, Format::bc5},
                                        {90, Format::bgra8},
                                        {92, Format::bgrx8}};

constexpr NamedFormat kLegacyFormats[] = {{four_cc("DXT1"), Format::bc1},
                                          {four_cc("DXT2"), Format::bc2},
                                          {four_cc("DXT3"), Format::bc2},
                                          {four_cc("DXT4"), Format::bc3},
                                          {four_cc("DXT5"), Format::bc3},
                                          {four_cc("ATI1"), Format::bc4},
                                          {four_cc("BC4U"), Format::bc4},
                                          {four_cc("ATI2"), Format::bc5},
                                          {four_cc("BC5U"), Format::bc5},
                                          {111, Format::r16f},
                                          {112, Format::rg16f},
                                          {113, Format::rgba16f},
                                          {114, Format::r32f},
                                          {115, Format::rg32f},
                                          {116, Format::rgba32f}};

constexpr Masks kRgba16{64, {0xFFFF, 0xFFFFull << 16, 0xFFFFull << 32, 0xFFFFull << 48}};

Layout layout_of_masks(const Masks& masks) {
  for (const FormatInfo& format : all_formats()) {
    const auto fields = channel_fields(format.format);
    bool same = !format.depth && !format.floating && !format.compressed && format.bytes * 8u == masks.bits;
    for (int c = 0; c < 4; ++c) same = same && masks.rgba[c] == fields[c].one() << fields[c].shift;
    if (same) return {format.format};
  }
  int widest = 0;
  for (const std::uint64_t mask : masks.rgba) {
    const bool fits = masks.bits == 64 || mask >> masks.bits == 0;
    const bool contiguous = mask == 0 || std::has_single_bit((mask >> std::countr_zero(mask)) + 1);
    if (!fits || !contiguous || std::popcount(mask) > 16)
      fail("the DDS header's channel masks are not valid");
    widest = std::max(widest, std::popcount(mask));
  }
  if (widest == 0) fail("the DDS header names no format");
  const bool ten_bits = widest == 10 && std::popcount(masks.rgba[3]) <= 2;
  return {widest <= 8 ? Format::rgba8 : ten_bits ? Format::rgb10a2 : Format::rgba32f, masks};
}

[[noreturn]] void refuse_format(std::string_view name) { fail("the DDS format ", name, " is not supported"); }

Layout dxgi_layout(std::uint32_t code) {
  for (const NamedFormat& known : kDxgiFormats) {
    if (known.code == code) return {known.format};
  }
  switch (code) {
    case 11: return layout_of_masks(kRgba16);                     // R16G16B16A16_UNORM
    case 35: return layout_of_masks({32, {0xFFFF, 0xFFFF0000}});  // R16G16_UNORM
    case 49: return layout_of_masks({16, {0xFF, 0xFF00}});        // R8G8_UNORM
    case 56: return layout_of_masks({16, {0xFFFF}});              // R16_UNORM
    case 61: return layout_of_masks({8, {0xFF}});                 // R8_UNORM
    case 6: refuse_format("R32G32B32_FLOAT");
    case 26: refuse_format("R11G11B10_FLOAT");
    case 31: refuse_format("R8G8B8A8_SNORM");
    case 67: refuse_format("R9G9B9E5_SHAREDEXP");
    case 81: refuse_format("BC4_SNORM");
    case 84: refuse_format("BC5_SNORM");
    default: break;
  }
  if (code >= 94 && code <= 99) refuse_format(code <= 96 ? "BC6H" : "BC7");
  refuse_format(concat("DXGI_FORMAT ", code));
}

Layout coded_layout(std::uint32_t code) {
  for (const NamedFormat& known : kLegacyFormats) {
    if (known.code == code) return {known.format, {}, code == four_cc("DXT2") || code == four_cc("DXT4")};
  }
  if (code == 36) return layout_of_masks(kRgba16);  // D3DFMT_A16B16G16R16
  if (code < 256) refuse_format(concat("D3DFORMAT ", code));
  std::string name(reinterpret_cast<const char*>(&code), 4);
  std::replace_if(
      name.begin(), name.end(), [](char c) { return c < ' ' || c > '~'; }, '?');
  refuse_format(name);
}

Layout legacy_layout(const Header& header) {
  if (header.format_flags & kHasCode) return coded_layout(header.code);
  if (header.format_flags & kPalette) refuse_format("P8 (with a palette)");
  if (header.format_flags & kYuv) refuse_format("YUV");
  if (header.format_flags & kSigned) refuse_format("V8U8 (or another signed one)");

  Masks masks{header.bits, {header.masks[0], header.masks[1], header.masks[2], header.masks[3]}};
  if (!(header.format_flags & kHasAlpha)) masks.rgba[3] = 0;
  // Some writers flag luminance as RGB, and some say that A8L8 has eight bits.
  if ((header.format_flags & kLuminance) || (masks.rgba[1] == 0 && masks.rgba[2] == 0)) {
    masks.rgba[1] = masks.rgba[2] = masks.rgba[0];
  }
  if (masks.bits == 8 && masks.rgba[3] == 0xFF00) masks.bits = 16;
  if (masks.bits == 0 || masks.bits > 32 || masks.bits % 8 != 0)
    refuse_format(concat("of ", masks.bits, " bits"));
  return layout_of_masks(masks);
}

std::size_t stored_bytes(const Layout& layout, int width, int height) {
  if (layout.masks) return std::size_t{layout.masks->bits / 8} * width * height;
  return row_bytes(layout.format, width) * row_count(layout.format, height);
}

void unpack(const Masks& masks, const char* bytes, Image& image) {
  std::vector<Color> row(image.width);
  for (int y = 0; y < image.height; ++y) {
    for (Color& color : row) {
      std::uint64_t pixel = 0;
      std::memcpy(&pixel, bytes, masks.bits / 8);
      bytes += masks.bits / 8;
      const auto channel = [&](std::uint64_t mask, float absent) {
        const int shift = std::countr_zero(mask);
        return mask ? float_from_unorm((pixel & mask) >> shift, mask >> shift) : absent;
      };
      color = {channel(masks.rgba[0], 0), channel(masks.rgba[1], 0), channel(masks.rgba[2], 0),
               channel(masks.rgba[3], 1)};
    }
    encode_row(image.format, row, image.pixel(0, y));
  }
}

Image straightened(Image image) {
  if (info(image.format).compressed)
    image = convert(image.view(), with_srgb(Format::rgba8, info(image.format).srgb));
  std::vector<Color> row(image.width);
  for (int y = 0; y < image.height; ++y) {
    decode_row(image.format, image.pixel(0, y), row);
    divide_by_alpha(row);
    encode_row(image.format, row, image.pixel(0, y));
  }
  return image;
}

Image read_level(const Layout& layout, int width, int height, std::string_view& rest) {
  Image image(width, height, layout.format);
  if (layout.masks) {
    unpack(*layout.masks, rest.data(), image);
  } else {
    std::memcpy(image.bytes.data(), rest.data(), image.bytes.size());
  }
  rest.remove_prefix(stored_bytes(layout, width, height));
  return layout.premultiplied ? straightened(std::move(image)) : std::move(image);
}

template <class Part>
Part take(std::string_view& rest) {
  if (rest.size() < sizeof(Part)) fail("the DDS header is cut short");
  const auto part = load_as<Part>(rest.data());
  rest.remove_prefix(sizeof(Part));
  return part;
}

}  // namespace

bool is_dds(std::string_view bytes) { return bytes.starts_with("DDS "); }

TextureDesc decode_dds(std::string_view bytes) {
  const StandardFloatMode mode;
  const auto header = take<Header>(bytes);
  const bool extended = (header.format_flags & kHasCode) && header.code == four_cc("DX10");
  const Extension extension = extended ? take<Extension>(bytes) : Extension{};
  Layout layout = extended ? dxgi_layout(extension.dxgi_format) : legacy_layout(header);
  layout.premultiplied |= (extension.alpha_mode & 7) == kPremultiplied;
  if (header.reserved[9] == four_cc("NVTT") && (header.format_flags & kNvttSrgb)) {
    layout.format = with_srgb(layout.format, true);
  }

  if (((header.caps2 & kVolume) || extension.dimension == kTexture3d) && header.depth > 1) {
    fail("DDS volume textures are not supported");
  }
  if (extension.array_size > 1) fail("DDS texture arrays are not supported");
  const bool cube = extended ? (extension.misc & kCubeFlag) != 0 : (header.caps2 & kCube) != 0;
  if (cube && !extended && (header.caps2 & kAllFaces) != kAllFaces) fail("the DDS cube map lacks some faces");
  check_image_size(header.width, header.height);
  const int width = static_cast<int>(header.width), height = static_cast<int>(header.height);
  const int faces = cube ? 6 : 1;

  // Writers that list more levels than there can be also store them, as more 1x1 ones.
  const auto face_bytes = [&](int levels) {
    std::size_t sum = 0;
    for (int i = 0; i < levels; ++i) sum += stored_bytes(layout, mip_size(width, i), mip_size(height, i));
    return sum;
  };
  const int listed = static_cast<int>(std::clamp(header.mip_count, 1u, 30u));
  int levels = std::min(listed, full_mip_count(width, height));
  if (!(header.flags & kHasMipCount) && bytes.size() == faces * face_bytes(1)) levels = 1;
  check_texture_size(layout.format, width, height, levels, faces);
  if (bytes.size() < faces * face_bytes(levels)) {
    fail("the DDS file is cut short: it holds ", bytes.size(), " bytes of pixels, and needs ",
         faces * face_bytes(levels));
  }
  const std::size_t stride = face_bytes(bytes.size() >= faces * face_bytes(listed) ? listed : levels);

  TextureDesc desc;
  for (int face = 0; face < faces; ++face) {
    std::string_view rest = bytes.substr(face * stride);
    std::vector<Image>& chain = desc.faces.emplace_back();
    for (int i = 0; i < levels; ++i)
      chain.push_back(read_level(layout, mip_size(width, i), mip_size(height, i), rest));
  }
  return desc;
}

std::string encode_dds(ImageView image) {
  const Format format = info(image.format).depth     ? Format::r32f
                        : image.format == Format::l8 ? Format::rgba8
                                                     : image.format;
  const Header header{.flags = kBasicFields,
                      .height = static_cast<std::uint32_t>(image.height),
                      .width = static_cast<std::uint32_t>(image.width),
                      .mip_count = 1,
                      .format_flags = kHasCode,
                      .code = four_cc("DX10"),
                      .caps = kTexture};
  const auto* named = std::find_if(std::begin(kDxgiFormats), std::end(kDxgiFormats),
                                   [&](const NamedFormat& known) { return known.format == format; });
  constexpr std::size_t kStart = sizeof(Header) + sizeof(Extension);
  std::string bytes(kStart + stored_bytes({format}, image.width, image.height), '\0');
  store_as(bytes.data(), header);
  store_as(bytes.data() + sizeof(Header), Extension{.dxgi_format = named->code});
  convert(image, {image.width, image.height, format, reinterpret_cast<std::uint8_t*>(bytes.data() + kStart),
                  static_cast<std::ptrdiff_t>(row_bytes(format, image.width))});
  return bytes;
}

}  // namespace topleft
