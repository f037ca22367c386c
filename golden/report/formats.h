// One scene's result in each of the report's formats.
#pragma once

#include <string>
#include <string_view>

#include "golden/report/report.h"
#include "scenes/json/output.h"

namespace topleft::golden {

std::string_view name_of(Verdict verdict);
// trace_command() without its pixel.
std::string trace_prefix(const SceneResult& scene, const TargetComparison& target);
// The first line of to_text(), after the name.
std::string headline(const SceneResult& scene);

json::Output device_json(const d3d11::DeviceInfo& device);
json::Output queries_json(const QueryResult& query);
json::Output scene_json(const SceneResult& scene);
// The pixels of all its targets, for the page.
json::Output pictures_json(const SceneResult& scene);
std::string junit_case(const SceneResult& scene);

// report.html, which the build embeds.
std::string_view page_template();

}  // namespace topleft::golden
