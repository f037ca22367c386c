// A folder of scenes with stored pictures. docs/comparing.md describes its layout.
#pragma once

#include <string>
#include <vector>

#include "golden/manifest.h"
#include "golden/report/report.h"

namespace topleft::golden {

// Takes every `count`th item, starting with the `index`th. The first is 1.
struct Shard {
  int index = 1, count = 1;

  bool takes(std::size_t item) const { return static_cast<int>(item % count) + 1 == index; }
};

struct UpdateOptions {
  int threads = 0;
  // Pictures from a GPU cannot be made again on most machines, so only a GPU replaces them unless this is
  // set.
  bool replace_hardware = false;
};

class GoldenFolder {
 public:
  // Throws Error if there is no scene in it, or if its manifest or deviations cannot be read.
  explicit GoldenFolder(Path folder);

  // The JSON files in the folder and below it, relative to it and sorted.
  const std::vector<std::string>& scenes() const { return scenes_; }
  bool has(const std::string& scene) const;
  // Those that the manifest lists, and that are gone.
  std::vector<std::string> lost_scenes() const;

  // Exactly if the CPU drew both sides, and otherwise by cause. Writes nothing. A scene that cannot be read
  // or drawn gives Verdict::error.
  SceneResult check(const std::string& scene, const Backend& backend, int threads = 0) const;

  // Draws a scene and stores its pictures, or deletes those of a lost one. Returns whether anything changed.
  // If a file cannot be written, the scene keeps all its old pictures.
  // Several processes may update different scenes of one folder at once.
  bool update(const std::string& scene, const Backend& backend, const UpdateOptions& options = {});

 private:
  Path pictures_folder(const std::string& scene) const;
  std::optional<Capture> load_capture(const std::string& scene, const Frame& frame,
                                      const ManifestEntry& entry, std::string& problem) const;
  void compare_with_stored(SceneResult& result, const Backend& backend, int threads) const;
  // Stores `files` together with the scene's entry, or removes that. Deletes the pictures left unused.
  void record(const std::string& scene, const std::optional<ManifestEntry>& entry,
              std::vector<NewFile> files);
  // The other scene, if any, that has this picture of `scene`.
  std::optional<std::string> other_owner(const std::string& scene, const std::string& picture) const;

  Path folder_;
  std::vector<std::string> scenes_;
  Manifest manifest_;
  std::vector<Deviation> deviations_;
};

// A path as an argument of a command, where it must not look like an option.
std::string as_argument(const Path& path);

// Fills in a result through `action`, and times it. An Error, other than Unavailable, becomes its verdict.
SceneResult guarded(std::string name, const std::function<void(SceneResult&)>& action);

}  // namespace topleft::golden
