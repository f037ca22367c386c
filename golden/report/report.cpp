#include "golden/report/report.h"

#include <algorithm>

#include "golden/report/formats.h"
#include "rasterizer/frame/error.h"

namespace topleft::golden {
namespace {

using json::Output;

constexpr int kReportVersion = 1;

// JSON has "<" in strings alone, where it may be escaped. Without one, nothing can end the element.
std::string data_element(const std::string& id, const std::string& json) {
  std::string text = concat("<script type=\"application/json\" id=\"", id, "\">");
  std::size_t start = 0;
  for (std::size_t at = 0; (at = json.find('<', start)) != std::string::npos; start = at + 1) {
    text.append(json, start, at - start).append("\\u003c");
  }
  return text.append(json, start).append("</script>\n");
}

}  // namespace

struct Report::Entry {
  Verdict verdict;
  std::uint64_t unexplained;
  Output json;
  std::string junit, pictures;
};

void Report::add(const SceneResult& scene) {
  entries_.push_back(std::make_shared<Entry>(
      Entry{scene.verdict, scene.comparison ? scene.comparison->count(Cause::unexplained) : 0,
            scene_json(scene), junit_case(scene), with_pictures_ ? pictures_json(scene).text() : "[]"}));
}

std::size_t Report::count(Verdict verdict) const {
  return std::count_if(entries_.begin(), entries_.end(),
                       [&](const auto& entry) { return entry->verdict == verdict; });
}

std::string Report::summary() const {
  std::string text = concat(
      entries_.size(), entries_.size() == 1 ? " scene: " : " scenes: ", count(Verdict::passed), " passed");
  if (count(Verdict::deviates) > 0)
    text += concat(", ", count(Verdict::deviates), " with a recorded deviation");
  if (count(Verdict::failed) > 0) text += concat(", ", count(Verdict::failed), " failed");
  if (count(Verdict::error) > 0) text += concat(", ", count(Verdict::error), " could not be compared");
  return text;
}

std::string Report::json() const {
  Output scenes = Output::list(Output::kLines);
  std::uint64_t unexplained = 0;
  for (const auto& entry : entries_) {
    scenes.push(entry->json);
    unexplained += entry->unexplained;
  }
  Output result = Output::object(Output::kLines).add("version", kReportVersion);
  result.add("passed", count(Verdict::failed) + count(Verdict::error) == 0).add("summary", summary());
  return result.add("unexplained", unexplained).add("scenes", scenes).text();
}

std::string Report::junit() const {
  const std::string counts = concat("name=\"topleft\" tests=\"", entries_.size(), "\" failures=\"",
                                    count(Verdict::failed), "\" errors=\"", count(Verdict::error), "\"");
  std::string text = concat("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites ", counts,
                            ">\n  <testsuite ", counts, " skipped=\"", count(Verdict::deviates), "\">\n");
  for (const auto& entry : entries_) text += entry->junit;
  return text + "  </testsuite>\n</testsuites>\n";
}

std::string Report::html() const {
  Output causes = Output::list();
  for (const CauseInfo& cause : kCauses) {
    causes.push(Output::object().add("name", cause.name).add("label", cause.label).add("color", cause.color));
  }
  const std::string_view page = page_template(), marker = "<!-- data -->";
  const std::size_t at = page.find(marker);
  std::string text(page.substr(0, at));
  text += data_element("causes", causes.text()) + data_element("report", json());
  for (std::size_t i = 0; i < entries_.size(); ++i)
    text += data_element(concat("pictures-", i), entries_[i]->pictures);
  return text.append(page.substr(at + marker.size()));
}

Path Report::write(const Path& folder, const std::string& suffix) const {
  Path page = folder / ("report" + suffix + ".html");
  std::vector<NewFile> files;
  files.push_back({page, html()});
  files.push_back({folder / ("report" + suffix + ".json"), json() + "\n"});
  files.push_back({folder / ("junit" + suffix + ".xml"), junit()});
  write_files(files);
  return page;
}

}  // namespace topleft::golden
