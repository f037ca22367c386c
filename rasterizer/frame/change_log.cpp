#include "rasterizer/frame/change_log.h"

#include <algorithm>

namespace topleft {
namespace {

constexpr std::size_t kEntries = 64;

Rect enclose(Rect a, Rect b) {
  if (a.empty() || b.empty()) return a.empty() ? b : a;
  return {std::min(a.left, b.left), std::min(a.top, b.top), std::max(a.right, b.right),
          std::max(a.bottom, b.bottom)};
}

std::int64_t area(Rect rect) { return std::int64_t{rect.right - rect.left} * (rect.bottom - rect.top); }

}  // namespace

void ChangeLog::record(Rect changed) {
  entries_.reserve(kEntries);
  if (entries_.size() == kEntries) {
    entries_[1].changed = enclose(entries_[0].changed, entries_[1].changed);
    entries_.erase(entries_.begin());
  }
  entries_.push_back({revision() + 1, changed});
}

std::vector<Rect> ChangeLog::changed_since(std::uint64_t revision) const {
  std::vector<Rect> parts;
  Rect around;
  std::int64_t parts_area = 0;
  for (const Entry& entry : entries_) {
    if (entry.revision <= revision) continue;
    parts.push_back(entry.changed);
    around = enclose(around, entry.changed);
    parts_area += area(entry.changed);
  }
  if (parts.size() > 1 && parts_area >= area(around)) return {around};
  return parts;
}

}  // namespace topleft
