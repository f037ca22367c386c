// The results of comparing some scenes, as text, JSON, JUnit XML and one HTML page.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "golden/comparison.h"
#include "system/files.h"

namespace topleft::golden {

enum class Verdict : std::uint8_t {
  passed,
  deviates,  // as recorded: an expected failure
  failed,
  error,  // the scene could not be read or drawn
};

struct SceneResult {
  std::string name;
  Verdict verdict = Verdict::passed;
  std::string message;  // one line; may be empty if the comparison says it all
  std::optional<Comparison> comparison;
  std::optional<d3d11::DeviceInfo> ours, theirs;  // absent for the CPU
  bool stored = false;                            // their pictures came from files
  // What follows `topleft trace`, except for the pixel. Empty if the frame came from no file.
  std::vector<std::string> trace_arguments;
  double seconds = 0;
};

// Replaces control characters and bytes that are not UTF-8, which names from files may hold.
std::string printable(std::string_view text);
// The command that shows a pixel's history, quoted for this system's shell. Empty if there is none.
std::string trace_command(const SceneResult& scene, const TargetComparison& target, int x, int y);
// One line that says what drew each side.
std::string sides_text(const SceneResult& scene);
// A few lines for a terminal.
std::string to_text(const SceneResult& scene);

// Keeps the results in their written form, not their pixels.
class Report {
 public:
  explicit Report(bool with_pictures = true) : with_pictures_(with_pictures) {}

  void add(const SceneResult& scene);
  std::size_t count(Verdict verdict) const;

  std::string summary() const;
  std::string json() const;
  std::string junit() const;
  // Needs no other file and no network.
  std::string html() const;
  // Writes report.html, report.json and junit.xml, with `suffix` before each dot. Returns the first.
  Path write(const Path& folder, const std::string& suffix = "") const;

 private:
  struct Entry;

  bool with_pictures_;
  std::vector<std::shared_ptr<const Entry>> entries_;
};

}  // namespace topleft::golden
