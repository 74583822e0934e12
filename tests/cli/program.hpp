// Runs the real `carom` in a scratch folder, as a user's shell would.
#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <string>
#include <vector>

namespace carom::test {

class Program : public testing::Test {
 protected:
  struct Result {
    int status = 0;
    std::string out;
    std::string err;

    /// The text of one value in the summary of --json.
    [[nodiscard]] std::string json(const std::string& key) const;
    [[nodiscard]] double number(const std::string& key) const { return std::stod(json(key)); }
  };
  using Table = std::vector<std::vector<std::string>>;

  void SetUp() override;
  void TearDown() override { std::filesystem::remove_all(folder_); }

  /// Runs a line of bash in which `carom` is the program.
  [[nodiscard]] Result shell(const std::string& line) const;
  [[nodiscard]] Result carom(const std::string& arguments) const { return shell("carom " + arguments); }

  void write(const std::string& name, const std::string& text) const;
  [[nodiscard]] std::string read(const std::string& name) const;
  /// A CSV file that has no quoted cells.
  [[nodiscard]] Table table(const std::string& name) const;
  [[nodiscard]] std::vector<std::string> files() const;

 private:
  std::filesystem::path folder_;
};

}  // namespace carom::test
