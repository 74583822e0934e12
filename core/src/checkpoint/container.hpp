// The frame of a checkpoint file: a signature, a format number, named sections, an end mark and a checksum.
#pragma once

#include <filesystem>
#include <list>
#include <map>
#include <memory>

#include "checkpoint/codec.hpp"
#include "checkpoint/mapped_file.hpp"
#include "exchange/ranks.hpp"
#include "output/output_file.hpp"

namespace carom::checkpoint {

/// Rises only with a change that an older reader must not overlook. Readers skip sections that they do not know.
inline constexpr std::uint32_t kFormat = 2;

/// Leaves any old file alone until close() has the whole of the new one on disk. Throws OutputError.
class SectionWriter {
 public:
  explicit SectionWriter(const OutputTarget& target);
  SectionWriter(const SectionWriter&) = delete;
  SectionWriter& operator=(const SectionWriter&) = delete;
  ~SectionWriter();

  template <class... Values>
  void section(const std::string& name, const Values&... values) {
    Encoder content;
    content(values...);
    begin_section(name, content, 0);
  }
  /// For a section that is too large to hold: write() must follow with the rest.
  void begin_section(const std::string& name, const Encoder& head, std::uint64_t more_bytes);
  void write(std::string_view bytes);

  void close();

 private:
  struct Checksum;

  OutputFile file_;
  std::unique_ptr<Checksum> checksum_;
};

/// Every call throws Unreadable.
class SectionReader {
 public:
  /// Reads the file, and checks its signature, its format and its checksum. Ranks each map it instead.
  SectionReader(const std::filesystem::path& path, const Ranks& ranks);
  /// The same for the bytes of a file, which must outlive it.
  struct InMemory {
    std::string_view bytes;
  };
  SectionReader(InMemory file, const Ranks& ranks);
  SectionReader(const SectionReader&) = delete;
  SectionReader& operator=(const SectionReader&) = delete;

  [[nodiscard]] std::uint32_t format() const;
  [[nodiscard]] bool has(const std::string& name) const { return sections_.contains(name); }

  /// Returns a Decoder for what follows the values.
  template <class... Values>
  Decoder section(const std::string& name, Values&... values) const {
    require(sections_.count(name) == 1, "it does not have one section named " + name);
    Decoder in(sections_.find(name)->second);
    in(values...);
    return in;
  }
  /// Gives back the memory that reading a mapped file has taken so far.
  void release() const {
    if (mapped_) mapped_->release();
  }

  /// Calls `use` with a Decoder for each section of this name.
  template <class Use>
  void each(const std::string& name, const Use& use) const {
    for (auto [entry, end] = sections_.equal_range(name); entry != end; ++entry) use(Decoder(entry->second));
  }

  /// Replaces each section of this name, in memory, by what `convert(decoder, encoder)` makes of it.
  template <class Convert>
  void rewrite(const std::string& name, const Convert& convert) {
    for (auto [entry, end] = sections_.equal_range(name); entry != end; ++entry) {
      convert(Decoder(entry->second), rewritten_.emplace_back());
      entry->second = rewritten_.back().bytes();
    }
  }

 private:
  void find_sections(const Ranks& ranks);
  [[nodiscard]] bool has_right_checksum() const;

  std::string read_;
  std::optional<MappedFile> mapped_;
  std::string_view bytes_;
  std::list<Encoder> rewritten_;
  std::multimap<std::string, std::string_view> sections_;
};

/// Whether it is a regular file that begins as a checkpoint does.
bool is_checkpoint(const std::filesystem::path& path);

/// XXH3, in 64 bits.
std::uint64_t checksum_of(std::string_view bytes);

}  // namespace carom::checkpoint
