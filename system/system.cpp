// The part of system.h that is the same on every system.
#include "system/system.h"

#include "system/platform.h"

namespace topleft::os {
namespace {

[[noreturn]] void time_out(const std::string& program, milliseconds patience) {
  throw Timeout(concat(program, " did not answer within ", patience.count() / 1000.0, " s"));
}

}  // namespace

bool Process::drain_errors() {
  for (;;) {
    const Moved count = outcome.add_errors([&](std::span<char> text) { return read_errors(text); });
    if (count.value_or(0) == 0) return !count;
  }
}

Child::Child(const Command& command) : name_(command.arguments.at(0)) {
  try {
    process_ = start_process(command);
  } catch (const std::system_error& error) {
    fail("cannot start ", name_, ": ", error.what());
  }
}

Child::~Child() = default;

bool Child::write(std::span<const char> bytes, milliseconds patience) {
  while (!bytes.empty()) {
    const Moved count = process_->write(bytes, patience);
    if (!count) time_out(name_, patience);
    if (*count == 0) return false;
    bytes = bytes.subspan(*count);
  }
  return true;
}

std::size_t Child::read_some(std::span<char> bytes, milliseconds patience) {
  const Moved count = process_->read(bytes, patience);
  if (!count) time_out(name_, patience);
  return *count;
}

int Child::wait(milliseconds patience) {
  const std::optional<int> status = process_->outcome.wait(patience);
  if (!status) time_out(name_, patience);
  return *status;
}

void Child::close_input() { process_->close_input(); }

std::string Child::take_errors() {
  process_->drain_errors();
  return process_->outcome.take_errors();
}

Finished run(const Command& command, milliseconds patience) {
  Child child(command);
  child.close_input();
  Finished finished;
  std::array<char, 16384> text;
  while (const std::size_t count = child.read_some(text, patience)) {
    finished.output.append(text.data(), count);
  }
  finished.status = child.wait(patience);
  finished.errors = child.take_errors();
  return finished;
}

std::optional<Path> find_program(const std::string& name) {
  Path file = path_from_utf8(name);
  if (kWindows && !file.has_extension()) file += ".exe";
  if (file.has_parent_path()) return is_program(file) ? std::optional(file) : std::nullopt;
  std::istringstream folders(environment_variable("PATH"));
  for (std::string folder; std::getline(folders, folder, kWindows ? ';' : ':');) {
    if (!folder.empty() && is_program(path_from_utf8(folder) / file)) return path_from_utf8(folder) / file;
  }
  return std::nullopt;
}

Path require_program(const std::string& name) {
  const auto found = find_program(name);
  if (!found) throw Unavailable(concat("the program '", name, "' was not found"));
  return std::filesystem::absolute(*found);
}

std::unique_ptr<FileLock> FileLock::acquire(const Path& file) {
  return std::unique_ptr<FileLock>(new FileLock(file, true));
}

std::unique_ptr<FileLock> FileLock::try_acquire(const Path& file) {
  std::unique_ptr<FileLock> lock(new FileLock(file, false));
  return lock->held_ ? std::move(lock) : nullptr;
}

Path cache_folder() {
  const std::array<Path, 2> candidates = cache_candidates();
  for (const Path& folder : candidates) {
    if (folder.is_absolute() && make_own_folder(folder)) return folder;
  }
  fail("cannot write to the cache folder ", to_utf8(candidates[0]), ", nor to ", to_utf8(candidates[1]));
}

}  // namespace topleft::os
