// Whole files in and out, and paths as UTF-8 text. Failures throw an Error that starts with the file's name.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "rasterizer/frame/limits.h"

namespace topleft {

using Path = std::filesystem::path;

// Use these two, never Path(std::string) or Path::string(): on Windows those mean the ANSI code page.
Path path_from_utf8(std::string_view text);
std::string to_utf8(const Path& path);

// With its dot, in lower case: ".png".
std::string extension_of(const Path& path);

// The file that `written` means inside the file `referrer`. Backslashes count as slashes. If no file has that
// exact name, one that differs in letter case alone is taken, as it would be on Windows.
Path resolve_path(const Path& referrer, std::string_view written);

// Refuses anything but a regular file of at most `max_bytes`.
std::string read_file(const Path& path, std::uint64_t max_bytes = limits::kFileBytes);

// Writes beside the file and renames, so that a full disk or an interrupt leaves the old one whole. Makes
// missing folders, and writes through symbolic links. A device or a pipe is written directly.
void write_file(const Path& path, std::string_view bytes);

struct NewFile {
  Path path;
  std::string bytes;
};

// The same for files that belong together: none is replaced until all have been written.
void write_files(const std::vector<NewFile>& files);

}  // namespace topleft
