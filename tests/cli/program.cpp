#include "cli/program.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

namespace carom::test {

namespace fs = std::filesystem;

std::string Program::Result::json(const std::string& key) const {
  const std::string opening = fmt::format("\"{}\": ", key);
  const std::size_t at = out.find(opening);
  if (at == std::string::npos) throw std::runtime_error(fmt::format("no {} in: {}{}", key, out, err));
  const std::size_t start = at + opening.size();
  return out.substr(start, out.find_first_of(",\n", start) - start);
}

void Program::SetUp() {
  std::string pattern = fs::temp_directory_path() / "carom-test-XXXXXX";
  ASSERT_NE(mkdtemp(pattern.data()), nullptr);
  folder_ = pattern;
  fs::create_directory(folder_ / "work");
  fs::create_symlink(CAROM_PROGRAM, folder_ / "carom");
}

Program::Result Program::shell(const std::string& line) const {
  write("../script", line);
  const std::string command = fmt::format(
      R"(cd '{0}/work' && PATH='{0}':"$PATH" bash ../script </dev/null >../out 2>../err)", folder_.string());
  const int status = std::system(command.c_str());
  return {WEXITSTATUS(status), read("../out"), read("../err")};
}

void Program::write(const std::string& name, const std::string& text) const {
  std::ofstream(folder_ / "work" / name, std::ios::binary) << text;
}

std::string Program::read(const std::string& name) const {
  std::ostringstream text;
  text << std::ifstream(folder_ / "work" / name, std::ios::binary).rdbuf();
  return text.str();
}

Program::Table Program::table(const std::string& name) const {
  Table rows;
  std::istringstream lines(read(name));
  for (std::string line; std::getline(lines, line);) {
    std::istringstream cells(line + ",");
    rows.emplace_back();
    for (std::string cell; std::getline(cells, cell, ',');) rows.back().push_back(cell);
  }
  return rows;
}

std::vector<std::string> Program::files() const {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(folder_ / "work")) names.push_back(entry.path().filename());
  return names;
}

}  // namespace carom::test
