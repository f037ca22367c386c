// The inner raster loop: which samples of which blocks a primitive covers, and which of them pass the early
// depth and stencil tests.
#include <hwy/cache_control.h>

#include "rasterizer/geometry/triangles.h"
#include "rasterizer/inspect/hooks.h"
#include "rasterizer/pixel/depth_stencil.h"
#include "rasterizer/pixel/tile.h"

HWY_BEFORE_NAMESPACE();
namespace topleft::HWY_NAMESPACE {
namespace {

// A block is this many vectors.
constexpr int kParts = kBlockPixels / kLanes;
constexpr unsigned kWholeBlock = 0xFFFF;

template <class Function>
constexpr std::array<std::int32_t, 16> tabulate(Function function) {
  std::array<std::int32_t, 16> table{};
  for (int i = 0; i < 16; ++i) table[i] = function(i);
  return table;
}

// For a set of a block's four columns or rows, the pixels in them.
constexpr int pixels_in(int set, int (*coordinate)(int)) {
  int pixels = 0;
  for (int i = 0; i < kBlockPixels; ++i) pixels |= (set >> coordinate(i) & 1) << i;
  return pixels;
}
constexpr auto kPixelsInColumns = tabulate([](int set) { return pixels_in(set, x_in_block); });
constexpr auto kPixelsInRows = tabulate([](int set) { return pixels_in(set, y_in_block); });
alignas(64) constexpr auto kBlockX = tabulate(x_in_block);
alignas(64) constexpr auto kBlockY = tabulate(y_in_block);

constexpr std::uint64_t bits_from_to(int first, int last) {
  return (~std::uint64_t{0} << first) & (~std::uint64_t{0} >> (63 - last));
}

// One integer for each of the three edges, in each lane.
struct Edges {
  I e0, e1, e2;

  static HWY_INLINE Edges of(const std::int32_t (&values)[3][kLanes], int lane) {
    return {splat(values[0][lane]), splat(values[1][lane]), splat(values[2][lane])};
  }
  HWY_INLINE Edges operator+(const Edges& b) const { return {e0 + b.e0, e1 + b.e1, e2 + b.e2}; }
  HWY_INLINE Edges operator*(I factor) const { return {e0 * factor, e1 * factor, e2 * factor}; }
  HWY_INLINE Edges twice() const { return *this + *this; }
  HWY_INLINE MaskI inside() const { return (e0 | e1 | e2) > splat(-1); }
};

// A primitive's edges and depth plane, the same in every lane.
struct Shape {
  Edges value, per_x, per_y;
  F dx, dy, z, z_per_x, z_per_y;  // see Setups
};

// Covers primitives of one draw. kPlain: one sample, no stencil, and whole blocks to draw to, as nearly
// always.
template <bool kPlain>
class Coverage {
 public:
  HWY_INLINE Coverage(Tile& tile, const PreparedDraw& draw)
      : tile_(tile),
        draw_(draw),
        depth_test_(draw, tile.pass->depth.format),
        depth_(tile.depth),
        samples_(kPlain ? 1 : tile.pass->samples),
        first_setup_(tile.setups.count),
        opaque_(draw.opaque ? Fragment::kOpaque : 0),
        tests_depth_(draw.depth_test && draw.test_time != TestTime::late),
        writes_depth_(draw.depth_write && draw.test_time == TestTime::early),
        tests_stencil_(!kPlain && draw.stencil && draw.test_time == TestTime::early) {}

  // Appends fragments from number `count` on, and returns the new count.
  HWY_INLINE int cover(int lane, int count) {
    const Incoming& in = tile_.incoming;
    int left = in.left[lane];
    const int top = in.top[lane], right = in.right[lane], bottom = in.bottom[lane];
    if constexpr (!kPlain) {
      columns_ = bits_from_to(left, right);
      rows_ = bits_from_to(top, bottom);
      step_to_samples(lane);
    }
    const Shape shape = take(lane);

    left &= -kBlockSide;
    int y = top & -kBlockSide;
    // Finding each row's ends first only pays in a wide box.
    if (right - left < 3 * kBlockSide) {
      do {
        count = cover_row(shape, left, right, y, count);
      } while ((y += kBlockSide) <= bottom);
      return count;
    }
    const Edges best_corners = shape.value + furthest_inside(shape);
    const auto in_box = static_cast<unsigned>(bits_from_to(left / kBlockSide, right / kBlockSide));
    for (; y <= bottom; y += kBlockSide) {
      const unsigned blocks = in_box & reached_blocks(best_corners + shape.per_y * splat(y), shape.per_x);
      if (blocks == 0) continue;
      count = cover_row(shape, std::countr_zero(blocks) * kBlockSide,
                        (31 - std::countl_zero(blocks)) * kBlockSide, y, count);
    }
    return count;
  }

  // The same for one block alone.
  HWY_INLINE int cover_block(int lane, int x, int y, int count) {
    return cover_row(take(lane), x, x, y, count);
  }

 private:
  HWY_INLINE Shape take(int lane) {
    const Incoming& in = tile_.incoming;
    setup_ = first_setup_ + lane;
    const float* const origin = tile_.setups.origin[setup_];
    const float* const slopes = tile_.setups.zq_slopes[setup_];
    return {Edges::of(in.value, lane), Edges::of(in.per_x, lane), Edges::of(in.per_y, lane),
            splat(origin[0]),          splat(origin[1]),          splat(origin[2]),
            splat(slopes[0]),          splat(slopes[1])};
  }

  // From a block's first pixel to the most that an edge can reach at any of its samples.
  static HWY_INLINE Edges furthest_inside(const Shape& shape) {
    const auto reach = [](I per_x, I per_y) HWY_ATTR {
      const I at_corner = (hn::Max(per_x, splat(0)) + hn::Max(per_y, splat(0))) * splat(kBlockSide - 1);
      return kPlain ? at_corner : at_corner + hn::ShiftRight<1>(hn::Abs(per_x) + hn::Abs(per_y)) + splat(1);
    };
    return {reach(shape.per_x.e0, shape.per_y.e0), reach(shape.per_x.e1, shape.per_y.e1),
            reach(shape.per_x.e2, shape.per_y.e2)};
  }

  // Of a row of blocks, a bit for each that no edge has wholly outside.
  static HWY_INLINE unsigned reached_blocks(const Edges& first_block, const Edges& per_x) {
    unsigned reached = 0;
    HWY_UNROLL(4)
    for (int first = 0; first < kBlocksAcross; first += kLanes) {
      reached |= bits_of((first_block + per_x * hn::ShiftLeft<2>(lane_numbers() + splat(first))).inside())
                 << first;
    }
    return reached;
  }

  // The blocks from the one at (x, y) to the one that holds column `right`.
  HWY_INLINE int cover_row(const Shape& shape, int x, int right, int y, int count) const {
    const I pixel_x = load(kBlockX.data()) + splat(x), pixel_y = load(kBlockY.data()) + splat(y);
    Edges edges = shape.value + shape.per_x * pixel_x + shape.per_y * pixel_y;
    F dx = to_float(pixel_x) + shape.dx;
    const F dy = to_float(pixel_y) + shape.dy;
    Place place = place_of(y * kTileSide + x * kBlockSide, x, y);
    for (;;) {
      if (tracing(tile_)) trace_block(tile_, x, y);
      const unsigned allowed =
          kPlain ? kWholeBlock : kPixelsInRows[rows_ >> y & 15] & kPixelsInColumns[columns_ >> x & 15];
      unsigned pixels = 0;
      for (int s = 0; s < (kPlain ? 1 : samples_); ++s) {
        const unsigned passed = test_block(shape, edges, dx, dy, index_of(place), s,
                                           kPlain || (draw_.sample_mask >> s & 1) ? allowed : 0);
        if constexpr (!kPlain) tile_.fragments.sample_pixels[count][s] = static_cast<std::uint16_t>(passed);
        pixels |= passed;
      }
      tile_.fragments.fragment[count] = {place, static_cast<std::uint16_t>(setup_ | opaque_),
                                         static_cast<std::uint16_t>(pixels)};
      count += pixels != 0 ? 1 : 0;

      if ((x += kBlockSide) > right) return count;
      edges = edges + shape.per_x.twice().twice();
      dx += splat(float{kBlockSide});  // exact, so the same as from the position
      place += place_of(kBlockPixels, kBlockSide, 0);
    }
  }

  // Tests one sample of the `allowed` pixels of a block, and returns those that pass. `edges`, `dx` and `dy`
  // are at the centres of its first vector of pixels.
  HWY_INLINE unsigned test_block(const Shape& shape, Edges edges, F dx, F dy, int index, int sample,
                                 unsigned allowed) const {
    if constexpr (!kPlain) {
      const std::int32_t* const step = sample_step_[sample];
      edges = edges + Edges{splat(step[0]), splat(step[1]), splat(step[2])};
      dx += splat(sample_offset_[sample].x);
      dy += splat(sample_offset_[sample].y);
    }
    unsigned passed = 0;
    HWY_UNROLL(4)
    for (int part = 0; part < kParts; ++part) {
      const bool further_right = x_in_block(part * kLanes) != 0,
                 further_down = y_in_block(part * kLanes) != 0;
      Edges at_part = further_right ? edges + shape.per_x.twice() : edges;
      if (further_down) at_part = at_part + shape.per_y.twice();
      MaskI pass = kPlain ? at_part.inside() : hn::And(at_part.inside(), mask_of(allowed >> (part * kLanes)));
      if (tests_depth_ || tests_stencil_) {
        const F z = (shape.z + shape.z_per_y * (further_down ? dy + splat(2.f) : dy)) +
                    shape.z_per_x * (further_right ? dx + splat(2.f) : dx);
        pass = test_depth_and_stencil(pass, z, index + part * kLanes, sample);
      }
      passed |= bits_of(pass) << (part * kLanes);
    }
    return passed;
  }

  HWY_INLINE MaskI test_depth_and_stencil(MaskI covered, F z, int index, int sample) const {
    const I depth = depth_test_.stored_form(z);
    std::int32_t* const stored_depth = depth_[sample].word + index;
    const I old_depth = load(stored_depth);
    MaskI pass = kPlain || tests_depth_ ? hn::And(covered, depth_test_.passes(depth, old_depth)) : covered;
    if (!kPlain && tests_stencil_) {
      std::int32_t* const stored = tile_.stencil[sample].word + index;
      const StencilResult stencil =
          test_stencil(*draw_.draw->stencil, tile_.setups.setup[setup_].back_facing, load(stored), pass);
      store(hn::IfThenElse(covered, stencil.value, load(stored)), stored);
      pass = hn::And(pass, stencil.passed);
    }
    if (writes_depth_) store(hn::IfThenElse(pass, depth, old_depth), stored_depth);
    return pass;
  }

  // How each edge's value changes from a pixel's centre to its samples. A line covers whole pixels.
  HWY_INLINE void step_to_samples(int lane) {
    const Incoming& in = tile_.incoming;
    const int scale = in.derivation[lane] && in.derivation[lane]->is_line ? 0 : kSubpixels / 16;
    for (int s = 0; s < samples_; ++s) {
      const SampleOffset offset = tile_.pass->sample_offsets[s];
      sample_offset_[s] = {offset.x / 16.f, offset.y / 16.f};
      for (int k = 0; k < 3; ++k) {
        sample_step_[s][k] =
            (in.remainder[k][lane] + (in.per_x[k][lane] * offset.x + in.per_y[k][lane] * offset.y) * scale) >>
            kSubpixelShift;
      }
    }
  }

  Tile& tile_;
  const PreparedDraw& draw_;
  DepthTest depth_test_;
  Plane* depth_;
  int samples_, first_setup_, opaque_;
  bool tests_depth_, writes_depth_, tests_stencil_;

  // Of the primitive in hand.
  int setup_ = 0;
  std::uint64_t columns_ = 0, rows_ = 0;  // the tile's that it may touch
  std::int32_t sample_step_[kPlain ? 1 : limits::kSamples][3];
  Vec2 sample_offset_[kPlain ? 1 : limits::kSamples];
};

template <bool kPlain>
HWY_NOINLINE HWY_FLATTEN int cover_lanes(Tile& tile, const PreparedDraw& draw, unsigned lanes) {
  Coverage<kPlain> coverage(tile, draw);
  int count = tile.fragments.count;
  for (; lanes != 0; lanes &= lanes - 1) count = coverage.cover(std::countr_zero(lanes), count);
  return count;
}

// How many more blocks than one each box spans.
HWY_INLINE I further_blocks(const std::int32_t* first, const std::int32_t* last) {
  return hn::ShiftRight<2>(load(last)) - hn::ShiftRight<2>(load(first));
}

HWY_INLINE bool all_tiny(const Incoming& in, unsigned lanes) {
  const I most = hn::Max(further_blocks(in.left, in.right), further_blocks(in.top, in.bottom));
  return (bits_of(most > splat(1)) & lanes) == 0;
}

// For primitives of at most 2x2 blocks. Loops over each one's rows and columns would mispredict about once a
// primitive, so their blocks are listed without a branch, and covered in one loop.
HWY_NOINLINE HWY_FLATTEN int cover_tiny_lanes(Tile& tile, const PreparedDraw& draw, unsigned lanes) {
  // A visit is a block's x and y and a lane, a byte each.
  constexpr int kRight = kBlockSide, kDown = kBlockSide << 8;
  alignas(16) static constexpr std::int32_t kSteps[4][4] = {
      {0}, {0, kRight}, {0, kDown}, {0, kRight, kDown, kRight + kDown}};
  static constexpr int kCounts[4] = {1, 2, 2, 4};

  const Incoming& in = tile.incoming;
  std::int32_t first_visit[kLanes], span[kLanes], visits[4 * kLanes];
  const I corner = (load(in.left) | hn::ShiftLeft<8>(load(in.top))) & splat(~0x0303);
  store(corner | hn::ShiftLeft<16>(lane_numbers()), first_visit);
  store(further_blocks(in.left, in.right) | hn::ShiftLeft<1>(further_blocks(in.top, in.bottom)), span);
  const hn::Full128<std::int32_t> four;
  int total = 0;
  for (; lanes != 0; lanes &= lanes - 1) {
    const int lane = std::countr_zero(lanes);
    hn::StoreU(hn::Set(four, first_visit[lane]) + hn::Load(four, kSteps[span[lane]]), four, visits + total);
    total += kCounts[span[lane]];
  }

  Coverage<true> coverage(tile, draw);
  int count = tile.fragments.count;
  for (const int visit : std::span(visits, total))
    count = coverage.cover_block(visit >> 16, visit & 0xFF, visit >> 8 & 0xFF, count);
  return count;
}

void count_for_query(Tile& tile, QueryResult& query, int first, int end) {
  const int samples = tile.pass->samples;
  for (int i = first; i < end; ++i) {
    const int pixels = std::popcount(tile.fragments.fragment[i].pixels);
    query.shaded_pixels += pixels;
    for (int s = 0; s < samples; ++s)
      query.samples_passed += samples == 1 ? pixels : std::popcount(tile.fragments.sample_pixels[i][s]);
  }
}

// Whether `next` can be covered while `untested` still has its depth and stencil writes to make.
bool may_follow(const PreparedDraw& untested, const PreparedDraw& next) {
  if (next.test_time == TestTime::late) return true;
  // Those writes can only hide more of it.
  return next.test_time == TestTime::late_with_reject && untested.test_time == TestTime::late_with_reject &&
         untested.depth_compare == next.depth_compare && untested.depth_write == next.depth_write;
}

// The part of the tile that a draw may touch.
Rect allowed_in(const Tile& tile, const PreparedDraw& draw) {
  const Rect& rect = draw.rect;
  return {std::max(rect.left - tile.x, 0), std::max(rect.top - tile.y, 0),
          std::min(rect.right - tile.x, kTileSide), std::min(rect.bottom - tile.y, kTileSide)};
}

// Cuts the boxes of `lanes` to `rect`, and returns the lanes that have something left.
HWY_INLINE unsigned cut_boxes(Incoming& in, unsigned lanes, const Rect& rect) {
  const PixelBox box{load(in.left), load(in.top), load(in.right), load(in.bottom)}, cut = box.within(rect);
  const MaskI these = mask_of(lanes);
  store(hn::IfThenElse(these, cut.left, box.left), in.left);
  store(hn::IfThenElse(these, cut.top, box.top), in.top);
  store(hn::IfThenElse(these, cut.right, box.right), in.right);
  store(hn::IfThenElse(these, cut.bottom, box.bottom), in.bottom);
  return lanes & ~bits_of(cut.empty());
}

bool is_plain(const Tile& tile, const PreparedDraw& draw, const Rect& allowed) {
  const bool whole_blocks = (allowed.left | allowed.top | allowed.right | allowed.bottom) % kBlockSide == 0;
  return whole_blocks && tile.pass->samples == 1 && draw.sample_mask != 0 && !draw.stencil &&
         !draw.makes_lines;
}

// With many small draws, shading would otherwise wait for each one's state.
HWY_INLINE void prefetch_state(const PreparedDraw& prepared) {
  const Draw& draw = *prepared.draw;
  hwy::Prefetch(&draw.blend);
  hwy::Prefetch(&draw.shader);
  hwy::Prefetch(&draw.tint);
  hwy::Prefetch(&draw.stages);
  hwy::Prefetch(&draw.alpha_test);
  if (const TextureStage* stage = prepared.first_stage) {
    hwy::Prefetch(&stage->source);
    hwy::Prefetch(&stage->color);
    hwy::Prefetch(&stage->constant);
  }
}

void cover_draw(Tile& tile, const PreparedDraw& draw, unsigned lanes) {
  Fragments& fragments = tile.fragments;
  const bool full = fragments.count + kTileBlocks * std::popcount(lanes) > Fragments::kCapacity;
  if (full || (fragments.untested && !may_follow(*fragments.untested, draw))) flush_fragments(tile);
  prefetch_state(draw);
  fragments.any_opaque |= draw.opaque;
  if (draw.test_time != TestTime::early) fragments.untested = &draw;

  const Rect allowed = allowed_in(tile, draw);
  if (allowed != Rect{0, 0, kTileSide, kTileSide}) lanes = cut_boxes(tile.incoming, lanes, allowed);
  const int count = !is_plain(tile, draw, allowed)   ? cover_lanes<false>(tile, draw, lanes)
                    : all_tiny(tile.incoming, lanes) ? cover_tiny_lanes(tile, draw, lanes)
                                                     : cover_lanes<true>(tile, draw, lanes);
  if (draw.query >= 0 && draw.test_time == TestTime::early)
    count_for_query(tile, tile.queries[draw.query], fragments.count, count);
  if (draw.shades) fragments.count = count;
}

}  // namespace

void cover(Tile& tile, unsigned lanes) {
  const Incoming& in = tile.incoming;
  while (lanes != 0) {
    const int first = std::countr_zero(lanes);
    // The lanes below the next draw's first.
    const unsigned later_starts = in.draw_starts & (~1u << first);
    const unsigned same_draw = lanes & ((later_starts & (0 - later_starts)) - 1);
    cover_draw(tile, *tile.setups.setup[tile.setups.count + first].segment->draw, same_draw);
    lanes ^= same_draw;
  }
}

}  // namespace topleft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
