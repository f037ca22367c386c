// A temporary folder for the files that a test writes.
#pragma once

#include <random>
#include <string_view>

#include "rasterizer/frame/error.h"
#include "system/files.h"

namespace topleft::test {

// A new folder, removed with all that is in it.
class Scratch {
 public:
  Scratch() { std::filesystem::create_directories(folder); }
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(folder, ignored);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  Path operator/(std::string_view name) const { return folder / path_from_utf8(name); }
  Path write(std::string_view name, std::string_view bytes) const {
    write_file(*this / name, bytes);
    return *this / name;
  }

  const Path folder =
      std::filesystem::temp_directory_path() / concat("topleft-test-", std::random_device()());
};

}  // namespace topleft::test
