// Input assembly: from a draw's indices to primitives over a short list of vertices.
#include <hwy/cache_control.h>

#include "rasterizer/frame/topology.h"
#include "rasterizer/geometry/stages.h"

HWY_BEFORE_NAMESPACE();
namespace topleft::HWY_NAMESPACE {
namespace {

constexpr int kPrefetchAhead = 256;  // triangles

// Appends primitives `begin` to `end` of the run that starts at element `first`. Corners are indices, or
// element numbers if the mesh has none. Spare lanes repeat the last primitive.
void list_run(const Draw& draw, std::uint32_t first, int begin, int end, int first_id, PrimitiveList& list) {
  const Topology topology = draw.topology;
  const auto* const indices =
      draw.mesh->indexed() ? reinterpret_cast<const std::int32_t*>(draw.mesh->indices().data()) + draw.first
                           : nullptr;
  const int corners = corner_count(topology);
  for (int n = begin, at = list.count; n < end; n += kLanes, at += kLanes) {
    I a, b, c;
    if (topology == Topology::triangle_list && indices && n + kLanes <= end) {
      const std::int32_t* const ahead = indices + first + 3 * std::min(n + kPrefetchAhead, end - kLanes);
      for (int line = 0; line < 3 * kLanes; line += 16) hwy::Prefetch(ahead + line);
      hn::LoadInterleaved3(di, indices + first + 3 * n, a, b, c);
    } else {
      const I number = hn::Min(lane_numbers() + splat(n), splat(end - 1));
      const I start = splat(static_cast<int>(first));
      a = start + number * splat(element_step(topology));
      b = a + splat(corners > 1 ? 1 : 0);
      c = a + splat(corners > 2 ? 2 : 0);
      if (topology == Topology::triangle_strip) {
        // Every other triangle is turned round, so that all face the same way.
        b += number & splat(1);
        c -= number & splat(1);
      } else if (topology == Topology::triangle_fan) {
        a = b;
        b = c;
        c = start;
      }
      if (indices) {
        a = hn::GatherIndex(di, indices, a);
        b = hn::GatherIndex(di, indices, b);
        c = hn::GatherIndex(di, indices, c);
      }
    }
    store(a, list.corner[0] + at);
    store(b, list.corner[1] + at);
    store(c, list.corner[2] + at);
    store(lane_numbers() + splat(first_id + n - begin), list.id + at);
    store(splat(0), list.derivation + at);
  }
  list.count += end - begin;
}

void list_primitives(const Workbench& bench, const SegmentRange& range, PrimitiveList& list) {
  const Draw& draw = *bench.draw->draw;
  const std::uint32_t begin = range.first_slot, end = begin + range.slot_count;
  list.count = 0;
  if (draw.mesh->cuts().empty()) return list_run(draw, 0, begin, end, begin, list);

  // Counting every earlier strip is slow, and only the tools that switch shortcuts off look at ids.
  const std::uint32_t first_id = bench.pass->skip_hidden_work ? begin : primitives_before(draw, begin);
  const std::uint32_t step = element_step(draw.topology);
  for_each_run(draw, begin, end, [&](std::uint32_t first, std::uint32_t count) HWY_ATTR {
    const auto started_before = [&](std::uint32_t slot) {
      return std::min(primitives_in_run(draw.topology, count),
                      (std::max(slot, first) - first + step - 1) / step);
    };
    list_run(draw, first, started_before(begin), started_before(end), first_id + list.count, list);
  });
}

struct IndexRange {
  std::uint32_t low, high;
};

IndexRange index_range(const PrimitiveList& list) {
  const auto first = hn::Set(du, static_cast<std::uint32_t>(list.corner[0][0]));
  auto low = first, high = first;
  for (int i = 0; i < list.count; i += kLanes) {
    const auto used = hn::FirstN(du, std::min(kLanes, list.count - i));
    for (const std::int32_t* corner : list.corner) {
      const auto index = hn::IfThenElse(used, hn::BitCast(du, load(corner + i)), first);
      low = hn::Min(low, index);
      high = hn::Max(high, index);
    }
  }
  return {hn::GetLane(hn::MinOfLanes(du, low)), hn::GetLane(hn::MaxOfLanes(du, high))};
}

// Takes every vertex of a range that the primitives use most of.
void take_range(Workbench& bench, IndexRange range) {
  PrimitiveList& list = bench.assembled;
  const I low = splat(static_cast<std::int32_t>(range.low));
  for (int i = 0, count = list.count; i < count; i += kLanes) {
    for (std::int32_t* corner : list.corner) store(wrapping_sub(load(corner + i), low), corner + i);
  }
  const int count = bench.vertex_count = static_cast<int>(range.high - range.low) + 1;
  for (int i = 0; i < count; i += kLanes)
    store(wrapping_add(low, lane_numbers() + splat(i)), bench.vertex_id + i);
}

// Takes scattered vertices one by one, and shares those that come up again soon.
void take_used(Workbench& bench) {
  PrimitiveList& list = bench.assembled;
  int count = 0;
  for (int i = 0; i < list.count; ++i) {
    for (std::int32_t* corner : list.corner) {
      const std::int32_t index = corner[i];
      std::uint16_t& recent = bench.recent_vertices[index & (std::size(bench.recent_vertices) - 1)];
      bench.vertex_id[count] = index;
      const int candidate = std::min<int>(recent, count);
      const int place = bench.vertex_id[candidate] == index ? candidate : count;
      recent = static_cast<std::uint16_t>(place);
      corner[i] = place;
      count += place == count ? 1 : 0;
    }
  }
  bench.vertex_count = count;
}

// Appends copies of the primitives and vertices for the range's other instances.
void repeat_for_instances(Workbench& bench, const SegmentRange& range) {
  PrimitiveList& list = bench.assembled;
  const int vertices = bench.vertex_count, primitives = list.count,
            instances = static_cast<int>(range.instance_count);
  for (int i = primitives; i < primitives * instances; ++i) {
    const int same = i - primitives;
    list.push(list.corner[0][same] + vertices, list.corner[1][same] + vertices,
              list.corner[2][same] + vertices, list.id[same], 0);
  }
  bench.vertex_count *= instances;
  for (int i = vertices; i < bench.vertex_count; ++i) bench.vertex_id[i] = bench.vertex_id[i - vertices];
}

}  // namespace

void assemble(Workbench& bench, const SegmentRange& range) {
  const Draw& draw = *bench.draw->draw;
  bench.vertex_count = bench.derivation_count = 0;
  bench.first_instance = range.first_instance;
  list_primitives(bench, range, bench.assembled);
  if (bench.assembled.count == 0) return;

  const IndexRange indices = index_range(bench.assembled);
  const bool dense =
      indices.high - indices.low < static_cast<std::uint32_t>(bench.assembled.count * bench.draw->corners);
  dense ? take_range(bench, indices) : take_used(bench);
  bench.vertices_per_instance = bench.vertex_count;
  if (range.instance_count > 1) repeat_for_instances(bench, range);

  // An index out of range reads the vertex of zeros after the mesh's last.
  const std::int64_t base = draw.mesh->indexed() ? std::int64_t{draw.base_vertex} : draw.first;
  const std::uint32_t zeros = draw.mesh->vertex_count();
  bench.in_mesh_order =
      dense && range.instance_count == 1 && indices.low + base >= 0 && indices.high + base <= zeros;
  const int count = bench.vertex_count;
  store(splat(bench.vertex_id[count - 1]), bench.vertex_id + count);
  for (int i = 0; i < count; i += kLanes) {
    const I vertex = wrapping_add(load(bench.vertex_id + i), splat(static_cast<std::int32_t>(base)));
    store(as_int(hn::Min(hn::BitCast(du, vertex), hn::Set(du, zeros))), bench.mesh_vertex + i);
  }
}

}  // namespace topleft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
