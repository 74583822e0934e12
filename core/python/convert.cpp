#include "convert.hpp"

#include <fmt/format.h>
#include <nanobind/stl/string.h>

namespace carom::python {
namespace {

toml::table table_of(const nb::dict& keys, int depth);

void append(toml::array& array, const std::string& key, nb::handle value, int depth) {
  if (nb::isinstance<nb::bool_>(value)) return array.push_back(nb::cast<bool>(value));
  if (nb::isinstance<nb::str>(value)) return array.push_back(nb::cast<std::string>(value));
  if (nb::hasattr(value, "tolist") && depth < kMaxNesting) return append(array, key, value.attr("tolist")(), depth + 1);
  if (std::int64_t whole = 0; nb::try_cast(value, whole, false)) return array.push_back(whole);
  if (double real = 0; nb::try_cast(value, real)) return array.push_back(real);
  if (nb::isinstance<nb::dict>(value) && depth < kMaxNesting)
    return array.push_back(table_of(nb::cast<nb::dict>(value), depth + 1));
  if (!nb::isinstance<nb::sequence>(value) || depth >= kMaxNesting) {
    throw InputError(fmt::format("{} cannot be or hold a {}", key, nb::inst_name(value).c_str()));
  }
  toml::array parts;
  for (const nb::handle part : value) append(parts, key, part, depth + 1);
  array.push_back(std::move(parts));
}

toml::table table_of(const nb::dict& keys, int depth) {
  toml::table table;
  for (const auto [name, value] : keys) {
    if (value.is_none()) continue;
    const auto key = nb::cast<std::string>(nb::str(name));
    toml::array holder;
    append(holder, key, value, depth);
    table.insert(key, std::move(holder[0]));
  }
  return table;
}

template <class Field>
void set_column(std::vector<Ball>& balls, const nb::dict& columns, const char* key, Field Ball::*field) {
  if (!columns.contains(key)) return;
  const auto column = nb::cast<Column>(columns[key]);
  for (std::size_t row = 0; row < column.size(); ++row) balls.at(row).*field = column(row);
}

}  // namespace

void read_dict(const nb::dict& keys, const std::function<void(TableReader&)>& read) {
  const toml::table table = table_of(keys, 0);
  try {
    TableReader reader(table, "");
    read(reader);
    reader.finish();
  } catch (const InputError& error) {
    // Python's traceback takes the place of the "file: " that the message begins with.
    const std::string cause = error.what();
    throw InputError(cause.substr(cause.find(": ") + 2));
  }
}

std::vector<Ball> balls_from(const Ball& common, const Pairs& positions, const Pairs& velocities,
                             const nb::dict& columns) {
  std::vector<Ball> balls(positions.shape(0), common);
  for (std::size_t row = 0; row < balls.size(); ++row) balls[row].position = {positions(row, 0), positions(row, 1)};
  for (std::size_t row = 0; row < velocities.shape(0); ++row)
    balls.at(row).velocity = {velocities(row, 0), velocities(row, 1)};
  set_column(balls, columns, "spin", &Ball::spin);
  set_column(balls, columns, "radius", &Ball::radius);
  set_column(balls, columns, "mass", &Ball::mass);
  set_column(balls, columns, "density", &Ball::density);
  set_column(balls, columns, "restitution", &Ball::restitution);
  set_column(balls, columns, "friction", &Ball::friction);
  set_column(balls, columns, "rolling_friction", &Ball::rolling_friction);
  return balls;
}

}  // namespace carom::python
