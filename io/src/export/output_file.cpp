// Writes a file under a temporary name, and renames it into place.
#include "credence/io/output_file.hpp"

#include "export/replacement.hpp"
#include "text/input.hpp"
#include "text/unicode.hpp"

#include <zlib.h>

#include <array>
#include <cerrno>

namespace credence {

struct OutputFile::State {
  explicit State(const std::string& name)
      : path(name), file(name), packed(lower_case(name).ends_with(".gz")) {
    if (packed && deflateInit2(&stream, Z_BEST_SPEED + 2, Z_DEFLATED, MAX_WBITS + 16, MAX_MEM_LEVEL,
                               Z_DEFAULT_STRATEGY) != Z_OK) {
      throw std::bad_alloc();
    }
  }
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() {
    if (packed) deflateEnd(&stream);
  }

  void write_plain(std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t written = ::write(file.descriptor(), bytes.data(), bytes.size());
      if (written < 0 && errno != EINTR) throw_system_error("write", path);
      if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
    }
  }

  void write_packed(std::string_view bytes, int flush) {
    std::array<char, 1U << 16U> block;
    stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
    stream.avail_in = static_cast<uInt>(bytes.size());
    do {
      stream.next_out = reinterpret_cast<Bytef*>(block.data());
      stream.avail_out = block.size();
      deflate(&stream, flush);
      write_plain({block.data(), block.size() - stream.avail_out});
    } while (stream.avail_out == 0);
    // What could not be read back is not written.
    check_unpacked_size(stream.total_out, stream.total_in, path);
  }

  std::string path;
  Replacement file;
  bool packed;
  z_stream stream{};
};

OutputFile::OutputFile(const std::string& path) : state_(std::make_unique<State>(path)) {}

OutputFile::~OutputFile() = default;

void OutputFile::write(std::string_view bytes) {
  if (!state_->packed) return state_->write_plain(bytes);
  constexpr std::size_t step = std::size_t{1} << 30U;  // zlib counts in 32 bits
  for (std::size_t at = 0; at < bytes.size(); at += step)
    state_->write_packed(bytes.substr(at, step), Z_NO_FLUSH);
}

void OutputFile::commit() {
  if (state_->packed) state_->write_packed({}, Z_FINISH);
  state_->file.commit();
}

}  // namespace credence
