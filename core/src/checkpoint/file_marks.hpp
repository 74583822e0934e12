// Output files across a checkpoint: how far each had got, and whether a file on disk is still that one.
#pragma once

#include <span>

#include "measure/run_state.hpp"
#include "output/output_file.hpp"

namespace carom {

/// A file that grows as a run goes on. `kind` is as in FileMark.
struct GrowingFile {
  std::string kind;
  std::string path;
};

/// Marks the files as they are now, once they are safely on disk. Earlier marks of other names stay as names alone, so
/// that no later run replaces those files by mistake.
std::vector<FileMark> mark_files(std::span<const GrowingFile> files, std::span<const FileMark> earlier);

/// Keeps as much of a file as a mark vouches for, and none of a new one. Throws InputError for a file that has the name
/// of a marked one and cannot be carried on. Changes nothing.
OutputTarget carry_on(const GrowingFile& file, std::span<const FileMark> marks);

}  // namespace carom
