// One tile from start to finish. Read this first: it calls the pixel stages in order.
#include <hwy/cache_control.h>

#include <utility>

#include "rasterizer/inspect/hooks.h"
#include "rasterizer/pixel/shade.h"
#include "rasterizer/pixel/tile.h"

HWY_BEFORE_NAMESPACE();
namespace topleft::HWY_NAMESPACE {
namespace {

void rasterize_incoming(Tile& tile) {
  const unsigned touching = set_up(tile);
  tracing(tile) ? cover_traced(tile, touching) : cover(tile, touching);
  tile.setups.count += tile.incoming.count;
  tile.incoming.count = tile.incoming.draw_starts = 0;
  tile.incoming.any_derived = tile.incoming.any_biased = false;
  if (tile.setups.count + kLanes > Setups::kCapacity) {
    flush_fragments(tile);
    tile.setups.count = 0;
  }
}

// Primitives and vertices lie scattered, and have left the cache since the geometry stages. Each step asks
// for what the next one reads, far enough ahead that the waits pass while other primitives are drawn.
constexpr int kRecordLead = 48, kSegmentLead = 32, kVertexLead = 16;
static_assert(kRecordLead <= Queue::kSlack);

HWY_INLINE void prefetch_record(const Queue::Entry& entry) { hwy::Prefetch(entry.primitive); }
HWY_INLINE void prefetch_segment(const Queue::Entry& entry) { hwy::Prefetch(&entry.segment()); }
HWY_INLINE void prefetch_vertices(const Queue::Entry& entry) {
  const ScreenVertex* const vertices = entry.segment().vertices;
  hwy::Prefetch(vertices + entry.primitive->corner[0]);
  hwy::Prefetch(vertices + entry.primitive->corner[1]);
  hwy::Prefetch(vertices + entry.primitive->corner[2]);
}

void rasterize_queue(Tile& tile) {
  Queue::Entry* const queue = tile.queue.entry;
  const int count = std::exchange(tile.queue.count, 0);
  std::fill_n(queue + count, kRecordLead, queue[count - 1]);
  for (int i = 0; i < std::min(count, kRecordLead); ++i) prefetch_record(queue[i]);
  for (int i = 0; i < std::min(count, kSegmentLead); ++i) prefetch_segment(queue[i]);
  for (int i = 0; i < std::min(count, kVertexLead); ++i) prefetch_vertices(queue[i]);

  Incoming& in = tile.incoming;
  int lane = in.count;
  Setup* setups = tile.setups.setup + tile.setups.count;
  const Segment* segment = nullptr;
  const ScreenVertex* vertices = nullptr;
  VaryingSource colors{};
  for (int i = 0; i < count; ++i) {
    prefetch_record(queue[i + kRecordLead]);
    prefetch_segment(queue[i + kSegmentLead]);
    prefetch_vertices(queue[i + kVertexLead]);
    const Primitive& primitive = *queue[i].primitive;
    if (&queue[i].segment() != segment) {
      segment = &queue[i].segment();
      vertices = segment->vertices;
      in.draw_starts |= 1u << lane;
      in.any_biased |= segment->depth_biased;
      colors = segment->colors;
      hwy::Prefetch(segment->draw);
      hwy::Prefetch(segment->varyings);
    }
    const std::uint16_t a = primitive.corner[0], b = primitive.corner[1], c = primitive.corner[2];
    setups[lane] = {segment, primitive.id, {a, b, c}, primitive.back_facing()};
    in.corner[0][lane] = vertices + a;
    in.corner[1][lane] = vertices + b;
    in.corner[2][lane] = vertices + c;
    in.derivation[lane] = nullptr;
    if (colors.values) hwy::Prefetch(colors.at(c));
    if (HWY_UNLIKELY(primitive.derivation() != 0)) {
      in.derivation[lane] = &segment->derivations[primitive.derivation() - 1];
      std::copy_n(in.derivation[lane]->source, 3, setups[lane].source);
      in.any_derived = true;
    }
    if (++lane < kLanes) continue;
    in.count = std::exchange(lane, 0);
    rasterize_incoming(tile);
    setups = tile.setups.setup + tile.setups.count;
    segment = nullptr;
  }
  in.count = lane;
}

void queue_bin(Tile& tile, const Bins& bins, int bin) {
  Queue& queue = tile.queue;
  const Segment* const segments = bins.segments;
  for (const PrimitiveRun run :
       std::span(bins.entries + bins.starts[bin], bins.entries + bins.starts[bin + 1])) {
    for (int first = run.begin, end = run.end; first < end;) {
      if (queue.count == Queue::kCapacity) rasterize_queue(tile);
      const int count = std::min(end - first, Queue::kCapacity - queue.count);
      const Primitive* const primitives = bins.primitives + first;
      Queue::Entry* const entries = queue.entry + queue.count;
      for (int i = 0; i < count; ++i) entries[i] = {primitives + i, segments};
      queue.count += count;
      first += count;
    }
  }
}

}  // namespace

void shade_batch(Tile& tile) {
  const PreparedDraw& draw = tile.batch.draw();
  if (kTraceable) trace_batch(tile);
  ColorStorage storage;
  Shaded shaded;
  if (draw.draw->shader.shader) {
    shade_programmed(tile, shaded);
  } else {
    shade_fixed(tile, storage, shaded);
  }
  if (draw.test_time != TestTime::early) test_late(tile, shaded);
  if (traced(tile)) trace_fate(tile);
  if (tile.pass->probe) write_probe(tile, shaded);
  for (int target = 0; target < tile.pass->color_count; ++target) {
    if ((shaded.targets >> target & 1) == 0) continue;
    if (traced(tile)) trace_destination(tile, target, shaded);
    merge(tile, target, shaded);
    if (traced(tile)) trace_result(tile, target);
  }
}

void draw_tile(Tile& tile, const Round& round, int index) {
  const int columns = tiles_for(tile.pass->width), column = index % columns, row = index / columns;
  tile.x = column * kTileSide;
  tile.y = row * kTileSide;
  tile.queue.count = tile.setups.count = tile.incoming.count = tile.fragments.count = 0;
  tile.fragments.untested = nullptr;

  bool changed = false;
  for (std::size_t job = 0; job < round.boxes.size(); ++job) {
    if (!round.boxes[job].holds(column, row)) continue;
    const Bins& bins = round.jobs[job];
    const int bin = bins.bin_of(column, row);
    if (bins.starts[bin] == bins.starts[bin + 1]) continue;
    if (!changed) begin_tile(tile, index, /*will_change=*/true);
    changed = true;
    queue_bin(tile, bins, bin);
  }
  if (!changed && !round.last) return;
  if (!changed) begin_tile(tile, index, /*will_change=*/false);
  if (tile.queue.count > 0) rasterize_queue(tile);
  if (tile.incoming.count > 0) rasterize_incoming(tile);
  flush_fragments(tile);
  end_tile(tile, index, changed, round.last);
}

}  // namespace topleft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
