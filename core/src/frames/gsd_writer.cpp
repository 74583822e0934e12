#include "frames/gsd_writer.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <system_error>
#include <utility>

#include <carom/errors.hpp>

#include "gsd/file.hpp"

namespace carom::frames {
namespace {

constexpr std::uint64_t kEntriesPerCopy = 256;

std::string name_list() {
  std::string list;
  for (const std::string_view name : kChunkNames) list.append(name).push_back('\0');
  list.resize((list.size() / kGsdNameBytes + 1) * kGsdNameBytes);
  return list;
}

}  // namespace

GsdWriter::GsdWriter(const OutputTarget& target, const Ranks& ranks) : path_(target.path), leads_(ranks.leads()) {
  if (leads_) descriptor_ = open_alone(path_, O_RDWR);
  if (ranks.of_leader(target.kept) > 0) {
    encoder_.go_on(ranks.of_leader(leads_ ? keep_frames(target.kept) : ChunkEncoder::Beginning{}));
  } else if (leads_) {
    cut_to(descriptor_, 0, path_);
  }
}

void GsdWriter::write(const Frame& frame) {
  if (leads_ && end_ == 0) write_preamble();
  const ChunkSink sink = [this](const ChunkPart& part) {
    if (leads_) add(part);
  };
  encoder_.encode(frame, sink);
  encode_images(frame, sink);
  if (leads_) commit();
}

void GsdWriter::finish() {
  if (!leads_) return;
  if (end_ == 0) write_preamble();
  if (::close(descriptor_.release()) != 0) fail();
}

/// The header, the names, and an index of one unused entry: readers refuse an index of none.
void GsdWriter::write_preamble() {
  const std::string names = name_list();
  header_.names_location = sizeof(GsdHeader);
  header_.name_blocks = names.size() / kGsdNameBytes;
  header_.index_location = header_.names_location + names.size();
  header_.index_entries = 1;
  const GsdEntry unused;
  append(std::as_bytes(std::span(&header_, 1)));
  append(std::as_bytes(std::span(names)));
  append(std::as_bytes(std::span(&unused, 1)));
}

/// Goes on with a file of the same world. The header gives up the later frames before their data are cut off.
ChunkEncoder::Beginning GsdWriter::keep_frames(std::uint64_t count) {
  GsdFile file(path_);
  const auto first_dropped = std::ranges::lower_bound(file.index(), count, {}, &GsdEntry::frame);
  const GsdChunk origin = file.read(0, "log/origin");
  const GsdChunk spins = file.read(0, "log/particles/spin");
  const ChunkEncoder::Beginning beginning{{origin.values.at(0), origin.values.at(1)},
                                          std::ranges::any_of(spins.values, [](double spin) { return spin != 0; })};
  frame_count_ = count;
  header_ = file.header();
  name_count_ = file.names().size();
  header_.index_entries = entry_count_ = first_dropped - file.index().begin();
  write_at(0, std::as_bytes(std::span(&header_, 1)));
  end_ = std::filesystem::file_size(path_);
  for (const GsdEntry& entry : std::span(first_dropped, file.index().end())) end_ = std::min(end_, entry.location);
  end_ = std::max(end_, header_.index_location + entry_count_ * sizeof(GsdEntry));
  cut_to(descriptor_, end_, path_);
  return beginning;
}

void GsdWriter::add(const ChunkPart& part) {
  const auto name = static_cast<std::uint16_t>(std::ranges::find(kChunkNames, part.name) - kChunkNames.begin());
  if (name >= name_count_) return;
  if (pending_.empty() || pending_.back().name != name) {
    pending_.push_back(
        {.frame = frame_count_, .location = end_, .columns = part.columns, .name = name, .type = part.type});
  }
  pending_.back().rows += part.rows;
  append(part.bytes);
  // gsd.hoomd.read_log takes a chunk of one row for one number, and fails on a table. So a lone row is written twice.
  if (pending_.back().rows == 1 && part.columns > 1 && part.name.starts_with("log/")) add(part);
}

void GsdWriter::commit() {
  std::ranges::sort(pending_, {}, &GsdEntry::name);
  const std::uint64_t needed = entry_count_ + pending_.size();
  if (needed > entry_capacity_) move_index(2 * needed);
  write_at(header_.index_location + entry_count_ * sizeof(GsdEntry), std::as_bytes(std::span(pending_)));
  header_.index_entries = entry_count_ = needed;
  write_at(0, std::as_bytes(std::span(&header_, 1)));
  pending_.clear();
  ++frame_count_;
}

/// Copies the index to the end of the file, with room to grow. It is never all in memory.
void GsdWriter::move_index(std::uint64_t capacity) {
  // Readers map the index into memory, so its entries must be aligned.
  end_ += -end_ % alignof(GsdEntry);
  const std::uint64_t old_location = std::exchange(header_.index_location, end_);
  for (entry_capacity_ = 0; entry_capacity_ < capacity; entry_capacity_ += kEntriesPerCopy) {
    std::array<GsdEntry, kEntriesPerCopy> entries{};
    if (entry_capacity_ < entry_count_) {
      const std::size_t length = std::min(entry_count_ - entry_capacity_, kEntriesPerCopy) * sizeof(GsdEntry);
      const auto from = static_cast<off_t>(old_location + entry_capacity_ * sizeof(GsdEntry));
      if (std::cmp_not_equal(::pread(descriptor_.get(), entries.data(), length, from), length)) fail();
    }
    append(std::as_bytes(std::span(entries)));
  }
}

void GsdWriter::append(std::span<const std::byte> bytes) {
  write_at(end_, bytes);
  end_ += bytes.size();
}

void GsdWriter::write_at(std::uint64_t location, std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::pwrite(descriptor_.get(), bytes.data(), bytes.size(), static_cast<off_t>(location));
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) fail();
    bytes = bytes.subspan(written);
    location += written;
  }
}

void GsdWriter::fail() const {
  const std::string cause = std::generic_category().message(errno);
  const std::string kept = frame_count_ > 0 ? fmt::format("; frames 0 to {} are whole", frame_count_ - 1) : "";
  throw OutputError(fmt::format("{}: cannot be written: {}{}", path_.string(), cause, kept));
}

}  // namespace carom::frames
