#include "golden/manifest.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cmath>
#include <iomanip>

#include "golden/report/formats.h"
#include "scenes/json/object.h"

namespace topleft::golden {
namespace {

using json::Output;

constexpr int kVersion = 1;

// The members of an object that has these keys and no other.
template <std::size_t N>
std::array<json::Value, N> members(json::Value value, const char* const (&keys)[N],
                                   std::size_t required = N) {
  json::Object object(value);
  std::array<json::Value, N> found;
  for (std::size_t i = 0; i < N; ++i) found[i] = object[keys[i]];
  object.finish();
  for (std::size_t i = 0; i < required; ++i) object.require(found[i], keys[i]);
  return found;
}

std::string text_of(json::Value value) { return value ? std::string(value.string()) : ""; }

std::uint64_t count_of(json::Value value) {
  const double number = value.number();
  if (!(number >= 0 && number <= 0x1p53 && number == std::floor(number))) value.expected("a whole number");
  return static_cast<std::uint64_t>(number);
}

// The list or object that a versioned file holds under `key`.
json::Value contents(const json::Document& document, const char* key) {
  if (const json::Value version = json::Object(document.root())["version"];
      version && count_of(version) != kVersion) {
    version.fail(concat("this topleft reads version ", kVersion, " only"));
  }
  return members(document.root(), {"version", key})[1];
}

d3d11::DeviceInfo read_device(json::Value value) {
  const auto [name, driver, route, wine, hardware, compiler] =
      members(value, {"name", "driver", "route", "wine", "hardware", "shader_compiler"});
  return {text_of(name), text_of(driver),    text_of(route),
          text_of(wine), hardware.boolean(), text_of(compiler)};
}

ManifestEntry read_entry(json::Value value) {
  const auto [hash, pictures, device, queries] = members(value, {"hash", "pictures", "device", "queries"}, 2);
  ManifestEntry entry{text_of(hash)};
  if (device) entry.device = read_device(device);
  for (const json::Value picture : pictures.items()) {
    const std::string& name = entry.pictures.emplace_back(picture.string());
    if (!name.ends_with(".png") || path_from_utf8(name).has_parent_path()) {
      picture.expected("the name of a PNG file, without a folder");
    }
  }
  if (!queries) return entry;
  for (const json::Value query : queries.items()) {
    const auto [samples, vertices, primitives] = members(query, {"samples_passed", "vertices", "primitives"});
    entry.queries.push_back({count_of(samples), count_of(vertices), count_of(primitives)});
  }
  return entry;
}

// A file that may not be looked at is not absent: reading it names the cause.
bool is_absent(const Path& path) {
  std::error_code error;
  return !std::filesystem::exists(path, error) && !error;
}

// As version control decides it: text has no zero byte.
void normalize_text(std::string& bytes) {
  if (bytes.find('\0') != std::string::npos) return;
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  std::size_t size = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (bytes[i] != '\r' || bytes[i + 1] != '\n') bytes[size++] = bytes[i];
  }
  bytes.resize(size);
}

}  // namespace

Manifest read_manifest(const Path& path) {
  Manifest manifest;
  if (is_absent(path)) return manifest;
  const json::Document document(read_file(path), to_utf8(path));
  for (const json::Member scene : contents(document, "scenes").members()) {
    const Path name = path_from_utf8(scene.key);
    if (name.has_root_path() || std::find(name.begin(), name.end(), "..") != name.end()) {
      scene.value.fail("a scene must lie inside the folder");
    }
    manifest[std::string(scene.key)] = read_entry(scene.value);
  }
  return manifest;
}

std::string manifest_text(const Manifest& manifest) {
  Output scenes = Output::object(Output::kLines);
  for (const auto& [name, entry] : manifest) {
    Output scene = Output::object(Output::kLines).add("hash", entry.hash);
    if (entry.device) scene.add("device", device_json(*entry.device));
    scene.add("pictures", Output::list_of(entry.pictures));
    Output queries = Output::list();
    for (const QueryResult& query : entry.queries) queries.push(queries_json(query));
    if (!queries.empty()) scene.add("queries", queries);
    scenes.add(name, scene);
  }
  return Output::object(Output::kLines).add("version", kVersion).add("scenes", scenes).text() + "\n";
}

std::string hash_of_files(const std::vector<Path>& files) {
  XXH64_hash_t hash = 0;
  for (const Path& file : files) {
    std::string bytes = read_file(file);
    normalize_text(bytes);
    hash = XXH64(bytes.data(), bytes.size(), hash);
  }
  return concat(std::hex, std::setfill('0'), std::setw(16), hash);
}

bool Deviation::applies(const std::string& scene_name,
                        const std::optional<d3d11::DeviceInfo>& drawn_by) const {
  return scene == scene_name && drawn_by && drawn_by->name.find(device) != std::string::npos &&
         (route.empty() || route == drawn_by->route);
}

std::vector<Deviation> read_deviations(const Path& path) {
  std::vector<Deviation> deviations;
  if (is_absent(path)) return deviations;
  const json::Document document(read_file(path), to_utf8(path));
  for (const json::Value item : contents(document, "deviations").items()) {
    const auto [scene, device, pixels, reason, route] =
        members(item, {"scene", "device", "pixels", "reason", "route"}, 4);
    deviations.push_back(
        {text_of(scene), text_of(device), text_of(route), count_of(pixels), text_of(reason)});
  }
  return deviations;
}

}  // namespace topleft::golden
