// Reaches the native half of the back end in a worker process under Wine.
#include <array>
#include <istream>
#include <ostream>

#include "d3d11_backend/wine/sandbox.h"
#include "d3d11_backend/wine/wire.h"

namespace topleft::d3d11 {
namespace {

constexpr const char* kWorkerName = "topleft-worker.exe";

Path find_worker(const DeviceOptions& options) {
  const std::string named =
      options.worker.empty() ? os::environment_variable("TOPLEFT_WORKER") : options.worker;
  const Path folder = os::executable_path().parent_path();
  std::vector<Path> places{folder / kWorkerName, folder / TOPLEFT_WORKER_FROM_BIN / kWorkerName};
#ifdef TOPLEFT_WORKER_BUILT
  places.push_back(Path(TOPLEFT_WORKER_BUILT) / kWorkerName);
#endif
  places.push_back(Path(TOPLEFT_WORKER_INSTALLED) / kWorkerName);
  // A user's own program finds the worker that came with the installed command.
  if (const auto command = os::find_program("topleft")) {
    places.push_back(command->parent_path() / TOPLEFT_WORKER_FROM_BIN / kWorkerName);
  }
  if (!named.empty()) places = {path_from_utf8(named)};
  std::error_code ignored;
  for (const Path& place : places) {
    if (std::filesystem::is_regular_file(place, ignored)) return std::filesystem::absolute(place);
  }
  throw Unavailable(
      concat("the Direct3D 11 worker ", to_utf8(places[0]),
             " is missing: build with MinGW (g++-mingw-w64-x86-64-posix) and cereal installed, or "
             "set TOPLEFT_WORKER"));
}

// A child's input and output as a stream buffer, which comes up short once the child is gone.
class PipeBuffer : public std::streambuf {
 public:
  PipeBuffer(os::Child& child, std::chrono::milliseconds patience) : child_(child), patience_(patience) {
    setp(out_.data(), out_.data() + out_.size());
  }

 protected:
  int sync() override {
    const bool written = child_.write({pbase(), pptr()}, patience_);
    setp(out_.data(), out_.data() + out_.size());
    return written ? 0 : -1;
  }
  int_type overflow(int_type next) override {
    return sync() == 0 ? sputc(traits_type::to_char_type(next)) : traits_type::eof();
  }
  int_type underflow() override {
    const std::size_t count = child_.read_some(in_, patience_);
    setg(in_.data(), in_.data(), in_.data() + count);
    return count ? traits_type::to_int_type(in_[0]) : traits_type::eof();
  }

 private:
  os::Child& child_;
  std::chrono::milliseconds patience_;
  std::array<char, 1 << 17> in_, out_;
};

class WorkerConnection : public Connection {
 public:
  WorkerConnection(const DeviceOptions& options, const Path& program)
      : options_(options),
        wine_(options),
        worker_(wine_.command_for(program)),
        pipes_(worker_, options.timeout) {
    std::string greeting(kGreeting.size(), '\0');
    try {
      if (pipes_.sgetn(greeting.data(), std::ssize(greeting)) == 0) fail("it ", ending());
      if (greeting != kGreeting) fail("it does not belong to this version of topleft");
    } catch (const Error& error) {
      throw Unavailable(
          concat("the Direct3D 11 worker ", to_utf8(program), " did not start: ", error.what()));
    }
  }

  Reply exchange(const Request& request) override {
    Reply reply;
    try {
      std::iostream stream(&pipes_);
      cereal::BinaryOutputArchive{stream}(request);
      pipes_.pubsync();
      cereal::BinaryInputArchive{stream}(reply);
    } catch (const os::Timeout&) {
      fail("the Direct3D 11 worker hung: no answer within ", options_.timeout.count() / 1000.0, " s");
    } catch (const cereal::Exception&) {
      fail("the Direct3D 11 worker crashed: it ", ending());
    }
    if (reply.status == Reply::Status::unavailable)
      reply.error += " (Wine, on display " + wine_.display() + ")";
    read_wine_log(reply);
    return reply;
  }

 private:
  std::string ending() {
    const int status = worker_.wait(std::chrono::seconds(10));
    return concat("ended with status ", status, last_words(worker_.take_errors()));
  }

  // When the driver refuses the GLSL that Wine makes of a shader, Wine draws with the last one that worked.
  void read_wine_log(Reply& reply) {
    std::istringstream lines(worker_.take_errors());
    std::string complaint;
    for (std::string line; std::getline(lines, line);) {
      if (options_.debug) reply.messages.push_back("wine: " + line);
      const std::size_t error = line.find(" error");
      if (complaint.empty() && error != std::string::npos &&
          line.find("glsl_info_log") != std::string::npos) {
        complaint = ":" + line.substr(error);
      }
      if (line.find("link status invalid") != std::string::npos) {
        reply.status = Reply::Status::failed;
        reply.error = "Wine cannot translate one of the frame's shaders to OpenGL" + complaint;
      }
    }
  }

  DeviceOptions options_;
  WineSandbox wine_;
  os::Child worker_;
  PipeBuffer pipes_;
};

}  // namespace

std::unique_ptr<Connection> connect(const DeviceOptions& options) {
  return std::make_unique<WorkerConnection>(options, find_worker(options));
}

}  // namespace topleft::d3d11
