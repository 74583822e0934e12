#include "gsd/file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include <carom/errors.hpp>

namespace carom {

std::string GsdChunk::text(std::size_t row) const {
  std::string text;
  for (const double byte : std::span(values).subspan(row * columns, columns)) {
    if (byte == 0) break;
    text.push_back(static_cast<char>(std::lround(byte)));
  }
  return text;
}

bool is_gsd_file(const std::filesystem::path& path) {
  std::uint64_t magic = 0;
  // A look into a pipe would use up its beginning.
  if (std::error_code absent; std::filesystem::is_regular_file(path, absent)) {
    std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(&magic), sizeof magic);
  }
  return magic == kGsdMagic;
}

template <class Value>
std::vector<Value> GsdFile::read_array(std::uint64_t location, std::uint64_t rows, std::uint64_t columns) {
  if (location > size_ || rows > (size_ - location) / sizeof(Value) / columns) refuse("it is cut short");
  std::vector<Value> values(rows * columns);
  stream_.seekg(static_cast<std::streamoff>(location));
  stream_.read(reinterpret_cast<char*>(values.data()), static_cast<std::streamsize>(values.size() * sizeof(Value)));
  if (!stream_) refuse("it is cut short");
  return values;
}

GsdFile::GsdFile(std::filesystem::path path) : path_(std::move(path)), stream_(path_, std::ios::binary) {
  if (!stream_) refuse(std::generic_category().message(errno));
  // The header first and the size after it: a run may be adding frames.
  stream_.read(reinterpret_cast<char*>(&header_), sizeof header_);
  if (!stream_ || header_.magic != kGsdMagic)
    refuse("it is not a GSD file; carom run writes one with --frames FILE.gsd");
  if (header_.file_version >= gsd_version(3, 0)) refuse("it is in a newer version of the GSD format");
  if (header_.schema != GsdHeader().schema) refuse("its schema is not hoomd");
  size_ = stream_.seekg(0, std::ios::end).tellg();

  const std::vector<char> name_list = read_array<char>(header_.names_location, header_.name_blocks, kGsdNameBytes);
  std::istringstream names(std::string(name_list.begin(), name_list.end()));
  for (std::string name; std::getline(names, name, '\0');) {
    if (!name.empty()) names_.push_back(name);
  }
  index_ = read_array<GsdEntry>(header_.index_location, header_.index_entries);
  index_.erase(std::ranges::find(index_, 0U, &GsdEntry::location), index_.end());
  const auto is_sound = [&](const GsdEntry& entry) {
    return entry.frame < header_.index_entries && entry.name < names_.size() && entry.columns > 0 && entry.type > 0 &&
           entry.type <= std::tuple_size_v<ValueTypes>;
  };
  if (!std::ranges::all_of(index_, is_sound) || !std::ranges::is_sorted(index_, {}, &GsdEntry::frame)) {
    refuse("its index is damaged");
  }
}

const GsdEntry* GsdFile::find(std::size_t frame, std::string_view name) const {
  auto entry = std::ranges::lower_bound(index_, frame, {}, &GsdEntry::frame);
  for (; entry != index_.end() && entry->frame == frame; ++entry) {
    if (names_[entry->name] == name) return &*entry;
  }
  return nullptr;
}

bool GsdFile::has_in_any_frame(std::string_view name) const {
  return std::ranges::any_of(index_, [&](const GsdEntry& entry) { return names_[entry.name] == name; });
}

std::size_t GsdFile::rows(std::size_t frame, std::string_view name) const {
  const GsdEntry* entry = find(frame, name);
  if (entry != nullptr && entry->rows > size_ / entry->columns) refuse("it is cut short");
  return entry != nullptr ? entry->rows : 0;
}

GsdChunk GsdFile::read(std::size_t frame, std::string_view name) {
  const GsdEntry* entry = find(frame, name);
  if (entry == nullptr) return {};
  GsdChunk table{entry->rows, entry->columns};
  const auto read_if_typed = [&]<class Value>(Value) {
    if (entry->type != type_code<Value>()) return;
    const std::vector<Value> values = read_array<Value>(entry->location, entry->rows, entry->columns);
    table.values.assign(values.begin(), values.end());
  };
  std::apply([&](auto... types) { (read_if_typed(types), ...); }, ValueTypes{});
  return table;
}

void GsdFile::refuse(std::string_view cause) const {
  throw InputError(fmt::format("{}: cannot be read: {}", path_.string(), cause));
}

}  // namespace carom
