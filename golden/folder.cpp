#include "golden/folder.h"

#include <algorithm>
#include <chrono>
#include <cstring>

#include "rasterizer/frame/channels.h"
#include "scenes/assets/picture_file.h"
#include "scenes/scene.h"
#include "system/system.h"

namespace topleft::golden {
namespace {

namespace fs = std::filesystem;

constexpr const char* kPictures = "pictures";
constexpr const char* kManifest = "manifest.json";
constexpr const char* kDeviations = "deviations.json";

bool is_scene(const Path& relative) {
  const std::string name = to_utf8(relative.filename());
  return extension_of(relative) == ".json" && relative != kDeviations && !name.ends_with(".schema.json");
}

// What `compare` and `golden check` write, in case that was into this folder.
bool is_report(const Path& file) {
  return to_utf8(file.filename()).starts_with("report") && fs::exists(Path(file).replace_extension(".html"));
}

std::vector<std::string> find_scenes(const Path& folder) {
  std::vector<std::string> scenes;
  std::error_code error;
  for (fs::recursive_directory_iterator it(folder, error), end; !error && it != end; it.increment(error)) {
    const Path relative = it->path().lexically_relative(folder);
    if (relative == kPictures || to_utf8(relative.filename()).starts_with('.')) {
      it.disable_recursion_pending();
    } else if (is_scene(relative) && !it->is_directory() && !is_report(it->path())) {
      const std::u8string name = relative.generic_u8string();
      scenes.emplace_back(name.begin(), name.end());
    }
  }
  if (error) fail(to_utf8(folder), ": ", error.message());
  if (scenes.empty()) fail(to_utf8(folder), ": there are no scene files (*.json) in it");
  std::sort(scenes.begin(), scenes.end());
  return scenes;
}

// NAME.png for the picture, NAME@TARGET.png for the others, and NAME@TARGET@PASS.png for earlier contents.
std::string picture_name(const std::string& scene, const Frame& frame, const Snapshot& snapshot) {
  std::string name = to_utf8(path_from_utf8(scene).stem());
  if (snapshot.target == kPictureTarget && snapshot.last) return name + ".png";
  const std::string& target = frame.targets[snapshot.target].name;
  const bool plain = !target.empty() && (target[0] < '0' || target[0] > '9') &&
                     target.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-.") == std::string::npos;
  return concat(name, "@", plain ? target : concat(snapshot.target),
                snapshot.last ? "" : concat("@", snapshot.pass), ".png");
}

// Eight-bit colour is stored as it looks. The bytes of any other format are stored as they are, four to a
// pixel of the PNG: first the first four of every pixel, and so on down the picture.
Extent png_size(const Target& target) {
  return {target.width, target.height * ((info(target.format).bytes + 3) / 4)};
}

template <class Visit>
void for_each_piece(const Target& target, const Visit& visit) {
  const int bytes = info(target.format).bytes;
  for (int first = 0; first < bytes; first += 4) {
    for (int y = 0; y < target.height; ++y) {
      for (int x = 0; x < target.width; ++x)
        visit(x, y, first, first / 4 * target.height + y, std::min(bytes, 4));
    }
  }
}

std::string encode_picture(const Image& image, const Target& target) {
  if (has_byte_channels(image.format)) return encode_png(image.view());
  Image png(png_size(target).width, png_size(target).height);
  for_each_piece(target, [&](int x, int y, int first, int png_y, int size) {
    std::memcpy(png.pixel(x, png_y), image.pixel(x, y) + first, size);
  });
  return encode_png(png.view());
}

Image decode_picture(Image png, const Target& target) {
  if (has_byte_channels(target.format)) {
    png = convert(png.view(), with_srgb(target.format, false));
    png.format = target.format;
    return png;
  }
  Image image(target.width, target.height, target.format);
  for_each_piece(target, [&](int x, int y, int first, int png_y, int size) {
    std::memcpy(image.pixel(x, y) + first, png.pixel(x, png_y), size);
  });
  return image;
}

// A device's depth is evidence. The CPU's is stored only if something uses it.
bool worth_storing(const Frame& frame, const Snapshot& snapshot, bool from_device) {
  const Target& target = frame.targets[snapshot.target];
  return from_device || snapshot.sampled || target.read_back || !info(target.format).depth;
}

bool has_pixels(const Path& file, const Image& image, const Target& target) {
  try {
    const Image png = load_image(file);
    return Extent{png.width, png.height} == png_size(target) && png.format == Format::rgba8 &&
           decode_picture(png, target) == image;
  } catch (const Error&) {
    return false;
  }
}

bool lists(const ManifestEntry& entry, const std::string& picture) {
  return std::find(entry.pictures.begin(), entry.pictures.end(), picture) != entry.pictures.end();
}

bool is_hardware(const std::optional<d3d11::DeviceInfo>& device) { return device && device->hardware; }

// The CPU refuses an endless shader, so that no device is given one.
void try_on_cpu(const Frame& frame, const Backend& backend, int threads) {
  if (backend.device) cpu_backend({.threads = threads}).render(frame);
}

void judge(SceneResult& result, const std::vector<Deviation>& deviations) {
  const std::uint64_t unexplained =
      result.comparison->count(Cause::unexplained) + result.comparison->unexplained_queries();
  result.verdict = unexplained == 0 ? Verdict::passed : Verdict::failed;
  std::uint64_t allowed = 0;
  std::string reasons;
  for (const Deviation& deviation : deviations) {
    if (!deviation.applies(result.name, result.ours) && !deviation.applies(result.name, result.theirs))
      continue;
    allowed += deviation.pixels;
    reasons += (reasons.empty() ? "" : "; ") + deviation.reason;
  }
  if (allowed == 0) return;
  if (unexplained > allowed) {
    result.message = concat("more than the ", allowed, " of its recorded deviation");
  } else if (unexplained > 0) {
    result.verdict = Verdict::deviates;
    result.message = "recorded deviation: " + reasons;
  } else if (!result.ours) {
    // Nothing but the CPU can have changed. A live device may just have a better driver.
    result.verdict = Verdict::failed;
    result.message = concat("its recorded deviation no longer shows: remove it from ", kDeviations);
  }
}

}  // namespace

std::string as_argument(const Path& path) {
  const std::string text = to_utf8(path);
  return text.starts_with('-') ? "./" + text : text;
}

SceneResult guarded(std::string name, const std::function<void(SceneResult&)>& action) {
  const auto start = std::chrono::steady_clock::now();
  SceneResult result{std::move(name)};
  try {
    action(result);
  } catch (const Unavailable&) {
    throw;
  } catch (const Error& error) {
    result.verdict = Verdict::error;
    result.message = error.what();
    if (result.message.find(result.name) == std::string::npos)
      result.message = concat(result.name, ": ", error.what());
  }
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return result;
}

GoldenFolder::GoldenFolder(Path folder)
    : folder_(std::move(folder)),
      scenes_(find_scenes(folder_)),
      manifest_(read_manifest(folder_ / kPictures / kManifest)),
      deviations_(read_deviations(folder_ / kDeviations)) {}

bool GoldenFolder::has(const std::string& scene) const {
  return std::binary_search(scenes_.begin(), scenes_.end(), scene);
}

std::vector<std::string> GoldenFolder::lost_scenes() const {
  std::vector<std::string> lost;
  for (const auto& entry : manifest_) {
    if (!has(entry.first)) lost.push_back(entry.first);
  }
  return lost;
}

Path GoldenFolder::pictures_folder(const std::string& scene) const {
  return (folder_ / kPictures / path_from_utf8(scene)).parent_path();
}

std::optional<Capture> GoldenFolder::load_capture(const std::string& scene, const Frame& frame,
                                                  const ManifestEntry& entry, std::string& problem) const {
  Capture capture{plan_snapshots(frame), entry.queries};
  for (Snapshot& snapshot : capture.snapshots) {
    const std::string name = picture_name(scene, frame, snapshot);
    const Target& target = frame.targets[snapshot.target];
    if (!lists(entry, name) && info(target.format).depth && !snapshot.sampled) continue;
    const Path file = pictures_folder(scene) / path_from_utf8(name);
    if (!fs::exists(file)) {
      problem = concat(to_utf8(file), " is missing");
      return {};
    }
    Image png = load_image(file);
    if (const Extent size = png_size(target); size != Extent{png.width, png.height}) {
      problem =
          concat(to_utf8(file), " is ", png.width, "x", png.height, ", not ", size.width, "x", size.height);
      return {};
    }
    if (png.format != Format::rgba8) fail(to_utf8(file), ": not an eight-bit PNG");
    snapshot.image = decode_picture(std::move(png), target);
  }
  return capture;
}

void GoldenFolder::compare_with_stored(SceneResult& result, const Backend& backend, int threads) const {
  const Path path = folder_ / path_from_utf8(result.name);
  result.verdict = Verdict::failed;
  if (!has(result.name)) {
    result.message = "the scene is gone; `topleft golden update` removes its pictures";
    return;
  }
  const Scene scene(path, {.threads = threads});
  const auto found = manifest_.find(result.name);
  if (found == manifest_.end()) {
    result.message = "its picture is missing; `topleft golden update` stores one";
    return;
  }
  const ManifestEntry& entry = found->second;
  const Frame frame = scene.frame();
  const bool stale = entry.hash != hash_of_files(scene.files());
  std::optional<Capture> stored = load_capture(result.name, frame, entry, result.message);
  if (stored && (!stale || stored->queries.size() == frame.queries.size())) {
    try_on_cpu(frame, backend, threads);
    result.ours = backend.device;
    result.theirs = entry.device;
    result.stored = true;
    result.trace_arguments = {as_argument(path)};
    result.comparison =
        compare(frame, backend, std::move(*stored),
                {threads, backend.device || entry.device ? Scrutiny::differences : Scrutiny::exact});
    judge(result, deviations_);
  }
  if (stale) {
    result.verdict = Verdict::failed;
    result.message = "stale: the scene or a file that it reads has changed since `topleft golden update`";
  }
}

SceneResult GoldenFolder::check(const std::string& scene, const Backend& backend, int threads) const {
  return guarded(scene, [&](SceneResult& result) { compare_with_stored(result, backend, threads); });
}

bool GoldenFolder::update(const std::string& scene, const Backend& backend, const UpdateOptions& options) {
  const auto old = manifest_.find(scene);
  if (old != manifest_.end() && is_hardware(old->second.device) && !is_hardware(backend.device) &&
      !options.replace_hardware) {
    fail(scene, ": its pictures come from ", old->second.device->name,
         "; update them on a GPU with --backend d3d11, or give --replace-hardware");
  }
  if (!has(scene)) {
    record(scene, {}, {});
    return true;
  }
  if (old == manifest_.end() && printable(scene) != scene) {
    fail(scene, ": the name is not UTF-8, or has a control character; rename the file");
  }
  const Scene source(folder_ / path_from_utf8(scene), {.threads = options.threads});
  const Frame frame = source.frame();
  try_on_cpu(frame, backend, options.threads);
  const Capture drawn = capture(frame, backend);
  ManifestEntry entry{hash_of_files(source.files()), backend.device, {}, drawn.queries};
  std::vector<NewFile> files;
  for (const Snapshot& snapshot : drawn.snapshots) {
    if (snapshot.image.bytes.empty() || !worth_storing(frame, snapshot, backend.device.has_value())) continue;
    const Target& target = frame.targets[snapshot.target];
    const Path file = pictures_folder(scene) /
                      path_from_utf8(entry.pictures.emplace_back(picture_name(scene, frame, snapshot)));
    // Another compressor would write other bytes for the same pixels, which version control would show.
    if (!has_pixels(file, snapshot.image, target))
      files.push_back({file, encode_picture(snapshot.image, target)});
  }
  if (files.empty() && old != manifest_.end() && manifest_text({*old}) == manifest_text({{scene, entry}}))
    return false;
  record(scene, entry, std::move(files));
  return true;
}

std::optional<std::string> GoldenFolder::other_owner(const std::string& scene,
                                                     const std::string& picture) const {
  for (const auto& [other, entry] : manifest_) {
    if (other != scene && lists(entry, picture) && pictures_folder(other) == pictures_folder(scene))
      return other;
  }
  return std::nullopt;
}

void GoldenFolder::record(const std::string& scene, const std::optional<ManifestEntry>& entry,
                          std::vector<NewFile> files) {
  const auto lock = os::FileLock::acquire(os::cache_folder() / "manifest.lock");
  const Path path = folder_ / kPictures / kManifest;
  manifest_ = read_manifest(path);  // another process may have changed it
  Manifest next = manifest_;
  std::vector<std::string> unused = next[scene].pictures;
  next.erase(scene);
  if (entry) {
    next[scene] = *entry;
    for (const std::string& picture : entry->pictures) {
      const std::optional<std::string> other = other_owner(scene, picture);
      if (other && has(*other))
        fail(scene, ": ", *other, " has a picture ", picture, " too; rename one of them");
      std::erase(unused, picture);
    }
  }
  files.push_back({path, manifest_text(next)});
  write_files(files);
  manifest_ = std::move(next);
  std::error_code ignored;
  for (const std::string& picture : unused) {
    if (!other_owner(scene, picture)) fs::remove(pictures_folder(scene) / path_from_utf8(picture), ignored);
  }
}

}  // namespace topleft::golden
