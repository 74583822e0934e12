#pragma once

#include <stdexcept>

namespace carom {

/// The base of every error that Carom throws.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A definition or an argument was refused. The world is as it was before the call.
struct InputError : Error {
  using Error::Error;
};

/// The motion has no continuation, as in a jam. The world stands whole at the time that it reached.
struct MotionError : Error {
  using Error::Error;
};

/// A file could not be written.
struct OutputError : Error {
  using Error::Error;
};

}  // namespace carom
