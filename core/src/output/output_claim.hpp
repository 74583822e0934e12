// What is settled about an output before any work: that it can be written, and that nothing else will write it.
#pragma once

#include "output/descriptor.hpp"

namespace carom {

/// Devices and pipes can take several outputs, and so are never the same file.
bool are_same_file(const std::filesystem::path& a, const std::filesystem::path& b);

/// While it lives, no other claim to the same name is granted on this machine, even if the file is not there yet or
/// is replaced. It ends with the process, and leaves nothing on the disk.
class OutputClaim {
 public:
  /// Throws OutputError unless the file could be written. Changes nothing.
  explicit OutputClaim(const std::filesystem::path& path);

 private:
  Descriptor folder_;
};

}  // namespace carom
