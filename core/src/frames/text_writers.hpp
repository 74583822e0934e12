// Frames as text, in full double precision.
#pragma once

#include "frames/frame.hpp"
#include "output/output_file.hpp"

namespace carom::frames {

/// Extended XYZ, as ASE and OVITO read it.
class XyzWriter final : public FrameWriter {
 public:
  explicit XyzWriter(const OutputTarget& target) : file_(target, "") {}
  void write(const Frame& frame) override;
  void finish() override { file_.close(); }

 private:
  OutputFile file_;
};

/// A row for each body in each frame: the time, the name, and then the columns of the last state's table.
class CsvWriter final : public FrameWriter {
 public:
  explicit CsvWriter(const OutputTarget& target);
  void write(const Frame& frame) override;
  void finish() override { file_.close(); }

 private:
  OutputFile file_;
};

}  // namespace carom::frames
