// POSIX and Windows versions of the few calls that the standard library lacks.
#include "pipeline/os.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>

#include "scenes/input/errors.h"

#ifdef _WIN32
#include <io.h>
#include <sys/locking.h>
#else
#include <sys/file.h>
#include <unistd.h>
#endif

namespace probekiln::os {
namespace {

#ifdef _WIN32
int create(const std::filesystem::path& path, int flags) {
  return _wopen(path.c_str(), O_WRONLY | O_CREAT | O_BINARY | flags, _S_IREAD | _S_IWRITE);
}
bool flush_to_disk(int file) {
  return _commit(file) == 0;
}
bool is_locked_by_another(int file) {
  return _locking(file, _LK_NBLCK, 1) != 0;
}
#else
int create(const std::filesystem::path& path, int flags) {
  return open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0666);
}
bool flush_to_disk(int file) {
  return fsync(file) == 0;
}
// Some network file systems have no locks, and must still take a bake.
bool is_locked_by_another(int file) {
  return flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}
#endif

[[noreturn]] void fail_to_write(const std::filesystem::path& path, int error) {
  fail("{}: cannot be written: {}", to_utf8(path), std::generic_category().message(error));
}

}  // namespace

void write_durably(const std::filesystem::path& path, ByteSpan bytes) {
  const int file = create(path, O_TRUNC);
  if (file < 0) fail_to_write(path, errno);
  int error = 0;
  while (!bytes.empty() && error == 0) {
    const auto written =
        write(file, bytes.data(), static_cast<unsigned>(std::min<std::size_t>(bytes.size(), 1 << 30)));
    if (written >= 0) {
      bytes = bytes.subspan(written);
    } else if (errno != EINTR) {
      error = errno;
    }
  }
  if (error == 0 && !flush_to_disk(file)) error = errno;
  if (close(file) != 0 && error == 0) error = errno;
  if (error != 0) fail_to_write(path, error);
}

void sync_folder([[maybe_unused]] const std::filesystem::path& folder) {
#ifndef _WIN32
  // Not every file system can, and the bake is whole either way.
  const int file = open(folder.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return;
  fsync(file);
  close(file);
#endif
}

bool is_terminal(std::FILE* stream) {
  return isatty(fileno(stream)) != 0;
}

FileLock::FileLock(const std::filesystem::path& path) : file_(create(path, 0)) {
  if (file_ < 0) fail_to_write(path, errno);
  held_ = !is_locked_by_another(file_);
}

FileLock::~FileLock() {
  close(file_);
}

}  // namespace probekiln::os
