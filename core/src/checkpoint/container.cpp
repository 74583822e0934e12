#include "checkpoint/container.hpp"

#define XXH_INLINE_ALL
#include <fmt/format.h>
#include <xxhash.h>

#include <fstream>

namespace carom::checkpoint {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSignature = "CAROMCKP";
constexpr std::string_view kEndMark = "CAROMEND";
constexpr std::size_t kHeadBytes = kSignature.size() + sizeof kFormat;
constexpr std::size_t kChecksumBytes = 8;
constexpr std::size_t kTailBytes = kEndMark.size() + kChecksumBytes;

void check_signature(std::string_view bytes) {
  if (kSignature.starts_with(bytes.substr(0, kSignature.size()))) return;
  throw Unreadable("it is not a checkpoint; carom run writes one with --checkpoint FILE");
}

/// Gives up after the first piece of anything that lacks the signature, however long that is.
std::string read_signed_file(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  for (std::vector<char> piece(std::size_t{1} << 20U); file;) {
    file.read(piece.data(), std::ssize(piece));
    bytes.append(piece.data(), file.gcount());
    check_signature(bytes);
  }
  if (!file.eof()) throw Unreadable(std::generic_category().message(errno));
  return bytes;
}

std::uint32_t format_of(std::string_view bytes) {
  return Decoder(bytes.substr(kSignature.size())).next<std::uint32_t>();
}

void check_frame(std::string_view bytes) {
  if (bytes.size() < kHeadBytes + kTailBytes) throw Unreadable("it is cut short");
  const std::uint32_t format = format_of(bytes);
  if (format > kFormat) {
    throw Unreadable(
        fmt::format("it is in the newer format {}, and this version of Carom reads up to format {}", format, kFormat));
  }
  const std::string_view summed = bytes.substr(0, bytes.size() - kChecksumBytes);
  if (!summed.ends_with(kEndMark)) {
    throw Unreadable(fmt::format("it is cut short after {} bytes, or altered at its end", bytes.size()));
  }
}

}  // namespace

std::uint64_t checksum_of(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

struct SectionWriter::Checksum {
  XXH3_state_t state{};
};

SectionWriter::SectionWriter(const OutputTarget& target)
    : file_(target, OutputFile::Mode::whole), checksum_(std::make_unique<Checksum>()) {
  XXH3_64bits_reset(&checksum_->state);
  Encoder format;
  format(kFormat);
  write(kSignature);
  write(format.bytes());
}

SectionWriter::~SectionWriter() = default;

void SectionWriter::write(std::string_view bytes) {
  XXH3_64bits_update(&checksum_->state, bytes.data(), bytes.size());
  file_.write(bytes);
}

void SectionWriter::begin_section(const std::string& name, const Encoder& head, std::uint64_t more_bytes) {
  Encoder heading;
  heading(name, head.bytes().size() + more_bytes);
  write(heading.bytes());
  write(head.bytes());
}

void SectionWriter::close() {
  write(kEndMark);
  Encoder checksum;
  checksum(std::uint64_t{XXH3_64bits_digest(&checksum_->state)});
  file_.write(checksum.bytes());
  file_.close();
}

bool is_checkpoint(const fs::path& path) {
  if (std::error_code absent; !fs::is_regular_file(path, absent)) return false;
  std::string head(kSignature.size(), '\0');
  std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head));
  return head == kSignature;
}

SectionReader::SectionReader(const fs::path& path, const Ranks& ranks) {
  if (ranks.is_alone()) {
    bytes_ = read_ = read_signed_file(path);
  } else {
    bytes_ = mapped_.emplace(path).bytes();
  }
  find_sections(ranks);
}

SectionReader::SectionReader(InMemory file, const Ranks& ranks) : bytes_(file.bytes) { find_sections(ranks); }

bool SectionReader::has_right_checksum() const {
  constexpr std::size_t kBytesAtOnce = std::size_t{1} << 22U;
  const std::string_view summed = bytes_.substr(0, bytes_.size() - kChecksumBytes);
  XXH3_state_t state{};
  XXH3_64bits_reset(&state);
  for (std::size_t done = 0; done < summed.size(); done += kBytesAtOnce) {
    XXH3_64bits_update(&state, &summed[done], std::min(kBytesAtOnce, summed.size() - done));
    release();
  }
  return XXH3_64bits_digest(&state) == Decoder(bytes_.substr(summed.size())).next<std::uint64_t>();
}

void SectionReader::find_sections(const Ranks& ranks) {
  check_signature(bytes_);
  check_frame(bytes_);
  if (ranks.any(ranks.leads() && !has_right_checksum())) {
    throw Unreadable("it has been altered or damaged: its checksum does not match");
  }
  Decoder body({&bytes_[kHeadBytes], bytes_.size() - kHeadBytes - kTailBytes});
  while (!body.done()) {
    auto name = body.next<std::string>();
    sections_.emplace(std::move(name), body.take(body.next<std::uint64_t>()));
    release();
  }
}

std::uint32_t SectionReader::format() const { return format_of(bytes_); }

}  // namespace carom::checkpoint
