// The output merger: blending, the target's format and the write mask.
#include "rasterizer/pixel/blend.h"
#include "rasterizer/pixel/quads.h"
#include "rasterizer/pixel/shade.h"
#include "rasterizer/pixel/target_format.h"

HWY_BEFORE_NAMESPACE();
namespace topleft::HWY_NAMESPACE {
namespace {

// An rgba8 target, which is blended in 16-bit lanes.
class ByteTarget {
 public:
  using Value = FixedRgba;

  ByteTarget(const Attachment& /*attachment*/, unsigned write_mask)
      : channels_(channel_bits(Format::rgba8, write_mask, 0)) {}

  static HWY_INLINE Value in_range(const Value& c) { return c; }
  static HWY_INLINE Value read(const Plane* planes, const Batch& batch, int first) {
    return from_bytes(read_plane(*planes, batch, first));
  }
  static HWY_INLINE I pack(const Value& c) { return to_bytes(c); }
  HWY_INLINE void write(Plane* planes, const Batch& batch, int first, I word, MaskI lanes) const {
    write_plane(*planes, batch, first, word, hn::IfThenElseZero(lanes, splat(channels_)));
  }
  static constexpr int words() { return 1; }

 private:
  std::int32_t channels_;
};

// Any other target, which is blended in floats.
class FloatTarget {
 public:
  using Value = Rgba;

  HWY_INLINE FloatTarget(const Attachment& attachment, unsigned write_mask)
      : FloatTarget(attachment.format, !info(attachment.format).floating, attachment.surface->words(),
                    write_mask) {}
  HWY_INLINE FloatTarget(Format format, bool bounded, int words, unsigned write_mask)
      : format_(format), bounded_(bounded), words_(words) {
    for (int w = 0; w < words_; ++w) channels_[w] = channel_bits(format_, write_mask, w);
  }

  HWY_INLINE Value in_range(const Value& c) const { return bounded_ ? saturate(c) : c; }
  HWY_INLINE Value read(const Plane* planes, const Batch& batch, int first) const {
    Words words{{splat(0), splat(0), splat(0), splat(0)}};
    for (int w = 0; w < words_; ++w) words.word[w] = read_plane(planes[w], batch, first);
    return decode(format_, words);
  }
  HWY_INLINE Words pack(const Value& c) const { return encode(format_, c); }
  HWY_INLINE void write(Plane* planes, const Batch& batch, int first, const Words& words, MaskI lanes) const {
    for (int w = 0; w < words_; ++w)
      write_plane(planes[w], batch, first, words.word[w], hn::IfThenElseZero(lanes, splat(channels_[w])));
  }
  int words() const { return words_; }

 private:
  Format format_;
  bool bounded_;
  int words_;
  std::int32_t channels_[4] = {};
};

// The two that are most often blended into. With the format known, their loops have no branches.
struct SrgbTarget : FloatTarget {
  HWY_INLINE SrgbTarget(const Attachment& /*attachment*/, unsigned write_mask)
      : FloatTarget(Format::rgba8_srgb, true, 1, write_mask) {}
};
struct HalfTarget : FloatTarget {
  HWY_INLINE HalfTarget(const Attachment& /*attachment*/, unsigned write_mask)
      : FloatTarget(Format::rgba16f, false, 2, write_mask) {}
};

template <class Kind>
HWY_NOINLINE HWY_FLATTEN void replace(Tile& tile, int target, const ColorRows colors) {
  const Batch& batch = tile.batch;
  const Kind format(tile.pass->colors[target], batch.draw().draw->write_mask);
  Plane* const planes = tile.color[target];
  const int samples = tile.pass->samples;
  for (int first = 0, quads = batch.quads; first < quads; first += kQuads) {
    const auto packed = format.pack(load_color<typename Kind::Value>(colors, 4 * first));
    for (int s = 0; s < samples; ++s)
      format.write(planes + s * format.words(), batch, first, packed, covered(batch, first, s));
  }
}

// kAlphaBlended: the state is kAlphaBlend, which the compiler can then fold into the loop.
template <class Kind, bool kAlphaBlended>
HWY_NOINLINE HWY_FLATTEN void blend_into(Tile& tile, int target, const ColorRows colors) {
  using Value = typename Kind::Value;
  const Batch& batch = tile.batch;
  const Draw& draw = *batch.draw().draw;
  const BlendState state = kAlphaBlended ? kAlphaBlend : *draw.blend;
  const Kind format(tile.pass->colors[target], draw.write_mask);
  const Value blend_constant = format.in_range(convert<Value>(splat(state.constant)));

  for (int s = 0; s < tile.pass->samples; ++s) {
    Plane* const planes = tile.color[target] + s * format.words();
    for (int first = 0, quads = batch.quads; first < quads; first += kQuads) {
      const Value source = format.in_range(load_color<Value>(colors, 4 * first));
      const MaskI lanes = covered(batch, first, s);
      const auto blend_lanes = [&](MaskI these) HWY_ATTR {
        const Value blended =
            blend(state, BlendInputs<Value>{source, format.read(planes, batch, first), blend_constant});
        format.write(planes, batch, first, format.pack(blended), these);
      };
      const bool in_turn = quads_overlap(batch, first);
      if (kAlphaBlended && !in_turn) {
        blend_lanes(lanes);
        continue;
      }
      for (int q = 0; q < (in_turn ? kQuads : 1); ++q)
        blend_lanes(in_turn ? hn::And(lanes, quad_lanes(q)) : lanes);
    }
  }
}

template <class Kind>
void merge_into(Tile& tile, int target, const ColorRows& colors) {
  const std::optional<BlendState>& state = tile.batch.draw().draw->blend;
  if (!state) return replace<Kind>(tile, target, colors);
  if (state->color == kAlphaBlend.color && state->alpha.value_or(state->color) == state->color)
    return blend_into<Kind, true>(tile, target, colors);
  blend_into<Kind, false>(tile, target, colors);
}

}  // namespace

void merge(Tile& tile, int target, const Shaded& shaded) {
  const ColorRows colors = shaded.color[target];
  if (shaded.fixed_point) return merge_into<ByteTarget>(tile, target, colors);
  const Format format = tile.pass->colors[target].format;
  if (format == Format::rgba8) {
    Row rb, ga;
    const ColorRows fixed{{rb.lane, ga.lane}};
    for (int i = 0, lanes = tile.batch.lanes(); i < lanes; i += kLanes)
      store_color(to_fixed(load_color<Rgba>(colors, i)), fixed, i);
    return merge_into<ByteTarget>(tile, target, fixed);
  }
  if (format == Format::rgba8_srgb) return merge_into<SrgbTarget>(tile, target, colors);
  if (format == Format::rgba16f) return merge_into<HalfTarget>(tile, target, colors);
  merge_into<FloatTarget>(tile, target, colors);
}

}  // namespace topleft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
