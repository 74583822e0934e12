// Sources, sensors, --fields and --contacts from the command line.
#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <numbers>
#include <span>

#include "program.hpp"

namespace carom::test {
namespace {

using testing::HasSubstr;

class Feed : public Program {
 protected:
  [[nodiscard]] nlohmann::json summary(const std::string& arguments) const {
    const Result result = carom(arguments + " --json");
    EXPECT_EQ(result.status, 0) << result.err;
    return nlohmann::json::parse(result.out);
  }
  [[nodiscard]] std::vector<double> column(const std::string& file, const std::string& title) const {
    const Table rows = table(file);
    const auto place = std::ranges::find(rows[0], title) - rows[0].begin();
    std::vector<double> values;
    for (const auto& row : std::span(rows).subspan(1)) values.push_back(std::stod(row.at(place)));
    return values;
  }
};

constexpr const char* kTap = R"(
  world = {size = [20, 20], periodic = [true, false], gravity = [0, -10], restitution = 0.5, friction = 0.3}
  run = {until = 8, measure_from = 2}
  source = [{region = [[0, 16], [20, 20]], rate = 20, velocity = [5, 0], radius = [0.3, 0.5]}]
  sensor = [{name = "drain", region = [[0, 0], [3, 1]], remove = true}, {name = "gate", region = [[0, 12], [20, 12]]}])";

TEST_F(Feed, EveryOutputOfAChangingCountCarriesOnFromACheckpoint) {
  write("tap.toml", kTap);
  const auto outputs = [](const std::string& run) {
    return fmt::format(
        " --sample-every 0.25 --frame-every 0.5 --frames {0}.gsd --frames {0}.xyz --series {0}.series --rdf {0}.rdf "
        "--speeds {0}.speeds --msd {0}.msd --psi6 {0}.psi6 --fields {0}.fields --events {0}.events "
        "--contacts {0}.contacts --final {0}.final",
        run);
  };
  nlohmann::json whole = summary("run tap.toml --verify --threads 1" + outputs("whole"));
  EXPECT_EQ(whole["verify"]["passed"], true);
  EXPECT_EQ(whole["balls"].get<int>() + whole["sensors"]["drain"]["entered"].get<int>(), 160);
  EXPECT_EQ(column("whole.series", "balls").back(), whole["balls"]);
  EXPECT_EQ(column("whole.series", "gate_entered").back(), whole["sensors"]["gate"]["entered"]);
  EXPECT_EQ(carom("run tap.toml --until 1.3 --checkpoint c" + outputs("parts")).status, 0);
  EXPECT_EQ(carom("resume c --until 6.1 --checkpoint c" + outputs("parts")).status, 0);
  nlohmann::json parts = summary("resume c" + outputs("parts"));
  for (const char* key : {"state_hash", "sensors", "collision_rate", "pressure", "stress", "area_fraction"}) {
    EXPECT_EQ(parts[key], whole[key]) << key;
  }
  for (const std::string kind :
       {"xyz", "series", "rdf", "speeds", "msd", "psi6", "fields", "events", "contacts", "final"}) {
    EXPECT_GT(read("whole." + kind).size(), 200) << kind;
    EXPECT_TRUE(read("parts." + kind) == read("whole." + kind)) << kind;
  }
}

TEST_F(Feed, RatesAndDistancesAreForTheBallsThatWereThere) {
  write("gas.toml", R"(
    world = {size = [100, 100], periodic = [true, true]}
    run.until = 200
    source = [{rate = 2, temperature = 1}])");
  const nlohmann::json result = summary("run gas.toml --rdf g.csv --bins 5 --rdf-range 40");
  EXPECT_NEAR(result["collision_rate"], 2 * result["pair_collisions"].get<double>() / (399.0 / 2 * 200), 1e-4);
  EXPECT_NEAR(result["area_fraction"], 400 * std::numbers::pi / 4 / 1e4, 1e-12);
  EXPECT_THAT(column("g.csv", "g"), testing::Each(testing::DoubleNear(1, 0.03)));
}

// The stress across any level bears the weight above it, whether hits pass that on or lasting contacts.
TEST_F(Feed, FieldsBalanceTheWeightOfAGasAndOfAPile) {
  write("gas.toml", R"(
    world = {size = [20, 30], periodic = [true, false], gravity = [0, -1]}
    run = {until = 600, measure_from = 100}
    fill = [{count = 150, region = [[0, 0], [20, 12]], layout = "random", radius = [0.4, 0.5], mass = 2, temperature = 4}])");
  for (const std::string more : {"--sample-every 0.5", "--set world.restitution=0.2 --until 110"}) {
    const nlohmann::json result = summary("run gas.toml --fields f.csv --grid 1x60 " + more);
    const std::vector<double> stress = column("f.csv", "stress_yy");
    const std::vector<double> density = column("f.csv", "mass_density");
    ASSERT_EQ(stress.size(), 60);
    double above = stress.back();
    double mean = 0;
    for (int row = 59; row >= 0; --row) {
      // How much of its own balls' weight a row bears depends on where in it their centres lie.
      EXPECT_NEAR(stress[row], above + density[row] / 4, density[row] / 4 + 0.03 * 15) << row << " " << more;
      above += density[row] / 2;
      mean += stress[row] / 60;
    }
    EXPECT_NEAR(result["stress"][1][1].get<double>() / mean, 1, 0.02);
    if (result["solver"] == "contact") continue;
    const std::vector<double> temperature = column("f.csv", "temperature");
    EXPECT_NEAR(temperature[20] / temperature[3], 1, 0.08);
  }
}

TEST_F(Feed, ContactsHaveTheForcesOfAStack) {
  write("stack.toml", R"(
    world = {size = [3, 9], gravity = [0, -10], restitution = 0}
    run.until = 20
    ball = [{position = [1, 0.5]}, {position = [1, 1.5], mass = 2, name = "=top"}])");
  ASSERT_EQ(carom("run stack.toml --contacts c.csv").status, 0);
  EXPECT_THAT(column("c.csv", "normal_force"), testing::Pointwise(testing::DoubleNear(1e-3), {30, 20}));
  EXPECT_THAT(column("c.csv", "force_y"), testing::Pointwise(testing::DoubleNear(1e-3), {30, -20}));
  EXPECT_EQ(table("c.csv")[1][1], "bottom");
  EXPECT_THAT(read("c.csv"), HasSubstr("\"'=top\""));
}

TEST_F(Feed, BadGridsAreRefusedBeforeAnyFileIsTouched) {
  write("open.toml", "run.until = 1\nball = [{position = [0, 0]}]");
  for (const auto& [arguments, cause] :
       std::vector<std::pair<std::string, std::string>>{{"cooling --grid 2x2", "--grid has no effect without --fields"},
                                                        {"cooling --fields f.csv --grid 50", "as in 1x50"},
                                                        {"cooling --fields f.csv --grid 0x5", "--grid"},
                                                        {"cooling --fields f.csv --grid 2000x2000", "past the limit"},
                                                        {"open.toml --fields f.csv", "--fields needs a box"}}) {
    const Result result = carom("run " + arguments);
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, HasSubstr(cause));
  }
  EXPECT_THAT(files(), testing::Not(testing::Contains("f.csv")));
}

TEST_F(Feed, ASourceWithNoEndStopsAtTheMemoryLimitWithWholeOutputs) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  GTEST_SKIP() << "a sanitizer maps more memory than the limit";
#endif
  write("flood.toml", "run.until = 1e9\nsource = [{region = [[0, 0], [1e5, 1e5]], rate = 1e6}]");
  const Result result = shell("ulimit -d 130000; carom run flood.toml --threads 1 --json --final f.csv");
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.err, testing::ContainsRegex("source 0 stops the run .* memory limit of 0.133 GB"));
  EXPECT_GT(result.number("balls"), 10'000);
  EXPECT_EQ(table("f.csv").size(), result.number("balls") + 1);
}

}  // namespace
}  // namespace carom::test
