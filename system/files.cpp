#include "system/files.h"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <list>
#include <random>

#include "system/platform.h"

namespace topleft {
namespace {

namespace fs = std::filesystem;

std::string lower_case(std::string text) {
  for (char& c : text) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return text;
}

// File streams leave their cause in errno.
std::error_code stream_error() { return {errno ? errno : EIO, std::generic_category()}; }

// The folder's only entry with this name in any letter case; the name itself if there are none or several.
Path match_case(const Path& folder, const Path& name) {
  std::error_code error;
  if (fs::exists(folder / name, error)) return name;
  const std::string wanted = lower_case(to_utf8(name));
  Path match;
  int matches = 0;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, error), end; entry != end;
       entry.increment(error)) {
    if (lower_case(to_utf8(entry->path().filename())) != wanted) continue;
    match = entry->path().filename();
    ++matches;
  }
  return matches == 1 ? match : name;
}

std::error_code write_directly(const Path& path, std::string_view bytes) {
  errno = 0;
  std::ofstream file(path, std::ios::binary);
  file.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  if (file) file.close();
  return file ? std::error_code{} : stream_error();
}

// Also where the last link dangles, unlike canonical().
Path follow_links(Path path) {
  std::error_code error;
  constexpr int kMostLinks = 40;
  for (int depth = 0; depth < kMostLinks && fs::is_symlink(path, error); ++depth) {
    path = path.parent_path() / fs::read_symlink(path, error);
  }
  return path;
}

// A file's new bytes, which wait beside it until commit(). A device or a pipe gets them at once.
class Replacement {
 public:
  // The bytes must outlive this object.
  Replacement(const Path& path, std::string_view bytes)
      : path_(path), file_(follow_links(path)), bytes_(bytes) {}
  ~Replacement() {
    std::error_code ignored;
    if (!temporary_.empty()) fs::remove(temporary_, ignored);
  }
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;

  void write() {
    std::error_code error, ignored;
    old_ = fs::status(path_, ignored);
    if (fs::is_directory(old_) || !path_.has_filename())
      fail(to_utf8(path_), ": cannot write: it is a folder");
    if (fs::exists(old_) && !fs::is_regular_file(old_)) return check(write_directly(path_, bytes_));
    const Path folder = file_.parent_path();
    if (!folder.empty()) fs::create_directories(folder, error);
    check(error);
    std::random_device random;
    temporary_ = folder / concat(".topleft-", random(), "-", random(), ".tmp");
    give_name_ = os::write_unnamed(folder, bytes_);
    if (!give_name_) check(write_directly(temporary_, bytes_));
  }

  void commit() {
    if (temporary_.empty()) return;
    if (give_name_ && !give_name_(temporary_)) check(write_directly(temporary_, bytes_));
    std::error_code error, ignored;
    if (fs::exists(old_)) fs::permissions(temporary_, old_.permissions(), ignored);
    fs::rename(temporary_, file_, error);
    check(error);
    temporary_.clear();
  }

 private:
  void check(std::error_code error) const {
    if (error) fail(to_utf8(path_), ": cannot write: ", error.message());
  }

  Path path_, file_, temporary_;  // as given, at the end of its links, and beside that
  std::string_view bytes_;
  fs::file_status old_;
  os::Naming give_name_;
};

}  // namespace

Path path_from_utf8(std::string_view text) {
  try {
    return {std::u8string(text.begin(), text.end())};
  } catch (const std::system_error&) {
    fail(text, ": the name is not valid UTF-8");
  }
}

std::string to_utf8(const Path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

std::string extension_of(const Path& path) { return lower_case(to_utf8(path.extension())); }

Path resolve_path(const Path& referrer, std::string_view written) {
  std::string text(written);
  std::replace(text.begin(), text.end(), '\\', '/');
  const Path name = path_from_utf8(text);
  Path exact = referrer.parent_path() / name;
  std::error_code error;
  if (fs::exists(exact, error)) return exact;
  Path matched = name.has_root_path() ? name.root_path() : referrer.parent_path();
  for (const Path& part : name.relative_path()) matched /= match_case(matched, part);
  return fs::exists(matched, error) ? matched : exact;
}

std::string read_file(const Path& path, std::uint64_t max_bytes) {
  const auto refuse = [&](const auto&... cause) { fail(to_utf8(path), ": cannot read: ", cause...); };
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (status.type() == fs::file_type::not_found) refuse("no such file");
  if (error) refuse(error.message());
  if (!fs::is_regular_file(status))
    refuse(fs::is_directory(status) ? "it is a folder" : "it is no regular file");
  const std::uintmax_t size = fs::file_size(path, error);
  if (error) refuse(error.message());
  if (size > max_bytes) refuse("it has ", size, " bytes, and the limit is ", max_bytes);

  errno = 0;
  std::ifstream file(path, std::ios::binary);
  std::string bytes(file ? size : 0, '\0');
  if (!file.read(bytes.data(), static_cast<std::streamsize>(bytes.size()))) refuse(stream_error().message());
  return bytes;
}

void write_file(const Path& path, std::string_view bytes) {
  Replacement replacement(path, bytes);
  replacement.write();
  replacement.commit();
}

void write_files(const std::vector<NewFile>& files) {
  std::list<Replacement> replacements;
  for (const NewFile& file : files) replacements.emplace_back(file.path, file.bytes).write();
  for (Replacement& replacement : replacements) replacement.commit();
}

}  // namespace topleft
