#include "system/files.h"

#include "tests/assets/fixtures.h"

#ifdef __linux__
#include <sys/resource.h>

#include <csignal>
#endif

namespace topleft::test {
namespace {

TEST_CASE("files with any name are written and read back") {
  const Scratch folder;
  const std::string bytes("a\0\r\n\x1A", 5);
  const Path path = folder.write("new folder/gr\xC3\xBCn $(x) \xE6\x97\xA5.BIN", bytes);
  CHECK(read_file(path) == bytes);
  CHECK(to_utf8(path).ends_with("gr\xC3\xBCn $(x) \xE6\x97\xA5.BIN"));
  CHECK(extension_of(path) == ".bin");
}

TEST_CASE("a file that cannot be read or written is named, with the cause") {
  const Scratch folder;
  const Path path = folder.write("in/five", "12345");
  CHECK_FAILS(read_file(folder / "absent"), "absent: cannot read: no such file");
  CHECK_FAILS(read_file(folder / "in"), "folder");
  CHECK_FAILS(read_file(path, 4), "the limit is 4");
  CHECK_FAILS(write_file(folder / "in", ""), "folder");
  CHECK_FAILS(write_file(path / "below", ""), "cannot write");
}

TEST_CASE("paths written on Windows resolve") {
  const Scratch folder;
  folder.write("maps/Wood.png", "wood");
  CHECK(read_file(resolve_path(folder / "scene.json", "maps\\Wood.png")) == "wood");
  CHECK(read_file(resolve_path(folder / "scene.json", ".\\MAPS\\wood.PNG")) == "wood");
  CHECK(resolve_path(folder / "scene.json", "Maps/absent.png") == folder / "Maps/absent.png");
}

#ifdef __linux__
TEST_CASE("a failed write leaves the old file whole, and nothing beside it") {
  const Scratch folder;
  const Path path = folder.write("out/picture", "old");
  rlimit saved{};
  getrlimit(RLIMIT_FSIZE, &saved);
  const rlimit full_disk{1000, saved.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  std::string message;
  setrlimit(RLIMIT_FSIZE, &full_disk);
  try {
    write_file(path, std::string(2000, 'x'));
  } catch (const Error& error) {
    message = error.what();
  }
  setrlimit(RLIMIT_FSIZE, &saved);
  std::signal(SIGXFSZ, handler);
  CHECK(message.ends_with("cannot write: File too large"));
  CHECK(read_file(path) == "old");
  CHECK(std::distance(std::filesystem::directory_iterator(folder / "out"), {}) == 1);
}

TEST_CASE("writing keeps a symbolic link and the file's permissions") {
  namespace fs = std::filesystem;
  const Scratch folder;
  const Path real = folder.write("real", "old");
  fs::permissions(real, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("real", folder / "link");
  write_file(folder / "link", "new");
  CHECK(read_file(real) == "new");
  CHECK(fs::status(real).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
}
#endif

}  // namespace
}  // namespace topleft::test
