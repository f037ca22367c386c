#include "rasterizer/frame/texture.h"

#include <algorithm>
#include <utility>

#include "rasterizer/frame/error.h"
#include "rasterizer/frame/resample.h"

namespace topleft {
namespace {

void check_level(const Image& image, const Image& top, std::size_t face, int level) {
  const int width = mip_size(top.width, level), height = mip_size(top.height, level);
  if (image.width != width || image.height != height || image.format != top.format) {
    fail("level ", level, " of face ", face, " is ", image.width, "x", image.height, " ",
         info(image.format).name, ", but must be ", width, "x", height, " ", info(top.format).name);
  }
  const std::size_t bytes = row_bytes(image.format, width) * row_count(image.format, height);
  if (image.bytes.size() != bytes) {
    fail("level ", level, " of face ", face, " holds ", image.bytes.size(), " bytes, but needs ", bytes);
  }
}

void check(const TextureDesc& desc) {
  const std::size_t faces = desc.faces.size();
  if (faces != 1 && faces != 6) fail("a texture has one face or six, not ", faces);
  if (desc.faces[0].empty()) fail("a texture needs at least one level");
  if (desc.mips < 0) fail("a texture cannot have ", desc.mips, " mips");
  const Image& top = desc.faces[0][0];
  check_image_size(top.width, top.height);
  if (faces == 6 && top.width != top.height)
    fail("a cube's faces must be square, not ", top.width, "x", top.height);
  const std::size_t levels = desc.faces[0].size();
  if (std::cmp_greater(levels, full_mip_count(top.width, top.height))) {
    fail("a ", top.width, "x", top.height, " texture cannot have ", levels, " levels");
  }
  for (std::size_t face = 0; face < faces; ++face) {
    if (desc.faces[face].size() != levels) fail("the faces of a cube must have the same number of levels");
    for (std::size_t i = 0; i < levels; ++i) check_level(desc.faces[face][i], top, face, static_cast<int>(i));
  }
}

}  // namespace

Texture::Texture(TextureDesc desc) {
  check(desc);
  const int top_width = desc.faces[0][0].width, top_height = desc.faces[0][0].height;
  const int given = static_cast<int>(desc.faces[0].size());
  const int most = given > 1 ? given : full_mip_count(top_width, top_height);
  const int level_count = desc.mips > 0 ? std::min(desc.mips, most) : most;
  generated_mips_ = given < level_count;

  Format kept = desc.faces[0][0].format;
  if (info(kept).compressed && (generated_mips_ || top_width % 4 != 0 || top_height % 4 != 0)) {
    kept = with_srgb(Format::rgba8, info(kept).srgb);
  }
  texels_.reshape(kept, top_width, top_height, level_count, static_cast<int>(desc.faces.size()));
  if (kept != Format::rgba8) images_.assign(faces(), std::vector<Image>(level_count));

  for (int i = 0; i < level_count; ++i) {
    const Rect all{0, 0, texels_.level_width(i), texels_.level_height(i)};
    for (int face = 0; face < faces(); ++face) {
      if (i >= given) {
        if (!images_.empty()) images_[face][i] = Image(all.right, all.bottom, kept);
        resample(level(face, i - 1), store(face, i), all);
      } else if (Image image = std::move(desc.faces[face][i]); images_.empty()) {
        convert(image.view(), store(face, i));
      } else {
        images_[face][i] = image.format == kept ? std::move(image) : convert(image.view(), kept);
      }
      publish(face, i, all);
    }
    texels_.fill_rims(i);
  }
}

ImageView Texture::level(int face, int level) const {
  return images_.empty() ? texels_.bytes(face, level).as_const() : images_[face][level].view();
}

MutableImageView Texture::store(int face, int level) {
  return images_.empty() ? texels_.bytes(face, level) : images_[face][level].mutable_view();
}

// Hands part of a stored level to the sampler.
void Texture::publish(int face, int level, Rect rect) {
  if (!images_.empty())
    texels_.write(face, level, rect.left, rect.top, crop(store(face, level), rect).as_const());
}

bool Texture::touches_edge(int level, Rect rect) const {
  return rect.left == 0 || rect.top == 0 || rect.right == texels_.level_width(level) ||
         rect.bottom == texels_.level_height(level);
}

Color Texture::texel(int face, int level, int x, int y) const { return texels_.read(face, level, x, y); }

void Texture::update(int x, int y, ImageView pixels, int face) {
  if (face < 0 || face >= faces()) fail("the texture has no face ", face);
  if (x < 0 || y < 0 || pixels.width < 0 || pixels.height < 0 || pixels.width > width() - x ||
      pixels.height > height() - y) {
    fail("a ", pixels.width, "x", pixels.height, " update at (", x, ", ", y, ") does not fit a ", width(),
         "x", height(), " texture");
  }
  if (info(format()).compressed && (x | y | pixels.width | pixels.height) % 4 != 0) {
    fail("an update of a ", info(format()).name, " texture must cover whole 4x4 blocks");
  }
  Rect rect{x, y, x + pixels.width, y + pixels.height};
  if (rect.empty()) return;
  convert(pixels, crop(store(face, 0), rect));
  changes_.record(rect);

  for (int i = 0; i < (generated_mips_ ? levels() : 1); ++i) {
    if (i > 0) {
      rect = shrunk_rect(level(face, i - 1), level(face, i), rect);
      resample(level(face, i - 1), store(face, i), rect);
    }
    publish(face, i, rect);
    if (touches_edge(i, rect)) texels_.fill_rims(i);
  }
}

std::uint64_t Texture::revision() const { return changes_.revision(); }

std::vector<Rect> Texture::changed_since(std::uint64_t revision) const {
  return changes_.changed_since(revision);
}

std::shared_ptr<Texture> make_texture(Image image, int mips) {
  TextureDesc desc{.mips = mips};
  desc.faces.emplace_back().push_back(std::move(image));
  return std::make_shared<Texture>(std::move(desc));
}

}  // namespace topleft
