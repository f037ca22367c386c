// A scene's textures: files, patterns, inline texels, mips and cube faces.
#include <algorithm>
#include <cstring>

#include "scenes/format/resources.h"
#include "scenes/generate/patterns.h"

namespace topleft::format {
namespace {

enum Source : std::size_t {
  kFile = kBinary + 1,
  kTexels,
  kColor,
  kChecker,
  kGradient,
  kNoise,
  kLevels,
  kFaces
};
constexpr const char* kSources[] = {kRawDataKeys[0], kRawDataKeys[1], kRawDataKeys[2], "file",
                                    "texels",        "color",         "checker",       "gradient",
                                    "noise",         "levels",        "faces"};
constexpr Extent kPatternSize{64, 64};

using ColorAt = std::function<Color(int x, int y)>;

Extent halved(Extent size) { return {mip_size(size.width, 1), mip_size(size.height, 1)}; }
std::uint64_t area(Extent size) { return std::uint64_t{1} * size.width * size.height; }

class TextureReader {
 public:
  TextureReader(std::optional<Format> format, const Loading& loading) : format_(format), loading_(loading) {}

  // Finishes the object.
  TextureDesc read_source(Object& object, std::optional<Extent> size) {
    const Alternative source = one_of(object, kSources);
    reader_.read(object["size"], size);
    object.finish();
    const Extent pattern = size.value_or(kPatternSize);
    const Value value = source.value;
    switch (source.index) {
      case kWords:
      case kBytes:
      case kBinary:
        if (!size) object.require({}, "size");
        return single(raw_image(source, *size));
      case kFile:
        if (object["size"]) object["size"].fail("a file has its own size; \"resize\" changes it");
        return file(value);
      case kTexels: return single(texels(value));
      case kColor:
        return single(paint(value, pattern, [color = reader_.get<Color>(value)](int, int) { return color; }));
      case kChecker: return single(paint(value, pattern, checker(value)));
      case kGradient: return single(paint(value, pattern, gradient(value, pattern)));
      case kNoise: return single(paint(value, pattern, noise(value, pattern)));
      case kLevels: return levels(value, size);
      case kFaces: return faces(value, size);
      default: object.value().fail("a texture needs a source, such as \"file\", \"texels\" or \"checker\"");
    }
  }

  TextureDesc file(Value name) {
    const std::string bytes = loading_.contents(name);
    TextureDesc desc;
    try {
      desc = decode_texture(bytes);
    } catch (const Error& error) {
      name.fail(to_utf8(loading_.files.back()) + ": " + error.what());
    }
    for (const std::vector<Image>& face : desc.faces) loading_.budget.spend(name, face.front().bytes.size());
    return desc;
  }

 private:
  static TextureDesc single(Image image) {
    TextureDesc desc;
    desc.faces.emplace_back().push_back(std::move(image));
    return desc;
  }

  // One face of a cube, or one level of a face.
  std::vector<Image> read_part(Value value, std::optional<Extent> size) {
    TextureDesc desc;
    if (value.is(Kind::string)) {
      desc = file(value);
    } else {
      Object object(value);
      desc = read_source(object, size);
    }
    if (desc.faces.size() != 1) value.fail("a cube map cannot be part of another texture");
    return std::move(desc.faces.front());
  }

  TextureDesc levels(Value list, std::optional<Extent> size) {
    if (list.items().empty() || list.items().size() > limits::kMipLevels) {
      list.expected(concat("from 1 to ", limits::kMipLevels, " levels"));
    }
    TextureDesc desc{.faces = {{}}, .mips = static_cast<int>(list.items().size())};
    for (const Value level : list.items()) {
      const Image& image = desc.faces[0].emplace_back(std::move(read_part(level, size).front()));
      size = halved({image.width, image.height});
    }
    return desc;
  }

  TextureDesc faces(Value list, std::optional<Extent> size) {
    if (list.items().size() != 6) list.expected("six faces, in the order +X, -X, +Y, -Y, +Z, -Z");
    TextureDesc desc;
    for (const Value face : list.items()) desc.faces.push_back(read_part(face, size));
    return desc;
  }

  Image raw_image(Alternative source, Extent size) {
    const Format format = format_.value_or(Format::rgba8);
    const std::string bytes = read_raw_data(source, loading_);

    const std::size_t wanted = row_bytes(format, size.width) * row_count(format, size.height);
    if (bytes.size() != wanted) {
      source.value.fail(concat(size.width, 'x', size.height, " texels of ", name_of(format), " take ", wanted,
                               " bytes, not ", bytes.size()));
    }
    Image image(size.width, size.height, format);
    std::memcpy(image.bytes.data(), bytes.data(), wanted);
    return image;
  }

  // In the wanted format, so that each value is rounded once. Values are stored as written, sRGB or not.
  Image paint(Value blamed, Extent size, const ColorAt& color_at) {
    Format format = format_ ? with_srgb(*format_, false) : Format::rgba8;
    if (info(format).compressed)
      blamed.fail("topleft does not compress texels; give raw blocks or a DDS file");
    Image image(size.width, size.height, format);
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x) encode_pixel(format, color_at(x, y), image.pixel(x, y));
    }
    return image;
  }

  std::vector<Color> colors(Value list, std::vector<Color> result) {
    if (!list) return result;
    if (list.items().empty()) list.expected("at least one colour");
    result.clear();
    for (const Value item : list.items()) result.push_back(reader_.get<Color>(item));
    return result;
  }

  Image texels(Value rows) {
    std::vector<std::vector<Color>> values;
    for (const Value row : rows.items()) {
      const std::size_t width = values.emplace_back(colors(row, {})).size();
      if (width != values.front().size())
        row.expected(concat(values.front().size(), " colours, as in the first row"));
    }
    if (values.empty()) rows.expected("at least one row");
    const Extent size{static_cast<int>(values.front().size()), static_cast<int>(values.size())};
    return rows.blame([&] { return paint(rows, size, [&](int x, int y) { return values[y][x]; }); });
  }

  ColorAt checker(Value value) {
    Object object(value);
    const int cell = read_count(object["cell"], 8, limits::kImageSide);
    const std::vector<Color> palette = colors(object["colors"], {kWhite, kBlack});
    object.finish();
    return [=](int x, int y) { return palette[(x / cell + y / cell) % palette.size()]; };
  }

  ColorAt gradient(Value value, Extent size) {
    Object object(value);
    const std::vector<Color> palette = colors(object["colors"], {kBlack, kWhite});
    const bool vertical = reader_.get(object["vertical"], false);
    object.finish();
    const auto last = static_cast<float>(std::max((vertical ? size.height : size.width) - 1, 1));
    return [=](int x, int y) { return gradient_at(palette, static_cast<float>(vertical ? y : x) / last); };
  }

  ColorAt noise(Value value, Extent size) {
    Object object(value);
    const Noise noise{.seed = reader_.get<std::uint32_t>(object["seed"]),
                      .cell = read_count(object["cell"], 1, limits::kImageSide),
                      .octaves = read_count(object["octaves"], 1, limits::kMipLevels)};
    const bool alpha = reader_.get(object["alpha"], false);
    const std::vector<Color> palette = colors(object["colors"], {});
    object.finish();
    return [=](int x, int y) {
      const auto channel = [&](int index) { return noise_at(noise, index, x, y, size.width, size.height); };
      Color color =
          palette.empty() ? Color{channel(0), channel(1), channel(2)} : gradient_at(palette, channel(0));
      if (alpha) color.a = channel(3);
      return color;
    };
  }

  Reader reader_;
  std::optional<Format> format_;
  const Loading& loading_;
};

TextureOptions read_options(Object& object) {
  TextureOptions options;
  Reader reader;
  reader.read(object["format"], options.format);
  reader.read(object["srgb"], options.srgb);
  reader.read(object["color_key"], options.color_key);
  reader.read(object["resize"], options.resize);
  reader.read(object["pad"], options.pad);
  if (const Value mips = object["mips"]; mips.is(Kind::boolean)) {
    options.mips = mips.boolean() ? 0 : 1;
  } else if (mips) {
    options.mips = static_cast<int>(read_integer(mips, 0, limits::kMipLevels));
  }
  return options;
}

// Of a source and its parts, without those of files.
std::uint64_t texels_asked_for(Value value, Extent size) {
  if (!value.is(Kind::object)) return 0;
  Object object(value);
  Reader().read(object["size"], size);
  const Alternative source = one_of(object, kSources);
  if (source.index != kLevels && source.index != kFaces) return source.index == kFile ? 0 : area(size);
  std::uint64_t texels = 0;
  for (const Value part : source.value.items()) {
    texels += texels_asked_for(part, size);
    if (source.index == kLevels) size = halved(size);
  }
  return texels;
}

}  // namespace

void plan_texture(Value value, Budget& budget) {
  if (!value.is(Kind::object)) return;
  Object object(value);
  const TextureOptions options = read_options(object);
  const Format format = options.format.value_or(Format::rgba8);
  const int faces = object["faces"] ? 6 : 1;
  std::uint64_t texels = texels_asked_for(value, kPatternSize);
  auto size = Reader().get<std::optional<Extent>>(object["size"]);
  for (const std::optional<Extent>& new_size : {options.resize, options.pad}) {
    if (!new_size) continue;
    size = new_size;
    texels += faces * area(*new_size);
  }
  if (size) {
    const int full = faces > 1 || object["levels"] ? 1 : full_mip_count(size->width, size->height);
    const int levels = options.mips == 0 ? full : std::min(options.mips, full);
    value.blame([&] { check_texture_size(format, size->width, size->height, levels, faces); });
  }
  budget.spend(value, texels * (info(format).compressed ? 4 : std::max(info(format).bytes, 4)));
}

std::shared_ptr<const Texture> read_texture(Value value, const Loading& loading) {
  TextureOptions options;
  TextureDesc desc;
  if (value.is(Kind::string)) {
    desc = TextureReader({}, loading).file(value);
  } else {
    Object object(value);
    options = read_options(object);
    desc = TextureReader(options.format, loading).read_source(object, {});
  }
  return value.blame([&] { return prepare_texture(std::move(desc), options); });
}

}  // namespace topleft::format
