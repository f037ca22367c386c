// What posix/ and windows/ each give to system.cpp and files.cpp. They also define the rest of system.h.
#pragma once

#include <array>
#include <condition_variable>
#include <functional>
#include <mutex>

#include "system/files.h"
#include "system/system.h"

namespace topleft::os {

using std::chrono::milliseconds;

// The bytes that a read or a write moved: 0 if the other end is closed, and none after a time-out.
using Moved = std::optional<std::size_t>;

// What a child's watching thread has learnt about it.
class Outcome {
 public:
  // Keeps what `read` gives, and returns its count. While it reads, take_errors() waits.
  template <class Read>
  Moved add_errors(Read read) {
    constexpr std::size_t kKeptAtEachEnd = 1 << 18;
    const std::lock_guard lock(mutex_);
    std::array<char, 4096> text;
    const Moved count = read(std::span<char>(text));
    errors_.append(text.data(), count.value_or(0));
    if (errors_.size() > 3 * kKeptAtEachEnd) errors_.erase(kKeptAtEachEnd, kKeptAtEachEnd);
    return count;
  }
  std::string take_errors() {
    const std::lock_guard lock(mutex_);
    return std::exchange(errors_, {});
  }
  void set_status(int status) {
    const std::lock_guard lock(mutex_);
    status_ = status;
    ended_.notify_all();
  }
  std::optional<int> wait(milliseconds patience) {
    std::unique_lock lock(mutex_);
    ended_.wait_for(lock, patience, [&] { return status_.has_value(); });
    return status_;
  }

 private:
  std::mutex mutex_;
  std::condition_variable ended_;
  std::string errors_;
  std::optional<int> status_;
};

// The running program behind a Child. Destroying this ends it.
class Process {
 public:
  virtual ~Process() = default;

  virtual Moved write(std::span<const char> bytes, milliseconds patience) = 0;
  virtual Moved read(std::span<char> bytes, milliseconds patience) = 0;
  virtual void close_input() = 0;
  // Gives `outcome` what is waiting on standard error. False once that is closed.
  bool drain_errors();

  Outcome outcome;

 private:
  // Does not wait.
  virtual Moved read_errors(std::span<char> bytes) = 0;
};

std::unique_ptr<Process> start_process(const Command& command);

bool is_program(const Path& file);
// As find_program(), but absolute. Throws Unavailable.
Path require_program(const std::string& name);

// Writes a file that has no name yet, and so vanishes if our process is interrupted. The result gives it a
// name in the same folder, or says that it cannot. Empty if the file could not be written in this way.
using Naming = std::function<bool(const Path&)>;
Naming write_unnamed(const Path& folder, std::string_view bytes);

// The user's cache, and a place among the temporary files.
std::array<Path, 2> cache_candidates();
// False if the folder cannot be made or written, or is another user's.
bool make_own_folder(const Path& folder);

}  // namespace topleft::os
