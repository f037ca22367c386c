// A 2D or cube texture with its mips: checked and prepared once, then shared by any number of frames.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "rasterizer/frame/change_log.h"
#include "rasterizer/frame/image.h"
#include "rasterizer/frame/texels.h"

namespace topleft {

struct TextureDesc {
  // One face, or six in the order +X, -X, +Y, -Y, +Z, -Z. Each lists its levels, largest first.
  std::vector<std::vector<Image>> faces;
  // The number of levels; 0 for all. Where the faces bring only their top level, the rest are generated.
  int mips = 0;
};

class Texture {
 public:
  // Throws Error if the description is not valid. Blocks that a GPU could not be given become rgba8 or
  // rgba8_srgb: those with a side that is no multiple of four, and those whose mips are to be generated.
  explicit Texture(TextureDesc desc);

  Format format() const { return texels_.format; }
  int width() const { return texels_.width; }
  int height() const { return texels_.height; }
  int levels() const { return texels_.levels; }
  int faces() const { return texels_.faces; }
  bool is_cube() const { return faces() == 6; }

  // A level in format(): what a GPU is given.
  ImageView level(int face, int level) const;
  // What the sampler reads at a texel, with x and y from -1 to the level's size (see Texels).
  Color texel(int face, int level, int x, int y) const;
  const Texels& texels() const { return texels_; }

  // Replaces part of a face's top level, and what generated mips derive from it. Not while a frame that uses
  // the texture is being drawn.
  void update(int x, int y, ImageView pixels, int face = 0);
  // Counts the updates, so that a back end can tell that its copy is old.
  std::uint64_t revision() const;
  // Covers the top-level texels that have changed since a revision.
  std::vector<Rect> changed_since(std::uint64_t revision) const;

 private:
  MutableImageView store(int face, int level);
  void publish(int face, int level, Rect rect);
  bool touches_edge(int level, Rect rect) const;

  Texels texels_;
  // By face and level. Empty for rgba8, whose levels are the texels themselves.
  std::vector<std::vector<Image>> images_;
  bool generated_mips_ = false;
  ChangeLog changes_;
};

std::shared_ptr<Texture> make_texture(Image image, int mips = 0);

}  // namespace topleft
