#pragma once

#include <stdexcept>

#define HRRP_PUBLIC __attribute__((visibility("default")))

namespace hrrp {

/// Bad input or options. The text names the cause and what to do about it.
class HRRP_PUBLIC Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A file could not be opened, read or written.
class HRRP_PUBLIC FileError : public Error {
 public:
  using Error::Error;
};

/// The user asked for the work to stop.
class HRRP_PUBLIC Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("cancelled") {}
};

}  // namespace hrrp
