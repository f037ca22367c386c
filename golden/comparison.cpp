#include "golden/comparison.h"

#include <algorithm>
#include <cstring>

#include "golden/bounds/explainer.h"
#include "rasterizer/frame/error.h"

namespace topleft::golden {
namespace {

void check_shape(const Image& image, const Target& target) {
  if (image.width == target.width && image.height == target.height && image.format == target.format) return;
  fail("target \"", target.name, "\" is ", target.width, "x", target.height, " ", info(target.format).name,
       ", but its picture is ", image.width, "x", image.height, " ", info(image.format).name);
}

bool samples_anything(const Capture& capture) {
  return std::any_of(capture.snapshots.begin(), capture.snapshots.end(),
                     [](const Snapshot& s) { return s.sampled; });
}

Divergence divergence_at(const Frame& frame, const std::optional<DrawId>& id, bool redrawn) {
  return {id, id ? frame.passes[id->pass].draws[id->draw].name : "", redrawn};
}

// The failing targets of the first pass that has any.
std::vector<const TargetComparison*> first_failures(const Comparison& comparison) {
  std::vector<const TargetComparison*> failures;
  for (const TargetComparison& target : comparison.targets) {
    if (!failures.empty() && target.pass > failures.front()->pass) break;
    if (target.explanation.count(Cause::unexplained) > 0) failures.push_back(&target);
  }
  return failures;
}

// `fed` samples the targets of `theirs`, and `ours` was drawn from it.
Comparison compare_captures(const Frame& fed, Capture ours, Capture theirs, const CompareOptions& options) {
  Explainer explainer(fed, thread_count(options.threads), options.scrutiny);
  Comparison result;
  for (std::size_t i = 0; i < theirs.snapshots.size(); ++i) {
    Snapshot &mine = ours.snapshots[i], &other = theirs.snapshots[i];
    if (mine.image.bytes.empty() || other.image.bytes.empty()) continue;
    const Target& target = fed.targets[other.target];
    check_shape(mine.image, target);
    check_shape(other.image, target);
    Explanation explanation = explainer.explain(other.pass, other.target, mine.image, other.image);
    result.targets.push_back({target.name, other.pass, other.target, other.last, std::move(mine.image),
                              std::move(other.image), std::move(explanation)});
  }
  result.picture();  // throws if there is none

  if (theirs.queries.size() != fed.queries.size()) fail("the capture does not have the frame's queries");
  for (std::size_t i = 0; i < fed.queries.size(); ++i) {
    const QueryResult &a = ours.queries[i], &b = theirs.queries[i];
    // Devices may or may not count the vertices of an unfinished primitive.
    bool explained =
        a.primitives == b.primitives && (a.vertices == b.vertices || options.scrutiny != Scrutiny::exact);
    if (explained && a.samples_passed != b.samples_passed) {
      explained = options.scrutiny != Scrutiny::exact &&
                  explainer.allows_samples(static_cast<int>(i), a.samples_passed, b.samples_passed);
    }
    result.queries.push_back({fed.queries[i], a, b, explained});
  }

  const auto failures = first_failures(result);
  std::optional<DrawId> earliest;
  for (const TargetComparison* failure : failures) keep_earlier(earliest, failure->explanation.earliest_draw);
  if (!failures.empty()) result.divergence = divergence_at(fed, earliest, false);
  return result;
}

// The frame up to a pass, with only its first `draws` draws, reading back the failing targets.
Frame beginning(Frame frame, const std::vector<const TargetComparison*>& failures, std::size_t draws) {
  frame.passes.resize(std::min(frame.passes.size(), failures.front()->pass + 1));
  for (Pass& pass : frame.passes) {
    pass.draws.resize(std::min(pass.draws.size(), draws));
    draws -= pass.draws.size();
  }
  for (const TargetComparison* failure : failures) frame.targets[failure->target].read_back = true;
  return frame;
}

// Hides all differences but those in a spread of the pixels that ended up unexplained.
void keep_suspects(const TargetComparison& failure, const Image& ours, Image& theirs) {
  constexpr std::uint64_t kMostSuspects = 1 << 14;
  const std::uint64_t stride = failure.explanation.count(Cause::unexplained) / kMostSuspects + 1;
  const std::size_t bytes = info(ours.format).bytes;
  std::uint64_t seen = 0;
  for (std::size_t i = 0; i < failure.explanation.causes.size(); ++i) {
    if (failure.explanation.causes[i] == Cause::unexplained && seen++ % stride == 0) continue;
    std::memcpy(&theirs.bytes[i * bytes], &ours.bytes[i * bytes], bytes);
  }
}

// Bisects for the draw after which those pixels first have no cause.
Divergence find_divergence(const Frame& frame, const Frame& fed, const Backend& ours, const Backend& theirs,
                           const Comparison& comparison, const CompareOptions& options) {
  const auto failures = first_failures(comparison);
  const auto diverged = [&](std::size_t draws) {
    const Frame part = beginning(fed, failures, draws);
    const Rendering mine = ours.render(part);
    Rendering other = theirs.render(beginning(frame, failures, draws));
    Explainer explainer(part, thread_count(options.threads), options.scrutiny);
    return std::any_of(failures.begin(), failures.end(), [&](const TargetComparison* failure) {
      const Image& image = mine.targets[failure->target];
      keep_suspects(*failure, image, other.targets[failure->target]);
      return explainer.explain(failure->pass, failure->target, image, other.targets[failure->target])
                 .count(Cause::unexplained) > 0;
    });
  };
  std::vector<std::optional<DrawId>> last_drawn(1);  // by the number of draws
  for (std::size_t pass = 0; pass <= failures.front()->pass && pass < frame.passes.size(); ++pass) {
    for (std::size_t draw = 0; draw < frame.passes[pass].draws.size(); ++draw)
      last_drawn.emplace_back(DrawId{pass, draw});
  }
  std::size_t low = 0, high = last_drawn.size() - 1;
  while (low < high) {
    const std::size_t middle = (low + high) / 2;
    if (diverged(middle)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return divergence_at(frame, last_drawn[high], true);
}

}  // namespace

const TargetComparison& Comparison::picture() const {
  for (const TargetComparison& target : targets) {
    if (target.target == kPictureTarget && target.last) return target;
  }
  fail("there is no picture to compare");
}

std::uint64_t Comparison::count(Cause cause) const {
  std::uint64_t total = 0;
  for (const TargetComparison& target : targets) total += target.explanation.count(cause);
  return total;
}

std::uint64_t Comparison::unexplained_queries() const {
  return std::count_if(queries.begin(), queries.end(), [](const QueryComparison& q) { return !q.explained; });
}

Comparison compare(const Frame& frame, const Backend& ours, const Backend& theirs,
                   const CompareOptions& options) {
  Capture mine = capture(frame, ours);
  Capture other = capture(frame, theirs);
  const Frame fed = with_targets_from(frame, other);
  if (samples_anything(other)) mine = capture(fed, ours, plan_snapshots(frame));
  Comparison result = compare_captures(fed, std::move(mine), std::move(other), options);
  if (result.divergence) result.divergence = find_divergence(frame, fed, ours, theirs, result, options);
  return result;
}

Comparison compare(const Frame& frame, const Backend& ours, Capture theirs, const CompareOptions& options) {
  std::vector<Snapshot> plan = plan_snapshots(frame);
  const auto same_place = [](const Snapshot& a, const Snapshot& b) {
    return a.pass == b.pass && a.target == b.target;
  };
  if (!std::equal(plan.begin(), plan.end(), theirs.snapshots.begin(), theirs.snapshots.end(), same_place)) {
    fail("the capture does not have the frame's targets");
  }
  const Frame fed = with_targets_from(frame, theirs);
  return compare_captures(fed, capture(fed, ours, std::move(plan)), std::move(theirs), options);
}

}  // namespace topleft::golden
