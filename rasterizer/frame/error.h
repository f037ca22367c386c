// How every library of topleft reports a failure.
#pragma once

#include <locale>
#include <sstream>
#include <stdexcept>
#include <string>

namespace topleft {

// Bad input or a failed operation. The message is one line that names the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A back end cannot run on this machine.
class Unavailable : public Error {
 public:
  using Error::Error;
};

// Joins values as text, whatever locale the host program has set.
template <class... Parts>
std::string concat(const Parts&... parts) {
  std::ostringstream text;
  text.exceptions(std::ios::badbit);  // or running out of memory would cut the text short
  text.imbue(std::locale::classic());
  (text << ... << parts);
  return text.str();
}

template <class... Parts>
[[noreturn]] void fail(const Parts&... parts) {
  throw Error(concat(parts...));
}

}  // namespace topleft
