#include "golden/bounds/explainer.h"

#include <cstring>
#include <memory>

#include "rasterizer/parallel_for.h"

namespace topleft::golden {
namespace {

// Trials under rounding alone, and under all freedoms. The latter go on towards kMostTrials only while the
// results still spread, as in a chaotic shader, and only until a tile has failed anyway.
constexpr std::uint32_t kQuickTrials = 5, kThoroughTrials = 32, kMostTrials = 4096;
// A search ends at this multiple of the last trial that widened the bound: later if both values are near it.
constexpr std::uint32_t kPatience = 4, kPatienceNearby = 256;

// Alpha to coverage has many patterns.
constexpr std::uint32_t kPatternTrials = 8 * kThoroughTrials;

std::uint32_t least_trials(Freedoms asked) {
  return (asked & freedom(Cause::alpha_to_coverage)) != 0 ? kPatternTrials : kThoroughTrials;
}

bool holds(const Range4& bound, const Stored& value) {
  for (int c = 0; c < 4; ++c) {
    if (!bound[c].holds(value[c])) return false;
  }
  return true;
}

Range4 as_bound(const Stored& value) { return {value[0], value[1], value[2], value[3]}; }

// The search for one pixel's cause.
class Inquiry {
 public:
  // One set of freedoms, tried against both values.
  struct Attempt {
    bool ours = false, theirs = false;
    Range4 bound = kNothing4;
    Freedoms asked = 0;
    std::uint32_t trials = 0;
    bool varies = false;  // from trial to trial

    bool explains() const { return ours && theirs; }
  };

  Inquiry(PixelBounds& bounds, std::span<const Fragment> fragments, const Stored& ours, const Stored& theirs,
          double level)
      : bounds_(bounds), fragments_(fragments), ours_(ours), theirs_(theirs), level_(level) {}

  // Takes freedoms away, from the last to the first, until one cannot be spared.
  Cause find_cause(std::uint32_t most_trials) {
    best_ = attempt(0, kQuickTrials);
    if (best_.explains()) return Cause::rounding;
    if (best_.asked == 0 && !best_.varies) return Cause::unexplained;
    best_ = attempt(kAllFreedoms, most_trials);
    if (!best_.explains()) return Cause::unexplained;
    const std::uint32_t trials = std::max(4 * kQuickTrials, 2 * best_.trials);
    Freedoms granted = best_.asked;
    for (auto index = static_cast<int>(Cause::shader_precision); granted != 0; --index) {
      const auto cause = static_cast<Cause>(index);
      if ((granted & freedom(cause)) == 0) continue;
      granted &= ~freedom(cause);
      if (granted == 0 && !best_.varies) return cause;
      const Attempt without = attempt(granted, trials);
      if (!without.explains()) return cause;
      best_ = without;
    }
    return Cause::rounding;
  }

  Cause allow_only_theirs() {
    attempt(0, 1);  // finds the last writer
    best_ = {.theirs = true, .bound = as_bound(theirs_)};
    return Cause::unexplained;
  }

  // The attempt that explained the pixel, or else the widest.
  const Attempt& best() const { return best_; }

 private:
  bool close_to(const Range4& bound) const {
    const Range4 around =
        per_channel([&](int c) { return widen(bound[c], std::max(bound[c].width() / 2, level_)); });
    return holds(around, ours_) && holds(around, theirs_);
  }

  Attempt attempt(Freedoms granted, std::uint32_t most_trials) {
    Attempt result;
    std::uint32_t last_spread = 0;
    do {
      Latitude latitude(granted, result.trials++);
      for (const Range4& outcome : bounds_.outcomes(fragments_, latitude)) {
        for (int c = 0; c < 4; ++c) {
          if (outcome[c].lo < result.bound[c].lo || outcome[c].hi > result.bound[c].hi)
            last_spread = result.trials;
        }
        result.bound = hull(result.bound, outcome);
        result.ours = result.ours || holds(outcome, ours_);
        result.theirs = result.theirs || holds(outcome, theirs_);
      }
      result.asked |= latitude.asked();
      result.varies = result.varies || latitude.used_trial();
      if (!result.varies) break;
      // Trials take the ends of each range, and a device lies between them.
      result.ours = result.ours || holds(result.bound, ours_);
      result.theirs = result.theirs || holds(result.bound, theirs_);
    } while (!result.explains() && result.trials < most_trials &&
             (result.trials < least_trials(result.asked) ||
              result.trials < (close_to(result.bound) ? kPatienceNearby : kPatience) * last_spread));
    return result;
  }

  PixelBounds& bounds_;
  std::span<const Fragment> fragments_;
  const Stored &ours_, &theirs_;
  double level_;  // in stored units
  Attempt best_;
};

// One worker's fragments for the wanted pixels of a tile.
class TileFragments {
 public:
  void start(const Rect& tile) {
    tile_ = tile;
    primitives_.clear();
    found_.clear();
    wanted_.fill(false);
  }
  void want(int x, int y) { wanted_[index(x, y)] = true; }
  bool wanted(int x, int y) const { return wanted_[index(x, y)]; }

  void add(const DrawGeometry& geometry, std::uint32_t id, std::uint32_t pass) {
    const Rect bounds = pixel_bounds(geometry, id);
    const Rect rect{std::max(bounds.left, tile_.left), std::max(bounds.top, tile_.top),
                    std::min(bounds.right, tile_.right), std::min(bounds.bottom, tile_.bottom)};
    const std::size_t first = primitives_.size(), found_before = found_.size();
    set_up(geometry, id, primitives_);
    constexpr int kWorthTesting = 16;
    const bool large = (rect.right - rect.left) * (rect.bottom - rect.top) > kWorthTesting;
    for (auto part = static_cast<std::uint32_t>(first); part < primitives_.size(); ++part) {
      if (large && !may_touch(primitives_[part], rect)) continue;
      for (int y = rect.top; y < rect.bottom; ++y) {
        for (int x = rect.left; x < rect.right; ++x) {
          if (!wanted(x, y)) continue;
          const Coverage covered = coverage(primitives_[part], x, y);
          if (covered.possible != 0) found_.push_back({part, {nullptr, x, y, covered, pass}});
        }
      }
    }
    if (found_.size() == found_before) primitives_.resize(first);
  }

  // Sorts the fragments by pixel. No more may be added.
  void finish() {
    for (auto& list : by_pixel_) list.clear();
    for (auto& [part, fragment] : found_) {
      fragment.primitive = &primitives_[part];
      by_pixel_[index(fragment.x, fragment.y)].push_back(fragment);
    }
  }
  std::span<const Fragment> at(int x, int y) const { return by_pixel_[index(x, y)]; }

 private:
  int index(int x, int y) const { return (y - tile_.top) * kTileSide + x - tile_.left; }

  Rect tile_;
  std::array<bool, kTileSide * kTileSide> wanted_{};
  std::vector<Primitive> primitives_;
  std::vector<std::pair<std::uint32_t, Fragment>> found_;
  std::array<std::vector<Fragment>, kTileSide * kTileSide> by_pixel_;
};

int tile_count(const Target& target) { return tiles_in(target.width) * tiles_in(target.height); }

double farthest(const Range4& bound, const Stored& value) {
  double distance = 0;
  for (int c = 0; c < 4; ++c) distance = std::max(distance, (bound[c] - value[c]).magnitude());
  return distance;
}

}  // namespace

// Calls visit(tile, x, y, fragments, bounds) for each pixel that is wanted(x, y).
template <class Wanted, class Visit>
void Explainer::for_each_pixel(const History& history, const Wanted& wanted, const Visit& visit) {
  for (const History::Step& step : history.passes) {
    if (!geometry_.contains(step.index))
      geometry_[step.index] = gather_geometry(frame_, step.index, threads_);
  }
  struct Worker {
    PixelBounds bounds;
    TileFragments fragments;

    explicit Worker(const History& of) : bounds(of) {}
  };
  std::vector<std::unique_ptr<Worker>> workers(threads_);
  const Target& target = *history.target;
  parallel_for(tile_count(target), threads_, [&](int tile, int worker) {
    if (!workers[worker]) workers[worker] = std::make_unique<Worker>(history);
    TileFragments& fragments = workers[worker]->fragments;
    const int left = tile % tiles_in(target.width) * kTileSide,
              top = tile / tiles_in(target.width) * kTileSide;
    const Rect rect{left, top, std::min(left + kTileSide, target.width),
                    std::min(top + kTileSide, target.height)};
    fragments.start(rect);
    std::vector<std::pair<int, int>> pixels;
    for (int y = rect.top; y < rect.bottom; ++y) {
      for (int x = rect.left; x < rect.right; ++x) {
        if (!wanted(x, y)) continue;
        fragments.want(x, y);
        pixels.emplace_back(x, y);
      }
    }
    if (pixels.empty()) return;
    for (std::uint32_t pass = 0; pass < history.passes.size(); ++pass) {
      const PassGeometry& geometry = geometry_.at(history.passes[pass].index);
      for (const PrimitiveId& id : geometry.tiles[tile])
        fragments.add(geometry.draws[id.draw], id.primitive, pass);
    }
    fragments.finish();
    for (const auto& [x, y] : pixels) visit(tile, x, y, fragments.at(x, y), workers[worker]->bounds);
  });
}

Explanation Explainer::explain(std::size_t pass, int target, const Image& ours, const Image& theirs) {
  Explanation result;
  result.causes.resize(static_cast<std::size_t>(ours.width) * ours.height);
  const History history = history_of(frame_, pass, target);
  const FormatInfo& format = info(ours.format);
  const double level = level_size(ours.format);
  std::vector<Explanation> tiles(tile_count(*history.target));

  const auto differs = [&](int x, int y) {
    if (std::memcmp(ours.pixel(x, y), theirs.pixel(x, y), format.bytes) == 0) return false;
    // Padding, the sign of zero and the payload of a NaN do not count.
    return !holds(as_bound(stored_pixel(ours, x, y)), stored_pixel(theirs, x, y));
  };
  const auto visit = [&](int tile, int x, int y, std::span<const Fragment> fragments, PixelBounds& bounds) {
    Explanation& part = tiles[tile];
    const Stored a = stored_pixel(ours, x, y), b = stored_pixel(theirs, x, y);
    Inquiry inquiry(bounds, fragments, a, b, level);
    const Cause cause = scrutiny_ == Scrutiny::exact
                            ? inquiry.allow_only_theirs()
                            : inquiry.find_cause(part.unexplained.size() < 2 ? kMostTrials : kThoroughTrials);
    if (cause != Cause::unexplained && !differs(x, y)) return;
    result.causes[static_cast<std::size_t>(y) * ours.width + x] = cause;
    const Inquiry::Attempt& best = inquiry.best();
    if (!format.depth && farthest(as_bound(b), a) > level) ++part.beyond_one_level;
    if (cause != Cause::unexplained) {
      if (!format.depth && farthest(best.bound, a) > 2 * level) ++part.lenient;
      return;
    }
    UnexplainedPixel pixel{
        .x = x, .y = y, .ours = a, .theirs = b, .ours_allowed = best.ours, .theirs_allowed = best.theirs};
    for (int c = 0; c < 4; ++c) {
      pixel.low[c] = best.bound[c].lo;
      pixel.high[c] = best.bound[c].hi;
    }
    if (const Fragment* writer = bounds.last_writer()) {
      pixel.last_draw = {history.passes[writer->pass].index, writer->primitive->geometry->index};
    }
    keep_earlier(part.earliest_draw, pixel.last_draw);
    // A few from each tile show more of a large fault than all of the first tile would.
    if (part.unexplained.size() < std::max<std::size_t>(16, 4 * kMostListedPixels / tiles.size())) {
      part.unexplained.push_back(pixel);
    }
  };
  const bool all = scrutiny_ == Scrutiny::all_pixels;
  if (all || ours.bytes != theirs.bytes)
    for_each_pixel(
        history, [&](int x, int y) { return all || differs(x, y); }, visit);

  for (const Cause cause : result.causes) ++result.counts[static_cast<std::size_t>(cause)];
  for (const Explanation& part : tiles) {
    result.beyond_one_level += part.beyond_one_level;
    result.lenient += part.lenient;
    keep_earlier(result.earliest_draw, part.earliest_draw);
    for (const UnexplainedPixel& pixel : part.unexplained) {
      if (result.unexplained.size() < kMostListedPixels) result.unexplained.push_back(pixel);
    }
  }
  return result;
}

bool Explainer::allows_samples(int query, std::uint64_t ours, std::uint64_t theirs) {
  // Every pixel is searched, so the trials grow only as far as they must.
  for (const std::uint32_t trials : {2 * kQuickTrials, kThoroughTrials, kPatternTrials}) {
    const Range allowed = samples_passed(query, trials);
    if (allowed.holds(static_cast<double>(ours)) && allowed.holds(static_cast<double>(theirs))) return true;
  }
  return false;
}

Range Explainer::samples_passed(int query, std::uint32_t trials) {
  Range total = 0;
  for (std::size_t index = 0; index < frame_.passes.size(); ++index) {
    const Pass& pass = frame_.passes[index];
    if (std::none_of(pass.draws.begin(), pass.draws.end(), [&](const Draw& d) { return d.query == query; }))
      continue;
    History history = history_of(
        frame_, index, pass.depth_target == kNoTarget ? pass.color_targets.front() : pass.depth_target);
    history.query = query;
    std::vector<Range> tiles(tile_count(*history.target), 0);
    const auto visit = [&](int tile, int, int, std::span<const Fragment> fragments, PixelBounds& bounds) {
      Range count = kNothing;
      for (std::uint32_t trial = 0; trial < trials; ++trial) {
        Latitude latitude(kAllFreedoms, trial);
        for (const Range4& outcome : bounds.outcomes(fragments, latitude)) count = hull(count, outcome[0]);
        if (!latitude.used_trial()) break;
      }
      tiles[tile] = tiles[tile] + count;
    };
    for_each_pixel(
        history, [](int, int) { return true; }, visit);
    for (const Range count : tiles) total = total + count;
  }
  return total;
}

}  // namespace topleft::golden
