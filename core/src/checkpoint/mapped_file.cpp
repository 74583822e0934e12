#include "checkpoint/mapped_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "checkpoint/codec.hpp"
#include "output/descriptor.hpp"

namespace carom::checkpoint {

MappedFile::MappedFile(const std::filesystem::path& path) {
  const auto fail = [] { throw Unreadable(std::generic_category().message(errno)); };
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status {};
  if (!file || fstat(file.get(), &status) != 0) fail();
  if (!S_ISREG(status.st_mode)) throw Unreadable("every rank reads it, so it must be a regular file");
  if (status.st_size == 0) return;
  start_ = mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, file.get(), 0);
  if (start_ == MAP_FAILED) fail();  // NOLINT(performance-no-int-to-ptr)
  size_ = status.st_size;
}

MappedFile::~MappedFile() {
  if (size_ > 0) munmap(start_, size_);
}

void MappedFile::release() const {
  if (size_ > 0) madvise(start_, size_, MADV_DONTNEED);
}

}  // namespace carom::checkpoint
